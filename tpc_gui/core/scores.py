"""A result against the true classes, over all pairs, without forming anything n × n."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr

from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.paper.completion import indicator
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent

ROWS_AT_ONCE = 16_384


@dataclass(frozen=True, eq=False)
class Scores:
    """None where a score is not defined. A pair counts as "same" when it shares a cluster."""

    ari: float | None
    nmi: float | None
    pair_error: float | None
    precision: float | None
    recall: float | None
    z_error: float | None
    """‖Z′ − Z‖_F."""
    confusion: np.ndarray
    """The rows of each class (down) in each cluster (across)."""


def score(classes: np.ndarray, clustering: Clustering, progress: Progress = silent) -> Scores:
    """Rows of unknown class (−1) are left out, and so are those that were set aside."""
    scores = score_labels(classes, clustering.labels)
    classes = np.where(clustering.labels == ASIDE, -1, classes)
    if not scores.confusion.any():
        return scores
    return replace(scores, z_error=z_error(classes, clustering.factor, progress))


def score_labels(classes: np.ndarray, labels: np.ndarray) -> Scores:
    """The scores that need no Z′."""
    known = (classes >= 0) & (labels != ASIDE)
    confusion = cross_table(
        classes[known], labels[known], classes.max(initial=-1) + 1, labels.max(initial=-1) + 1
    )
    by_class, by_cluster = confusion.sum(axis=1), confusion.sum(axis=0)

    # Python's integers, because a product of two pair counts overflows 64 bits.
    both, true, found, total = map(_pairs, (confusion, by_class, by_cluster, confusion.sum()))
    entropies = _entropy(by_class) + _entropy(by_cluster)
    return Scores(
        ari=_ratio(2 * (both * total - true * found), (true + found) * total - 2 * true * found),
        nmi=_ratio(2 * max(0.0, entropies - _entropy(confusion)), entropies),
        pair_error=_ratio(true + found - 2 * both, total),
        precision=_ratio(both, found),
        recall=_ratio(both, true),
        z_error=None,
        confusion=confusion,
    )


def cross_table(down: np.ndarray, across: np.ndarray, height: int, width: int) -> np.ndarray:
    """How many rows have each pair of labels."""
    height, width = int(height), int(width)
    cells = down.astype(np.int64) * width + across
    return np.bincount(cells, minlength=height * width).reshape(height, width)


def z_error(classes: np.ndarray, factor: np.ndarray, progress: Progress = silent) -> float:
    """‖FFᵀ − GGᵀ‖_F over the rows of known class.

    F is split into its class means and the rest, which are orthogonal. Expanding the square
    directly would subtract numbers near n² and lose an error below about 1e-8 n.
    """
    sizes = np.bincount(classes[classes >= 0])
    parts = slices(len(classes), ROWS_AT_ONCE)
    sums = np.zeros((len(sizes), factor.shape[1]))
    for part in parts:
        progress("Scoring", part.start / len(classes) / 2)
        known = classes[part] >= 0
        partial = indicator(classes[part][known]).T @ factor[part][known]
        sums[: len(partial)] += partial
    means = sums / sizes.clip(min=1)[:, None]
    scatter = np.zeros((factor.shape[1], factor.shape[1]))
    for part in parts:
        progress("Scoring", (1 + part.start / len(classes)) / 2)
        known = classes[part] >= 0
        rest = factor[part][known] - means[classes[part][known]]
        scatter += rest.T @ rest

    scaled = means * np.sqrt(sizes)[:, None]
    across = 2 * ((scaled @ scatter) * scaled).sum() + (scatter**2).sum()
    return float(np.sqrt(max(0.0, across + _between_classes(scaled, sizes))))


def _between_classes(scaled: np.ndarray, sizes: np.ndarray) -> float:
    """‖scaled · scaledᵀ − diag(sizes)‖_F²."""
    if len(sizes) <= 1000:
        return float(((scaled @ scaled.T - np.diag(sizes)) ** 2).sum())
    # With a class for nearly every row, that matrix would be n × n.
    crossed = sizes @ (scaled**2).sum(axis=1)
    return float(((scaled.T @ scaled) ** 2).sum() - 2 * crossed + sizes @ sizes)


def _pairs(counts: np.ndarray) -> int:
    return int((counts * (counts - 1) // 2).sum())


def _entropy(counts: np.ndarray) -> float:
    return float(entr(counts / max(1, counts.sum())).sum())


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
