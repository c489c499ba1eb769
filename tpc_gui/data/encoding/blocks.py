"""Points are made of blocks side by side, one for each kind of column. This is what they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa

from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset

STEP = "Preparing the columns"
SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 20_000_000
CHUNK_CELLS = 250_000
RICH_VARIANCE = 3.0
"""A text or a picture says more than one number does, so it counts as this many columns."""

RowIndex = slice | np.ndarray
Reader = Callable[[RowIndex], np.ndarray]
"""Gives a block's coordinates for some rows. A row's result never depends on the other rows."""


class Block(Protocol):
    """What was learned about some columns, to be saved and applied to new rows."""

    @property
    def origins(self) -> tuple[str, ...]:
        """The column behind each coordinate."""

    def reader(self, dataset: Dataset, progress: Progress) -> Reader: ...


@dataclass(frozen=True)
class Fitted:
    """A block with its reader for the rows it was fitted on, which may have been slow to make."""

    block: Block
    read: Reader


def side_by_side(readers: Sequence[Reader]) -> Reader:
    if len(readers) == 1:
        return readers[0]
    return lambda rows: np.hstack([read(rows) for read in readers], dtype=np.float32)


def levels_of(column: Column) -> pa.Array:
    assert column.levels is not None
    return column.levels.cast(pa.large_string())


def by_level(column: Column, places: np.ndarray) -> Reader:
    """`places` has a row for each level and then one of zeros, the mean, for missing cells."""
    return lambda rows: places[column.values[rows]]


def sample_levels(column: Column, most: int) -> np.ndarray:
    """The distinct levels of a sample of the rows."""
    levels = np.unique(column.values[sample_rows(len(column.values))])
    levels = levels[levels >= 0]
    return np.sort(np.random.default_rng(0).permutation(levels)[:most])


def sample_rows(n: int, width: int = 1, cells: int = SAMPLE_CELLS) -> np.ndarray:
    """The rows that statistics are taken from: all of them, or a fixed uniform sample."""
    size = min(SAMPLE_ROWS, max(1000, cells // max(width, 1)))
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, size, replace=False))


def chunks(n: int, width: int) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    return slices(n, max(16, CHUNK_CELLS // max(width, 1)))
