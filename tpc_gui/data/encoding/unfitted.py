"""An encoder that hides nothing of what is new in a row.

A fitted one keeps the directions, words and levels of the rows that it saw, and drops all others.
So a row of a new sort lands amid the known ones. Here wide rows are instead folded onto fewer
coordinates, in a way that owes nothing to the data and roughly keeps every distance.
"""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Reader, by_level, levels_of, side_by_side
from tpc_gui.data.encoding.cells import Pooled
from tpc_gui.data.encoding.counts import SparseReduction, Weighting
from tpc_gui.data.encoding.encoder import Encoder
from tpc_gui.data.encoding.projection import Projection
from tpc_gui.data.inference.numbers import MISSING_MARKS, is_mark
from tpc_gui.data.kinds.category import Levels

FOLDED_WIDTH = 512


def unfitted(encoder: Encoder) -> Encoder:
    """It keeps the scales, and each column's share of the distance."""
    return replace(encoder, blocks=_opened(encoder.blocks))


@dataclass(frozen=True, eq=False)
class Folding(Projection):
    """A count sketch: each input is added to one coordinate, with a sign as if drawn at random."""

    @classmethod
    def like(cls, projection: Projection, inputs: int) -> "Folding":
        return cls(np.empty((inputs, 0)), np.empty(0), projection.gain, False)

    @property
    def width(self) -> int:
        return min(len(self.axes), FOLDED_WIDTH)

    def apply(self, values: Matrix) -> np.ndarray:
        rows = sparse.csr_array(values.astype(np.float32))
        negative = rows.indices.astype(np.uint32) * np.uint32(2_654_435_761) >> 31  # Knuth's hash.
        signed = np.where(negative, -rows.data, rows.data) * np.float32(self.gain)
        shape = rows.shape[0], self.width
        return sparse.csr_array((signed, rows.indices % self.width, rows.indptr), shape).toarray()


@dataclass(frozen=True, eq=False)
class AllTerms(Weighting):
    """A term that was never seen weighs as much as the rarest that was."""

    def apply(self, rows: sparse.csr_array) -> sparse.csr_array:
        terms = np.union1d(self.terms, rows.indices)
        weights = np.full(len(terms), self.weights.max())
        weights[np.searchsorted(terms, self.terms)] = self.weights
        weighted = Weighting(terms, weights, self.counts).apply(rows)
        entries = weighted.data, terms[weighted.indices], weighted.indptr
        return sparse.csr_array(entries, (rows.shape[0], terms[-1] + 1))


@dataclass(frozen=True, eq=False)
class AllLevels(Levels):
    """A level that was never seen is about as far from each known one as they are apart."""

    @property
    def origins(self) -> tuple[str, ...]:
        return (*super().origins, self.name)

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        column = dataset.column(self.name)
        known = pc.is_in(levels_of(column), pa.array(self.levels, pa.large_string()))
        new = ~known.to_numpy(zero_copy_only=False) & ~is_mark(column.levels, MISSING_MARKS)
        places = np.append(new, False).astype(np.float32)[:, None]
        return side_by_side([super().reader(dataset, progress), by_level(column, places)])


def _opened(part: Any) -> Any:
    """Blocks are dataclasses, so this reaches those of every kind."""
    if isinstance(part, Projection):
        return Folding.like(part, len(part.axes))
    if isinstance(part, SparseReduction):
        seen = part.weighting
        every = AllTerms(seen.terms, seen.weights, seen.counts)
        return SparseReduction(every, Folding.like(part.projection, FOLDED_WIDTH))
    if isinstance(part, Pooled):  # It would draw a new sort of cell towards the known ones.
        return _opened(part.block)
    if isinstance(part, Levels):
        return AllLevels(part.name, part.levels, part.places)
    if isinstance(part, tuple):
        return tuple(map(_opened, part))
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{x.name: _opened(getattr(part, x.name)) for x in fields(part)})
    return part
