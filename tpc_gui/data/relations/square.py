"""A square matrix of similarities or distances, to a finite symmetric similarity."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data.source import Structure
from tpc_gui.data.wording import count

NEIGHBOURS = 10
_BAND_CELLS = 2**21
_CORNER = 300


def guess_structure(matrix: Matrix, labelled: bool) -> Structure:
    """`labelled` is whether the rows are known to be the same items as the columns."""
    n = matrix.shape[0]
    if matrix.shape != (n, n) or n < 3:
        return "table"
    if not isinstance(matrix, np.ndarray):
        symmetric = abs(matrix.astype(float) - matrix.T.astype(float)).max() < 1e-6
        return "similarity" if labelled or symmetric else "table"
    picked = np.arange(0, n, max(1, n // _CORNER))
    part = matrix[np.ix_(picked, picked)].astype(float)
    above, below = part[np.triu_indices(len(part), 1)], part.T[np.triu_indices(len(part), 1)]
    halves = [half for half in (above, below) if np.nan_to_num(half).any()]
    known = np.isfinite(above) & np.isfinite(below)
    mirrored = len(halves) < 2 or (
        known.any() and np.isclose(above[known], below[known], rtol=1e-3).mean() > 0.9
    )
    if not mirrored and not labelled:
        return "table"
    others = np.concatenate(halves or [above])
    others = others[np.isfinite(others)]
    # A network has zeros on its diagonal too, but most of its other entries are zero as well.
    apart = len(np.unique(others)) > 1 and others.min() >= 0 and (others > 0).mean() > 0.8
    apart = apart and not np.isin(others, (0, 1)).all()
    hollow = np.allclose(np.nan_to_num(part.diagonal()), 0, atol=1e-6)
    return "distance" if apart and hollow else "similarity"


def lists_neighbours(matrix: Matrix) -> bool:
    """Whether each row holds an item's nearest others. Many such pairs then come both ways."""
    if isinstance(matrix, np.ndarray) or matrix.shape[0] != matrix.shape[1]:
        return False
    sizes = np.diff(matrix.indptr)
    if sizes.min() != sizes.max() or not 1 < sizes[0] < len(sizes):
        return False
    entries = matrix[:_CORNER].tocoo()
    mirrored = matrix[entries.col, entries.row]
    both = (mirrored != 0) & (entries.row != entries.col)
    by_chance = sizes[0] / len(sizes)
    return both.mean() > by_chance + 0.05 and np.allclose(
        mirrored[both], entries.data[both], rtol=1e-3
    )


def as_similarity(
    name: str, matrix: Matrix, kind: Structure, progress: Progress
) -> tuple[Matrix, list[str]]:
    """The user's array is never changed, and is copied only if it needs mending."""
    n, width = matrix.shape
    if n != width:
        raise InputError(
            f"{name} has {count(n, 'row')} and {count(width, 'column')} of numbers, but a {kind} "
            "matrix is square. Read it as a table, or check its header and labels."
        )
    notes: list[str] = []
    if not isinstance(matrix, np.ndarray):
        graph = _from_sparse(name, matrix, kind, notes)
        require_computable(name, np.abs(graph.data).max(initial=0))
        return graph, notes
    if matrix.dtype not in (np.float32, np.float64):
        matrix = matrix.astype(np.float32)
    if not all(
        np.isfinite(matrix[band]).all() and np.allclose(matrix[band], matrix[:, band].T)
        for band in _bands(n, progress)
    ):
        matrix = _mended(name, matrix, kind, notes, progress)
    if kind == "distance":
        return _from_distances(name, matrix, notes, progress), notes
    require_computable(name, max(np.abs(matrix[band]).max() for band in _bands(n, progress)))
    return matrix, notes


def require_computable(name: str, largest: float) -> None:
    """Beyond these sizes, sums and quotients of similarities overflow."""
    if largest and not 1e-100 < float(largest) < 1e30:
        raise InputError(
            f"The largest similarity or weight in {name} is {largest:g}, which is too "
            f"{'large' if largest > 1 else 'small'} to compute with. Bring them all nearer to 1."
        )


def are_cut_off(low: float, high: float, share_given: float) -> bool:
    """As identities of 78 to 100% are. Gaps read as zeros would drown their differences."""
    return high / 2 < low < high and share_given > 0.5


def _bands(n: int, progress: Progress) -> Iterator[slice]:
    return in_turn(n, _BAND_CELLS // n, progress, "Checking the matrix")


def _mended(
    name: str, matrix: np.ndarray, kind: Structure, notes: list[str], progress: Progress
) -> np.ndarray:
    n = len(matrix)
    above = below = False
    low, high = np.inf, -np.inf
    for band in _bands(n, progress):
        known = np.isfinite(matrix[band])
        given = known & (matrix[band] != 0)
        above |= np.triu(given, band.start + 1).any()
        below |= np.tril(given, band.start - 1).any()
        low = matrix[band].min(where=known, initial=low)
        high = matrix[band].max(where=known, initial=high)
    if low > high:
        raise InputError(f"{name} holds no numbers. Check the separator and the decimal mark.")
    if above != below:
        notes.append("Only one triangle of the matrix is given: it is mirrored.")
    mended = np.empty_like(matrix)
    gaps, uneven = _Places(), _Places()
    for band in _bands(n, progress):
        own, mirror = matrix[band], matrix[:, band].T
        rows, columns = np.arange(band.start, band.stop)[:, None], np.arange(n)
        if above != below:
            own = mirror = np.where((columns > rows) == above, own, mirror)
        own = np.where(np.isfinite(own), own, mirror)
        mirror = np.where(np.isfinite(mirror), mirror, own)
        unknown = ~np.isfinite(own)
        gaps.add(unknown & (columns > rows), band.start)
        uneven.add(~unknown & ~np.isclose(own, mirror) & (columns > rows), band.start)
        alike = 0 if kind == "distance" else high
        mended[band] = np.where(unknown & (columns == rows), alike, own / 2 + mirror / 2)
    if gaps.count:
        unlike, words = high if kind == "distance" else min(low, 0), "wholly unlike"
        if kind == "similarity" and are_cut_off(low, high, 1 - 2 * gaps.count / (n * n - n)):
            unlike, words = low, f"the least alike of the others do, at {low:g}"
        np.nan_to_num(mended, copy=False, nan=unlike, posinf=unlike, neginf=unlike)
        notes.append(f"No value is given for {gaps}: such items count as {words}.")
    if uneven.count:
        notes.append(f"The two directions differ for {uneven}: their mean is used.")
    return mended


class _Places:
    """Counts pairs of items, and remembers the first."""

    def __init__(self) -> None:
        self.count = 0
        self._first = (0, 0)

    def add(self, found: np.ndarray, top: int) -> None:
        if not self.count and found.any():
            row, column = divmod(int(found.argmax()), found.shape[1])
            self._first = (top + row + 1, column + 1)
        self.count += int(found.sum())

    def __str__(self) -> str:
        return (
            f"{count(self.count, 'pair')}, first at row {self._first[0]}, column {self._first[1]}"
        )


def _negative_distance(name: str, row: int, column: int, value: float) -> InputError:
    return InputError(
        f"{name}, row {row + 1}, column {column + 1}: a distance cannot be negative ({value:g}). "
        "Correct it, or read the matrix as a similarity."
    )


def _from_distances(
    name: str, distances: np.ndarray, notes: list[str], progress: Progress
) -> sparse.csr_array:
    """The same kind of graph as the rows of a table get, so the unit of distance is immaterial."""
    n = len(distances)
    k = min(NEIGHBOURS, max(2, n // 3), n - 1)
    nearest, lengths = np.empty((n, k), dtype=np.int64), np.empty((n, k))
    for band in _bands(n, progress):
        block = distances[band].astype(float)
        row, column = np.unravel_index(block.argmin(), block.shape)
        if block[row, column] < -1e-6 * abs(block.max()):
            raise _negative_distance(name, band.start + int(row), int(column), block[row, column])
        np.fill_diagonal(block[:, band], np.inf)
        nearest[band] = np.argpartition(block, k - 1, axis=1)[:, :k]
        lengths[band] = np.take_along_axis(block, nearest[band], axis=1)
    reach = lengths.max(axis=1, keepdims=True)
    weights = np.exp(-4 * np.square(lengths / np.where(reach > 0, reach, 1)))
    graph = sparse.csr_array((weights.ravel(), nearest.ravel(), np.arange(n + 1) * k), (n, n))
    notes.append(f"Distances become a similarity that links each item to its {k} nearest.")
    return sparse.csr_array((graph + graph.T) / 2)


def _from_sparse(
    name: str, matrix: sparse.csr_array, kind: Structure, notes: list[str]
) -> sparse.csr_array:
    links = sparse.coo_array(matrix, dtype=float, copy=True)
    if (unknown := ~np.isfinite(links.data)).any():
        at = unknown.argmax()
        notes.append(
            f"No value is given for {count(int(unknown.sum()), 'link')}, first at row "
            f"{links.row[at] + 1}, column {links.col[at] + 1}: such items count as wholly unlike."
        )
        links.data[unknown] = np.inf if kind == "distance" else 0
    if kind == "distance" and links.nnz:
        if links.data[at := links.data.argmin()] < 0:
            raise _negative_distance(name, links.row[at], links.col[at], links.data[at])
        positive = links.data[(links.data > 0) & ~unknown]
        links.data = np.exp(-np.square(links.data / (np.median(positive) if len(positive) else 1)))
        notes.append("The distances that are listed become similarities; other pairs are unlinked.")
    graph = sparse.csr_array(links)
    graph.eliminate_zeros()
    if (graph != graph.T).nnz:
        notes.append("Links count in both directions; where both are given, their mean is used.")
        return undirected(graph)
    return graph


def undirected(graph: sparse.csr_array) -> sparse.csr_array:
    """A link that is given both ways gets the mean of its two weights."""
    # The imaginary part counts the directions in which each link is given.
    tally = sparse.csr_array((graph.data + 1j, graph.indices, graph.indptr), graph.shape)
    tally = sparse.csr_array(tally + tally.T)
    means = tally.data.real / tally.data.imag
    return sparse.csr_array((means, tally.indices, tally.indptr), graph.shape)
