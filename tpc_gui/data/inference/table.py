"""A reader's contents as a table of rows to cluster."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.cells import Cells
from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.inference import curves, missing, pixels
from tpc_gui.data.inference.columns import unique_names
from tpc_gui.data.inference.reading import STEP, read_columns
from tpc_gui.data.inference.roles import guess_roles
from tpc_gui.data.kinds.registry import kind_of, with_embeddings
from tpc_gui.data.readers.contents import WIDEST_AS_COLUMNS, Contents
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.subset import subset
from tpc_gui.data.wording import count, quote

_LEFT_OUT = "The last row, {}, adds up the others and is left out."
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|somme|suma)\W*", re.I)


def as_table(contents: Contents, source: Source, progress: Progress, guess: bool = True) -> Dataset:
    """`guess` is whether to guess the roles of the columns."""
    contents = replace(contents, matrix=missing.blank_matrix(contents.matrix, source.missing))
    asked = source.kind == "curves"
    seek = asked or (source.kind is None and source.edition != FIRST_EDITION)
    contents, layout = _arranged(contents, asked) if seek else (_narrow_as_columns(contents), None)
    columns, understood, notes = read_columns(contents, source, progress)
    if guess and (label := _total_label(columns)):
        shorter = [_without_last(cells) for cells in contents.columns]
        contents = replace(contents, columns=shorter)
        columns, understood, notes = read_columns(contents, source, progress)
        notes.append(_LEFT_OUT.format(quote(label)))
    declared = {columns[j].name: role for j, role in contents.roles.items()}
    columns = _without_margins(columns, contents.headers is not None, notes)

    def with_roles(pixel_columns: tuple[str, ...] = ()) -> list[Column]:
        if guess:
            return guess_roles(columns, contents.headers is not None, declared, pixel_columns)
        return [replace(column, role=declared.get(column.name, "feature")) for column in columns]

    tick = partial(progress, STEP, 1)
    guessed = watched(with_roles, tick)
    if pixel_columns := _pixel_columns(guessed):
        guessed = watched(partial(with_roles, pixel_columns), tick)
    if seek and not layout and contents.matrix is None:
        named = contents.headers is not None
        find = partial(curves.in_columns, guessed, named, asked, bool(pixel_columns))
        layout, classes = watched(find, tick)
        if layout:
            guessed = curves.with_roles(guessed, layout, classes, declared)
    if layout:
        pixel_columns, shape = (), None
        notes.append(curves.note(layout, asked))
    elif asked:
        raise curves.none_found(contents.name)
    elif shape := contents.picture_shape or _picture_shape(len(pixel_columns), contents.matrix):
        notes.append(f"Each row is shown as a picture of {shape[1]} × {shape[0]} pixels.")
    dataset = Dataset(
        contents.name,
        contents.n,
        (),
        source,
        replace(understood, kind="curves" if layout else "table"),
        contents.parts,
        contents.matrix,
        picture_shape=shape,
        notes=(*contents.notes, *notes),
        pixel_columns=pixel_columns,
        curves=layout,
    ).with_columns(guessed)
    return with_embeddings(dataset) if contents.embedded and not layout else dataset


def as_new_rows(contents: Contents, source: Source, like: Source, above: int = 0) -> Dataset:
    """Rows for a model that needs `source.types`. `like` settles spellings that are left open.

    `above` is the number of rows in the file's earlier batches.
    """
    contents = replace(contents, matrix=missing.blank_matrix(contents.matrix, source.missing))
    layout = None
    if like.kind != "curves":
        contents = _narrow_as_columns(contents)
    elif like.types.keys() & unique_names(["", ""]) and not contents.picture_shape:
        contents = _matrix_as_columns(contents)  # As the fitted array was, however wide this is.
    else:
        contents, layout = curves.in_array(contents, asked=True)
    columns, understood, notes = read_columns(contents, source, silent, like, above)
    if like.kind == "curves" and not above:
        notes += curves.surplus(contents.name, columns, like.types)
    for column in columns:
        needed = column.name in source.types and source.roles.get(column.name) in (None, "feature")
        if needed and column.levels is None and column.missing == contents.n:
            text = column.typed(0, contents.n)
            if len(odd := text.filter(~missing.says_nothing(text, source.missing))):
                raise InputError(
                    f"The column {quote(column.name)} of {contents.name} holds "
                    f"{quote(odd[0].as_py())}, but the clusters were learned with a {column.type} "
                    "there. Check that the columns are the right ones."
                )
    return Dataset(
        contents.name,
        contents.n,
        tuple(columns),
        source,
        understood,
        vectors=contents.matrix,
        curves=layout,
        notes=(*contents.notes, *notes),
    )


def without_total(rows: Dataset) -> Dataset:
    """For new rows that are to join a table."""
    if not (label := _total_label(list(rows.columns))):
        return rows
    notes = (*rows.notes, _LEFT_OUT.format(quote(label)))
    return replace(subset(rows, np.arange(rows.n - 1)), excerpt=None, notes=notes)


def _without_margins(columns: list[Column], named: bool, notes: list[str]) -> list[Column]:
    """Without the columns that have neither a header nor a cell."""
    kept = [
        column
        for column in columns
        if (named and column.header.strip())
        or column.missing < len(column.values)
        or pc.max(pc.binary_length(column.typed(0, len(column.values)))).as_py()
    ]
    if len(kept) < len(columns):
        notes.append(f"Skipped {count(len(columns) - len(kept), 'empty column')}.")
    return kept


def _arranged(contents: Contents, asked: bool) -> tuple[Contents, CurveLayout | None]:
    """A plain array of curves has columns if it is narrow, or has classes at one end."""
    contents = _narrow_as_columns(contents)
    arranged, layout = curves.in_array(contents, asked)
    plain = not (contents.picture_shape or contents.embedded)
    if layout and plain and curves.has_classes(np.asarray(arranged.matrix)):
        return _matrix_as_columns(arranged), None
    return arranged, layout


def _narrow_as_columns(contents: Contents) -> Contents:
    narrow = contents.matrix is not None and contents.matrix.shape[1] <= WIDEST_AS_COLUMNS
    return _matrix_as_columns(contents) if narrow else contents


def _matrix_as_columns(contents: Contents) -> Contents:
    matrix = contents.matrix
    if not isinstance(matrix, np.ndarray) or contents.picture_shape or contents.embedded:
        return contents
    width = matrix.shape[1]
    floats = matrix if matrix.dtype in (np.float32, np.float64) else matrix.astype(float)
    names = unique_names([""] * width)
    return replace(
        contents,
        matrix=None,
        columns=[*floats.T, *contents.columns],
        headers=names + (contents.headers or []),
        types={j + width: kind for j, kind in contents.types.items()},
        roles={j + width: role for j, role in contents.roles.items()},
    )


def _pixel_columns(columns: list[Column]) -> tuple[str, ...]:
    found = [
        column
        for column in columns
        if kind_of(column).numeric and not column.missing and column.role not in ("id", "truth")
    ]
    if not pixels.square_side(len(found)):
        return ()
    rows = pixels.judged_rows(len(found[0].values))
    sample = np.column_stack([column.values[rows] for column in found])
    return tuple(column.name for column in found) if pixels.are_pictures(sample) else ()


def _picture_shape(pixel_columns: int, vectors: Matrix | None) -> tuple[int, int] | None:
    side = pixels.square_side(pixel_columns)
    if isinstance(vectors, np.ndarray):
        pictures = pixels.are_pictures(
            np.nan_to_num(vectors[pixels.judged_rows(len(vectors))].astype(float))
        )
        side = pixels.square_side(vectors.shape[1]) if pictures else None
    return (side, side) if side else None


def _total_label(columns: list[Column]) -> str | None:
    """The last row's label, if it says "Total" and one of its numbers bears that out."""
    labels = (cell.strip() for column in columns[:3] for cell in column.cells(slice(-1, None)))
    label = next(filter(_TOTAL.fullmatch, labels), None)
    sums = (
        np.isclose(np.nansum(column.values[:-1]), column.values[-1], rtol=1e-3)
        for column in columns
        if kind_of(column).numeric and column.values[-1]
    )
    with np.errstate(over="ignore", invalid="ignore"):
        return label if label and len(columns[0].values) > 2 and any(sums) else None


def _without_last(cells: Cells | np.ndarray) -> Cells | np.ndarray:
    return cells[:-1] if isinstance(cells, np.ndarray) else cells.without_last()
