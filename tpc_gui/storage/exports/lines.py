"""Tables that people fill in and bring back, line by line, and the rows that their ids name."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path
from unicodedata import normalize

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import slices
from tpc_gui.core.picks import Reply
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.readers.workbook import cell_text, without_panic
from tpc_gui.data.wording import quote
from tpc_gui.storage.exports import sheets

Line = tuple[int, list[str]]

MAX_BYTES = 200 * 10**6
HEADER_LINES = 50
ID_CHUNK = 2**14
SEPARATORS = ",;\t| "
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WHOLE_NUMBER = re.compile(r"0*([0-9]+?)(?:[.,]00?)?")


@dataclass(frozen=True)
class Imported:
    answers: tuple[Reply, ...]
    """Those that the analysis does not have yet, in the file's order."""
    problems: tuple[str, ...]
    """By line: those that could not be used, and those that go against what else was said."""
    errors: tuple[str, ...] = ()
    """Only the lines that could not be used."""
    signed: bool = False
    """Whether the file itself says whose they are."""


def positions(dataset: Dataset, ids: list[str]) -> np.ndarray:
    """The row of each id, or −1."""
    rows = dataset.positions([sheets.unescaped_id(cell) for cell in ids])
    if (rows < 0).any():
        rows = np.where(rows < 0, dataset.positions(ids), rows)
    unknown = {at: loosely(ids[at]) for at in np.flatnonzero(rows < 0)}
    alike: dict[str, list[int]] = {key: [] for key in unknown.values()}
    for part in slices(dataset.n if unknown else 0, ID_CHUNK):
        for row, key in enumerate(map(loosely, dataset.ids(part)), part.start):
            if key in alike:
                alike[key].append(row)
    for at, key in unknown.items():
        if len(alike[key]) == 1:
            rows[at] = alike[key][0]
    return rows


def no_such_row(dataset: Dataset, id_: str) -> str:
    if dataset.excerpt:
        if positions(dataset.excerpt.whole, [id_])[0] >= 0:
            return f"The row {quote(id_, 60)} is not among those of {dataset.name}. Move it there."
        dataset = dataset.excerpt.whole
    column = dataset.holder("id")
    hint = f"Rows are numbered from 1 to {dataset.n}."
    if column is not None and column.keys is not None:
        hint = f"Use the ids in its column “{column.name}”."
    return f"{dataset.name} has no row {quote(id_, 60)}. {hint}"


def loosely(id_: str) -> str:
    """A spreadsheet saves 007 as 7, a data frame saves 7 as 7.0, and macOS splits off accents."""
    whole = WHOLE_NUMBER.fullmatch(id_)
    return whole[1] if whole else normalize("NFC", id_)


def word(cell: str) -> str:
    """Equal for two ways of typing one answer."""
    return " ".join(normalize("NFKC", cell).casefold().replace("’", "'").rstrip(".!").split())


def readings(path: Path, separators: str = SEPARATORS) -> Iterator[Iterator[Line]]:
    """The file's lines, once for each sheet or for each separator that it might use."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder, a pipe or a device. Give a file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over {MAX_BYTES // 10**6} MB. Import it in parts.")
        data = path.read_bytes()
        if data.startswith(WORKBOOK_MARKS):
            with without_panic(path.name):
                yield from _sheets(path, data)
            return
        text = "".join(block.text for block in TextFile.open(path, None).whole())
    except (OSError, EOFError, LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} could not be read: {cause}. Check the file.") from error
    for separator in separators:
        yield _split(path, text, separator)


def _split(path: Path, text: str, separator: str) -> Iterator[Line]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline="")
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if ended:  # The reader has swallowed the rest of the file in search of a quote.
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path.name}, line {number}: a quotation mark is never closed, or this is not a "
            "table. Close it, or save it as CSV or XLSX."
        ) from None


def _sheets(path: Path, data: bytes) -> Iterator[Iterator[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield enumerate((list(map(cell_text, row)) for row in rows), 1)
    except CalamineError as error:
        raise InputError(
            f"{path.name} is not a workbook that can be read. Save it again, as XLSX or CSV."
        ) from error
