"""From a Dataset to Features: each feature column gets a fair share of the distance."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
import sklearn.feature_extraction.text  # noqa: F401 - loaded now, and not by several jobs at once
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.parallel import run_all
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import RICH_VARIANCE, STEP, Block, Fitted, chunks
from tpc_gui.data.encoding.curves import Outlines
from tpc_gui.data.encoding.projection import narrowed
from tpc_gui.data.encoding.twins import find_twins
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.links import smoothed
from tpc_gui.data.kinds.registry import COLUMN_KINDS, ROW_KINDS, kind_of
from tpc_gui.data.limits import require_memory
from tpc_gui.data.source import ColumnType
from tpc_gui.data.wording import count, listing


@dataclass(frozen=True, eq=False)
class Encoder:
    """How the fitted rows became points, so that new rows can become points in the same way."""

    types: dict[str, ColumnType]
    """The columns that new rows must have."""
    notes: tuple[str, ...]
    """What was done about scale, missing cells and unreadable images, in plain sentences."""
    blocks: tuple[Block, ...]
    items: int | None
    """The number of fitted rows, if they came with a similarity."""

    def transform(self, dataset: Dataset, progress: Progress = silent) -> Features:
        self._check_similarity(dataset)
        present = {column.name for column in dataset.columns}
        spared = _optional(self.blocks) - present
        types = {name: kind for name, kind in self.types.items() if name not in spared}
        if absent := [name for name in types if name not in present]:
            others = [column.name for column in dataset.features if column.name not in self.types]
            cure = "Add what is missing"
            if others:
                cure += f", or restore any name that was changed: it has {listing(others)} besides"
            raise InputError(
                f"{dataset.name} lacks {count(len(absent), 'column')} that the clusters were "
                f"learned from: {listing(absent, 20)}. {cure}."
            )
        columns = tuple(_as_type(dataset, name, kind) for name, kind in types.items())
        similarity = dataset.similarity if self.items else None
        dataset = replace(dataset, columns=columns, similarity=similarity)
        parts = [Fitted(block, block.reader(dataset, progress)) for block in self.blocks]
        return _features(dataset, parts, progress)

    def _check_similarity(self, dataset: Dataset) -> None:
        given = dataset.similarity
        if self.items and (given is None or given.shape[1] != self.items):
            raise InputError(
                f"The clusters were learned from a similarity or network of {self.items:,} items, "
                f"so each row of {dataset.name} needs its similarity to every one of them. Add "
                "the new items to the original data and open that."
            )


def encode(dataset: Dataset, progress: Progress = silent) -> tuple[Encoder, Features]:
    if dataset.n < 2:
        raise InputError(
            f"{dataset.name} has {count(dataset.n, 'row')}, and clustering needs at least 2. "
            "Check that it is the right file and that it was read correctly."
        )
    notes: list[str] = []
    parts, used = _fit_columns(_without_points(dataset), notes, progress)
    # The user's own array counts as much as all the columns together.
    for kind in ROW_KINDS:
        parts += kind.encode(dataset, max(RICH_VARIANCE, len(used)), notes, progress)
    used += _points_used(dataset, parts)
    if idle := _idle(dataset, used):
        notes.append(f"Left out for being empty or the same in every row: {idle}.")
    if not parts and dataset.similarity is None:
        _require_content(dataset)
        notes.append("All the rows are identical, so they form one group.")
    if parts and sparse.issparse(dataset.similarity):
        notes.append("Each item's features are blended with those of the items it is linked to.")
    encoder = Encoder(
        {column.name: column.type for column in used},
        tuple(notes),
        tuple(part.block for part in parts),
        None if dataset.similarity is None else dataset.n,
    )
    return encoder, _features(dataset, parts, progress)


def _fit_columns(
    dataset: Dataset, notes: list[str], progress: Progress
) -> tuple[list[Fitted], list[Column]]:
    """The blocks of the feature columns, and the columns that went into them."""
    plain: list[Fitted] = []
    rich: list[Fitted] = []
    for kind in COLUMN_KINDS.values():
        (rich if kind.rich else plain).extend(filter(None, kind.encode(dataset, notes, progress)))
    names = {origin for part in plain + rich for origin in part.block.origins}
    used = [column for column in dataset.features if column.name in names]
    if any(kind_of(column) is CATEGORY for column in used):
        notes.append("Each category column counts as one column, however many levels it has.")
    if gappy := [column.name for column in used if column.missing and column.levels is not None]:
        notes.append(
            f"Missing cells in {listing(gappy)} count as neutral: they lie amid the other rows."
        )
    return narrowed(dataset, plain, notes, progress) + rich, used


def _without_points(dataset: Dataset) -> Dataset:
    """The columns of a curve are compared together, and not one by one."""
    if dataset.curves is None:
        return dataset
    return replace(
        dataset, columns=tuple(x for x in dataset.columns if x.name not in dataset.drawn)
    )


def _points_used(dataset: Dataset, parts: list[Fitted]) -> list[Column]:
    blocks = (part.block for part in parts if isinstance(part.block, Outlines))
    return [dataset.column(name) for block in blocks for name in block.points.columns if name]


def _optional(blocks: tuple[Block, ...]) -> set[str]:
    """The columns that shorter curves do not reach."""
    return {name for x in blocks if isinstance(x, Outlines) for name in x.points.optional}


def _idle(dataset: Dataset, used: list[Column]) -> str:
    """Every feature that is not compared, by name. A few stand for the blank pixels or points."""
    names = {column.name for column in used}
    idle = [column.name for column in dataset.features if column.name not in names]
    idle.sort(key=dataset.drawn.__contains__)
    return listing(idle, max(4, len(set(idle) - dataset.drawn))) if idle else ""


def _require_content(dataset: Dataset) -> None:
    """Rows that are all alike are one group. Rows about which nothing is known are a mistake."""
    if not dataset.has_arrays and all(column.missing == dataset.n for column in dataset.features):
        raise InputError(
            f"{dataset.name} has nothing to compare the rows by: every column is empty, ignored, "
            "the id or the true class. Make at least one filled column a feature."
        )


def _features(dataset: Dataset, parts: list[Fitted], progress: Progress) -> Features:
    similarity = dataset.similarity
    if similarity is not None and not parts:
        return Features(None, similarity, find_twins(None, similarity, progress))
    origins = tuple(origin for part in parts for origin in part.block.origins) or ("",)
    require_memory(4 * dataset.n * len(origins), dataset.name, "Use fewer rows or feature columns.")
    points = np.zeros((dataset.n, len(origins)), np.float32)

    def fill(rows: slice) -> None:
        np.concatenate([part.read(rows) for part in parts], axis=1, out=points[rows])

    if parts:
        read_width = max(len(origins), len(dataset.features), _stored_width(dataset))
        run_all(fill, chunks(dataset.n, read_width), progress, STEP)
    if sparse.issparse(similarity):
        points = smoothed(points, similarity, progress)
    return Features(points, similarity, find_twins(points, similarity, progress), origins)


def _stored_width(dataset: Dataset) -> int:
    return 0 if dataset.vectors is None else dataset.vectors.size // max(dataset.n, 1)


def _as_type(dataset: Dataset, name: str, kind: ColumnType) -> Column:
    """A few new rows may look like another type: a category of digits, a column left empty."""
    column = dataset.column(name)
    coded = COLUMN_KINDS[kind].coded
    if column.type == kind or (coded and column.levels is not None):
        return replace(column, role="feature")
    if coded:
        cells = pc.utf8_trim_whitespace(column.typed(0, dataset.n)).dictionary_encode()
        codes = np.where(np.isnan(column.values), -1, cells.indices.to_numpy())
        return replace(column, role="feature", type=kind, values=codes, levels=cells.dictionary)
    if column.missing == dataset.n:
        empty = np.full(dataset.n, np.nan)
        return replace(column, role="feature", type=kind, values=empty, levels=None)
    raise InputError(
        f"The column “{name}” of {dataset.name} was read as {column.type}, but the clusters were "
        f"learned with a {kind} there. Correct or empty the cells that are not {kind}s."
    )
