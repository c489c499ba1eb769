"""The largest eigenpairs of symmetric matrices.

A single-vector method such as ARPACK's silently misses copies of a repeated eigenvalue, and those
are what the number of groups is read from. So every solver here is direct or works on a block.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import in_parallel, slices
from tpc_gui.core.progress import Progress, silent

DIRECT_UP_TO = 1_000
"""A direct solve cannot be cancelled, so it is kept to sizes that take a moment."""
MAX_PRODUCTS = 1_500
MAX_DEGREE = 40
MAX_GAIN = 1e4
"""How far a filter may favour one direction over another before float32 loses the weaker."""
SLAB = 32
KRYLOV_DEPTH = 5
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
) -> Eigenpairs:
    """Of a sparse matrix with eigenvalues in [−1, 1], leaving out the `known` eigenvectors."""
    n, free = matrix.shape[0], matrix.shape[0] - known.shape[1]
    count = min(count, free)
    width = SLAB * int(np.ceil((1.2 * count + 8) / SLAB))
    if count == 0:
        return Eigenpairs(np.empty(0), np.empty((n, 0)))
    if n <= DIRECT_UP_TO or free <= 2 * width:
        return direct((matrix - 3 * (known @ known.T)).toarray(), count)
    matrix, known = matrix.astype(np.float32), known.astype(np.float32)
    block = rng.random((n, width), np.float32) - 0.5
    cut, products = 0.3, 0
    while True:
        report = partial(progress, STEP, products / (products + 30))
        degree = int(
            np.clip(np.arccosh(MAX_GAIN) / np.arccosh((3 - cut) / (1 + cut)), 1, MAX_DEGREE)
        )
        block = _filtered(matrix, block, cut, degree)
        report()
        block -= known @ (known.T @ block)
        block = _orthonormal(block)
        values, block, residuals = _ritz(block, matrix @ block)
        products += degree
        converged = residuals[:count].max() <= 0.01 * np.sqrt(max(1 - values[count - 1], 1e-6))
        if converged or products >= MAX_PRODUCTS:
            return Eigenpairs(values[:count], block[:, :count], bool(converged))
        cut = float(np.clip(values[-1], -0.9, 1 - 1e-6))


def _filtered(matrix: sparse.csr_array, block: np.ndarray, cut: float, degree: int) -> np.ndarray:
    identity = sparse.eye_array(matrix.shape[0], dtype=np.float32, format="csr")
    doubled = (matrix - (cut - 1) / 2 * identity) * (4 / (cut + 1))

    def chebyshev(columns: slice) -> np.ndarray:
        previous = np.ascontiguousarray(block[:, columns])
        current = doubled @ previous / 2
        for _ in range(degree - 1):
            previous, current = current, np.subtract(doubled @ current, previous, out=previous)
        return current

    return np.hstack(list(in_parallel(chebyshev, slices(block.shape[1], SLAB))))


def _orthonormal(block: np.ndarray) -> np.ndarray:
    precise = block.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    return (precise @ (vectors / np.sqrt(np.maximum(values, 1e-15 * values[-1])))).astype(
        block.dtype
    )


def _ritz(basis: np.ndarray, image: np.ndarray, count: int | None = None) -> tuple[np.ndarray, ...]:
    values, rotation, _ = direct(basis.T @ image, count or basis.shape[1])
    rotation = rotation.astype(basis.dtype)
    vectors = basis @ rotation
    residuals = np.linalg.norm(image @ rotation - vectors * values.astype(basis.dtype), axis=0)
    return values, vectors, residuals


def of_kernel(
    matrix: np.ndarray, count: int, rng: np.random.Generator, progress: Progress = silent
) -> Eigenpairs:
    """Of any dense symmetric matrix, in float64, by a restarted block Krylov method."""
    n, width = len(matrix), count + 10
    if n <= max(DIRECT_UP_TO, KRYLOV_DEPTH * width):
        return direct(matrix, count)
    vectors = np.linalg.qr(rng.standard_normal((n, width)))[0]
    for _ in range(MAX_RESTARTS):
        basis, image = vectors, product(matrix, vectors, progress)
        for _ in range(KRYLOV_DEPTH - 1):
            block = image[:, -width:]
            for _ in range(2):
                block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
            basis = np.hstack([basis, block])
            image = np.hstack([image, product(matrix, block, progress)])
        values, vectors, residuals = _ritz(basis, image, width)
        clear = values > 2 * abs(values[-1])
        allowed = np.where(clear, 0, 0.01 * abs(values)) + 1e-11 * abs(values).max()
        if converged := bool((residuals <= allowed)[:count].all()):
            break
    return Eigenpairs(values[:count], vectors[:, :count], converged)


def product(matrix: np.ndarray, block: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """matrix @ block in strips, so that a float32 matrix is never copied whole."""
    result = np.empty((len(matrix), block.shape[1]))
    for rows in slices(len(matrix), 4_000_000 // matrix.shape[1]):
        progress(STEP, rows.start / len(matrix))
        result[rows] = matrix[rows] @ block
    return result
