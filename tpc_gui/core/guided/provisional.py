"""Clusters that no answer stands behind: a guess from the data while the sample is small."""

import numpy as np

from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress

COVERED = 0.3
UNCOVERED_SHARE = 0.1
MOST_GUESSES = 30
ROUNDS = 5


def seed_groups(
    ridge: Ridge, targets: np.ndarray, eligible: np.ndarray, count: int | None, progress: Progress
) -> list[int]:
    """Rows of the pool that found new groups: `count` of them, or until most rows resemble one."""
    eligible, seeds = eligible.copy(), []
    targets = targets.astype(np.float32)
    while eligible.any() and len(seeds) < (MOST_GUESSES if count is None else count):
        progress("Guessing the groups", 0.0)
        cover = (ridge.pool @ ridge.coefficients(targets)).max(axis=1, initial=0)
        uncovered = eligible & (cover < COVERED)
        if count is None and (np.mean(cover < COVERED) <= UNCOVERED_SHARE or not uncovered.any()):
            break
        worth = ridge.worth * (uncovered if uncovered.any() else np.maximum(1 - cover, 0.01))
        seeds.append(int(np.where(eligible, worth, -1).argmax()))
        eligible[seeds[-1]] = False
        ridge = ridge.extended(ridge.pool[seeds[-1:]], ridge.pool_noise[seeds[-1:]])
        targets = np.pad(targets, ((0, 1), (0, 1)))
        targets[-1, -1] = 1
    return seeds


def gather(ridge: Ridge, targets: np.ndarray, seeds: list[int]) -> np.ndarray:
    """The pool's groups, after a few rounds of moving each row to the nearest mean by cosine."""
    m, r = targets.shape
    count = r + len(seeds)
    targets = np.pad(targets, ((0, len(seeds)), (0, len(seeds))))
    targets[m:, r:] = np.eye(len(seeds))
    if seeds:
        ridge = ridge.extended(ridge.pool[seeds], ridge.pool_noise[seeds])
    groups = (ridge.pool @ ridge.coefficients(targets)).argmax(axis=1)
    fixed = (targets.T @ ridge.sample).astype(np.float32)
    for _ in range(ROUNDS):
        sums = fixed + indicators(groups, count).T @ ridge.pool
        groups = (ridge.pool @ sums.T / np.linalg.norm(sums, axis=1)).argmax(axis=1)
    groups[seeds] = np.arange(r, count)
    return groups
