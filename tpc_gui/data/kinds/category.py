"""Categories: any two levels are equally far apart, however many there are."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted, Reader, levels_of

MOST_DIMENSIONS = 32


@dataclass(frozen=True, eq=False)
class Category:
    name: str
    levels: tuple[str, ...]
    places: np.ndarray
    """A row for each level, then a row of zeros (the mean) for missing cells and new levels."""

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * self.places.shape[1]

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        column = dataset.column(self.name)
        found = pc.index_in(levels_of(column), pa.array(self.levels, pa.large_string()))
        known = np.append(found.fill_null(-1).to_numpy(), -1)
        return lambda rows: self.places[known[column.values[rows]]]


def fit_category(dataset: Dataset, column: Column, progress: Progress) -> Fitted | None:
    """Two rows that differ are √2 apart, as two rows typically are in a standardised number."""
    counts = np.bincount(column.values[column.values >= 0])
    present = np.flatnonzero(counts)
    if len(present) < 2:
        return None
    # In the order of their names, so that the points do not depend on the order of the rows.
    present = present[pc.sort_indices(levels_of(column).take(present)).to_numpy()]
    places = np.zeros((len(present) + 1, min(len(present), MOST_DIMENSIONS)), np.float32)
    places[:-1] = _directions(len(present))
    places[:-1] -= counts[present] / counts.sum() @ places[:-1]
    block = Category(column.name, tuple(levels_of(column).take(present).to_pylist()), places)
    return Fitted(block, block.reader(dataset, progress))


def _directions(count: int) -> np.ndarray:
    """Unit vectors at right angles; nearly so when there are more of them than dimensions."""
    if count <= MOST_DIMENSIONS:
        return np.eye(count)
    directions = np.random.default_rng(0).standard_normal((count, MOST_DIMENSIONS), np.float32)
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
