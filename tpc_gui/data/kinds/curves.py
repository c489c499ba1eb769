"""Rows whose numbers are the points of a time series or a spectrum."""

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.kind import RowKind


class Curves(RowKind):
    def is_in(self, dataset: Dataset) -> bool:
        return dataset.curves is not None


CURVES = Curves()
