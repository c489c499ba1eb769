"""What the known rows are like. It is saved with the model, and judges each new row alone."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tpc_gui.analysis.batches.ranges import Range, known_ranges
from tpc_gui.analysis.cache import Key
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.spectrum.neighbours import Index, build_index
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import sample_rows
from tpc_gui.data.encoding.encoder import Encoder
from tpc_gui.data.encoding.unfitted import unfitted
from tpc_gui.data.kinds.date import DATE
from tpc_gui.data.subset import subset

STEP = "Comparing with the known rows"
NEIGHBOURS = 5
FALSE_ALARMS = 0.05
"""The share of rows like the known ones that are flagged all the same."""
TRIED_ROWS = 3_000
KEPT_CELLS = 2_000_000
PART_CELLS = 4_000_000
ROUNDING = 1e-4
YEARS = 1900, 2100


@dataclass(frozen=True, eq=False)
class Space:
    """Where rows are compared. Time has no part in it, since every new row is later."""

    encoder: Encoder
    times: tuple[str, ...]

    @classmethod
    def of(cls, dataset: Dataset, encoder: Encoder) -> "Space":
        times = tuple(name for name in encoder.types if _is_time(dataset.column(name)))
        return cls(unfitted(encoder), times)

    @property
    def width(self) -> int:
        return max(sum(len(block.origins) for block in self.encoder.blocks), 1)

    def points(self, dataset: Dataset, rows: np.ndarray, progress: Progress) -> np.ndarray:
        some = subset(dataset, rows)
        blank = {"values": np.full(some.n, np.nan), "levels": None, "missing": some.n}
        columns = (replace(x, **blank) if x.name in self.times else x for x in some.columns)  # type: ignore[arg-type]
        points = self.encoder.transform(replace(some, columns=tuple(columns)), progress).points
        assert points is not None
        return points

    def sample(self, n: int) -> np.ndarray:
        """The rows that stand for so many."""
        return sample_rows(n, self.width, KEPT_CELLS)


@dataclass(frozen=True, eq=False)
class Familiar:
    """A row is unfamiliar if its nearest known rows are further off than theirs nearly ever are."""

    space: Space
    known: Index
    reach: float
    ranges: tuple[Range, ...]

    @classmethod
    def of(cls, dataset: Dataset, encoder: Encoder, progress: Progress) -> "Familiar":
        space = Space.of(dataset, encoder)
        points = space.points(dataset, space.sample(dataset.n), progress)
        random, count = np.random.default_rng(0), min(NEIGHBOURS + 1, len(points))
        known = build_index(points, count, random, progress)
        _, squares = known.nearest(points[random.permutation(len(points))[:TRIED_ROWS]], count)
        distances = np.sqrt(squares[:, 1:]).mean(axis=1)  # Each is its own nearest.
        reach = np.quantile(distances, 1 - FALSE_ALARMS, method="higher") + ROUNDING
        return cls(space, known, float(reach), known_ranges(dataset, encoder.types))

    def flags(self, batch: Dataset, progress: Progress) -> np.ndarray:
        """For each row, whether it is unfamiliar."""
        flags, count = np.empty(batch.n, bool), min(NEIGHBOURS, len(self.known.points) - 1)
        for part in in_turn(batch.n, PART_CELLS // self.space.width + 1, progress, STEP):
            report = steady(progress, part.start / batch.n, STEP)
            points = self.space.points(batch, np.arange(*part.indices(batch.n)), report)
            distances = np.sqrt(self.known.nearest(points, count, report)[1])
            # A copy of a known row is familiar, however odd that row was.
            flags[part] = (distances.mean(axis=1) > self.reach) & (distances[:, 0] > ROUNDING)
        return flags


@dataclass(frozen=True)
class FamiliarKey(Key[Familiar]):
    columns: Hashable


def familiar(
    pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> Familiar | None:
    """None for a similarity or a network, which takes no new rows."""
    if (dataset := analysis.dataset).similarity is not None:
        return None
    learn = partial(Familiar.of, dataset, pipeline.encoder(analysis, progress), progress)
    return pipeline.cache.get(FamiliarKey(dataset.feature_key), learn, progress)


def _is_time(column: Column) -> bool:
    if column.levels is not None:
        return False
    values = column.values[sample_rows(len(column.values))]
    odd = (values % 1 > 0) | (values < YEARS[0]) | (values > YEARS[1])
    return column.type == DATE.name or not odd.any()
