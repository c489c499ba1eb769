"""The guided method's state: a fold over the ordered evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, cast

import numpy as np

from tpc_gui.core.evidence import NO_GROUP, Event, Evidence, Placements
from tpc_gui.core.features import Features
from tpc_gui.core.guided import probes
from tpc_gui.core.guided.admission import admitted
from tpc_gui.core.guided.constraints import Constraints
from tpc_gui.core.guided.grouping import Grouping, assumed_error_rate
from tpc_gui.core.guided.kernel import Basis
from tpc_gui.core.guided.learning import first_blend, learn_blend
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.search import restart, settle
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.picks import Reply
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum.compute import Spectrum

INDUCING = 300
SINGLE_STEPS = 200
BATCH_SHARE = 100
"""Past the single steps, a batch has one answer for every so many before it."""


@dataclass(frozen=True, eq=False)
class Fit:
    """All that has been learned from some answers."""

    basis: Basis
    pool: np.ndarray
    grouping: Grouping
    everything: Constraints
    """The sample's constraints, and the loose pairs too."""
    next_refit: float
    """The number of answers at which the kernel is learned again."""
    taken: int = 0
    """The number of events that it has taken in."""
    probes: tuple[bool, ...] = ()
    """For each row that was drawn at random, whether it was in the group that was foretold."""

    @property
    def constraints(self) -> Constraints:
        """Those within the sample."""
        return self.grouping.constraints

    @property
    def ridge(self) -> Ridge:
        return self.grouping.ridge

    @cached_property
    def pool_scores(self) -> np.ndarray:
        """F on the pool."""
        return self.ridge.pool @ self.ridge.coefficients(self.grouping.beliefs)

    @cached_property
    def known(self) -> np.ndarray:
        """The rows that are no strangers to the sample, and those that are left in peace."""
        tied = self.everything.tied_to(self.constraints.rows)
        return np.concatenate([tied, self.constraints.skipped_rows])

    @cached_property
    def rounds(self) -> dict[object, list[Any]]:
        """The questions that were chosen from it, by their sort."""
        return {}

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

    @property
    def pending(self) -> list[Reply]:
        return _answers(self.evidence.events[self.settled.taken :])

    @cached_property
    def fit(self) -> Fit:
        return _advance(self.space, self.settled, self.pending) if self.pending else self.settled

    def free_rows(self, besides: np.ndarray) -> np.ndarray:
        """Distinct rows that are neither these nor placed, locked or set aside."""
        settled = self.evidence.placements.settled.array
        return self.space.distinct_rows(np.concatenate([besides, settled]))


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
    space = Space.of(features, spectrum, learn_kernel, s, seed)
    nobody = np.empty(0, np.intp)
    pool = space.pool(0)
    basis, ridge = space.regression(first_blend(space), space.at(nobody), pool, INDUCING)
    grouping = Grouping(Constraints(), ridge, nobody, TUNING.most_error_rate)
    return State(space, Evidence(), Fit(basis, pool, grouping, Constraints(), TUNING.first_refit))


@one_blas_thread
def fold(state: State, events: Sequence[Event], progress: Progress = silent) -> State:
    """The state after more evidence. How a list is cut into calls makes no difference."""
    space, fit, every = state.space, state.settled, state.evidence.events + tuple(events)
    while fit.taken < len(every):
        progress("Learning from the answers", fit.taken / len(every))
        if isinstance(event := every[fit.taken], Placements):
            fit = _place(space, fit, event)
            continue
        size = _batch_size(fit)
        batch = _answers(every[fit.taken : fit.taken + size])
        if len(batch) < size and fit.taken + len(batch) == len(every):
            break
        fit = _advance(space, fit, batch)
        if fit.constraints.count >= fit.next_refit and fit.constraints.m:
            fit = _refit(space, fit, progress)
    return State(space, Evidence(every, fit.constraints.placements), fit)


def _answers(events: Sequence[Event]) -> list[Reply]:
    """Those that come before any placements."""
    return cast(list[Reply], list(takewhile(lambda x: not isinstance(x, Placements), events)))


def _batch_size(fit: Fit) -> int:
    """Batches stay small while the answers look like replies to questions, which must be quick."""
    count = fit.everything.count
    if count < SINGLE_STEPS:
        return 1
    in_bulk = fit.constraints.redundant or count > 2 * fit.constraints.count
    return min(count // (6 if in_bulk else BATCH_SHARE), 250)


def _advance(space: Space, fit: Fit, answers: Sequence[Reply]) -> Fit:
    old, everything = fit.constraints, fit.everything.extended(answers)
    constraints = everything.among(admitted(old, everything, fit.everything.count))
    probed = (*fit.probes, *probes.found(space, fit.basis, fit.grouping, fit.everything, answers))
    fit = replace(fit, everything=everything, taken=fit.taken + len(answers), probes=probed)
    if (constraints.m, constraints.said.size) == (old.m, old.said.size):
        return replace(fit, grouping=replace(fit.grouping, constraints=constraints))
    groups, ridge, newcomers = fit.groups, fit.ridge, constraints.rows[old.m :]
    if len(newcomers):
        groups = np.concatenate([groups, len(fit.grouping.sizes) + np.arange(len(newcomers))])
        ridge = ridge.extended(*fit.basis(space.at(newcomers)))
    error_rate = assumed_error_rate(fit.constraints, fit.groups)
    grouping = Grouping(constraints, ridge, groups, error_rate).regrouped(groups)
    return replace(fit, grouping=settle(grouping))


def _place(space: Space, fit: Fit, placements: Placements) -> Fit:
    """Take in corrections. The members of a group go where its anchors are said to be."""
    old, everything = fit.constraints, fit.everything.placed(placements)
    sampled = np.isin(everything.rows, [*old.members, *placements.examples])
    constraints = everything.among(everything.rows[sampled])
    homes = placements.homes(old.rows)
    anchors = [row for group in placements.groups for row in group.anchors]
    leading = (homes != NO_GROUP) & ((homes == old.homes) | np.isin(old.rows, anchors))
    # Kept groups go by their ids here, and the others by negative numbers.
    places = -1 - np.arange(len(fit.grouping.sizes))
    for group in np.unique(fit.groups[leading]):
        places[group] = np.bincount(homes[leading & (fit.groups == group)]).argmax()
    groups = -1 - len(places) - np.arange(constraints.m)
    for member, row in enumerate(constraints.members):
        if row in old.members:
            groups[member] = places[fit.groups[old.members[row]]]
    groups = renumbered(np.where(constraints.homes != NO_GROUP, constraints.homes, groups))
    ridge = Ridge.fit(*fit.basis(space.at(constraints.rows)), fit.ridge.pool, fit.ridge.pool_noise)
    grouping = Grouping(constraints, ridge, groups, fit.grouping.error_rate)
    grouping = settle(grouping) if constraints.m else grouping
    return replace(fit, grouping=grouping, everything=everything, taken=fit.taken + 1)


def _refit(space: Space, fit: Fit, progress: Progress) -> Fit:
    count, rows = fit.constraints.count, space.at(fit.constraints.rows)
    blend = learn_blend(space, rows, fit.groups, fit.pool, fit.pool_scores.argmax(axis=1), progress)
    pool = space.pool(count)
    basis, ridge = space.regression(blend, rows, pool, INDUCING)
    grouping = settle(replace(fit.grouping, ridge=ridge))
    if fit.constraints.redundant and not fit.constraints.consistent:
        grouping = restart(grouping, progress)
    next_refit = int(count * TUNING.refit_growth)
    return replace(fit, basis=basis, pool=pool, grouping=grouping, next_refit=next_refit)
