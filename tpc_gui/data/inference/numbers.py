"""Numbers as people spell them: 1,234.5 and 1.234,5, (12) and 12-, $3 and 3 kg."""

import re
from contextlib import suppress
from functools import cache
from string import ascii_letters
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_MARKS = (
    *("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "NaT", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
# Among words these may be meant, so they count as missing only among numbers and dates.
NUMBER_MARKS = (
    *MISSING_MARKS,
    *("-", "--", "–", "—", ".", "..", "...", "None", "none", "na", "n.a.", "N.A.", "nd", "ND"),
    *("n.d.", "missing", "Missing", "MISSING", "unknown", "Unknown", "Null", "nil"),
    *(f".{letter}" for letter in ascii_letters + "_"),  # Stata's and SAS's reasons for a gap.
)

_CURRENCY = "[$€£¥₹₩₽]"
_BODY = {
    ".": r"(\d+|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+",
    ",": r"(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?|,\d+",
}
_NUMBER = {mark: rf"^[-+]?({body})([eE][-+]?\d+)?$" for mark, body in _BODY.items()}
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_UNIT = re.compile(r".*\d\s?(?![/²³])((?:[^\W\d_]|[°℃℉/]){1,6})")
_LOOSE = re.compile(
    rf"[-+−(]?{_CURRENCY}? ?-?({_BODY['.']}|{_BODY[',']})([eE][-+]?\d+)?[-)]? ?(%|{_CURRENCY})?"
)


def looks_like_number(cell: str) -> bool:
    return _LOOSE.fullmatch(" ".join(cell.split())) is not None


@cache
def _as_array(marks: tuple[str, ...]) -> pa.Array:
    return pa.array(marks)


def is_mark(text: pa.Array, marks: tuple[str, ...] = NUMBER_MARKS) -> np.ndarray:
    found = pc.is_in(pc.utf8_trim_whitespace(text), _as_array(marks))
    return found.to_numpy(zero_copy_only=False)


def plain(text: pa.Array) -> np.ndarray | None:
    """The values, if every cell is written as a program would write it."""
    with suppress(pa.ArrowInvalid):
        # A failing cast is slow, as it words an error for each cell, so a few are tried first.
        if len(text) > 1000:
            text[:50].cast(pa.float64())
        return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return None


def parse(text: pa.Array, decimal: str, unit: str = "") -> np.ndarray:
    """Each cell's value, or NaN."""
    text = pc.if_else(is_mark(text), None, pc.utf8_trim_whitespace(text))
    if decimal == "." and (values := plain(text)) is not None:
        return values
    text = _bare(text, unit)
    values = _with_mark(text, decimal)
    # A cell that only makes sense with the other mark is not in doubt.
    left = np.flatnonzero(np.isnan(values))
    values[left] = _with_mark(text.take(left), "," if decimal == "." else ".")
    return values


def decimal_shown(text: pa.Array) -> str | None:
    """The decimal mark that these cells give away, if they do."""
    text = _bare(pc.utf8_trim_whitespace(text), "")
    point, comma = (pc.match_substring_regex(text, _NUMBER[mark]) for mark in ".,")
    points, commas = pc.and_not(point, comma).true_count, pc.and_not(comma, point).true_count
    return None if points == commas else "." if points > commas else ","


def ambiguous(text: pa.Array) -> list[str]:
    """Cells such as 1.234, in which the mark may set off decimals or thousands."""
    text = _bare(pc.utf8_trim_whitespace(text), "")
    return text.filter(pc.match_substring_regex(text, _EITHER)).to_pylist()


def shared_unit(text: pa.Array) -> str:
    """The unit after the numbers, if most have one and it is always the same."""
    # Not in Arrow, which would compile its table of all letters again for every column.
    found = [match[1] for cell in text.to_pylist() if (match := _UNIT.fullmatch(cell.strip()))]
    units = {normalize("NFKC", unit) for unit in found}
    return units.pop() if len(units) == 1 and 2 * len(found) > len(text) else ""


def are_codes(text: pa.Array, values: np.ndarray) -> bool:
    """Whether whole numbers are really names: 007, or more digits than a float keeps."""
    known = values[~np.isnan(values)]
    if (known != np.round(known)).any():
        return False
    return bool(pc.match_substring_regex(text, r"^\s*(0\d+|\d{17,})\s*$").true_count)


def _with_mark(text: pa.Array, decimal: str) -> np.ndarray:
    text = pc.if_else(pc.match_substring_regex(text, _NUMBER[decimal]), text, None)
    grouping = "[, '’]" if decimal == "." else "[. '’]"
    if pc.match_substring_regex(text, grouping).true_count:
        text = pc.replace_substring_regex(text, grouping, "")
    values = pc.replace_substring(text, ",", ".").cast(pa.float64())
    return values.to_numpy(zero_copy_only=False, writable=True)


def _bare(text: pa.Array, unit: str) -> pa.Array:
    """Without currency, per cent or unit, and with any minus sign in front."""
    if pc.string_is_ascii(text).false_count:
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "^[−–]", "-")
    if unit:
        text = pc.replace_substring_regex(text, f" ?{unit}$", "")
    if pc.match_substring_regex(text, rf"{_CURRENCY}|[%)-]$").true_count:
        text = pc.replace_substring_regex(text, rf" ?{_CURRENCY} ?| ?%$", "")
        text = pc.replace_substring_regex(text, r"^\((.+)\)$", r"-\1")
        text = pc.replace_substring_regex(text, r"^(.+)-$", r"-\1")
    return text
