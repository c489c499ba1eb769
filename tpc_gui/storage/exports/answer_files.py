"""Answers as a table of `a,b,answer`: written out, and read back however people saved it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import quote
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.lines import HEADER_LINES, Line, no_such_row, positions, readings
from tpc_gui.storage.exports.questions import COLUMNS, WORDS
from tpc_gui.storage.files import written_whole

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
    """By line: those that could not be used, and those that go against what else was said."""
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
    found = positions(analysis.dataset, ids)
    rows, homes = (x.reshape(-1, 2).tolist() for x in (found, _put_in(analysis, found)))
    closure = Closure(analysis.answers)
    known = Counter((answer.pair, answer.same) for answer in analysis.answers)
    answers, problems, errors = [], [], []
    for (number, cells), (a, b), home in zip(records, rows, homes, strict=True):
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
        conflict = f"{place}: “{WORDS[answer.same]}” for {cells[0]} and {cells[1]} conflicts with"
        if NO_GROUP not in home and answer.same == (home[0] != home[1]):
            problems.append(f"{conflict} where those rows were tagged or put, which stands.")
        elif answer.same is not None and closure.implied(a, b) == (not answer.same):
            problems.append(
                f"{conflict} earlier answers. Both sides are kept; review the answers to settle it."
            )
        else:
            closure.add(answer)
        answers.append(answer)
    return Imported(tuple(answers), tuple(problems), tuple(errors))


def _put_in(analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    """The group that each row was tagged, moved or locked into. No answer takes it out."""
    homes = np.full(len(rows), NO_GROUP)
    for group in analysis.log.decisions.kept.values():
        homes[(group.locked or group.placed).holds(rows)] = group.id
    return homes


def _fault(dataset: Dataset, cells: list[str], a: int, b: int) -> str | None:
    if cells[4]:
        return cells[4]
    if _word(cells[2]) not in SPELLINGS:
        return f"{quote(cells[2], 60)} is not an answer. Write same, different or unsure."
    if min(a, b) < 0:
        return no_such_row(dataset, cells[0 if a < 0 else 1])
    return f"“{cells[0]}” is paired with itself. Give two rows." if a == b else None


def _word(cell: str) -> str:
    return " ".join(normalize("NFKC", cell).casefold().replace("’", "'").rstrip(".!").split())


def _records(path: Path) -> Iterator[Line]:
    """For each line under the header: a, b, answer, simulated, and what is wrong with its shape."""
    for lines in readings(path):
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
