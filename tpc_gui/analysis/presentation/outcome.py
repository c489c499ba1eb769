"""A clustering as one of a series: the colours that it inherits, and how far the rows moved."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.movement import match, moved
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
    clustering: Clustering
    twins: np.ndarray
    sizes: np.ndarray
    colours: tuple[int, ...]
    """Each cluster's place in the palette."""
    trail: tuple[Step, ...]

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
    clustering = pipeline.clustering(analysis, progress)
    labels = clustering.labels
    watched = labels[np.random.default_rng(0).permutation(len(labels))[:WATCHED_ROWS]]
    answers = len(analysis.answers)
    trail: tuple[Step, ...] = ()
    colours = tuple(range(clustering.count))
    if previous:
        colours = _inherit(previous, clustering)
        if previous.analysis.settings == analysis.settings:
            trail = tuple(step for step in previous.trail if step.answers < answers)
    step = Step(answers, watched, moved(trail[-1].labels, watched) if trail else 0.0)
    sizes = np.bincount(labels, minlength=clustering.count)
    twins = pipeline.features(analysis, progress).twins
    return Outcome(analysis, clustering, twins, sizes, colours, (*trail[-TRAIL_LENGTH:], step))


def _inherit(previous: Outcome, clustering: Clustering) -> tuple[int, ...]:
    """Clusters with answers behind them keep their colour, and have first pick of the palette.

    Guesses come and go, and would otherwise leave the lasting clusters with the poorer colours.
    """
    ancestors = match(previous.clustering.labels, clustering.labels)
    answered, was_answered = _answered(clustering), _answered(previous.clustering)
    old = {k: previous.colours[a] for k, a in enumerate(ancestors) if a >= 0}
    colours = {k: old[k] for k in answered if ancestors[k] in was_answered}

    def fill(clusters: Iterable[int]) -> None:
        taken = set(colours.values())
        free = (colour for colour in count() if colour not in taken)
        colours.update({k: next(free) for k in clusters if k not in colours})

    fill(sorted(answered))
    colours |= {k: c for k, c in old.items() if k not in colours and c not in colours.values()}
    fill(range(clustering.count))
    return tuple(colours[k] for k in range(clustering.count))


def _answered(clustering: Clustering) -> set[int]:
    return set(clustering.labels[clustering.sample].tolist())
