"""Single cells, known by the genes that they express."""

from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.kind import RowKind


class Genes(RowKind):
    def is_in(self, dataset: Dataset) -> bool:
        return dataset.expression is not None


GENES = Genes()
