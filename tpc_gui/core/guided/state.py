"""The guided method's state: a fold over the ordered evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import cast

import numpy as np

from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import NO_GROUP, Event, Evidence, Placements
from tpc_gui.core.features import Features
from tpc_gui.core.guided.grouping import Grouping, assumed_error_rate
from tpc_gui.core.guided.kernel import Basis
from tpc_gui.core.guided.learning import first_blend, learn_blend
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.sample import Sample
from tpc_gui.core.guided.search import restart, settle
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum.compute import Spectrum

ANCHORS = 300
SINGLE_STEPS = 200
CLEAR_RESEMBLANCE = 0.35
FIRST_LESSON = 13
LESSON_GROWTH = 1.4
"""Learning the kernel is the one slow step, so it comes ever more rarely."""


@dataclass(frozen=True, eq=False)
class Fit:
    """All that has been learned from some answers."""

    basis: Basis
    pool: np.ndarray
    grouping: Grouping
    next_lesson: int
    """The number of answers at which the kernel is learned again."""
    taken: int = 0
    """The number of events that it has taken in."""

    @property
    def sample(self) -> Sample:
        return self.grouping.sample

    @property
    def ridge(self) -> Ridge:
        return self.grouping.ridge

    @cached_property
    def pool_scores(self) -> np.ndarray:
        """F on the pool."""
        return self.ridge.pool @ self.ridge.coefficients(self.grouping.beliefs)

    @property
    def groups(self) -> np.ndarray:
        return self.grouping.groups


@dataclass(frozen=True, eq=False)
class State:
    """Late answers are taken in batches that end at fixed counts, so that long lists fold quickly.

    The answers of an unfinished batch count too, but only in `fit`, which is made on demand.
    """

    space: Space
    evidence: Evidence
    settled: Fit

    @cached_property
    def fit(self) -> Fit:
        pending = _answers(self.evidence.events[self.settled.taken :])
        return _advance(self.space, self.settled, pending) if pending else self.settled


@one_blas_thread
def start(
    features: Features,
    spectrum: Spectrum,
    *,
    learn_kernel: bool,
    s: int | None,
    seed: int,
    progress: Progress = silent,
) -> State:
    """The state before any answer. With a kernel or an s of the user's, only those are used."""
    progress("Preparing the questions", 0.0)
    uses_points = learn_kernel and s is None and features.points is not None
    count = len(spectrum.values)
    space = Space(features, spectrum, min(s or count, count), uses_points, seed)
    nobody = np.empty(0, np.intp)
    pool = space.pool(0)
    basis, ridge = space.regression(first_blend(space), space.at(nobody), pool, ANCHORS)
    grouping = Grouping(Sample(), ridge, nobody, 0.1)
    return State(space, Evidence(), Fit(basis, pool, grouping, FIRST_LESSON))


@one_blas_thread
def fold(state: State, events: Sequence[Event], progress: Progress = silent) -> State:
    """The state after more evidence. How a list is cut into calls makes no difference."""
    space, fit, every = state.space, state.settled, state.evidence.events + tuple(events)
    while fit.taken < len(every):
        progress("Learning from the answers", fit.taken / len(every))
        if isinstance(event := every[fit.taken], Placements):
            fit = _place(space, fit, event)
            continue
        size = _batch_size(fit.sample)
        batch = _answers(every[fit.taken : fit.taken + size])
        if len(batch) < size and fit.taken + len(batch) == len(every):
            break
        fit = _advance(space, fit, batch)
        if fit.sample.count >= fit.next_lesson and fit.sample.m:
            fit = _relearn(space, fit, progress)
    return State(space, Evidence(every, fit.sample.placements), fit)


def _answers(events: Sequence[Event]) -> list[Answer]:
    """Those that come before any placements."""
    return cast(list[Answer], list(takewhile(lambda event: isinstance(event, Answer), events)))


def _batch_size(sample: Sample) -> int:
    """Batches stay small while the answers look like replies to questions, which must be quick."""
    count = sample.count
    if count < SINGLE_STEPS:
        return 1
    in_bulk = sample.redundant or sample.answered > count + 1
    return min(count // (6 if in_bulk else 100), 250)


def _advance(space: Space, fit: Fit, answers: Sequence[Answer]) -> Fit:
    sample, ridge = fit.sample.extended(answers), fit.ridge
    taken = fit.taken + len(answers)
    if sample.links.size == fit.sample.links.size:
        return replace(fit, grouping=replace(fit.grouping, sample=sample), taken=taken)
    newcomers = sample.rows[fit.sample.m :]
    groups = fit.groups
    if len(newcomers):
        features, noise = fit.basis(space.at(newcomers))
        groups = np.concatenate([groups, _first_places(fit, sample, features)])
        ridge = ridge.extended(features, noise)
    error_rate = assumed_error_rate(fit.sample, fit.groups)
    grouping = Grouping(sample, ridge, groups, error_rate).regrouped(groups)
    return replace(fit, grouping=settle(grouping), taken=taken)


def _place(space: Space, fit: Fit, placements: Placements) -> Fit:
    """Take in corrections. The members of a group go where its anchors are said to be."""
    old, sample = fit.sample, fit.sample.placed(placements)
    homes = placements.homes(old.rows)
    anchors = [row for group in placements.groups for row in group.anchors]
    leading = (homes != NO_GROUP) & ((homes == old.homes) | np.isin(old.rows, anchors))
    # Kept groups go by their ids here, and the others by negative numbers.
    places = -1 - np.arange(len(fit.grouping.sizes))
    for group in np.unique(fit.groups[leading]):
        places[group] = np.bincount(homes[leading & (fit.groups == group)]).argmax()
    groups = -1 - len(places) - np.arange(sample.m)
    for member, row in enumerate(sample.members):
        if row in old.members:
            groups[member] = places[fit.groups[old.members[row]]]
    groups = renumbered(np.where(sample.homes != NO_GROUP, sample.homes, groups))
    ridge = Ridge.fit(*fit.basis(space.at(sample.rows)), fit.ridge.pool, fit.ridge.pool_noise)
    grouping = Grouping(sample, ridge, groups, fit.grouping.error_rate)
    return replace(fit, grouping=settle(grouping) if sample.m else grouping, taken=fit.taken + 1)


def _first_places(fit: Fit, sample: Sample, features: np.ndarray) -> np.ndarray:
    """Newcomers start alone, but for a chain of them that clearly resembles a group.

    The search moves one member at a time, so it would leave such a chain as a group of its own.
    """
    r, chains = len(fit.grouping.sizes), sample.chains[fit.sample.m :]
    places = r + np.arange(len(chains))
    firsts, sizes = np.unique(chains[chains >= fit.sample.m], return_counts=True)
    if r and (sizes > 1).any():
        scores = features @ fit.ridge.coefficients(indicators(fit.groups))
        for first in firsts[sizes > 1]:
            mean = scores[chains == first].mean(axis=0)
            if mean.max() > CLEAR_RESEMBLANCE:
                places[chains == first] = mean.argmax()
    return places


def _relearn(space: Space, fit: Fit, progress: Progress) -> Fit:
    count, rows = fit.sample.count, space.at(fit.sample.rows)
    blend = learn_blend(space, rows, fit.groups, progress)
    pool = space.pool(count)
    basis, ridge = space.regression(blend, rows, pool, ANCHORS)
    grouping = settle(replace(fit.grouping, ridge=ridge))
    if fit.sample.redundant and not fit.sample.consistent:
        grouping = restart(grouping, progress)
    return Fit(basis, pool, grouping, int(count * LESSON_GROWTH), fit.taken)
