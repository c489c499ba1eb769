"""Extension: a function that scores any row for each cluster, fitted to the sample's groups."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.chances import Calibration
from tpc_gui.core.guided.kernel import CONSTANT, Basis, Scorer
from tpc_gui.core.guided.provisional import gather, seed_groups
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.suggestion import suggest

ROWS_PER_GROUP = 2.5
"""With fewer members to a group than this, more groups are probably still to be found."""
GUESSES_WORTH = 100
"""All the pool's guessed groups together weigh as much as this many rows with σ² = 1."""
SMOOTHING = 0.5
BALANCE = 0.05


@dataclass(frozen=True, eq=False)
class Extension:
    scorer: Scorer
    seeds: np.ndarray
    """A row for each provisional cluster. Those are numbered after the answered ones."""
    calibration: Calibration
    provisional: bool


def extend(state: State, groups: np.ndarray, clusters: int | None, progress: Progress) -> Extension:
    """From the sample's groups, with provisional ones added if more are wanted or likely."""
    space, sample, twins = state.space, state.fit.sample, state.space.features.twins
    targets, pool = indicators(groups), space.pool(0)
    count = _guesses(state, targets.shape[1], clusters)
    if count and len(np.setdiff1d(twins[pool], twins[sample.rows])) < count:
        pool = np.union1d(pool, space.distinct_rows(sample.rows)[:count])
    basis, ridge = _regression(state, sample.rows, pool)
    progress("Extending", 0.0)

    eligible = np.zeros(len(pool), bool)
    eligible[np.unique(twins[pool], return_index=True)[1]] = True
    eligible &= ~np.isin(twins[pool], twins[sample.rows])
    seeds = seed_groups(ridge, targets, eligible, count, progress)
    if seeds:
        guesses = indicators(gather(ridge, targets, seeds), targets.shape[1] + len(seeds))
        padded = np.pad(targets, ((0, 0), (0, len(seeds))))
        coefficients = ridge.with_pool(padded, guesses, len(pool) / GUESSES_WORTH)
    else:
        coefficients = _smoothed(ridge, ridge.coefficients(targets), space.s)
    # Examples were chosen for being typical, so they would flatter the fit.
    left_out, tested = ridge.left_out(targets)[sample.examples :], groups[sample.examples :]
    calibration = Calibration.of(left_out, tested, ridge.pool @ coefficients)
    provisional = bool(seeds or (count is None and eligible.any()))
    return Extension(basis.scorer(coefficients), pool[seeds], calibration, provisional)


def extend_only(state: State, rows: np.ndarray, groups: np.ndarray) -> Extension:
    """From any rows' groups, with the kernel that the state has learned."""
    targets, pool = indicators(groups), state.space.pool(0)
    basis, ridge = _regression(state, rows, pool)
    coefficients = _smoothed(ridge, ridge.coefficients(targets), state.space.s)
    tested = np.isin(rows, state.fit.sample.rows[state.fit.sample.examples :])
    left_out = ridge.left_out(targets)[tested]
    calibration = Calibration.of(left_out, groups[tested], ridge.pool @ coefficients)
    return Extension(basis.scorer(coefficients), pool[:0], calibration, False)


def _regression(state: State, rows: np.ndarray, pool: np.ndarray) -> tuple[Basis, Ridge]:
    # With every member as an anchor the fit is exact, but each one costs a pass over the rows.
    anchors = int(np.clip(3e8 // state.space.features.n, 300, 1000))
    return state.space.regression(state.fit.basis.blend, state.space.at(rows), pool, anchors)


def _smoothed(ridge: Ridge, coefficients: np.ndarray, s: int) -> np.ndarray:
    """Â with a say for the rows that nobody answered about, which helps most in a small sample.

    Each row leans towards the cluster of those that the spectrum joins it to, and away from
    clusters that are large already, since least squares favours them.
    """
    vectors = ridge.pool[:, :s].astype(float)
    fit = np.linalg.solve(vectors.T @ vectors + 0.002 * len(vectors) * np.eye(s), vectors.T)
    smoothed = coefficients.copy()
    for _ in range(3):
        chances = softmax(10 * ridge.pool @ smoothed, axis=1)
        smoothed[:s] = coefficients[:s] + SMOOTHING * fit @ chances
        smoothed[-1] = coefficients[-1] - BALANCE * np.log(chances.mean(axis=0) + 1e-3) / CONSTANT
    return smoothed


def _guesses(state: State, r: int, clusters: int | None) -> int | None:
    """How many provisional clusters to add to the r answered ones; None leaves it to the data."""
    if clusters is not None:
        return max(clusters - r, 0)
    if state.fit.sample.m:
        return None if state.fit.sample.answered < ROWS_PER_GROUP * max(r, 3) else 0
    suggestion = suggest(state.space.spectrum)
    clean_gap = suggestion.s == suggestion.groups < state.space.s
    return suggestion.groups if clean_gap else None
