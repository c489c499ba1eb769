"""From the state to a cluster for every row."""

from dataclasses import replace

import numpy as np

from tpc_gui.core.accuracy.signs import Sample, Signs, read_signs
from tpc_gui.core.clustering import Clustering, Extended, against
from tpc_gui.core.evidence import ids_of
from tpc_gui.core.guided import chances, wording
from tpc_gui.core.guided.admission import is_dense
from tpc_gui.core.guided.counting import merged, split
from tpc_gui.core.guided.extension import Extension, extend, extend_only
from tpc_gui.core.guided.grouping import wrong_share
from tpc_gui.core.guided.mixture import refined
from tpc_gui.core.guided.placing import place_loose
from tpc_gui.core.guided.predictor import CHUNK, GuidedPredictor, KnownRows, signatures
from tpc_gui.core.guided.search import conclude, unite_twins
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.parallel import one_blas_thread, run_all, slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.scores import cross_table

FEW_ANSWERED = 10


@one_blas_thread
def cluster(state: State, clusters: int | None, progress: Progress = silent) -> Clustering:
    """F holds each row's chance of each cluster, so Z′ is the chance that two rows share one."""
    space, constraints = state.space, state.fit.everything
    groups, certainty = _answered_clusters(state, clusters, progress)
    extension = extend(state, groups, clusters, progress)
    error_rate = wrong_share(state.fit.constraints, state.fit.groups)
    if not np.array_equal(extension.rows, constraints.rows):
        certainty = certainty[state.fit.constraints.numbers(extension.rows)]
        extension, certainty = place_loose(
            state, extension, certainty, clusters is not None, progress
        )
        groups = extension.groups
        error_rate = wrong_share(constraints, groups)
    else:
        extension = refined(space, extension, progress)
    answered, guesses = int(groups.max(initial=-1)) + 1, len(extension.seeds)
    factor, labels, confidence = _score_rows(space, extension, progress)

    # That a row stood for its group makes it no surer.
    anchors = [row for group in constraints.placements.groups for row in group.anchors]
    unvouched = np.isin(constraints.rows, anchors) & ~np.isin(
        np.arange(constraints.m), constraints.links[:2]
    )
    certainty = np.where(unvouched, confidence[constraints.rows], certainty)
    rows = np.concatenate([constraints.rows, extension.seeds])
    placed = KnownRows(
        signatures(space.spectrum, space.features, rows, space.vectors(rows)),
        np.concatenate([groups, answered + np.arange(guesses)]),
        np.concatenate([certainty, confidence[extension.seeds]]).astype(np.float32),
    )
    factor[rows] = indicators(placed.labels)
    labels[rows], confidence[rows] = placed.labels, placed.confidence
    _copy_to_twins(space.features.twins, rows, factor, labels, confidence)

    ids = ids_of(groups, constraints.homes, answered + guesses)
    overruled, open_pairs = against(state.evidence, labels, ids)
    weights = wording.column_weights(state, groups)
    return Clustering(
        labels=labels,
        confidence=confidence,
        factor=factor,
        sample=constraints.rows,
        s=space.s,
        predictor=_predictor(space, extension, placed),
        ids=ids,
        completion=wording.describe_completion(state, len(overruled)),
        kernel=wording.describe_kernel(state, weights),
        overruled=overruled,
        error_rate=error_rate,
        open_pairs=open_pairs,
        provisional=extension.provisional,
        column_weights=weights,
        signs=_signs(state, extension, labels, certainty, clusters is not None and bool(overruled)),
    )


@one_blas_thread
def extend_labels(
    state: State, rows: np.ndarray, labels: np.ndarray, progress: Progress
) -> Extended:
    space, extension = state.space, extend_only(state, rows, labels)
    factor, _, confidence = _score_rows(space, extension, progress)
    known_by = signatures(space.spectrum, space.features, rows, space.vectors(rows))
    placed = KnownRows(known_by, labels, confidence[rows])
    return Extended(confidence, factor, _predictor(space, extension, placed))


def _predictor(space: Space, extension: Extension, placed: KnownRows) -> GuidedPredictor:
    return GuidedPredictor(space.spectrum, extension.scorer, placed, space.context)


def _signs(
    state: State, extension: Extension, labels: np.ndarray, certainty: np.ndarray, forced: bool
) -> Signs:
    sample, everything = state.fit.constraints, state.fit.everything
    kind: Sample = "asked"
    if everything.count > 2 * sample.count or (
        everything.m and not len(extension.regression.groups)
    ):
        kind = "loose"
    elif is_dense(everything):
        kind = "dense"
    elif sample.answered < min(sample.examples, FEW_ANSWERED):
        kind = "tagged"
    elif not sample.m:
        kind = "none"
    evidence = sample.examples if kind == "tagged" else everything.count
    fit = extension.regression
    if kind != "loose":  # The few loose pairs in a line of questions are no fair sample.
        fit = replace(fit, pairs_foretold=0.5)
    values = read_signs(fit, labels, certainty[everything.examples :], evidence)
    return Signs(kind, values, state.fit.probes, _unlumped(state, labels) if forced else 1.0)


def _unlumped(state: State, labels: np.ndarray) -> float:
    """The share of rows that can be right, if a fixed number of clusters joins answered groups."""
    fit = state.fit
    if (r := len(fit.grouping.sizes)) <= labels.max() + 1:
        return 1.0
    shares = np.bincount(fit.pool_scores.argmax(axis=1), minlength=r) / len(fit.pool)
    into = cross_table(fit.groups, labels[fit.constraints.rows], r, labels.max() + 1).argmax(axis=1)
    largest = np.zeros(labels.max() + 1)
    np.maximum.at(largest, into, shares)
    return float(largest.sum())


def _answered_clusters(
    state: State, clusters: int | None, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each member's cluster, and the chance that it belongs there."""
    constraints, twins = state.fit.constraints, state.space.features.twins
    if not constraints.m:
        return state.fit.groups, np.empty(0)
    grouping = unite_twins(conclude(state.fit.grouping, progress), twins)
    groups, r = grouping.groups, len(grouping.sizes)
    certainty = grouping.beliefs[np.arange(constraints.m), groups]
    if clusters is not None and clusters < r:
        into = renumbered(merged(grouping, clusters))
        groups = into[groups]
        certainty = (grouping.beliefs * (into == groups[:, None])).sum(axis=1)
    elif clusters is not None and clusters > r:
        # Rows that no answer mentions found the extra clusters, as far as there are any.
        spare = len(state.free_rows(constraints.rows))
        groups = renumbered(split(grouping, twins, clusters - spare))
    return groups, np.clip(certainty, 0.01, 1)


def _score_rows(
    space: Space, extension: Extension, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, scorer = space.features.n, extension.scorer
    if scorer.on_vectors.any():
        factor = space.spectrum.times(space.features, scorer.on_vectors, progress)
        factor = factor.astype(np.float32, copy=False)
    else:
        factor = np.zeros((n, len(scorer.offset)), np.float32)
    labels, confidence = np.empty(n, np.intp), np.empty(n, np.float32)

    def score(rows: slice) -> None:
        factor[rows] = chances.shares(factor[rows] + scorer.from_points(space.points(rows)))
        labels[rows] = factor[rows].argmax(axis=1)
        confidence[rows] = chances.confidence(factor[rows].max(axis=1))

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
