"""Where the groups are clouds of about one shape, the rows themselves fix the borders."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.chances import sharpness
from tpc_gui.core.guided.extension import Extension
from tpc_gui.core.guided.kernel import InducingPoints, Scorer, Term
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.views import View, indicators
from tpc_gui.core.parallel import run_all, slices
from tpc_gui.core.progress import Progress

STEP = "Extending"
ROUNDS = 10
CHUNK = 10_000
DRIFT = 0.002
"""Centres that still move are melting together: the person's border runs through one cloud."""
LEAD = 2.0
"""Standard errors by which the mixture must place the sample better than the kernel does."""


@dataclass(frozen=True, eq=False)
class Mixture:
    sizes: np.ndarray
    centres: np.ndarray
    precision: np.ndarray

    @classmethod
    def of(cls, sizes: np.ndarray, sums: np.ndarray, scatter: np.ndarray) -> "Mixture":
        sizes = sizes + 1e-3
        centres = sums / sizes[:, None]
        within = (scatter - (centres.T * sizes) @ centres) / sizes.sum()
        ridge = (1e-4 * within.diagonal().mean() + 1e-12) * np.eye(len(within))
        return cls(sizes, centres, np.linalg.inv(within + ridge))

    @property
    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds are `points @ slopes + offset`."""
        slopes = self.precision @ self.centres.T
        offset = np.log(self.sizes / self.sizes.sum()) - (self.centres.T * slopes).sum(axis=0) / 2
        return slopes.astype(np.float32), offset.astype(np.float32)

    def chances(self, points: np.ndarray) -> np.ndarray:
        slopes, offset = self.lines
        odds = points @ slopes + offset
        # The floor keeps clear of subnormal numbers, which are very slow.
        return softmax(np.maximum(odds, odds.max(axis=1, keepdims=True) - 30), axis=1)

    def drift_from(self, other: "Mixture") -> float:
        """How far the centres have moved, in standard deviations, for the mean row."""
        steps = self.centres - other.centres
        lengths = np.sqrt(np.einsum("ij,ij->i", steps @ self.precision, steps))
        return float(lengths @ self.sizes / self.sizes.sum())


def refined(space: Space, extension: Extension, progress: Progress) -> Extension:
    """With a mixture's scores, if it comes to rest and foretells the answers. Else as it is.

    Only data with more rows than landmarks has enough that the kernel's fit never sees.
    """
    landmarks, fit, r = space.spectrum.landmarks, extension.regression, len(extension.scorer.offset)
    plenty = space.uses_points and len(landmarks) < space.features.n
    if not plenty or len(extension.seeds) or r < 2:
        return extension
    reference = space.reference
    view = View(reference.points.mean(axis=0), np.ones(reference.points.shape[1], np.float32))
    points = view(space.points(landmarks))
    sample, scatter = view(space.points(extension.rows)), (points.T @ points).astype(float)

    starts = np.concatenate([extension.scorer(reference).argmax(axis=1), extension.groups])
    first = np.vstack([view(reference.points), sample])
    mixture = Mixture.of(*_sums(first, indicators(starts, r)))
    for _ in range(ROUNDS):
        progress(STEP, 0.0)
        before, chances = mixture, mixture.chances(points)
        mixture = Mixture.of(chances.sum(axis=0), chances.T @ points, scatter)
    if mixture.drift_from(before) > DRIFT:
        return extension

    shared = np.bincount(fit.groups)[fit.groups] > 1
    ours = (mixture.chances(sample).argmax(axis=1) == fit.groups)[shared]
    theirs = (fit.left_out.argmax(axis=1) == fit.groups)[shared]
    if ours.sum() - theirs.sum() <= LEAD * np.sqrt(np.count_nonzero(ours != theirs)):
        return extension

    def summed(rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        seen = view(space.points(rows))
        return _sums(seen, mixture.chances(seen))

    parts = run_all(summed, slices(space.features.n, CHUNK), progress, STEP)
    slopes, offset = Mixture.of(*(np.sum(x, axis=0) for x in zip(*parts, strict=True))).lines
    scorer = Scorer(
        np.zeros_like(extension.scorer.on_vectors),
        InducingPoints((Term(view, "linear"),), (slopes.T,)),
        np.eye(r, dtype=np.float32) / sharpness(r),
        offset / sharpness(r),
    )
    return replace(extension, scorer=scorer)


def _sums(points: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sums, scatter = chances.T @ points, points.T @ points
    return chances.sum(axis=0, dtype=float), sums.astype(float), scatter.astype(float)
