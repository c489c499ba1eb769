"""Numbers: measurements and counts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.cells import Cells
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Block, Fitted, Reader
from tpc_gui.data.encoding.scaling import ROWS_NAMED, fit_measured, fit_scaling, notes_on_wild_cells
from tpc_gui.data.inference import missing, numbers
from tpc_gui.data.inference.columns import Parser, RawColumn
from tpc_gui.data.kinds.aspects import Amount
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.source import Source
from tpc_gui.data.wording import first_few, listing, quote

_NAMELESS = re.compile(r"(Column )?\d+")


class Number(ColumnKind):
    name = "number"
    coded = False
    numeric = True

    def detect(self, raw: RawColumn) -> Column | None:
        if isinstance(raw.given, np.ndarray):
            column = raw.measured(self.name, raw.given)
        elif raw.stores_moments and not raw.declared:
            return None
        else:
            column = raw.measured(self.name, raw.values("number", number_parser))
        # New rows are too few to judge by, so their codes are found by the fitted ranges.
        if column is None or raw.habits.new_rows or column.missing == len(column.values):
            return column
        if raw.habits.first_edition:  # Its saved rows are known by their values, codes included.
            return column
        least, most = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
        if least == most and _is_box(raw, column, most):
            return TICK.of(raw)
        codes = missing.evident_codes(column.values, least, most, raw.name)
        return column if codes is None else _without_codes(raw, column, codes)

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        apart = "Each number column is scaled to the same spread, so units do not matter."
        shared = "The number columns have similar ranges, so they keep one common scale."
        fitted = fit_measured(dataset, self.features(dataset), apart, notes, progress, shared)
        if fitted is None:
            return []
        ranges = np.array([known_range(dataset.whole.column(x)) for x in fitted.block.origins])
        if shared in notes:  # A pixel that was always dark may well be 99 in a new picture.
            ranges[:, 1] = ranges[:, 1].max()
        return [Fitted(Screened(fitted.block, ranges), fitted.read)]

    def wild_cells(self, dataset: Dataset, progress: Progress) -> list[str]:
        """The notes on them that encoding would give."""
        if not (columns := [x for x in self.features(dataset) if x.name not in dataset.drawn]):
            return []
        kept, scaling, _ = fit_scaling([column.values for column in columns], True, progress)
        return notes_on_wild_cells([columns[position] for position in kept], scaling)

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        values, subject = column.values[sample.rows], f"{quote(column.name)} is"
        return Amount(sample, values, column.name, subject, not _NAMELESS.fullmatch(column.name))

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        (value,) = numbers.parse(pa.array([text]), source.decimal or ".").tolist()
        return (value, value) if np.isfinite(value) else None


NUMBER = Number()


@dataclass(frozen=True, eq=False)
class Screened:
    """In new rows too, a code such as 999 far outside the known values is a missing cell."""

    measured: Block
    ranges: np.ndarray

    @property
    def origins(self) -> tuple[str, ...]:
        return self.measured.origins

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        columns = tuple(map(screened, map(dataset.column, self.origins), *self.ranges.T))
        return self.measured.reader(replace(dataset, columns=columns), progress)


def known_range(column: Column) -> tuple[float, float]:
    return float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values))


def screened(column: Column, low: float, high: float) -> Column:
    """New rows' numbers, without the codes far outside this range."""
    if not low < high:
        return column
    return _emptied(column, missing.is_far_code(column.values, low, high, column.name))


def _emptied(column: Column, cells: np.ndarray) -> Column:
    if not cells.any():
        return column
    return replace(
        column,
        values=np.where(cells, np.nan, column.values),
        missing=column.missing + int(cells.sum()),
        original=column.original or Cells(pa.array(column.values, from_pandas=True)),
    )


def _without_codes(raw: RawColumn, column: Column, cells: np.ndarray) -> Column:
    rows = np.flatnonzero(cells)
    _, first = np.unique(column.values[rows], return_index=True)
    named = [f"{row + 1:,}" for row in rows[:ROWS_NAMED]]
    raw.habits.notes.append(
        f"{quote(raw.name)} has {listing(column.cells(rows[first]))} in "
        f"{'row' if len(rows) == 1 else 'rows'} {first_few(named, ROWS_NAMED, total=len(rows))}, "
        "far from its other values: treated as a code for missing."
    )
    return _emptied(column, cells)


def _is_box(raw: RawColumn, column: Column, value: float) -> bool:
    """Survey tools write 1, or the option's number, for a tick. A constant has few gaps."""
    if raw.declared or not column.missing:
        return False
    n = len(column.values)
    return value == 1 or (value in range(2, 30) and 0.1 * n <= column.missing < n - 2)


def number_parser(raw: RawColumn, notes: list[str]) -> Parser | None:
    sample, habits, wanted = raw.sample, raw.habits, raw.declared == NUMBER.name
    values, decimal, unit = raw.plain_sample, habits.decimal, ""
    if values is None:
        if not wanted and not pc.match_substring_regex(sample, r"\pN").true_count:
            return None
        shown = None if habits.insist else numbers.decimal_shown(sample)
        decimal, unit = shown or decimal, numbers.shared_unit(sample)
        values = numbers.parse(sample, decimal, unit)
    mostly = 2 * np.count_nonzero(~np.isnan(values)) >= len(values)
    if not wanted and (not mostly or numbers.are_codes(sample, values)):
        return None
    if decimal != habits.decimal:
        notes.append(f"{quote(raw.name)} is read with “{decimal}” as its decimal mark.")

    def parse(text: pa.Array) -> np.ndarray:
        values = numbers.plain(text) if decimal == "." else None
        return numbers.parse(text, decimal, unit) if values is None else values

    return parse
