"""A clustering as one of a series: its groups, and how far the rows moved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.movement import moved
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import wording

WATCHED_ROWS = 5_000
TRAIL_LENGTH = 60
RECENT = 10
STEADY = 0.02


class Step(NamedTuple):
    answers: int
    labels: np.ndarray
    """Of the watched rows only."""
    moved: float


@dataclass(frozen=True, eq=False)
class Outcome:
    analysis: Analysis
    groups: Groups
    twins: np.ndarray
    trail: tuple[Step, ...]

    @property
    def clustering(self) -> Clustering:
        return self.groups.clustering

    @property
    def headline(self) -> str:
        noun = "provisional cluster" if self.clustering.provisional else "cluster"
        return wording.count(self.clustering.count, noun)

    @property
    def steady(self) -> bool:
        """Whether the latest answers have stopped changing the clusters."""
        span, share = self.recently_moved() or (0, 1.0)
        return span >= RECENT and share <= STEADY and not self.clustering.provisional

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
    watched = labels[np.random.default_rng(0).permutation(len(labels))[:WATCHED_ROWS]]
    answers = len(analysis.replies)
    trail: tuple[Step, ...] = ()
    if previous and previous.analysis.settings == analysis.settings:
        trail = tuple(step for step in previous.trail if step.answers < answers)
    step = Step(answers, watched, moved(trail[-1].labels, watched) if trail else 0.0)
    twins = pipeline.features(analysis, progress).twins
    return Outcome(analysis, groups, twins, (*trail[-TRAIL_LENGTH:], step))
