"""A file that has a column for each item, turned so that it has a row for each."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store, as_text, characters
from tpc_gui.data.inference import numbers
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.wording import listing

STEP = "Turning the columns into rows"
NOTE = "Each column of the file is read as a row."
CHUNK_CELLS = 2**22


def turned(contents: Contents, progress: Progress) -> Contents:
    notes = [*contents.notes, NOTE]
    bare = Contents(contents.name, contents.understood, parts=contents.parts, notes=notes)
    if contents.picture_shape or type(contents) is not Contents:
        raise InputError(f"{contents.name} already has a row for each item. Do not transpose it.")
    if contents.matrix is None:
        return _turned_table(contents, bare, progress)
    matrix = contents.matrix.T
    rows, columns = matrix.shape
    if sparse.issparse(matrix):
        limits.require_sparse(contents.name, rows, columns, matrix.size)
        bare.matrix = sparse.csr_array(matrix)
    else:
        limits.require_table(contents.name, rows, columns)
        bare.matrix = np.ascontiguousarray(matrix)
    if contents.headers:
        notes.append(f"Left out for describing the file's own rows: {listing(contents.headers)}.")
    return replace(bare, relates_items=contents.relates_items)


def _turned_table(contents: Contents, bare: Contents, progress: Progress) -> Contents:
    """The header becomes the first column, and a first column of labels the header."""
    n, width = contents.n, len(contents.columns)
    limits.require_table(contents.name, width, n)
    labels = contents.cells(0).take(np.arange(n))
    first = int(width > 1 and _are_labels(labels))
    headers = contents.headers or [""] * width
    # A separator at the end of each line adds no item.
    items = [j for j in range(first, width) if headers[j].strip() or _is_filled(contents.cells(j))]
    if not items:
        return bare
    if contents.headers is not None:
        bare.columns.append(Cells(pa.array([headers[j] for j in items], pa.string())))
    if first or contents.headers is not None:
        corner = [] if contents.headers is None else [""]
        bare.headers = corner + (labels.to_pylist() if first else [""] * n)
    store, cells = Store(), [contents.cells(j) for j in items]
    for part in in_turn(n, CHUNK_CELLS // width + 1, progress, STEP):
        rows = np.arange(*part.indices(n))
        block = pa.concat_arrays([column.take(rows) for column in cells])
        starts = len(rows) * np.arange(len(cells))
        bare.columns += [Cells(block.take(starts + at), store=store) for at in range(len(rows))]
    return replace(bare, spelled=set(range(len(bare.columns))) if contents.spelled else set())


def _is_filled(cells: Cells) -> bool:
    return any(len(characters(as_text(piece))) for piece in cells)


def _are_labels(cells: pa.Array) -> bool:
    """Names of genes or questions, or else times or wavelengths, which run one way."""
    values = numbers.parse(cells, numbers.decimal_shown(cells) or ".")
    if 2 * np.isnan(values).sum() > len(values):
        return pc.count_distinct(cells).as_py() > len(cells) / 2
    earlier, later = values[:-1], values[1:]
    return len(later) > 3 and bool((later > earlier).all() or (later < earlier).all())
