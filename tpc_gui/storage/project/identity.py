"""Recognising a row again after its file was re-sorted, edited or added to."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.kinds.registry import kind_of

Field = tuple[str, str]
"""A column's name and its kind: "number" or "text". Unnamed: "vectors" or "similarity"."""

STEP = "Matching answers to rows"
CHUNK_ROWS = 20_000
TOKEN = np.dtype("<u8")


class Item(NamedTuple):
    """A row as it was when it was last seen."""

    position: int
    id: str | None
    content: bytes
    """Eight bytes for each field of the layout."""


def layout(dataset: Dataset) -> tuple[Field, ...]:
    """Every column, whatever its role, so that a change of roles changes no row's content."""
    fields = [(c.name, "number" if c.levels is None else "text") for c in dataset.columns]
    if dataset.vectors is not None:
        fields.append(("", "vectors"))
    if dataset.similarity is not None:
        fields.append(("", "similarity"))
    return tuple(fields)


def reading(dataset: Dataset) -> tuple | None:
    """Equal for two datasets that were just read, if they have the same rows in the same order.

    That holds even where another encoding, decimal mark or kind changes every cell. It is
    None for a network, whose rows are not the lines of its file.
    """
    source, stamp = dataset.understood, None
    if source.kind == "edges":
        return None
    with suppress(OSError):
        if source.path:
            status = Path(source.path).stat()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return (source.sample, source.path, stamp, source.part, dataset.n)


def describe(dataset: Dataset, rows: Sequence[int], progress: Progress) -> list[Item]:
    positions = np.asarray(rows, dtype=np.int64)
    content = _content(dataset, layout(dataset), positions, progress)
    column = dataset.holder("id")
    ids = [cell.strip() for cell in column.cells(positions)] if column else [None] * len(rows)
    return [Item(int(r), i, c.tobytes()) for r, i, c in zip(rows, ids, content, strict=True)]


def locate(
    items: Sequence[Item], fields: Sequence[Field], dataset: Dataset, progress: Progress
) -> np.ndarray:
    """Where each item is now, or −1 if no row can safely be taken for it."""
    shared = _comparable(fields, dataset)
    by_id = np.full(len(items), -1)
    id_column = dataset.holder("id")
    if id_column is not None and id_column.keys is not None:
        by_id = dataset.positions([item.id or "" for item in items])
        # A table's ids that merely count its rows may have been renumbered: the content decides.
        renumbered = shared and dataset.similarity is None and _counts_rows(id_column)
        if (by_id >= 0).any() and not renumbered:
            return by_id
    if not shared:
        return by_id

    saved = np.frombuffer(b"".join(item.content for item in items), TOKEN)
    index = {field: at for at, field in enumerate(fields)}
    saved = saved.reshape(len(items), len(fields))[:, [index[field] for field in shared]]
    expected = np.where(by_id >= 0, by_id, [item.position for item in items]).clip(0, dataset.n - 1)
    likeness = (_content(dataset, shared, expected, progress) == saved).mean(axis=1)
    found = np.where(likeness == 1, expected, -1)
    _search(found, saved, shared, dataset, progress)
    if (found == expected)[found >= 0].all():  # Nothing moved, so the count still holds.
        edited = (found < 0) & (by_id >= 0) & (likeness > 0.5)
        found[edited] = by_id[edited]
    return found


def _comparable(fields: Sequence[Field], dataset: Dataset) -> list[Field]:
    """The fields that both versions have, numbers first because they are quickest to search."""
    saved = set(fields)
    shared = [field for field in layout(dataset) if field in saved]
    if 2 * len(shared) < len(fields):
        return []  # Too little is left to tell one row from another.
    if dataset.similarity is not None and ("", "similarity") not in saved:
        return []  # Items with the same cells are not interchangeable if their links differ.
    cells: list[Field] = []
    labels: list[Field] = []
    for field in shared:
        if not field[0]:
            cells.append(field)
        elif (column := dataset.column(field[0])).role != "truth":
            (labels if column.role == "id" or _counts_rows(column) else cells).append(field)
    # Ids can be replaced, so they are content only where there is nothing else.
    return sorted(cells or labels, key=lambda field: (field[1] != "number", not field[0]))


def _counts_rows(column: Column) -> bool:
    values = column.values
    if column.levels is not None or values[-1] - values[0] != len(values) - 1:
        return False
    return bool((np.diff(values) == 1).all())


def _search(
    found: np.ndarray,
    saved: np.ndarray,
    fields: Sequence[Field],
    dataset: Dataset,
    progress: Progress,
) -> None:
    """Fill in the items not yet found with rows of the same content."""
    wanted = np.flatnonzero(found < 0)
    taken = set(found.tolist())
    rows_of: defaultdict[bytes, list[int]] = defaultdict(list)
    for part in slices(dataset.n if len(wanted) else 0, CHUNK_ROWS):
        rows = np.arange(part.start, part.stop)
        for at, field in enumerate(fields):
            progress(STEP, part.start / dataset.n)
            rows = rows[np.isin(_tokens(dataset, field, rows), saved[wanted, at])]
            if not len(rows):
                break
        else:
            for row, content in zip(rows, _content(dataset, fields, rows, progress), strict=True):
                rows_of[content.tobytes()].append(int(row))
    for item in wanted:
        if twins := rows_of.get(saved[item].tobytes()):
            # Identical rows are interchangeable, but each item gets its own while any is left.
            found[item] = next((twin for twin in twins if twin not in taken), twins[0])
            taken.add(int(found[item]))


def _content(
    dataset: Dataset, fields: Sequence[Field], rows: np.ndarray, progress: Progress
) -> np.ndarray:
    content = np.empty((len(rows), len(fields)), TOKEN)
    numbers = [at for at, (_, kind) in enumerate(fields) if kind == "number"]
    if numbers:  # All at once: a picture has hundreds, and this runs after every answer.
        values = [dataset.column(fields[at][0]).values[rows] for at in numbers]
        content[:, numbers] = _number_tokens(np.array(values, dtype=float)).T
    for at, field in enumerate(fields):
        if field[1] != "number":
            progress(STEP, at / len(fields))
            content[:, at] = _tokens(dataset, field, rows)
    return content


def _tokens(dataset: Dataset, field: Field, rows: np.ndarray) -> np.ndarray:
    name, kind = field
    if kind == "number":
        return _number_tokens(dataset.column(name).values[rows])
    if kind == "text":
        return _text_tokens(dataset.column(name), rows)
    matrix = dataset.vectors if kind == "vectors" else dataset.similarity
    assert matrix is not None
    return _hashed([_entries(matrix, row) for row in rows])


def _number_tokens(values: np.ndarray) -> np.ndarray:
    """Fractions keep 24 bits, because programs that save a table again round the last digits."""
    mantissa, exponent = np.frexp(values.astype(float))
    rounded = np.ldexp(np.round(mantissa * 2**24), exponent - 24)
    kept = np.where(values == np.round(values), values, rounded) + 0.0  # −0 becomes 0.
    return np.where(np.isnan(kept), np.nan, kept).astype("<f8").view(TOKEN)


def _text_tokens(column: Column, rows: np.ndarray) -> np.ndarray:
    assert column.levels is not None
    codes, first, inverse = np.unique(column.values[rows], return_index=True, return_inverse=True)
    if kind_of(column) is IMAGE:  # Its levels are absolute paths, which change if the folder moves.
        cells = column.cells(rows[first])
    else:
        cells = [""] * int((codes < 0).sum()) + column.levels.take(codes[codes >= 0]).to_pylist()
    return _hashed([" ".join(cell.split()).encode() for cell in cells])[inverse]


def _entries(matrix: np.ndarray | sparse.csr_array, row: int) -> bytes:
    if isinstance(matrix, np.ndarray):
        places = np.flatnonzero(matrix[row])
        values = matrix[row, places]
    else:
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        order = np.argsort(matrix.indices[span])
        places, values = matrix.indices[span][order], matrix.data[span][order]
    return places.astype("<i8").tobytes() + values.astype("<f4").tobytes()


def _hashed(contents: Sequence[bytes]) -> np.ndarray:
    digests = (hashlib.blake2b(content, digest_size=8).digest() for content in contents)
    return np.frombuffer(b"".join(digests), TOKEN)
