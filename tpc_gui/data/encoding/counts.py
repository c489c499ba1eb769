"""Wide sparse rows, such as word counts, reduced without ever being filled in."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.parallel import run_all
from tpc_gui.core.progress import Progress
from tpc_gui.data.encoding.blocks import chunks
from tpc_gui.data.encoding.projection import STEP, Projection, fit_projection

MOST_TERMS = 20_000
COMPONENTS = 150


@dataclass(frozen=True, eq=False)
class Weighting:
    terms: np.ndarray
    """The columns kept, in order."""
    weights: np.ndarray
    counts: bool
    """Counts get TF-IDF; other values only lose their units."""

    def apply(self, rows: sparse.csr_array) -> sparse.csr_array:
        from sklearn.preprocessing import normalize  # Reading a file need not wait for it.

        # Indexing by column would allocate for each of perhaps 50 million columns, in every call.
        places = np.searchsorted(self.terms, rows.indices).clip(max=len(self.terms) - 1)
        used = (self.terms[places] == rows.indices) & np.isfinite(rows.data)
        values = np.where(used, rows.data, 0).astype(np.float64)
        if self.counts:
            values = np.log1p(values.clip(min=0))
        values = (values * self.weights[places]).clip(-1e4, 1e4).astype(np.float32)
        shape = (rows.shape[0], len(self.terms))
        weighted = sparse.csr_array((values, places, rows.indptr.copy()), shape)
        weighted.eliminate_zeros()
        weighted.sort_indices()
        return normalize(weighted, copy=False) if self.counts else weighted


@dataclass(frozen=True, eq=False)
class SparseReduction:
    weighting: Weighting
    projection: Projection

    def apply(self, rows: sparse.csr_array) -> np.ndarray:
        return self.projection.apply(self.weighting.apply(rows))


def fit_sparse(
    sample: sparse.csr_array, variance: float, progress: Progress
) -> SparseReduction | None:
    """None if the rows are all alike."""
    known = np.isfinite(sample.data) & (sample.data != 0)
    values = sample.data[known].astype(np.float64)
    if not len(values):
        return None
    terms, frequency = np.unique(sample.indices[known], return_counts=True)
    progress(STEP, 0.0)
    counts = bool(((values > 0) & (values == np.rint(values))).all())
    if counts:
        weights = 1 + np.log((1 + sample.shape[0]) / (1 + frequency))
    else:
        largest = np.zeros(len(terms))
        np.maximum.at(largest, np.searchsorted(terms, sample.indices[known]), np.abs(values))
        # One scale for all but the columns that stand out, which are in other units.
        weights = 1 / np.maximum(largest, np.quantile(largest, 0.9))
    kept = np.sort(np.argsort(-frequency, kind="stable")[:MOST_TERMS])
    weighting = Weighting(terms[kept], weights[kept], counts)
    runs = chunks(sample.shape[0], sample.size // sample.shape[0])
    weighted = run_all(lambda rows: weighting.apply(sample[rows]), runs, progress, STEP)
    stacked = sparse.vstack(weighted, format="csr")
    projection = fit_projection(stacked, COMPONENTS, progress, variance, counts)
    return SparseReduction(weighting, projection) if projection.width else None
