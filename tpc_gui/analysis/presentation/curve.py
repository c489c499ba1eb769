"""Lines against one x. How they look is settled here, so that the screen and a file agree."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

import numpy as np

from tpc_gui.data.wording import shortened
from tpc_gui.scheme import ACCENT, SECOND

COLOURS = (
    *(ACCENT, SECOND, "#1fa07a", "#cc79a7", "#8d62d9", "#d6453d"),
    *("#38b6d8", "#9aa11f", "#9c6b45", "#d63aa8", "#6b7f99", "#62bd4a"),
)
SHAPES = "●■▲◆▼"
"""With the colours, they keep lines apart in grey print and for colour-blind eyes."""
BAND_OPACITY = 0.16
MOST_DOTS = 40
NAME_LENGTH = 60
MOST_TICKS = 7


class Mark(NamedTuple):
    x: float
    words: str
    """Such as "s = 30"."""


class Scale(NamedTuple):
    """An axis, in the places that `Curve.place` gives."""

    low: float
    high: float
    ticks: dict[float, str]

    def fitting(self, room: float, line: float) -> dict[float, str]:
        """The ticks, or every second or third, so that each has a line's height."""
        step = math.ceil(len(self.ticks) * line / max(room, 1))
        return dict(list(self.ticks.items())[:: max(step, 1)])


class Trace(NamedTuple):
    """A line, ready to draw."""

    name: str
    colour: str
    shape: str
    x: np.ndarray
    y: np.ndarray
    joined: bool
    dotted: np.ndarray
    """Which points get the shape."""
    bands: list[tuple[np.ndarray, np.ndarray, np.ndarray]]
    """The x, low and high of each unbroken stretch. One of a single point is drawn as a bar."""


@dataclass(frozen=True, eq=False)
class Curve:
    title: str
    x_label: str
    y_label: str
    x: np.ndarray
    """Ascending. With `x_names`, 0, 1, 2…"""
    lines: Mapping[str, np.ndarray]
    """NaN where there is no value."""
    mark: Mark | None = None
    bands: Mapping[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    """The low and high ends of the error, for any of the lines."""
    log_x: bool = False
    x_names: tuple[str, ...] = ()
    """A name for each x. Named places have no order, so their points are not joined."""
    percent: bool = False
    """Whether the values are shares, to be labelled as percentages."""

    def place(self, x: np.ndarray | float) -> np.ndarray:
        """Where an x lies along the axis. A log axis has no place for 0."""
        values = np.asarray(x, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.log_x else values

    def nearest(self, place: float) -> float:
        return float(self.x[np.nan_to_num(abs(self.place(self.x) - place), nan=np.inf).argmin()])

    def traces(self) -> Iterator[Trace]:
        joined = not self.x_names
        looks = zip(self.lines.items(), cycle(COLOURS), cycle(SHAPES))
        for index, ((name, values), colour, shape) in enumerate(looks):
            x, y = self.place(self.x), np.asarray(values, float)
            if not joined:  # Side by side, so that their bars do not cover each other.
                x = x + (index - (len(self.lines) - 1) / 2) * min(0.12, 0.7 / len(self.lines))
            known = np.isfinite(x + y)
            beside = np.pad(known, 1)
            dotted = known & ((known.sum() <= MOST_DOTS) | ~(beside[:-2] | beside[2:]))
            bands = []
            if name in self.bands:
                low, high = np.asarray(self.bands[name], float)
                at = np.flatnonzero(np.isfinite(x + low + high))
                runs = np.split(at, np.flatnonzero(np.diff(at) > joined) + 1)
                bands = [(x[run], low[run], high[run]) for run in runs if len(run)]
            yield Trace(shortened(name, NAME_LENGTH), colour, shape, x, y, joined, dotted, bands)

    @property
    def across(self) -> Scale:
        if self.x_names:
            names = (shortened(name, NAME_LENGTH // 2) for name in self.x_names)
            return Scale(-0.5, len(self.x) - 0.5, dict(enumerate(names)))
        values = np.append(self.x, self.mark.x if self.mark else [])
        low, high = _extent(self.place(values))
        if self.log_x:
            ticks = _decades(10**low, 10**high)
        else:
            ticks = round_numbers(low, high, 1 if np.all(values == values.round()) else 0)
        return Scale(low, high, {float(self.place(x)): f"{x:z,.10g}" for x in ticks})

    @property
    def up(self) -> Scale:
        ends = (end for band in self.bands.values() for end in band)
        low, high = _extent(np.concatenate([[0], *self.lines.values(), *ends]))
        unit, sign = (100, "%") if self.percent else (1, "")
        ticks = round_numbers(low, high)
        return Scale(low, high, {y: f"{y * unit:z,.10g}{sign}" for y in ticks})


def _extent(values: np.ndarray) -> tuple[float, float]:
    """With room for the dots at its ends."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    if low == high:
        low, high = (low - 1, high + 1) if low else (0, 1)
    return low - 0.04 * (high - low), high + 0.04 * (high - low)


def round_numbers(low: float, high: float, least_step: float = 0) -> list[float]:
    rough = max((high - low) / MOST_TICKS, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(k * power for k in (1, 2, 5, 10) if k * power >= rough)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _decades(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [x for power in powers for k in leads if low <= (x := k * 10.0**power) <= high]
        if len(ticks) <= MOST_TICKS:
            break
    return ticks if len(ticks) > 2 else round_numbers(low, high)
