"""A colour for each row of the map: by cluster, by confidence or by a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.number import NUMBER
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.palette import NEUTRAL, colours

SHADES = 64
NAMED_LEVELS = 20
# From violet through teal to yellow: ordered for colour-blind eyes, and legible on both themes.
RAMP = ("#6a3d9a", "#3f6fb5", "#21a0a0", "#6cc45b", "#e8c520")


@dataclass(frozen=True, eq=False)
class Colouring:
    codes: np.ndarray
    """Each row's line of `table`. The last line, −1, is for missing values."""
    table: np.ndarray
    """RGB, uint8."""
    legend: dict[str, str]

    def of(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.table[self.codes[rows]]


def rgb(codes: Sequence[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(code[1:])) for code in codes], np.uint8)


def ramp(stops: Sequence[str], shades: int) -> np.ndarray:
    places = np.linspace(0, len(stops) - 1, shades)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in rgb(stops).T]
    return np.column_stack(channels).round().astype(np.uint8)


def by_group(groups: Groups) -> Colouring:
    legend = {groups.names[cluster]: groups.colours[cluster] for cluster in groups.order}
    legend |= {SET_ASIDE: NEUTRAL} if groups.aside else {}
    return Colouring(groups.clustering.labels, rgb([*groups.colours, NEUTRAL]), legend)


def by_number(values: np.ndarray, label: Callable[[float], str] = NUMBER.label) -> Colouring:
    known = np.isfinite(values)
    low, high = np.quantile(values[known], [0.01, 0.99]) if known.any() else (0.0, 0.0)
    shares = np.clip((np.where(known, values, low) - low) / ((high - low) or 1), 0, 1)
    codes = np.where(known, np.round(shares * (SHADES - 1)), -1).astype(np.int8)
    marks = np.linspace(low, high, len(RAMP))
    names = [label(x) for x in marks]
    legend = dict(zip(names[::-1], RAMP[::-1], strict=True))
    table = np.vstack([ramp(RAMP, SHADES), rgb([NEUTRAL])])
    return Colouring(codes, table, dict(reversed(legend.items())) if high > low else {})


def by_column(column: Column) -> Colouring:
    if column.levels is None:
        return by_number(column.values, kind_of(column).label)
    counts = np.bincount(column.values[column.values >= 0], minlength=len(column.levels))
    commonest = np.argsort(-counts, kind="stable")[:NAMED_LEVELS]
    places = np.full(len(counts) + 1, -1)
    places[commonest] = np.arange(len(commonest))
    names = column.levels.take(commonest).to_pylist()
    legend = dict(zip(names, colours(), strict=False))
    return Colouring(places[column.values], rgb([*legend.values(), NEUTRAL]), legend)
