"""From the state to a cluster for every row."""

import numpy as np

from tpc_gui.core.answers import Pair
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.completion import renumbered
from tpc_gui.core.guided import wording
from tpc_gui.core.guided.confidence import Calibration, calibrate
from tpc_gui.core.guided.counting import merged, split
from tpc_gui.core.guided.extension import extend
from tpc_gui.core.guided.grouping import unite_twins, wrong_share
from tpc_gui.core.guided.kernel import Scorer
from tpc_gui.core.guided.predictor import CHUNK, GuidedPredictor, Placed, signatures
from tpc_gui.core.guided.sample import Sample
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.parallel import one_blas_thread, run_all, slices
from tpc_gui.core.progress import Progress, silent


@one_blas_thread
def cluster(state: State, clusters: int | None, progress: Progress = silent) -> Clustering:
    """F holds each row's chance of each cluster, so Z′ is the chance that two rows share one."""
    space, sample = state.space, state.fit.sample
    groups, targets = _answered_clusters(state, clusters)
    extension = extend(state, targets, clusters, progress)
    answered, guesses = targets.shape[1], len(extension.seeds)
    calibration = calibrate(extension.left_out, groups, guesses)
    factor, labels, confidence = _score_rows(space, extension.scorer, calibration, progress)

    rows = np.concatenate([sample.rows, extension.seeds])
    placed = Placed(
        signatures(space.spectrum, space.features, rows, space.vectors(rows)),
        np.concatenate([groups, answered + np.arange(guesses)]),
        np.concatenate([targets[np.arange(sample.m), groups], confidence[extension.seeds]]).astype(
            np.float32
        ),
    )
    factor[rows] = indicators(placed.labels)
    labels[rows], confidence[rows] = placed.labels, placed.confidence
    _copy_to_twins(space.features.twins, rows, factor, labels, confidence)

    overruled = tuple(
        position
        for position, (a, b, same, _) in enumerate(state.answers)
        if same is not None and same != (labels[a] == labels[b])
    )
    weights = wording.column_weights(state, groups)
    return Clustering(
        labels=labels,
        confidence=confidence,
        factor=factor,
        sample=sample.rows,
        s=space.s,
        predictor=GuidedPredictor(
            space.spectrum, extension.scorer, calibration, placed, space.context
        ),
        completion=wording.describe_completion(state, len(overruled)),
        kernel=wording.describe_kernel(state, weights),
        overruled=overruled,
        error_rate=wrong_share(sample, state.fit.groups),
        open_pairs=_open_pairs(sample, groups, answered + guesses),
        provisional=guesses > 0,
        column_weights=weights,
    )


def _answered_clusters(state: State, clusters: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Each member's cluster, and its chance of each."""
    sample, twins = state.fit.sample, state.space.features.twins
    if not sample.m:
        return state.fit.groups, np.empty((0, 0), np.float32)
    grouping = unite_twins(state.fit.grouping, twins)
    groups, r = grouping.groups, len(grouping.sizes)
    if clusters is not None and clusters < r:
        into = renumbered(merged(grouping, clusters))
        return into[groups], grouping.targets @ indicators(into)
    if clusters is not None and clusters > r:
        # Rows that no answer mentions found the extra clusters, as far as there are any.
        spare = len(state.space.distinct_rows(sample.rows))
        if clusters - spare > r:
            groups = renumbered(split(grouping, twins, clusters - spare))
            return groups, indicators(groups)
    return groups, grouping.targets


def _score_rows(
    space: Space, scorer: Scorer, calibration: Calibration, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n = space.features.n
    factor = space.spectrum.times(space.features, scorer.on_vectors, progress)
    factor = factor.astype(np.float32, copy=False)
    labels, confidence = np.empty(n, np.intp), np.empty(n, np.float32)

    def score(rows: slice) -> None:
        factor[rows] = calibration.chances(factor[rows] + scorer.from_points(space.points(rows)))
        labels[rows] = factor[rows].argmax(axis=1)
        confidence[rows] = calibration.confidence(factor[rows])

    run_all(score, slices(n, CHUNK), progress, "Extending")
    return factor, labels, confidence


def _copy_to_twins(twins: np.ndarray, placed: np.ndarray, *results: np.ndarray) -> None:
    """Identical rows follow the first of them to be placed, or else the first of them."""
    leaders = np.arange(len(twins))
    families, firsts = np.unique(twins[placed], return_index=True)
    leaders[families] = placed[firsts]
    leaders = leaders[twins]
    leaders[placed] = placed
    followers = np.flatnonzero(leaders != np.arange(len(twins)))
    for part in slices(len(followers), 50_000):
        for result in results:
            result[followers[part]] = result[leaders[followers[part]]]


def _open_pairs(sample: Sample, groups: np.ndarray, count: int) -> tuple[Pair, ...]:
    first, second = groups[sample.both_ways[:2, sample.both_ways[2] < 0]]
    still_open = np.triu(np.ones((count, count), bool), 1)
    still_open[first, second] = False
    return tuple((a, b) for a, b in np.argwhere(still_open).tolist())
