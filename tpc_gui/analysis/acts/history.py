"""Unlimited undo and redo over an Analysis."""

from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.forms import renumbered
from tpc_gui.analysis.document.groups import Groups, identify
from tpc_gui.analysis.document.statements import ABSENT, Add, act_name
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.data.appending import without_last_batch


class History:
    def __init__(self, analysis: Analysis) -> None:
        self.present = analysis
        self._past: list[tuple[str, Analysis]] = []
        self._future: list[tuple[str, Analysis]] = []
        self._last_id = 0
        """Of any group shown. Undo leaves it, or a click on one group could reach another."""

    def push(self, label: str, analysis: Analysis, merge: bool = False) -> None:
        """With `merge`, a run of changes under one label, such as a drag, is one step."""
        if not (merge and self._past and self._past[-1][0] == label and not self._future):
            self._past.append((label, self.present))
        self._future.clear()
        self.present = analysis

    def show(self, analysis: Analysis, clustering: Clustering) -> Groups:
        """The groups of a clustering that is about to be shown, which their successors inherit.

        It may be that of an earlier analysis, as when answers come faster than the clusters.
        """
        present, said = self.present, analysis.log.statements
        if analysis.dataset.reading is not present.dataset.reading:
            return identify(clustering, analysis.log.decisions, analysis.roster)
        roster = replace(present.roster, last_id=max(present.roster.last_id, self._last_id))
        groups = identify(clustering, analysis.log.decisions, roster)
        self._last_id = groups.roster.last_id
        if analysis.settings == present.settings and present.log.statements[: len(said)] == said:
            self.present = replace(present, roster=groups.roster)
        return groups

    @property
    def undo_label(self) -> str | None:
        if self._past:
            return self._past[-1][0]
        log = self.present.log
        return act_name(log.statements[log.steps[-1] :]) if log.steps else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1][0] if self._future else None

    def undo(self) -> None:
        if self.undo_label is None:
            return
        self._future.append((self.undo_label, self.present))
        if self._past:
            self.present = self._past.pop()[1]
        else:  # A reopened project has no history, but what was said can still be taken back.
            self.present = _before_last_act(self.present)

    def redo(self) -> None:
        if self._future:
            label, analysis = self._future.pop()
            self._past.append((label, self.present))
            self.present = analysis


def _before_last_act(analysis: Analysis) -> Analysis:
    last, dataset = analysis.log.statements[-1], analysis.dataset
    analysis = analysis.with_log(analysis.log.undone())
    if not (isinstance(last, Add) and dataset.batches):
        return analysis
    rows, earlier = np.arange(dataset.n), without_last_batch(dataset)
    rows[earlier.n :] = ABSENT
    roster = renumbered(analysis.roster, rows)
    parts = tuple(renumbered(replace(part, plan=None), rows) for part in analysis.parts)
    return replace(analysis, dataset=earlier, roster=roster, parts=parts, plan=None)
