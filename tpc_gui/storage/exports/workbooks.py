"""Writing XLSX, in which text stays text and numbers read as they were typed."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import legible

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,](\d+))?(?:[eE][+-]?\d+)?")

MAX_SHEET_ROWS = 1_048_575
MAX_SHEET_COLUMNS = 16_384
MAX_SHEET_CELLS = 10_000_000
MAX_CELL_CHARACTERS = 32_767


class Sheet:
    """One worksheet, written row by row in flat memory."""

    def __init__(self, book: Any, title: str, headers: Sequence[str] = ()) -> None:
        self.book = book
        self.cells = book.add_worksheet(title)
        self._decimals = [book.add_format({"num_format": "0." + "0" * k}) for k in range(1, 16)]
        if headers:
            self.cells.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, header in enumerate(headers):
            self.cells.set_column(column, column, min(max(len(header) + 2, 10), 40))
            self.text(0, column, header, bold)

    def text(self, row: int, column: int, text: str, *style: Any) -> None:
        if len(text) > MAX_CELL_CHARACTERS:
            raise InputError(
                f"Row {row}, column {column + 1} has {len(text):,} characters, and a workbook's "
                f"cell holds {MAX_CELL_CHARACTERS:,}. Export as CSV."
            )
        text = legible(text)
        if text.startswith("<r>"):  # XlsxWriter would take it for markup of its own.
            self.cells.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
        elif text:
            self.cells.write_string(row, column, text, *style)

    def number(self, row: int, column: int, text: str, value: float) -> None:
        """A number if it then still reads as it was typed, so 007 and 1,000 stay text."""
        match = PLAIN_NUMBER.fullmatch(text)
        if not match or not abs(float(text.replace(",", ".")) - value) <= 1e-6 * abs(value):
            return self.text(row, column, text)
        decimals = match[1] if text.endswith(match[1] or " ") else ""
        style = self._decimals[len(decimals) - 1 : len(decimals)] if decimals[-1:] == "0" else []
        self.cells.write_number(row, column, float(text.replace(",", ".")), *style)


def require_sheet(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_SHEET_ROWS or columns > MAX_SHEET_COLUMNS or rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"{path.name} would have {rows:,} rows of {columns:,} columns, and the limits for a "
            f"workbook are {MAX_SHEET_ROWS:,} rows, {MAX_SHEET_COLUMNS:,} columns and "
            f"{MAX_SHEET_CELLS:,} cells. Export as CSV."
        )


@contextmanager
def worksheet(
    path: Path, title: str, headers: Sequence[str], progress: Progress
) -> Iterator[Sheet]:
    with workbook(path, progress) as book:
        yield Sheet(book, title, headers)


@contextmanager
def workbook(path: Path, progress: Progress) -> Iterator[Any]:
    """For any number of `Sheet`s."""
    import xlsxwriter

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        packed = _Watched(progress)
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        try:
            yield book
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())


class _Watched(io.BytesIO):
    """Lets the packing of a workbook, which is one long call, be cancelled."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress: Progress | None = progress

    def write(self, data: Any) -> int:
        # Once it has raised, the archive must be left to wind itself up.
        progress, self._progress = self._progress, None
        if progress:
            progress("Packing the workbook", 1.0)
        self._progress = progress
        return super().write(data)

    def close(self) -> None:
        """An archive that failed midway still writes its ending, whenever it is collected."""
