"""Ways of looking at the columns: as they are, ranked, or weighted by what the answers show."""

from dataclasses import dataclass, replace

import numpy as np

QUANTILES = 33


@dataclass(frozen=True, eq=False)
class View:
    """Centred coordinates in which the median squared distance between two rows is 1."""

    centre: np.ndarray
    scale: np.ndarray
    quantiles: np.ndarray | None = None
    """For a ranked view: each column's quantiles, and the mid-rank at each (2 × d × knots)."""

    @classmethod
    def of(cls, points: np.ndarray, quantiles: np.ndarray | None = None) -> "View":
        columns = _ranked(points, quantiles)
        ones = np.ones(points.shape[1], np.float32)
        return cls(columns.mean(axis=0), ones, quantiles).weighted(ones, points)

    def weighted(self, weights: np.ndarray, points: np.ndarray) -> "View":
        """The same view with each column stretched by the root of its weight."""
        stretch = np.sqrt(weights)
        scale = self.scale * stretch / typical_distance(self(points) * stretch)
        return replace(self, scale=scale.astype(np.float32))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (_ranked(points, self.quantiles) - self.centre) * self.scale


def ranked_view(points: np.ndarray) -> View:
    """Mid-ranks tame skewed columns. One that no other column predicts is likely to be noise."""
    knots = np.quantile(points, np.linspace(0, 1, QUANTILES), axis=0).T
    below = (knots[:, None, :] < knots[:, :, None]).mean(axis=2)
    up_to = (knots[:, None, :] <= knots[:, :, None]).mean(axis=2)
    view = View.of(points, np.stack([knots, (below + up_to) / 2]))
    return view.weighted(_explained(view(points)) + 0.05, points)


def telling(columns: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """How far each column's F ratio between the groups exceeds the 1 that chance gives."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    m, r = len(groups), len(sizes)
    if r < 2:
        return np.zeros(columns.shape[1])
    centred = columns - columns.mean(axis=0, dtype=float)
    total = (centred**2).sum(axis=0)
    between = (1 / sizes) @ (indicators(groups).T @ centred) ** 2
    # Two rows' worth of the overall variance keeps a lucky column from taking all the weight.
    within = (total - between + 2 * total / m) / (m - r + 2)
    return np.maximum(between / (r - 1) / (within + 1e-12) - 1, 0)


def indicators(groups: np.ndarray) -> np.ndarray:
    """Ĝ: a column for each group."""
    matrix = np.zeros((len(groups), groups.max(initial=-1) + 1), np.float32)
    matrix[np.arange(len(groups)), groups] = 1
    return matrix


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    distances = a @ (-2 * b.T)
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b)
    return np.maximum(distances, 0, out=distances)


def typical_distance(points: np.ndarray) -> float:
    """The median distance between rows that differ, from rows in random order."""
    gaps = np.concatenate([points[step:] - points[:-step] for step in (1, 2, 3)])
    lengths = np.linalg.norm(gaps, axis=1)
    lengths = lengths[lengths > 1e-6 * lengths.max(initial=0)]
    return float(np.median(lengths)) if len(lengths) else 1.0


def _ranked(points: np.ndarray, quantiles: np.ndarray | None) -> np.ndarray:
    if quantiles is None:
        return points
    ranks = [np.interp(*column) for column in zip(points.T, *quantiles, strict=True)]
    return np.array(ranks, np.float32).T


def _explained(columns: np.ndarray) -> np.ndarray:
    """R²: the share of each column's variance that the other columns explain."""
    n, d = columns.shape
    unit = columns / (np.linalg.norm(columns, axis=0) + 1e-12)
    unexplained = 1 / np.diag(np.linalg.inv(unit.T @ unit + 1e-3 * np.eye(d)))
    return np.clip(1 - unexplained * n / max(n - d, 1), 0, 1)
