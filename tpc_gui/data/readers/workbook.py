"""One sheet of an Excel or OpenDocument workbook."""

import datetime
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import clock_text
from tpc_gui.data.readers.contents import Contents, gather, transposed
from tpc_gui.data.readers.layout import find_layout
from tpc_gui.data.readers.lists import with_lists
from tpc_gui.data.readers.rows import Row, filled, is_blank
from tpc_gui.data.readers.sheet_xml import Span, merged_in_ods, require_room, too_large
from tpc_gui.data.readers.text import HEAD_LINES
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.wording import count, listing, quote

_BATCH_CELLS = 50_000


@contextmanager
def without_panic(name: str) -> Iterator[None]:
    """A panic of the library is no `Exception`, and its class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ not in ("PanicException", "OverflowError"):
            raise
        raise InputError(
            f"{name} has a cell that cannot be read, such as a number too large for its format of "
            "date or time. Format such cells as numbers, or save the sheet as CSV."
        ) from error


def read_workbook(path: Path, source: Source, progress: Progress) -> Contents:
    with without_panic(path.name):
        return _read_book(path, source, progress)


def _read_book(path: Path, source: Source, progress: Progress) -> Contents:
    tick, zipped = partial(progress, f"Reading {path.name}", 0), zipfile.is_zipfile(path)
    if zipped:
        require_room(path, tick)
    try:
        parts, sheet = watched(lambda: _open_sheet(path, source.part), tick)
    except Exception as error:
        if "limit exceeded" in str(error):
            raise too_large(f"A sheet of {path.name}") from None
        raise
    if sheet is None or sheet.start is None:
        place = f"The sheet {quote(source.part)} of {path.name}" if source.part else path.name
        raise InputError(f"{place} is empty. Choose one that holds data.")
    limits.require_table(path.name, sheet.height, sheet.width)
    # An older project knows its rows by their cells as they were read then.
    merged = [] if source.edition == FIRST_EDITION else sheet.merged_cell_ranges
    if merged is None:
        merged = merged_in_ods(path, sheet.name, tick) if zipped else []
    contents = _read_sheet(path.name, sheet, merged, replace(source, part=sheet.name), progress)
    contents.parts = parts
    if len(parts) > 1:
        contents.notes.insert(0, f"Read the sheet {quote(sheet.name)}, out of {listing(parts)}.")
    return contents


def _open_book(path: Path) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    # Given bytes, the library finds the format whatever the name; given the name, it says why not.
    with path.open("rb") as file, suppress(CalamineError):
        return CalamineWorkbook.from_filelike(file)
    return CalamineWorkbook.from_path(path)


def _open_sheet(path: Path, part: str | None) -> tuple[tuple[str, ...], Any]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _open_book(path) as book:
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


def _read_sheet(
    name: str, sheet: Any, merged: list[Span], source: Source, progress: Progress
) -> Contents:
    stored: set[int] = set()
    spell = cell_text if source.edition == FIRST_EDITION else _text_or_clock

    def as_text(row: list[object]) -> Row:
        stored.update(j for j, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
        return [spell(cell) for cell in row]

    rows = map(as_text, sheet.iter_rows())
    head = list(islice(rows, HEAD_LINES + max(0, source.skip_rows or 0)))
    layout = find_layout(name, head, source, "row")
    below = _unmerged(chain(head[layout.start :], rows), merged, layout.start, sheet.start[1])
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
    contents.wordings = layout.wordings
    if (empty := sheet.end[0] + 1 - layout.start - contents.n) > 0:
        contents.notes.append(f"Skipped {count(empty, 'empty row')}.")
    return with_lists(contents, progress)


def _unmerged(rows: Iterator[Row], merged: list[Span], top: int, left: int) -> Iterator[Row]:
    """A merged cell's value in each cell that it covers. The rows start at `top` and `left`."""
    starting = defaultdict(list)
    for (first, start), (last, end) in merged:
        if start >= left:
            starting[first].append((last, start - left, end - left + 1))
    covering: list[tuple[int, range, str]] = []
    for number, row in enumerate(rows, top):
        covering = [span for span in covering if span[0] >= number]
        for last, start, stop in starting.get(number, ()):
            # A heading or a footnote across the table is not a value of every column.
            stop = min(stop, len(row) if filled(row) > 1 else start + 1, len(row))
            covering += [(last, range(start, stop), value) for value in row[start : start + 1]]
        for _, columns, value in covering if covering and not is_blank(row) else ():
            row[columns.start : columns.stop] = [value] * len(columns)
        yield row


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)


def _text_or_clock(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        return clock_text(cell.total_seconds())
    return cell_text(cell)
