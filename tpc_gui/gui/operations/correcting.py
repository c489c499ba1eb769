"""The user's corrections to the groups, and what the last of them did."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.narration import Effect, effect
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Clusters
from tpc_gui.gui.operations import group_dialogs


class _Request(NamedTuple):
    label: str
    change: Callable[[Analysis, Outcome], Analysis]
    dataset: Dataset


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
            self.on_groups("renaming", partial(corrections.rename, id_=group.id, name=name))

        group_dialogs.ask_name(self._parent, group, self._listed, rename)

    def recolour(self, group: Group) -> None:
        def recolour(colour: str) -> None:
            change = partial(corrections.recolour, id_=group.id, colour=colour)
            self.on_groups("change of colour", change)

        group_dialogs.ask_colour(self._parent, group, self._listed, recolour)

    def set_locked(self, ids: Sequence[int], locked: bool) -> None:
        label, change = (
            ("locking", corrections.lock) if locked else ("unlocking", corrections.unlock)
        )
        self.on_groups(label, partial(change, ids=ids))

    def merge(self, ids: Sequence[int]) -> None:
        self.on_groups("merge", partial(corrections.merge, ids=ids))

    def ask_to_merge(self, ids: Sequence[int]) -> None:
        group_dialogs.ask_merger(self._parent, self._listed, ids, self.merge)

    def move(self, target: int | str) -> None:
        """The selected rows, to the group with this id, or a new one with this name."""
        if target == NO_GROUP:
            self.set_aside()
        else:
            self._on_rows("move", partial(corrections.move, target=target))

    def ask_to_move(self) -> None:
        if (selection := self._controller.selection) is not None:
            self.ask_for_group(f"Move {count(int(selection.sum()), 'row')} to", "Move", self.move)

    def ask_for_group(self, title: str, accept: str, done: Callable[[int | str], None]) -> QDialog:
        return group_dialogs.ask_target(self._parent, title, accept, self._listed, done)

    def remove(self) -> None:
        self._on_rows("removal", corrections.remove)

    def set_aside(self, rows: Sequence[int] | None = None) -> None:
        self._on_rows("setting aside", corrections.set_aside, rows)

    def on_groups(self, label: str, change: Callable[[Analysis, Groups], Analysis]) -> None:
        self._request(label, lambda analysis, outcome: change(analysis, outcome.groups))

    @property
    def _listed(self) -> tuple[Group, ...]:
        outcome = self._controller.results.last_outcome
        return outcome.groups.listed if outcome else ()

    def _on_rows(
        self, label: str, change: Callable[..., Analysis], rows: Sequence[int] | None = None
    ) -> None:
        """By default, on the selected ones."""
        chosen = self._controller.selection if rows is None else rows
        if chosen is not None:
            self._request(label, lambda now, x: change(now, x.groups, chosen, twins=x.twins))
            if self.working and rows is None:
                self._controller.select(None)

    def _request(self, label: str, change: Callable[[Analysis, Outcome], Analysis]) -> None:
        self._waiting.append(_Request(label, change, self._controller.analysis.dataset))
        self._controller.results.resume()

    def _go_on(self) -> None:
        controller = self._controller
        if self._made and self._made[0] is not controller.analysis.log:
            self._made = None
        if not self.working:
            return
        if (outcome := controller.results.settled_outcome()) is None:
            if controller.results.problem(Clusters):
                self._waiting, self._made = [], None
            return
        if self._made:
            (log, before), self._made = self._made, None
            self._effect = log, effect(log, before, outcome.groups)
        if self._waiting:
            request, groups = self._waiting.pop(0), outcome.groups

            def change(analysis: Analysis) -> Analysis:
                changed = request.change(analysis, outcome)
                corrected = changed is not analysis and changed.log.standing.since
                self._made = (changed.log, groups) if corrected else None
                return changed

            controller.edit(request.label, change, rows_of=request.dataset)
            controller.changed.emit()  # Even if it was refused, it is no longer waiting.
