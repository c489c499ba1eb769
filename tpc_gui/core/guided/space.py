"""The data as the guided method sees it: what stays the same whatever the answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tpc_gui.core.features import Features
from tpc_gui.core.guided.kernel import Basis, Blend, Inputs
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import View, explained, plain_view, tamed_view
from tpc_gui.core.spectrum.compute import Spectrum

POOL = 1500
REFERENCE = 1000
SPARE_INDUCING = 100
PROBES = 500


@dataclass(frozen=True, eq=False)
class Space:
    features: Features
    spectrum: Spectrum
    s: int
    uses_points: bool
    """Whether kernels on the columns may join the spectrum."""
    seed: int

    @classmethod
    def of(
        cls, features: Features, spectrum: Spectrum, learn_kernel: bool, s: int | None, seed: int
    ) -> "Space":
        uses_points = learn_kernel and s is None and features.points is not None
        count = len(spectrum.values)
        return cls(features, spectrum, min(s or count, count), uses_points, seed)

    def points(self, rows: np.ndarray | slice) -> np.ndarray:
        return self._points[rows]

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """All the eigenvectors at some rows. Landmarks are looked up, which is much quicker."""
        landmarks = self.spectrum.landmarks
        places = np.minimum(np.searchsorted(landmarks, rows), len(landmarks) - 1)
        vectors, others = self.spectrum.vectors[places], landmarks[places] != rows
        if others.any():
            vectors[others] = self.spectrum.at(self.features, rows[others])
        return vectors.astype(np.float32, copy=False)

    def at(self, rows: np.ndarray) -> Inputs:
        return Inputs(self.vectors(rows)[:, : self.s], self.points(rows))

    def distinct_rows(self, besides: np.ndarray) -> np.ndarray:
        """One of each set of identical rows, but for the sets that hold a row of `besides`."""
        twins = self.features.twins
        wanted = twins == np.arange(len(twins))
        wanted[twins[besides]] = False
        return np.flatnonzero(wanted)

    def pool(self, draw: int) -> np.ndarray:
        """Rows to choose questions from: a uniform draw, and rows that it could easily miss."""
        rows = self._draw(POOL, draw)
        return np.concatenate([rows, np.setdiff1d(self._peaks, rows)])

    def regression(
        self, blend: Blend, members: Inputs, pool: np.ndarray, most_inducing: int
    ) -> tuple[Basis, Ridge]:
        inducing = np.vstack([members.points, self.reference.points[:SPARE_INDUCING]])
        basis = Basis.of(blend, inducing[:most_inducing], self.reference[:300])
        return basis, Ridge.fit(*basis(members), *basis(self.at(pool)))

    @cached_property
    def reference(self) -> Inputs:
        """Rows on which the kernels are centred and scaled."""
        return self.at(self._draw(REFERENCE, 0))

    @cached_property
    def probes(self) -> np.ndarray:
        """Rows in random order. No pool is drawn after a single answer, so these are their own."""
        return self._draw(PROBES, 1)

    @cached_property
    def views(self) -> dict[str, View]:
        if not self.uses_points:
            return {}
        points = self.reference.points
        tamed = tamed_view(points)
        shared = tamed.weighted(
            explained(tamed(points), self.features.origins) + TUNING.explained_floor, points
        )
        return {"plain": plain_view(points), "tamed": tamed, "shared": shared}

    @cached_property
    def gains(self) -> dict[str, np.ndarray]:
        """Weights for the eigenvectors: a soft cut-off, and a softer one for finer detail."""
        values = self.spectrum.values[: self.s]
        if self.spectrum.normalised:
            smooth = 1 / (1 + TUNING.spectral_shift - np.minimum(values, 1))
        else:
            smooth = np.sqrt(np.maximum(values, 0) / max(np.abs(values).max(), 1e-300))
        vectors = self.vectors(np.sort(self._draw(20_000, 0)))[:, : self.s]
        variances = vectors.var(axis=0, dtype=float)
        # The constant vector may have a huge eigenvalue, which must not magnify its rounding.
        smooth = smooth * (variances > 1e-6 / len(self.spectrum.landmarks))

        def unit(gains: np.ndarray) -> np.ndarray:
            return (gains / (np.sqrt(gains**2 @ variances) or 1)).astype(np.float32)

        return {"smooth": unit(smooth), "rough": unit(np.sqrt(smooth))}

    @cached_property
    def context(self) -> np.ndarray | None:
        """In a network with columns, each row's columns averaged with those of its neighbours."""
        points, links = self.features.points, self.features.similarity
        if not self.uses_points or points is None or not sparse.issparse(links):
            return None
        return (points + _average(links, points, points)) / 2

    @cached_property
    def _points(self) -> np.ndarray:
        if not self.uses_points:
            return np.empty((self.features.n, 0), np.float32)
        return with_neighbours(self.features, self.context)

    @cached_property
    def _peaks(self) -> np.ndarray:
        # A small group that lies apart has an eigenvector of its own.
        vectors = self.spectrum.vectors[:, : self.s]
        return self.spectrum.landmarks[[np.abs(vector).argmax() for vector in vectors.T]]

    def _draw(self, count: int, draw: int) -> np.ndarray:
        """Landmarks in random order."""
        landmarks = self.spectrum.landmarks
        random = np.random.default_rng([self.seed, draw])
        return random.choice(landmarks, min(count, len(landmarks)), replace=False)


def with_neighbours(features: Features, context: np.ndarray | None) -> np.ndarray:
    """The rows' points. In a network, linked rows tend to be alike, so they have a say too."""
    points = features.points
    if points is None:
        return np.empty((features.n, 0), np.float32)
    if context is None:
        return points
    return TUNING.own_columns * points + (1 - TUNING.own_columns) * _average(
        features.similarity, context, points
    )


def _average(links: sparse.csr_array, values: np.ndarray, unlinked: np.ndarray) -> np.ndarray:
    """The mean of `values` over each row's neighbours."""
    weights = sparse.csr_array(links).maximum(0)
    degrees = weights.sum(axis=1)
    shares = (sparse.diags_array(1 / np.where(degrees > 0, degrees, 1)) @ weights).astype(
        np.float32
    )
    return np.where(degrees[:, None] > 0, shares @ values, unlinked)
