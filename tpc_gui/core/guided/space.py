"""The data as the guided method sees it: what stays the same whatever the answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tpc_gui.core.features import Features
from tpc_gui.core.guided.kernel import Rows
from tpc_gui.core.guided.views import View, ranked_view
from tpc_gui.core.spectrum import Spectrum

POOL = 1500
REFERENCE = 1000
MOST_RANKED_COLUMNS = 150


@dataclass(frozen=True, eq=False)
class Space:
    features: Features
    spectrum: Spectrum
    s: int
    uses_points: bool
    seed: int

    def points(self, rows: np.ndarray | slice) -> np.ndarray:
        if self.features.points is None or not self.uses_points:
            return np.empty((self.features.n, 0), np.float32)[rows]
        return self.features.points[rows]

    def at(self, rows: np.ndarray) -> Rows:
        vectors = self.spectrum.at(self.features, rows) if len(rows) else self.spectrum.vectors[:0]
        return Rows(vectors[:, : self.s].astype(np.float32), self.points(rows))

    def draw(self, count: int, draw: int) -> np.ndarray:
        """Landmarks in random order."""
        random = np.random.default_rng([self.seed, draw])
        return random.permutation(self.spectrum.landmarks)[:count]

    def pool(self, draw: int) -> np.ndarray:
        """Rows to choose questions from: a uniform draw, and rows that it could easily miss."""
        rows = self.draw(POOL, draw)
        return np.concatenate([rows, np.setdiff1d(self._peaks, rows)])

    @cached_property
    def reference(self) -> Rows:
        """Rows on which the kernels are centred and scaled."""
        return self.at(self.draw(REFERENCE, 0))

    @cached_property
    def plain(self) -> View:
        return View.of(self.reference.points)

    @cached_property
    def ranked(self) -> View | None:
        points = self.reference.points
        return ranked_view(points) if points.shape[1] <= MOST_RANKED_COLUMNS else None

    @cached_property
    def gains(self) -> tuple[np.ndarray, np.ndarray]:
        """Weights for the eigenvectors: a soft cut-off, and a softer one for finer detail."""
        values = self.spectrum.values[: self.s]
        if self.spectrum.normalised:
            smooth = 1 / (1.01 - np.minimum(values, 1))
        else:
            smooth = np.sqrt(np.maximum(values, 0))
        variances = self.spectrum.vectors[:, : self.s].var(axis=0)

        def unit(gains: np.ndarray) -> np.ndarray:
            total = gains**2 @ variances
            return (gains / np.sqrt(total) if total > 1e-12 else 0 * gains).astype(np.float32)

        return unit(smooth), unit(np.sqrt(smooth))

    @cached_property
    def _peaks(self) -> np.ndarray:
        # A small group that lies apart has an eigenvector of its own.
        return self.spectrum.landmarks[np.abs(self.spectrum.vectors[:, : self.s]).argmax(axis=0)]
