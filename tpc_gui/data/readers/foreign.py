"""Formats that are not read. They are refused by name, and never taken for lines of text.

A format is known by how its files start, or else by their suffix. Text that is neither known nor
plainly a table is refused if most of its lines are markup or code or, under a suffix that promises
no list, if they are not sentences.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.data.readers.dialect import Dialect
from tpc_gui.data.readers.foreign_formats import AS_TABLE, BINARY, TEXT, Format
from tpc_gui.data.readers.rows import Row, filled, is_blank, is_comment, is_value, usual_width
from tpc_gui.data.readers.text import TextFile

_TABLE_SUFFIXES = ("csv", "tsv", "tab")
_LIST_SUFFIXES = ("", "txt", "text", "dat", "data", "list", "lst", "log")
_INDENTED = re.compile(r"(\t| {2})\s*[^\s\d.+-]")
_PACKED_SUFFIXES = ("gz", "bz2", "xz")
_SYNTAX = re.compile(
    r"""\s*(
        </?[A-Za-z][\w:.-]*([\s/][^<>]*)?>.*(?<=>)          # markup
        | \\[A-Za-z]+.* | .*\\\\                            # TeX
        | [][(){},;]+ | .*[{[(] | [^;]*[(=][^;]*;           # blocks and statements
        | (-\ )?"?[a-z_][\w.-]*"?:(\ (\S+|".*"|\S+\ \S+))?  # key: value
        | [A-Za-z_$][\w.$\[\]]*\ *(=|<-|\+=|:=)\ *\S.*      # assignments
        | \[+[\w. -]+\]+ | [A-Za-z_][\w.]*\(.*\)            # sections and calls
        | (def|class|for|while|if|elif|else|with|try)\b.*:
        | (from\ \S+\ )?import\ [\w., ]+ | (?<=\s)return\b.*
    )""",
    re.VERBOSE,
)


def refuse_binary(path: Path, start: bytes) -> None:
    """By the first bytes, once they are unpacked."""
    _refuse_by_start(path, start.decode("latin-1"), BINARY, re.DOTALL)


def refuse_by_suffix(path: Path) -> None:
    suffix = _suffix(path)
    for known in (*BINARY, *TEXT):
        if suffix in known.suffixes.split():
            raise _refusal(path, known)


def refuse_text(file: TextFile) -> None:
    _refuse_by_start(file.path, "".join(file.head)[:4000].lstrip(), TEXT)


def require_table_or_lines(file: TextFile, dialect: Dialect) -> None:
    name, suffix = file.path.name, _suffix(file.path)
    if suffix in _TABLE_SUFFIXES:
        return
    rows = [row for row in dialect.rows(file.head) if not is_blank(row) and not is_comment(row)]
    if _is_plainly_a_table(rows, dialect):
        return
    refuse_by_suffix(file.path)
    lines = [line[:1000].rstrip() for line in file.head if line.strip() and not is_comment([line])]
    undivided = usual_width(rows) == 1
    nested = not all(map(_INDENTED.match, lines))
    if _most(_SYNTAX.fullmatch(line) or (nested and _INDENTED.match(line)) for line in lines):
        what = "holds markup, settings or program code, in a format that is not read"
    elif undivided and suffix not in _LIST_SUFFIXES and not _most(map(_is_item, lines)):
        what = f"is a .{suffix} file, a format that is not read"
    else:
        return
    raise InputError(f"{name} {what}. {AS_TABLE} If each line is an item, end its name in .csv.")


def _is_plainly_a_table(rows: list[Row], dialect: Dialect) -> bool:
    """Titles and settings may stand above it, and the last row may be cut off."""
    body = rows[len(rows) // 2 : -1] if len(rows) > 8 else rows[1:]
    if len(body) < 2 or len({len(row) for row in body}) > 1 or min(map(filled, body)) < 2:
        return False
    # Spaces would also divide "size = 3".
    return dialect.separator != " " or not any(_SYNTAX.fullmatch(" ".join(r[:20])) for r in body)


def _is_item(line: str) -> bool:
    """A value, or a sentence: mostly letters, in several words if its script has spaces."""
    worded = len(line.split()) > 2 or not line.isascii()
    return is_value(line) or (worded and 2 * sum(map(str.isalpha, line)) > len(line))


def _most(findings: Iterable[object]) -> bool:
    found = list(map(bool, findings))
    return 2 * sum(found) > len(found)


def _refuse_by_start(path: Path, start: str, formats: tuple[Format, ...], flags: int = 0) -> None:
    for known in formats:
        if known.start and re.match(known.start, start, flags):
            raise _refusal(path, known)


def _refusal(path: Path, known: Format) -> InputError:
    return InputError(f"{path.name} is {known.name}. {known.advice}")


def _suffix(path: Path) -> str:
    suffixes = [suffix[1:].lower() for suffix in path.suffixes]
    return next(
        (s for s in reversed(suffixes) if s not in _PACKED_SUFFIXES and not s.isdigit()), ""
    )
