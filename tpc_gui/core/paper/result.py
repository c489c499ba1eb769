"""The paper's method: complete the sample's label matrix Ẑ, then extend it to Z′ = FFᵀ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tpc_gui.core.accuracy.signs import POOL, Regression, Signs, read_signs
from tpc_gui.core.answers import Answer
from tpc_gui.core.clustering import Clustering, Extended, against
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import Evidence, held, ids_of
from tpc_gui.core.features import Features
from tpc_gui.core.paper import extension, grouping
from tpc_gui.core.paper.completion import Completion, complete, indicator, renumbered, tally
from tpc_gui.core.paper.sampling import shuffled_landmarks, usable_s
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.core.spectrum.suggestion import suggest

DOUBLE_PRECISION_ROWS = 20_000
STAND_IN_ROWS = 300
FEWEST_ROWS_PER_CLUSTER = 3
UNSEEN_ERROR_RATE = 0.01
"""Even answers that agree may hide a slip that no other answer checks."""
ANSWERS_AT_ONCE = 50_000
ROUNDING = 1e-5
KERNEL_WORDS = {
    "graph": "the nearest-neighbour graph",
    "gaussian": "the Gaussian kernel",
    "cosine": "the cosine kernel",
    "linear": "the linear kernel",
    "precomputed": "your own similarity",
}


@dataclass(frozen=True, eq=False)
class Answered:
    """The answers other than "not sure", as arrays of places in the sample."""

    sample: np.ndarray
    """The rows that they mention, in order of first mention, then any others of the sample."""
    first: np.ndarray
    second: np.ndarray
    same: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, answers: Sequence[Answer], besides: list[int], progress: Progress) -> "Answered":
        def sure() -> Iterator[tuple[int, int, bool]]:
            for position, (a, b, same, *_) in enumerate(answers):
                if position % ANSWERS_AT_ONCE == 0:
                    progress("Reading the answers", position / len(answers))
                if same is not None:
                    yield a, b, same

        table = np.fromiter(sure(), dtype=(np.intp, 3))
        rows = np.concatenate([table[:, :2].ravel(), np.array(besides, np.intp)])
        places = renumbered(rows)
        sample = np.empty(places.max(initial=-1) + 1, dtype=np.intp)
        sample[places] = rows
        first, second = places[: 2 * len(table)].reshape(-1, 2).T
        weights = np.fromiter((x.weight for x in answers if x.same is not None), float)
        return cls(sample, first, second, table[:, 2] == 1, weights)

    def broken_by(self, groups: np.ndarray) -> np.ndarray:
        return (groups[self.first] == groups[self.second]) != self.same


def cluster(
    features: Features,
    spectrum: Spectrum,
    evidence: Evidence,
    *,
    s: int | None,
    clusters: int | None,
    progress: Progress = silent,
) -> Clustering:
    """Cluster every row. The sample is the rows that the pairs mention."""
    if clusters is not None and not 1 <= clusters <= features.n:
        raise InputError(
            f"{features.n:,} rows cannot form {clusters:,} clusters. "
            f"Set the number of clusters from 1 to {features.n:,}, or leave it unset."
        )
    answered = Answered.of(evidence.pairs, evidence.placements.examples, progress)
    progress("Completing the answers", 0.0)
    m = len(answered.sample)
    completion = complete(
        m, answered.first, answered.second, answered.same, progress, answered.weights
    )
    broken = answered.broken_by(completion.groups)
    error_rate = float(broken.mean()) if len(broken) else 0.0
    kept = sum(bool(group.rows) for group in evidence.placements.groups)
    if not any(answer.same is not None for answer in evidence.answers):
        clusters = clusters or max(1, suggest(spectrum).groups)
    clusters = clusters and max(clusters, kept)

    stand_ins = _stand_ins(features, spectrum, answered, clusters, evidence.placements.aside)
    rows = np.concatenate([answered.sample, stand_ins])
    vectors, twins = spectrum.at(features, rows).astype(float), features.twins[rows]
    votes = tally(len(rows), answered.first, answered.second, answered.same, answered.weights)
    ties = grouping.Ties(votes, grouping.directions_of(spectrum, vectors), twins, error_rate)
    groups = np.concatenate([completion.groups, np.arange(m, len(rows))])
    labels, split = grouping.clusters_of(groups, ties, clusters, progress)
    homes = evidence.placements.homes(rows)
    labels = renumbered(held(labels, homes))

    s, fit, factor = _least_squares(features, spectrum, vectors, labels, s, progress)
    calibration = extension.calibrate(fit.held_out[:m], labels[:m])
    all_labels, confidence = extension.assign(factor, calibration, progress)

    sure = _sample_confidence(labels, ties, fit.held_out, calibration)
    # The pairs that merely tie an anchor to its group say nothing of whether it belongs there.
    anchors = [row for group in evidence.placements.groups for row in group.anchors]
    if anchors:
        asked = [row for answer in evidence.answers for row in answer.pair]
        sure = np.where(np.isin(rows, np.setdiff1d(anchors, asked)), confidence[rows], sure)
    _impose(all_labels, labels, rows, features.twins)
    _impose(confidence, sure, rows, features.twins)
    ids = ids_of(labels, homes, factor.shape[1])
    pool = spectrum.landmarks[np.random.default_rng(0).permutation(len(spectrum.landmarks))[:POOL]]
    sampled = vectors[:, :s]
    regression = Regression(
        sampled,
        np.full(len(rows), ROUNDING * np.square(sampled).sum() / len(rows) + 1e-300),
        labels,
        left_out=fit.held_out,
        tested=np.arange(len(rows)) < m,
        pool=spectrum.at(features, pool)[:, :s],
        pool_scores=factor[pool],
    )
    overruled, open_pairs = against(evidence, all_labels, ids)
    return Clustering(
        labels=all_labels,
        confidence=confidence,
        factor=factor,
        sample=answered.sample,
        s=s,
        predictor=_predictor(features, spectrum, fit, calibration, rows, labels, sure),
        ids=ids,
        completion=_describe(completion),
        kernel=KERNEL_WORDS[spectrum.kernel.name],
        overruled=overruled,
        error_rate=error_rate,
        open_pairs=open_pairs,
        provisional=bool(split or labels.max() > labels[:m].max(initial=-1)),
        signs=Signs(
            "paper" if m else "none",
            read_signs(regression, all_labels, sure[:m], max(len(evidence.replies), m)),
        ),
    )


def extend_labels(
    features: Features,
    spectrum: Spectrum,
    rows: np.ndarray,
    labels: np.ndarray,
    s: int | None,
    progress: Progress,
) -> Extended:
    vectors = spectrum.at(features, rows).astype(float)
    _, fit, factor = _least_squares(features, spectrum, vectors, labels, s, progress)
    calibration = extension.calibrate(fit.held_out, labels)
    confidence = extension.assign(factor, calibration, progress)[1]
    predictor = _predictor(features, spectrum, fit, calibration, rows, labels, confidence[rows])
    return Extended(confidence, factor, predictor)


def _least_squares(
    features: Features,
    spectrum: Spectrum,
    vectors: np.ndarray,
    labels: np.ndarray,
    s: int | None,
    progress: Progress,
) -> tuple[int, extension.Fit, np.ndarray]:
    """s, the fit to the sampled rows' `vectors`, and F."""
    s = None if s is None else usable_s(features, spectrum, s)
    targets = indicator(labels).toarray()
    basis = spectrum.vectors[:, :s].astype(float, copy=False)
    gram = basis.T @ basis
    s = s or extension.choose_s(vectors, gram, targets, progress)
    fit = extension.fit(vectors[:, :s], gram[:s, :s], targets)
    precision = np.float64 if features.n <= DOUBLE_PRECISION_ROWS else np.float32
    factor = spectrum.times(features, fit.coefficients, progress)
    return s, fit, factor.astype(precision, copy=False)


def _predictor(
    features: Features,
    spectrum: Spectrum,
    fit: extension.Fit,
    calibration: extension.Calibration,
    rows: np.ndarray,
    labels: np.ndarray,
    confidence: np.ndarray,
) -> extension.Extension:
    firsts = np.sort(np.unique(features.twins[rows], return_index=True)[1])
    points = None if features.points is None else features.points[rows[firsts]]
    return extension.Extension(
        spectrum, fit.coefficients, calibration, points, labels[firsts], confidence[firsts]
    )


def _stand_ins(
    features: Features, spectrum: Spectrum, answered: Answered, clusters: int | None, aside: RowSet
) -> np.ndarray:
    """Unanswered rows to group by likeness, when the sample is too small for the count wanted."""
    wanted = FEWEST_ROWS_PER_CLUSTER * (clusters or 0)
    sampled = np.unique(features.twins[answered.sample])
    if len(sampled) >= wanted:
        return np.zeros(0, dtype=np.intp)
    places, distinct = shuffled_landmarks(features, spectrum, np.random.default_rng(0))
    rows = spectrum.landmarks[places[:distinct]]
    free = ~np.isin(features.twins[rows], sampled) & ~aside.holds(rows)
    return rows[free][: max(STAND_IN_ROWS, wanted)]


def _sample_confidence(
    labels: np.ndarray,
    ties: grouping.Ties,
    held_out: np.ndarray,
    calibration: extension.Calibration,
) -> np.ndarray:
    """What the fit says of each sampled row without it, updated by the answers on that row."""
    m, count = held_out.shape
    best, chance = extension.assign(held_out, calibration, silent)
    log_odds = np.repeat(np.log((1 - chance) / max(1, count - 1))[:, None], count + 1, axis=1)
    log_odds[np.arange(m), best] = np.log(chance)
    # The last column stands for a cluster that the sample has missed.
    log_odds[:, -1] = np.log((1 - chance) / (m + 1))
    weight = grouping.answer_weight(max(ties.error_rate, UNSEEN_ERROR_RATE))
    log_odds[:, :-1] += weight * (ties.votes @ indicator(labels)).toarray()
    chances = softmax(log_odds, axis=1)
    # A row that is alone in its cluster is rightly placed if it is of a kind not seen otherwise.
    alone = np.bincount(labels)[labels] == 1
    return (chances[np.arange(m), labels] + alone * chances[:, -1]).clip(max=1)


def _impose(values: np.ndarray, sampled: np.ndarray, rows: np.ndarray, twins: np.ndarray) -> None:
    """Sampled rows keep their own value, whatever F says, and their twins follow the first."""
    kinds, firsts = np.unique(twins[rows], return_index=True)
    values[kinds] = sampled[firsts]
    values[:] = values[twins]
    values[rows] = sampled


def _describe(completion: Completion) -> str:
    if not len(completion.groups):
        return "There are no answers yet, so the clusters are a guess from the data."
    if not completion.consistent:
        return "The answers contradict each other, so the nuclear-norm solver completed Ẑ."
    if completion.determined:
        return "The answers agree, and they determine Ẑ."
    return (
        "The answers agree but leave part of Ẑ open, so rows that they do not settle were placed "
        "by likeness."
    )
