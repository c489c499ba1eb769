"""Every kind. Their order is that of the points' coordinates, and of a row's previews."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from tpc_gui.core.errors import InputError
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.curves import CURVES
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.kinds.duration import DURATION
from tpc_gui.data.kinds.genes import GENES
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.kinds.kind import ColumnKind, Kind, RowKind
from tpc_gui.data.kinds.links import LINKS
from tpc_gui.data.kinds.number import NUMBER
from tpc_gui.data.kinds.pixels import PIXELS
from tpc_gui.data.kinds.scale import SCALE, Scale
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.kinds.tick import TICK, UNTICKED
from tpc_gui.data.kinds.vectors import VECTORS

COLUMN_KINDS: dict[str, ColumnKind] = {
    kind.name: kind for kind in (NUMBER, DURATION, SCALE, DATE, CATEGORY, TICK, TEXT, IMAGE)
}
# "1h 5m" and "1 - Poor" would pass for slips among numbers, and anything can be a category.
_TRIED_IN_TURN = (DURATION, SCALE, NUMBER, DATE, IMAGE, TICK, TEXT, CATEGORY)
ROW_KINDS: tuple[RowKind, ...] = (PIXELS, CURVES, GENES, LINKS, VECTORS)
KINDS: tuple[Kind, ...] = (*COLUMN_KINDS.values(), *ROW_KINDS)


def kind_of(column: Column) -> ColumnKind:
    return Scale(column.steps) if column.type == SCALE.name else COLUMN_KINDS[column.type]


def blanks(column: Column) -> np.ndarray:
    """Which rows have no value. Those of a tick box are not missing, but not ticked."""
    if column.levels is None:
        return np.isnan(column.values)
    unticked = pc.index(column.levels, UNTICKED).as_py() if column.type == TICK.name else -1
    return (column.values < 0) | (column.values == unticked)


def read_column(raw: RawColumn) -> Column:
    """As the kind declared, or else the first that detects it."""
    raw.habits.tick()
    for kind in _TRIED_IN_TURN:
        if raw.declared in (None, kind.name) and (column := kind.detect(raw)):
            return column
    raise InputError(f"“{raw.declared}” is not a type of column. Choose another for “{raw.name}”.")


def with_embeddings(dataset: Dataset) -> Dataset:
    """Texts and pictures are only shown, once vectors stand for them."""
    reason = "Shown, but compared by the vectors"
    return dataset.with_columns(
        [
            replace(column, role="ignored", reason=reason)
            if column.role == "feature" and kind_of(column).rich
            else column
            for column in dataset.columns
        ]
    )
