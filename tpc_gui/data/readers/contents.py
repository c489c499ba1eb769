"""What a reader hands over, before any column has a type or a role."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from tpc_gui.core.features import Matrix
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store, piece_rows
from tpc_gui.data.source import ColumnType, Role, Source

WIDEST_AS_COLUMNS = 300
"""A wider array is pixels or embeddings, whose columns mean nothing one by one."""


@dataclass
class Contents:
    name: str
    understood: Source
    columns: list[Cells | np.ndarray] = field(default_factory=list)
    """An array is a column of floats."""
    headers: list[str] | None = None
    """None when the file does not name its columns."""
    matrix: Matrix | None = None
    """Numbers that came as one block. `columns` then says more about its rows."""
    embedded: bool = False
    """Whether `matrix` holds embeddings of the texts or pictures in `columns`."""
    matrix_column: str | None = None
    """The name of the column whose lists of numbers became `matrix`."""
    ragged: bool = False
    """Whether the rows had unequal lengths, as curves may, and were filled up with gaps."""
    picture_shape: tuple[int, int] | None = None
    types: dict[int, ColumnType] = field(default_factory=dict)
    """What the file itself declares, by column position; likewise `roles`."""
    roles: dict[int, Role] = field(default_factory=dict)
    wordings: dict[int, str] = field(default_factory=dict)
    """What each column holds in words, such as the question behind "Q1"."""
    scales: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The levels, from the lowest, of columns that the file declares to be ordered."""
    spelled: set[int] = field(default_factory=set)
    """The columns whose numbers may have any decimal mark. In the others it is a point."""
    relates_items: bool = False
    """Whether a square `matrix` is known to have the same items along both sides."""
    hint: str = ""
    """Comments above the table, which may say what it is."""
    parts: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)

    @property
    def n(self) -> int:
        if self.matrix is not None:
            return self.matrix.shape[0]
        return len(self.columns[0]) if self.columns else 0

    def cells(self, position: int) -> Cells:
        column = self.columns[position]
        return column if isinstance(column, Cells) else Cells(pa.array(column, from_pandas=True))


def gather(
    name: str, width: int, batches: Iterable[Sequence[pa.Array]]
) -> list[Cells | np.ndarray]:
    """Batches of rows as columns."""
    store = Store()
    columns = [Cells(store=store) for _ in range(width)]
    for batch in _joined(batches):
        for column, piece in zip(columns, batch, strict=True):
            column.append(piece)
        limits.require_table(name, len(columns[0]), width)
    return list(columns)


def _joined(batches: Iterable[Sequence[pa.Array]]) -> Iterator[Sequence[pa.Array]]:
    """Each piece of a column has a fixed cost at every use, so short batches are put together."""
    waiting, rows = list[Sequence[pa.Array]](), 0
    for batch in batches:
        waiting.append(batch)
        rows += len(batch[0])
        if rows >= piece_rows(len(batch)):
            yield _end_to_end(waiting)
            waiting, rows = [], 0
    if waiting:
        yield _end_to_end(waiting)


def _end_to_end(batches: list[Sequence[pa.Array]]) -> Sequence[pa.Array]:
    if len(batches) == 1:
        return batches[0]
    return [pa.concat_arrays(pieces) for pieces in zip(*batches, strict=True)]


def transposed(rows: Sequence[Sequence[str]], width: int) -> list[pa.Array]:
    return [pa.array([row[j] for row in rows], pa.string()) for j in range(width)]
