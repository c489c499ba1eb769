"""The shape of a curve, whatever its level and size, and wherever along it things happen.

Short filters slide along the curve, with their taps drawn apart by various amounts. A shape is the
share of places at which each filter's output exceeds each of a few thresholds. This follows
MiniRocket (Dempster, Schmidt and Webb, KDD 2021), with random weights in place of its fixed ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.parallel import slices

TAPS, DILATIONS, FILTERS, THRESHOLDS = 9, 8, 32, 3
"""There are so many filters at each dilation, and so many thresholds for each filter."""
FAINTEST = 1e-4
"""A threshold nearer to 0 would count the rounding errors along a flat stretch."""
CACHED_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Filters:
    dilations: np.ndarray
    weights: np.ndarray
    """Dilations × filters × the taps of one channel after another."""
    thresholds: np.ndarray
    """Dilations × thresholds × filters."""

    def apply(self, curves: np.ndarray) -> np.ndarray:
        """A row of shares for each of the curves, which are rows × channels × points."""
        n, channels, length = curves.shape
        counts = np.empty((n, *self.thresholds.shape), np.float32)
        for rows in slices(n, CACHED_CELLS // (length * max(FILTERS, channels * TAPS))):
            for at, outputs in enumerate(_outputs(curves[rows], self.dilations, self.weights)):
                for which, thresholds in enumerate(self.thresholds[at]):
                    # Summing packed bits is several times quicker than summing booleans.
                    above = np.packbits(outputs > thresholds[:, None], axis=2)
                    counts[rows, at, which] = np.bitwise_count(above).sum(axis=2, dtype=np.uint32)
        return counts.reshape(n, -1) / length


def fit_filters(curves: np.ndarray) -> Filters:
    """Each threshold is a random quantile of its filter's outputs on these few curves."""
    random, (_, channels, length) = np.random.default_rng(0), curves.shape
    dilations = np.geomspace(1, max(1, (length - 1) / (TAPS - 1)), DILATIONS).astype(int)
    weights = np.array([_weights(random, channels) for _ in dilations], np.float32)
    thresholds = []
    for outputs in _outputs(curves, dilations, weights):
        ranked = np.sort(outputs.transpose(1, 0, 2).reshape(FILTERS, -1))
        ranks = random.integers(ranked.shape[1], size=(THRESHOLDS, FILTERS))
        thresholds.append(ranked[np.arange(FILTERS), ranks])
    clear = np.copysign(np.maximum(np.abs(thresholds), FAINTEST), thresholds)
    return Filters(dilations, weights, clear)


def _weights(random: np.random.Generator, channels: int) -> np.ndarray:
    """All are blind to the level, two in three to the slope too, and one to a bend as well.

    Slopes are so much larger than finer detail that they would otherwise be all that is seen.
    """
    polynomials = np.linalg.qr(np.vander(np.linspace(-1, 1, TAPS), increasing=True))[0]
    seen = np.arange(TAPS) > np.arange(FILTERS)[:, None, None] % 3
    weights = (random.standard_normal((FILTERS, channels, TAPS)) * seen) @ polynomials.T
    # Each reads one channel, and some read more, to see how channels move together.
    own = random.permutation(max(FILTERS, channels))[:FILTERS, None] % channels
    read = (own == np.arange(channels)) | (random.random((FILTERS, channels)) < 0.5 / channels)
    return (weights * read[..., None]).reshape(FILTERS, -1)


def _outputs(
    curves: np.ndarray, dilations: np.ndarray, weights: np.ndarray
) -> Iterator[np.ndarray]:
    """For each dilation, rows × filters × points."""
    n, _, length = curves.shape
    scaled = (curves - curves.mean(axis=2, keepdims=True)) / sizes(curves)[..., None]
    margin = TAPS // 2 * dilations.max()
    padded = np.pad(scaled.astype(np.float32), ((0, 0), (0, 0), (margin, margin)), "edge")
    for dilation, filters in zip(dilations, weights, strict=True):
        starts = margin + dilation * (np.arange(TAPS) - TAPS // 2)
        taps = np.stack([padded[..., start : start + length] for start in starts], axis=2)
        # A product of its own for each row, so that its rounding is the same in any batch.
        yield filters @ taps.reshape(n, -1, length)


def sizes(curves: np.ndarray) -> np.ndarray:
    """Each curve's standard deviation. A flat one's rounding errors stay far below it."""
    return curves.std(axis=2) + 1e-6 * np.abs(curves[..., 0]) + 1e-12
