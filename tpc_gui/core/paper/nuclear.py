"""The convex solver: min ‖X‖_* + λ Σ |X_ij − answer_ij|, with ones on the diagonal.

This is ADMM with eigenvalue thresholding. Its dual is zero away from the answers, so the matrix
to threshold is the last X (low rank) plus a sparse one. That matrix is never formed, and its few
large eigenpairs are followed from step to step in place of decomposing it afresh.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent

STEPS = 250
TOLERANCE = 1e-3
PULL = 3.0
"""λ/ρ: how far one answer may pull its entry in a step."""
SPARE_VECTORS = 8
MOST_VECTORS = 128
ENTRIES_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Solution:
    """X = vectors · diag(values) · vectorsᵀ."""

    vectors: np.ndarray
    values: np.ndarray
    converged: bool


def penalty(m: int, pairs: int) -> float:
    """λ. Scattered wrong answers have a spectral norm of about the root of a row's answers."""
    return float(0.8 / np.sqrt(1 + 2 * pairs / m))


def solve(
    votes: sparse.csr_array, progress: Progress = silent, tolerance: float = TOLERANCE
) -> Solution:
    """Complete the matrix from symmetric `votes`: for each pair, "same" less "different"."""
    m = votes.shape[0]
    upper = sparse.triu(votes, 1, format="coo")
    first, second = (np.concatenate([ends, np.arange(m)]) for ends in upper.coords)
    target = np.concatenate([upper.data > 0, np.ones(m)])
    limit = np.concatenate([PULL * np.abs(upper.data), np.full(m, np.inf)])
    threshold = PULL / penalty(m, upper.nnz)
    # Each stored entry holds its place in the lists above, so that a step only refills the values.
    places = sparse.csr_array((np.arange(1, len(first) + 1), (first, second)), shape=(m, m))
    places = places.maximum(places.T)
    correction = places.astype(float)

    rng = np.random.default_rng(0)
    tracked = np.zeros((m, 0))
    vectors, values = tracked, np.zeros(0)
    entries, dual = np.zeros(len(first)), np.zeros(len(first))
    for step in range(1, STEPS + 1):
        progress("Weighing answers that disagree", step / STEPS)
        previous, dual = dual, np.clip(entries + dual - target, -limit, limit)
        correction.data = (previous - 2 * dual)[places.data - 1]

        width = min(m, len(values) + SPARE_VECTORS, MOST_VECTORS)
        fresh = rng.standard_normal((m, max(0, width - tracked.shape[1])))
        start = np.hstack([tracked[:, :width], fresh])
        eigenvalues, tracked = _leading_eigenpairs(vectors, values, correction, start)
        rank = np.count_nonzero(np.abs(eigenvalues[:width]) > threshold)
        vectors = tracked[:, :rank]
        values = eigenvalues[:rank] - threshold * np.sign(eigenvalues[:rank])

        before, entries = entries, _entries(vectors, values, first, second)
        if max(np.abs(entries - before).max(), np.abs(dual - previous).max()) < tolerance:
            return Solution(vectors, values, converged=True)
    return Solution(vectors, values, converged=False)


def _leading_eigenpairs(
    vectors: np.ndarray, values: np.ndarray, correction: sparse.csr_array, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One block Krylov step on X + correction. The pairs come largest magnitude first."""

    def times(block: np.ndarray) -> np.ndarray:
        return (vectors * values) @ (vectors.T @ block) + correction @ block

    basis = np.linalg.qr(np.hstack([start, times(start)])).Q
    eigenvalues, rotation = np.linalg.eigh(basis.T @ times(basis))
    order = np.argsort(-np.abs(eigenvalues))
    return eigenvalues[order], basis @ rotation[:, order]


def _entries(
    vectors: np.ndarray, values: np.ndarray, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    left, right = vectors * values, np.ascontiguousarray(vectors)
    parts = slices(len(first), ENTRIES_AT_ONCE)
    return np.concatenate(
        [np.einsum("ij,ij->i", left.take(first[p], 0), right.take(second[p], 0)) for p in parts]
    )
