"""Columns whose cells are lists of numbers: the user's own vectors, or curves."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store, as_text, characters
from tpc_gui.data.inference import numbers
from tpc_gui.data.inference.columns import unique_names
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import FIRST_EDITION
from tpc_gui.data.wording import count, quote

_ENTRY = r"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan|NaN|null|None|\.\.\.)"
_WRAPPER = r"^\s*(array|tensor)\(|,?\s*dtype=[\w.]+\)\s*$|np\.(float|int)\d+|['\"]"
_LIST = rf"^\s*[\[({{][\s\[(]*{_ENTRY}([\s,;()]+{_ENTRY})*[\s,)]*[\])}}]+\s*$"
_FRACTION = r"[-+]?\d+\.\d+([eE][-+]?\d+)?"
_BARE_LIST = rf"^\s*({_FRACTION}([\s,;]+{_ENTRY}){{7,}})\s*$"
"""Without brackets, only a long one is plainly no amount, date or pair of coordinates."""
_BARE_START = re.compile(rf"{_FRACTION}([\s,;]+{_FRACTION}){{2}}".encode())
_NO_LIST = (*numbers.NUMBER_MARKS, "[]")
_FEWEST_FRACTIONS = 3
"""Two may be an interval."""
_FEWEST_COUNTS = 8


def with_lists(contents: Contents, progress: Progress = silent) -> Contents:
    """The first such column becomes the matrix. Other lists and records are left out."""
    source = contents.understood
    names = unique_names(contents.headers or [""] * len(contents.columns))
    for j, (name, column) in enumerate(zip(names, contents.columns, strict=True)):
        if not isinstance(column, Cells) or not len(column):
            continue
        lists: Cells | None = column
        # The user, or the model that new rows are for, may want it as a column like any other.
        typed = name in source.types and source.roles.get(name) in (None, "feature")
        if not pa.types.is_nested(column.type):
            if typed or source.edition == FIRST_EDITION or not _may_spell_lists(column):
                continue
            if (lists := _spelled(contents, name, column, progress)) is None:
                continue
        contents.roles[j] = "ignored"
        wanted = not typed or source.edition == FIRST_EDITION
        if wanted and contents.matrix is None and lists and _take_as_matrix(contents, lists):
            contents.matrix_column = name
            contents.notes.append(f"The lists of numbers in {quote(name)} are used as vectors.")
        else:
            contents.notes.append(f"Left out for holding lists or records: {quote(name)}.")
    return contents


def _may_spell_lists(cells: Cells) -> bool:
    """A glance, since a table may have thousands of columns."""
    if cells.type not in (pa.string(), pa.large_string()):
        return False
    start = characters(as_text(next(iter(cells))[:100]))[:2000].to_pybytes()
    if any(bracket in start for bracket in b"[({"):
        return True
    return any(mark in start for mark in b" \t\n,;") and bool(_BARE_START.search(start))


def _spelled(contents: Contents, name: str, cells: Cells, progress: Progress) -> Cells | None:
    """Lists as JSON, Python, NumPy and PostgreSQL print them. Empty if they cannot be used."""
    lists, odd, lengths, whole = Cells(store=Store()), [], set[int](), True
    for text in map(as_text, cells):
        progress(f"Reading {contents.name}", len(lists) / len(cells))
        bare = pc.replace_substring_regex(text, _WRAPPER, "")
        bare = pc.replace_substring_regex(bare, _BARE_LIST, r"[\1]")
        fits = pc.match_substring_regex(bare, _LIST)
        unread = ~fits.to_numpy(zero_copy_only=False) & ~numbers.is_mark(text, _NO_LIST)
        odd += (len(lists) + np.flatnonzero(unread)).tolist()
        if 2 * len(odd) > len(lists) + len(text):
            return None
        bare = pc.if_else(fits, bare, None)
        if pc.match_substring(bare, "...").true_count:
            contents.notes.append(
                f"The lists in {quote(name)} were shortened with “...” when they were printed. "
                "Save them in full, as with tolist(), or save the table as Parquet."
            )
            return Cells()
        whole = whole and not pc.match_substring_regex(bare, "[.eE]").true_count
        lists.append(piece := _parsed(bare))
        lengths.update(np.unique(_lengths(piece)).tolist())
    lengths.discard(0)
    if contents.understood.kind == "curves":
        used = bool(lengths)
    elif whole:  # Lists of ids or tokens differ in length.
        used = len(lengths) == 1 and max(lengths) >= _FEWEST_COUNTS
    else:
        used = max(lengths) >= _FEWEST_FRACTIONS
    if used and odd:
        example = quote(cells.take(np.array(odd[:1]))[0].as_py())
        contents.notes.append(
            f"{quote(name)} has {count(len(odd), 'cell')} with no list of numbers to be read, "
            f"first {example}: treated as missing."
        )
    return lists if used else None


def _parsed(text: pa.Array) -> pa.Array:
    for mark in "[](){},;":
        text = pc.replace_substring(text, mark, " ")
    for word in ("null", "None"):
        text = pc.replace_substring(text, word, "nan")
    return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(text)).cast(pa.list_(pa.float32()))


def _take_as_matrix(contents: Contents, lists: Cells) -> bool:
    source, entries = contents.understood, getattr(lists.type, "value_type", pa.null())
    # Lists of whole numbers are mostly ids or tokens.
    counts = source.kind == "curves" and pa.types.is_integer(entries)
    if not counts and not pa.types.is_floating(entries):
        return False
    lengths = np.concatenate([_lengths(piece) for piece in lists])
    width = int(lengths.max())
    if not width or (source.edition == FIRST_EDITION and lengths.min() < width):
        return False
    limits.require_table(contents.name, len(lists), width)
    matrix, start = np.full((len(lists), width), np.nan, np.float32), 0
    for piece in lists:
        rows = slice(start, start + len(piece))
        filled = np.arange(width) < lengths[rows, None]
        matrix[rows][filled] = piece.flatten().cast(pa.float32()).to_numpy(zero_copy_only=False)
        start = rows.stop
    contents.matrix, contents.embedded = matrix, True
    contents.ragged = bool(lengths[lengths > 0].min() < width)
    return True


def _lengths(lists: pa.Array) -> np.ndarray:
    return pc.list_value_length(lists).fill_null(0).to_numpy()
