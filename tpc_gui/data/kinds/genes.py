"""Single cells: compared by the file's embedding or by their genes, and known by marker genes."""

from collections.abc import Iterator

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Fitted
from tpc_gui.data.encoding.cells import fit_cells
from tpc_gui.data.kinds.aspects import Vocabulary
from tpc_gui.data.kinds.kind import RowKind
from tpc_gui.data.kinds.markers import DotPlot, dot_plot, marker_genes
from tpc_gui.data.kinds.traits import Aspect, GroupSample

GENE = "gene"
"""Stands for a column's name, as in the search gene:CD3D."""
HIGHEST_LISTED, PORTRAIT_GENES = 8, 4


class Genes(RowKind):
    def is_in(self, dataset: Dataset) -> bool:
        return dataset.expression is not None

    def encode(
        self, dataset: Dataset, variance: float, notes: list[str], progress: Progress
    ) -> list[Fitted]:
        if (expression := dataset.expression) is None:
            return []
        return fit_cells(dataset, expression, variance, notes, progress)

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        if (expression := dataset.expression) and expression.genes:
            present, name = expression.levels[sample.rows] != 0, expression.genes.__getitem__
            yield Vocabulary(sample, present, GENE, name, "marker genes")

    def summary(self, dataset: Dataset, row: int) -> Iterator[str]:
        if dataset.genes:
            yield f"Raised genes: {self.raised(dataset, row) or 'none'}"

    def raised(self, dataset: Dataset, row: int) -> str:
        """Its highest genes are those of every cell, so these are the most above their mean."""
        expression = dataset.expression
        assert expression
        own = expression.levels[[row]]
        excess = own.data - expression.usual.mean[own.indices]
        highest = own.indices[np.argsort(-excess, kind="stable")[:HIGHEST_LISTED]]
        return ", ".join(expression.genes[at] for at in highest)

    def portrait(self, dataset: Dataset, rows: np.ndarray, others: np.ndarray) -> DotPlot | None:
        expression = dataset.expression
        if expression is None or not (expression.genes and len(others)):
            return None
        genes = marker_genes(expression, [rows], PORTRAIT_GENES)
        return dot_plot(expression, [rows, others], genes) if genes else None


GENES = Genes()
