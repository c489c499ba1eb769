"""What a reader hands over, before any column has a type or a role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from tpc_gui.core.features import Matrix
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store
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
    for batch in batches:
        for column, piece in zip(columns, batch, strict=True):
            column.append(piece)
        limits.require_table(name, len(columns[0]), width)
    return list(columns)


def transposed(rows: Sequence[Sequence[str]], width: int) -> list[pa.Array]:
    return [pa.array([row[j] for row in rows], pa.string()) for j in range(width)]
