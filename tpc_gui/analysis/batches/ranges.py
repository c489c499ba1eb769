"""Columns whose new values lie far outside the known ones, as after a change of unit."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import sample_rows
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.wording import count, listing, quote

ARRAY = ""
"""In place of a column's name: the largest size of a value in each row of a dense array."""
TAIL = 0.005
"""So that one wild cell among the known ones does not stretch the range."""
MARGIN, DRIFT, SHRINKAGE = 0.25, 0.02, 5
FEWEST, LEAST_SHARE = 3, 0.1
"""Fewer far values than these are outliers, unless the column has no others."""
DESCRIBED = 3


@dataclass(frozen=True)
class Range:
    name: str
    dates: bool
    floor: float
    ceiling: float
    """Values beyond these are far."""
    low: float
    high: float
    """The extremes of the known values that are not."""

    @classmethod
    def of(cls, name: str, dates: bool, values: np.ndarray) -> "Range":
        low, high = np.quantile(values, [TAIL, 1 - TAIL], method="nearest").tolist()
        low, high = (low, high) if low < high else (float(values.min()), float(values.max()))
        # A share of the range, and of the values' own size too: years and time stamps creep on.
        margin = max(MARGIN * (high - low), DRIFT * max(-low, high))
        # In a larger unit amounts shrink towards 0, which may well be within the margin.
        floor = max(low - margin, low / SHRINKAGE if low > 0 else -math.inf)
        ceiling = math.inf if dates else high + margin
        near = values[(values >= floor) & (values <= ceiling)]
        return cls(name, dates, floor, ceiling, float(near.min()), float(near.max()))

    def span(self, low: float, high: float) -> str:
        ends = (DATE.label(end) if self.dates else _figure(end) for end in (low, high))
        return " to ".join(dict.fromkeys(ends))


def known_ranges(dataset: Dataset, names: Iterable[str]) -> tuple[Range, ...]:
    rows = sample_rows(dataset.n, len(dataset.columns) + _width(dataset))
    dates = {column.name for column in dataset.columns if column.type == DATE.name}
    measured = _measured(dataset, names, rows)
    return tuple(Range.of(name, name in dates, values) for name, values in measured if len(values))


@dataclass
class _Far:
    among: int = 0
    count: int = 0
    low: float = np.inf
    high: float = -np.inf


class RangeWatch:
    """Takes the new rows a part at a time."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._ranges = {known.name: known for known in ranges}
        self._far = {name: _Far() for name in self._ranges}

    def see(self, batch: Dataset) -> None:
        for name, values in _measured(batch, self._ranges, slice(None)):
            if far := self._far.get(name):
                known = self._ranges[name]
                outside = values[(values < known.floor) | (values > known.ceiling)]
                far.among, far.count = far.among + len(values), far.count + len(outside)
                far.low, far.high = outside.min(initial=far.low), outside.max(initial=far.high)

    def notes(self, file: str) -> list[str]:
        names = [
            name
            for name, far in self._far.items()
            if far.count >= max(FEWEST, LEAST_SHARE * far.among) or far.count == far.among > 0
        ]
        notes = []
        for name in names[:DESCRIBED]:
            known, far = self._ranges[name], self._far[name]
            subject = "The size of the array's values" if name == ARRAY else quote(name)
            notes.append(
                f"{subject} is far outside its known range in {count(far.count, 'row')} of {file}: "
                f"{known.span(far.low, far.high)}, against {known.span(known.low, known.high)}."
            )
        if others := [name or "the array" for name in names[DESCRIBED:]]:
            notes.append(f"The same goes for {listing(others, 8)}.")
        if notes:
            notes[-1] += " If a unit or a format has changed, those rows' groups may be wrong."
        return notes


def _measured(
    dataset: Dataset, names: Iterable[str], rows: np.ndarray | slice
) -> Iterator[tuple[str, np.ndarray]]:
    wanted = set(names)
    for column in dataset.columns:
        # New rows may show only part of a scale, and so number its steps otherwise.
        if column.name in wanted and column.levels is None and not column.steps:
            yield column.name, _finite(column.values[rows])
    if isinstance(dataset.vectors, np.ndarray) and dataset.vectors.size:
        vectors = dataset.vectors[rows]
        ends = np.array([np.fmin.reduce(vectors, axis=1), np.fmax.reduce(vectors, axis=1)], float)
        yield ARRAY, _finite(np.abs(ends).max(axis=0))


def _finite(values: np.ndarray) -> np.ndarray:
    return values[np.isfinite(values)].astype(float)


def _width(dataset: Dataset) -> int:
    return dataset.vectors.shape[1] if isinstance(dataset.vectors, np.ndarray) else 0


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"
