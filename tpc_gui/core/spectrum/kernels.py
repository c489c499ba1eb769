"""The kernels of points: each one's eigenpairs, and its way of placing other rows among them."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum import eigen
from tpc_gui.core.spectrum.graphs import graph_eigenpairs
from tpc_gui.core.spectrum.neighbours import Index, build_index

AVERAGED = 5
ANCHORS = 600
TINY = np.finfo(np.float32).tiny


class Placer(Protocol):
    def loadings(self, rows: Matrix) -> Matrix:
        """The numbers that make these rows' vectors `loadings @ basis + offset`."""


class Solution(NamedTuple):
    """Eigenvectors of any length and sign, and the map that gives them at any row."""

    pairs: eigen.Eigenpairs
    normalised: bool
    placer: Placer
    basis: np.ndarray
    offset: np.ndarray
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Averaging:
    """Places a row at a weighted mean of its nearest landmarks."""

    index: Index

    def loadings(self, rows: Matrix, progress: Progress = silent) -> sparse.csr_array:
        n = len(self.index.points)
        found, squares = self.index.nearest(rows, min(AVERAGED, n), progress)
        # By inverse squared distance, so that a landmark gets its own vectors back.
        weights = np.divide(squares[:, :1], squares, out=np.ones_like(squares), where=squares > 0)
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(0, found.size + 1, found.shape[1], dtype=np.int32)
        return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(found), n))


@dataclass(frozen=True, eq=False)
class Linear:
    unit_length: bool

    def loadings(self, rows: Matrix) -> np.ndarray:
        rows = rows.astype(np.float64)
        if self.unit_length:
            rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), TINY)
        return rows


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The kernel between a row and each of some anchor rows."""

    anchors: np.ndarray
    gamma: float

    def loadings(self, rows: Matrix) -> np.ndarray:
        exponents = -self.gamma * _squared_distances(rows, self.anchors)
        # The floor keeps clear of subnormal numbers, which are very slow.
        return np.exp(np.maximum(exponents, -40).astype(np.float32))


def graph(
    points: np.ndarray,
    neighbours: int,
    count: int,
    rng: np.random.Generator,
    progress: Progress,
    slack: float,
) -> Solution:
    # Identical rows are one node, or they would use up each other's neighbours.
    distinct, copies = _distinct(points)
    index = build_index(distinct, max(neighbours + 1, AVERAGED), rng, progress)
    links = neighbour_graph(index, neighbours, progress)
    pairs, notes = graph_eigenpairs(links, count, rng, progress, slack)
    basis, offset = pairs.vectors, np.zeros(len(pairs.values))
    pairs = pairs._replace(vectors=basis[copies])
    return Solution(pairs, True, Averaging(index), basis, offset, notes)


def neighbour_graph(index: Index, neighbours: int, progress: Progress = silent) -> sparse.csr_array:
    """Links from each of the index's points to its nearest others, averaged with their reverses."""
    n = len(index.points)
    found, squares = index.nearest(index.points, min(neighbours + 1, n), progress)
    weights = np.exp(-4 * (squares / np.maximum(squares[:, -1:], TINY)))
    rows = np.broadcast_to(np.arange(n, dtype=np.int32)[:, None], found.shape)
    other = found != rows
    links = sparse.csr_array((weights[other], (rows[other], found[other])), (n, n), np.float64)
    return (links + links.T) / 2


def linear(points: np.ndarray, unit_length: bool, count: int, progress: Progress) -> Solution:
    return _principal(points, Linear(unit_length), np.eye(points.shape[1]), 0.0, count, progress)


def gaussian(
    points: np.ndarray, width: float, count: int, rng: np.random.Generator, progress: Progress
) -> Solution:
    """By Nyström's method, which is exact when every row is an anchor."""
    anchors = points[np.sort(rng.permutation(len(points))[:ANCHORS])].astype(np.float64)
    squares = _squared_distances(anchors, anchors)
    copies = _distinct(anchors)[1]
    apart = squares[(copies[:, None] != copies) & (squares > 0)]
    gamma = 1 / float(width**2 * np.median(apart)) if len(apart) else 1.0
    kernel = np.exp(-gamma * squares)
    means = kernel.mean(axis=0)
    progress(eigen.STEP, 0.0)
    values, vectors, _ = eigen.direct(kernel - means - means[:, None] + means.mean(), count + 50)
    # Below this, the division would blow up the rounding of the float32 loadings.
    kept = values > 1e-6 * len(anchors)
    whitening = (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
    return _principal(points, Gaussian(anchors, gamma), whitening, means.mean(), count, progress)


def _principal(
    points: np.ndarray,
    placer: Placer,
    to_features: np.ndarray,
    mean_entry: float,
    count: int,
    progress: Progress,
) -> Solution:
    """The constant vector, then the eigenvectors of the centred kernel ΦΦᵀ, found from ΦᵀΦ.

    The groups' indicators sum to the constant, so vectors whose span lacks it cannot fit them.
    """
    n = len(points)

    def mapped(rows: slice) -> np.ndarray:
        return placer.loadings(points[rows]) @ to_features

    features = np.vstack(run_all(mapped, slices(n, 500), progress, eigen.STEP), dtype=np.float64)
    noise = 1e-12 * np.vdot(features, features)
    mean = features.mean(axis=0)
    features -= mean
    values, axes, _ = eigen.direct(eigen.product(features.T, features, progress), count - 1)
    values, axes = values[values > noise], axes[:, values > noise]
    first = max(n * mean_entry, values.max(initial=0)) or float(n)
    vectors = np.column_stack([np.ones(n), eigen.product(features, axes, progress)])
    pairs = eigen.Eigenpairs(np.append(first, values), vectors)
    basis = np.pad(to_features @ axes, ((0, 0), (1, 0)))
    return Solution(pairs, False, placer, basis, np.append(1, -mean @ axes), [])


def _squared_distances(rows: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    origin = anchors.mean(axis=0)
    rows, anchors = rows - origin, anchors - origin
    squares = rows @ (-2 * anchors.T)
    squares += np.einsum("ij,ij->i", anchors, anchors)
    squares += np.einsum("ij,ij->i", rows, rows)[:, None]
    return np.maximum(squares, 0, out=squares)


def _distinct(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and for each row its place among them."""
    # Adding zero turns −0.0 into 0.0, so that equal rows have equal bytes.
    points = np.ascontiguousarray(points + 0.0)
    keys = points.view(np.dtype((np.void, points[0].nbytes))).ravel()
    _, first, copies = np.unique(keys, return_index=True, return_inverse=True)
    return points[first], copies
