"""Ways of looking at the columns: as they are, tamed, or weighted by what the answers show."""

from dataclasses import dataclass, replace

import numpy as np

from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.paper.completion import renumbered


@dataclass(frozen=True, eq=False)
class View:
    """Centred coordinates in which the median distance between two rows is 1."""

    centre: np.ndarray
    scale: np.ndarray
    bend: np.ndarray | None = None
    """To draw in long tails: each column's median, and how far from it the tails begin."""

    turn: np.ndarray | None = None
    """A linear map, applied last."""

    def __call__(self, points: np.ndarray) -> np.ndarray:
        seen = (_bent(points, self.bend) - self.centre) * self.scale
        return seen if self.turn is None else seen @ self.turn

    def whitened(self, points: np.ndarray, groups: np.ndarray) -> "View":
        """The same view, shrunk along the directions in which rows of one group vary."""
        seen, member = self(points).astype(float), indicators(renumbered(groups))
        offsets = seen - member @ (member.T @ seen / member.sum(axis=0)[:, None])
        variances, axes = np.linalg.eigh(offsets.T @ offsets / len(offsets))
        floor = TUNING.whitening_floor * variances.mean() + 1e-6
        turn = axes / np.sqrt(np.maximum(variances, 0) + floor)
        return replace(self, turn=(turn / _typical_distance(seen @ turn)).astype(np.float32))

    def weighted(self, weights: np.ndarray, points: np.ndarray) -> "View":
        """The same view with each column stretched by the root of its weight."""
        stretch = np.sqrt(weights)
        scale = self.scale * stretch / _typical_distance(self(points) * stretch)
        return replace(self, scale=scale.astype(np.float32))


def plain_view(points: np.ndarray) -> View:
    ones = np.ones(points.shape[1], np.float32)
    return View(points.mean(axis=0), ones).weighted(ones, points)


def tamed_view(points: np.ndarray) -> View:
    """Each column keeps its spread, but a skewed one no longer spends it all on a few rows."""
    median = np.median(points, axis=0)
    deviation = np.abs(points - median).mean(axis=0)
    bend = np.stack([median, np.where(deviation > 1e-6, deviation, 1)])
    columns = _bent(points, bend)
    view = View(columns.mean(axis=0), np.ones_like(median), bend)
    return view.weighted((points.var(axis=0) + 1e-9) / (columns.var(axis=0) + 1e-9), points)


def explained(columns: np.ndarray, origins: tuple[str, ...]) -> np.ndarray:
    """R²: how much of each centred column the others explain. Noise explains nothing."""
    n, d = columns.shape
    unit = columns / (np.linalg.norm(columns, axis=0) + 1e-12)
    precision = np.linalg.inv(unit.T @ unit + 1e-3 * np.eye(d))
    # The levels of one category explain each other, which must not count.
    codes = np.unique(origins, return_inverse=True)[1] if len(origins) == d else np.arange(d)
    unexplained = np.diag(np.linalg.inv(precision * (codes[:, None] == codes)))
    others = d - np.bincount(codes)[codes]
    return np.clip(1 - unexplained * n / np.maximum(n - others, 1), 0, 1)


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


def indicators(groups: np.ndarray, count: int | None = None) -> np.ndarray:
    """Ĝ: a column for each group."""
    matrix = np.zeros((len(groups), count or groups.max(initial=-1) + 1), np.float32)
    matrix[np.arange(len(groups)), groups] = 1
    return matrix


def _typical_distance(points: np.ndarray) -> float:
    """The median distance between rows that differ, from rows in random order."""
    gaps = np.concatenate([points[step:] - points[:-step] for step in (1, 2, 3)])
    lengths = np.linalg.norm(gaps, axis=1)
    lengths = lengths[lengths > 1e-6 * lengths.max(initial=0)]
    return float(np.median(lengths)) if len(lengths) else 1.0


def _bent(points: np.ndarray, bend: np.ndarray | None) -> np.ndarray:
    return points if bend is None else np.arcsinh((points - bend[0]) / bend[1])
