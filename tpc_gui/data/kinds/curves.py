"""Rows whose numbers are the points of a time series or a spectrum."""

import numpy as np

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.traces import Traced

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
        if layout.columns:
            values = np.full((len(layout.columns), len(rows)), np.nan)
            for line, column in zip(values, map(dataset.column, layout.columns), strict=True):
                if column.role in SHOWN_ROLES:
                    line[:] = column.values[rows]
            values = values.T
        else:
            assert dataset.vectors is not None
            values = dataset.vectors[rows].astype(float)
        values = np.where(np.isfinite(values), values, np.nan)
        return values.reshape(len(rows), len(layout.channels), len(layout.positions))


CURVES = Curves()
