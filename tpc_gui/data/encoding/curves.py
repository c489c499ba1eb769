"""Curves as points: by their shape, their values, and their size and length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Reader, RowIndex, chunks, sample_rows
from tpc_gui.data.encoding.points import Points, evened, lengths
from tpc_gui.data.encoding.projection import Projection, fit_projection
from tpc_gui.data.encoding.scaling import Scaling
from tpc_gui.data.encoding.shapes import Filters, fit_filters, sizes

STEP = "Measuring the curves"
SHARES, WIDTHS = (0.7, 0.22, 0.08), (32, 14, 4)
"""Of the variance, and in coordinates: for the shape, the values, and the size and length."""
FITTED_CELLS, THRESHOLD_CELLS = 1_000_000, 20_000
NOTABLE_RATIO = 0.3
"""Sizes and lengths that vary by less than this, as logarithms, count for that much less."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Brings curves to one length, and each channel to its own unit."""

    length: int
    stretches: bool
    """Whether a short curve is stretched, or else keeps its place and its last value."""
    centre: np.ndarray
    spread: np.ndarray

    def apply(self, curves: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            scaled = ((curves - self.centre) / self.spread).clip(-1e12, 1e12)
        ends = lengths(curves) if self.stretches else np.full(len(curves), self.length)
        return evened(scaled, ends, self.length)


@dataclass(frozen=True, eq=False)
class Outlines:
    points: Points
    grid: Grid
    filters: Filters
    scalings: tuple[Scaling, ...]
    projections: tuple[Projection, ...]

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * sum(projection.width for projection in self.projections)

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        curves_at = self.points.reader(dataset)

        def read(rows: RowIndex) -> np.ndarray:
            curves = curves_at(rows)
            measures = _measures(curves, self.grid, self.filters)
            steps = zip(measures, self.scalings, self.projections, strict=True)
            places = np.hstack([onto.apply(scaling.apply(x)) for x, scaling, onto in steps])
            places[lengths(curves) == 0] = 0  # An empty row lies amid the others.
            return places

        return read


def fit_outlines(
    dataset: Dataset, points: Points, stretches: bool, variance: float, progress: Progress
) -> Outlines | None:
    """None if nothing tells the curves apart."""
    width, curves_at = points.channels * points.length, points.reader(dataset)
    rows = sample_rows(dataset.n, width, FITTED_CELLS)
    parts = [curves_at(rows[part]) for part in _watched(len(rows), width, progress)]
    curves = np.concatenate([part[lengths(part) > 0] for part in parts])
    del parts
    if not len(curves):
        return None
    few = np.random.default_rng(0).permutation(len(curves))
    length = int(np.quantile(lengths(curves), 0.9)) if stretches else points.length
    grid = Grid(length, stretches, *_units(curves[few[: max(20, FITTED_CELLS // width)]]))
    filters = fit_filters(grid.apply(curves[few[: max(20, THRESHOLD_CELLS // width)]]))
    measured = [_measures(curves[x], grid, filters) for x in _watched(len(curves), width, progress)]
    shape, values, size = map(np.concatenate, zip(*measured, strict=True))
    # A share that hardly varies is not magnified, and the values keep one common scale.
    spreads = shape.std(axis=0) + 1e-3, np.sqrt(values.var(axis=0).mean()) + 1e-9, NOTABLE_RATIO
    scalings, projections = [], []
    for x, spread, share, most in zip((shape, values, size), spreads, SHARES, WIDTHS, strict=True):
        centre = x.mean(axis=0)
        scalings.append(Scaling(centre, np.full(len(centre), spread), centre))
        sample = scalings[-1].apply(x).astype(np.float32)
        notable = min(1, float(sample.var(axis=0).max()))
        projections.append(fit_projection(sample, most, progress, share * variance * notable))
    block = Outlines(points, grid, filters, tuple(scalings), tuple(projections))
    return block if block.origins else None


def _measures(curves: np.ndarray, grid: Grid, filters: Filters) -> tuple[np.ndarray, ...]:
    even = grid.apply(curves)
    # Drawn in, so that neither one wild cell nor a few huge curves take all the variance.
    values = np.arcsinh(even).reshape(len(even), -1)
    size = np.column_stack([sizes(even) + 1e-3, lengths(curves).clip(min=1)])
    return filters.apply(even).astype(float), values, np.log(size)


def _units(curves: np.ndarray) -> np.ndarray:
    """Each channel's median, and the range of most of its values."""
    units = []
    for channel in curves.transpose(1, 0, 2):
        known = channel[np.isfinite(channel)]
        least, low, median, high, most = np.quantile(
            known / 2 if len(known) else 0, [0, 0.05, 0.5, 0.95, 1]
        )
        units.append((2 * median, 2 * (high - low or most - least) or 1))
    return np.transpose(units)[..., None]


def _watched(n: int, width: int, progress: Progress) -> Iterator[slice]:
    for part in chunks(n, width):
        progress(STEP, part.start / n)
        yield part
