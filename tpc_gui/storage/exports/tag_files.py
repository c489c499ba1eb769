"""Tags as a table of ids and names, and a list of names, read however people saved them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from pathlib import Path

from tpc_gui.analysis.acts.given import Tags, distinct_names, name_key, require_few
from tpc_gui.core.errors import InputError
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import listing, quote
from tpc_gui.storage.exports.lines import HEADER_LINES, Line, no_such_row, positions, readings

FORM = "Give a header such as “id,group”, then an id and a name on each line."
PREAMBLE = re.compile(r"# |sep=.?$")


@dataclass(frozen=True)
class Tagged:
    tags: Tags
    errors: tuple[str, ...]
    """The lines that could not be used."""


def read_tags(dataset: Dataset, path: Path | str) -> Tagged:
    """A blank name leaves its row untagged. Of two different tags for a row, the first stands."""
    path = Path(path)
    records = _records(dataset, path)
    rows = positions(dataset, [cells[0] for _, cells in records]).tolist()
    tags: dict[int, str] = {}
    lines: dict[int, int] = {}
    errors = []
    for (number, (id_, *names)), row in zip(records, rows, strict=True):
        if not names:
            fault = "it has one cell. Give an id and a name, separated as in the header."
        elif any(names[1:]):
            fault = "it has more than an id and a name. Put the name in quotation marks."
        elif row < 0:
            fault = no_such_row(dataset, id_)
        elif name_key(tags.setdefault(row, names[0])) != name_key(names[0]):
            fault = (
                f"{quote(id_, 60)} is tagged {quote(names[0])} here, but {quote(tags[row])} on "
                f"line {lines[row]}. Keep one of the two."
            )
        else:
            lines.setdefault(row, number)
            continue
        errors.append(f"{path.name}, line {number}: {fault}")
    if not (tags or errors):
        raise InputError(f"{path.name} holds no tags. {FORM}")
    return Tagged(tags, tuple(errors))


def read_names(path: Path | str) -> list[str]:
    """One a line, or one a row of a workbook's first filled sheet."""
    path = Path(path)
    for filled in _listings(path):
        for number, cells in filled:
            if sum(map(bool, cells)) > 1:
                raise InputError(
                    f"{path.name}, line {number}: it has several cells. Give one name a line, in "
                    "quotation marks if it has a comma."
                )
        if names := distinct_names("".join(cells) for _, cells in filled):
            require_few(len(names), path.name)
            return names
    raise InputError(f"{path.name} holds no names. Give one a line.")


def _listings(path: Path) -> Iterator[list[Line]]:
    """A name may hold a comma, so one parts cells only in a CSV file that has it on every line."""
    if path.suffix.lower() == ".csv":
        for lines in map(_past_preamble, readings(path, ",;")):
            if len(lines) > 1 and all(len(cells) > 1 for _, cells in lines):
                yield lines
    yield from map(_past_preamble, readings(path, "\t"))


def _past_preamble(lines: Iterator[Line]) -> list[Line]:
    return list(dropwhile(lambda line: PREAMBLE.match(line[1][0]), _filled(lines)))


def _records(dataset: Dataset, path: Path) -> list[Line]:
    """The lines under the header that say something, each from its id on."""
    lines = _table(dataset, path)
    start, header = _header(dataset, lines)
    # A table may stand away from the sheet's edge, and a data frame puts its index first.
    named = [at for at, cell in enumerate(header) if cell]
    if len(named) > 2:
        raise InputError(
            f"{path.name} has the columns {listing([header[at] for at in named])}. Keep two: the "
            "id, and then the name of the group."
        )
    first, records = named[0] if len(named) == 2 else named[0] - 1, []
    swapped = _ends_with_id(dataset, header)
    for number, cells in lines[start:]:
        said = cells[first:] or [""]
        if swapped and len(said) > 1:
            said = [said[1], said[0], *said[2:]]
        unsplit = len(cells) == 1 and not cells[0].startswith("#")
        # Files that were joined end to end repeat their header.
        if (any(said[1:]) or unsplit) and (cells != header or number == lines[start][0]):
            records.append((number, said))
    return records


def _table(dataset: Dataset, path: Path) -> list[Line]:
    """Of the sheets or separators, the one whose opening lines name the most rows."""
    best: tuple[int, list[Line], Iterator[Line]] | None = None
    for lines in map(_filled, readings(path)):
        opening = list(islice(lines, HEADER_LINES))
        ids = [cell for _, cells in opening if any(cells[1:]) for cell in cells[:-1]]
        known = int((positions(dataset, ids) >= 0).sum())
        if ids and (best is None or known > best[0]):
            best = known, opening, lines
        if 2 * known > len(opening):
            break
    if best is None:
        raise InputError(f"{path.name} is not a table of two columns. {FORM}")
    return [*best[1], *best[2]]


def _header(dataset: Dataset, lines: list[Line]) -> tuple[int, list[str]]:
    """Where the tags start, and the header, or the first of them if there is none."""
    wide = [(at, cells) for at, (_, cells) in enumerate(lines[:HEADER_LINES]) if any(cells[1:])]
    for at, cells in wide:  # There may be a title above it.
        if name_key(next(filter(None, cells))) in _id_titles(dataset):
            return at + 1, cells
    at, cells = wide[0]
    return at + int(positions(dataset, cells[:1])[0] < 0), cells


def _ends_with_id(dataset: Dataset, header: list[str]) -> bool:
    """Whether it is the like of “group,id”, and not a row that is tagged “ID”."""
    named = list(filter(None, header))
    titles = [name_key(cell) in _id_titles(dataset) for cell in named]
    return titles == [False, True] and bool(positions(dataset, named[:1])[0] < 0)


def _id_titles(dataset: Dataset) -> set[str]:
    column = dataset.holder("id")
    return {"id", "row", name_key(column.name) if column else "id"}


def _filled(lines: Iterator[Line]) -> Iterator[Line]:
    tidied = ((number, [cell.strip() for cell in cells]) for number, cells in lines)
    return ((number, cells) for number, cells in tidied if any(cells))
