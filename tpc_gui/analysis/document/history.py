"""Unlimited undo and redo over an Analysis."""

from dataclasses import replace

from tpc_gui.analysis.state import Analysis


class History:
    def __init__(self, analysis: Analysis) -> None:
        self.present = analysis
        self._past: list[tuple[str, Analysis]] = []
        self._future: list[tuple[str, Analysis]] = []

    def push(self, label: str, analysis: Analysis, merge: bool = False) -> None:
        """With `merge`, a run of changes under one label, such as a drag, is one step."""
        if not (merge and self._past and self._past[-1][0] == label and not self._future):
            self._past.append((label, self.present))
        self._future.clear()
        self.present = analysis

    @property
    def undo_label(self) -> str | None:
        if self._past:
            return self._past[-1][0]
        return "answer" if self.present.answers else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1][0] if self._future else None

    def undo(self) -> None:
        if self.undo_label is None:
            return
        self._future.append((self.undo_label, self.present))
        if self._past:
            self.present = self._past.pop()[1]
        else:  # A reopened project has no history, but its answers can still be taken back.
            self.present = replace(self.present, answers=self.present.answers[:-1])

    def redo(self) -> None:
        if self._future:
            label, analysis = self._future.pop()
            self._past.append((label, self.present))
            self.present = analysis
