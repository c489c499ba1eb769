"""The main window: menus, status bar, and either the start page or an open document."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from tpc_gui.gui import theme
from tpc_gui.gui.jobs import AFTER_PAINTING_MS, Jobs, Writing
from tpc_gui.gui.shell.actions import Menus
from tpc_gui.gui.shell.activity import Activity
from tpc_gui.gui.shell.opener import Opener
from tpc_gui.gui.shell.quitting import wait_for_exports
from tpc_gui.gui.shell.start import StartPage
from tpc_gui.gui.turns import in_turns
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import label
from tpc_gui.gui.widgets.notice import Notice, Toast

if TYPE_CHECKING:
    from tpc_gui.analysis.document.groups import Group
    from tpc_gui.analysis.pipeline import Pipeline
    from tpc_gui.analysis.state import Analysis
    from tpc_gui.analysis.subgroups.inside import Inside
    from tpc_gui.gui.shell.workspace import Workspace
    from tpc_gui.storage.project.open import Project


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme.style(self)
        self.workspace: Workspace | None = None
        self.jobs = Jobs(self)
        self.notice: Notice = Toast(self)
        self.opener = Opener(self, self)
        self.menus = Menus(self, self.opener)
        self.start = StartPage(self.opener)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start)
        self.setCentralWidget(self._stack)
        self.summary = label(look="muted")
        self.summary.setIndent(8)
        self.summary.setMinimumWidth(100)
        # The next question is painted before the menus and the status bar catch up.
        self._catching_up = QTimer(self, singleShot=True, interval=AFTER_PAINTING_MS)
        self._catching_up.timeout.connect(self._refresh)
        self.activity = Activity(self.jobs, self._stop_background)
        self.statusBar().addWidget(self.summary, 1)
        self.statusBar().addPermanentWidget(self.activity)
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 500)  # Stated, or a long message could make the window grow.
        room = self.screen().availableSize() - QSize(0, 40)  # Less a title bar.
        self.resize(room.boundedTo(QSize(1280, 800)))
        geometry = QSettings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self._refresh()

    def holds(self, path: Path) -> bool:
        workspace = self.workspace
        return bool(workspace and workspace.controller.project.path.resolve() == path.resolve())

    def adopt(self, pipeline: "Pipeline", project: "Project", analysis: "Analysis") -> bool:
        """Show a document that is ready, in place of the one that was open, if that may go."""
        from tpc_gui.analysis.acts.history import History
        from tpc_gui.gui.document.controller import Controller
        from tpc_gui.gui.shell.workspace import Workspace

        if not self.may_leave():
            return False
        from_start = self.workspace is None
        self._drop_workspace()
        controller = Controller(self.jobs, pipeline, project, History(analysis))
        controller.unreadable.connect(
            lambda source, problem: self.opener.offer_options(source, problem, controller.reread)
        )
        workspace = Workspace(controller, self.notice)
        self._hold(workspace, _first_page(analysis))
        if from_start:
            in_turns(workspace, self._bringing_in(workspace))
        else:  # The start page would flash by.
            self._show(workspace)
        return True

    def _hold(self, workspace: "Workspace", page: str) -> None:
        self.workspace = workspace
        workspace.controller.changed.connect(self._catching_up.start)
        workspace.close_requested.connect(self.close_document)
        workspace.dividing.entered.connect(self._enter)
        workspace.dividing.left.connect(self._go_up)
        workspace.go_to(page)
        self._refresh()

    def _bringing_in(self, workspace: "Workspace") -> Iterator[object]:
        workspace.setParent(self._stack)
        yield None
        workspace.ensurePolished()
        yield None
        if workspace is self.workspace:
            self._show(workspace)

    def _show(self, workspace: "Workspace") -> None:
        self._stack.setCurrentIndex(self._stack.addWidget(workspace))
        workspace.page.setFocus()

    def _enter(self, group: "Group", inside: "Inside") -> None:
        from tpc_gui.gui.document.inner import InnerController
        from tpc_gui.gui.shell.workspace import Workspace

        assert self.workspace
        self.workspace.controller.stop_jobs()
        controller = InnerController(self.workspace.controller, inside)
        controller.outgrown.connect(self._go_up)
        workspace = Workspace(controller, self.notice, (self.workspace, group))
        self._hold(workspace, "Clusters")
        self._show(workspace)

    def _go_up(self) -> None:
        if (inner := self.workspace) and inner.whole is not inner:
            inner.controller.stop_jobs()
            self._drop_level(inner)
            self._stack.setCurrentWidget(inner.whole)
            inner.whole.page.setFocus()
            self._refresh()

    def may_leave(self) -> bool:
        """Every change is on disk already, unless the disk refused it."""
        if self.workspace is None or self.workspace.controller.unsaved is None:
            return True
        text = "Your latest changes could not be saved. Use File > Save As to keep them."
        return dialogs.confirm(self, text, "Discard them")

    def close_document(self) -> None:
        if self.may_leave():
            self.notice.hide()
            self._drop_workspace()
            self.start.list_earlier_work()  # It came into sight while this draft was still open.
            self._refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.jobs.of(Writing):
            event.ignore()
            wait_for_exports(self, self.jobs, self.close)
            return
        if not self.may_leave():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self._drop_workspace()
        self.jobs.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.opener.open(paths[0])
        else:
            self.notice.say("problem", "Drop one file, or the folder that holds these files.")

    def _drop_workspace(self) -> None:
        while self.workspace:
            self._drop_level(self.workspace)

    def _drop_level(self, workspace: "Workspace") -> None:
        # Hidden first: a field that loses the focus then still hands in what was typed.
        self._stack.removeWidget(workspace)
        self.workspace = None if workspace.whole is workspace else workspace.whole
        workspace.controller.close()
        workspace.deleteLater()

    def _stop_background(self) -> None:
        if self.workspace:
            self.workspace.controller.results.stop()
        else:
            self.jobs.cancel_all()

    def _refresh(self) -> None:
        self.menus.refresh(self.workspace)
        self.setWindowTitle(f"{self.workspace.title} – tpc-gui" if self.workspace else "tpc-gui")
        self.summary.setText(self.workspace.summary if self.workspace else "")


def _first_page(analysis: "Analysis") -> str:
    """Where the user left off."""
    if analysis.log.standing.since and not analysis.log.standing.held:
        return "Clusters"
    return "Questions" if analysis.replies else "Data"
