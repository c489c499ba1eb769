"""Whether a cluster falls into two parts that hardly anything said ties together."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from tpc_gui.core.clustering import Clustering
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.features import Features
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.compute import Spectrum

FEWEST_ROWS, MOST_ROWS, MOST_ANSWERED = 30, 300, 100
MOST_CLUSTERS = 40
"""Only the largest are examined."""
NEIGHBOURS = 10
LEAST_PART = 0.15
MOST_CROSSING = 0.01
"""Of the smaller part's links, the share that may lead to the other."""
LEAST_GAP = 8
"""The second eigenvalue of the Laplacian over the first. Along a mere line it is 4."""
TIES = 2
"""So many "same" answers across are no slip."""


@dataclass(frozen=True)
class Halves:
    cluster: int
    parts: tuple[tuple[int, ...], tuple[int, ...]]
    """Rows of each, the larger part first. Answered rows lead, then the most central."""
    smaller: float
    """The smaller part's share of the cluster."""


def divided(
    clustering: Clustering,
    evidence: Evidence,
    features: Features,
    spectrum: Spectrum,
    progress: Progress,
) -> Halves | None:
    """The largest such cluster."""
    locked = [group.id for group in evidence.placements.groups if group.locked]
    same = np.array([x[:2] for x in evidence.pairs if x.same], np.intp).reshape(-1, 2)
    for cluster in np.argsort(-clustering.sizes, kind="stable")[:MOST_CLUSTERS].tolist():
        progress("Looking inside the groups", 0.0)
        if clustering.ids[cluster] in locked:
            continue
        members = np.flatnonzero(clustering.labels == cluster)
        drawn = np.random.default_rng(0).permutation(members)[:MOST_ROWS]
        drawn = drawn[np.sort(np.unique(features.twins[drawn], return_index=True)[1])]
        if len(drawn) < FEWEST_ROWS:
            continue
        links = same[(clustering.labels[same] == cluster).all(axis=1)][:MOST_ANSWERED]
        rows = np.concatenate([drawn, links.ravel()])
        points = spectrum.at(features, rows) if features.points is None else features.points[rows]
        distances = cdist(points, points[: len(drawn)])
        if (sides := _sides(distances[: len(drawn)])) is None:
            continue
        linked = sides[distances[len(drawn) :].argmin(axis=1)]
        if np.count_nonzero(linked[::2] != linked[1::2]) >= TIES:
            continue
        parts = []
        for side in (False, True):
            inside = np.flatnonzero(sides == side)
            central = drawn[inside[np.argsort(distances[np.ix_(inside, inside)].sum(axis=1))]]
            parts.append(
                tuple(dict.fromkeys([*links.ravel()[linked == side].tolist(), *central.tolist()]))
            )
        return Halves(cluster, (parts[0], parts[1]), float(sides.mean()))
    return None


def _sides(distances: np.ndarray) -> np.ndarray | None:
    """Which rows are in the smaller part, if their graph of nearest neighbours has a clean cut."""
    n = len(distances)
    nearest = np.argsort(distances, axis=1)[:, 1 : min(NEIGHBOURS, n // 6) + 1]
    graph = np.zeros((n, n))
    np.put_along_axis(graph, nearest, 1, axis=1)
    graph += graph.T
    degrees = graph.sum(axis=1)
    # Faint links between all rows give a graph in pieces a first eigenvector like any other.
    faint = graph + 1e-6
    values, vectors = np.linalg.eigh(np.diag(faint.sum(axis=1)) - faint)
    order = np.argsort(vectors[:, 1])
    crossing = np.cumsum(degrees[order] - 2 * np.tril(graph[np.ix_(order, order)]).sum(axis=1))
    volume = np.cumsum(degrees[order])
    cuts = np.arange(int(LEAST_PART * n), int((1 - LEAST_PART) * n))
    conductance = crossing[cuts] / np.minimum(volume, volume[-1] - volume)[cuts]
    cut = cuts[conductance.argmin()]
    clean = conductance.min() == 0 or values[2] >= LEAST_GAP * values[1]
    if conductance.min() > MOST_CROSSING or not clean:
        return None
    sides = np.isin(np.arange(n), order[: cut + 1])
    return sides if sides.mean() <= 0.5 else ~sides
