"""Nearest neighbours: exact among few points, by an inverted file among many."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import in_parallel, slices
from tpc_gui.core.progress import Progress, silent

EXACT_UP_TO = 4_000
LISTINGS = 10
"""The number of cells that list each point. More finds more true neighbours, more slowly."""
LLOYD_ROUNDS = 3
TILE = 250_000
"""Distances worked on at a time: few enough to stay in the processor's cache."""
STEP = "Finding neighbours"


@dataclass(frozen=True, eq=False)
class Index:
    """Space cut into cells. Each lists the points in and around it, so a query reads one list."""

    points: np.ndarray
    centres: np.ndarray
    lists: sparse.csr_array
    """Cells × points."""

    def nearest(
        self, queries: np.ndarray, count: int, progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each query, the positions of its nearest points and their squared distances."""
        cells = _closest(queries, self.centres, 1)[:, 0]
        order = np.argsort(cells, kind="stable")
        bounds = np.searchsorted(cells[order], np.arange(len(self.centres) + 1))
        pieces = [
            (cell, order[bounds[cell] : bounds[cell + 1]][part])
            for cell in range(len(self.centres))
            for part in slices(bounds[cell + 1] - bounds[cell], 500)
        ]
        found = np.empty((len(queries), count), np.int32)
        squares = np.empty((len(queries), count), np.float32)

        def search(piece: tuple[int, np.ndarray]) -> None:
            cell, rows = piece
            listed = self.lists.indices[self.lists.indptr[cell] : self.lists.indptr[cell + 1]]
            here = queries[rows]
            near = listed[_closest(here, self.points[listed], count, self.centres[cell])]
            # Measured again by subtraction, which gives exactly zero for an identical point.
            offsets = self.points[near] - here[:, None]
            exact = np.einsum("ijk,ijk->ij", offsets, offsets)
            ranks = np.argsort(exact, axis=1, kind="stable")
            found[rows] = np.take_along_axis(near, ranks, axis=1)
            squares[rows] = np.take_along_axis(exact, ranks, axis=1)

        for done, _ in enumerate(in_parallel(search, pieces)):
            progress(STEP, done / len(pieces))
        return found, squares


def build_index(
    points: np.ndarray, most: int, rng: np.random.Generator, progress: Progress = silent
) -> Index:
    """An index that can give up to `most` neighbours of any query."""
    n = len(points)
    if n <= EXACT_UP_TO:
        centre = points.mean(axis=0, keepdims=True, dtype=np.float64)
        return Index(points, centre, sparse.csr_array(np.ones((1, n), bool)))
    centres = points[rng.choice(n, int(2 * np.sqrt(n)), replace=False)]
    for _ in range(LLOYD_ROUNDS):
        progress(STEP, 0.0)
        members = _incidence(_closest(points, centres, 1), len(centres)).T
        sizes = members.sum(axis=1)
        centres = ((members @ points)[sizes > 0] / sizes[sizes > 0, None]).astype(points.dtype)
    progress(STEP, 0.0)
    around = _incidence(_closest(points, centres, LISTINGS), len(centres)).T
    # A remote cell would otherwise list too few points to answer a query.
    own = _incidence(_closest(centres, points, most), n)
    return Index(points, centres, sparse.csr_array(around + own))


def _incidence(columns: np.ndarray, width: int) -> sparse.csr_array:
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    entries = (np.ones(columns.size, bool), columns.ravel(), starts)
    return sparse.csr_array(entries, shape=(len(columns), width))


def _closest(
    queries: np.ndarray, points: np.ndarray, count: int, origin: np.ndarray | None = None
) -> np.ndarray:
    """By brute force, in the precision of `origin`."""
    # ‖p‖² − 2 q·p loses its digits far from the origin, so move the origin among the points.
    origin = points.mean(axis=0) if origin is None else origin
    points = points - origin
    halves = np.einsum("ij,ij->i", points, points) / 2
    closest = np.empty((len(queries), count), np.int32)
    for part in slices(len(queries), TILE // len(points)):
        scores = (queries[part] - origin) @ points.T
        scores -= halves
        rows = np.arange(len(scores))
        # For a few neighbours, repeated argmax is quicker than a partition.
        for rank in range(count):
            closest[part, rank] = best = scores.argmax(axis=1)
            scores[rows, best] = -np.inf
    return closest
