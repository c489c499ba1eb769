"""Each kernel's eigenpairs, and its way of placing other rows among them.

A kernel gives every row a few numbers, its `loadings`, and the row's vectors are
`loadings @ basis`. That one form serves landmarks, the other fitted rows and new rows.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from tpc_gui.core import eigen
from tpc_gui.core.graphs import graph_eigenpairs, neighbour_graph
from tpc_gui.core.neighbours import Index, build_index
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress

AVERAGED = 5
ANCHORS = 1_000

Matrix = np.ndarray | sparse.csr_array


class Placer(Protocol):
    def loadings(self, rows: Matrix) -> Matrix: ...


class Solution(NamedTuple):
    pairs: eigen.Eigenpairs
    placer: Placer
    basis: np.ndarray
    normalised: bool
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Averaging:
    index: Index

    def loadings(self, rows: Matrix) -> Matrix:
        n = len(self.index.points)
        found, squares = self.index.nearest(rows, min(AVERAGED, n))
        weights = np.divide(squares[:, :1], squares, out=np.ones_like(squares), where=squares > 0)
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(0, found.size + 1, found.shape[1], dtype=np.int32)
        return sparse.csr_array((weights.ravel(), found.ravel(), starts), (len(found), n))


def graph(points, twins, neighbours, count, rng, progress):
    _, first, copies = np.unique(twins, return_index=True, return_inverse=True)
    index = build_index(points[first], max(neighbours + 1, AVERAGED), rng, progress)
    pairs, notes = graph_eigenpairs(
        neighbour_graph(index, neighbours, progress), count, rng, progress
    )
    return Solution(
        pairs._replace(vectors=pairs.vectors[copies]), Averaging(index), pairs.vectors, True, notes
    )


@dataclass(frozen=True, eq=False)
class Linear:
    unit: bool

    def loadings(self, rows: Matrix) -> Matrix:
        if self.unit:
            rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
        return np.hstack([rows, np.ones((len(rows), 1))])


@dataclass(frozen=True, eq=False)
class Gaussian:
    exponents: np.ndarray

    def loadings(self, rows: Matrix) -> Matrix:
        squares = np.einsum("ij,ij->i", rows, rows)
        exponents = np.column_stack([rows, squares, np.ones_like(squares)]) @ self.exponents
        return np.exp(np.clip(exponents, -30, 0, out=exponents), out=exponents)


def linear(points, unit, count, progress):
    d = points.shape[1]
    return _principal(points, Linear(unit), np.eye(d + 1, d), 0.0, count, progress)


def gaussian(points, width, count, rng, progress):
    anchors = points[np.sort(rng.permutation(len(points))[:ANCHORS])].astype(np.float64)
    norms = (anchors**2).sum(axis=1)
    squares = np.maximum(norms[:, None] + norms - 2 * anchors @ anchors.T, 0)
    apart = squares[squares > 1e-12 * norms.max()]
    gamma = 1 / (width**2 * np.median(apart)) if len(apart) else 1.0
    kernel = np.exp(-gamma * squares)
    means = kernel.mean(axis=0)
    values, vectors, _ = eigen.direct(kernel - means - means[:, None] + means.mean(), count + 30)
    kept = values > 1e-6 * len(anchors)
    exponents = gamma * np.vstack([2 * anchors.T, -np.ones(len(anchors)), -norms])
    placer = Gaussian(np.pad(exponents, ((0, 0), (0, 1))).astype(np.float32))
    whitening = np.pad(vectors[:, kept] / np.sqrt(values[kept]), ((0, 1), (0, 0)))
    return _principal(points, placer, whitening.astype(np.float32), means.mean(), count, progress)


def _principal(points, placer, whitening, level, count, progress):
    n = len(points)
    mapped = np.empty((n, whitening.shape[1]))
    for rows in slices(n, 1000):
        progress(eigen.STEP, rows.start / n)
        mapped[rows] = placer.loadings(points[rows]) @ whitening
    mean = mapped.mean(axis=0)
    mapped -= mean
    values, axes, _ = eigen.direct(mapped.T @ mapped, count - 1)
    kept = values > 1e-10 * values.max(initial=0)
    values, axes = values[kept], axes[:, kept]
    basis = np.pad(whitening @ axes, ((0, 0), (1, 0)))
    basis[-1] = [1, *(-mean @ axes)]
    values = np.array([max(n * level, values.max(initial=0)) or n, *values])
    vectors = np.column_stack([np.ones(n), mapped @ axes])
    return Solution(eigen.Eigenpairs(values, vectors), placer, basis, False, [])


@dataclass(frozen=True, eq=False)
class Given:
    network: bool

    def loadings(self, rows: Matrix) -> Matrix:
        if not self.network:
            return rows
        links = sparse.csr_array(rows, dtype=np.float64).maximum(0)
        links = sparse.hstack([links, sparse.csr_array(links.sum(axis=1)[:, None] == 0)], "csr")
        return sparse.diags_array(1 / links.sum(axis=1)) @ links


def precomputed(similarity, count, rng, progress):
    if sparse.issparse(similarity):
        links = similarity.astype(np.float64).maximum(0)
        pairs, notes = graph_eigenpairs(links, count, rng, progress)
        kept = pairs.values > 1e-3
        basis = pairs.vectors[:, kept] / pairs.values[kept]
        isolated = links.sum(axis=1) == 0
        basis = np.vstack([basis, basis[isolated.argmax()] * isolated.any()])
        placer = Given(True)
        vectors = placer.loadings(links) @ basis
    else:
        pairs, notes = eigen.of_kernel(similarity, count, rng, progress), []
        kept = pairs.values > 1e-9 * abs(pairs.values).max()
        basis = pairs.vectors[:, kept] / pairs.values[kept]
        placer = Given(False)
        vectors = eigen.product(similarity, basis, progress)
    pairs = eigen.Eigenpairs(pairs.values[kept], vectors, pairs.converged)
    return Solution(pairs, placer, basis, placer.network, notes)
