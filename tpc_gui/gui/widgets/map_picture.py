"""The map's dots as pixels. Nothing here touches a widget, so a worker can do it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from tpc_gui.analysis.presentation.colouring import Colouring, rgb
from tpc_gui.analysis.presentation.dots import GREYED, MOST_DOTS, SOLID, dot_radius
from tpc_gui.analysis.presentation.map_names import MapName
from tpc_gui.core.progress import Progress
from tpc_gui.palette import NEUTRAL

Namer = Callable[[np.ndarray, np.ndarray, np.ndarray | None], list[MapName]]
"""Gives the groups' names, for the points, the rows in sight and the selection."""


class MapPicture(NamedTuple):
    pixels: np.ndarray
    area: QRectF
    rows: np.ndarray
    """Those that have a dot."""
    names: list[MapName]


@dataclass(frozen=True, eq=False)
class Sight:
    """What a view is to show, and its size."""

    points: np.ndarray
    colouring: Colouring | None
    selection: np.ndarray | None
    namer: Namer | None
    area: QRectF
    width: int
    height: int
    pixel_ratio: float

    def picture(self, progress: Progress) -> MapPicture:
        points, area, ratio = self.points, self.area, self.pixel_ratio
        width, height = (max(1, round(side * ratio)) for side in (self.width, self.height))
        rows = np.flatnonzero(in_area(points, area))
        progress("", 0.0)
        names = self.namer(points, rows, self.selection) if self.namer else []
        layers = [(rows, self.colouring)]
        if self.selection is not None and len(rows):
            chosen = self.selection[rows]
            layers = [(rows[~chosen], None), (rows[chosen], self.colouring)]
        canvas = _Canvas(width, height, ratio * dot_radius(self.width * self.height, len(rows)))
        drawn: list[np.ndarray] = []
        for layer, colouring in layers:
            progress("", 0.0)
            drawn.append(layer := _thinned(layer, MOST_DOTS // len(layers)))
            x = (points[layer, 0] - area.left()) * (width / area.width())
            y = (-points[layer, 1] - area.top()) * (height / area.height())
            colours = colouring.of(layer) if colouring else rgb([NEUTRAL])
            canvas.stamp(x, y, colours, SOLID if len(drawn) == len(layers) else GREYED)
        return MapPicture(canvas.pixels, area, np.concatenate(drawn), names)


def in_area(points: np.ndarray, area: QRectF) -> np.ndarray:
    """An area's y grows downwards, and that of the points upwards."""
    x, y = points.T
    return (x >= area.left()) & (x < area.right()) & (y <= -area.top()) & (y > -area.bottom())


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """In random order, or a file sorted by class would always have one class on top."""
    random = np.random.default_rng(0)
    return random.permutation(rows) if len(rows) <= most else random.choice(rows, most)


class _Canvas:
    """Dots written straight into an array: a graphics item for each would take seconds."""

    def __init__(self, width: int, height: int, radius: float) -> None:
        self._margin = margin = int(radius) + 2
        self._padded = np.zeros((height + 2 * margin, width + 2 * margin, 4), np.uint8)
        down, across = np.mgrid[1 - margin : margin, 1 - margin : margin].reshape(2, -1)
        self._offsets = down * self._padded.shape[1] + across
        self._cover = np.clip(radius + 0.5 - np.hypot(down, across), 0, 1)
        self.pixels = self._padded[margin:-margin, margin:-margin]

    def stamp(self, x: np.ndarray, y: np.ndarray, colours: np.ndarray, opacity: int) -> None:
        height, width, _ = self.pixels.shape
        x, y = x.clip(0, width - 1).astype(np.intp), y.clip(0, height - 1).astype(np.intp)
        centres = (y + self._margin) * self._padded.shape[1] + x + self._margin
        packed = colours.astype("<u4") @ np.array([1, 1 << 8, 1 << 16], "<u4")
        flat = self._padded.view("<u4").reshape(-1)
        # Soft rims first, so that they never cut holes in other dots.
        for part in ((self._cover > 0.1) & (self._cover < 0.7), self._cover >= 0.7):
            alpha = (self._cover[part] * opacity).astype("<u4") << 24
            flat[centres[:, None] + self._offsets[part]] = packed[:, None] | alpha
