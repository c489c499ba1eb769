"""The lines of a matrix in text: perhaps a label, then numbers."""

import io
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.inference import numbers
from tpc_gui.data.readers.dialect import Dialect
from tpc_gui.data.readers.rows import Row, is_comment
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote


class Line:
    def __init__(
        self, row: Row, number: int, indented: bool, decimal: str | None, named: bool
    ) -> None:
        """`named` is whether the first cell is known to be a label, even if it is a number."""
        self.number, self.indented = number, indented
        self.label, cells = (row[0].strip(), _trimmed(row[1:])) if named else split(row)
        text = pa.array(cells, pa.string())
        values = numbers.plain(text) if decimal != "," else None
        if values is None:
            values = numbers.parse(text, decimal or numbers.decimal_shown(text) or ".")
        self.values = values
        self.odd = text.filter(np.isnan(values) & ~numbers.is_mark(text)).to_pylist()
        # Only the first line can be a header, so the others need not keep their text.
        self.cells = [cell.strip() for cell in (row if number < 20 else row[:1])]

    def is_header(self, second: "Line", third: "Line") -> bool:
        step = len(third.values) - len(second.values)
        words = sum(bool(cell) and not numbers.looks_like_number(cell) for cell in self.cells)
        names_items = words > 2 and (not second.label or second.label in self.cells)
        return names_items or len(self.values) != len(second.values) - step


def matrix_lines(
    file: TextFile,
    dialect: Dialect,
    source: Source,
    progress: Progress,
    skip: int = 0,
    named: bool = False,
) -> Iterator[Line]:
    name, cells = file.path.name, 0
    for block in file.whole(skip):
        for number, text in enumerate(io.StringIO(block.text), block.line):
            progress(f"Reading {name}", block.done)
            if not text.strip() or is_comment([text]):
                continue
            line = Line(dialect.rows([text])[0], number, text[0].isspace(), source.decimal, named)
            if line.odd:
                raise InputError(
                    f"{name}, line {number:,}: {quote(line.odd[0])} is not a number. Correct it."
                )
            cells += len(line.values)
            yield line
        limits.require_dense_square(name, int(np.sqrt(cells / block.done)))


def _trimmed(row: Row) -> Row:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split(row: Row) -> tuple[str, Row]:
    """The words that a row starts with, and the cells after them."""
    cells = _trimmed(row)
    words = [] if cells and numbers.looks_like_number(cells[0]) else cells[:1]
    words += takewhile(lambda cell: not is_entry(cell), cells[len(words) :])
    return " ".join(words).strip(), cells[len(words) :]


def is_entry(cell: str) -> bool:
    """A number, or the mark of a pair that was too far apart to be measured."""
    return numbers.looks_like_number(cell) or cell in ("NA", "N/A", "NaN", "nan")
