"""Curves as they are drawn: one, a few together, or a group's mean and band."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageDraw

from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.kind import RowKind

BAND = (0.1, 0.9)
LEGEND = "The line is the mean, the band holds 8 in 10 of the curves, and the dashes are the rest."
INK = (59, 118, 232, 255)
"""Legible on a light page and on a dark one."""
JUDGED_CURVES = 300
FINER = 3
"""Pillow draws no smooth lines, so they are drawn larger and shrunk."""


class Trace(NamedTuple):
    layout: CurveLayout
    lines: np.ndarray
    """Curves × channels × points, with NaN for gaps."""
    limits: np.ndarray
    """Each channel's lowest and highest value. Curves share them, so that levels compare."""
    band: np.ndarray | None = None
    """Two more curves, between which most of a group lies."""
    others: np.ndarray | None = None
    """The mean of the rows outside it."""

    def places(self, curve: np.ndarray, channel: int, width: int) -> Iterator[np.ndarray]:
        """Each unbroken run as points in the unit square, y downwards, for so many pixels."""
        positions, (low, high) = self.layout.positions, self.limits[channel]
        x = (positions - positions[0]) / ((positions[-1] - positions[0]) or 1)
        y = (high - curve[channel]) / (high - low)
        kept = _outline(y, width)
        points = np.column_stack([x[kept], y[kept]])
        for run in np.split(points, np.flatnonzero(np.isnan(points[:, 1]))):
            if len(run := run[~np.isnan(run[:, 1])]):
                yield run

    def area(self, channel: int, width: int) -> np.ndarray:
        """The band's outline, as `places` gives a line."""
        assert self.band is not None
        low, high = (list(self.places(edge, channel, width)) for edge in self.band)
        return np.vstack([np.empty((0, 2)), *low, *(run[::-1] for run in high[::-1])])

    def on_own_scale(self) -> "Trace":
        return self._replace(limits=usual_limits(self.lines, 0))


class Traced(RowKind):
    """The showing of curves, apart from their comparing."""

    rich = True
    form = "curve"

    def __init__(self) -> None:
        self._limits: WeakKeyDictionary[Dataset, np.ndarray] = WeakKeyDictionary()

    @abstractmethod
    def values(self, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
        """Rows × channels × points."""

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[Trace]:
        assert dataset.curves
        yield trace(dataset.curves, self.values(dataset, np.array([row])), self._usual(dataset))

    def portrait(self, dataset: Dataset, rows: np.ndarray, others: np.ndarray) -> Trace:
        assert dataset.curves
        inside, outside = (self.values(dataset, each) for each in (rows, others))
        return mean_and_band(dataset.curves, inside, outside, self._usual(dataset))

    def _usual(self, dataset: Dataset) -> np.ndarray:
        if dataset not in self._limits:
            rows = np.random.default_rng(0).choice(dataset.n, min(dataset.n, JUDGED_CURVES), False)
            self._limits[dataset] = usual_limits(self.values(dataset, np.sort(rows)))
        return self._limits[dataset]


def usual_limits(curves: np.ndarray, spared: float = 0.02) -> np.ndarray:
    """A share `spared` of the curves may reach beyond them, so that one spike flattens none."""
    with warnings.catch_warnings(action="ignore"):  # A curve may be all gaps.
        low = np.nanquantile(np.nanmin(curves, axis=2), spared, axis=0)
        high = np.nanquantile(np.nanmax(curves, axis=2), 1 - spared, axis=0)
    low, high = np.nan_to_num(low), np.nan_to_num(high)
    room = np.where(high > low, 0, np.maximum(np.abs(low), 1))
    return np.column_stack([low - room, high + room])


def trace(layout: CurveLayout, lines: np.ndarray, usual: np.ndarray) -> Trace:
    """On the `usual` limits, widened if it would not fit."""
    low = np.fmin(usual[:, 0], np.fmin.reduce(lines, axis=(0, 2)))
    high = np.fmax(usual[:, 1], np.fmax.reduce(lines, axis=(0, 2)))
    return Trace(layout, lines, np.column_stack([low, high]))


def together(traces: Sequence[Trace]) -> Trace:
    return trace(traces[0].layout, np.concatenate([x.lines for x in traces]), traces[0].limits)


def mean_and_band(
    layout: CurveLayout, curves: np.ndarray, others: np.ndarray, usual: np.ndarray
) -> Trace:
    with warnings.catch_warnings(action="ignore"):  # Where every curve has ended.
        mean, rest = np.nanmean(curves, axis=0), np.nanmean(others, axis=0)
    ranked, last = np.sort(curves, axis=0), np.isfinite(curves).sum(axis=0) - 1  # NaN sorts last.
    places = np.rint(np.multiply.outer(BAND, last.clip(min=0))).astype(np.intp)
    band = np.take_along_axis(ranked, places, axis=0)
    limits = trace(layout, np.stack([mean, rest, *band]), usual).limits
    return Trace(layout, mean[None], limits, band, rest if len(others) else None)


def drawn(shown: Trace, size: int) -> np.ndarray:
    """As RGBA, for thumbnails and workbooks. The channels lie one under another."""
    width, height, channels = FINER * size, FINER * size * 2 // 3, len(shown.limits)
    picture = Image.new("RGBA", (width, height), (*INK[:3], 0))
    pen, lane = ImageDraw.Draw(picture), height / channels
    for channel in range(channels):
        for run in shown.places(shown.lines[0], channel, size):
            points = run * (width - 1, 0.9 * lane) + (0, (channel + 0.05) * lane)
            pen.line(points.ravel().tolist(), INK, FINER + size // 60, "curve")
    return np.array(picture.reduce(FINER))


def _outline(values: np.ndarray, width: int) -> np.ndarray:
    """The places of each pixel's lowest and highest value, so that thinning loses no spike."""
    if (step := len(values) // max(width, 1)) < 3:
        return np.arange(len(values))
    bins = np.pad(values, (0, -len(values) % step), constant_values=np.nan).reshape(-1, step)
    ends = [np.nan_to_num(side * bins, nan=np.inf).argmin(axis=1) for side in (1, -1)]
    return np.unique(np.array(ends) + step * np.arange(len(bins)))
