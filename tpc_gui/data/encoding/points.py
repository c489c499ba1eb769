"""Curves as they are stored, and the same without gaps and at one length."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import RowIndex
from tpc_gui.data.kinds.number import screened
from tpc_gui.data.wording import count


@dataclass(frozen=True, eq=False)
class Points:
    """Where to find the curves, in the fitted rows and in new ones."""

    columns: tuple[str, ...]
    """As in a `CurveLayout`, but blank for a point that is left out."""
    channels: int
    length: int
    unequal: bool
    """Whether the fitted curves end at different points. Then new ones may be of any length."""
    known: tuple[float, float] = (0, 0)
    """The range of the columns, far outside which a cell such as 9999 is a code for missing."""

    @property
    def optional(self) -> set[str]:
        """The columns that new rows may lack."""
        return set(self.columns) - set(self.columns[:: self.length]) if self.unequal else set()

    def reader(self, dataset: Dataset) -> Callable[[RowIndex], np.ndarray]:
        if self.columns:
            by_name = {column.name: column for column in dataset.columns}
            found = [by_name.get(name) for name in self.columns]
            columns = [column and screened(column, *self.known) for column in found]
            return lambda rows: from_columns(columns, np.arange(dataset.n)[rows], self.channels)
        self._check_array(dataset)
        return lambda rows: from_vectors(dataset, rows, self.channels)

    def _check_array(self, dataset: Dataset) -> None:
        layout = dataset.curves
        if layout is None or layout.columns:
            has = "no array of curves"
        elif len(layout.channels) != self.channels:
            has = f"curves in {count(len(layout.channels), 'channel')}"
        elif len(layout.positions) != self.length and not self.unequal:
            has = f"curves of {len(layout.positions):,} points"
        else:
            return
        raise InputError(
            f"{dataset.name} has {has}, and the clusters were learned from an array of curves of "
            f"{self.length:,} points in {count(self.channels, 'channel')}. Give the new rows in "
            "the same form."
        )


def from_columns(columns: list[Column | None], rows: np.ndarray, channels: int) -> np.ndarray:
    """Rows × channels × points, with NaN for all that is not a number."""
    values = np.full((len(columns), len(rows)), np.nan)
    for line, column in zip(values, columns, strict=True):
        if column is not None:
            line[:] = column.values[rows]
    return _shaped(values.T, channels)


def from_vectors(dataset: Dataset, rows: RowIndex, channels: int) -> np.ndarray:
    assert isinstance(dataset.vectors, np.ndarray)
    return _shaped(dataset.vectors[rows], channels)


def _shaped(values: np.ndarray, channels: int) -> np.ndarray:
    curves = values.astype(float, order="C")
    curves[np.isinf(curves)] = np.nan
    return curves.reshape(len(curves), channels, curves.shape[1] // channels)


def lengths(curves: np.ndarray) -> np.ndarray:
    """Up to each row's last point in any channel."""
    known = np.isfinite(curves).any(axis=1)
    return np.where(known.any(axis=1), known.shape[1] - known[:, ::-1].argmax(axis=1), 0)


def evened(curves: np.ndarray, ends: np.ndarray, length: int) -> np.ndarray:
    """Each row's first `ends` points, stretched to `length`.

    A gap is bridged by a straight line, and the outermost points are carried on. An empty channel
    is 0.
    """
    known, even = np.isfinite(curves), np.zeros((*curves.shape[:2], length))
    ready = known.all(axis=2) & (ends == length)[:, None] & (curves.shape[2] == length)
    if ready.any():
        even[ready] = curves[ready]
    along = np.linspace(0, 1, length)
    for row, channel in np.argwhere(~ready & known.any(axis=2)).tolist():
        at = np.flatnonzero(known[row, channel])
        even[row, channel] = np.interp(along * (ends[row] - 1), at, curves[row, channel, at])
    return even
