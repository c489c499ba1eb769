"""From the completed groups to clusters: placing what the answers leave open, fixing the count.

Throughout, `directions` has a unit vector for each sampled row, close for rows that the kernel
finds alike, and `votes` has the "same" less the "different" answers of each pair.
"""

import numpy as np
from scipy import sparse

from tpc_gui.core.completion import indicator, renumbered
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum import Spectrum

ALIKE = 0.6
"""The cosine above which two large groups that were never compared are taken for one."""
LIKENESS_WEIGHT = 4.0
FOUNDING_COST = 7.0
"""Log-odds against a lone row being a cluster of its own. Divided by a larger group's size."""


def directions_of(spectrum: Spectrum, vectors: np.ndarray) -> np.ndarray:
    """Rows of the spectrum's vectors as unit vectors, with the leading ones weighing most."""
    values = spectrum.values
    weights = 1 / (1.01 - values) if spectrum.normalised else values.clip(min=0) ** 0.5
    return _unit((vectors - spectrum.vectors.mean(axis=0)) * weights)


def join_twins(groups: np.ndarray, twins: np.ndarray, votes: sparse.csr_array) -> np.ndarray:
    """Merge groups that hold identical rows, unless a "different" lies between them."""
    groups = groups.copy()
    _, firsts, kinds = np.unique(twins, return_index=True, return_inverse=True)
    for row in np.flatnonzero(groups != groups[firsts[kinds]]):
        own, other = groups == groups[row], groups == groups[firsts[kinds[row]]]
        if not other[row] and (votes[np.flatnonzero(own)] @ other).sum() >= 0:
            groups[own] = groups[firsts[kinds[row]]]
    return renumbered(groups)


def join_open(
    groups: np.ndarray,
    directions: np.ndarray,
    votes: sparse.csr_array,
    answer_weight: float,
    progress: Progress,
) -> np.ndarray:
    """Each row's cluster. A group joins the likeliest cluster so far, or else founds one.

    An answer counts for `answer_weight` in log-odds. Large groups go first, then those with the
    most clusters ruled out, so that a guess seldom takes the only place left to another group.
    """
    members = indicator(groups)
    sizes, sums = np.bincount(groups), members.T @ directions
    between = sparse.csr_array(members.T @ votes @ members)
    compared = np.diff(between.indptr)
    ruled_out = np.zeros(len(sizes))
    barred: list[np.ndarray] = []
    placed = np.full(len(sizes), -1)
    totals = np.zeros((0, directions.shape[1]))
    for done in range(len(sizes)):
        progress("Placing rows that the answers leave open", done / len(sizes))
        urgency = (sizes * (len(sizes) + 1) + ruled_out) * (len(sizes) + 1) + compared
        group = np.argmax(np.where(placed < 0, urgency, -1))
        span = slice(between.indptr[group], between.indptr[group + 1])
        others, net = between.indices[span], between.data[span]
        support = np.bincount(placed[others] + 1, net, len(totals) + 1)[1:]
        likeness = _unit(totals) @ _unit(sums[group])
        odds = answer_weight * support + LIKENESS_WEIGHT * (likeness - ALIKE)
        if odds.max(initial=-np.inf) + FOUNDING_COST / sizes[group] > 0:
            cluster = int(odds.argmax())
        else:
            cluster = len(totals)
            totals = np.vstack([totals, np.zeros(directions.shape[1])])
            barred.append(np.zeros(len(sizes), dtype=bool))
        placed[group] = cluster
        totals[cluster] += sums[group]
        newly = others[(net < 0) & ~barred[cluster][others]]
        barred[cluster][newly] = True
        ruled_out[newly] += 1
    return placed[groups]


def merge_to(
    count: int,
    labels: np.ndarray,
    directions: np.ndarray,
    votes: sparse.csr_array,
    progress: Progress,
) -> np.ndarray:
    """Merge the most alike clusters, first those that no answer holds apart."""
    excess = labels.max() + 1 - count
    for done in range(excess):
        progress("Merging clusters", done / excess)
        members = indicator(labels)
        centres = _unit(members.T @ directions)
        sizes = np.bincount(labels)
        # Ward's cost, under which a stray row is absorbed before two real groups are merged.
        cost = (1 - centres @ centres.T) / np.add.outer(1 / sizes, 1 / sizes)
        cost += 2 * len(labels) * ((members.T @ votes @ members).toarray() < 0)
        np.fill_diagonal(cost, np.inf)
        a, b = np.unravel_index(cost.argmin(), cost.shape)
        labels = renumbered(np.where(labels == b, a, labels))
    return labels


def split_to(
    count: int,
    labels: np.ndarray,
    directions: np.ndarray,
    units: tuple[np.ndarray, ...],
    progress: Progress,
) -> np.ndarray:
    """Halve the most varied clusters. `units` are groupings to keep whole, while one still can."""
    labels = labels.copy()
    for unit in units:
        halves: dict[int, tuple[float, np.ndarray]] = {}
        while (found := labels.max() + 1) < count:
            for cluster in set(range(found)) - halves.keys():
                progress("Splitting clusters", found / count)
                rows = np.flatnonzero(labels == cluster)
                gain, side = _halve(directions[rows], renumbered(unit[rows]))
                halves[cluster] = gain, rows[side]
            gain, moving = halves.pop(max(halves, key=lambda cluster: halves[cluster][0]))
            if gain < 0:
                break
            labels[moving] = found
    return labels


def _halve(directions: np.ndarray, units: np.ndarray) -> tuple[float, np.ndarray]:
    """The best cut across the main axis: the scatter that it removes, and the rows on one side."""
    sizes = np.bincount(units)
    if len(sizes) == 1:
        return -1.0, np.zeros(len(units), dtype=bool)
    sums = indicator(units).T @ (directions - directions.mean(axis=0))
    axis = np.linalg.eigh(sums.T @ (sums / sizes[:, None])).eigenvectors[:, -1]
    order = np.argsort(sums @ axis / sizes, kind="stable")
    below = np.cumsum(sizes[order])[:-1]
    gains = (np.cumsum(sums[order], axis=0)[:-1] ** 2).sum(axis=1)
    gains *= 1 / below + 1 / (len(units) - below)
    return gains.max(), np.isin(units, order[: gains.argmax() + 1])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-30)
