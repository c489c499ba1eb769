"""Finds the table among the first rows of a text file or a sheet: titles, header, units, data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tpc_gui.core.errors import InputError
from tpc_gui.data.inference.numbers import looks_like_number
from tpc_gui.data.readers import subheaders
from tpc_gui.data.readers.header_rows import (
    heads_ticks,
    is_import_row,
    questions_and_options,
    words_the_questions,
)
from tpc_gui.data.readers.rows import (
    COLUMNS_JUDGED,
    Row,
    filled,
    is_blank,
    is_comment,
    is_value,
    is_word,
    measured_columns,
    usual_width,
)
from tpc_gui.data.source import FIRST_EDITION, ColumnType, Role, Source
from tpc_gui.data.wording import count, quote

_MOST_SUBHEADERS = 3
"""Units, a rule and an empty row, in any order."""


@dataclass
class Layout:
    top: int
    """The rows above the table."""
    start: int
    """The first row of data."""
    width: int
    headers: Row | None
    types: dict[int, ColumnType] = field(default_factory=dict)
    roles: dict[int, Role] = field(default_factory=dict)
    wordings: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def find_layout(name: str, rows: Sequence[Row], source: Source, noun: str = "line") -> Layout:
    """`source.skip_rows` counts `rows` here."""
    top = _title_rows(rows) if source.skip_rows is None else source.skip_rows
    while top < len(rows) and is_blank(rows[top]):
        top += 1
    if not 0 <= top < len(rows):
        raise InputError(f"{name} has nothing below {noun} {top:,}. Skip fewer {noun}s.")
    surveys = source.header is not False and source.edition != FIRST_EDITION
    if surveys and source.skip_rows is None:
        # Qualtrics' third row shows where its first is, even if empty rows part them.
        present = [at for at, row in enumerate(rows[: top + 5]) if not is_blank(row)]
        top = next(
            (a for a, c in zip(present, present[2:], strict=False) if is_import_row(rows[c])), top
        )
    # Questions above their options look like a title.
    tops = [top - 1, top] if top and source.skip_rows is None else [top]
    if surveys and (found := next(filter(None, (_with_options(rows, x) for x in tops)), None)):
        return _noting_titles(found, rows, noun)
    first, body = rows[top], [row for row in rows[top + 1 :] if not is_blank(row)]
    layout = _noting_titles(Layout(top, top, len(first), None), rows, noun)
    if surveys and body and words_the_questions(first, body[0], body[1:]):
        below = [at for at in range(top + 1, len(rows)) if not is_blank(rows[at])]
        layout.headers, layout.start = first, below[is_import_row(body[1])] + 1
        layout.wordings = {j: cell.strip() for j, cell in enumerate(body[0]) if cell != first[j]}
        layout.notes.append(f"The {noun} under the header is read as the questions' wording.")
        return layout
    if source.header is False:
        return layout
    # R leaves out the header of the row names; some programs end every row with a separator.
    if len(body) > 1 and all(len(row) == len(first) + 1 for row in body[:20]):
        first = ["", *first] if any(row[-1].strip() for row in body) else [*first, ""]
    elif body and not first[-1].strip() and usual_width(body) == len(first) - 1:
        first = first[:-1]
    if source.header or first is not rows[top] or _is_header(first, body):
        layout.start, layout.width, layout.headers = top + 1, len(first), first
        _read_rows_under_header(layout, rows[top + 1 :], noun, source.edition != FIRST_EDITION)
    else:
        layout.notes.append(f"The first {noun} is read as data, not as the names of the columns.")
    return layout


def _noting_titles(layout: Layout, rows: Sequence[Row], noun: str) -> Layout:
    if titles := [row for row in rows[: layout.top] if not is_blank(row)]:
        skipped, title = count(layout.top, noun), quote(" ".join(titles[0]))
        layout.notes.insert(0, f"Skipped {skipped} above the table, starting {title}.")
    return layout


def _with_options(rows: Sequence[Row], top: int) -> Layout | None:
    body = [row for row in rows[top + 2 :] if not is_blank(row)]
    if not body or not (found := questions_and_options(rows[top], rows[top + 1], body)):
        return None
    names, wordings = found
    note = "The header has two rows: the questions, and under them their options."
    return Layout(top, top + 2, len(names), names, wordings=wordings, notes=[note])


def _title_rows(rows: Sequence[Row]) -> int:
    """How many rows lie above the table. A row that may be data is never among them."""
    width = usual_width(rows[len(rows) // 3 :])
    top = 0
    for position, row in enumerate(rows[:-1]):
        if is_blank(row) or (is_comment(row) and (len(row) != width or filled(row) == 1)):
            top += top == position
            continue
        below = [other for other in rows[position + 1 :] if not is_blank(other)]
        if position > top and len(row) >= width - 1 and _heads_table(row, below, rows[:position]):
            return position
        spans = len(row) == width and filled(row) > max(2, 0.75 * width)
        if spans or position - top > 30 or looks_like_number(row[0]):
            # One line of words over a table without a header is a title too.
            lone = all(len(other) <= 1 for other in rows[top:position]) and width > 2
            return position if lone else top
    return top


def _heads_table(row: Row, below: Sequence[Row], above: Sequence[Row]) -> bool:
    """Whether this row is a better header than any of the rows above it."""
    if not below or len(row) < usual_width(below) - 1:
        return False
    widest = max(filled(other) if not is_comment(other) else 0 for other in above)
    apart = is_blank(above[-1])
    shifted = [""] * (usual_width(below) - len(row)) + row
    if measured := measured_columns(below, len(shifted)):
        words = sum(is_word(shifted[j]) for j in measured)
        named = 2 * words > len(measured) or _counts_along(shifted, below, measured)
        return named and (filled(row) > widest or (apart and filled(row) == widest))
    titled = widest == 1 and all(other[0].strip() for other in above if not is_blank(other))
    return filled(row) == len(row) > widest and (apart or titled or len(above[-1]) != len(row))


def _is_header(first: Row, body: Sequence[Row]) -> bool:
    if not body:
        return not any(map(is_value, first))
    measured = measured_columns(body, len(first))
    if any(is_word(first[j]) for j in measured) or _counts_along(first, body, measured):
        return True
    labels = [row[0].strip() for row in body[: len(first) - 1]]
    if len(labels) > 2 and labels == [cell.strip() for cell in first[1 : len(labels) + 1]]:
        return not is_value(first[0])  # A matrix with numbers for labels.
    if any(is_value(first[j]) for j in measured):
        return False
    if len(first) == 1 and len(first[0].split()) > 3:
        return False
    boxes = [heads_ticks(cell, body, j) for j, cell in enumerate(first[:COLUMNS_JUDGED])]
    if 2 * sum(boxes) >= len(boxes) and filled(first) == len(first):
        return True
    # Among words, a header is the row whose cells do not come again.
    if len(first) == 2:  # In a list of links, a name may come again on either side.
        return {cell for row in body for cell in row}.isdisjoint(filter(None, first))
    again = [any(row[j : j + 1] == [cell] for row in body) for j, cell in enumerate(first) if cell]
    return 2 * sum(again) < len(again)


def _counts_along(first: Row, body: Sequence[Row], measured: list[int]) -> bool:
    """Whether numbers are names: years, wavelengths, or the 0, 1, 2… that pandas writes."""
    columns = [j for j in measured if j or first[0].strip()]
    if len(columns) < 2 or not all(re.fullmatch(r"\d{1,9}", first[j].strip()) for j in columns):
        return False
    names = [int(first[j]) for j in columns]
    steps = {b - a for a, b in pairwise(names)}
    if len(steps) > 1 or min(steps) <= 0:
        return False
    cells = [row[j].strip() for row in body[:40] for j in columns if j < len(row)]
    if names[0] >= 1900 and names[-1] <= 2100:
        return not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    fractions = 2 * sum(not cell.lstrip("-").isdigit() for cell in cells) > len(cells)
    if names[:2] == [0, 1]:
        return fractions or len(names) >= 6 or not first[0].strip()
    return fractions and len(names) >= 4


def _read_rows_under_header(layout: Layout, below: Sequence[Row], noun: str, later: bool) -> None:
    """`later` is whether to make the guesses that the first edition did not."""
    if len(below) < 3:
        return
    if subheaders.are_orange_rows(below[0], below[1], layout.width):
        layout.start += 2
        layout.types, layout.roles = subheaders.orange_columns(below[0], below[1])
        return
    start, unit = layout.start, None
    for at, row in enumerate(below[: min(_MOST_SUBHEADERS if later else 1, len(below) - 2)]):
        if is_blank(row):
            continue
        if later and subheaders.is_rule(row, below[at + 1 :]):
            layout.notes.append(f"Skipped the {noun} of dashes under the header.")
        elif not unit and (unit := subheaders.first_unit(row, below[at + 1 :], later)):
            layout.notes.append(
                f"Skipped the {noun} under the header, which gives units such as {quote(unit)}."
            )
        else:
            return
        layout.start = start + at + 1
