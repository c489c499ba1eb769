"""The largest eigenpairs of symmetric matrices.

A single-vector method such as ARPACK's silently misses copies of a repeated eigenvalue, and those
are what the number of groups is read from. So every solver here is direct or works on a block.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import in_parallel, run_all, slices
from tpc_gui.core.progress import Progress, silent, steady

DIRECT_UP_TO = 800
"""A direct solve cannot be cancelled, so it is kept to sizes that take a moment."""
MAX_PRODUCTS = 1_500
MAX_DEGREE = 80
FIRST_GAIN, LATER_GAIN = 2e4, 2e5
"""How far a filter may favour one direction over another before float32 loses the weaker."""
SLAB = 32
"""Columns filtered together: few enough to stay in the processor's cache."""
MAX_RESTARTS = 12
STEP = "Computing the spectrum"


class Eigenpairs(NamedTuple):
    values: np.ndarray
    """Descending."""
    vectors: np.ndarray
    converged: bool = True


def direct(matrix: np.ndarray, count: int) -> Eigenpairs:
    # NumPy's eigh releases the GIL, and SciPy's does not.
    values, vectors = np.linalg.eigh(matrix.astype(np.float64, copy=False))
    return Eigenpairs(values[::-1][:count], vectors[:, ::-1][:, :count])


def of_graph(
    matrix: sparse.csr_array,
    known: sparse.csr_array,
    count: int,
    rng: np.random.Generator,
    progress: Progress = silent,
    slack: float = 1.0,
) -> Eigenpairs:
    """Of a sparse matrix with eigenvalues in [−1, 1], less the orthonormal eigenvectors `known`.

    Chebyshev-filtered subspace iteration: each round applies a polynomial that is small on
    [−1, cut] and grows fast above it, then takes the best eigenpairs that the block holds.
    Eigenvalues come within 1e-3; `slack` multiplies the residuals allowed.
    """
    n, free = matrix.shape[0], matrix.shape[0] - known.shape[1]
    count = min(count, free)
    width = SLAB * int(np.ceil((1.15 * count + 10) / SLAB))
    if count == 0:
        return Eigenpairs(np.empty(0), np.empty((n, 0), np.float32))
    if n <= DIRECT_UP_TO:
        return direct((matrix - 3 * (known @ known.T)).toarray(), count)
    width = min(width, free)
    matrix, known = matrix.astype(np.float32), known.astype(np.float32)
    block = np.empty((n, width), np.float32)
    for rows in slices(n, 50_000):
        progress(STEP, 0.0)
        block[rows] = rng.random(block[rows].shape, np.float32) - 0.5
    # A block that holds much of the spectrum needs eigenvalues that a filter would wipe out.
    cut = 0.3 if free > 4 * width else -0.9
    degree, products = _degree(FIRST_GAIN, 1, cut), 0
    while True:
        report = steady(progress, products / (products + 25))
        _filter(block, matrix, known, cut, degree, report)
        values, residuals = _rotate_to_ritz_vectors(block, matrix, report)
        products += degree
        # An eigenvalue's error is about the square of its residual, over the gap to the rest.
        depth = max(1 - values[count - 1], 1e-4)
        # Where eigenvalues crowd together, as on a long chain, their vectors part only later.
        crowded = max(10 * (slack * depth) ** 2, 5e-5)
        excess = residuals[:count].max() / (slack * min(0.1 * depth, 3e-3, crowded))
        if excess <= 1 or products >= MAX_PRODUCTS:
            return Eigenpairs(values[:count], block[:, :count], bool(excess <= 1))
        # The cut stays below the last value wanted, even if that is repeated past the block's end.
        cut = float(max(min(values[-1], 1 - 1.02 * depth), -0.9))
        degree = min(_degree(LATER_GAIN, 1, cut), _degree(4 * excess, 1 - depth, cut))


def _degree(gain: float, value: float, cut: float) -> int:
    """The degree at which the filter multiplies this eigenvalue's vector by `gain`."""
    growth = np.arccosh(max((2 * value + 1 - cut) / (1 + cut), 1 + 1e-9))
    return int(min(np.ceil(np.arccosh(gain) / growth), MAX_DEGREE))


def _filter(
    block: np.ndarray,
    matrix: sparse.csr_array,
    known: sparse.csr_array,
    cut: float,
    degree: int,
    progress: Progress,
) -> None:
    """Replace the block by T(M) times it, with M the matrix mapped from [−1, cut] to [−1, 1]."""
    identity = sparse.eye_array(len(block), dtype=np.float32, format="csr")
    doubled = (matrix - (cut - 1) / 2 * identity) * (4 / (cut + 1))
    slabs = slices(block.shape[1], SLAB)
    terms: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def advance(piece: tuple[slice, slice]) -> None:
        columns, degrees = piece
        if degrees.start == 0:
            first = np.ascontiguousarray(block[:, columns])
            terms[columns.start] = first, doubled @ first / 2
        previous, current = terms.pop(columns.start)
        for _ in range(max(degrees.start, 1), degrees.stop):
            previous, current = current, np.subtract(doubled @ current, previous, out=previous)
        if degrees.stop < degree:
            terms[columns.start] = previous, current
        else:
            block[:, columns] = current - known @ (known.T @ current)

    # A few degrees at a time, so that even a very large graph can be cancelled.
    for degrees in slices(degree, 2_000_000 // doubled.nnz):
        run_all(advance, [(columns, degrees) for columns in slabs], progress, STEP)


def _rotate_to_ritz_vectors(
    block: np.ndarray, matrix: sparse.csr_array, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Replace the block by the best eigenvectors in its span. Gives their values and residuals."""
    width, strips = block.shape[1], slices(len(block), 2_000)

    def inner_products(rows: slice) -> np.ndarray:
        both = np.hstack([block[rows], matrix[rows] @ block], dtype=np.float64)
        return both.T @ both

    gram = np.zeros((2 * width, 2 * width))
    for part in in_parallel(inner_products, strips):
        progress(STEP, 0.0)
        gram += part
    lengths = np.sqrt(gram.diagonal()[:width])
    spreads, axes, _ = direct(gram[:width, :width] / np.outer(lengths, lengths), width)
    whitening = axes / np.sqrt(np.maximum(spreads, 1e-14)) / lengths[:, None]
    # Rounding leaves this block unsymmetric by enough to hide a small residual.
    projected = (gram[:width, width:] + gram[width:, :width]) / 2
    values, turn, _ = direct(whitening.T @ projected @ whitening, width)
    rotation = whitening @ turn
    images = (rotation * (gram[width:, width:] @ rotation)).sum(axis=0)
    single = rotation.astype(np.float32)

    def rotate(rows: slice) -> None:
        block[rows] = block[rows] @ single

    run_all(rotate, strips, progress, STEP)
    return values, np.sqrt(abs(images - values**2))


def of_kernel(
    matrix: np.ndarray, count: int, rng: np.random.Generator, progress: Progress = silent
) -> Eigenpairs:
    """Of any dense symmetric matrix, in float64, by a restarted block Krylov method."""
    n, width = len(matrix), count + 20
    if n <= max(DIRECT_UP_TO, 2 * width):
        return direct(matrix, count)
    depth = max(2, DIRECT_UP_TO // width)
    vectors = _beyond(np.empty((n, 0)), rng.standard_normal((n, width)))
    images = product(matrix, vectors, steady(progress, 0))
    for restart in range(MAX_RESTARTS):
        report = steady(progress, restart / (restart + 2))
        basis, newest = vectors, images
        for _ in range(depth - 1):
            block = _beyond(basis, newest)
            newest = product(matrix, block, report)
            basis, images = np.hstack([basis, block]), np.hstack([images, newest])
        values, turn, _ = direct(product(basis.T, images, report), width)
        vectors, images = product(basis, turn, report), product(images, turn, report)
        residuals = np.linalg.norm(images - vectors * values, axis=0)
        # Eigenvectors that stand clear of the rest are cheap to get to full precision, and exact
        # recovery needs that. Those in the bulk are neither.
        clear = values > 2 * abs(values[-1])
        allowed = np.where(clear, 0, 0.01 * abs(values)) + 1e-11 * abs(values).max()
        if converged := bool((residuals <= allowed)[:count].all()):
            break
    return Eigenpairs(values[:count], vectors[:, :count], converged)


def _beyond(basis: np.ndarray, block: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what the block adds to an orthonormal basis. There may be none."""
    noise = 1e-13 * np.linalg.norm(block, axis=0).max(initial=0)
    for floor in (noise, 0.5):
        block = block - product(basis, product(basis.T, block))
        lengths = np.linalg.norm(block, axis=0)
        block = block[:, lengths > floor] / lengths[lengths > floor]
        spreads, axes, _ = direct(block.T @ block, block.shape[1])
        block = product(block, axes[:, spreads > 1e-12] / np.sqrt(spreads[spreads > 1e-12]))
    return block


def product(matrix: np.ndarray, block: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """matrix @ block in float64, by strips, so that a float32 matrix is never copied whole."""
    result = np.empty((len(matrix), block.shape[1]))

    def multiply(rows: slice) -> None:
        result[rows] = matrix[rows] @ block

    run_all(multiply, slices(len(matrix), 2_000_000 // max(len(block), 500)), progress, STEP)
    return result
