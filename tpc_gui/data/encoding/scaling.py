"""Numbers and dates: filled, centred and freed of their units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import STEP, Fitted, Reader, RowIndex, sample_rows
from tpc_gui.data.wording import listing

ALIKE_RANGES = 3.0
FARTHEST = 1e4
"""In standard deviations. A wild value that the sample missed must not overflow a distance."""


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: np.ndarray
    spread: np.ndarray
    median: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Scale float64 `values` in place: float32 would round a time stamp to two minutes."""
        if not (finite := np.isfinite(values)).all():
            np.copyto(values, self.median, where=~finite)
        with np.errstate(over="ignore"):
            values -= self.centre
            values /= self.spread
        return np.clip(values, -FARTHEST, FARTHEST, out=values)


def fit_scaling(
    columns: Sequence[np.ndarray], may_share: bool, progress: Progress
) -> tuple[np.ndarray, Scaling, bool]:
    """The positions of the columns that vary, their scaling, and whether it is a common one."""
    rows = sample_rows(len(columns[0]), len(columns))
    statistics = np.zeros((len(columns), 4))
    for position, values in enumerate(columns):
        progress(STEP, position / len(columns))
        # A column that is constant in the sample may still mark out a few rows.
        statistics[position] = _statistics(values[rows]) or _statistics(values) or 0
    kept = np.flatnonzero(statistics[:, 1])
    centre, spread, median, reach = statistics[kept].T.copy()
    # Pixels and embeddings share a unit, and standardising would blow up their quietest columns.
    shared = may_share and len(kept) > 1 and reach.max() / ALIKE_RANGES <= np.quantile(reach, 0.25)
    if shared:
        spread[:] = spread.max() * np.sqrt(np.mean((spread / spread.max()) ** 2))
    return kept, Scaling(centre, spread, median), bool(shared)


def _statistics(values: np.ndarray) -> tuple[float, float, float, float] | None:
    """The mean and deviation after filling, the median and half the range; None if constant."""
    finite = np.isfinite(values)
    known = values[finite].astype(np.float64, copy=False)
    if not len(known) or (low := known.min()) == (high := known.max()):
        return None
    size = max(-low, high)  # Dividing by it keeps squares of 1e200 and 1e-200 in range.
    known /= size
    median = np.median(known)
    filled = np.append(known, np.full(len(values) - len(known), median))
    return filled.mean() * size, filled.std() * size, median * size, high / 2 - low / 2


@dataclass(frozen=True, eq=False)
class Numbers:
    origins: tuple[str, ...]
    scaling: Scaling

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        by_name = {column.name: column for column in dataset.columns}
        columns = [by_name[name].values for name in self.origins]

        def read(rows: RowIndex) -> np.ndarray:
            return self.scaling.apply(np.array([values[rows] for values in columns], float).T)

        return read


def fit_measured(
    dataset: Dataset,
    columns: Sequence[Column],
    how: str,
    notes: list[str],
    progress: Progress,
    how_shared: str = "",
) -> Fitted | None:
    """One block, unless no column varies. With a note `how_shared`, they may keep one scale."""
    if not columns:
        return None
    kept, scaling, shared = fit_scaling([c.values for c in columns], bool(how_shared), progress)
    if not len(kept):
        return None
    used = [columns[position] for position in kept]
    notes.append(how_shared if shared else how)
    if gappy := [column.name for column in used if column.missing]:
        notes.append(f"Missing cells in {listing(gappy)} count as the column's median.")
    block = Numbers(tuple(column.name for column in used), scaling)
    return Fitted(block, block.reader(dataset, progress))
