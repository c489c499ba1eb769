"""How one clustering differs from the one before, whatever their numbering."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tpc_gui.core.scores import cross_table


def moved(before: np.ndarray, after: np.ndarray) -> float:
    """The share of rows that changed cluster, once the clusters are matched as well as can be."""
    shared = _shared_rows(before, after)
    return 1 - float(shared[linear_sum_assignment(shared, maximize=True)].sum()) / len(after)


def match(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """For each cluster of `after`, the cluster of `before` that it continues, or −1."""
    shared = _shared_rows(before, after)
    new, old = linear_sum_assignment(shared, maximize=True)
    matches = np.full(len(shared), -1)
    matches[new] = np.where(shared[new, old] > 0, old, -1)
    return matches


def _shared_rows(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return cross_table(after, before, after.max() + 1, before.max() + 1)
