"""Extension: a function that scores any row for each cluster, fitted to the sample's groups."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.guided.chances import chances
from tpc_gui.core.guided.kernel import Basis, Scorer
from tpc_gui.core.guided.provisional import gather, seed_groups
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress
from tpc_gui.core.suggestion import suggest

ROWS_PER_GROUP = 4
GUESS_NOISE = 10.0
SELF = 0.0


@dataclass(frozen=True, eq=False)
class Extension:
    scorer: Scorer
    seeds: np.ndarray
    """A row for each provisional cluster. Those are numbered after the answered ones."""
    left_out: np.ndarray
    """Each member's scores from a fit to the others."""


def extend(
    state: State, targets: np.ndarray, clusters: int | None, progress: Progress
) -> Extension:
    """`targets` holds each member's chance of each answered cluster."""
    space, fit = state.space, state.fit
    (m, r), twins = targets.shape, space.features.twins
    # With every member as an anchor the fit is exact, but each one costs a pass over the rows.
    most = int(np.clip(3e8 // space.features.n, 300, 1000))
    pool = space.pool(0)
    if (
        clusters is not None
        and clusters > r
        and len(np.setdiff1d(twins[pool], twins[fit.sample.rows])) < clusters - r
    ):
        pool = np.union1d(pool, space.distinct_rows(fit.sample.rows)[: clusters - r])
    basis, ridge = space.regression(fit.basis.blend, space.at(fit.sample.rows), pool, most)
    progress("Extending", 0.0)
    left_out = ridge.left_out(targets)

    count = _guesses(state, r, clusters)
    seeds: list[int] = []
    if count != 0:
        eligible = np.zeros(len(pool), bool)
        eligible[np.unique(twins[pool], return_index=True)[1]] = True
        eligible &= ~np.isin(twins[pool], twins[fit.sample.rows])
        seeds = seed_groups(ridge, targets, eligible, count, progress)
    if seeds or (count is None and SELF >= 0):
        guesses = indicators(gather(ridge, targets, seeds), r + len(seeds))
        coefficients = ridge.with_pool(
            np.pad(targets, ((0, 0), (0, len(seeds)))), guesses, GUESS_NOISE
        )
    elif SELF:
        guesses = indicators((ridge.pool @ ridge.coefficients(targets)).argmax(axis=1), r)
        coefficients = ridge.with_pool(targets, guesses, abs(SELF))
    else:
        coefficients = ridge.coefficients(targets)
    return Extension(basis.scorer(coefficients), pool[seeds], left_out)


def _guesses(state: State, r: int, clusters: int | None) -> int | None:
    """How many provisional clusters to add to the r answered ones; None leaves it to the data."""
    if clusters is not None:
        return clusters - r
    m = state.fit.sample.m
    if m:
        return None if m < ROWS_PER_GROUP * max(r, 2) else 0
    suggestion = suggest(state.space.spectrum)
    clean_gap = suggestion.s == suggestion.groups < state.space.s
    return suggestion.groups if clean_gap else None
