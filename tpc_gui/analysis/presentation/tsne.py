"""t-SNE (van der Maaten and Hinton, 2008) of a few thousand points, with its exact gradient.

scikit-learn's cannot be cancelled, and openTSNE needs a compiler on several platforms.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import slices

PHASES = ((12.0, 100), (1.0, 250))
"""How much the attraction is exaggerated, and for how many steps."""
MOMENTUM = 0.8
LONGEST_STEP = 5.0
BAND = 48
"""So many rows of the n × n kernel stay in the processor's cache."""


def tsne(
    neighbours: np.ndarray, squares: np.ndarray, start: np.ndarray, report: Callable[[float], None]
) -> np.ndarray:
    """From each point's nearest others and their squared distances. Perplexity is a third of k."""
    affinities = _affinities(neighbours, squares)
    layout = (start * (1e-4 / start[:, 0].std())).astype(np.float32)
    exaggerations = [exaggeration for exaggeration, steps in PHASES for _ in range(steps)]
    velocity, gains = np.zeros_like(layout), np.ones_like(layout)
    for step, exaggeration in enumerate(exaggerations):
        report(step / len(exaggerations))
        slope = exaggeration * _attraction(affinities, layout) - _repulsion(layout)
        gains = np.where(slope * velocity < 0, gains + 0.2, gains * 0.8 + 0.01)
        velocity = MOMENTUM * velocity - len(layout) / exaggeration * gains * slope
        velocity /= (np.linalg.norm(velocity, axis=1, keepdims=True) / LONGEST_STEP).clip(min=1)
        layout += velocity
        layout -= layout.mean(axis=0)
    return layout


def _affinities(neighbours: np.ndarray, squares: np.ndarray) -> sparse.csr_array:
    """P: symmetric, with a sum of 1. Each point's bandwidth is found by bisection."""
    n, k = neighbours.shape
    gaps = squares.astype(float) - squares.min(axis=1, keepdims=True)
    gaps /= gaps.mean(axis=1, keepdims=True).clip(min=1e-30)
    log_precision = np.zeros((n, 1))
    for change in 8 / 2 ** np.arange(16):
        energies = gaps * np.exp(log_precision)
        weights = np.exp(-energies)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(max(k / 3, 1)), change, -change)
    shares = (weights / (2 * n * total)).astype(np.float32)
    given = sparse.csr_array((shares.ravel(), neighbours.ravel(), k * np.arange(n + 1)), (n, n))
    return given + given.T


def _attraction(affinities: sparse.csr_array, layout: np.ndarray) -> np.ndarray:
    """Σⱼ pᵢⱼ wᵢⱼ (yᵢ − yⱼ), where w is the kernel 1 / (1 + d²)."""
    places = layout.view(np.complex64).ravel()  # One look-up then fetches both coordinates.
    gaps = np.repeat(places, np.diff(affinities.indptr)) - places.take(affinities.indices)
    gaps *= affinities.data / (1 + gaps.real**2 + gaps.imag**2)
    return np.add.reduceat(gaps, affinities.indptr[:-1]).view(np.float32).reshape(-1, 2)


def _repulsion(layout: np.ndarray) -> np.ndarray:
    """Σⱼ wᵢⱼ² (yᵢ − yⱼ) / Σ w. The kernel is symmetric, so only its upper bands are made."""
    n = len(layout)
    ones, squares = np.ones((n, 1), np.float32), np.square(layout).sum(axis=1, keepdims=True)
    # The product of these two is 1 + d².
    left, right = np.hstack([-2 * layout, 1 + squares, ones]), np.hstack([layout, ones, squares])
    moments = np.zeros_like(right)
    for band in slices(n, BAND):
        kernel = left[band] @ right[band.start :].T
        np.fill_diagonal(kernel, np.inf)
        np.reciprocal(np.square(kernel, out=kernel), out=kernel)
        moments[band] += kernel @ right[band.start :]
        moments[band.stop :] += kernel[:, BAND:].T @ right[band]
    total = float(np.vdot(left.astype(float), moments))  # Σ w = Σ w² (1 + d²)
    return (layout * moments[:, 2:3] - moments[:, :2]) / total
