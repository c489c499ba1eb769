"""A clustering as one of a series: the colours that it inherits, and how far the rows moved."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.movement import match, moved
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent

WATCHED_ROWS = 5_000
TRAIL_LENGTH = 60


class Step(NamedTuple):
    answers: int
    labels: np.ndarray
    """Of the watched rows only."""
    moved: float


@dataclass(frozen=True, eq=False)
class Outcome:
    analysis: Analysis
    clustering: Clustering
    twins: np.ndarray
    sizes: np.ndarray
    colours: tuple[int, ...]
    """Each cluster's place in the palette."""
    trail: tuple[Step, ...]

    def recently_moved(self, answers: int = 10) -> tuple[int, float] | None:
        """How many answers back the comparison reaches, and the share of rows moved since."""
        *earlier, now = self.trail
        if not earlier:
            return None
        then = min(earlier, key=lambda step: abs(now.answers - step.answers - answers))
        return now.answers - then.answers, moved(then.labels, now.labels)


def follow(
    previous: Outcome | None, pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> Outcome:
    clustering = pipeline.clustering(analysis, progress)
    labels = clustering.labels
    watched = labels[np.random.default_rng(0).permutation(len(labels))[:WATCHED_ROWS]]
    answers = len(analysis.answers)
    trail: tuple[Step, ...] = ()
    colours = tuple(range(clustering.count))
    if previous:
        colours = _inherit(previous.colours, match(previous.clustering.labels, labels))
        if previous.analysis.settings == analysis.settings:
            trail = tuple(step for step in previous.trail if step.answers < answers)
    step = Step(answers, watched, moved(trail[-1].labels, watched) if trail else 0.0)
    sizes = np.bincount(labels, minlength=clustering.count)
    twins = pipeline.features(analysis, progress).twins
    return Outcome(analysis, clustering, twins, sizes, colours, (*trail[-TRAIL_LENGTH:], step))


def _inherit(colours: tuple[int, ...], ancestors: np.ndarray) -> tuple[int, ...]:
    taken = {colours[ancestor] for ancestor in ancestors if ancestor >= 0}
    free = (colour for colour in count() if colour not in taken)
    return tuple(colours[ancestor] if ancestor >= 0 else next(free) for ancestor in ancestors)
