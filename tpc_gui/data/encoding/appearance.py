"""What a picture looks like, as numbers: its layout, its edges and its colours."""

import numpy as np
from PIL import Image

from tpc_gui.data.encoding.picture_files import Scale, upright

SIDE = 32
DIRECTIONS = 8
SHADES = 4
EDGE_CELLS = 8
EDGE_WEIGHT = 2


class Appearance:
    shape = (SIDE, SIDE, 3)
    dtype = np.dtype(np.uint8)
    identity = f"miniature {shape}"

    def summary(self, path: str, scale: Scale) -> bytes:
        """The picture squeezed into a small square. Empty if it cannot be read."""
        picture = upright(path, 4 * SIDE, scale, shrink=True)
        return picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC).tobytes() if picture else b""

    def describe(self, miniatures: np.ndarray) -> np.ndarray:
        """A row for each SIDE × SIDE RGB miniature."""
        red, green, blue = np.moveaxis(miniatures.astype(np.float32) / 255, -1, 0)
        light = (red + green + blue) / 3
        hues = [red - green, (red + green) / 2 - blue]
        # The divisors give each part a length of about 1, as the histograms have.
        layout = [_pooled(light, 16) / 8, *(_pooled(hue, 4) / 4 for hue in hues)]
        return np.hstack(
            [*layout, EDGE_WEIGHT * _edges(light), _colours(miniatures)], dtype=np.float32
        )


def _pooled(plane: np.ndarray, cells: int) -> np.ndarray:
    size = SIDE // cells
    return plane.reshape(-1, cells, size, cells, size).mean(axis=(2, 4)).reshape(len(plane), -1)


def _edges(light: np.ndarray) -> np.ndarray:
    """A histogram of gradient directions in each cell of a grid."""
    down, across = np.gradient(light, axis=(1, 2))
    strength = np.hypot(down, across)
    direction = np.arctan2(down, across) * np.float32(DIRECTIONS / np.pi)
    lower = np.floor(direction)
    cell = np.arange(SIDE) * EDGE_CELLS // SIDE
    first_bin = (cell[:, None] * EDGE_CELLS + cell) * DIRECTIONS
    bins = EDGE_CELLS**2 * DIRECTIONS
    # An edge is shared between the two nearest directions, so a slight turn changes little.
    share = direction - lower
    totals = sum(
        _histograms(first_bin + (lower.astype(int) + step) % DIRECTIONS, bins, strength * part)
        for step, part in enumerate([1 - share, share])
    )
    # The added 1 keeps the noise of a blank picture from counting as its edges.
    return np.sqrt(totals / (np.sum(totals, axis=1, keepdims=True) + 1))


def _colours(miniatures: np.ndarray) -> np.ndarray:
    shades = miniatures // (256 // SHADES)
    colour = (shades[..., 0] * SHADES + shades[..., 1]) * SHADES + shades[..., 2]
    return np.sqrt(_histograms(colour, SHADES**3, np.ones(colour.shape)) / SIDE**2)


def _histograms(bins: np.ndarray, count: int, weights: np.ndarray) -> np.ndarray:
    offsets = np.arange(len(bins))[:, None, None] * count
    totals = np.bincount((bins + offsets).ravel(), weights.ravel(), len(bins) * count)
    return totals.reshape(-1, count)
