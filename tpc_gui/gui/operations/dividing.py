"""Going into a group and out again, and changing the shape of the tree."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.inside import Inside
from tpc_gui.analysis.subgroups.tree import opened
from tpc_gui.core.progress import Progress
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Editing
from tpc_gui.gui.operations import group_dialogs
from tpc_gui.gui.operations.correcting import Correcting
from tpc_gui.gui.widgets import dialogs


class Dividing(QObject):
    entered = Signal(object, object)
    """With the group, and its `Inside`."""
    left = Signal()

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        correcting: Correcting,
        above: "Dividing | None",
    ) -> None:
        super().__init__(parent)
        self._parent, self._controller, self._correcting = parent, controller, correcting
        self._above = above

    @property
    def inside(self) -> bool:
        return self._above is not None

    def open(self, group: Group) -> None:
        """It is split first, if it has no subgroups yet."""
        divide = partial(acts.divide, id_=group.id)
        self._correcting.on_groups("split", divide, partial(self._enter, group))

    def ask_for_parent(self, group: Group) -> None:
        def put_under(parent: int | str) -> None:
            change = partial(acts.put_under, id_=group.id, parent_id=int(parent))
            self._correcting.on_tree("change of level", change)

        others = [x for x in self._correcting.beside(group.id) if x.id != group.id]
        title, names = f"Make {group.title} a subgroup of", self._controller.results.suggestions
        group_dialogs.ask_target(self._parent, names, title, "Put under", others, put_under, False)

    def promote(self, group: Group) -> None:
        if above := self._above:
            self.left.emit()
            above.promote(group)
        else:
            self._correcting.on_tree("promotion", partial(acts.promote, id_=group.id))

    def undivide(self, group: Group) -> None:
        text = (
            f"{group.title} keeps its rows. Its subgroups go, with their names and the answers "
            "given inside it. Undo brings them back."
        )
        if dialogs.confirm(self._parent, text, "Remove subgroups"):
            self._correcting.on_groups("removal of subgroups", partial(acts.undivide, id_=group.id))

    def _enter(self, group: Group) -> None:
        pipeline, analysis = self._controller.pipeline, self._controller.analysis

        def work(progress: Progress) -> Inside:
            groups = pipeline.groups(analysis, progress)
            return opened(pipeline, analysis, groups, group.id, progress)

        task = Editing[Inside](f"Opening {group.title}")
        self._controller.run(task, work, partial(self.entered.emit, group))
