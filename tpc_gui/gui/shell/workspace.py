"""An open document: the list of steps, and the page of the current one."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from tpc_gui.analysis.document.groups import Group
from tpc_gui.core.answers import Origin
from tpc_gui.data import wording
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.operations.adding import Adding
from tpc_gui.gui.operations.answering import Answering
from tpc_gui.gui.operations.colleagues import Colleagues
from tpc_gui.gui.operations.correcting import Correcting
from tpc_gui.gui.operations.delivering import Delivering
from tpc_gui.gui.operations.dividing import Dividing
from tpc_gui.gui.operations.files import Files
from tpc_gui.gui.operations.given import Given
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages import PAGES, STEPS, TOOLS
from tpc_gui.gui.pages.clusters.page import ClustersPage
from tpc_gui.gui.pages.colleagues.page import ColleaguesPage
from tpc_gui.gui.pages.compare.page import ComparePage
from tpc_gui.gui.pages.data.page import DataPage
from tpc_gui.gui.pages.diagnostics.page import DiagnosticsPage
from tpc_gui.gui.pages.matrix.page import MatrixPage
from tpc_gui.gui.pages.questions.page import QuestionsPage
from tpc_gui.gui.pages.spectrum.page import SpectrumPage
from tpc_gui.gui.shell.breadcrumb import breadcrumb
from tpc_gui.gui.turns import in_turns
from tpc_gui.gui.widgets.basics import button, column, framed, label, row
from tpc_gui.gui.widgets.notice import Notice

PAGE_SECONDS = 0.12
"""For the workers to come to rest, and a page to be made or first shown."""
BUILDING_PAUSE_MS = 100
MARKED: dict[Origin, str] = {"simulated": "simulated", "correction": "from earlier corrections"}
PAGE_TYPES = dict(
    zip(
        PAGES,
        (
            DataPage,
            SpectrumPage,
            QuestionsPage,
            ClustersPage,
            MatrixPage,
            DiagnosticsPage,
            ComparePage,
            ColleaguesPage,
        ),
        strict=True,
    )
)


class Workspace(QWidget):
    close_requested: Signal = Signal()

    def __init__(
        self, controller: Controller, notice: Notice, above: "tuple[Workspace, Group] | None" = None
    ) -> None:
        """`above` is given inside a group: the workspace of all the rows, and that group."""
        super().__init__()
        self.controller: Controller = controller
        controller.setParent(self)
        self.whole: Workspace = above[0] if above else self
        self.files: Files = Files(self, self.controller, notice)
        self.delivering: Delivering = Delivering(self, self.controller, notice)
        self.answering: Answering = Answering(self, self.controller, self.go_to)
        self.correcting = Correcting(self, self.controller)
        outer = above[0].dividing if above else None
        self.dividing: Dividing = Dividing(self, controller, self.correcting, outer)
        self.given: Given = Given(self, self.controller)
        self.adding: Adding = (
            above[0].adding
            if above
            else Adding(self, controller, notice, self.go_to, self.dividing.left.emit)
        )
        self.colleagues: Colleagues = Colleagues(self, self.controller, notice)
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._steps = {
            name: button(name, "", partial(self.go_to, name), "step") for name in PAGE_TYPES
        }
        group = QButtonGroup(self)
        for step in self._steps.values():
            step.setCheckable(True)
            group.addButton(step)
        save = button("Save as…", "Name this project and choose its place", self.files.save_as)
        export = button("Export…", "Hand on the result", self.delivering.choose)
        tools = label("Tools", "muted")
        tools.setContentsMargins(7, 14, 0, 0)
        places = (*map(self._steps.get, STEPS), tools, *map(self._steps.get, TOOLS))
        side = framed(column(*places, None, save, export, spacing=4, margin=6), "side")
        side.setFixedWidth(146)
        pages = column((self._stack, 1), spacing=0)
        if above:
            names, rows = controller.whole.results.suggestions, controller.analysis.dataset.n
            pages.insertWidget(0, breadcrumb(above[1], names, rows, self.dividing.left.emit))
        self.setLayout(row(side, pages, spacing=0))
        # One drawing serves any number of changes in one turn of the event loop.
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._refresh)
        self.controller.changed.connect(self._redraw.start)
        self.controller.told.connect(notice.say)
        in_turns(self, self._building(), BUILDING_PAUSE_MS)

    @property
    def page(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def title(self) -> str:
        whole = self.controller.whole
        return whole.project.path.name if whole.project.named else whole.analysis.dataset.name

    @property
    def summary(self) -> str:
        controller = self.controller
        dataset = controller.analysis.dataset
        answers = wording.count(len(controller.analysis.replies), "answer")
        origins = Counter(answer.origin for answer in controller.analysis.replies)
        if marked := [f"{origins[key]:,} {word}" for key, word in MARKED.items() if origins[key]]:
            answers += f" ({', '.join(marked)})"
        if inner := controller.analysis.log.inner_replies:
            answers += f"  ·  {len(inner):,} on subgroups"
        if tags := controller.analysis.log.tags:
            answers += f"  ·  {wording.count(tags, 'tag')}"
        if corrections := controller.analysis.log.corrections:
            answers += f"  ·  {wording.count(corrections, 'correction')}"
        saved = "saved" if controller.project.named else "saved as a draft"
        state = "NOT SAVED" if controller.unsaved else saved
        return "  ·  ".join((dataset.name, wording.count(dataset.n, "row"), answers, state))

    def go_to(self, name: str) -> None:
        self.controller.jobs.hush(PAGE_SECONDS)
        self._steps[name].setChecked(True)
        self._stack.setCurrentWidget(self._stacked(name))
        self.page.setFocus()
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw.start()

    def _built(self, name: str) -> Page:
        if name not in self._pages:
            operations = self.files, self.answering, self.correcting, self.dividing, self.given
            context = Context(
                self.controller,
                self.delivering,
                *operations,
                self.adding,
                self.colleagues,
                self.go_to,
            )
            self._pages[name] = PAGE_TYPES[name](context)
            self._pages[name].view_changed.connect(self._redraw.start)
            self.destroyed.connect(self._pages[name].deleteLater)  # It has no parent until stacked.
        return self._pages[name]

    def _stacked(self, name: str) -> Page:
        if self._stack.indexOf(page := self._built(name)) < 0:
            self._stack.addWidget(page)
        return page

    def _building(self) -> Iterator[object]:
        """Making a page, styling it and polishing it each take about as long as goes unnoticed."""
        for name in PAGE_TYPES:
            self.controller.jobs.hush(PAGE_SECONDS)
            yield self._built(name)
            yield self._stacked(name)
            self._pages[name].ensurePolished()
            yield None

    def _refresh(self) -> None:
        controller = self.controller
        if controller.closed or controller.resting or not self.isVisible():
            return
        controller.results.question()  # On any page, so that it is there when the user arrives.
        self.page.refresh()
        ready = controller.results.spectrum() is not None
        outcome = controller.results.last_outcome
        finished = {"Data": True, "Spectrum": ready, "Questions": outcome and outcome.may_stop}
        for place, name in enumerate(STEPS, 1):
            self._steps[name].setText(f"{place}   {name}{'  ✓' if finished.get(name) else ''}")
        if controller.unsaved:
            self.page.alert.say("problem", controller.unsaved, ("Save as…", self.files.save_as))
        else:
            stopped = "You stopped a calculation." if controller.results.stopped else None
            self.page.alert.say("warning", stopped, ("Resume", controller.results.resume))
