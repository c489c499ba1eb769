"""The answers, Ẑ and Z′ as matrices ordered by cluster, computed only where they are looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.scheme import ACCENT, DARK, SECOND, Colours

Block = Callable[[np.ndarray, np.ndarray], np.ndarray]

BAND = 7
"""The width of the groups' colour strips, in logical pixels."""
GREYED = 55
"""The opacity, out of 255, of a pair with no selected row."""


@dataclass(frozen=True, eq=False)
class MatrixView:
    title: str
    rows: np.ndarray
    """Row positions in the order shown: by cluster, the most confident first."""
    bounds: np.ndarray
    """Cluster c is shown from bounds[c] up to bounds[c + 1]."""
    low: float
    high: float
    entries: Block
    """The values between two lists of row positions."""

    def block(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """The values at display indices i × j. NaN stands for "not asked" or "class unknown"."""
        return self.entries(self.rows[i], self.rows[j]).astype(np.float32, copy=False)

    def share(self, values: np.ndarray) -> np.ndarray:
        """How far along the colour scale they lie."""
        return ((values - self.low) / (self.high - self.low)).clip(0, 1)

    def stops(self, scheme: Colours) -> tuple[str, ...]:
        """The colour scale."""
        zero, one = ("#10141c", "#a8c8ff") if scheme is DARK else ("#ffffff", "#123a8c")
        return (SECOND, zero, ACCENT) if self.low < 0 else (zero, ACCENT, one)

    @property
    def ends(self) -> tuple[str, str]:
        """The colour scale's, in words."""
        if self.low < 0:
            return "−1 wrongly apart", "wrongly together 1"
        return "0 different", "same 1"


def ink_on(colour: np.ndarray) -> str:
    """For writing on a cell of this RGB."""
    return "#10151f" if colour[:3] @ (0.299, 0.587, 0.114) > 140 else "#ffffff"


def matrix_views(
    analysis: Analysis, clustering: Clustering, progress: Progress = silent
) -> dict[str, MatrixView]:
    """The views "answers", "completed", "extended" and, with true classes, "error"."""
    labels, factor, classes = clustering.labels, clustering.factor, analysis.dataset.classes

    def by_cluster(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        progress("Ordering the matrix", 0.0)
        rows = rows[labels[rows] != ASIDE]
        # Keys of 16 bits get NumPy's radix sort, which takes a tenth of the time.
        doubt = (65_535 * (1 - clustering.confidence[rows].clip(0, 1))).astype(np.uint16)
        order = np.lexsort((doubt, labels[rows].astype(np.min_scalar_type(clustering.count))))
        sizes = np.bincount(labels[rows], minlength=clustering.count)
        return rows[order], np.concatenate([[0], np.cumsum(sizes)])

    def completed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return labels[a, None] == labels[b]

    def extended(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return factor[a] @ factor[b].T

    def error(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        assert classes is not None
        values = extended(a, b) - (classes[a, None] == classes[b])
        values[classes[a] < 0] = values[:, classes[b] < 0] = np.nan
        return values

    said = analysis.log.evidence.pairs
    # The sample may hold one row for a set of identical ones, where an answer names another.
    mentioned = [row for x in said if x.same is not None for row in x.pair]
    sample = np.union1d(clustering.sample, mentioned).astype(np.intp)
    sampled, everything = by_cluster(sample), by_cluster(np.arange(len(labels)))
    views = {
        "answers": MatrixView("Answered pairs, Σ", *sampled, 0, 1, _said(said, sample)),
        "completed": MatrixView("Completed sample, Ẑ", *sampled, 0, 1, completed),
        "extended": MatrixView("All rows, Z′", *everything, 0, 1, extended),
    }
    if classes is not None:
        views["error"] = MatrixView("Error, Z′ − Z", *everything, -1, 1, error)
    return views


def _said(answers: Sequence[Answer], sample: np.ndarray) -> Block:
    """1 for "same", 0 for "different". Of several answers on one pair, the latest is shown."""
    latest = {answer.pair: answer.same for answer in answers if answer.same is not None}
    a, b = np.searchsorted(sample, np.array(list(latest), np.intp).reshape(-1, 2)).T
    codes = np.array([1 + same for same in latest.values()], np.int8)
    upper = sparse.csr_array((codes, (a, b)), shape=(len(sample), len(sample)))
    table = upper.maximum(upper.T).tocsr()
    meanings = np.array([np.nan, 0, 1], np.float32)

    def entries(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return meanings[table[np.searchsorted(sample, a)][:, np.searchsorted(sample, b)].toarray()]

    return entries
