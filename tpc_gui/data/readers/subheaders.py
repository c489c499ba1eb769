"""Rows between a header and the data: units, a rule, or the types and roles of Orange's files."""

import re
from collections.abc import Sequence

from tpc_gui.data.readers.rows import Row, filled, is_value, is_word, measured_columns, usual_width
from tpc_gui.data.source import ColumnType, Role

_FEWEST_POINTS = 24
_UNIT = re.compile(r"[(\[].*[)\]]|[^\d]{1,8}[23]?|")
_AMOUNT = re.compile(r"(^|[\s<>≤≥~])\d(?!/|0[\^*])")
"""As in "<5" and "about 5", but not in "1/s", "10^3/µL" or "g/100g"."""
_NO_NAMES = ("", "-", "unit", "units")
_NO_UNITS = ("–", "—", "n/a", "none", "text", "string", "str", "einheit", "unité", "unidad")
_DASHES = re.compile(r":?[-=–—]+(\+-+)*:?")
_ORANGE_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ORANGE_FLAG = re.compile(r"((class|c|meta|m|ignore|i|weight|w|[^\s=]++=(\\ |\S)*+)( |$))*")


def is_rule(row: Row, below: Sequence[Row]) -> bool:
    """A line of dashes, unless they are answers, as in a table of + and -."""
    dashes = {cell.strip() for cell in row} - {""}
    if not all(map(_DASHES.fullmatch, dashes)) or usual_width(below) < 2:
        return False
    recur = not dashes.isdisjoint(cell.strip() for other in below for cell in other)
    return not recur or bool(measured_columns(below, len(row)))


def first_unit(row: Row, below: Sequence[Row], later: bool) -> str | None:
    """None unless it is a row of units. `later` is for what the first edition did not guess."""
    measured = measured_columns(below, len(row))
    units = [row[j].strip() for j in measured if is_word(row[j])]
    if not units or any(map(is_value, row)):
        return None
    beside = [cell.strip().lower() for j, cell in enumerate(row) if j not in measured]
    no_names = (*_NO_NAMES, *_NO_UNITS * later)
    unlabelled = len(measured) > 1 and all(cell in no_names or cell[0] in "([" for cell in beside)
    if later and unlabelled and not any(map(_AMOUNT.search, units)):
        return units[0]
    if not all(_UNIT.fullmatch(cell.strip()) for cell in row):
        return None
    evident = len(set(units)) > 1 or unlabelled or units[0][0] in "(["
    return units[0] if evident or (later and len(units) >= _FEWEST_POINTS) else None


def are_orange_rows(types: Row, flags: Row, width: int) -> bool:
    known = {*_ORANGE_TYPES, "s", "string", "text"}
    kinds = [cell.strip() for cell in types]
    return (
        len(types) == width >= len(flags)
        and any(kind in known for kind in kinds)
        and all(kind in known or " " in kind or not kind for kind in kinds)
        and all(_ORANGE_FLAG.fullmatch(cell.strip()) for cell in flags)
        and (filled(flags) < width or "class" in flags)
    )


def orange_columns(kinds: Row, flags: Row) -> tuple[dict[int, ColumnType], dict[int, Role]]:
    types = {
        j: _ORANGE_TYPES.get(kind, "category")
        for j, kind in enumerate(map(str.strip, kinds))
        if kind in _ORANGE_TYPES or " " in kind
    }
    roles: dict[int, Role] = {}
    for j, own in enumerate(set(cell.split()) for cell in flags):
        if own & {"class", "c"}:
            roles[j] = "ignored" if "truth" in roles.values() else "truth"
        elif own & {"ignore", "i", "weight", "w"} or (own & {"meta", "m"} and j in types):
            roles[j] = "ignored"
    return types, roles
