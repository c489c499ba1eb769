"""A handout as it comes back: sorted, partly filled, typed over, or saved by another program."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from tpc_gui.analysis.colleagues.authors import Names
from tpc_gui.analysis.colleagues.dealing import Batch, Option
from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.forms import MALFORMED, Unknown
from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.authors.ballots import word_of
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import NONE_OF_THESE, Pick
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count, quote
from tpc_gui.storage.exports.handouts.key import (
    ANSWER,
    MARK,
    NAME,
    NONE,
    NUMBER,
    SUGGESTED,
    UNSURE,
    Key,
)
from tpc_gui.storage.exports.lines import HEADER_LINES, Imported, Line, loosely, readings, word

HEADER = (NUMBER.casefold(), ANSWER.casefold())
OTHER_WORDS = {"none": NONE_OF_THESE, **dict.fromkeys(("unsure", "?", "don't know"))}


def read_handout(
    analysis: Analysis, path: Path, header: list[str], lines: Iterator[Line]
) -> Imported:
    """`lines` are those under the header of its sheet of rows."""
    key, signature = _key_and_name(path)
    batch = _batch(key, analysis, path)
    names, meanings = Names(analysis.log), _meanings(batch)
    places = [header.index(name) for name in (*HEADER, "by") if name in header]
    items = {str(number): item for number, item in enumerate(batch.items, 1)}
    known = {word_of(x) for x in analysis.log.statements if isinstance(x, Pick)}
    picks, errors, lost = dict[tuple[int, str], Pick](), [], 0
    for line, cells in lines:
        number, answer, *by = (cells[at].strip() if at < len(cells) else "" for at in places)
        if not answer or (number.casefold(), answer.casefold()) == HEADER:
            continue
        place = f"{path.name}, line {line}"
        spellings = (x for x in (answer, word(answer), loosely(answer)) if x in meanings)
        if (item := items.get(loosely(number))) is None:
            errors.append(f"{place}: {quote(number)} is not the number of a row of this batch.")
        elif (spelling := next(spellings, None)) is None:
            errors.append(f"{place}: {quote(answer, 60)} is not in the list. Choose from it.")
        elif item.row == ABSENT or not _still_there(batch, meanings[spelling]):
            lost += 1
        else:
            pick = batch.pick(item, meanings[spelling], names("".join(by) or signature))
            picks[int(loosely(number)), pick.author] = pick
    losses = f"{path.name}: {count(lost, 'answer')} had to be left out, because the row or all the "
    losses += f"examples of the chosen group are no longer in {analysis.dataset.name}."
    # In the order in which they were dealt, so that sorting the sheet changes nothing.
    new = (pick for _, pick in sorted(picks.items()) if word_of(pick) not in known)
    return Imported(tuple(new), (*errors, *[losses] * bool(lost)), tuple(errors), signed=True)


def _key_and_name(path: Path) -> tuple[Key, str]:
    cells, name = None, ""
    for lines in readings(path):
        top = [line for _, line in islice(lines, HEADER_LINES) if line]
        if top and top[0][0] == MARK:
            cells = [line[0] for line in (*top[1:], *(x for _, x in lines if x))]
        name = name or "".join(x[1].strip() for x in top if x[0] == NAME and len(x) > 1)
    if cells is None:
        raise InputError(
            f"{path.name} has lost the hidden sheet that says what its rows and choices stand for, "
            "as happens in CSV. Paste the answers into the workbook that was sent, and import that."
        )
    try:
        key = Key.from_cells(cells)
    except (*MALFORMED, Unknown) as error:
        raise _spoilt(path) from error
    return key, name or key.batch.author


def _batch(key: Key, analysis: Analysis, path: Path) -> Batch:
    dataset = analysis.dataset
    try:
        batch = key.located(dataset)
        if not all(0 <= at < len(batch.options) for x in batch.items for at in x.likeliest):
            raise ValueError("There is no such choice.")
    except MALFORMED as error:
        raise _spoilt(path) from error
    present = sum(len(option.examples) for option in batch.options)
    shown = sum(len(option.examples) for option in key.batch.options)
    if key.inside != bool(dataset.excerpt) or 2 * present <= shown:
        raise InputError(f"{path.name} {_whereabouts(key, dataset)}")
    options = (_firmest_first(option, analysis.log.decisions) for option in batch.options)
    return replace(batch, options=tuple(options))


def _whereabouts(key: Key, dataset: Dataset) -> str:
    if key.inside:
        return (
            f"is about the subgroups of {key.source}. Open that group and import it there, or "
            "name the group with --within."
        )
    if dataset.excerpt:
        return (
            "is about the main groups. Go back to all groups, or leave out --within, to import it."
        )
    return (
        f"was made from {key.source}, and {dataset.name} lacks most of its rows. Import it into "
        "the project that it came from."
    )


def _firmest_first(option: Option, decisions: Decisions) -> Option:
    """A pick follows its first example, which must not be one that was moved out meanwhile."""
    id_, rows = decisions.merged.get(option.id, option.id), np.array(option.examples, np.intp)
    gone = decisions.aside.holds(rows)
    for group in decisions.kept.values():
        gone |= (group.barred if group.id == id_ else group.placed).holds(rows)
    return replace(option, examples=tuple(rows[np.argsort(gone, kind="stable")].tolist()))


def _meanings(batch: Batch) -> dict[str, int | None]:
    """The choice that each spelling stands for. A loose one counts only if it fits a single one."""
    exact: dict[str, int | None] = {x.title: at for at, x in enumerate(batch.options)}
    exact |= {NONE: NONE_OF_THESE, UNSURE: None}
    loose: dict[str, set[int | None]] = {}
    for title, choice in exact.items():
        brief = word(suggested[1] if (suggested := SUGGESTED.fullmatch(title)) else title)
        for spelling in (word(title), loosely(title), brief, brief.removeprefix("group ")):
            loose.setdefault(spelling, set()).add(choice)
    return OTHER_WORDS | {x: fits.pop() for x, fits in loose.items() if len(fits) == 1} | exact


def _still_there(batch: Batch, choice: int | None) -> bool:
    return choice is None or choice == NONE_OF_THESE or bool(batch.options[choice].examples)


def _spoilt(path: Path) -> InputError:
    return InputError(
        f"The hidden sheet of {path.name} was changed, or is from a later release. Paste the "
        "answers into the workbook that was sent, and import that."
    )
