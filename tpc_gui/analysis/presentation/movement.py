"""How one clustering differs from the one before, whatever their numbering."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from tpc_gui.core.scores import cross_table


def moved(before: np.ndarray, after: np.ndarray) -> float:
    """The share of rows that changed cluster, once the clusters are matched as well as can be."""
    shared = _shared_rows(before, after)
    return 1 - float(shared[linear_sum_assignment(shared, maximize=True)].sum()) / len(after)


def _shared_rows(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    # One more, for the rows that are set aside.
    return cross_table(after + 1, before + 1, after.max() + 2, before.max() + 2)
