"""Some of a dataset's rows, as a dataset of their own."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from tpc_gui.data.cells import Cells
from tpc_gui.data.dataset import Column, Dataset, Excerpt


def subset(dataset: Dataset, rows: np.ndarray) -> Dataset:
    """The rows keep their ids, and the other rows have no part in their features."""
    vectors, similarity = dataset.vectors, dataset.similarity
    return replace(
        dataset,
        n=len(rows),
        columns=tuple(_column(column, rows) for column in dataset.columns),
        vectors=None if vectors is None else vectors[rows],
        similarity=None if similarity is None else similarity[rows][:, rows],
        expression=dataset.expression and dataset.expression.of_cells(rows),
        own_map=None,  # Among all the rows, these may be one blob.
        reading=object(),
        excerpt=Excerpt(dataset, rows),
        batches=(),
    )


def _column(column: Column, rows: np.ndarray) -> Column:
    values, levels = column.values[rows], column.levels
    missing = np.isnan(values) if levels is None else values < 0
    if levels is not None:
        used, values[~missing] = np.unique(values[~missing], return_inverse=True)
        levels = levels.take(used)
    original = None if column.original is None else _Some(column.original, rows)
    return replace(
        column, values=values, levels=levels, missing=int(missing.sum()), original=original
    )


class _Some(Cells):
    """Reads through to the whole column, whose text may be waiting on the disk."""

    def __init__(self, cells: Cells, rows: np.ndarray) -> None:
        super().__init__()
        self._cells, self._rows = cells, rows

    def __len__(self) -> int:
        return len(self._rows)

    def take(self, rows: np.ndarray) -> pa.Array:
        return self._cells.take(np.where(rows < 0, -1, self._rows[rows]))
