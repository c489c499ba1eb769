"""Answers as a table of `a,b,answer`: written out, and read back however people saved it."""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from lzma import LZMAError
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import slices
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.readers.workbook import cell_text
from tpc_gui.data.wording import quote
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.questions import COLUMNS, WORDS
from tpc_gui.storage.files import written_whole

Line = tuple[int, list[str]]

MAX_BYTES = 200 * 10**6
HEADER_LINES = 50
ID_CHUNK = 2**14
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WHOLE_NUMBER = re.compile(r"0*([0-9]+?)(?:[.,]00?)?")
YES = ("yes", "y", "true", "1", "1.0")
SPELLINGS: dict[str, bool | None] = {
    **dict.fromkeys(("same", "s", *YES), True),
    **dict.fromkeys(("different", "diff", "d", "no", "n", "false", "0", "0.0"), False),
    **dict.fromkeys(("unsure", "not sure", "u", "?", "don't know"), None),
}


@dataclass(frozen=True)
class Imported:
    answers: tuple[Answer, ...]
    """Those that the analysis does not have yet, in the file's order."""
    problems: tuple[str, ...]
    """By line: those that could not be used, and those that go against other answers."""
    errors: tuple[str, ...] = ()
    """Only the lines that could not be used."""


def write_answers(analysis: Analysis, path: Path | str) -> None:
    with written_whole(path, analysis) as temporary:
        write_answer_rows(analysis, temporary)


def write_answer_rows(analysis: Analysis, path: Path) -> None:
    answers, dataset = analysis.answers, analysis.dataset
    columns = [
        sheets.escaped_ids(dataset.ids([answer.a for answer in answers])),
        sheets.escaped_ids(dataset.ids([answer.b for answer in answers])),
        pa.array([WORDS[answer.same] for answer in answers]),
        pa.array(["yes" if answer.origin == "simulated" else "no" for answer in answers]),
    ]
    with path.open("wb") as file:
        sheets.write_csv_header(file, [*COLUMNS, "simulated"])
        sheets.write_csv_rows(file, columns)


def read_answers(analysis: Analysis, path: Path | str) -> Imported:
    """A blank answer is a question left open. A conflicting answer is reported, and still read."""
    path = Path(path)
    records = [(number, cells) for number, cells in _records(path) if cells[2] or cells[4]]
    ids = [cell for _, cells in records for cell in cells[:2]]
    rows = _positions(analysis.dataset, ids).reshape(-1, 2).tolist()
    closure = Closure(analysis.answers)
    known = Counter((answer.pair, answer.same) for answer in analysis.answers)
    answers, problems, errors = [], [], []
    for (number, cells), (a, b) in zip(records, rows, strict=True):
        place = f"{path.name}, line {number}"
        if fault := _fault(analysis.dataset, cells, a, b):
            errors.append(f"{place}: {fault}")
            problems.append(errors[-1])
            continue
        simulated = cells[3].casefold() in YES
        answer = Answer(a, b, SPELLINGS[_word(cells[2])], "simulated" if simulated else "imported")
        if known[answer.pair, answer.same]:  # So that importing a file twice adds nothing.
            known[answer.pair, answer.same] -= 1
            continue
        if answer.same is not None and closure.implied(a, b) == (not answer.same):
            problems.append(
                f"{place}: “{WORDS[answer.same]}” for {cells[0]} and {cells[1]} conflicts with "
                "earlier answers. Both sides are kept; review the answers to settle it."
            )
        else:
            closure.add(answer)
        answers.append(answer)
    return Imported(tuple(answers), tuple(problems), tuple(errors))


def _fault(dataset: Dataset, cells: list[str], a: int, b: int) -> str | None:
    if cells[4]:
        return cells[4]
    if _word(cells[2]) not in SPELLINGS:
        return f"{quote(cells[2], 60)} is not an answer. Write same, different or unsure."
    if min(a, b) < 0:
        column = dataset.holder("id")
        hint = f"Rows are numbered from 1 to {dataset.n}."
        if column is not None and column.keys is not None:
            hint = f"Use the ids in its column “{column.name}”."
        return f"{dataset.name} has no row {quote(cells[0 if a < 0 else 1], 60)}. {hint}"
    return f"“{cells[0]}” is paired with itself. Give two rows." if a == b else None


def _word(cell: str) -> str:
    return " ".join(normalize("NFKC", cell).casefold().replace("’", "'").rstrip(".!").split())


def _positions(dataset: Dataset, ids: list[str]) -> np.ndarray:
    rows = dataset.positions([sheets.unescaped_id(cell) for cell in ids])
    if (rows < 0).any():
        rows = np.where(rows < 0, dataset.positions(ids), rows)
    unknown = {at: _loosely(ids[at]) for at in np.flatnonzero(rows < 0)}
    alike: dict[str, list[int]] = {key: [] for key in unknown.values()}
    for part in slices(dataset.n if unknown else 0, ID_CHUNK):
        for row, key in enumerate(map(_loosely, dataset.ids(part)), part.start):
            if key in alike:
                alike[key].append(row)
    for at, key in unknown.items():
        if len(alike[key]) == 1:
            rows[at] = alike[key][0]
    return rows


def _loosely(id_: str) -> str:
    """A spreadsheet saves 007 as 7, a data frame saves 7 as 7.0, and macOS splits off accents."""
    whole = WHOLE_NUMBER.fullmatch(id_)
    return whole[1] if whole else normalize("NFC", id_)


def _records(path: Path) -> Iterator[Line]:
    """For each line under the header: a, b, answer, simulated, and what is wrong with its shape."""
    for lines in _readings(path):
        for _, cells in islice(lines, HEADER_LINES):
            header = [cell.strip().casefold() for cell in cells]
            if set(COLUMNS) <= set(header):
                places = [header.index(name) for name in (*COLUMNS, "simulated") if name in header]
                yield from _under_header(lines, header, places)
                return
    raise InputError(
        f"{path.name} has no header with the columns a, b and answer. Start it with the line "
        "“a,b,answer”, then give two ids and same, different or unsure on each line."
    )


def _under_header(lines: Iterator[Line], header: list[str], places: list[int]) -> Iterator[Line]:
    for number, cells in lines:
        cells = [cell.strip() for cell in cells]
        if [cell.casefold() for cell in cells] == header:  # Batches that were joined end to end.
            continue
        a, b, answer, *simulated = (cells[at] if at < len(cells) else "" for at in places)
        unsplit = bool(a) and len(cells) == 1 and not a.startswith("#")
        fault = "it has one cell. Give two ids and an answer, separated as in the header."
        yield number, [a, b, answer, "".join(simulated), fault if unsplit else ""]


def _readings(path: Path) -> Iterator[Iterator[Line]]:
    """The file's lines, once for each sheet or for each separator that it might use."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder, a pipe or a device. Give a file of answers.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over {MAX_BYTES // 10**6} MB. Import it in parts.")
        data = path.read_bytes()
        if data.startswith(WORKBOOK_MARKS):
            yield from _sheets(path, data)
            return
        text = "".join(block.text for block in TextFile.open(path, None).whole())
    except (OSError, EOFError, LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} could not be read: {cause}. Check the file.") from error
    for separator in ",;\t| ":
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
            "table. Close it, or save the answers as CSV or XLSX."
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
