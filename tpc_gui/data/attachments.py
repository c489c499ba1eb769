"""Joins a second file to a dataset: more columns, the user's own vectors, or links."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.data.cells import Cells, as_text
from tpc_gui.data.dataset import Column, Dataset, id_column
from tpc_gui.data.inference import numbers
from tpc_gui.data.inference.columns import unique_names
from tpc_gui.data.kinds.registry import kind_of, with_embeddings
from tpc_gui.data.readers.networks.graph import KEY
from tpc_gui.data.wording import count, listing, quote

_SPELLINGS = (
    (r"^$", ""),
    (r"^(-?\d+)\.0+$|^0+(\d+)$", r"\1\2"),  # A spreadsheet turns 007 into 7, and pandas into 7.0.
    (r"^.*[/\\]", ""),  # A file's name without its folder,
    (r"^.*[/\\]|\.\w{2,4}$", ""),  # and without its suffix.
)


def attach(main: Dataset, other: Dataset) -> Dataset:
    """`main` with what `other` says about its rows. Only a network gains rows."""
    if main.vectors is not None and other.vectors is not None:
        raise InputError(
            f"{main.name} already has vectors, so {other.name} cannot be attached too."
        )
    if main.similarity is not None and other.similarity is not None:
        raise InputError(
            f"{main.name} and {other.name} are both similarities or networks. Attach a table or "
            "an array of features instead."
        )
    notes = [f"{other.name}: {note}" for note in other.with_columns(()).notes]
    key, rows = _match(main, other)
    if main.understood.kind == "edges" and not main.source.attachments:
        main, rows = _with_unlinked_nodes(main, other, key, rows, notes)
    if key is not None:
        notes.append(f"Attached {other.name} by {quote(key.name)}.")
    else:
        notes.append(f"Attached {other.name} in row order, starting at {quote(main.ids([0])[0])}.")
    if absent := int((rows < 0).sum()):
        notes.append(
            f"{other.name} says nothing about {count(absent, 'row')}: "
            f"{listing(main.ids(np.flatnonzero(rows < 0)[:5]), 4, absent)}."
        )
    if unused := other.n - len(np.unique(rows[rows >= 0])):
        notes.append(f"Not used, for matching nothing: {count(unused, 'row')} of {other.name}.")
    added, before = [column for column in other.columns if column is not key], main.columns
    main = _with_columns(main, added, rows, key)
    if other.curves and not main.curves and not other.drawn & {column.name for column in before}:
        main = replace(main, curves=other.curves)
    if other.similarity is not None:
        main = replace(main, similarity=_take(_take(other.similarity, rows).T, rows))
    if other.vectors is not None:
        main = with_embeddings(replace(main, vectors=_take(other.vectors, rows)))
        if other.picture_shape and not main.picture_shape:
            main = replace(main, picture_shape=other.picture_shape)
    attached = replace(main.source, attachments=(*main.source.attachments, other.source.path or ""))
    return replace(main, source=attached, notes=(*main.notes, *notes))


def shares_ids(main: Dataset, other: Dataset) -> bool:
    """Whether `other` names some rows of `main`, so that it can be attached in any order."""
    try:
        return main.holder("id") is not None and _match(main, other)[0] is not None
    except InputError:
        return False


def _match(main: Dataset, other: Dataset) -> tuple[Column | None, np.ndarray]:
    """The column of `other` that holds the ids, and its row for each row of `main`, or −1."""
    own = main.holder("id")
    names = None if own is None else pc.utf8_trim_whitespace(own.typed(0, main.n))
    best: tuple[Column | None, np.ndarray] = (None, np.full(main.n, -1))
    aliases = [
        c.keys for c in main.columns if c.name == KEY and c.role == "ignored" and c.keys is not None
    ]
    for ours, key in product([names, *aliases], _possible_keys(main, other)):
        for rows in _matchings(ours, main.n, key):
            if (rows >= 0).sum() > (best[1] >= 0).sum():
                best = (key, rows)
            if (rows >= 0).all():
                return best
    if best[0] is not None:
        return best
    _require_distinct_ids(other)
    keyed = other.holder("id")
    if names is not None and keyed is not None:
        raise InputError(
            f"No id in {other.name} (such as {quote(keyed.cells(slice(1))[0])}) is an id in "
            f"{main.name} (such as {quote(names[0].as_py())}). Give both files the same ids."
        )
    if main.understood.kind == "edges" and not main.source.attachments and names is not None:
        # Nodes that are numbered name rows, even rows that no link mentions.
        values = numbers.plain(names)
        if values is not None and (values % 1 == 0).all() and values.min() >= 0:
            first = int(values.min() > 0 and (values.max() == other.n or main.n == other.n))
            if values.max() - first < other.n:
                return None, values.astype(np.int64) - first
    if other.n != main.n:
        raise InputError(
            f"{other.name} has {count(other.n, 'row')} and {main.name} has {main.n:,}, and they "
            "share no ids. Give them the same rows in the same order, or a column of ids each."
        )
    return None, np.arange(main.n)


def _possible_keys(main: Dataset, other: Dataset) -> list[Column]:
    own = main.holder("id")
    found = [other.holder("id"), *(c for c in other.columns if own and c.name == own.name)]
    if own is not None:
        found += other.columns[:1]
        found += [c for c in other.columns if c.levels is not None and len(c.levels) == other.n]
    return [column for column in dict.fromkeys(found) if column and column.keys is not None]


def _matchings(names: pa.Array | None, n: int, key: Column) -> Iterator[np.ndarray]:
    if names is None:
        # Rows without ids have their numbers, which the other file may count from 0 or from 1.
        values = numbers.plain(key.keys)
        if values is None or not 0 <= values.min() <= values.max() <= n - (values.min() == 0):
            return
        names = as_text(pa.array(np.arange(n) + int(values.min() > 0)))
    for pattern, rewrite in _SPELLINGS:
        ours, theirs = (pc.replace_substring_regex(t, pattern, rewrite) for t in (names, key.keys))
        if all(
            pc.count_distinct(after) == pc.count_distinct(before)
            for before, after in ((names, ours), (key.keys, theirs))
        ):
            yield pc.index_in(ours, value_set=theirs).fill_null(-1).to_numpy().astype(np.int64)


def _require_distinct_ids(other: Dataset) -> None:
    for column in other.columns:
        if column.name.lower() == "id" and column.keys is None:
            cells = column.cells(slice(None))
            first: dict[str, int] = {}
            row = next(
                (i for i, cell in enumerate(cells) if first.setdefault(cell.strip(), i) != i), None
            )
            fault = "is missing in some rows"
            if row is not None:
                fault = f"{quote(cells[row])} comes again in row {row + 1:,}"
            raise InputError(f"{other.name}: the id {fault}. Give each item one row, with its id.")


def _with_unlinked_nodes(
    main: Dataset, other: Dataset, key: Column | None, rows: np.ndarray, notes: list[str]
) -> tuple[Dataset, np.ndarray]:
    """A list of links cannot mention an item that has none. The rows take the order of `other`."""
    assert main.similarity is not None
    undescribed = np.flatnonzero(rows < 0)
    order = np.concatenate([np.full(other.n, -1), undescribed])
    order[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    nodes = main.columns[0].typed(0, main.n)
    if key is not None:
        ids = pa.concat_arrays([key.keys, nodes.take(undescribed)])
    elif other.n > main.n:
        ids = as_text(pa.array(np.arange(other.n) + int(float(nodes[0].as_py())) - rows[0]))
    else:
        ids = nodes.take(order)
    if added := len(order) - main.n:
        notes.append(f"Added {count(added, 'item')} of {other.name} that no link mentions.")
    similarity = _take(_take(main.similarity, order).T, order)
    grown = replace(main, n=len(order), columns=(id_column(ids),), similarity=similarity)
    return grown, np.concatenate([np.arange(other.n), np.full(len(undescribed), -1)])


def _with_columns(
    main: Dataset, columns: list[Column], rows: np.ndarray, key: Column | None
) -> Dataset:
    if key is not None and main.holder("id") is None:
        columns = [replace(key, role="id"), *columns]
    elif key is not None and key.names_files:  # Then so do the ids that matched it.
        own = [replace(c, names_files=True) if c.role == "id" else c for c in main.columns]
        main = main.with_columns(own)
    names = unique_names([c.name for c in columns], [c.name for c in main.columns])
    taken = {column.role for column in main.columns} & {"id", "truth"}
    joined = [
        replace(
            _reordered(column, rows),
            name=name,
            role="ignored" if column.role in taken else column.role,
            reason="" if column.role in taken else column.reason,
        )
        for name, column in zip(names, columns, strict=True)
    ]
    dataset = main.with_columns([*main.columns, *joined])
    if any(kind_of(column).numeric and column.role == "feature" for column in joined):
        return replace(dataset, picture_shape=None) if main.pixel_columns else dataset
    return dataset


def _reordered(column: Column, rows: np.ndarray) -> Column:
    if _in_order(rows, len(column.values)):
        return column
    coded = column.levels is not None
    values = np.where(rows < 0, -1 if coded else np.nan, column.values[rows])
    missing = int((values < 0 if coded else np.isnan(values)).sum())
    original = column.original and Cells(column.original.take(rows))
    return replace(column, values=values, missing=missing, original=original)


def _in_order(rows: np.ndarray, n: int) -> bool:
    return np.array_equal(rows, np.arange(n))


def _take(matrix: Matrix, rows: np.ndarray) -> Matrix:
    """These rows of the matrix, with zeros for row −1."""
    if _in_order(rows, matrix.shape[0]):
        return matrix if isinstance(matrix, np.ndarray) else sparse.csr_array(matrix)
    if isinstance(matrix, np.ndarray):
        taken = matrix[rows]
        taken[rows < 0] = 0
        return taken
    known = np.flatnonzero(rows >= 0)
    picks = (np.ones(len(known), matrix.dtype), (known, rows[known]))
    return sparse.csr_array(sparse.csr_array(picks, (len(rows), matrix.shape[0])) @ matrix)
