"""Categories: any two levels are equally far apart, however many there are."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted, Reader, levels_of
from tpc_gui.data.inference import words
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.kinds.aspects import TERM_LENGTH, Level
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.wording import listing, quote, shortened

MOST_DIMENSIONS = 32
FEW_COLUMNS = 12
_VAGUE = re.compile(r".{0,3}|[\W\d]*|true|false|none|other|unknown|high|medium", re.I)


class Category(ColumnKind):
    name = "category"

    def detect(self, raw: RawColumn) -> Column | None:
        if pair := words.lookalikes(raw.as_words.levels):
            raw.habits.notes.append(
                f"In {quote(raw.name)}, {listing(pair)} count as different categories."
            )
        return replace(raw.as_words, type=self.name)

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        return [_fit(dataset, column, progress) for column in self.features(dataset)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        codes = column.values[sample.rows]
        known = np.flatnonzero(codes >= 0)
        _, first, marks = np.unique(codes[known], return_index=True, return_inverse=True)
        present = sparse.csr_array((np.ones(len(known)), (known, marks)), (len(codes), len(first)))
        levels = [cell.strip() for cell in column.cells(sample.rows[known[first]])]
        term = partial(_term, column.name, len(dataset.columns) <= FEW_COLUMNS)
        return Level(sample, present, column.name, levels.__getitem__, term)


CATEGORY = Category()


@dataclass(frozen=True, eq=False)
class Levels:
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


def _term(column: str, few_columns: bool, level: str) -> str:
    """A level such as "Biscoe" speaks for itself, unlike "yes", or "white" among many columns."""
    alone = few_columns and not _VAGUE.fullmatch(level)
    parts = [level] if alone else [column, level]
    return ": ".join(shortened(part, TERM_LENGTH) for part in parts)


def _fit(dataset: Dataset, column: Column, progress: Progress) -> Fitted | None:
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
    block = Levels(column.name, tuple(levels_of(column).take(present).to_pylist()), places)
    return Fitted(block, block.reader(dataset, progress))


def _directions(count: int) -> np.ndarray:
    """Unit vectors at right angles; nearly so when there are more of them than dimensions."""
    if count <= MOST_DIMENSIONS:
        return np.eye(count)
    directions = np.random.default_rng(0).standard_normal((count, MOST_DIMENSIONS), np.float32)
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
