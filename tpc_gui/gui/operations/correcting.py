"""The user's corrections to the groups, and what the last of them did."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.narration import Effect, effect
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import own_level
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups import acts as subgroups
from tpc_gui.analysis.subgroups.tree import Division, Tree
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Clusters, Subgroups
from tpc_gui.gui.operations import group_dialogs

ONE_LEVEL = "Choose only groups, or only subgroups of one group. Promote a subgroup to mix them."


class _Request(NamedTuple):
    label: str
    change: Callable[[Analysis, Outcome, Tree], Analysis]
    dataset: Dataset
    deep: bool
    """Whether it needs the subgroups."""
    then: Callable[[], object] | None


class Correcting:
    """A correction is made on groups that take in all that was said, so it may wait a moment."""

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        self._parent, self._controller = parent, controller
        self._waiting: list[_Request] = []
        self._made: tuple[Log, Groups] | None = None
        """The log after a correction whose result is not there yet, and the groups before it."""
        self._effect: tuple[Log, Effect] | None = None
        controller.changed.connect(self._go_on)

    @property
    def waiting(self) -> bool:
        """Whether something that the user did is not in the log yet."""
        return bool(self._waiting)

    @property
    def working(self) -> bool:
        return bool(self._waiting or self._made)

    @property
    def effect(self) -> Effect | None:
        """Of the last act, if that was a correction."""
        log, effect = self._effect or (None, None)
        return effect if log is self._controller.analysis.log else None

    def rename(self, group: Group) -> None:
        def rename(name: str) -> None:
            change = partial(corrections.rename, id_=group.id, name=name)
            self._on_level("renaming", [group.id], change)

        group_dialogs.ask_name(self._parent, self._names, group, self.beside(group.id), rename)

    def recolour(self, group: Group) -> None:
        def recolour(colour: str) -> None:
            change = partial(corrections.recolour, id_=group.id, colour=colour)
            self._on_level("change of colour", [group.id], change)

        group_dialogs.ask_colour(self._parent, self._names, group, self.beside(group.id), recolour)

    def set_locked(self, ids: Sequence[int], locked: bool) -> None:
        label, change = (
            ("locking", corrections.lock) if locked else ("unlocking", corrections.unlock)
        )
        self._on_level(label, ids, partial(change, ids=ids))

    def merge(self, ids: Sequence[int]) -> None:
        self._on_level("merge", ids, partial(corrections.merge, ids=ids))

    def ask_to_merge(self, ids: Sequence[int]) -> None:
        group_dialogs.ask_merger(self._parent, self._names, self.beside(ids[0]), ids, self.merge)

    def move(self, target: int | str) -> None:
        """The selected rows, to the group with this id, or a new one with this name."""
        if target == NO_GROUP:
            self.set_aside()
        elif isinstance(target, int) and self._division(target):
            self._on_rows("move", partial(subgroups.move, target=target), deep=True)
        else:
            self._on_rows("move", partial(corrections.move, target=target))

    def ask_to_move(self) -> None:
        if (selection := self._controller.selection) is not None:
            title, shown = f"Move {count(int(selection.sum()), 'row')} to", self._tree
            targets = shown.outline() if shown else []
            group_dialogs.ask_target(self._parent, self._names, title, "Move", targets, self.move)

    def ask_for_group(self, title: str, accept: str, done: Callable[[int | str], None]) -> QDialog:
        return group_dialogs.ask_target(
            self._parent, self._names, title, accept, self.beside(NO_GROUP), done
        )

    def remove(self) -> None:
        self._on_rows("removal", corrections.remove)

    def set_aside(self, rows: Sequence[int] | None = None) -> None:
        self._on_rows("setting aside", corrections.set_aside, rows)

    def on_groups(
        self,
        label: str,
        change: Callable[[Analysis, Groups], Analysis],
        then: Callable[[], object] | None = None,
    ) -> None:
        """`then` is called unless the change is refused."""
        self._request(label, lambda now, outcome, _: change(now, outcome.groups), then=then)

    def on_tree(self, label: str, change: Callable[[Analysis, Tree], Analysis]) -> None:
        self._request(label, lambda now, _, shown: change(now, shown), deep=True)

    def beside(self, id_: int) -> tuple[Group, ...]:
        """The groups on its level, under the same parent."""
        shown = self._division(id_) or self._controller.results.last_outcome
        return shown.groups.listed if shown else ()

    @property
    def _names(self) -> Suggestions:
        return self._controller.results.suggestions

    @property
    def _tree(self) -> Tree | None:
        results = self._controller.results
        return results.tree(results.last_outcome) if results.last_outcome else None

    def _division(self, id_: int) -> Division | None:
        outcome = self._controller.results.last_outcome
        subgroup = id_ != NO_GROUP and outcome and not outcome.groups.get(id_)
        return shown.holding(id_) if subgroup and (shown := self._tree) else None

    def _on_level(
        self, label: str, ids: Sequence[int], change: Callable[[Analysis, Groups], Analysis]
    ) -> None:
        """On groups, or on the subgroups of one parent."""
        parents = {x and x.parent.id for x in map(self._division, ids)}
        if len(parents) > 1:
            self._controller.told.emit("problem", ONE_LEVEL)
        elif parents <= {None}:
            self.on_groups(label, change)
        else:
            self.on_tree(label, partial(subgroups.among_siblings, id_=ids[0], change=change))

    def _on_rows(
        self,
        label: str,
        change: Callable[..., Analysis],
        rows: Sequence[int] | None = None,
        deep: bool = False,
    ) -> None:
        """By default, on the selected ones."""
        chosen = self._controller.selection if rows is None else rows

        def changed(now: Analysis, outcome: Outcome, shown: Tree) -> Analysis:
            return change(now, shown if deep else outcome.groups, chosen, twins=outcome.twins)

        if chosen is not None:
            self._request(label, changed, deep)
            if self.working and rows is None:
                self._controller.select(None)

    def _request(
        self,
        label: str,
        change: Callable[[Analysis, Outcome, Tree], Analysis],
        deep: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        self._waiting.append(_Request(label, change, self._controller.analysis.dataset, deep, then))
        self._controller.results.resume()

    def _go_on(self) -> None:
        controller = self._controller
        if self._made and self._made[0] is not controller.analysis.log:
            self._made = None
        if controller.resting or not self.working:
            return
        if (outcome := controller.results.settled_outcome()) is None:
            if controller.results.problem(Clusters):
                self._waiting, self._made = [], None
            return
        if self._made:
            (log, before), self._made = self._made, None
            self._effect = log, effect(log, before, outcome.groups)
        if not self._waiting:
            return
        shown = controller.results.settled_tree() if self._waiting[0].deep else Tree(outcome.groups)
        if shown:
            self._make(self._waiting.pop(0), outcome, shown)
        elif controller.results.problem(Subgroups):
            self._waiting = []

    def _make(self, request: _Request, outcome: Outcome, shown: Tree) -> None:
        def change(analysis: Analysis) -> Analysis:
            changed = request.change(analysis, outcome, shown)
            act = own_level(changed.log.statements[len(analysis.log.statements) :])
            corrected = act and changed.log.standing.since
            self._made = (changed.log, outcome.groups) if corrected else None
            return changed

        made = self._controller.edit(request.label, change, rows_of=request.dataset)
        if made and request.then:
            request.then()
        self._controller.changed.emit()  # Even if it was refused, it is no longer waiting.
