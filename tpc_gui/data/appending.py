"""More rows below those of a dataset, which keep their places."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data.cells import Cells
from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.dataset import Batch, Column, Dataset
from tpc_gui.data.encoding.points import from_vectors
from tpc_gui.data.inference.numbers import MISSING_MARKS, is_mark
from tpc_gui.data.inference.scales import common_steps
from tpc_gui.data.kinds.number import NUMBER, known_range, screened
from tpc_gui.data.kinds.scale import SCALE, notes_on_strays, on_steps
from tpc_gui.data.limits import require_table
from tpc_gui.data.subset import subset
from tpc_gui.data.wording import count, listing

STEP = "Adding the rows"


def stacked(parts: Sequence[Dataset], progress: Progress) -> Dataset:
    """The rows of each in turn, with the first one's types and roles. Columns go by name."""
    first, n = parts[0], sum(part.n for part in parts)
    if len(parts) == 1:
        return first
    if first.curves and not first.curves.columns:
        longest = max((x.curves for x in parts if x.curves), key=lambda x: len(x.positions))
        parts = [_as_long_as(longest, part) for part in parts]
        first = parts[0]
    named = [{column.name: column for column in part.columns} for part in parts]
    names = list(dict.fromkeys(name for own in named for name in own))
    require_table(f"{first.name} with the added rows", n, len(names))
    columns = []
    for done, name in enumerate(names):
        progress(STEP, done / len(names))
        like = next(own[name] for own in named if name in own)
        pieces = (
            own.get(name) or _blank(like, part.n) for own, part in zip(named, parts, strict=True)
        )
        columns.append(_joined(list(pieces)))
    vectors = None if first.vectors is None else _vectors(first.vectors, parts)
    notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    later = [part.expression for part in parts[1:]]
    return replace(
        first,
        n=n,
        columns=tuple(columns),
        vectors=vectors,
        notes=notes,
        reading=object(),
        expression=first.expression and first.expression.followed_by(later),
        own_map=None,
    )


def appended(dataset: Dataset, batch: Dataset, progress: Progress) -> Dataset:
    """A column that only the batch has is kept for the exports, but not compared."""
    known = {column.name: column for column in dataset.columns}
    if dataset.curves and not dataset.curves.columns:
        batch = _as_long_as(dataset.curves, batch)
    shared = [_like(known[x.name], x) for x in batch.columns if x.name in known]
    extra = [
        replace(column, role="ignored", reason="")
        for column in batch.columns
        if column.name not in known and column.missing < batch.n
    ]
    notes = [f"{batch.name}: {note}" for note in batch.notes]
    for column in batch.columns:
        if column.steps and column.name in known and (steps := known[column.name].steps):
            notes += [f"{batch.name}: {note}" for note in notes_on_strays(column, steps)]
    if absent := [name for name in known if name not in {column.name for column in shared}]:
        notes.append(f"{batch.name} has no {listing(absent)}, so those cells are empty.")
    if extra:
        notes.append(
            f"{batch.name} has {count(len(extra), 'more column')}, kept but not compared: "
            f"{listing([column.name for column in extra])}."
        )
    whole = stacked([dataset, replace(batch, columns=(*shared, *extra))], progress)
    record = Batch(batch.name, range(dataset.n, whole.n), len(known), tuple(notes))
    paths = (*dataset.source.batches, str(batch.source.path))
    return replace(
        _naming(whole, paths), batches=(*dataset.batches, record), notes=(*dataset.notes, *notes)
    )


def without_last_batch(dataset: Dataset) -> Dataset:
    *earlier, last = dataset.batches
    narrower = replace(dataset, columns=dataset.columns[: last.columns_before])
    return replace(
        _naming(subset(narrower, np.arange(last.rows.start)), dataset.source.batches[:-1]),
        batches=tuple(earlier),
        notes=tuple(note for note in dataset.notes if note not in last.notes),
        excerpt=None,
    )


def _naming(dataset: Dataset, batches: tuple[str, ...]) -> Dataset:
    return replace(
        dataset,
        source=replace(dataset.source, batches=batches),
        understood=replace(dataset.understood, batches=batches),
    )


def _as_long_as(layout: CurveLayout, rows: Dataset) -> Dataset:
    """An array of shorter curves is filled up with gaps, and one of longer curves is cut."""
    channels, length = len(layout.channels), len(layout.positions)
    if not rows.curves or len(rows.curves.channels) != channels:
        return rows
    if (own := len(rows.curves.positions)) == length:
        return rows
    curves = from_vectors(rows, slice(None), channels)[..., :length]
    curves = np.pad(curves, ((0, 0), (0, 0), (0, max(length - own, 0))), constant_values=np.nan)
    cut = [f"Points beyond the first {length:,} are not compared."] * (own > length)
    vectors = curves.reshape(rows.n, -1)
    return replace(rows, vectors=vectors, curves=layout, notes=(*rows.notes, *cut))


def _like(known: Column, column: Column) -> Column:
    """The earlier rows settle a scale's steps, the codes for missing, and whether NA is a level."""
    if (known.levels is None) != (column.levels is None):  # A folder's cells are never numbers.
        return replace(_blank(known, len(column.values)), original=_cells(column))
    if known.type == SCALE.name:
        return on_steps(column, known.steps or column.steps)
    if known.type == NUMBER.name:
        return screened(column, *known_range(known))
    if column.levels is None or column.original is None:
        return column
    levels = column.levels
    strange = ~pc.is_in(levels, value_set=known.levels).to_numpy(zero_copy_only=False)
    kept = ~(strange & is_mark(levels, MISSING_MARKS))
    values = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)[column.values]
    missing = int(np.count_nonzero(values < 0))
    return replace(column, values=values, levels=levels.filter(kept), missing=missing)


def _blank(like: Column, n: int) -> Column:
    if like.levels is None:
        return replace(like, values=np.full(n, np.nan, like.values.dtype), missing=n, original=None)
    return replace(like, values=np.full(n, -1), levels=like.levels[:0], missing=n, original=None)


def _joined(pieces: list[Column]) -> Column:
    """The first piece keeps its codes, and new levels come after its own."""
    if len({piece.steps for piece in pieces}) > 1:
        steps = common_steps([piece.steps for piece in pieces])
        pieces = [on_steps(piece, steps) for piece in pieces]
    levels, values = pieces[0].levels, [piece.values for piece in pieces]
    if levels is not None:
        each = [piece.levels.cast(levels.type) for piece in pieces if piece.levels is not None]
        coded = pa.concat_arrays(each).dictionary_encode()
        codes = np.split(coded.indices.to_numpy(), list(accumulate(map(len, each))))
        levels = coded.dictionary
        values = [
            np.append(new, np.int32(-1))[old] for new, old in zip(codes, values, strict=False)
        ]
    typed = any(piece.original is not None for piece in pieces)
    return replace(
        pieces[0],
        values=np.concatenate(values),
        levels=levels,
        missing=sum(piece.missing for piece in pieces),
        original=_InTurn(list(map(_cells, pieces))) if typed else None,
    )


def _cells(column: Column) -> Cells:
    return column.original or Cells(column.typed(0, len(column.values)))


def _vectors(first: Matrix, parts: Sequence[Dataset]) -> Matrix:
    width, arrays = first.shape[1], []
    for part in parts:
        vectors = part.vectors
        if isinstance(vectors, sparse.csr_array) and vectors.shape[1] != width:
            # A sparse file such as LIBSVM ends at the last feature that its rows happen to use.
            vectors = vectors.copy()
            vectors.resize((part.n, width))
        if vectors is None or vectors.shape[1] != width:
            has = "no array of" if vectors is None else f"{vectors.shape[1]:,}"
            raise InputError(
                f"{part.name} has {has} features, and each earlier row has {width:,}. Give the "
                "new rows in the same form."
            )
        arrays.append(vectors)
    if isinstance(first, np.ndarray):
        return np.vstack([x if isinstance(x, np.ndarray) else x.toarray() for x in arrays])
    return sparse.vstack(list(map(sparse.csr_array, arrays)), format="csr")


class _InTurn(Cells):
    """Reads through to each file's own cells, which may differ in type or be waiting on disk."""

    def __init__(self, parts: list[Cells]) -> None:
        super().__init__()
        self._parts, self._bounds = parts, [0, *accumulate(map(len, parts))]

    def _take_from(self, piece: int, rows: np.ndarray) -> pa.Array:
        return self._parts[piece].take(rows)
