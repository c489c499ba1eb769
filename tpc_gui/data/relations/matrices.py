"""Contents that relate each item to every other: a square matrix, perhaps with labels."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.dataset import Column, Dataset, id_column
from tpc_gui.data.inference import numbers
from tpc_gui.data.inference.reading import read_columns
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.relations import polarity, square
from tpc_gui.data.source import FIRST_EDITION, Source, Structure
from tpc_gui.data.wording import count, quote, read_as

_OTHER_READING = {
    "distance": "If larger numbers mean more alike, read it as a similarity instead "
    f"{read_as('similarity')}.",
    "similarity": "If larger numbers mean farther apart, read it as a distance instead "
    f"{read_as('distance')}.",
}


def as_matrix(contents: Contents, source: Source, progress: Progress) -> Dataset | None:
    """The contents as a similarity, or None if nobody said so and they do not look like one."""
    kind = source.kind or contents.understood.kind
    width = len(contents.columns)
    judging = source.edition != FIRST_EDITION and source.sample is None
    if contents.matrix is not None:
        matrix: Matrix = contents.matrix
        columns, understood, notes = read_columns(contents, source, progress)
        columns = [replace(c, role=contents.roles.get(j, "feature")) for j, c in enumerate(columns)]
        labelled = contents.relates_items or (judging and square.lists_neighbours(matrix))
    elif kind or (width - contents.n in (0, 1, 2) and contents.n > 2):
        limits.require_dense_square(contents.name, min(contents.n, width))
        columns, understood, notes = read_columns(contents, source, progress)
        found = _table_as_matrix(contents, columns, kind)
        if found is None:
            return None
        matrix, columns, labelled = found
    else:
        return None
    kind = kind or square.guess_structure(matrix, labelled)
    if kind == "table":
        return None
    if not source.kind:
        if judging:
            kind = polarity.judged_kind(matrix, kind)
        notes.append(f"Read as a {kind} matrix of {count(contents.n, 'item')}.")
        if source.sample is None and polarity.may_be_either(matrix):
            notes.append(_OTHER_READING[kind])
    similarity, mending = square.as_similarity(contents.name, matrix, kind, progress)
    if kind == "similarity" and not isinstance(similarity, np.ndarray):
        links = (similarity.nnz - int(np.count_nonzero(similarity.diagonal()))) // 2
        notes.append(f"It is sparse: a network with {count(links, 'link')}.")
    return Dataset(
        contents.name,
        contents.n,
        tuple(columns),
        source,
        replace(understood, kind=kind),
        contents.parts,
        similarity=similarity,
        notes=(*contents.notes, *notes, *mending),
    )


def _table_as_matrix(
    contents: Contents, columns: list[Column], kind: Structure | None
) -> tuple[np.ndarray, list[Column], bool] | None:
    """The numbers, the labels as an id column, and whether both sides have the same labels."""
    n, first, last = contents.n, columns[0], columns[-1]
    if len(columns) > n and last.missing == n and not (contents.headers and last.header.strip()):
        # Each line ends with a separator, unless this is a labelled triangle's empty last column.
        columns = columns[:-1] if len(columns) > n + 1 or kind_of(first).numeric else columns
    across = [column.header.strip() for column in columns] if contents.headers else []
    down: list[str] = []
    if len(columns) == n + 1 or (not kind_of(first).numeric and first.missing < n):
        down = [cell.strip() for cell in first.cells(slice(None))]
        columns, across = columns[1:], across[1:]
    for column in columns:
        if not kind_of(column).numeric and column.missing < n:
            if not kind:
                return None
            text = column.typed(0, n)
            row = int(np.argmax(np.isnan(numbers.parse(text, ".")) & ~numbers.is_mark(text)))
            raise InputError(
                f"{contents.name}, row {row + 1}, column {quote(column.name)}: "
                f"{quote(text[row].as_py())} is not a number. Correct it, or read this as a table."
            )
    labelled = bool(down) and sorted(down) == sorted(across) and len(set(down)) == n
    if labelled:
        by_label = dict(zip(across, columns, strict=True))
        columns = [by_label[label] for label in down]
    matrix = np.full((len(columns), n), np.nan)
    for j, column in enumerate(columns):
        if kind_of(column).numeric:
            matrix[j] = column.values
    labels = down if any(down) else across if len(across) == n else []
    return matrix.T, [id_column(pa.array(labels))] if labels else [], labelled


def nearly_a_matrix(contents: Contents) -> bool:
    """Whether most rows bear the name of a column, as in a matrix with a row of totals."""
    if (
        not contents.headers
        or contents.matrix is not None
        or contents.n > 2 * len(contents.headers)
    ):
        return False
    headers = {header.strip() for header in contents.headers} - {""}
    outer = (contents.cells(j).take(np.arange(contents.n)) for j in (0, -1))
    shared = max(len(headers.intersection(labels.to_pylist())) for labels in outer)
    return shared > max(2, contents.n / 2)
