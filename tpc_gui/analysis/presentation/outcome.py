"""A clustering as one of a series: its groups, and how the result has been changing."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.accuracy.conflict import Conflict, latest_conflict
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.newcomers import rows_left
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.analysis.presentation.movement import moved
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.accuracy.belief import Accuracy
from tpc_gui.core.authors.weighing import Verdicts
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import wording

WATCHED_ROWS = 5_000
TRAIL_LENGTH = 100
RECENT = 10
STEADY = 0.02
ENOUGH = 0.8


class Step(NamedTuple):
    answers: int
    labels: np.ndarray
    """Of the watched rows only."""
    accuracy: Accuracy | None


@dataclass(frozen=True, eq=False)
class Outcome:
    analysis: Analysis
    groups: Groups
    twins: np.ndarray
    trail: tuple[Step, ...]
    conflict: Conflict | None
    verdicts: Verdicts

    @property
    def clustering(self) -> Clustering:
        return self.groups.clustering

    @property
    def headline(self) -> str:
        noun = "provisional cluster" if self.clustering.provisional else "cluster"
        return wording.count(self.clustering.count, noun)

    @cached_property
    def may_stop(self) -> bool:
        """Whether the whole interval is high, and the latest answers have changed little."""
        accuracy, (_, share) = self.clustering.accuracy, self.recently_moved() or (0, 0.0)
        unfinished = self.clustering.provisional or self.conflict or rows_left(self.analysis)
        settled = share <= STEADY and not unfinished
        return settled and accuracy is not None and accuracy.sound and accuracy.low >= ENOUGH

    def accuracy_curve(self) -> Curve | None:
        known = [(x.answers, y.share, y.low, y.high) for x in self.trail if (y := x.accuracy)]
        if len(known) < 2:
            return None
        (answers, share, low, high), name = np.array(known).T, "Estimate"
        labels = "Rows rightly placed", "Answers", "Rightly placed"
        return Curve(*labels, answers, {name: share}, bands={name: (low, high)}, percent=True)

    def recently_moved(self) -> tuple[int, float] | None:
        """How many answers back the comparison reaches, and the share of rows moved since."""
        *earlier, now = self.trail
        if not earlier:
            return None
        then = min(earlier, key=lambda step: abs(now.answers - step.answers - RECENT))
        return now.answers - then.answers, moved(then.labels, now.labels)


def follow(
    previous: Outcome | None, pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> Outcome:
    groups = pipeline.groups(analysis, progress)
    labels = groups.clustering.labels
    drawn = np.random.default_rng(0).choice(len(labels), min(len(labels), WATCHED_ROWS), False)
    answers = len(analysis.replies)
    trail: tuple[Step, ...] = ()
    if previous and previous.analysis.settings == analysis.settings:
        trail = tuple(step for step in previous.trail if step.answers < answers)
    step = Step(answers, labels[drawn], groups.clustering.accuracy)
    twins = pipeline.features(analysis, progress).twins
    heard = pipeline.weighed(analysis, analysis.log.evidence, progress)
    conflict = latest_conflict(heard.evidence, groups.clustering)
    return Outcome(
        analysis, groups, twins, (*trail[-TRAIL_LENGTH:], step), conflict, heard.verdicts
    )
