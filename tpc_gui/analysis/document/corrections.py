"""The user's corrections, recorded as answers or names so that they survive recomputing.

Where a function takes `twins` (see `Features.twins`), identical rows are corrected together.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from tpc_gui.analysis.document.members import Members, most_doubtful
from tpc_gui.analysis.document.regrouping import Regrouping
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer, Closure, ordered
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.errors import InputError

MOST_ROWS = 500
FOCUS_PAIRS = 10

Rows = Iterable[int] | np.ndarray


def record(analysis: Analysis, answer: Answer) -> Analysis:
    """Add an answer, in place of any earlier one on the same pair."""
    pair = answer.pair
    others = tuple(earlier for earlier in analysis.answers if earlier.pair != pair)
    return replace(analysis, answers=(*others, answer))


def flip(analysis: Analysis, positions: Iterable[int]) -> Analysis:
    """Turn "same" into "different" and the reverse. "Not sure" has no opposite, and stays."""
    answers = list(analysis.answers)
    for position in set(positions):
        a, b, same, _ = answers[position]
        if same is not None:
            answers[position] = Answer(a, b, not same, "correction")
    return replace(analysis, answers=tuple(answers))


def retract(analysis: Analysis, positions: Iterable[int]) -> Analysis:
    gone = set(positions)
    kept = (answer for position, answer in enumerate(analysis.answers) if position not in gone)
    return replace(analysis, answers=tuple(kept))


def clear_simulated(analysis: Analysis) -> Analysis:
    return replace(analysis, answers=tuple(x for x in analysis.answers if x.origin != "simulated"))


def rename(analysis: Analysis, clustering: Clustering, cluster: int, name: str) -> Analysis:
    """Name a cluster. A blank name gives it back its number."""
    names = [entry for entry in analysis.names if clustering.labels[entry[0]] != cluster]
    if name.strip():
        names.append((Members(analysis.answers, clustering).firm(cluster)[0], name.strip()))
    return replace(analysis, names=tuple(names))


def merge(analysis: Analysis, clustering: Clustering, a: int, b: int) -> Analysis:
    """Make two clusters one. It bears the name of `a`, or that of `b` if `a` has none."""
    if a == b:
        return analysis
    regrouping = Regrouping(analysis, clustering, clustering.labels == b, a)
    regrouping.join_clusters(a, b)
    return regrouping.result()


def move(
    analysis: Analysis,
    clustering: Clustering,
    rows: Rows,
    cluster: int | None,
    twins: np.ndarray | None = None,
) -> Analysis:
    """Put rows in a cluster, or with None in a new cluster of their own."""
    target = clustering.count if cluster is None else cluster
    chosen, moving = _chosen(clustering, rows, twins)
    regrouping = Regrouping(analysis, clustering, moving, target)
    regrouping.join_rows(chosen)
    return regrouping.result()


def remove(
    analysis: Analysis, clustering: Clustering, rows: Rows, twins: np.ndarray | None = None
) -> Analysis:
    """Take rows out of their clusters, and leave it to the method where they go."""
    chosen, moving = _chosen(clustering, rows, twins)
    staying = np.bincount(clustering.labels[~moving], minlength=clustering.count)
    if not staying[clustering.labels[chosen]].all():
        raise InputError(
            "That would remove every row of a cluster. "
            "Merge the cluster with another, or move its rows there."
        )
    regrouping = Regrouping(analysis, clustering, moving, None)
    regrouping.part_rows(chosen)
    return regrouping.result()


def ask_more(
    analysis: Analysis, clustering: Clustering, cluster: int, twins: np.ndarray | None = None
) -> Analysis:
    """Plan questions on a cluster's doubtful members, and on its border with the nearest other."""
    members = Members(analysis.answers, clustering)
    anchor = members.firm(cluster)[0]
    doubtful = most_doubtful(clustering, members.rows(cluster), 10 * FOCUS_PAIRS)
    inside = [(row, anchor) for row in doubtful.tolist()]
    border = []
    for other in members.nearest(cluster, range(clustering.count))[:1]:
        outsiders = members.rows(other)
        closest = outsiders[np.argsort(-clustering.factor[outsiders, cluster])[: 3 * FOCUS_PAIRS]]
        border = [(row, anchor) for row in (*members.firm(other), *closest.tolist())]

    closure = Closure(analysis.answers)

    def still_open(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        if twins is not None:
            pairs = [(int(twins[a]), b) for a, b in pairs if twins[a] != twins[b]]
        unique = dict.fromkeys(ordered(a, b) for a, b in pairs)
        return [p for p in unique if p not in closure.asked and closure.implied(*p) is None]

    inside, border = still_open(inside), still_open(border)
    # Two members for each outsider.
    mixed = chain.from_iterable(zip_longest(inside[::2], border, inside[1::2]))
    pairs = tuple(pair for pair in mixed if pair)[:FOCUS_PAIRS]
    if not pairs:
        raise InputError("Your answers already settle every row of this cluster.")
    return replace(analysis, plan=Plan("focus", pairs))


def compare_open(analysis: Analysis, clustering: Clustering) -> Analysis:
    """Plan a question on each pair of clusters that no answer sets apart, the most alike first."""
    members, factor = Members(analysis.answers, clustering), clustering.factor
    anchors = {cluster: members.firm(cluster)[0] for cluster in set(chain(*clustering.open_pairs))}
    pairs = [ordered(anchors[a], anchors[b]) for a, b in clustering.open_pairs]
    pairs.sort(key=lambda pair: -float(factor[pair[0]] @ factor[pair[1]]))
    return replace(analysis, plan=Plan("focus", tuple(pairs[: 2 * FOCUS_PAIRS])))


def _chosen(
    clustering: Clustering, rows: Rows, twins: np.ndarray | None
) -> tuple[list[int], np.ndarray]:
    """One row for each set of identical chosen rows, and a mask of all the rows in those sets."""
    moving = np.zeros(len(clustering.labels), bool)
    moving[rows if isinstance(rows, np.ndarray) else list(rows)] = True
    if moving.sum() > MOST_ROWS:
        raise InputError(
            f"{moving.sum():,} rows are selected, and at most {MOST_ROWS} can be corrected at "
            "once. Correct a few typical ones and rows like them will follow, or merge clusters."
        )
    if twins is None:
        return np.flatnonzero(moving).tolist(), moving
    firsts = np.unique(twins[moving])
    moving[firsts] = True
    return firsts.tolist(), moving[twins]
