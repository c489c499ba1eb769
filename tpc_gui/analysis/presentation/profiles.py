"""Each column's distribution, on which the two rows of a question are shown."""

import math
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.registry import blanks, kind_of

BARS = 24
SAMPLED_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Profile:
    counts: np.ndarray
    """Rows in each bar, of a sample if there are many."""
    edges: np.ndarray | None = None
    """For numbers and dates, the bars' limits. The outer bars also hold the outliers."""
    bars: np.ndarray | None = None
    """For categories, each level's bar: the commonest first, the rarest together in the last."""

    @property
    def histogram(self) -> np.ndarray:
        return self.counts / max(self.counts.max(), 1)

    def place(self, value: float) -> float:
        """Where an entry of the column's `values` lies on the histogram, from 0 to 1, or NaN."""
        if self.edges is not None:
            low, high = self.edges[0], self.edges[-1]
            return min(max(float((value - low) / (high - low)), 0.0), 1.0)  # NaN stays NaN.
        if self.bars is None or value < 0:
            return math.nan
        return (int(self.bars[int(value)]) + 0.5) / len(self.counts)


def profiles(dataset: Dataset, progress: Progress = silent) -> dict[str, Profile]:
    """A profile for each number, date and category column, but for the id and the true class."""
    size = min(dataset.n, SAMPLED_ROWS)
    rows = np.sort(np.random.default_rng(0).choice(dataset.n, size, replace=False))
    found = {}
    for index, column in enumerate(dataset.columns):
        progress("Summarising the columns", index / len(dataset.columns))
        if column.role in ("id", "truth") or kind_of(column).rich or column.name in dataset.drawn:
            continue
        if column.levels is None:
            found[column.name] = of_numbers(column.values[rows].astype(float))
        else:
            found[column.name] = _of_categories(column)
    return found


def of_numbers(values: np.ndarray) -> Profile:
    values = values[np.isfinite(values)].clip(-1e300, 1e300)  # Their range must be finite too.
    distinct = np.unique(values) if len(values) else np.zeros(1)
    low, high = distinct[0], distinct[-1]
    step = np.diff(distinct).min() if len(distinct) > 1 else max(1.0, abs(low))
    bars = BARS
    if high - low < BARS * step:  # Counts and scores get a bar for each value, with no false gaps.
        bars = round((high - low) / step) + 1
        low, high = low - step / 2, high + step / 2
    else:
        # A far outlier would squeeze all other rows into one bar.
        inner_low, inner_high = np.quantile(values, [0.01, 0.99])
        if reach := (inner_high - inner_low) / 4:
            low, high = max(low, inner_low - reach), min(high, inner_high + reach)
    edges = np.linspace(low, high, bars + 1)
    return Profile(np.histogram(values.clip(low, high), edges)[0], edges=edges)


def _of_categories(column: Column) -> Profile:
    counts = np.bincount(column.values[column.values >= 0], minlength=1)
    # An unticked box is always on the left, however rare.
    first = np.bincount(column.values[blanks(column) & (column.values >= 0)], minlength=len(counts))
    bars = np.argsort(np.lexsort((-counts, -first))).clip(max=BARS - 1)
    return Profile(np.bincount(bars, counts), bars=bars)
