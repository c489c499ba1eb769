"""One sheet of an Excel or OpenDocument workbook."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.readers.contents import Contents, gather, transposed
from tpc_gui.data.readers.layout import Row, find_layout, is_blank
from tpc_gui.data.readers.text import HEAD_LINES
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, listing, quote

_BATCH_CELLS = 50_000
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d+)"')
_BYTES_PER_CELL = 32


def read_workbook(path: Path, source: Source, progress: Progress) -> Contents:
    if zipfile.is_zipfile(path):
        _require_room(path)
    parts, sheet = watched(
        lambda: _open_sheet(path, source.part), lambda: progress(f"Reading {path.name}", 0)
    )
    if sheet is None or sheet.start is None:
        place = f"The sheet {quote(source.part)} of {path.name}" if source.part else path.name
        raise InputError(f"{place} is empty. Choose one that holds data.")
    limits.require_table(path.name, sheet.height, sheet.width)
    contents = _read_sheet(path.name, sheet, replace(source, part=sheet.name), progress)
    contents.parts = parts
    if len(parts) > 1:
        contents.notes.insert(0, f"Read the sheet {quote(sheet.name)}, out of {listing(parts)}.")
    return contents


def _open_sheet(path: Path, part: str | None) -> tuple[tuple[str, ...], Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        parts = tuple(sheet.name for sheet in sheets)
        if part is not None and part not in parts:
            raise InputError(
                f"{path.name} has no sheet {quote(part)}. Choose from {listing(parts)}."
            )
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return parts, _first_table(book, [part] if part else shown or list(parts))


def _first_table(book: Any, names: list[str]) -> Any:
    """The first sheet that is more than a cover or a page of notes, or else the fullest."""
    best, most = None, 0
    for title in names:
        sheet = book.get_sheet_by_name(title)
        rows = list(islice(sheet.iter_rows(), HEAD_LINES)) if sheet.start is not None else []
        sizes = [sum(cell != "" for cell in row) for row in rows]
        if sum(size > 1 for size in sizes) >= 10:
            return sheet
        if sum(sizes) > 2 * most:
            best, most = sheet, sum(sizes)
    return best


def _read_sheet(name: str, sheet: Any, source: Source, progress: Progress) -> Contents:
    stored: set[int] = set()

    def as_text(row: list[object]) -> Row:
        stored.update(j for j, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
        return [cell_text(cell) for cell in row]

    rows = map(as_text, sheet.iter_rows())
    head = list(islice(rows, HEAD_LINES + max(0, source.skip_rows or 0)))
    layout = find_layout(name, head, source, "row")
    below = chain(head[layout.start :], rows)
    step = max(1, _BATCH_CELLS // layout.width)

    def batches() -> Iterator[list[pa.Array]]:
        seen = 0
        while batch := list(islice(below, step)):
            progress(f"Reading {name}", seen / (sheet.end[0] + 1))
            seen += len(batch)
            kept: list[Row] = [row for row in batch if not is_blank(row)]
            yield transposed(kept, layout.width)

    understood = replace(source, skip_rows=layout.top, header=layout.headers is not None)
    columns = gather(name, layout.width, batches())
    contents = Contents(name, understood, columns, layout.headers, notes=layout.notes)
    contents.spelled = set(range(layout.width)) - stored
    contents.types, contents.roles = layout.types, layout.roles
    if (empty := sheet.end[0] + 1 - layout.start - contents.n) > 0:
        contents.notes.append(f"Skipped {count(empty, 'empty row')}.")
    return contents


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)


def _require_room(path: Path) -> None:
    """A sheet is held as a full rectangle, however few of its cells are filled."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.require_unpacked(path.name, unpacked, limits.MAX_WORKBOOK_BYTES)
        for entry in archive.namelist():
            with archive.open(entry) as stream:
                extent = _EXTENT.search(stream.read(4096))
            if extent:
                width = sum((letter - 64) * 26**i for i, letter in enumerate(extent[1][::-1]))
                limits.require_memory(
                    _BYTES_PER_CELL * width * int(extent[2]),
                    f"{path.name}, which reaches to cell {(extent[1] + extent[2]).decode()},",
                    "Delete the stray rows and columns, or save the table as CSV.",
                )
