"""A network's nodes borrow from their neighbours' columns, so that points carry the links too."""

import numpy as np
from scipy import sparse

from tpc_gui.core.progress import Progress
from tpc_gui.data.encoding.blocks import chunks

STEP = "Combining the columns with the links"
ROUNDS = 4
KEPT = 0.2
"""The share of its own point that a node takes back each round, so that no node is washed out."""


def smoothed(points: np.ndarray, links: sparse.csr_array, progress: Progress) -> np.ndarray:
    """Each point averaged with those a few links away. A node with no links stays put."""
    weights = links.maximum(0).astype(np.float64)
    strongest = weights.max(axis=1).toarray()
    weights += sparse.diags_array(np.where(strongest > 0, strongest, 1))
    average = (sparse.diags_array(1 / weights.sum(axis=1)) @ weights).astype(np.float32).tocsr()
    current = points
    for done in range(ROUNDS):
        following = np.empty_like(points)
        for rows in chunks(*points.shape):
            progress(STEP, done / ROUNDS)
            following[rows] = KEPT * points[rows] + (1 - KEPT) * (average[rows] @ current)
        current = following
    return current
