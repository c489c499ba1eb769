"""A colour for each row of the map: by cluster, by confidence or by a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.number import NUMBER
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.palette import NEUTRAL, colours

SHADES = 64
NAMED_LEVELS = 20
# From violet through teal to yellow: ordered for colour-blind eyes, and legible on both themes.
RAMP = ("#6a3d9a", "#3f6fb5", "#21a0a0", "#6cc45b", "#e8c520")
DIVERGING = ("#2f62d9", "#6fa8e8", "#b4b8c0", "#f0a860", "#d9481e")


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: np.ndarray
    """Each row's line of `table`. The last line, −1, is for missing values."""
    table: np.ndarray
    """RGB, uint8."""
    legend: dict[str, str]
    title: str = ""
    """What the colours stand for, unless it is the groups."""
    ticks: dict[float, str] = field(default_factory=dict)
    """If `table` is a scale of numbers, the values at places from 0 to 1 along it."""

    def of(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.table[self.codes[rows]]


def rgb(codes: Sequence[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(code[1:])) for code in codes], np.uint8)


def ramp(stops: Sequence[str], shades: int) -> np.ndarray:
    places = np.linspace(0, len(stops) - 1, shades)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in rgb(stops).T]
    return np.column_stack(channels).round().astype(np.uint8)


def by_group(groups: Groups, suggestions: Suggestions | None = None) -> Colouring:
    names = (suggestions or Suggestions()).captions(groups)
    legend = {names[cluster]: groups.colours[cluster] for cluster in groups.order}
    legend |= {SET_ASIDE: NEUTRAL} if groups.aside else {}
    return Colouring(groups.clustering.labels, rgb([*groups.colours, NEUTRAL]), legend)


def by_number(
    values: np.ndarray, label: Callable[[float], str] = NUMBER.label, title: str = ""
) -> Colouring:
    known = np.isfinite(values)
    low, high = np.quantile(values[known], [0.01, 0.99]) if known.any() else (0.0, 0.0)
    shares = np.clip((np.where(known, values, low) - low) / ((high - low) or 1), 0, 1)
    codes = np.where(known, np.round(shares * (SHADES - 1)), -1).astype(np.int8)
    marks = np.linspace(low, high, len(RAMP))
    names = [label(x) for x in marks]
    legend = dict(reversed(dict(zip(names[::-1], RAMP[::-1], strict=True)).items()))
    table = np.vstack([ramp(RAMP, SHADES), rgb([NEUTRAL])])
    if high == low:
        return Colouring(codes, table, {}, title)
    ticks = {RAMP.index(code) / (len(RAMP) - 1): name for name, code in legend.items()}
    return Colouring(codes, table, legend, title, ticks)


def by_pattern(vector: np.ndarray, number: int) -> Colouring:
    """In units of its root mean square, and eased off: it may be all on a few rows."""
    eased = np.tanh(vector / (np.sqrt(np.square(vector, dtype=float).mean()) or 1))
    codes = np.round((eased + 1) / 2 * SHADES).astype(np.int8)
    ticks = {0: "below 0", 0.5: "0", 1: "above 0"}
    legend = dict(zip(ticks.values(), DIVERGING[::2], strict=True))
    table = np.vstack([ramp(DIVERGING, SHADES + 1), rgb([NEUTRAL])])
    return Colouring(codes, table, legend, f"Pattern {number}", ticks)


def by_step(column: Column) -> Colouring:
    steps = column.steps
    table = np.vstack([ramp(RAMP, len(steps)), rgb([NEUTRAL])])
    codes = np.nan_to_num(column.values.round().clip(1, len(steps))).astype(int) - 1
    legend = {step: "#" + bytes(shade).hex() for step, shade in zip(steps, table, strict=False)}
    return Colouring(codes, table, legend, column.name)


def by_column(column: Column) -> Colouring:
    if 0 < len(column.steps) <= NAMED_LEVELS:
        return by_step(column)
    if column.levels is None:
        return by_number(column.values, kind_of(column).label, column.name)
    counts = np.bincount(column.values[column.values >= 0], minlength=len(column.levels))
    commonest = np.argsort(-counts, kind="stable")[:NAMED_LEVELS]
    places = np.full(len(counts) + 1, -1)
    places[commonest] = np.arange(len(commonest))
    names = column.levels.take(commonest).to_pylist()
    legend = dict(zip(names, colours(), strict=False))
    return Colouring(places[column.values], rgb([*legend.values(), NEUTRAL]), legend, column.name)
