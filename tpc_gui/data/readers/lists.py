"""Columns whose cells are lists of numbers: the user's own vectors, or curves."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.data import limits
from tpc_gui.data.cells import Cells
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import FIRST_EDITION
from tpc_gui.data.wording import quote


def with_lists(contents: Contents) -> Contents:
    """The first such column becomes the matrix. Other lists and records are left out."""
    for j, column in enumerate(contents.columns):
        if not isinstance(column, Cells) or not pa.types.is_nested(column.type):
            continue
        contents.roles[j] = "ignored"
        header = quote((contents.headers or [])[j])
        if contents.matrix is None and _take_as_matrix(contents, column):
            contents.notes.append(f"The lists of numbers in {header} are used as vectors.")
        else:
            contents.notes.append(f"Left out for holding lists or records: {header}.")
    return contents


def _take_as_matrix(contents: Contents, lists: Cells) -> bool:
    source, entries = contents.understood, getattr(lists.type, "value_type", pa.null())
    # Lists of whole numbers are mostly ids or tokens.
    counts = source.kind == "curves" and pa.types.is_integer(entries)
    if not len(lists) or not (counts or pa.types.is_floating(entries)):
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
        matrix[rows][filled] = piece.flatten().to_numpy(zero_copy_only=False)
        start = rows.stop
    contents.matrix, contents.embedded = matrix, True
    contents.ragged = bool(lengths[lengths > 0].min() < width)
    return True


def _lengths(lists: pa.Array) -> np.ndarray:
    return pc.list_value_length(lists).fill_null(0).to_numpy()
