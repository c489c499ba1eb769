"""What is typed in the search field, as conditions. Any text is a valid query."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tpc_gui.data.wording import shortened

LONGEST = 300
_QUOTED = re.compile(r'"((?:[^"]|"")*)"?')
_OPERATOR = re.compile(r"\s*(?::?\s*(<=|>=|[=<>])|:)\s*")
_NOT = re.compile(r'-(?=[^\W\d]|")')
_BARE = re.compile(r"\S*")


class Condition(NamedTuple):
    text: str
    column: str | None = None
    """None for any."""
    operator: str = ":"
    """A colon for whole words in the cell, or else = for the whole cell, or a comparison."""
    negated: bool = False
    open_start: bool = False
    open_end: bool = False
    """Whether the word may go on."""
    unfinished: bool = False
    """Whether the person may still be typing it."""


def parse(query: str, columns: Iterable[str], within: str | None = None) -> list[Condition]:
    """`within` is the column of the conditions that name none."""
    names = {_plain(name).casefold(): name for name in columns}
    names |= {_plain(name): name for name in list(names.values())} | (
        {"": within} if within else {}
    )
    rest, conditions = _plain(query), []
    while rest:
        negated = bool(_NOT.match(rest))
        column, operator, rest = _subject(rest[negated:], names) or (within, ":", rest[negated:])
        found = _QUOTED.match(rest) or _BARE.match(rest)
        assert found
        rest = rest[found.end() :].lstrip()
        if found.re is _QUOTED:
            condition = Condition(found[1].replace('""', '"').strip(), column, operator, negated)
        elif operator == ":" and (word := found[0].strip("*")):
            ends = found[0].startswith("*"), found[0].endswith("*")
            last = not (rest or negated or ends[1] or query[-1].isspace())
            condition = Condition(word, column, operator, negated, *ends, last)
        else:
            condition = Condition(found[0], column, operator, negated)
        if condition.text or (found[0] and operator == "="):
            conditions.append(condition)
    return list(dict.fromkeys(conditions))


def spelled(column: str, operator: str, text: str) -> str:
    """The query for one condition."""

    def quoted(part: str) -> str:
        part = _plain(part)
        return part if re.fullmatch(r"\w+", part) else '"{}"'.format(part.replace('"', '""'))

    return f"{quoted(column)}{operator}{quoted(text)} "


def _plain(text: str) -> str:
    return re.sub("[“”„]", '"', shortened(text, LONGEST))


def _subject(text: str, names: dict[str, str]) -> tuple[str, str, str] | None:
    """The column and operator that the text starts with, and the rest. "12:30" has none."""
    for operator in reversed(list(_OPERATOR.finditer(text))):
        name = text[: operator.start()]
        if quoted := _QUOTED.fullmatch(name):
            name = quoted[1].replace('""', '"')
        if column := names.get(name) or names.get(name.casefold()):
            return column, operator[1] or ":", text[operator.end() :]
    return None
