"""A weighted sum of kernels, and the features Φ that stand for it."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core.guided.views import View, squared_distances

CONSTANT = 0.3


@dataclass(frozen=True, eq=False)
class Rows:
    """What the kernels read of some rows."""

    vectors: np.ndarray
    points: np.ndarray

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        return Rows(self.vectors[which], self.points[which])

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, eq=False)
class Term:
    """Kernels on one view: (γ, weight) for each Gaussian, with γ = 0 for the linear one."""

    view: View
    shapes: tuple[tuple[float, float], ...]

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        a, b = self.view(a), self.view(b)
        distances = squared_distances(a, b)
        total = np.zeros_like(distances)
        for gamma, weight in self.shapes:
            # Far rows would give denormal numbers, which are very slow.
            total += weight * (np.exp(np.maximum(-gamma * distances, -30)) if gamma else a @ b.T)
        return total

    def diagonal(self, points: np.ndarray) -> np.ndarray:
        lengths = (self.view(points) ** 2).sum(axis=1)
        return np.sum([w * (lengths**0 if gamma else lengths) for gamma, w in self.shapes], axis=0)


@dataclass(frozen=True, eq=False)
class Blend:
    """The kernel: eigenvectors, each with a weight, plus kernels on the columns."""

    gains: np.ndarray
    terms: tuple[Term, ...]
    noise: float
    """The ridge, σ²."""
    shares: dict[str, float]
    """Each part's share of the whole, under its name in plain words."""


@dataclass(frozen=True, eq=False)
class Scorer:
    """F as a function of the rows."""

    on_vectors: np.ndarray
    terms: tuple[Term, ...]
    anchors: np.ndarray
    on_anchors: np.ndarray
    offset: np.ndarray

    def from_points(self, points: np.ndarray) -> np.ndarray:
        """All of F but the eigenvectors' part."""
        if not self.terms:
            return np.tile(self.offset, (len(points), 1))
        return _kernel(self.terms, points, self.anchors) @ self.on_anchors + self.offset


@dataclass(frozen=True, eq=False)
class Basis:
    """Φ: the weighted eigenvectors, Nyström features of the other kernels, and a constant."""

    blend: Blend
    anchors: np.ndarray
    whitener: np.ndarray
    centre: np.ndarray

    @classmethod
    def of(cls, blend: Blend, anchors: np.ndarray, reference: Rows) -> "Basis":
        anchors = anchors if blend.terms else anchors[:0]
        gram = _kernel(blend.terms, anchors, anchors).astype(float)
        gram[np.diag_indices_from(gram)] += 1e-3 * gram.diagonal() + 1e-6
        whitener = np.linalg.inv(np.linalg.cholesky(gram)).T.astype(np.float32)
        centre = np.concatenate(
            [
                reference.vectors.mean(axis=0) * blend.gains,
                _kernel(blend.terms, reference.points, anchors).mean(axis=0) @ whitener,
                [-CONSTANT],
            ],
            dtype=np.float32,
        )
        return cls(blend, anchors, whitener, centre)

    def __call__(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The rows' features, and their noise: σ² plus the variance that the anchors miss."""
        blend = self.blend
        nystrom = _kernel(blend.terms, rows.points, self.anchors) @ self.whitener
        whole = sum(term.diagonal(rows.points) for term in blend.terms)
        missed = np.maximum(whole - np.einsum("ij,ij->i", nystrom, nystrom), 0)
        parts = [rows.vectors * blend.gains, nystrom, np.zeros((len(rows), 1), np.float32)]
        return np.hstack(parts) - self.centre, blend.noise + missed

    def scorer(self, coefficients: np.ndarray) -> Scorer:
        s = len(self.blend.gains)
        return Scorer(
            self.blend.gains[:, None] * coefficients[:s],
            self.blend.terms,
            self.anchors,
            self.whitener @ coefficients[s:-1],
            -self.centre @ coefficients,
        )


def _kernel(terms: tuple[Term, ...], a: np.ndarray, b: np.ndarray) -> np.ndarray:
    total = np.zeros((len(a), len(b)), np.float32)
    for term in terms:
        total += term.between(a, b)
    return total
