"""Single cells as points: by the file's own embedding, or else by their most variable genes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Block, Fitted, Reader, RowIndex, sample_rows
from tpc_gui.data.encoding.projection import COMPONENTS, Projection, fit_projection
from tpc_gui.data.expression import Expression, moments
from tpc_gui.data.wording import count, listing, quote

VARIABLE_GENES = 2_000
GENES_A_BIN = 100
POOLED, ANCHORS, CHUNK_ROWS = 15, 10_000, 200
HIGHEST_SCORE = 10
"""In standard deviations. A gene seen in three cells must not set them far apart from all."""


def fit_cells(
    dataset: Dataset, expression: Expression, variance: float, notes: list[str], progress: Progress
) -> list[Fitted]:
    block: Block | None
    if (embedding := expression.embedding) is None:
        block = _fit_genes(expression, variance, notes, progress)
    else:
        part = str(dataset.understood.part)
        notes.append(f"The cells are compared by the file's own embedding, {quote(part)}.")
        sample = embedding[sample_rows(dataset.n, embedding.shape[1])]
        gain = np.sqrt(variance / (sample.var(axis=0, dtype=float).sum() or 1))
        block = OwnEmbedding(part, sample.mean(axis=0), float(gain))
    if block is None:
        return []
    notes.append(f"To calm its noise, each cell is moved halfway to its {POOLED} nearest.")
    anchors = np.sort(np.random.default_rng(0).permutation(dataset.n)[:ANCHORS])
    block = Pooled(block, block.reader(dataset, progress)(anchors).astype(np.float32))
    return [Fitted(block, block.reader(dataset, progress))]


@dataclass(frozen=True, eq=False)
class OwnEmbedding:
    """Its axes keep their own spreads: the later components are mostly noise."""

    part: str
    centre: np.ndarray
    gain: float

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * len(self.centre)

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        embedding = dataset.expression.embedding if dataset.expression else None
        if embedding is None:
            raise foreign_embedding(dataset.name, self.part)
        return lambda rows: (embedding[rows] - self.centre) * self.gain


@dataclass(frozen=True, eq=False)
class Pooled:
    """Most of what a cell expresses is missed by chance. Its neighbours make up for some of it."""

    block: Block
    anchors: np.ndarray
    """The fitted cells, or a sample of them."""

    @property
    def origins(self) -> tuple[str, ...]:
        return self.block.origins

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        own, anchors = self.block.reader(dataset, progress), self.anchors
        halves, count = np.square(anchors).sum(axis=1) / 2, min(POOLED, len(anchors) // 4) or 1

        def read(rows: RowIndex) -> np.ndarray:
            points = own(rows).astype(np.float32)
            for part in slices(len(points), CHUNK_ROWS):
                nearest = np.argpartition(halves - points[part] @ anchors.T, count - 1)[:, :count]
                points[part] = (points[part] + anchors[np.sort(nearest)].mean(axis=1)) / 2
            return points

        return read


def foreign_embedding(name: str, part: str) -> InputError:
    return InputError(
        f"The clusters were learned from the embedding {quote(part)}, in which the cells of {name} "
        "have no place. Have the project read “X”, to compare the cells by their genes, or embed "
        "all the cells together and open that file."
    )


@dataclass(frozen=True, eq=False)
class VariableGenes:
    genes: tuple[str, ...]
    mean: np.ndarray
    spread: np.ndarray
    projection: Projection

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * self.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        expression = dataset.expression
        absent = [gene for gene in self.genes if gene not in dataset.genes]
        if expression is None or absent:
            raise InputError(
                f"{dataset.name} lacks {count(len(absent), 'gene')} that the clusters were learned "
                f"from: {listing(absent)}. Give an .h5ad file with the same genes."
            )
        kept = np.array([expression.places[gene] for gene in self.genes])

        def read(rows: RowIndex) -> np.ndarray:
            levels = expression.levels[rows][:, kept]
            return self.projection.apply(_scores(levels, self.mean, self.spread))

        return read


def _fit_genes(
    expression: Expression, variance: float, notes: list[str], progress: Progress
) -> VariableGenes | None:
    sample = expression.levels[sample_rows(expression.levels.shape[0], VARIABLE_GENES)]
    mean, variances = moments(sample)
    if not len(kept := _most_variable(mean, variances)):
        return None
    mean, spread = mean[kept].astype(np.float32), np.sqrt(variances[kept], dtype=np.float32)
    scores = _scores(sample[:, kept], mean, spread)
    projection = fit_projection(scores, COMPONENTS, progress, variance)
    notes.append(
        f"The cells are compared by the {projection.width} main directions of their "
        f"{len(kept):,} most variable genes."
    )
    genes = tuple(expression.genes[at] for at in kept)
    return VariableGenes(genes, mean, spread, projection) if projection.width else None


def _most_variable(mean: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Noise grows with the mean, so each gene is judged beside those of about its own mean."""
    varying = np.flatnonzero(variances > 1e-6 * mean**2)
    by_mean = varying[np.argsort(mean[varying], kind="stable")]
    bins = np.array_split(variances[by_mean], len(by_mean) // GENES_A_BIN + 1)
    excess = np.concatenate([each - np.median(each) if len(each) else each for each in bins])
    return np.sort(by_mean[np.argsort(-excess, kind="stable")[:VARIABLE_GENES]])


def _scores(levels: sparse.csr_array, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((levels.toarray() - mean) / spread).clip(max=HIGHEST_SCORE)
