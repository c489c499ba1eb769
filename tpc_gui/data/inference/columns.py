"""Gives each column its type and its values."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.parallel import slices
from tpc_gui.data.cells import Cells, as_text
from tpc_gui.data.dataset import Column
from tpc_gui.data.inference import dates, numbers, words
from tpc_gui.data.source import ColumnType
from tpc_gui.data.wording import count, listing, quote

Parser = Callable[[pa.Array], np.ndarray]
_RUN_ROWS = 20_000
_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def unique_names(headers: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    names = dict.fromkeys(taken)
    for position, header in enumerate(headers, 1):
        name = base = " ".join(header.split()) or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)[len(taken) :]


@dataclass
class ColumnReader:
    """Reads the columns of one table, which share their habits of spelling."""

    folder: Path
    """Where paths of pictures start from."""
    tick: Callable[[], None]
    decimal: str = "."
    """The table's decimal mark. A column that plainly has the other keeps it, unless `insist`."""
    insist: bool = False
    day_first: bool | None = None
    """The user's choice. Without one, `usual_day_first` serves where the dates do not tell."""
    usual_day_first: bool | None = None
    new_rows: bool = False
    """A few rows cannot show whether NA is a category, so it is left to the fitted model."""
    above: int = 0
    """The rows in earlier batches of the file, which a note must count in naming a row."""
    notes: list[str] = field(default_factory=list)

    def read(
        self, name: str, header: str, cells: Cells | np.ndarray, wanted: ColumnType | None
    ) -> Column:
        self.tick()
        if isinstance(cells, np.ndarray):
            if wanted in (None, "number"):
                return self._measured(name, header, "number", cells, None)
            cells = Cells(pa.array(cells, from_pandas=True))
        if wanted in (None, "number", "date"):
            kind, values = self._native(cells) or self._spelled(name, cells, wanted)
            if values is not None and wanted == "date" and kind == "number":
                values = dates.from_numbers(values)
            if values is not None:
                return self._measured(name, header, wanted or kind, values, cells)
        codes, levels = words.code(cells, self.tick, self.new_rows)
        missing = int(np.count_nonzero(codes < 0))
        kind = wanted or self._kind_of_words(name, levels, len(codes) - missing)
        if kind == "image":
            levels = words.absolute(levels, self.folder)
        elif kind == "category" and (pair := words.lookalikes(levels)):
            self.notes.append(f"In {quote(name)}, {listing(pair)} count as different categories.")
        return Column(name, header, kind, "feature", codes, levels, missing, cells)

    def _measured(
        self, name: str, header: str, kind: ColumnType, values: np.ndarray, cells: Cells | None
    ) -> Column:
        missing = len(values) - int(np.count_nonzero(np.isfinite(values)))
        if missing and (endless := np.isinf(values)).any():
            self.notes.append(
                f"{quote(name)} has {count(int(endless.sum()), 'infinite value')}, first in row "
                f"{self.above + endless.argmax() + 1:,}: treated as missing."
            )
            cells = cells or Cells(pa.array(values, from_pandas=True))
            values = np.where(endless, np.nan, values)
        return Column(name, header, kind, "feature", values, None, missing, cells)

    def _native(self, cells: Cells) -> tuple[ColumnType, np.ndarray] | None:
        """The values of a column that the file stores as numbers or moments."""
        stored, kinds = cells.type, pa.types
        if kinds.is_integer(stored) or kinds.is_floating(stored) or kinds.is_decimal(stored):
            return "number", self._whole(cells, _floats)
        if kinds.is_date(stored) or kinds.is_timestamp(stored) or kinds.is_duration(stored):
            return "number" if kinds.is_duration(stored) else "date", self._whole(cells, _seconds)
        return None

    def _spelled(
        self, name: str, cells: Cells, wanted: ColumnType | None
    ) -> tuple[ColumnType, np.ndarray | None]:
        """The values of a column of strings, if they spell numbers or dates."""
        sample = self._first_filled(cells)
        if not len(sample):
            return "number", np.full(len(cells), np.nan) if wanted else None
        notes: list[str] = []
        kind: ColumnType = "number"
        parser = self._number_parser(name, sample, wanted == "number", notes)
        if parser is None and wanted != "number":
            kind, parser = "date", self._date_parser(name, cells, sample, wanted, notes)
        if parser is None:
            return kind, None
        values = self._whole(cells, lambda piece: parser(as_text(piece)))
        odd = self._unread(cells, values)
        if len(odd):
            if not wanted and not _are_slips(len(odd), values):
                return kind, None
            example = quote(cells.take(odd[:1])[0].as_py())
            notes.append(
                f"{quote(name)} has {count(len(odd), 'cell')} with no {kind} to be read, first "
                f"{example} in row {self.above + odd[0] + 1:,}: treated as missing."
            )
        self.notes += notes
        return kind, values

    def _number_parser(
        self, name: str, sample: pa.Array, wanted: bool, notes: list[str]
    ) -> Parser | None:
        values = numbers.plain(sample) if self.decimal == "." else None
        decimal, unit = self.decimal, ""
        if values is None:
            if not wanted and not pc.match_substring_regex(sample, r"\pN").true_count:
                return None
            shown = None if self.insist else numbers.decimal_shown(sample)
            decimal, unit = shown or decimal, numbers.shared_unit(sample)
            values = numbers.parse(sample, decimal, unit)
        mostly = 2 * np.count_nonzero(~np.isnan(values)) >= len(values)
        if not wanted and (not mostly or numbers.are_codes(sample, values)):
            return None
        if decimal != self.decimal:
            notes.append(f"{quote(name)} is read with “{decimal}” as its decimal mark.")

        def parse(text: pa.Array) -> np.ndarray:
            values = numbers.plain(text) if decimal == "." else None
            return numbers.parse(text, decimal, unit) if values is None else values

        return parse

    def _date_parser(
        self, name: str, cells: Cells, sample: pa.Array, wanted: ColumnType | None, notes: list[str]
    ) -> Parser | None:
        first = sample[:20].to_pylist()
        if not wanted and not any(map(_has_year, first)):
            return None
        readable = np.isfinite(dates.parse(sample, True)) | np.isfinite(dates.parse(sample, False))
        if not wanted and readable.mean() < 0.5:
            return None
        order = self.day_first
        year_last = (dates.year_last(as_text(run)) for _, run in self._runs(cells))
        if unclear := next(filter(len, year_last), None):
            shown = (dates.day_first_shown(as_text(run)) for _, run in self._runs(cells))
            if order is None:
                order = next((first for first in shown if first is not None), None)
            if order is None:
                order = self.usual_day_first is not False
                notes.append(
                    f"Dates in {quote(name)}, such as {quote(unclear[0].as_py())}, could have the "
                    f"day or the month first. The {'day' if order else 'month'} is taken to be "
                    "first: if it is not, change the date order, or write them as 2024-01-31."
                )
            self.usual_day_first = order
        return lambda text: dates.parse(text, bool(order))

    def _kind_of_words(self, name: str, levels: pa.Array, filled: int) -> ColumnType:
        if not len(levels):
            return "category"
        if words.name_pictures(levels):
            paths = words.absolute(words.spread(levels, 20), self.folder).to_pylist()
            # Unlike Path.is_file, this takes a name that is too long for "no".
            if any(map(os.path.isfile, paths)):
                return "image"
            self.notes.append(
                f"{quote(name)} names pictures, but they were not found: there is no {paths[0]}."
            )
            return "category"
        return "text" if words.is_text(name, levels, filled) else "category"

    def _runs(self, cells: Cells) -> Iterator[tuple[slice, pa.Array]]:
        """The column in runs of rows that are short enough for a prompt Cancel."""
        start = 0
        for piece in cells:
            for part in slices(len(piece), _RUN_ROWS):
                self.tick()
                yield slice(start + part.start, start + part.stop), piece[part]
            start += len(piece)

    def _whole(self, cells: Cells, parse: Parser) -> np.ndarray:
        values = np.empty(len(cells))
        for rows, run in self._runs(cells):
            values[rows] = parse(run)
        return values

    def _unread(self, cells: Cells, values: np.ndarray) -> np.ndarray:
        """The rows that got no value, although their cells are not marked as missing."""
        unread = np.isnan(values)
        for rows, run in self._runs(cells) if unread.any() else ():
            if unread[rows].any():
                unread[rows] &= ~numbers.is_mark(as_text(run))
        return np.flatnonzero(unread)

    def _first_filled(self, cells: Cells) -> pa.Array:
        """The first cells that are not missing, to judge a column by."""
        found = []
        for _, run in self._runs(cells):
            text = as_text(run)
            marks = numbers.is_mark(text)
            found.append(text.filter(~marks) if marks.any() else text)
            if sum(map(len, found)) >= words.SAMPLE:
                break
        return pa.concat_arrays(found)[: words.SAMPLE]


def _has_year(cell: str) -> bool:
    return dates.looks_like_date(cell) or dates.looks_like_date(cell + "-01")


def _are_slips(odd: int, values: np.ndarray) -> bool:
    """Whether a few odd cells mar a measurement, rather than being choices like 1, 2, 3, "4+"."""
    read = values[~np.isnan(values)]
    if odd <= 0.01 * len(read):
        return True
    return 3 * odd <= len(read) and len(np.unique(read)) >= min(10, len(read) / 2)


def _floats(piece: pa.Array) -> np.ndarray:
    return piece.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _seconds(piece: pa.Array) -> np.ndarray:
    if pa.types.is_date(piece.type):
        piece = piece.cast(pa.timestamp("s"), safe=False)
    return _floats(piece.cast(pa.int64())) / _TICKS_PER_SECOND[piece.type.unit]
