"""Where each cluster's rows truly belong, and so how much of the data each group really has."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from tpc_gui.analysis.accuracy.check import Count, ends, last_check, slip_rate
from tpc_gui.analysis.document.log import Log
from tpc_gui.core.accuracy.belief import UNSEEN_SLIPS
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.paper.completion import indicator
from tpc_gui.core.picks import is_firm

MOST_ROWS = 20_000
PRIOR_ROWS = 2.5
"""What the rows' confidence in one cluster is worth, in checked rows."""
UNFOUND = 0.1
"""Of the misplaced rows, the share that is taken to belong to no group found so far."""
ANYWHERE = 0.2
"""Of the rest, the share that may belong anywhere, whatever F says."""


@dataclass(frozen=True)
class Range:
    value: float
    low: float
    high: float
    """The 95% interval."""


@dataclass(frozen=True)
class GroupFigures:
    share: Range
    """Of the grouped rows, those that truly belong to the group, wherever they were placed."""
    right: Range
    """Of the cluster's rows, those that belong there."""
    checked: Count


@dataclass(frozen=True, eq=False)
class Shares:
    groups: tuple[GroupFigures, ...]
    """For each cluster."""
    strays: np.ndarray
    """The share of all grouped rows that lie in one cluster (down) and belong in another."""


def shares(clustering: Clustering, log: Log) -> Shares | None:
    """Each cluster's rows fall into the true groups by a Dirichlet law, which checked rows update.

    None while there is too little evidence.
    """
    if clustering.accuracy is None:
        return None
    r, check = clustering.count, last_check(log, clustering)
    picks = check.picks if check and not check.stale else []
    placed = [ends(clustering, pick) for pick in picks]
    # `ASIDE` is the last column. The checked rows' own places are known, wherever they lie now.
    counts, known = PRIOR_ROWS * _expected(clustering), np.zeros((r, r + 1))
    real = _real_surprises(Count.of(picks), slips := slip_rate(clustering))
    for pick, (own, picked) in zip(picks, placed, strict=True):
        if is_firm(pick) and (now := clustering.labels[pick.row]) != ASIDE and own != ASIDE:
            for group, chance in ((picked, real), (own, 1 - real)):
                counts[own, group] += chance
                known[now, group] += chance
    weight, sizes = counts.sum(axis=1, keepdims=True), clustering.sizes[:, None]
    chances, rest = counts / weight, (sizes - known.sum(axis=1, keepdims=True)).clip(min=0)
    means = known + rest * chances
    variances = rest * chances * (1 - chances) * (weight + rest) / (weight + 1)
    # No number of picks removes the doubt about how many of them slipped.
    slipped = max(slips, UNSEEN_SLIPS) * sizes * (1 - PRIOR_ROWS / weight)
    variances += np.eye(r, r + 1) * slipped**2

    n, own_size = sizes.sum(), sizes[:, 0]
    true = _ranges(means.sum(axis=0)[:r] / n, variances.sum(axis=0)[:r] / n**2)
    right = _ranges(means.diagonal() / own_size, variances.diagonal() / own_size**2)
    checked = (
        Count.of([pick for pick, (own, _) in zip(picks, placed, strict=True) if own == cluster])
        for cluster in range(r)
    )
    strays = means[:, :r] / n * (1 - np.eye(r))
    return Shares(tuple(map(GroupFigures, true, right, checked)), strays)


def _real_surprises(count: Count, slips: float) -> float:
    """Of the rows that a check found misplaced, the share that slips do not explain."""
    return max(1 - slips * count.right / max(count.wrong, 1), 0.5)


def _expected(clustering: Clustering) -> np.ndarray:
    """For each cluster, its rows' chance of each group and then of none, by confidence and F."""
    labels, r = clustering.labels, clustering.count
    firsts = np.unique(labels, return_index=True)[1]
    rows = np.union1d(firsts, np.arange(0, len(labels), len(labels) // MOST_ROWS + 1))
    rows = rows[labels[rows] != ASIDE]
    own, confidence = (np.arange(len(rows)), labels[rows]), clustering.confidence[rows, None]
    rivals = clustering.factor[rows].astype(float).clip(min=0) + 1e-9
    rivals[own] = 0
    rivals /= rivals.sum(axis=1, keepdims=True).clip(min=1e-30)
    rivals = (1 - ANYWHERE) * rivals + ANYWHERE / max(r - 1, 1)
    chances = (1 - confidence) * np.pad((1 - UNFOUND) * rivals, ((0, 0), (0, 1)))
    chances[own] = confidence[:, 0]
    chances[:, -1] = (1 - chances.sum(axis=1)).clip(min=0)
    return indicator(labels[rows]).T @ chances / np.bincount(labels[rows])[:, None]


def _ranges(means: np.ndarray, variances: np.ndarray) -> list[Range]:
    """From the beta laws with these moments."""
    safe = means.clip(1e-9, 1 - 1e-9)
    weight = (safe * (1 - safe) / variances.clip(min=1e-18) - 1).clip(1e-3, 1e7)
    low, high = (betaincinv(safe * weight, (1 - safe) * weight, q) for q in (0.025, 0.975))
    return list(map(Range, means.tolist(), *np.sort([low, means, high], axis=0)[::2].tolist()))
