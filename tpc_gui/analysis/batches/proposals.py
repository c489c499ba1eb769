"""Unfamiliar rows that are each other's neighbours, and the few to ask about."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from tpc_gui.analysis.batches.familiar import NEIGHBOURS, Space
from tpc_gui.analysis.document.statements import ASKED_OF_PROPOSAL
from tpc_gui.core.progress import Progress
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.spectrum.neighbours import build_index
from tpc_gui.data.dataset import Dataset

SMALLEST, LEAST_SHARE = 5, 0.01
"""Of a proposed group: its rows, and their share of the batch."""
MOST_GROUPS = 6
GATHERED_CELLS = 10_000_000
CANDIDATES = 300


class Gathering(NamedTuple):
    groups: list[RowSet]
    """The largest first."""
    to_ask: list[int]
    """A few rows of each group in turn, then a few of those that are in none."""


def gathered(space: Space, dataset: Dataset, unfamiliar: RowSet, progress: Progress) -> Gathering:
    """For the last batch of the dataset. `space` must have seen it."""
    batch = dataset.batches[-1].rows
    # The others come from all the rows, or in a large batch any outliers would find each other.
    sample = space.sample(dataset.n)
    others = np.setdiff1d(sample, unfamiliar.array)
    thinning = len(sample) / dataset.n
    rows = unfamiliar.spread(max(round(thinning * len(unfamiliar)), CANDIDATES))
    points = space.points(dataset, np.concatenate([rows, others]), progress)
    labels = _components(points, len(rows), progress)
    sizes = np.bincount(labels)
    least = max(SMALLEST, LEAST_SHARE * len(batch) * len(rows) / len(unfamiliar))
    chosen = [at for at in np.argsort(-sizes, kind="stable")[:MOST_GROUPS] if sizes[at] >= least]
    parts = [np.flatnonzero(labels == label) for label in chosen]
    parts.append(np.flatnonzero(~np.isin(labels, chosen)))
    to_ask = [int(rows[part[at]]) for part in parts for at in _covering(points[part[:CANDIDATES]])]

    every = unfamiliar.array
    if len(rows) < len(every) and chosen:
        index = build_index(points[: len(rows)], 1, np.random.default_rng(0), progress)
        pieces = np.array_split(every, len(every) * space.width // GATHERED_CELLS + 1)
        nearest = (index.nearest(space.points(dataset, x, progress), 1)[0][:, 0] for x in pieces)
        rows, labels = every, labels[np.concatenate(list(nearest))]
    return Gathering([RowSet.of(rows[labels == label]) for label in chosen], to_ask)


def _components(points: np.ndarray, count: int, progress: Progress) -> np.ndarray:
    """Of the first `count` points. One is tied to its neighbours if most are among these."""
    most = min(NEIGHBOURS + 1, len(points))
    index = build_index(points, most, np.random.default_rng(0), progress)
    found = index.nearest(points[:count], most, progress)[0]
    inside = found < count
    tied = inside & (inside.mean(axis=1, keepdims=True) > 0.5)
    ties = sparse.csr_array((tied[tied], (np.nonzero(tied)[0], found[tied])), (count, count))
    return connected_components(ties, directed=False)[1]


def _covering(points: np.ndarray) -> list[int]:
    """The most central point, then each time the one that brings the others nearest to any."""
    distances, chosen = cdist(points, points), list[int]()
    nearest = np.full(len(points), np.inf)
    while len(chosen) < ASKED_OF_PROPOSAL and nearest.any():
        chosen.append(int(np.minimum(distances, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return chosen
