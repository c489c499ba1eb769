"""A correction as an exact change to the clusters that it was made on."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.enforcing import enforced, joined
from tpc_gui.analysis.document.members import spread
from tpc_gui.analysis.document.statements import Correction, Exclude, Merge, Place, spoken_of
from tpc_gui.core.clustering import ASIDE, Clustering, Extended, Relabelled
from tpc_gui.core.evidence import NO_GROUP, PLACED_EXAMPLES, Evidence, Placements

Extend = Callable[[np.ndarray, np.ndarray], Extended]
"""The method's second step, from some rows and their clusters."""

EXAMPLES = 12


def recognised(
    clustering: Clustering, correction: Correction, before: Decisions
) -> Clustering | None:
    """With the groups that the correction speaks of marked as kept, and merged if it says so.

    None if they are not among these clusters, as may be after a change of method or of data.
    """
    ids = clustering.ids.copy()
    for seen in spoken_of(correction):
        if before.heir(seen) not in ids and seen.members:
            cluster, *others = np.unique(clustering.labels[list(seen.members)])
            if others or cluster == ASIDE or ids[cluster] != NO_GROUP:
                return None
            ids[cluster] = before.heir(seen)
    if not isinstance(correction, Merge):
        return replace(clustering, ids=ids)
    ids[np.isin(ids, list(map(before.heir, correction.others)))] = before.heir(correction.group)
    parts = np.flatnonzero(ids == before.heir(correction.group))
    leaders = np.arange(len(ids))
    leaders[parts] = parts[:1]
    left, into = np.unique(leaders, return_inverse=True)
    return joined(clustering, into, ids[left])


def edited(
    clustering: Clustering,
    correction: Correction,
    after: Decisions,
    evidence: Evidence,
    extend: Extend,
) -> Clustering:
    """The `recognised` clusters, with the rows moved that the correction moves."""
    placements, scores = after.placements, None
    if isinstance(correction, Exclude):
        # A row that was sure of its group has no second choice until it is left out of the fit.
        rows = _examples(clustering, placements)
        scores = _fitted(clustering, rows[~correction.rows.holds(rows)], extend).factor
        apart = np.array([x[:2] for x in evidence.answers if x.same is False], np.intp)
        rows, others = np.vstack([apart.reshape(-1, 2), apart.reshape(-1, 2)[:, ::-1]]).T
        grouped = clustering.labels[others] != ASIDE
        scores[rows[grouped], clustering.labels[others[grouped]]] = -np.inf
    changed = enforced(clustering, placements, scores)
    if isinstance(correction, Place) or (isinstance(correction, Exclude) and correction.followed):
        return _followed(clustering, changed, correction, after, extend)
    return changed


def _followed(
    before: Clustering, after: Clustering, move: Place | Exclude, now: Decisions, extend: Extend
) -> Clustering:
    """A row follows if the method takes it across the border with the moved rows, but not without.

    It crosses the border of that one group, in their direction.
    """
    id_, placements, inward = now.heir(move.group), now.placements, isinstance(move, Place)
    if not move.rows or id_ not in after.ids:
        return after
    leaders = now.kept[id_].examples if inward else move.rows.spread(PLACED_EXAMPLES).tolist()
    sample = np.concatenate([after.sample, np.setdiff1d(leaders, after.sample)]).astype(np.intp)
    after = replace(after, sample=sample[after.labels[sample] != ASIDE])
    target, rows = int(np.argmax(after.ids == id_)), _examples(after, placements)
    fit = _fitted(after, rows, extend)
    wanted = fit.factor.argmax(axis=1)
    following = ((wanted == target) == inward) & ((after.labels == target) != inward)
    following[rows] = following[placements.settled.array] = False
    following[[row for seen in getattr(move, "left", ()) for row in seen.members]] = False
    followers = np.flatnonzero(following)
    forbidden = placements.forbidden(followers, after.ids)
    followers = followers[~forbidden[np.arange(len(followers)), wanted[followers]]]
    if len(followers) and target < before.count:
        unmoved = (before.labels[rows] == after.labels[rows]) | np.isin(rows, before.sample)
        without = _fitted(before, rows[unmoved & (before.labels[rows] != ASIDE)], extend)
        followers = followers[(without.factor[followers].argmax(axis=1) == target) != inward]

    labels, confidence, factor = after.labels.copy(), after.confidence.copy(), after.factor.copy()
    labels[followers], confidence[followers] = wanted[followers], fit.confidence[followers]
    factor[followers] = fit.factor[followers]
    return replace(
        after, labels=labels, confidence=confidence, factor=factor, predictor=fit.predictor
    )


def _examples(clustering: Clustering, placements: Placements) -> np.ndarray:
    """Rows that stand for the clusters as they are: the sample, and typical rows of each."""
    typical = [spread(clustering, cluster, EXAMPLES) for cluster in range(clustering.count)]
    known = [row for group in placements.groups for row in group.examples]
    rows = np.unique(np.concatenate([clustering.sample, known, *typical]).astype(np.intp))
    return rows[clustering.labels[rows] != ASIDE]


def _fitted(clustering: Clustering, rows: np.ndarray, extend: Extend) -> Extended:
    """A fit to the clusters of these rows, with a column for every cluster."""
    clusters, labels = np.unique(clustering.labels[rows], return_inverse=True)
    fit = extend(rows, labels)
    factor = np.zeros_like(clustering.factor)
    factor[:, clusters] = fit.factor
    return Extended(fit.confidence, factor, Relabelled(fit.predictor, clusters))
