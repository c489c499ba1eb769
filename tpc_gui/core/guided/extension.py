"""Extension: a function that scores any row for each cluster, fitted to the sample's groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from tpc_gui.core.accuracy.signs import POOL, Regression
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.guided.chances import shares
from tpc_gui.core.guided.kernel import Scorer
from tpc_gui.core.guided.likelihood import STEP, Pairs
from tpc_gui.core.guided.provisional import more_to_find
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.training import Start, Training
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.suggestion import suggest

MOST_CLUSTERS = 150
"""The largest number that loose pairs are asked to judge."""


@dataclass(frozen=True, eq=False)
class Extension:
    scorer: Scorer
    rows: np.ndarray
    groups: np.ndarray
    """The rows whose clusters do not come from the scores, and those clusters."""
    seeds: np.ndarray
    """A row for each provisional cluster. Those are numbered after the answered ones."""
    regression: Regression
    provisional: bool


def extend(state: State, groups: np.ndarray, clusters: int | None, progress: Progress) -> Extension:
    """From the sample's groups, with provisional ones added if more are wanted or likely."""
    space, constraints = state.space, state.fit.constraints
    training = Training(state, constraints.rows, groups, space.pool(0))
    count = _guesses(training, clusters)
    if count and training.eligible.sum() < count:
        more = state.free_rows(constraints.rows)[:count]
        training = replace(training, pool=np.union1d(training.pool, more))
    progress("Extending", 0.0)
    if constraints.m < state.fit.everything.m or (count is None and constraints.links.size):
        return _from_best_start(training, clusters, progress)
    return _fit(training, training.start(training.seeds(count, progress)), clusters)


def extend_only(state: State, rows: np.ndarray, groups: np.ndarray) -> Extension:
    """From any rows' groups, with the kernel that the state has learned."""
    training = Training(state, rows, groups, state.space.pool(0))
    return _fit(training, training.start([]), groups.max() + 1)


def _fit(
    training: Training, start: Start, clusters: int | None, pairs: Pairs | None = None
) -> Extension:
    ridge, rows, groups = training.ridge, training.rows, training.groups
    coefficients, sample = training.trained(start, pairs), training.state.fit.constraints
    regression = Regression(
        ridge.members,
        ridge.noise,
        groups,
        left_out=ridge.left_out(training.targets),
        tested=np.isin(rows, sample.rows[sample.examples :]),
        pool=ridge.pool[:POOL],
        pool_scores=ridge.pool[:POOL] @ coefficients,
        pairs_foretold=_foretold(pairs, start) if pairs else 0.5,
    )
    scorer = training.basis.scorer(coefficients)
    unfinished = bool(_guesses(training, clusters) is None and training.eligible.any())
    seeds = training.pool[start.seeds]
    return Extension(scorer, rows, groups, seeds, regression, bool(start.seeds) or unfinished)


def _foretold(pairs: Pairs, start: Start) -> float:
    chances, (first, second, sign) = shares(pairs.features @ start.coefficients), pairs.links
    together = np.einsum("ij,ij->i", chances[first], chances[second])
    return float((together[sign > 0].sum() + 0.5) / (together.sum() + 1))


def _from_best_start(whole: Training, clusters: int | None, progress: Progress) -> Extension:
    """From the start that best foretells the pairs that it was not made from, fitted to them.

    The sample may be no more than a few pairs, which the data's own clusters explain better. So
    the kept groups alone are tried as a start too.
    """
    everything, sample = whole.state.fit.everything, whole.state.fit.constraints
    homed = sample.homes != NO_GROUP
    bare = replace(whole, rows=whole.rows[homed], groups=renumbered(whole.groups[homed]))

    def weighed(training: Training) -> tuple[float, Training, Start, Pairs]:
        unseen = everything.links_beyond(training.rows)
        pairs = training.pairs(unseen)
        start = training.start(training.seeds(_guesses(training, clusters), progress))
        # A line of questions seeks out the hardest pairs, which would misjudge the number.
        if clusters is None and sample.m < everything.m and not pairs.one_sided:
            start = _recounted(training, start, pairs, progress)
        fit = training.pairs(everything.links).log_likelihood(start.coefficients)
        cost = TUNING.cost_of_given_pair * (everything.links.shape[1] - unseen.shape[1])
        return fit - cost - (training is whole), training, start, pairs

    _, training, start, pairs = max(map(weighed, (whole, bare)), key=lambda option: option[0])
    return _fit(training, start, clusters, pairs)


def _recounted(training: Training, usual: Start, pairs: Pairs, progress: Progress) -> Start:
    """The usual start, or one with another number of clusters that suits the pairs better.

    The data's own clusters may cut across the person's. Finer ones do so less, so each start is
    also tried with its clusters united as the pairs say.
    """

    def options(parts: Start) -> Iterator[tuple[float, Start]]:
        progress(STEP, 0.0)
        for start in (parts, parts.united(pairs)):
            surprise = TUNING.count_prior * abs(np.log(start.count / usual.count))
            # Each union is chosen by the pairs that judge it, so it pays for naming a partner.
            surprise += (parts.count - start.count) * np.log(parts.count)
            yield pairs.log_likelihood(start.coefficients) - surprise, start

    # With k clusters one pair in k is "same", and it takes about k of those to tell k.
    r, most = training.count, min(max(2 * usual.count, int(np.sqrt(len(pairs)))), MOST_CLUSTERS)
    seeds = training.seeds(max(most - r, 0), progress)
    counts = np.unique(np.geomspace(1, r + len(seeds), 40).round().astype(int))
    others = (training.start(seeds[: count - r]) for count in counts if count >= r)
    scored = (option for parts in chain([usual], others) for option in options(parts))
    return max(scored, key=lambda option: option[0])[1]


def _guesses(training: Training, clusters: int | None) -> int | None:
    """How many provisional clusters to add to the answered ones; None leaves it to the data."""
    r, space = training.count, training.state.space
    if clusters is not None:
        return max(clusters - r, 0)
    if r:
        answered = min(len(training.rows), training.state.fit.constraints.answered)
        return None if more_to_find(answered, r) else 0
    suggestion = suggest(space.spectrum)
    clean_gap = suggestion.s == suggestion.groups < space.s
    return suggestion.groups if clean_gap else None
