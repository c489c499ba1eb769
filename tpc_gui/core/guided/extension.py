"""Extension: a function that scores any row for each cluster, fitted to the sample's groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.guided.chances import Calibration
from tpc_gui.core.guided.kernel import Scorer
from tpc_gui.core.guided.likelihood import STEP, Pairs
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.training import Training
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.suggestion import suggest

MOST_PAIRS = 5_000
"""The scores are fitted to so many pairs at most. Each of the rest still places its own rows."""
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
    calibration: Calibration
    provisional: bool


def extend(state: State, groups: np.ndarray, clusters: int | None, progress: Progress) -> Extension:
    """From the sample's groups, with provisional ones added if more are wanted or likely."""
    space, constraints = state.space, state.fit.constraints
    training = Training(state, constraints.rows, groups, space.pool(0))
    count = _guesses(training, clusters)
    if count and training.eligible.sum() < count:
        besides = np.concatenate([constraints.rows, constraints.placements.aside.array])
        more = space.distinct_rows(besides)[:count]
        training = replace(training, pool=np.union1d(training.pool, more))
    progress("Extending", 0.0)
    if constraints.m < state.fit.everything.m:
        return _with_loose_pairs(training, clusters, progress)
    extension = _fit(training, training.seeds(count, progress))
    more_to_find = count is None and training.eligible.any()
    return replace(extension, provisional=True) if more_to_find else extension


def extend_only(state: State, rows: np.ndarray, groups: np.ndarray) -> Extension:
    """From any rows' groups, with the kernel that the state has learned."""
    return _fit(Training(state, rows, groups, state.space.pool(0)), [])


def _fit(training: Training, seeds: list[int], pairs: Pairs | None = None) -> Extension:
    ridge, rows, groups = training.ridge, training.rows, training.groups
    coefficients, sample = training.trained(seeds, pairs), training.state.fit.constraints
    # Examples were chosen for being typical, so they would flatter the fit.
    tested = np.isin(rows, sample.rows[sample.examples :])
    left_out = ridge.left_out(training.targets)[tested]
    calibration = Calibration.of(left_out, groups[tested], ridge.pool @ coefficients)
    scorer = training.basis.scorer(coefficients)
    return Extension(scorer, rows, groups, training.pool[seeds], calibration, bool(seeds))


def _with_loose_pairs(whole: Training, clusters: int | None, progress: Progress) -> Extension:
    """From the start that best foretells the loose pairs, fitted to every pair.

    The sample may be no more than the first few pairs of a list. So the kept groups alone are
    tried as a start too, and the sample is trusted as far as it has answers.
    """
    state, everything = whole.state, whole.state.fit.everything
    random, sample = np.random.default_rng(state.space.seed), state.fit.constraints
    loose = random.permutation(everything.links_beyond(whole.rows), axis=1)[:, :MOST_PAIRS]
    homed = sample.homes != NO_GROUP
    bare = replace(whole, rows=whole.rows[homed], groups=renumbered(whole.groups[homed]))
    most, best = -np.inf, (whole, list[int]())
    for training, trust in ((whole, TUNING.trust * sample.links.shape[1] - 1), (bare, 0)):
        if trust > most:
            for log_odds, seeds in _starts(training, training.pairs(loose), clusters, progress):
                if trust + log_odds > most:
                    most, best = trust + log_odds, (training, seeds)
    links = random.permutation(everything.links, axis=1)[:, :MOST_PAIRS]
    return _fit(*best, best[0].pairs(links))


def _starts(
    training: Training, pairs: Pairs, clusters: int | None, progress: Progress
) -> Iterator[tuple[float, list[int]]]:
    """Seeds for various numbers of clusters, each after its log-odds."""
    r, usual = training.count, training.seeds(_guesses(training, clusters), progress)
    starts = [usual]
    if clusters is None:
        # With k clusters one pair in k is "same", and it takes about k of those to tell k.
        most = min(max(2 * (r + len(usual)), int(np.sqrt(len(pairs)))), MOST_CLUSTERS)
        seeds = training.seeds(max(most - r, 0), progress)
        counts = np.unique(np.geomspace(1, r + len(seeds), 40).round().astype(int))
        starts += [seeds[: count - r] for count in counts if count >= r]
    for done, seeds in enumerate(starts):
        progress(STEP, done / len(starts))
        surprise = TUNING.count_prior * abs(np.log((r + len(seeds)) / (r + len(usual))))
        yield pairs.log_likelihood(training.first(seeds)) - surprise, seeds


def _guesses(training: Training, clusters: int | None) -> int | None:
    """How many provisional clusters to add to the answered ones; None leaves it to the data."""
    r, space = training.count, training.state.space
    if clusters is not None:
        return max(clusters - r, 0)
    if r:
        answered = min(len(training.rows), training.state.fit.constraints.answered)
        return None if answered < TUNING.members_per_group * max(r, 3) else 0
    suggestion = suggest(space.spectrum)
    clean_gap = suggestion.s == suggestion.groups < space.s
    return suggestion.groups if clean_gap else None
