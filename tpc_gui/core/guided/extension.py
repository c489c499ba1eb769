"""Extension: a function that scores any row for each cluster, fitted to the sample's groups."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.chances import Calibration
from tpc_gui.core.guided.kernel import Basis, Scorer
from tpc_gui.core.guided.provisional import gather, seed_groups
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.suggestion import suggest


@dataclass(frozen=True, eq=False)
class Extension:
    scorer: Scorer
    seeds: np.ndarray
    """A row for each provisional cluster. Those are numbered after the answered ones."""
    calibration: Calibration
    provisional: bool


def extend(state: State, groups: np.ndarray, clusters: int | None, progress: Progress) -> Extension:
    """From the sample's groups, with provisional ones added if more are wanted or likely."""
    space, constraints, twins = state.space, state.fit.constraints, state.space.features.twins
    targets, pool = indicators(groups), space.pool(0)
    count = _guesses(state, targets.shape[1], clusters)
    if count and len(np.setdiff1d(twins[pool], twins[constraints.rows])) < count:
        pool = np.union1d(pool, space.distinct_rows(constraints.rows)[:count])
    basis, ridge = _regression(state, constraints.rows, pool)
    progress("Extending", 0.0)

    eligible = np.zeros(len(pool), bool)
    eligible[np.unique(twins[pool], return_index=True)[1]] = True
    eligible &= ~np.isin(twins[pool], twins[constraints.rows])
    seeds = seed_groups(ridge, targets, eligible, count, progress)
    if seeds:
        guesses = indicators(gather(ridge, targets, seeds), targets.shape[1] + len(seeds))
        padded = np.pad(targets, ((0, 0), (0, len(seeds))))
        coefficients = ridge.with_pool(padded, guesses, len(pool) / TUNING.guesses_weight)
    else:
        coefficients = _smoothed(ridge, ridge.coefficients(targets), space.s)
    # Examples were chosen for being typical, so they would flatter the fit.
    left_out, tested = (
        ridge.left_out(targets)[constraints.examples :],
        groups[constraints.examples :],
    )
    calibration = Calibration.of(left_out, tested, ridge.pool @ coefficients)
    provisional = bool(seeds or (count is None and eligible.any()))
    return Extension(basis.scorer(coefficients), pool[seeds], calibration, provisional)


def extend_only(state: State, rows: np.ndarray, groups: np.ndarray) -> Extension:
    """From any rows' groups, with the kernel that the state has learned."""
    targets, pool = indicators(groups), state.space.pool(0)
    basis, ridge = _regression(state, rows, pool)
    coefficients = _smoothed(ridge, ridge.coefficients(targets), state.space.s)
    tested = np.isin(rows, state.fit.constraints.rows[state.fit.constraints.examples :])
    left_out = ridge.left_out(targets)[tested]
    calibration = Calibration.of(left_out, groups[tested], ridge.pool @ coefficients)
    return Extension(basis.scorer(coefficients), pool[:0], calibration, False)


def _regression(state: State, rows: np.ndarray, pool: np.ndarray) -> tuple[Basis, Ridge]:
    # With every member an inducing point the fit is exact, but each costs a pass over the rows.
    inducing = int(np.clip(3e8 // state.space.features.n, 300, 1000))
    return state.space.regression(state.fit.basis.blend, state.space.at(rows), pool, inducing)


def _smoothed(ridge: Ridge, coefficients: np.ndarray, s: int) -> np.ndarray:
    """Â with a say for the rows that nobody answered about, which helps most in a small sample.

    Each row leans towards the cluster of those that the spectrum joins it to, and away from
    clusters that are large already, since least squares favours them.
    """
    vectors = ridge.pool[:, :s].astype(float)
    penalty = TUNING.smoothing_ridge * len(vectors) * np.eye(s)
    fit = np.linalg.solve(vectors.T @ vectors + penalty, vectors.T)
    smoothed = coefficients.copy()
    for _ in range(3):
        chances = softmax(TUNING.smoothing_sharpness * ridge.pool @ smoothed, axis=1)
        smoothed[:s] = coefficients[:s] + TUNING.smoothing * fit @ chances
        log_shares = np.log(chances.mean(axis=0) + 1e-3)
        smoothed[-1] = coefficients[-1] - TUNING.balance * log_shares / TUNING.intercept
    return smoothed


def _guesses(state: State, r: int, clusters: int | None) -> int | None:
    """How many provisional clusters to add to the r answered ones; None leaves it to the data."""
    if clusters is not None:
        return max(clusters - r, 0)
    if state.fit.constraints.m:
        return None if state.fit.constraints.answered < TUNING.members_per_group * max(r, 3) else 0
    suggestion = suggest(state.space.spectrum)
    clean_gap = suggestion.s == suggestion.groups < state.space.s
    return suggestion.groups if clean_gap else None
