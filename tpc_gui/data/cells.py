"""A column's cells as they stood in the file, kept for showing and for export.

The text of a million rows of numbers is three times the size of the numbers, and is seldom looked
at. So past a small budget it waits in a temporary file.
"""

import copy
import tempfile
import threading
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

KEPT_IN_MEMORY = 32 * 2**20
PIECE_ROWS = 2**17

Piece = Callable[[], pa.Array]


def piece_rows(width: int) -> int:
    """The fewest rows that are worth a call for each column, as far as memory allows."""
    return min(2**12, 2**24 // max(width, 1))


class Store:
    """Holds the pieces of one table's columns."""

    def __init__(self) -> None:
        self._room = KEPT_IN_MEMORY
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep(self, array: pa.Array) -> Piece:
        self._room -= array.nbytes
        if self._room >= 0 or pa.types.is_dictionary(array.type):
            return lambda: array
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as its pieces
            weakref.finalize(self, self._file.close)
        file, batch = self._file, pa.record_batch([array], names=[""])
        schema = batch.schema
        with self._lock:
            start = file.seek(0, 2)
            size = file.write(batch.serialize())

        def fetch() -> pa.Array:
            with self._lock:
                file.seek(start)
                data = file.read(size)
            return pa.ipc.read_record_batch(data, schema).column(0)

        return fetch


class Cells:
    """One column of any Arrow type, in pieces."""

    def __init__(self, *arrays: pa.Array, store: Store | None = None) -> None:
        self._store = store
        self._pieces: list[Piece] = []
        self._bounds = [0]
        self.type: pa.DataType = pa.string()
        for array in arrays:
            self.append(array)

    def append(self, array: pa.Array) -> None:
        self.type = array.type
        for start in range(0, len(array), PIECE_ROWS):
            piece = array.slice(start, PIECE_ROWS)
            self._pieces.append(self._store.keep(piece) if self._store else _held(piece))
            self._bounds.append(self._bounds[-1] + len(piece))

    def __len__(self) -> int:
        return self._bounds[-1]

    def __iter__(self) -> Iterator[pa.Array]:
        return (fetch() for fetch in self._pieces)

    def without_last(self) -> "Cells":
        shorter = copy.copy(self)
        shorter._pieces = [*self._pieces[:-1], _held(self._pieces[-1]()[:-1])]
        shorter._bounds = [*self._bounds[:-1], len(self) - 1]
        return shorter

    def take(self, rows: np.ndarray) -> pa.Array:
        """These rows as text. Row −1 is an empty cell."""
        if len(rows) and (first := rows.min()) >= 0:
            owner = bisect_right(self._bounds, first) - 1
            if rows.max() < self._bounds[owner + 1]:  # Usual, and a wide table asks very often.
                return self._take_from(owner, rows - self._bounds[owner])
        owners = np.searchsorted(self._bounds, rows, side="right") - 1
        order = np.argsort(owners, kind="stable")
        parts = [pa.array([], pa.string())]
        for group in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
            if len(group) and (owner := owners[group[0]]) >= 0:
                parts.append(self._take_from(owner, rows[group] - self._bounds[owner]))
            else:
                parts.append(pa.repeat("", len(group)))
        return pa.concat_arrays(parts).take(np.argsort(order, kind="stable"))

    def _take_from(self, piece: int, rows: np.ndarray) -> pa.Array:
        cells = self._pieces[piece]()
        in_turn = rows[-1] - rows[0] == len(rows) - 1 and (np.diff(rows) == 1).all()
        return as_text(cells[rows[0] : rows[-1] + 1] if in_turn else cells.take(rows))


def _held(array: pa.Array) -> Piece:
    return lambda: array


def as_text(array: pa.Array) -> pa.Array:
    """Any Arrow array as strings, with "" for an empty cell."""
    if pa.types.is_string(array.type) and not array.null_count:
        return array
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if pa.types.is_nested(array.type) or "binary" in str(array.type):
        array = pa.array([None if cell is None else str(cell) for cell in array.to_pylist()])
    text = array.cast(pa.string())
    if pa.types.is_timestamp(array.type):
        text = pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$| 00:00:00$", "")
    return text.fill_null("") if text.null_count else text


def clock_text(seconds: float) -> str:
    """A duration as h:mm:ss, with as many hours as it takes."""
    minutes, rest = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{minutes // 60}:{minutes % 60:02}:{rest / 1000:06.3f}".removesuffix(".000")
    return "-" + text if seconds < 0 else text


def characters(cells: pa.Array) -> pa.Buffer:
    """The cells of a string array end to end, with no copy."""
    _, offsets, data = cells.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    return data.slice(start, stop - start) if data else pa.py_buffer(b"")
