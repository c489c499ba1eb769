"""A column before it has a kind, and the ways of reading it that the kinds share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from tpc_gui.core.parallel import slices
from tpc_gui.data.cells import Cells, as_text
from tpc_gui.data.dataset import Column
from tpc_gui.data.inference import missing, numbers, words
from tpc_gui.data.source import ColumnType
from tpc_gui.data.wording import count, quote

Parser = Callable[[pa.Array], np.ndarray]
_RUN_ROWS = 20_000
_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def unique_names(headers: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    names, copies = dict.fromkeys(taken), Counter[str]()
    for position, header in enumerate(headers, 1):
        name = base = " ".join(header.split()) or f"Column {position}"
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
    return list(names)[len(taken) :]


@dataclass
class Habits:
    """What the columns of one table share, such as their spelling."""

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
    first_edition: bool = False
    """Whether to leave out the guesses that would change a column's role in an older project."""


@dataclass
class RawColumn:
    name: str
    header: str
    given: Cells | np.ndarray
    """An array is a column of floats."""
    declared: ColumnType | None
    """By the user or the file."""
    habits: Habits
    steps: tuple[str, ...] = ()
    """From the lowest, if the file declares an order."""
    _mixed: bool = False
    """Whether some cells spelled values, but too many did not."""

    @cached_property
    def cells(self) -> Cells:
        given = self.given
        return given if isinstance(given, Cells) else Cells(pa.array(given, from_pandas=True))

    @cached_property
    def as_words(self) -> Column:
        """As codes into its distinct strings, for a kind to give its type to."""
        codes, levels = words.code(self.cells, self.habits.tick, self.habits.new_rows)
        gaps = int(np.count_nonzero(codes < 0))
        return Column(self.name, self.header, "", "feature", codes, levels, gaps, self.cells)

    @property
    def stores_moments(self) -> bool:
        return bool(pa.types.is_date(self.cells.type) or pa.types.is_timestamp(self.cells.type))

    @cached_property
    def plain_sample(self) -> np.ndarray | None:
        """The sample's values, if it is all numbers as a program writes them."""
        if self._all_plain is not None:
            return self._all_plain
        return numbers.plain(self.sample) if self.habits.decimal == "." else None

    @cached_property
    def _all_plain(self) -> np.ndarray | None:
        """The values of a short column of plain numbers. A wide table has thousands of them."""
        if self.habits.decimal != "." or not 0 < len(self.cells) <= words.SAMPLE:
            return None
        values = numbers.plain(self._text)
        return None if values is None or np.isnan(values).any() else values

    @cached_property
    def _text(self) -> pa.Array:
        return self.cells.take(np.arange(len(self.cells)))

    @cached_property
    def is_worded(self) -> bool:
        """Whether it holds strings, and not just plain numbers."""
        if isinstance(self.given, np.ndarray) or "string" not in str(self.given.type):
            return False
        return bool(len(self.sample)) and self.plain_sample is None

    def measured(self, kind: ColumnType, values: np.ndarray | None) -> Column | None:
        if values is None:
            return None
        unchanged = values is self.given
        gaps = len(values) - int(np.count_nonzero(np.isfinite(values)))
        if gaps and (endless := np.isinf(values)).any():
            self.habits.notes.append(
                f"{quote(self.name)} has {count(int(endless.sum()), 'infinite value')}, first in "
                f"row {self.habits.above + endless.argmax() + 1:,}: treated as missing."
            )
            values, unchanged = np.where(endless, np.nan, values), False
        cells = None if unchanged else self.cells
        return Column(self.name, self.header, kind, "feature", values, None, gaps, cells)

    def values(
        self, noun: str, find_parser: Callable[["RawColumn", list[str]], Parser | None]
    ) -> np.ndarray | None:
        """The numbers or moments that the file stores, or else those that its strings spell."""
        stored, types = self.cells.type, pa.types
        if types.is_integer(stored) or types.is_floating(stored) or types.is_decimal(stored):
            return self._whole(_floats)
        if self.stores_moments or types.is_duration(stored):
            return self._whole(_seconds)
        if not len(self.sample):
            return np.full(len(self.cells), np.nan) if self.declared else None
        notes: list[str] = []
        if self._mixed or (parser := find_parser(self, notes)) is None:
            return None
        if self._all_plain is not None and noun == "number":
            return self._all_plain.copy()
        values = self._whole(lambda piece: parser(as_text(piece)))
        if len(odd := self._unread(values)):
            if not self.declared and not _are_slips(len(odd), values):
                self._mixed = True
                return None
            example = quote(self.cells.take(odd[:1])[0].as_py())
            notes.append(
                f"{quote(self.name)} has {count(len(odd), 'cell')} with no {noun} to be read, "
                f"first {example} in row {self.habits.above + odd[0] + 1:,}: treated as missing."
            )
        self.habits.notes += notes
        return values

    def runs(self) -> Iterator[tuple[slice, pa.Array]]:
        """The column in runs of rows that are short enough for a prompt Cancel."""
        start = 0
        for piece in self.cells:
            for part in slices(len(piece), _RUN_ROWS):
                self.habits.tick()
                yield slice(start + part.start, start + part.stop), piece[part]
            start += len(piece)

    def _whole(self, parse: Parser) -> np.ndarray:
        values = np.empty(len(self.cells))
        for rows, run in self.runs():
            values[rows] = parse(run)
        return values

    def _unread(self, values: np.ndarray) -> np.ndarray:
        """The rows that got no value, although their cells are not marked as missing."""
        unread = np.isnan(values)
        for rows, run in self.runs() if unread.any() else ():
            if len(odd := np.flatnonzero(unread[rows])):
                unread[rows.start + odd] = ~missing.says_nothing(as_text(run.take(odd)))
        return np.flatnonzero(unread)

    @cached_property
    def sample(self) -> pa.Array:
        """The first cells that are not missing, to judge a column by."""
        if self._all_plain is not None:
            return self._text
        found = []
        for _, run in self.runs():
            text = as_text(run)
            marks = numbers.is_mark(text)
            found.append(text.filter(~marks) if marks.any() else text)
            if sum(map(len, found)) >= words.SAMPLE:
                break
        return pa.concat_arrays(found)[: words.SAMPLE]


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
