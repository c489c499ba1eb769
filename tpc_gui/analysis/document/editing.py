"""A correction as an exact change to the clusters that it was made on."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.enforcing import SECOND_CHOICE, enforced, joined, widened
from tpc_gui.analysis.document.members import spread
from tpc_gui.analysis.document.statements import (
    Add,
    Correction,
    Exclude,
    Merge,
    Place,
    Regroup,
    emptied,
    spoken_of,
)
from tpc_gui.core.clustering import ASIDE, Clustering, Extended, Relabelled
from tpc_gui.core.evidence import NO_GROUP, PLACED_EXAMPLES, Evidence, Placements
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.scores import cross_table

Extend = Callable[[np.ndarray, np.ndarray], Extended]
"""The method's second step, from some rows and their clusters."""

EXAMPLES = 12
REGROUPED_EXAMPLES = 600
UNFAMILIAR_CHANCE = 0.5
"""An unfamiliar row is so much less likely to be rightly placed, until it is asked about."""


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
    if isinstance(correction, Regroup):
        clustering = _regrouped(clustering, correction, after, extend)
    if isinstance(correction, Add):
        clustering = _held(clustering, correction, after, extend)
        clustering = proposing(clustering, correction.proposed, correction.unfamiliar, extend)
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


def keeps_count(correction: Correction, before: Clustering, after: Clustering, count: int) -> bool:
    """On other clusters than it was made on, a correction may upset a fixed number of them."""
    if isinstance(correction, Add):
        return np.count_nonzero(after.sizes) == count
    lost = np.count_nonzero(after.sizes[: before.count] == 0)
    return lost == emptied(correction) or isinstance(correction, Regroup)


def _regrouped(before: Clustering, regroup: Regroup, now: Decisions, extend: Extend) -> Clustering:
    labels, ids = before.labels.copy(), before.ids.tolist()
    for share in regroup.shares:
        id_ = now.heir(share.group) if now.heir(share.group) in now.kept else NO_GROUP
        if id_ == NO_GROUP or id_ not in ids:
            ids.append(id_)
        labels[share.rows.array] = len(ids) - 1 if id_ == NO_GROUP else ids.index(id_)
    touched = np.isin(before.labels, before.labels[regroup.rows.array]) & (labels != ASIDE)
    if not touched.any():
        return before
    left_over = touched.copy()
    left_over[regroup.rows.array] = False
    labels[left_over] = ASIDE
    return _refitted(before, labels, ids, touched, extend)


def _held(before: Clustering, add: Add, now: Decisions, extend: Extend) -> Clustering:
    """A fit to the held rows flatters them, so each is as sure as the method was, if it agrees."""
    after = _regrouped(before, Regroup(add.shares), now, extend)
    table = cross_table(before.labels + 1, after.labels + 1, before.count + 1, after.count + 1)
    agreed = table.argmax(axis=1)[before.labels + 1] == after.labels + 1
    disputed = np.minimum(after.confidence, SECOND_CHOICE)
    return replace(after, confidence=np.where(agreed, before.confidence, disputed))


def proposing(
    before: Clustering, proposed: Sequence[RowSet], unfamiliar: RowSet, extend: Extend
) -> Clustering:
    """Each proposed group is a tentative cluster: a new one, or one that it all but is already."""
    labels, ids = before.labels.copy(), before.ids.tolist()
    for group in proposed:
        rows = group.array[labels[group.array] != ASIDE]
        inside = np.bincount(labels[rows], minlength=len(ids))
        cluster = int(inside.argmax())
        if ids[cluster] != NO_GROUP or 2 * inside[cluster] <= np.count_nonzero(labels == cluster):
            cluster, ids = len(ids), [*ids, NO_GROUP]
        labels[rows] = cluster
    moved = labels != before.labels
    after = _refitted(before, labels, ids, moved, extend) if moved.any() else before
    confidence, signs = after.confidence.copy(), after.signs
    confidence[unfamiliar.array] *= UNFAMILIAR_CHANCE
    lost = (1 - UNFAMILIAR_CHANCE) * len(unfamiliar) / len(labels)
    signs = signs and replace(signs, ceiling=signs.ceiling * (1 - lost))
    return replace(after, confidence=confidence, signs=signs)


def _refitted(
    before: Clustering, labels: np.ndarray, ids: list[int], touched: np.ndarray, extend: Extend
) -> Clustering:
    """A fit to the new clusters says how sure each touched row is, and places any that has none."""
    left_over = touched & (labels == ASIDE)
    factor = widened(before.factor, len(ids))
    after = replace(before, labels=labels, factor=factor, ids=np.array(ids))
    each = max(REGROUPED_EXAMPLES // int(np.count_nonzero(after.sizes)), EXAMPLES)
    drawn = [RowSet.of(labels == cluster).spread(each) for cluster in range(len(ids))]
    rows = np.unique(np.concatenate([before.sample, *drawn]).astype(np.intp))
    fit = _fitted(after, rows[labels[rows] != ASIDE], extend)
    likeliest = np.where(after.sizes > 0, fit.factor, -np.inf).argmax(axis=1)
    labels = np.where(left_over, likeliest, labels)
    # A row that the fit would put elsewhere has only the chance that the fit is wrong.
    sure = np.where(labels == likeliest, fit.confidence, 1 - fit.confidence)
    confidence = np.where(touched, sure, before.confidence)
    factor[touched] = fit.factor[touched]
    overruled = np.flatnonzero(touched & (labels != likeliest))
    factor[overruled] = (labels[overruled, None] == np.arange(len(ids))) + factor[overruled] / 100
    return replace(after, labels=labels, confidence=confidence, predictor=fit.predictor)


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
    # Only their part of the fit is kept: the whole is as large as the clusters.
    fit = replace(fit, confidence=fit.confidence[followers], factor=fit.factor[followers])
    led = np.ones(len(followers), bool)
    if len(followers) and target < before.count:
        unmoved = (before.labels[rows] == after.labels[rows]) | np.isin(rows, before.sample)
        rest = rows[unmoved & (before.labels[rows] != ASIDE)]
        led = (_fitted(before, rest, extend).factor[followers].argmax(axis=1) == target) != inward
    followers = followers[led]

    labels, confidence, factor = after.labels.copy(), after.confidence.copy(), after.factor.copy()
    labels[followers], confidence[followers] = wanted[followers], fit.confidence[led]
    factor[followers] = fit.factor[led]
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
    if not len(rows):
        return Extended(clustering.confidence, clustering.factor.copy(), clustering.predictor)
    clusters, labels = np.unique(clustering.labels[rows], return_inverse=True)
    fit = extend(rows, labels)
    factor = fit.factor.astype(clustering.factor.dtype, copy=False)
    if len(clusters) < clustering.count:
        factor = np.zeros_like(clustering.factor)
        factor[:, clusters] = fit.factor
    return Extended(fit.confidence, factor, Relabelled(fit.predictor, clusters))
