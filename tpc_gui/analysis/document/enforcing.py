"""Bringing a clustering into line with what people decided, moving no row that it need not."""

import zlib
from dataclasses import replace

import numpy as np

from tpc_gui.core.clustering import ASIDE, MOST_CONFIDENT, Clustering, Relabelled, against
from tpc_gui.core.evidence import NO_GROUP, Evidence, Placements
from tpc_gui.core.paper.completion import indicator

SECOND_CHOICE = 0.5
"""The chance that a row which was turned away from its group belongs to any of the others."""
DISCOUNT = 0.95


def enforced(
    clustering: Clustering, placements: Placements, scores: np.ndarray | None = None
) -> Clustering:
    """Each row is where it must be, and not where it may not be. A cluster may end up empty.

    A row that must leave goes to the group with its best `scores`, by default its row of F.
    A score of −∞ rules a group out.
    """
    labels, kept = clustering.labels, {group.id: group for group in placements.groups}
    missing = [id_ for id_, group in kept.items() if group.rows and id_ not in clustering.ids]
    ids = np.array([*clustering.ids, *missing, NO_GROUP])  # The last is for rows barred from all.
    wanted = labels.copy()
    for cluster in np.flatnonzero(ids != NO_GROUP):
        wanted[kept[ids[cluster]].rows.array] = cluster
    wanted[placements.aside.array] = ASIDE

    leaving = np.zeros(len(labels), bool)
    for cluster in np.flatnonzero(ids != NO_GROUP):
        group = kept[ids[cluster]]
        rows = np.flatnonzero(wanted == cluster) if group.locked else group.barred.array
        leaving[rows[(wanted[rows] == cluster) & ~group.rows.holds(rows)]] = True
    turned_away = np.flatnonzero(leaving)
    if not (len(turned_away) or missing) and np.array_equal(wanted, labels):
        return clustering

    ids = ids if len(turned_away) else ids[:-1]
    factor = widened(clustering.factor, len(ids))
    confidence = clustering.confidence.copy()
    moved = np.flatnonzero((wanted != labels) & ~leaving)
    confidence[moved] = factor[moved, wanted[moved]].clip(0, MOST_CONFIDENT)
    factor[moved] = 0
    factor[moved, wanted[moved]] = wanted[moved] != ASIDE

    if len(turned_away):
        odds = np.full((len(turned_away), len(ids)), 1e-6)
        given = (clustering.factor if scores is None else scores)[turned_away]
        odds[:, : given.shape[1]] = (given.clip(min=0) + 1e-6) * np.isfinite(given)
        odds[:, -1] = 1e-12
        odds[placements.forbidden(turned_away, ids)] = 0
        factor[turned_away] = odds / odds.sum(axis=1, keepdims=True)
        wanted[turned_away] = odds.argmax(axis=1)
        confidence[turned_away] = SECOND_CHOICE * factor[turned_away].max(axis=1)
    return replace(clustering, labels=wanted, confidence=confidence, factor=factor, ids=ids)


def widened(factor: np.ndarray, columns: int) -> np.ndarray:
    """A copy, with columns of zeros added."""
    return np.pad(factor, ((0, 0), (0, columns - factor.shape[1])))


def joined(clustering: Clustering, into: np.ndarray, ids: np.ndarray) -> Clustering:
    """Each cluster becomes part of the one that `into` gives, or of none for `ASIDE`."""
    shares = indicator(np.append(into % (len(ids) + 1), len(ids))).toarray()[:-1, :-1]
    factor = clustering.factor @ shares.astype(clustering.factor.dtype)
    return _relabelled(clustering, into, ids, factor)


def _relabelled(
    clustering: Clustering, into: np.ndarray, ids: np.ndarray, factor: np.ndarray
) -> Clustering:
    predictor, through = clustering.predictor, np.append(into, ASIDE)
    if isinstance(predictor, Relabelled):
        into = through[predictor.into]
        predictor = predictor.predictor
    return replace(
        clustering,
        labels=through[clustering.labels],
        factor=factor,
        predictor=Relabelled(predictor, into),
        ids=ids,
    )


def without_empty(clustering: Clustering, before: Clustering) -> Clustering:
    """New rows that would have gone to an emptied cluster go where most of its own did."""
    if (filled := clustering.sizes > 0).all():
        return clustering
    into = np.cumsum(filled) - 1
    for emptied in np.flatnonzero(~filled):
        heirs = clustering.labels[before.labels == emptied]
        heir = np.bincount(heirs + 1, minlength=1).argmax() - 1
        into[emptied] = into[heir] if heir != ASIDE else ASIDE
    factor = clustering.factor.compress(filled, axis=1)
    return _relabelled(clustering, into, clustering.ids[filled], factor)


def finished(clustering: Clustering, before: Clustering, evidence: Evidence) -> Clustering:
    """Without empty clusters, and honest about its rows and answers. `before` is its source."""
    same_clusters = clustering.sizes.all() and clustering.count == before.count
    clustering = without_empty(clustering, before)
    placements, labels = evidence.placements, clustering.labels
    confidence = np.minimum(clustering.confidence, MOST_CONFIDENT)
    firm = ((x.a, x.b, x.origin == "correction") for x in evidence.answers if x.same is not None)
    pairs = np.fromiter(firm, (np.intp, 3))
    asked, invented = (pairs[pairs[:, 2] == which, :2].ravel() for which in (0, 1))
    # The first format wrote a correction as pairs, about rows that nobody need have looked at.
    for cluster in np.unique(labels[invented]):
        rows, usual = (
            invented[labels[invented] == cluster],
            np.median(confidence[labels == cluster]),
        )
        confidence[rows] = confidence[rows].clip(max=DISCOUNT * usual)
    confidence[asked] = clustering.confidence[asked]
    for group in placements.groups:
        confidence[group.placed.array] = 1
    confidence[placements.aside.array] = 0
    clustering = replace(clustering, edition=zlib.crc32(labels.astype("<i4").data))
    if same_clusters and not (placements.groups or placements.aside):
        return replace(clustering, confidence=confidence)
    sample = clustering.sample[labels[clustering.sample] != ASIDE]
    overruled, open_pairs = against(evidence, labels, clustering.ids)
    return replace(
        clustering, confidence=confidence, sample=sample, overruled=overruled, open_pairs=open_pairs
    )
