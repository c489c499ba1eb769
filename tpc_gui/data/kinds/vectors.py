"""A dataset's `vectors`: embeddings, pixels or word counts with no column of their own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import CHUNK_CELLS, STEP, Fitted, Reader, RowIndex, sample_rows
from tpc_gui.data.encoding.counts import SparseReduction, fit_sparse
from tpc_gui.data.encoding.projection import WIDEST, narrowed
from tpc_gui.data.encoding.scaling import Scaling, fit_scaling
from tpc_gui.data.kinds.aspects import Amount, MarkSet
from tpc_gui.data.kinds.kind import LISTED, RowKind, dense_row
from tpc_gui.data.kinds.traits import DESCRIBING, Aspect, GroupSample
from tpc_gui.data.wording import count


class Vectors(RowKind):
    form = "text"

    def is_in(self, dataset: Dataset) -> bool:
        of_curves = dataset.curves is not None and not dataset.curves.columns
        return dataset.vectors is not None and not of_curves

    def encode(
        self, dataset: Dataset, variance: float, notes: list[str], progress: Progress
    ) -> list[Fitted]:
        vectors = dataset.vectors
        if vectors is None or not vectors.shape[1] or not self.is_in(dataset):
            return []
        n, width = vectors.shape
        block: DenseVectors | SparseVectors
        gaps = _count_gaps(vectors, progress)
        if sparse.issparse(vectors) and width > WIDEST:
            # Sparse entries cost several times what dense cells do.
            sample = vectors[sample_rows(n, 10 * vectors.size // n)]
            reduction = fit_sparse(sample, variance, progress)
            if reduction is None:
                return []
            weighted = "weighted by TF-IDF and " if reduction.weighting.counts else ""
            notes.append(
                f"The {width:,} sparse features are {weighted}reduced to their "
                f"{reduction.projection.width} main directions."
            )
            if gaps:
                notes.append(f"{count(gaps, 'missing or infinite value')} replaced by 0.")
            block = SparseVectors(width, reduction)
            return [Fitted(block, block.reader(dataset, progress))]
        sample = _dense(vectors[sample_rows(n, width)])
        kept, scaling, shared = fit_scaling(list(sample.T), True, progress)
        if not len(kept):
            return []
        how = "keep one common scale" if shared else "are each scaled to the same spread"
        notes.append(f"The {width:,} features of the array {how}.")
        if gaps:
            notes.append(
                f"{count(gaps, 'missing or infinite value')} replaced by the column's median."
            )
        spread = scaling.spread * np.sqrt(len(kept) / variance)
        block = DenseVectors(width, kept, replace(scaling, spread=spread))
        return narrowed(dataset, [Fitted(block, block.reader(dataset, progress))], notes, progress)

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        if dataset.vectors is None or dataset.picture_shape or not self.is_in(dataset):
            return
        if isinstance(dataset.vectors, sparse.csr_array):
            present = dataset.vectors[sample.rows] != 0
            yield MarkSet(sample, present, "feature", lambda j: f"no. {j + 1}", "telling features")
            return
        for index, values in enumerate(dataset.vectors.T):
            progress(DESCRIBING, index / dataset.vectors.shape[1])
            name = f"feature no. {index + 1}"
            yield Amount(sample, values[sample.rows], name, f"{name} is")

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[str]:
        values = dense_row(dataset.vectors, row)
        strongest = [i for i in np.argsort(-np.abs(values), kind="stable")[:LISTED] if values[i]]
        plain = (values[strongest] == 1).all()
        listed = ", ".join(
            f"#{i + 1}" if plain else f"#{i + 1} ({values[i]:.3g})" for i in strongest
        )
        yield f"Strongest features: {listed or 'none'}"

    def relation(self, dataset: Dataset, a: int, b: int) -> Iterator[str]:
        if sparse.issparse(dataset.vectors):
            first, second = (dense_row(dataset.vectors, row) != 0 for row in (a, b))
            yield f"{(first & second).sum():,} of {(first | second).sum():,} features in common"


VECTORS = Vectors()


@dataclass(frozen=True, eq=False)
class DenseVectors:
    width: int
    kept: np.ndarray
    scaling: Scaling

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * len(self.kept)

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        vectors = _vectors(dataset, self.width)

        def read(rows: RowIndex) -> np.ndarray:
            return self.scaling.apply(_dense(vectors[rows])[:, self.kept].astype(np.float64))

        return read


@dataclass(frozen=True, eq=False)
class SparseVectors:
    width: int
    reduction: SparseReduction

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * self.reduction.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        vectors = _vectors(dataset, self.width)
        return lambda rows: self.reduction.apply(sparse.csr_array(vectors[rows]))


def _count_gaps(vectors: Matrix, progress: Progress) -> int:
    values = vectors if isinstance(vectors, np.ndarray) else vectors.data
    parts = in_turn(len(values), CHUNK_CELLS // max(1, values[:1].size), progress, STEP)
    return sum(int(np.count_nonzero(~np.isfinite(values[part]))) for part in parts)


def _vectors(dataset: Dataset, width: int) -> Matrix:
    vectors = dataset.vectors
    if vectors is None:
        raise InputError(
            f"{dataset.name} has no array of features, and the clusters were learned from one "
            f"with {width:,} columns. Give the new rows in the same form."
        )
    if vectors.shape[1] == width:
        return vectors
    if isinstance(vectors, np.ndarray) or dataset.source.path is None:
        raise InputError(
            f"{dataset.name} has {vectors.shape[1]:,} features, and the clusters were learned "
            f"from {width:,}. Give the new rows the same features."
        )
    # A sparse file such as LIBSVM ends at the last feature that its own rows happen to use.
    vectors = vectors.copy()
    vectors.resize((dataset.n, width))
    return vectors


def _dense(values: Matrix) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.toarray()
