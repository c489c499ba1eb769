"""Nearest neighbours: exact among few points, by an inverted file among many."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress, silent, steady

EXACT_UP_TO = 4_000
LISTINGS = 10
"""The cells that list each point, for ten neighbours. More find more true ones, more slowly."""
LLOYD_ROUNDS = 3
TILE = 250_000
"""Distances worked on at a time: few enough to stay in the processor's cache."""
FEW = 25
"""Up to this many neighbours, repeated argmax is quicker than a partition."""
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
        cells = _closest_in_parallel(queries, self.centres, 1, progress)[:, 0]
        order = np.argsort(cells, kind="stable")
        visited, starts = np.unique(cells[order], return_index=True)
        pieces = [
            (cell, rows[part])
            for cell, rows in zip(visited, np.split(order, starts)[1:], strict=True)
            for part in slices(len(rows), min(500, 20_000 // count))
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

        run_all(search, pieces, progress, STEP)
        return found, squares


def build_index(
    points: np.ndarray, most: int, rng: np.random.Generator, progress: Progress = silent
) -> Index:
    """An index that can give up to `most` neighbours of any query."""
    n = len(points)
    if n <= EXACT_UP_TO:
        centre = points.mean(axis=0, keepdims=True, dtype=np.float64)
        return Index(points, centre, sparse.csr_array(np.ones((1, n), bool)))
    cells = int(2 * np.sqrt(n))
    training = points[rng.permutation(n)[: 25 * cells]]
    centres = training[:cells]
    for _ in range(LLOYD_ROUNDS):
        members = _incidence(_closest_in_parallel(training, centres, 1, progress), len(centres)).T
        sizes = members.sum(axis=1)
        centres = ((members @ training)[sizes > 0] / sizes[sizes > 0, None]).astype(points.dtype)
    reach = min(int(LISTINGS * np.sqrt(max(most / 10, 1))), len(centres))
    listings = _closest_in_parallel(points, centres, reach, progress)
    around = _incidence(listings, len(centres)).T
    # A remote cell would otherwise list too few points to answer a query.
    own = _incidence(_closest_in_parallel(centres, points, most, progress), n)
    return Index(points, centres, sparse.csr_array(around + own))


def _incidence(columns: np.ndarray, width: int) -> sparse.csr_array:
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    entries = (np.ones(columns.size, bool), columns.ravel(), starts)
    return sparse.csr_array(entries, shape=(len(columns), width))


def _closest_in_parallel(
    queries: np.ndarray, points: np.ndarray, count: int, progress: Progress
) -> np.ndarray:
    # No origin is near all of these points, so they are compared in float64.
    origin = points.mean(axis=0, dtype=np.float64)
    closest = np.empty((len(queries), count), np.int32)

    def search(rows: slice) -> None:
        closest[rows] = _closest(queries[rows], points, count, origin)

    run_all(search, slices(len(queries), 8 * TILE // len(points)), steady(progress, 0), STEP)
    return closest


def _closest(queries: np.ndarray, points: np.ndarray, count: int, origin: np.ndarray) -> np.ndarray:
    """By brute force, in the precision of `origin`, and in no particular order."""
    # q·p − ‖p‖²/2 loses its digits far from the origin, so the origin is moved among the points.
    points = points - origin
    halves = np.einsum("ij,ij->i", points, points) / 2
    closest = np.empty((len(queries), count), np.int32)
    for part in slices(len(queries), max(TILE // len(points), 32)):
        scores = (queries[part] - origin) @ points.T
        scores -= halves
        if count > FEW:
            closest[part] = np.argpartition(scores, -count, axis=1)[:, -count:]
            continue
        rows = np.arange(len(scores))
        for rank in range(count):
            closest[part, rank] = best = scores.argmax(axis=1)
            scores[rows, best] = -np.inf
    return closest
