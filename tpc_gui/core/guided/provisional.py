"""Clusters that no answer stands behind: a guess from the data while the sample is small."""

import numpy as np
from scipy.linalg import block_diag

from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress

LEAST_ROWS = 5
MOST_MISSES = 5
"""How many seeds may take in too few rows before the search ends."""
ROUNDS = 5


def seed_groups(
    ridge: Ridge, targets: np.ndarray, eligible: np.ndarray, count: int | None, progress: Progress
) -> list[int]:
    """Rows of the pool that found new groups: `count`, or while each takes in enough new rows."""
    eligible, seeds = eligible.copy(), list[int]()
    enough = max(LEAST_ROWS, TUNING.least_guess_share * len(eligible))
    cover = (ridge.pool @ ridge.coefficients(targets)).max(axis=1, initial=0)
    misses = 0
    while eligible.any() and len(seeds) != count and misses < MOST_MISSES:
        progress("Guessing the groups", 0.0)
        uncovered = cover < TUNING.covered_score
        optional = count is None and targets.shape[1] > 0
        if optional and uncovered.mean() <= TUNING.uncovered_share:
            break
        need = uncovered if (uncovered & eligible).any() else np.maximum(1 - cover, 0.01)
        seed = int(np.where(eligible, ridge.variance_reduction * need, -1).argmax())
        eligible[seed] = False
        grown = ridge.extended(ridge.pool[[seed]], ridge.pool_noise[[seed]])
        more = block_diag(targets, np.ones((1, 1), np.float32))
        scores = grown.pool @ grown.coefficients(more)
        taken = uncovered & (scores[:, -1] >= TUNING.covered_score)
        if optional and taken.sum() < enough:
            eligible &= ~taken
            misses += 1
        else:
            seeds.append(seed)
            ridge, targets, cover = grown, more, scores.max(axis=1)
    return seeds


def gather(ridge: Ridge, targets: np.ndarray, seeds: list[int]) -> np.ndarray:
    """The pool's groups, after a few rounds of moving each row to the nearest mean by cosine."""
    m, r = targets.shape
    count = r + len(seeds)
    targets = np.pad(targets, ((0, len(seeds)), (0, len(seeds))))
    targets[m:, r:] = np.eye(len(seeds))
    ridge = ridge.extended(ridge.pool[seeds], ridge.pool_noise[seeds])
    groups = (ridge.pool @ ridge.coefficients(targets)).argmax(axis=1)
    fixed = (targets.T @ ridge.members).astype(np.float32)
    for _ in range(ROUNDS):
        sums = fixed + indicators(groups, count).T @ ridge.pool
        groups = (ridge.pool @ sums.T / np.linalg.norm(sums, axis=1)).argmax(axis=1)
    groups[seeds] = np.arange(r, count)
    return groups


def more_to_find(answered: int, groups: int) -> bool:
    """Whether so few rows were answered about that some groups are probably still missing."""
    return answered < TUNING.members_per_group * max(groups, 3)
