"""The spectrum of a similarity that the user brought: a network, or a kernel matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum import eigen
from tpc_gui.core.spectrum.graphs import component_notes, graph_eigenpairs
from tpc_gui.core.spectrum.kernels import Solution

SMALLEST_NETWORK_VALUE = 0.02
"""A row's vectors are its neighbours' mean divided by the eigenvalue, so that must not be tiny."""
ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Entries:
    """Places a row by its similarities, since v = S v / λ."""

    def loadings(self, rows: Matrix) -> Matrix:
        return rows.astype(np.float64, copy=False)


@dataclass(frozen=True, eq=False)
class Links:
    """Places a node by its shares of its links. An extra last column marks a node with none."""

    def loadings(self, rows: Matrix) -> sparse.csr_array:
        links = _positive(rows)
        links = sparse.hstack([links, sparse.csr_array(links.sum(axis=1)[:, None] == 0)], "csr")
        return sparse.diags_array(1 / links.sum(axis=1)) @ links


def solve(
    similarity: Matrix, count: int, rng: np.random.Generator, progress: Progress, slack: float
) -> Solution:
    if sparse.issparse(similarity) or _is_adjacency(similarity, progress):
        return _network(similarity, count, rng, progress, slack)
    return _kernel(similarity, count, rng, progress)


def _is_adjacency(matrix: np.ndarray, progress: Progress) -> bool:
    """No kernel has a zero diagonal. Such a matrix, if mostly zeros, is a network written out."""
    if matrix.diagonal().any():
        return False
    strips = slices(len(matrix), ENTRIES_AT_ONCE // len(matrix))
    links = run_all(lambda rows: np.count_nonzero(matrix[rows]), strips, progress, eigen.STEP)
    return int(sum(links)) <= min(matrix.size / 2, 20_000_000)


def _positive(matrix: Matrix) -> sparse.csr_array:
    links = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    np.maximum(links.data, 0, out=links.data)
    links.eliminate_zeros()
    return links


def _network(
    matrix: Matrix, count: int, rng: np.random.Generator, progress: Progress, slack: float
) -> Solution:
    n = matrix.shape[0]
    strips = slices(n, 20_000 if sparse.issparse(matrix) else ENTRIES_AT_ONCE // n)
    parts = run_all(lambda rows: _positive(matrix[rows]), strips, progress, eigen.STEP)
    links = sparse.vstack(parts, "csr")
    del parts
    (values, vectors, converged), notes = graph_eigenpairs(links, count, rng, progress, slack)
    if matrix.min() < 0:
        notes.append("Links of negative weight count as no link.")
    values = values[values > SMALLEST_NETWORK_VALUE]
    vectors = vectors[:, : len(values)]
    basis = np.zeros((n + 1, len(values)), vectors.dtype)
    np.divide(vectors, values, out=basis[:n])
    isolated = np.diff(links.indptr) == 0
    if isolated.any():
        basis[n] = basis[isolated.argmax()]

    # The fitted nodes are placed just as new ones are, so that they get their own vectors back.
    def place(rows: slice) -> None:
        shares = Links().loadings(links[rows])
        used = np.unique(shares.indices)
        vectors[rows] = shares[:, used] @ basis[used].astype(np.float64)

    run_all(place, slices(n, 5_000), progress, eigen.STEP)
    pairs = eigen.Eigenpairs(values, vectors, converged)
    return Solution(pairs, True, Links(), basis, np.zeros(len(values)), notes)


def _kernel(
    matrix: np.ndarray, count: int, rng: np.random.Generator, progress: Progress
) -> Solution:
    n = len(matrix)
    values, vectors, converged = eigen.of_kernel(matrix, count, rng, progress)
    rounding = 1e-6 if matrix.dtype == np.float32 else 1e-9
    strips = slices(n, ENTRIES_AT_ONCE // n)
    lowest = min(run_all(lambda rows: float(matrix[rows].min()), strips, progress, eigen.STEP))
    kept = values > rounding * max(values[0], -lowest)
    values, basis = values[kept], vectors[:, kept] / values[kept]
    # The fitted rows are placed just as new ones are, so that they get their own vectors back.
    vectors, offset = eigen.product(matrix, basis, progress), np.zeros(len(values))
    sizes = _component_sizes(matrix, progress)
    notes = component_notes(len(sizes), sizes.count(1))
    if lowest < 0:
        notes.append("The similarity has negative entries. They are used as they are.")
    # A centred or signed matrix lacks the constant vector, which the groups' indicators sum to.
    if not len(values) or (lowest < 0 and (vectors.sum(axis=0) ** 2).sum() < 0.9 * n):
        values = np.append(values[0] if len(values) else 1.0, values)[:count]
        vectors = np.column_stack([np.ones(n), vectors])[:, :count]
        basis = np.column_stack([np.zeros(n), basis])[:, :count]
        offset = np.append(1.0, offset)[:count]
        notes.append("A constant was put before its patterns (eigenvectors), which lack one.")
    pairs = eigen.Eigenpairs(values, vectors, converged)
    return Solution(pairs, False, Entries(), basis, offset, notes)


def _component_sizes(matrix: np.ndarray, progress: Progress) -> list[int]:
    """By a search of the rows themselves: a sparse copy could be larger than the matrix."""
    unseen = np.ones(len(matrix), bool)
    sizes = []
    while unseen.any():
        found = [int(unseen.argmax())]
        unseen[found] = False
        for row in found:  # The list grows as the search goes on.
            if not unseen.any():
                break
            progress(eigen.STEP, 1.0)
            reached = np.flatnonzero(unseen & (matrix[row] != 0))
            unseen[reached] = False
            found += reached.tolist()
        sizes.append(len(found))
    return sizes
