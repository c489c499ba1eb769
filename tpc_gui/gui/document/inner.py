"""The document as seen from inside one group. There is still one history, and one project."""

from pathlib import Path

from PySide6.QtCore import Signal

from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.inside import Inside, positions_within
from tpc_gui.core.clustering import Clustering
from tpc_gui.data.source import Source
from tpc_gui.gui.document.controller import Controller

READ_ABOVE = "How the data is read is the same for all groups. Go back to all groups to change it."


class InnerHistory(History):
    def __init__(self, whole: History, inside: Inside) -> None:
        super().__init__(inside.of(whole.present))
        self._whole, self._inside = whole, inside
        self.outgrown = False
        """Whether Undo or Redo has reached a change that was made outside the group."""

    def hand_up(self) -> None:
        """For changes that are no step of Undo, such as the roster's."""
        if not self.outgrown:
            self._whole.present = self._inside.into(self._whole.present, self.present)

    def push(self, label: str, analysis: Analysis, merge: bool = False) -> None:
        self._whole.push(label, self._inside.into(self._whole.present, analysis), merge)
        self.present = analysis

    def show(self, analysis: Analysis, clustering: Clustering) -> Groups:
        groups = super().show(analysis, clustering)
        self.hand_up()
        return groups

    @property
    def undo_label(self) -> str | None:
        return self._whole.undo_label

    @property
    def redo_label(self) -> str | None:
        return self._whole.redo_label

    def undo(self) -> None:
        before = self._whole.present
        self._whole.undo()
        self._follow(self._whole.present, before)

    def redo(self) -> None:
        before = self._whole.present
        self._whole.redo()
        self._follow(before, self._whole.present)

    def _follow(self, earlier: Analysis, later: Analysis) -> None:
        between = range(len(earlier.log.statements), len(later.log.statements))
        self.outgrown = not (
            set(between) <= set(positions_within(later.log, self._inside.id))
            and self._elsewhere(earlier) == self._elsewhere(later)
        )
        if not self.outgrown:
            self.present = self._inside.of(self._whole.present)

    def _elsewhere(self, whole: Analysis) -> tuple[object, ...]:
        others = [part for part in whole.parts if part.id != self._inside.id]
        return whole.dataset, whole.settings, whole.plan, others


class InnerController(Controller):
    outgrown = Signal()
    """The change to show is one of the whole document, which may have changed this group's rows."""

    history: InnerHistory

    def __init__(self, whole: Controller, inside: Inside) -> None:
        self._whole, self.inside = whole, inside
        whole.resting = True
        history = InnerHistory(whole.history, inside)
        super().__init__(whole.jobs, whole.pipeline.within(inside.id), whole.project, history)
        self.results.prefers_pairs = whole.results.prefers_pairs

    @property
    def whole(self) -> Controller:
        return self._whole

    def reread(self, source: Source) -> None:
        self.told.emit("info", READ_ABOVE)

    def save_as(self, path: Path) -> str | None:
        note = self._whole.save_as(path)
        self._save()
        self.changed.emit()
        return note

    def close(self) -> None:
        """The whole document carries on, with the same rows selected."""
        selection, whole = self.selection, self._whole
        self._shut()
        whole.selection = None
        whole.wake()
        if selection is not None and not self.history.outgrown:
            whole.select(self.inside.rows[selection])

    def _replaced(self, before: Analysis, read_on: bool = False) -> None:
        if self.history.outgrown:
            self.outgrown.emit()
        else:
            super()._replaced(before, read_on)

    def _save(self) -> None:
        self.history.hand_up()
        self._whole._save()
        self.unsaved = self._whole.unsaved
