"""Matrices in text whose lines differ in length: triangles, PHYLIP's and Orange's distances."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells
from tpc_gui.data.inference import numbers
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.dialect import Dialect
from tpc_gui.data.readers.matrix_lines import is_entry, matrix_lines, split
from tpc_gui.data.readers.rows import Row, is_comment
from tpc_gui.data.readers.text import HEAD_LINES, TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count

_SPACES, _TABS = Dialect(" "), Dialect("\t", quoted=False)
_SIZE = re.compile(r"0{0,9}[1-9][0-9]{0,17}")
_ORANGE = re.compile(
    rf"\s*{_SIZE.pattern}(\s+(axis=\d|a?symmetric|(row|col)_labels|labell?ed))+\s*"
)


def is_phylip(head: list[str]) -> bool:
    """The number of items on a line of its own, then a name and distances for each."""
    lines = [line for line in head if line.strip()]
    rows = [line.split() for line in lines[:6]]
    if len(rows) < 3 or len(rows[0]) != 1 or not _SIZE.fullmatch(rows[0][0]) or int(rows[0][0]) < 2:
        return False
    too_few = len(head) < HEAD_LINES and len(lines) <= int(rows[0][0])
    if too_few and numbers.looks_like_number(rows[1][0]):
        return False  # The number is the tip of a triangle.
    return any(len(row) > 1 and is_entry(row[-1]) for row in rows[1:])


def is_orange(head: list[str]) -> bool:
    return _ORANGE.fullmatch(head[0]) is not None


def triangle_dialect(head: list[str], source: Source) -> Dialect | None:
    """The dialect in which each line has one number more, or one fewer, than the last."""
    lines = [line for line in head[:14] if line.strip() and not is_comment([line])]
    for dialect in map(Dialect, source.separator or "\t; ,"):
        rows = dialect.rows(lines)
        if len(rows) < (3 if source.kind else 4) or len({len(row) for row in rows[1:]}) < 2:
            continue
        sizes = [len(split(row)[1]) for row in rows]
        steps = {b - a for a, b in pairwise(sizes[1:])}
        numeric = all(is_entry(c) for row in rows[1:] for c in split(row)[1][:50])
        if numeric and (steps == {-1} or (steps == {1} and sizes[1] <= 3)):
            return dialect
    return None


def read_triangle(file: TextFile, dialect: Dialect, source: Source, progress: Progress) -> Contents:
    lines = list(matrix_lines(file, dialect, source, progress))
    across: Row = []
    if lines[0].is_header(lines[1], lines[2]):
        across = [cell for cell in lines.pop(0).cells if cell]
    rows = [line.values for line in lines]
    labels = [line.label for line in lines]
    if not any(labels) and _start_with_labels(rows):
        labels, rows = [line.cells[0] for line in lines], [row[1:] for row in rows]
    matrix = _filled_in(file.path.name, rows, [line.number for line in lines], any(labels))
    understood = replace(source, encoding=file.encoding, separator=dialect.separator)
    labels = labels if any(labels) else across
    return _contents(file, matrix, labels if len(labels) == len(matrix) else [], understood)


def read_phylip(file: TextFile, source: Source, progress: Progress) -> Contents:
    name = file.path.name
    # Between tabs, a name may hold spaces and numbers.
    body = [line.strip() for line in file.head[1:] if line.strip()][1:]
    tabbed = all("\t" in line and " " not in line.partition("\t")[2] for line in body)
    first, *lines = matrix_lines(file, _TABS if tabbed else _SPACES, source, progress)
    n = int(first.values[0])
    limits.require_dense_square(name, n)
    named = any(line.label for line in lines)
    starts = [i for i, line in enumerate(lines) if line.label or not (named or line.indented)]
    if len(lines) == n:
        starts = list(range(n))
    if len(starts) != n or starts[0]:
        raise InputError(
            f"{name}, line {first.number}: {count(n, 'item')} are announced, but {len(starts):,} "
            "follow. Correct that number, or remove the line if this is not a PHYLIP matrix."
        )
    # A long row goes on over the following lines.
    rows = [np.concatenate([x.values for x in lines[a:b]]) for a, b in pairwise([*starts, None])]
    labels = [lines[i].label or lines[i].cells[0] for i in starts]
    if named or len(rows[0]) > n or _start_with_labels(rows):
        rows = [row if lines[i].label else row[1:] for i, row in zip(starts, rows, strict=True)]
    else:
        labels = []
    matrix = _filled_in(name, rows, [lines[i].number for i in starts], True)
    understood = replace(source, encoding=file.encoding, kind=source.kind or "distance")
    return _contents(file, matrix, labels, understood)


def read_orange(file: TextFile, source: Source, progress: Progress) -> Contents:
    """Orange's .dst: the number of items and some flags, perhaps a header, then the rows."""
    name = file.path.name
    size, *flags = file.head[0].split()
    n = int(size)
    limits.require_dense_square(name, n)
    headed = "col_labels" in flags
    named = not {"row_labels", "labelled", "labeled"}.isdisjoint(flags)
    lines = list(matrix_lines(file, _TABS, source, progress, 1 + headed, named))
    if len(lines) != n:
        raise InputError(
            f"{name}, line 1: {count(n, 'item')} are announced, but {len(lines):,} follow. "
            "Save it again."
        )
    across = [cell.strip() for cell in file.head[1].strip().split("\t")] if headed else []
    labels = [line.label for line in lines] if named else across if len(across) == n else []
    matrix = _filled_in(name, [x.values for x in lines], [x.number for x in lines], True)
    understood = replace(source, encoding=file.encoding, kind=source.kind or "distance")
    return _contents(file, matrix, labels, understood)


def _start_with_labels(rows: list[np.ndarray]) -> bool:
    """Whether the first number of each row is its label: distinct, whole, and unlike the rest."""
    if not all(map(len, rows)):
        return False
    first = np.array([row[0] for row in rows])
    if _has_fractions(first) or len(np.unique(first)) < len(first):
        return False
    counting = (np.diff(first) == 1).all() and rows[0][-1] != rows[-1][-1]
    return min(map(len, rows)) == 2 or counting or any(_has_fractions(row[1:]) for row in rows[:20])


def _has_fractions(values: np.ndarray) -> bool:
    return bool((values != values.round()).any())


def _filled_in(name: str, rows: list[np.ndarray], lines: list[int], complete: bool) -> np.ndarray:
    """A square with NaN where nothing is given. `complete` is whether every item has a row."""
    step = int(np.sign(len(rows[-1]) - len(rows[0])))
    shortest = min(len(rows[0]), len(rows[-1]))
    ends = {row[-1 if step > 0 else 0] for row in rows if len(row)}
    if step and shortest == 1 and not complete and len(ends) > 1:
        # No diagonal, so the item at the tip has no line.
        rows = [np.empty(0), *rows] if step > 0 else [*rows, np.empty(0)]
        lines, shortest = [lines[0], *lines] if step > 0 else [*lines, lines[-1]], 0
    n = len(rows)
    matrix = np.full((n, n), np.nan)
    for i, row in enumerate(rows):
        size = {0: n, 1: i + min(shortest, 1), -1: n - 1 - i + min(shortest, 1)}[step]
        if len(row) != size:
            raise InputError(
                f"{name}, line {lines[i]:,}: {count(len(row), 'number')} where this row of the "
                f"matrix should have {size:,}. Complete the row."
            )
        start = n - size if step < 0 else 0
        matrix[i, start : start + size] = row
    return matrix


def _contents(file: TextFile, matrix: np.ndarray, labels: Row, understood: Source) -> Contents:
    contents = Contents(file.path.name, understood, matrix=matrix, relates_items=True)
    if labels:
        contents.columns, contents.headers = [Cells(pa.array(labels))], ["id"]
        contents.types, contents.roles = {0: "category"}, {0: "id"}
    return contents
