"""Any file, folder, sample or object in memory, as a Dataset."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.bundled import RESOURCES
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data import samples
from tpc_gui.data.appending import appended, stacked
from tpc_gui.data.attachments import attach, shares_ids
from tpc_gui.data.batches import batches
from tpc_gui.data.cells import Cells
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.cells import foreign_embedding
from tpc_gui.data.inference.bookkeeping import without_bookkeeping
from tpc_gui.data.inference.cells import as_cells
from tpc_gui.data.inference.content import with_content_alone
from tpc_gui.data.inference.roles import with_annotation_as_truth
from tpc_gui.data.inference.table import as_new_rows, as_table, without_total
from tpc_gui.data.readers import arrays, formats, frames
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.folders import SUBFOLDERS, read_folder
from tpc_gui.data.readers.h5ad import CellContents
from tpc_gui.data.relations.guessing import as_relation
from tpc_gui.data.source import FIRST_EDITION, ColumnType, Role, Source
from tpc_gui.data.transposing import turned
from tpc_gui.data.wording import legible, listing, quote


def load(source: Source, progress: Progress = silent) -> Dataset:
    dataset = _load_one(replace(source, attachments=(), batches=(), roles={}), progress)
    _require_pairs(dataset.name, dataset.n)
    if source.edition > FIRST_EDITION:
        dataset = with_content_alone(without_bookkeeping(dataset))
    pa.default_memory_pool().release_unused()
    if source.attachments:
        dataset = _with_attachments(dataset, source, progress)
    dataset = _with_names_as_text(dataset, source)
    dataset = _with_chosen_roles(dataset, replace(source, batches=()))
    for path in source.batches:
        dataset = appended(dataset, read_batch(dataset, Path(path), progress), progress)
    # A role may be that of a column which only a batch has.
    return _with_chosen_roles(dataset, source) if source.batches else dataset


def read_batch(dataset: Dataset, path: Path, progress: Progress = silent) -> Dataset:
    """Rows to add to the dataset, read as its own were, and as `tpc apply` would read them."""
    if dataset.similarity is not None:
        raise InputError(
            f"{dataset.name} comes with a similarity or a network, which says nothing about the "
            f"rows of {path.name}. Add the new items to the original data, and open the project "
            "again: its answers will carry over if the items have names."
        )
    if dataset.expression and dataset.expression.embedding is not None:
        raise foreign_embedding(path.name, str(dataset.understood.part))
    types = {column.name: column.type for column in dataset.columns}
    roles = {column.name: column.role for column in dataset.columns}
    parts = []
    for part, done in batches(path, types, dataset.understood, roles, progress):
        progress(f"Reading {path.name}", done)
        parts.append(part)
    batch = without_total(stacked(parts, progress))
    if dataset.expression and not batch.expression:
        raise InputError(f"{path.name} holds no cells. Give an .h5ad file with the same genes.")
    if path.is_dir():
        batch = _named_with_folder(batch)
    return _with_attached(batch, dataset, progress)


def from_memory(
    X: Any, *, precomputed: bool = False, types: dict[str, ColumnType] | None = None
) -> Dataset:
    """An array, a sparse matrix or a DataFrame.

    `types` marks new rows for a fitted model: their columns are read as the model's were, and a
    precomputed similarity, which is then to the fitted rows, is taken as it is.
    """
    source = Source(kind="similarity" if precomputed else "table", types=types or {})
    is_frame = hasattr(X, "columns") and not precomputed
    if is_frame:
        contents = frames.from_frame("X", X, source)
    else:
        contents = arrays.from_array("X", X if sparse.issparse(X) else np.asarray(X), source)
    if not contents.n:
        raise InputError("X has no rows or no columns. Give at least one of each.")
    if precomputed and contents.matrix is None:
        raise InputError("A precomputed similarity must hold numbers only. Convert X to floats.")
    if types is not None and precomputed:
        return Dataset("X", contents.n, (), source, source, similarity=contents.matrix)
    if types is not None:
        return as_new_rows(contents, source, Source())
    if precomputed:
        return _interpret(contents, source, silent)
    dataset = as_table(contents, source, silent, guess=is_frame)
    return _with_names_as_text(without_bookkeeping(with_annotation_as_truth(dataset)), source)


def find_column(dataset: Dataset, wanted: str) -> Column:
    """By its name, or by its number from 1."""
    columns, wanted = dataset.columns, wanted.strip()
    for column in columns:
        if column.name == wanted:
            return column
    if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    alike = [column for column in columns if column.name.casefold() == wanted.casefold()]
    if len(alike) == 1:
        return alike[0]
    if not columns:
        raise InputError(f"{dataset.name} has no named columns, so {quote(wanted)} is not one.")
    raise InputError(
        f"{dataset.name} has no column {quote(wanted)}. Give a number from 1 to {len(columns)}, "
        f"or one of {listing([column.name for column in columns], 12)}."
    )


def _load_one(source: Source, progress: Progress) -> Dataset:
    if source.sample is not None:
        return _interpret(_sample(source, progress), source, progress)
    if not source.path:
        raise InputError("No data is chosen. Open a file, a folder or a sample.")
    path = Path(source.path)
    if path.is_dir():
        return read_folder(source, progress)
    return _interpret(formats.read_file(path, source, progress), source, progress)


def _interpret(contents: Contents, source: Source, progress: Progress) -> Dataset:
    if source.transpose:
        contents = turned(contents, progress)
    _require_pairs(contents.name, contents.n)
    if isinstance(contents, CellContents):
        return as_cells(contents, source, progress)
    dataset = as_relation(contents, source, progress) or as_table(contents, source, progress)
    dataset = replace(dataset, vectors_column=contents.matrix_column)
    return with_annotation_as_truth(dataset) if source.edition > FIRST_EDITION else dataset


def _require_pairs(name: str, n: int) -> None:
    if n < 2:
        raise InputError(
            f"{name} has {'only one row' if n else 'no rows'} of data, and clustering needs at "
            "least two. Choose a file with more rows."
        )


def _named_with_folder(batch: Dataset) -> Dataset:
    """Each folder may well have its own 001.jpg. Its subfolders are no new true classes."""
    files, *others = batch.columns
    named = pc.binary_join_element_wise(legible(batch.name), files.levels, "/")
    notes = tuple(note for note in batch.notes if note != SUBFOLDERS)
    return replace(batch, columns=(replace(files, levels=named), *others), notes=notes)


def _with_attached(batch: Dataset, dataset: Dataset, progress: Progress) -> Dataset:
    """What the batch lacks, an attached file may say of its ids."""
    own, id_ = batch.columns, dataset.holder("id")
    lacking = {column.name for column in dataset.columns} - {column.name for column in own}
    bare = dataset.vectors is not None and batch.vectors is None
    if not (dataset.source.attachments and (lacking or bare)) or not id_ or id_.name in lacking:
        return batch
    joined = batch.with_role(id_.name, "id")
    for other in _attachments(dataset.source, progress):
        if shares_ids(joined, other) and (bare or other.vectors is None):
            joined = attach(joined, other)
    found = (column for column in joined.columns if column.name in lacking)
    return replace(joined, columns=(*own, *found), source=batch.source)


def _attachments(source: Source, progress: Progress) -> Iterator[Dataset]:
    for path in source.attachments:
        own = Source(path, missing=source.missing, types=source.types, edition=source.edition)
        if Path(path).is_dir():
            yield read_folder(own, progress)
            continue
        contents = formats.read_file(Path(path), own, progress)
        contents.embedded = contents.matrix is not None
        yield _interpret(contents, own, progress)


def _with_attachments(dataset: Dataset, source: Source, progress: Progress) -> Dataset:
    others = list(_attachments(source, progress))
    # An id that the user chose is the one to join by.
    chosen: dict[str, Role] = {name: role for name, role in source.roles.items() if role == "id"}
    dataset = _with_chosen_roles(dataset, replace(dataset.source, roles=chosen))
    # Files with ids go first: they may add the rows that a bare array needs in order to fit.
    for other in sorted(others, key=lambda other: not other.columns):
        progress(f"Attaching {other.name}", 0)
        dataset = attach(dataset, other)
    return dataset


def _sample(source: Source, progress: Progress) -> Contents:
    sample = samples.SAMPLES.get(source.sample or "")
    if sample is None:
        choices = listing(list(samples.SAMPLES))
        raise InputError(f"There is no sample {quote(str(source.sample))}. Choose from {choices}.")
    if source.sample == "penguins":
        contents = formats.read_file(RESOURCES / "samples" / "penguins.csv", source, progress)
        return replace(contents, name=sample.title, understood=source)
    if sample.noise is not None:
        noise = sample.noise if source.noise is None else source.noise
        similarity, classes = samples.planted(noise)
        understood = replace(source, noise=noise, kind="similarity")
        truth: list[Cells | np.ndarray] = [Cells(pa.array(classes))]
        return Contents(sample.title, understood, truth, ["class"], similarity, roles={0: "truth"})
    makers = {"digits": samples.digits, "signals": samples.signals, "moons": samples.moons}
    points, classes, names = makers[str(source.sample)]()
    return Contents(sample.title, source, [*points.T, Cells(pa.array(classes))], [*names, "class"])


def _with_names_as_text(dataset: Dataset, source: Source) -> Dataset:
    """Where names are all there is, they are what is to be clustered."""
    if dataset.features or dataset.has_arrays:
        return dataset
    for column in reversed(dataset.columns):
        if column.levels and column.role != "truth":
            reason = "Used as a feature, as there is nothing else to go by"
            kind = source.types.get(column.name, "text")
            text = replace(column, type=kind, role="feature", reason=reason)
            return dataset.with_columns([text if c is column else c for c in dataset.columns])
    return dataset


def _with_chosen_roles(dataset: Dataset, source: Source) -> Dataset:
    names = {column.name for column in dataset.columns}
    dataset = dataset.with_roles({x: role for x, role in source.roles.items() if x in names})
    understood = replace(
        dataset.understood,
        types={column.name: column.type for column in dataset.columns},
        roles={column.name: column.role for column in dataset.columns},
        attachments=source.attachments,
    )
    return replace(dataset, source=source, understood=understood)
