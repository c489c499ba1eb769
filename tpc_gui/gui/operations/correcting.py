"""The user's corrections to the groups, and what the last of them did."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.narration import Effect, effect
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.dataset import Dataset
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
    def working(self) -> bool:
        return bool(self._waiting or self._made)

    @property
    def effect(self) -> Effect | None:
        """Of the last act, if that was a correction."""
        log, effect = self._effect or (None, None)
        return effect if log is self._controller.analysis.log else None

    def rename(self, group: Group) -> None:
        def rename(name: str) -> None:
            self._on_groups("renaming", partial(corrections.rename, id_=group.id, name=name))

        group_dialogs.ask_name(self._parent, group, self._listed, rename)

    def recolour(self, group: Group) -> None:
        def recolour(colour: str) -> None:
            change = partial(corrections.recolour, id_=group.id, colour=colour)
            self._on_groups("change of colour", change)

        group_dialogs.ask_colour(self._parent, group, self._listed, recolour)

    def set_locked(self, ids: Sequence[int], locked: bool) -> None:
        label, change = (
            ("locking", corrections.lock) if locked else ("unlocking", corrections.unlock)
        )
        self._on_groups(label, partial(change, ids=ids))

    def merge(self, ids: Sequence[int]) -> None:
        self._on_groups("merge", partial(corrections.merge, ids=ids))

    def ask_to_merge(self, ids: Sequence[int]) -> None:
        group_dialogs.ask_merger(self._parent, self._listed, ids, self.merge)

    def move(self, target: int | str) -> None:
        """The selected rows, to the group with this id, or a new one with this name."""
        if target == NO_GROUP:
            self.set_aside()
        else:
            self._on_rows("move", partial(corrections.move, target=target))

    def ask_to_move(self) -> None:
        outcome, selection = self._controller.results.last_outcome, self._controller.selection
        if outcome and selection is not None:
            group_dialogs.ask_target(self._parent, outcome.groups, selection, self.move)

    def remove(self) -> None:
        self._on_rows("removal", corrections.remove)

    def set_aside(self) -> None:
        self._on_rows("setting aside", corrections.set_aside)

    @property
    def _listed(self) -> tuple[Group, ...]:
        outcome = self._controller.results.last_outcome
        return outcome.groups.listed if outcome else ()

    def _on_groups(self, label: str, change: Callable[[Analysis, Groups], Analysis]) -> None:
        self._request(label, lambda analysis, outcome: change(analysis, outcome.groups))

    def _on_rows(self, label: str, change: Callable[..., Analysis]) -> None:
        if (selection := self._controller.selection) is not None:
            rows = np.flatnonzero(selection)
            self._request(label, lambda now, x: change(now, x.groups, rows, twins=x.twins))
            if self.working:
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
                self._made = None if changed is analysis else (changed.log, groups)
                return changed

            controller.edit(request.label, change, rows_of=request.dataset)
            self._go_on()
