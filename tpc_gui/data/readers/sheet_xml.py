"""What the library does not say about a zipped workbook: its size, and the merged cells of ODS."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from tpc_gui.core.errors import InputError
from tpc_gui.data import limits

Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, each as row and column from 0."""
MAX_SHEET_CELLS = 100_000_000
"""Also the library's own limit."""
_ADVICE = "Delete the stray rows and columns, or save the table as CSV."
_CHUNK = 2**21
_FILLED_CELL = re.compile(rb'[<:]c [^>]*?\br="([A-Z]{1,3})(\d{1,18})"[^>/]*>(?!</)')
_BYTES_PER_CELL = 32
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def require_room(path: Path, tick: Callable[[], None]) -> None:
    """A sheet is held as a full rectangle, however few of its cells are filled."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.require_unpacked(path.name, unpacked, limits.MAX_WORKBOOK_BYTES)
        for entry in archive.namelist():
            if "worksheets/" in entry and entry.endswith(".xml"):
                with archive.open(entry) as stream:
                    _require_rectangle(path.name, *_last_cell(stream, tick))


def _last_cell(stream: IO[bytes], tick: Callable[[], None]) -> tuple[bytes, int]:
    """The size that a sheet states may be missing or stale, and counts cells with no value."""
    columns, row, data = {b"A"}, 0, b""
    while more := stream.read(_CHUNK):
        tick()
        data = data[-200:] + more
        if found := _FILLED_CELL.findall(data):
            columns.update(letters for letters, _ in found)
            row = max(row, int(found[-1][1]))
    return max(columns, key=lambda letters: (len(letters), letters)), row


def _require_rectangle(name: str, letters: bytes, rows: int) -> None:
    cells = rows * sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1]))
    what = f"{name}, which reaches to cell {letters.decode()}{rows},"
    if cells > MAX_SHEET_CELLS:
        raise too_large(what)
    limits.require_memory(_BYTES_PER_CELL * cells, what, _ADVICE)


def too_large(what: str) -> InputError:
    return InputError(f"{what} spans too many cells: the limit is {MAX_SHEET_CELLS:,}. {_ADVICE}")


def merged_in_ods(path: Path, sheet: str, tick: Callable[[], None]) -> list[Span]:
    spans: list[Span] = []
    with zipfile.ZipFile(path) as archive:
        if "content.xml" not in archive.namelist() or b"-spanned" not in archive.read(
            "content.xml"
        ):
            return spans
        row = 0
        with archive.open("content.xml") as stream:
            for _, element in ElementTree.iterparse(stream):
                if element.tag == f"{_TABLE}table-row":
                    tick()
                    spans += _spans_in(element, row)
                    row += _number(element, "rows-repeated")
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    if element.get(f"{_TABLE}name") == sheet:
                        break
                    spans, row = [], 0
    return spans


def _spans_in(cells: ElementTree.Element, row: int) -> list[Span]:
    spans, column = [], 0
    for cell in cells:
        height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
        if height * width > 1:
            spans.append(((row, column), (row + height - 1, column + width - 1)))
        column += _number(cell, "columns-repeated")
    return spans


def _number(element: ElementTree.Element, of: str) -> int:
    text = element.get(f"{_TABLE}number-{of}", "").strip()
    return int(text) if re.fullmatch(r"\+?\d{1,18}", text) else 1
