"""From the completed groups to clusters: placing what the answers leave open, fixing the count."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tpc_gui.core.paper.completion import indicator, renumbered
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.compute import Spectrum

ALIKE = 0.6
"""The cosine above which two large groups that were never compared are taken for one."""
LIKENESS_WEIGHT = 7.0
"""Log-odds for each unit of cosine."""
FOUNDING_COST = 6.0
"""Log-odds against a lone row being a cluster of its own. Divided by a larger group's size."""
SWEEPS = 3


@dataclass(frozen=True, eq=False)
class Ties:
    """What draws the sampled rows together or holds them apart."""

    votes: sparse.csr_array
    """For each pair, its "same" answers less its "different" ones."""
    directions: np.ndarray
    """A unit vector for each row, close for rows that the kernel finds alike."""
    twins: np.ndarray
    error_rate: float

    def by_group(self, groups: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
        """The sum of each group's directions, and the votes between each two groups."""
        members = indicator(groups)
        between = sparse.triu(members.T @ self.votes @ members, 1, format="csr")
        return members.T @ self.directions, between + between.T


def directions_of(spectrum: Spectrum, vectors: np.ndarray) -> np.ndarray:
    """Rows of the spectrum's vectors as unit vectors, with the leading ones weighing most."""
    values = spectrum.values
    weights = 1 / (1.01 - values) if spectrum.normalised else values.clip(min=0) ** 0.5
    return _unit((vectors - spectrum.vectors.mean(axis=0)) * weights)


def answer_weight(error_rate: float) -> float:
    """An answer's log-odds of being right. Nothing outweighs it while all the answers agree."""
    return float(np.log(1 / min(error_rate, 0.25) - 1)) if error_rate else 1e3


def clusters_of(
    groups: np.ndarray, ties: Ties, count: int | None, progress: Progress
) -> tuple[np.ndarray, bool]:
    """Each sampled row's cluster, and whether any had to be split to make up `count`."""
    groups = _join_twins(groups, ties)
    labels = _join_open(groups, ties, progress)
    if ties.error_rate:
        groups = _reconsider(labels, ties, progress)
        labels = _join_open(groups, ties, progress)
    if count is None or labels.max() + 1 == count:
        return renumbered(labels), False
    if labels.max() + 1 > count:
        return renumbered(_merge_to(count, labels, ties, progress)), False
    # Cutting between groups overrules no answer, so that comes before cutting through one.
    for units in (groups, ties.twins):
        labels = _split_to(count, labels, units, ties, progress)
    return renumbered(labels), True


def _join_twins(groups: np.ndarray, ties: Ties) -> np.ndarray:
    """Merge groups that hold identical rows, unless the answers hold them apart."""
    groups = groups.copy()
    _, firsts, kinds = np.unique(ties.twins, return_index=True, return_inverse=True)
    for row in np.flatnonzero(groups != groups[firsts[kinds]]):
        own, other = groups == groups[row], groups == groups[firsts[kinds[row]]]
        if not other[row] and (ties.votes[np.flatnonzero(own)] @ other).sum() >= 0:
            groups[own] = groups[firsts[kinds[row]]]
    return renumbered(groups)


def _join_open(groups: np.ndarray, ties: Ties, progress: Progress) -> np.ndarray:
    """Each row's cluster. A group joins the likeliest cluster so far, or else founds one.

    Large groups go first, then those with the most clusters ruled out, so that a guess seldom
    takes the only place left to another group.
    """
    sizes, (sums, between) = np.bincount(groups), ties.by_group(groups)
    compared = np.diff(between.indptr)
    ruled_out = np.zeros(len(sizes))
    barred: list[np.ndarray] = []
    placed = np.full(len(sizes), -1)
    totals = np.zeros((0, sums.shape[1]))
    for done in range(len(sizes)):
        progress("Placing rows that the answers leave open", done / len(sizes))
        urgency = (sizes * (len(sizes) + 1) + ruled_out) * (len(sizes) + 1) + compared
        group = np.argmax(np.where(placed < 0, urgency, -1))
        span = slice(between.indptr[group], between.indptr[group + 1])
        others, net = between.indices[span], between.data[span]
        support = np.bincount(placed[others] + 1, net, len(totals) + 1)[1:]
        likeness = _unit(totals) @ _unit(sums[group])
        odds = answer_weight(ties.error_rate) * support + LIKENESS_WEIGHT * (likeness - ALIKE)
        if odds.max(initial=-np.inf) + FOUNDING_COST / sizes[group] > 0:
            cluster = int(odds.argmax())
        else:
            cluster = len(totals)
            totals = np.vstack([totals, np.zeros(sums.shape[1])])
            barred.append(np.zeros(len(sizes), dtype=bool))
        placed[group] = cluster
        totals[cluster] += sums[group]
        newly = others[(net < 0) & ~barred[cluster][others]]
        barred[cluster][newly] = True
        ruled_out[newly] += 1
    return placed[groups]


def _reconsider(labels: np.ndarray, ties: Ties, progress: Progress) -> np.ndarray:
    """When answers can be wrong, let likeness tip a row whose own answers are nearly tied."""
    units = renumbered(renumbered(ties.twins) * len(labels) + labels)
    sums, between = ties.by_group(units)
    placed = labels[np.unique(units, return_index=True)[1]]
    totals = indicator(placed).T @ sums
    for unit in np.tile(np.arange(len(placed)), SWEEPS):
        progress("Settling the groups", unit / len(placed))
        sizes = np.bincount(np.delete(placed, unit), minlength=len(totals))
        if not sizes[placed[unit]]:
            continue
        totals[placed[unit]] -= sums[unit]
        span = slice(between.indptr[unit], between.indptr[unit + 1])
        support = np.bincount(placed[between.indices[span]], between.data[span], len(totals))
        likeness = _unit(totals) @ _unit(sums[unit])
        odds = answer_weight(ties.error_rate) * support + LIKENESS_WEIGHT * likeness
        # Larger clusters are likelier, which dissolves the scraps that wrong answers leave.
        placed[unit] = np.argmax(odds + np.log(sizes.clip(min=1)))
        totals[placed[unit]] += sums[unit]
    return placed[units]


def _merge_to(count: int, labels: np.ndarray, ties: Ties, progress: Progress) -> np.ndarray:
    """Merge the most alike clusters, first those that no answer holds apart."""
    sizes, (sums, between) = np.bincount(labels), ties.by_group(labels)
    apart = between.toarray() < 0

    def costs(cluster: int) -> np.ndarray:
        # Ward's cost, under which a stray row is absorbed before two real groups are merged.
        distances = 1 - _unit(sums) @ _unit(sums[cluster])
        cost = distances / (1 / sizes + 1 / sizes[cluster]) + 2 * len(labels) * apart[cluster]
        cost[gone], cost[cluster] = np.inf, np.inf
        return cost

    gone: list[int] = []
    table = np.empty(apart.shape)
    for cluster in range(len(sizes)):
        progress("Merging clusters", 0.0)
        table[cluster] = costs(cluster)
    for done in range(len(sizes) - count):
        progress("Merging clusters", done / (len(sizes) - count))
        a, b = divmod(int(table.argmin()), len(sizes))
        labels = np.where(labels == b, a, labels)
        sums[a] += sums[b]
        sizes[a] += sizes[b]
        apart[a] = apart[:, a] = apart[a] | apart[b]
        gone.append(b)
        table[a] = table[:, a] = costs(a)
        table[b] = table[:, b] = np.inf
    return labels


def _split_to(
    count: int, labels: np.ndarray, units: np.ndarray, ties: Ties, progress: Progress
) -> np.ndarray:
    """Halve the most varied clusters, for as long as that can keep each unit whole."""
    labels = labels.copy()
    halves: dict[int, tuple[float, np.ndarray]] = {}
    while (found := labels.max() + 1) < count:
        for cluster in sorted(set(range(found)) - halves.keys()):
            progress("Splitting clusters", found / count)
            rows = np.flatnonzero(labels == cluster)
            gain, side = _halve(ties.directions[rows], renumbered(units[rows]))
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
