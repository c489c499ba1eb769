"""A weighted sum of kernels, and the features Φ that stand for it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import View


@dataclass(frozen=True, eq=False)
class Inputs:
    """What the kernels read of some rows."""

    vectors: np.ndarray
    points: np.ndarray

    def __getitem__(self, which: np.ndarray | slice) -> "Inputs":
        return Inputs(self.vectors[which], self.points[which])

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, eq=False)
class Term:
    """A kernel on the columns, as one view sees them."""

    view: View
    shape: str
    """"gaussian", "laplace" or "linear"."""
    weight: float = 1.0

    def between(self, points: np.ndarray, inducing: np.ndarray) -> np.ndarray:
        """The kernel between some points and the inducing ones, which are in the view's terms."""
        seen = self.view(points)
        if self.shape == "linear":
            return seen @ (self.weight * inducing.T)
        values = seen @ (-2 * inducing.T)
        values += squared_lengths(seen)[:, None]
        values += squared_lengths(inducing)
        # The upper end keeps far rows from giving denormal numbers, which are very slow.
        np.clip(values, 0, 400 if self.shape == "laplace" else 20, out=values)
        if self.shape == "laplace":
            np.sqrt(values, out=values)
        np.subtract(np.float32(np.log(self.weight)), values, out=values)
        return np.exp(values, out=values)

    def diagonal(self, points: np.ndarray) -> np.ndarray | float:
        return self.weight * (squared_lengths(self.view(points)) if self.shape == "linear" else 1)


@dataclass(frozen=True, eq=False)
class Blend:
    """The kernel: eigenvectors, each with a gain, plus kernels on the columns."""

    gains: np.ndarray
    terms: tuple[Term, ...]
    noise: float
    """The ridge, σ²."""
    shares: dict[str, float]
    """The share of the whole that goes to the spectrum and to each view."""


@dataclass(frozen=True, eq=False)
class InducingPoints:
    """The rows through which the kernels on the columns are evaluated."""

    terms: tuple[Term, ...]
    seen: tuple[np.ndarray, ...]
    """The points in each term's view."""

    def __call__(self, points: np.ndarray) -> np.ndarray:
        parts = (term.between(points, at) for term, at in zip(self.terms, self.seen, strict=True))
        total = next(parts, np.empty((len(points), 0), np.float32))
        for part in parts:
            total += part
        return total


@dataclass(frozen=True, eq=False)
class Scorer:
    """ΦÂ as a function of the rows, without forming Φ."""

    on_vectors: np.ndarray
    inducing: InducingPoints
    on_inducing: np.ndarray
    offset: np.ndarray

    def __call__(self, rows: Inputs) -> np.ndarray:
        return rows.vectors @ self.on_vectors + self.from_points(rows.points)

    def of_clusters(self, clusters: list[int]) -> "Scorer":
        """With these columns. One that it lacks is a cluster that no row scores for."""
        columns, spare = np.minimum(clusters, len(self.offset)), ((0, 0), (0, 1))
        return Scorer(
            np.pad(self.on_vectors, spare)[:, columns],
            self.inducing,
            np.pad(self.on_inducing, spare)[:, columns],
            np.append(self.offset, np.float32(-9))[columns],
        )

    def from_points(self, points: np.ndarray) -> np.ndarray:
        """All of the scores but the eigenvectors' part."""
        return self.inducing(points) @ self.on_inducing + self.offset


@dataclass(frozen=True, eq=False)
class Basis:
    """Φ: the weighted eigenvectors, Nyström features of the other kernels, and a constant."""

    blend: Blend
    inducing: InducingPoints
    whitener: np.ndarray
    centre: np.ndarray

    @classmethod
    def of(cls, blend: Blend, points: np.ndarray, reference: Inputs) -> "Basis":
        """With inducing points at `points`, and centred on `reference`."""
        inducing = InducingPoints(blend.terms, tuple(term.view(points) for term in blend.terms))
        gram = inducing(points if blend.terms else points[:0])
        whitener = inverse_root(gram, 0.01 * gram.diagonal() + 1e-6)
        centre = np.concatenate(
            [
                reference.vectors.mean(axis=0) * blend.gains,
                inducing(reference.points).mean(axis=0) @ whitener,
                [-TUNING.intercept],
            ],
            dtype=np.float32,
        )
        return cls(blend, inducing, whitener, centre)

    def __call__(self, rows: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The rows' features, and their noise: σ² plus the variance that Nyström misses."""
        blend = self.blend
        nystrom = self.inducing(rows.points) @ self.whitener
        whole = sum(term.diagonal(rows.points) for term in blend.terms)
        missed = np.maximum(whole - squared_lengths(nystrom), 0)
        parts = [rows.vectors * blend.gains, nystrom, np.zeros((len(rows), 1), np.float32)]
        return np.hstack(parts) - self.centre, blend.noise + missed

    def scorer(self, coefficients: np.ndarray) -> Scorer:
        s = len(self.blend.gains)
        return Scorer(
            self.blend.gains[:, None] * coefficients[:s],
            self.inducing,
            self.whitener @ coefficients[s:-1],
            -self.centre @ coefficients,
        )


def inverse_root(gram: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """R, with RRᵀ the inverse of the Gram matrix plus the ridge on its diagonal."""
    # In single precision and by Cholesky, this is several times as fast as NumPy's inverse.
    root, failed = lapack.spotrf(gram + np.diag(ridge))
    if not failed:
        return lapack.strtri(root)[0] if root.size else root
    # Rows far beyond all others can leave more rounding in the matrix than the ridge covers.
    values, vectors = np.linalg.eigh(gram + np.diag(ridge).astype(float))
    return (vectors / np.sqrt(np.maximum(np.abs(values), ridge.mean()))).astype(np.float32)


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
