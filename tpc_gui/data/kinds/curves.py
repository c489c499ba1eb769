"""Rows whose numbers are the points of a time series or a spectrum."""

from collections.abc import Iterator

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Fitted, chunks
from tpc_gui.data.encoding.curves import STEP, fit_outlines
from tpc_gui.data.encoding.points import Points, from_columns, from_vectors
from tpc_gui.data.kinds.curve_aspects import channel_aspects, length_aspect, measure
from tpc_gui.data.kinds.number import known_range
from tpc_gui.data.kinds.traces import Traced
from tpc_gui.data.kinds.traits import DESCRIBING, Aspect, GroupSample

SHOWN_ROLES = ("feature", "describing")


class Curves(Traced):
    def is_in(self, dataset: Dataset) -> bool:
        if dataset.curves is None:
            return False
        names = dataset.curves.columns
        return not names or any(dataset.column(name).role in SHOWN_ROLES for name in names)

    def values(self, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
        """Rows × channels × points. NaN at a gap, after the end, and where a column is left out."""
        layout = dataset.curves
        assert layout is not None
        if not layout.columns:
            return from_vectors(dataset, rows, len(layout.channels))
        shown = [x if x.role in SHOWN_ROLES else None for x in map(dataset.column, layout.columns)]
        return from_columns(shown, rows, len(layout.channels))

    def encode(
        self, dataset: Dataset, variance: float, notes: list[str], progress: Progress
    ) -> list[Fitted]:
        layout = dataset.curves
        if layout is None or (points := _compared(dataset, progress)) is None:
            return []
        # A year or a wavelength is the same for every row. Steps from a start are not.
        stretches = not layout.labels and bool(layout.positions[0] <= 1)
        block = fit_outlines(dataset, points, stretches, variance, progress)
        if block is None:
            return []
        notes.append("The curves are compared by their shape, their values and their size.")
        if points.unequal:
            how = "is stretched to the common length" if stretches else "keeps its last value"
            notes.append(f"A curve that ends early {how}, and its length counts too.")
        return [Fitted(block, block.reader(dataset, progress))]

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        """A single point means little to a reader, so these are what a plot shows at a glance."""
        layout = dataset.curves
        if layout is None or not self.is_in(dataset) or not len(sample.rows):
            return
        parts = []
        for part in chunks(len(sample.rows), len(layout.channels) * len(layout.positions)):
            progress(DESCRIBING, part.start / len(sample.rows))
            parts.append(measure(self.values(dataset, sample.rows[part])))
        measures = np.concatenate(parts)
        yield length_aspect(sample, measures)
        for channel, name in enumerate(layout.channels):
            yield from channel_aspects(sample, layout, name, measures[:, channel])


CURVES = Curves()


def _compared(dataset: Dataset, progress: Progress) -> Points | None:
    """The points that are features. New rows are held to all the data, even inside a group."""
    layout, whole = dataset.curves, dataset.whole
    assert layout is not None
    channels, length = len(layout.channels), len(layout.positions)
    if not layout.columns:
        assert isinstance(whole.vectors, np.ndarray)
        ended = ~np.isfinite(whole.vectors[:, length - 1 :: length])
        return Points((), channels, length, bool(ended.all(axis=1).any()))
    names = [name if dataset.column(name).role == "feature" else "" for name in layout.columns]
    grid = np.array(names, object).reshape(channels, length)
    grid = grid[(grid != "").any(axis=1)][:, (grid != "").any(axis=0)]
    if not grid.size:
        return None
    ranges = []
    for name in filter(None, names):
        progress(STEP, 0.0)
        ranges.append(known_range(whole.column(name)))
    known = float(np.fmin.reduce(ranges, axis=None)), float(np.fmax.reduce(ranges, axis=None))
    ended = np.isnan([whole.column(name).values for name in grid[:, -1] if name])
    channels, length = grid.shape
    return Points(tuple(grid.flat), channels, length, bool(ended.all(axis=0).any()), known)
