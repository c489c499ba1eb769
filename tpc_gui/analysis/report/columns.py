"""The columns that groups can be counted by, and their values as a few levels."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.kinds.duration import DURATION
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import quote

MOST_LEVELS = 9
BINS = 5
MOST_EVIDENT = 6
STOCK_PHRASES = 50
"""A text column that repeats no more than these was chosen from a list."""
BLANK = "(blank)"
TIME_UNITS = {" days": 86_400, " h": 3_600, " min": 60}


class Levels(NamedTuple):
    codes: np.ndarray
    """For each row, a position among the labels."""
    labels: list[str]


def refusal(column: Column) -> str | None:
    """Why groups cannot be counted by this column."""
    kind = kind_of(column)
    if not kind.rich or (kind is TEXT and _repeats(column, STOCK_PHRASES)):
        return None
    what = "free text" if kind is TEXT else "pictures"
    return f"{quote(column.name)} holds {what}, so too few rows share a value to be counted by it."


def evident(dataset: Dataset) -> list[Column]:
    """Those that describe the rows: the dates, and the categories that are not compared."""

    def describes(column: Column) -> bool:
        if kind_of(column) is DATE and column.role not in ("id", "truth"):
            return bool(np.fmin.reduce(column.values) < np.fmax.reduce(column.values))
        if column.role not in ("describing", "ignored"):
            return False
        several = len(column.levels or ()) > 1 and _repeats(column, dataset.n)
        return bool(column.steps) or (kind_of(column).family == CATEGORY.name and several)

    return list(filter(describes, dataset.columns))[:MOST_EVIDENT]


def levels(column: Column) -> Levels:
    """Blanks come last, if there are any."""
    known = ~np.isnan(column.values) if column.levels is None else column.values >= 0
    found = (_of_numbers if column.levels is None else _of_words)(column, np.flatnonzero(known))
    codes = np.full(len(known), len(found.labels))
    codes[known] = found.codes
    return Levels(codes, found.labels + [BLANK] * (not known.all()))


def _repeats(column: Column, most: int) -> bool:
    return len(column.levels or ()) <= min(most, (len(column.values) - column.missing) / 2)


def _of_words(column: Column, rows: np.ndarray) -> Levels:
    """The commonest first, and the rare ones together."""
    assert column.levels is not None
    counts = np.bincount(column.values[rows])
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    shown = order if len(order) <= MOST_LEVELS else order[: MOST_LEVELS - 1]
    places = np.full(len(counts), len(shown))
    places[shown] = np.arange(len(shown))
    other = [f"({len(order) - len(shown):,} others)"] * (len(order) > len(shown))
    return Levels(places[column.values[rows]], column.levels.take(shown).to_pylist() + other)


def _of_numbers(column: Column, rows: np.ndarray) -> Levels:
    values = column.values[rows]
    distinct, first, counts = np.unique(values, return_index=True, return_counts=True)
    if len(distinct) <= MOST_LEVELS or column.steps:
        typed = [cell.strip() for cell in column.cells(rows[first])]
        return Levels(np.searchsorted(distinct, values), typed)
    unit, size = _time_unit(values) if kind_of(column) is DURATION else ("", 1)
    edges, whole = _edges(distinct / size, counts), not (distinct / size % 1).any()

    def between(low: float, high: float) -> str:
        if not whole:
            return f"{_plain(low)} to under {_plain(high)}"
        return _plain(low) if high == low + 1 else f"{_plain(low)} to {_plain(high - 1)}"

    inner = [between(low, high) + unit for low, high in pairwise(edges)]
    labels = [f"under {_plain(edges[0])}{unit}", *inner, f"{_plain(edges[-1])}{unit} or more"]
    return Levels(np.searchsorted(edges, values / size, side="right"), labels)


def _time_unit(seconds: np.ndarray) -> tuple[str, int]:
    """The largest of which a usual duration has a few."""
    usual = np.median(np.abs(seconds))
    return next((unit for unit in TIME_UNITS.items() if usual >= 3 * unit[1]), (" s", 1))


def _edges(distinct: np.ndarray, counts: np.ndarray) -> list[float]:
    """Round numbers near the quantiles, so that no wild value or long tail empties the bins."""
    # By the roots of the counts, or one very common value would take up every quantile.
    weights = np.sqrt(counts).cumsum()
    at = np.searchsorted(weights, weights[-1] * np.arange(1, BINS) / BINS, side="right")
    last = len(distinct) - 1
    marks = distinct[np.unique([0, *at.clip(1, last - 1), last])].astype(float)
    # Rounding moves a mark by half its step at most, so none reaches the mark beside it.
    room = 1.5 * np.minimum(np.diff(marks)[:-1], np.diff(marks)[1:])
    edges = []
    for mark, gap in zip(marks[1:-1].tolist(), room.tolist(), strict=True):
        power = int(np.floor(np.log10(gap)))
        step = 10.0**power * (5 if gap >= 5 * 10.0**power else 1)
        edges.append(round(round(mark / step) * step, -power))
    return sorted(set(edges))


def _plain(value: float) -> str:
    """With no comma in what may be a year."""
    return f"{value + 0.0:{',' if abs(value) >= 10_000 else ''}.15g}"
