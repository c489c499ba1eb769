"""Answers as a table of `a,b,answer`: written out, and read back however people saved it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.acts.given import name_key
from tpc_gui.analysis.colleagues.authors import Names, colleagues
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure, Origin
from tpc_gui.core.authors.ballots import OWNER, word_of
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.picks import Reply, stated
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import quote
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.handouts import reading as handouts
from tpc_gui.storage.exports.lines import (
    HEADER_LINES,
    Imported,
    Line,
    no_such_row,
    positions,
    readings,
    word,
)
from tpc_gui.storage.exports.questions import COLUMNS, WORDS
from tpc_gui.storage.files import written_whole

YES = ("yes", "y", "true", "1", "1.0")
SPELLINGS: dict[str, bool | None] = {
    **dict.fromkeys(("same", "s", *YES), True),
    **dict.fromkeys(("different", "diff", "d", "no", "n", "false", "0", "0.0"), False),
    **dict.fromkeys(("unsure", "not sure", "u", "?", "don't know"), None),
}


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
    if signed := any(answer.author for answer in answers):
        columns.append(sheets.escaped_ids([answer.author for answer in answers]))
    with path.open("wb") as file:
        sheets.write_csv_header(file, [*COLUMNS, "simulated", *["by"] * signed])
        sheets.write_csv_rows(file, columns)


def read_answers(analysis: Analysis, path: Path | str, author: str = OWNER) -> Imported:
    """A table of pairs or a handout. They are the `author`'s, unless the file says whose they are.

    A blank answer is a question left open. A conflicting answer is reported, and still read.
    """
    path = Path(path)
    header, lines = _table(path)
    if set(handouts.HEADER) <= set(header):
        return handouts.read_handout(analysis, path, header, lines)
    records = [(number, cells) for number, cells in _records(lines, header) if cells[2] or cells[5]]
    ids = [cell for _, cells in records for cell in cells[:2]]
    found = positions(analysis.dataset, ids)
    rows, homes = (x.reshape(-1, 2).tolist() for x in (found, _put_in(analysis, found)))
    names, signatures = cache(Names(analysis.log)), [cells[4] for _, cells in records]
    # Only in our own export does a blank stand for the owner, whose word overrules the others'.
    exported = "simulated" in header and any(signatures)
    unsigned, signed = OWNER if exported else author, exported or all(signatures)
    closures = defaultdict[str, Closure](Closure)  # Between people, a conflict is no slip.
    for answer in analysis.answers:
        closures[answer.author].add(answer)
    known = Counter(map(word_of, _known(analysis)))
    answers, problems, errors = [], [], []
    for (number, cells), (a, b), home in zip(records, rows, homes, strict=True):
        place = f"{path.name}, line {number}"
        if fault := _fault(analysis.dataset, cells, a, b):
            errors.append(f"{place}: {fault}")
            problems.append(errors[-1])
            continue
        origin: Origin = "simulated" if cells[3].casefold() in YES else "imported"
        by = names(sheets.unescaped_id(cells[4]) or unsigned)
        answer, closure = Answer(a, b, SPELLINGS[word(cells[2])], origin, by), closures[by]
        if known[word_of(answer)]:  # So that importing a file twice adds nothing.
            known[word_of(answer)] -= 1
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
    return Imported(tuple(answers), tuple(problems), tuple(errors), signed)


def earlier_author(analysis: Analysis, path: Path) -> str | None:
    """Whose this file was when it came before. Under a second name it would vouch for itself.

    Two careful people may well answer alike, so a colleague's name must fit the file's too.
    """
    namesakes = [x for x in colleagues(analysis.log) if _fits(x, path)]
    brought = Counter(x.author for x in analysis.answers if x.origin == "imported")
    exported = "simulated" in _table(path)[0]
    for name in (*namesakes, *[OWNER] * bool(brought[OWNER] or exported)):
        again = read_answers(analysis, path, name)
        if again.signed:
            return None
        new = len(again.answers)
        old = len(read_answers(Analysis(analysis.dataset), path, name).answers) - new
        fuller = old >= brought[name] > 0 and old >= new
        if fuller or (old and not new and (name or exported)):
            return name
    return None


def _fits(name: str, path: Path) -> bool:
    """A file's author goes by its stem, or by its path if another file has that stem."""
    return name_key(path.stem) in (name_key(name), name_key(PurePosixPath(name).stem))


def _known(analysis: Analysis) -> list[Answer]:
    """A colleague's answer that was taken back or switched off must not return with their file."""
    theirs = (x for x in analysis.log.statements if x.author and isinstance(x, Reply))
    own = (answer for answer in analysis.answers if not answer.author)
    return [*own, *(answer for reply in theirs for answer in stated(reply))]


def _put_in(analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    """The group that each row was tagged, moved or locked into. No answer takes it out."""
    homes = np.full(len(rows), NO_GROUP)
    for group in analysis.log.decisions.kept.values():
        homes[(group.locked or group.placed).holds(rows)] = group.id
    return homes


def _fault(dataset: Dataset, cells: list[str], a: int, b: int) -> str | None:
    if cells[5]:
        return cells[5]
    if word(cells[2]) not in SPELLINGS:
        return f"{quote(cells[2], 60)} is not an answer. Write same, different or unsure."
    if min(a, b) < 0:
        return no_such_row(dataset, cells[0 if a < 0 else 1])
    return f"“{cells[0]}” is paired with itself. Give two rows." if a == b else None


def _table(path: Path) -> tuple[list[str], Iterator[Line]]:
    """The header of the answers, and the lines under it."""
    for lines in readings(path):
        for _, cells in islice(lines, HEADER_LINES):
            header = [cell.strip().casefold() for cell in cells]
            if any(set(wanted) <= set(header) for wanted in (COLUMNS, handouts.HEADER)):
                return header, lines
    raise InputError(
        f"{path.name} has no header with the columns a, b and answer. Start it with the line "
        "“a,b,answer”, then give two ids and same, different or unsure on each line."
    )


def _records(lines: Iterator[Line], header: list[str]) -> Iterator[Line]:
    """For each line: a, b, answer, simulated, by, and what is wrong with its shape."""
    places = [header.index(x) if x in header else None for x in (*COLUMNS, "simulated", "by")]
    for number, cells in lines:
        cells = [cell.strip() for cell in cells]
        if [cell.casefold() for cell in cells] == header:  # Batches that were joined end to end.
            continue
        record = [cells[at] if at is not None and at < len(cells) else "" for at in places]
        unsplit = bool(record[0]) and len(cells) == 1 and not record[0].startswith("#")
        fault = "it has one cell. Give two ids and an answer, separated as in the header."
        yield number, [*record, fault if unsplit else ""]
