"""Adding a batch of rows, and leading the user to the unfamiliar ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.batches.adding import Addition, add_batch
from tpc_gui.analysis.document.statements import Add
from tpc_gui.core.progress import Progress
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Editing
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.notice import Notice


class Adding:
    """It works on all the rows, so `leave_group` comes first."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        notice: Notice,
        go_to: Callable[[str], None],
        leave_group: Callable[[], None],
    ) -> None:
        self._parent, self._controller, self._notice = parent, controller, notice
        self._go_to, self._leave_group = go_to, leave_group
        self._told: tuple[Add, str] | None = None
        controller.changed.connect(self._withdraw_if_undone)

    def choose(self) -> None:
        data = self._controller.analysis.dataset.source.path
        choose = dialogs.choose_folder if data and Path(data).is_dir() else dialogs.choose_file
        if path := choose(self._parent.window(), "Add a batch of rows"):
            self._leave_group()
            self._add(path)

    def show(self, add: Add) -> None:
        """Select its unfamiliar rows, which brings them to the top of the table."""
        if self._come_to(add):
            self._controller.select(add.unfamiliar.array)
            self._go_to("Clusters")

    def _ask(self, addition: Addition) -> None:
        if self._come_to(addition.statement):
            plan = addition.analysis.plan  # It may have been stopped, or put off by a check.
            self._controller.edit("planning of questions", lambda now: replace(now, plan=plan))
            self._controller.select(None)
            self._notice.hide()
            self._go_to("Questions")

    def _add(self, path: Path) -> None:
        controller = self._controller
        analysis, pipeline = controller.analysis, controller.pipeline.fork()

        def work(progress: Progress) -> Addition:
            addition = add_batch(pipeline, analysis, path, progress)
            return replace(addition, analysis=controller.project.prepared(addition.analysis))

        def done(addition: Addition) -> None:
            controller.edit("addition of rows", lambda _: addition.analysis)
            add, text = addition.statement, " ".join([addition.outcome, *addition.warnings])
            ask, show = partial(self._ask, addition), partial(self.show, add)
            actions = [("Ask me about them", ask), ("Show them", show)] * bool(add.unfamiliar)
            level = "warning" if addition.warnings else "info" if actions else "good"
            self._notice.say(level, text, *actions)
            self._told = add, self._notice.message.text()

        controller.run(Editing(f"Adding {path.name}"), work, done)

    def _come_to(self, add: Add) -> bool:
        """The notice outlives the document."""
        if self._controller.closed or not self._stands(add):
            return False
        self._leave_group()
        return True

    def _stands(self, add: Add) -> bool:
        return add in self._controller.analysis.log.additions.values()

    def _withdraw_if_undone(self) -> None:
        if self._told and not self._stands(self._told[0]):
            self._notice.withdraw(self._told[1])
            self._told = None
