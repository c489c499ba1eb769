"""Numbers and dates: filled, centred and freed of their units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import STEP, Fitted, Reader, RowIndex, sample_rows
from tpc_gui.data.wording import first_few, listing, quote

ALIKE_RANGES = 3.0
WILD_GAP = 6
"""A wild cell lies this many times the range of the other cells away from them."""
ROWS_NAMED = 5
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


@dataclass(frozen=True, eq=False)
class Fenced(Scaling):
    """Wild cells are drawn in to a fence, where they stand out but set no scale."""

    floor: np.ndarray
    ceiling: np.ndarray

    def apply(self, values: np.ndarray) -> np.ndarray:
        np.clip(values, self.floor, self.ceiling, out=values, where=np.isfinite(values))
        return super().apply(values)


def fit_scaling(
    columns: Sequence[np.ndarray], may_share: bool, progress: Progress
) -> tuple[np.ndarray, Scaling, bool]:
    """The positions of the columns that vary, their scaling, and whether it is a common one."""
    rows = sample_rows(len(columns[0]), len(columns))
    statistics, fences = np.zeros((len(columns), 4)), {}
    for position, values in enumerate(columns):
        progress(STEP, position / len(columns))
        # A column that is constant in the sample may still mark out a few rows.
        statistics[position] = _statistics(values[rows]) or _statistics(values) or 0
    kept = np.flatnonzero(statistics[:, 1])

    def are_alike() -> bool:
        reach = statistics[kept, 3]
        several = may_share and len(kept) > 1
        return several and bool(reach.max() / ALIKE_RANGES <= np.quantile(reach, 0.25))

    # Where the ranges are alike, a cell that is far out in its column is ordinary in the table.
    for position in () if are_alike() else kept.tolist():
        progress(STEP, 1)
        if tame := _tame_range(values := columns[position][rows].astype(float)):
            low, high = tame
            fences[position] = low - (high - low), high + (high - low)
            statistics[position] = _statistics(values[~((values < low) | (values > high))])
    centre, spread, median, _ = statistics[kept].T.copy()
    # Pixels and embeddings share a unit, and standardising would blow up their quietest columns.
    if shared := are_alike():
        spread[:] = spread.max() * np.sqrt(np.mean((spread / spread.max()) ** 2))
    if not fences:
        return kept, Scaling(centre, spread, median), shared
    floor, ceiling = np.array(
        [fences.get(position, (-np.inf, np.inf)) for position in kept.tolist()]
    ).T
    return kept, Fenced(centre, spread, median, floor.copy(), ceiling.copy()), shared


def _tame_range(values: np.ndarray) -> tuple[float, float] | None:
    """That of all but a few wild cells, if there are any. A long tail has no such gap in it."""
    known = np.sort(values[np.isfinite(values)]) / 16  # So that no difference overflows.
    # In a column that is mostly one value, the others are what tells the rows apart.
    varied = np.count_nonzero(known != known[len(known) // 2]) if len(known) else 0
    most = min(max(3, len(known) // 100), varied // 10)
    if not most:
        return None
    below, above = np.ogrid[: most + 1, : most + 1]
    low, high = known[below], known[-1 - above]
    room = WILD_GAP * (high - low)
    wild = (room > 0) & (below + above <= most) & (below + above > 0)
    wild &= (below == 0) | (low - known[below - 1] > room)
    wild &= (above == 0) | (known[-above] - high > room)
    if not wild.any():
        return None
    first, last = np.unravel_index(np.argmax(wild * (below + above)), wild.shape)
    return 16 * known[first], 16 * known[-1 - last]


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
    notes += notes_on_wild_cells(used, scaling)
    block = Numbers(tuple(column.name for column in used), scaling)
    return Fitted(block, block.reader(dataset, progress))


def notes_on_wild_cells(columns: Sequence[Column], scaling: Scaling) -> list[str]:
    if not isinstance(scaling, Fenced):
        return []
    return list(filter(None, map(_note_on_wild_cells, columns, scaling.floor, scaling.ceiling)))


def _note_on_wild_cells(column: Column, floor: float, ceiling: float) -> str | None:
    rows = np.flatnonzero((column.values < floor) | (column.values > ceiling))
    if not len(rows):
        return None
    some = rows[:ROWS_NAMED]
    cells = [f"{quote(x)} in row {y + 1:,}" for x, y in zip(column.cells(some), some, strict=True)]
    return (
        f"{quote(column.name)} has {first_few(cells, ROWS_NAMED, total=len(rows))}, far from its "
        "other values. Such a cell counts as very high or low, and does not set the column's scale."
    )
