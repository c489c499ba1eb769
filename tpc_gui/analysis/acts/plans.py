"""Questions that the user asks for, to come before the method's own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from tpc_gui.analysis.document.members import Members, most_doubtful
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.errors import InputError

FOCUS_PAIRS = 10
PART_PAIRS = 4


def ask_more(
    analysis: Analysis, clustering: Clustering, cluster: int, twins: np.ndarray | None = None
) -> Analysis:
    """Plan questions on a cluster's doubtful members, and on its border with the nearest other."""
    members = Members(analysis.log.evidence.answers, clustering)
    anchor = members.firm(cluster)[0]
    doubtful = most_doubtful(clustering, members.rows(cluster), 10 * FOCUS_PAIRS)
    inside = [(row, anchor) for row in doubtful.tolist()]
    border = []
    for other in members.nearest(cluster, range(clustering.count))[:1]:
        outsiders = members.rows(other)
        closest = outsiders[np.argsort(-clustering.factor[outsiders, cluster])[: 3 * FOCUS_PAIRS]]
        border = [(row, anchor) for row in (*members.firm(other), *closest.tolist())]

    inside, border = _open(analysis, inside, twins), _open(analysis, border, twins)
    # Two members for each outsider.
    mixed = chain.from_iterable(zip_longest(inside[::2], border, inside[1::2]))
    pairs = tuple(pair for pair in mixed if pair)[:FOCUS_PAIRS]
    if not pairs:
        raise InputError("Your answers already settle every row of this cluster.")
    return replace(analysis, plan=Plan("focus", pairs))


def compare_open(analysis: Analysis, clustering: Clustering) -> Analysis:
    """Plan a question on each pair of clusters that no answer sets apart, the most alike first."""
    members, factor = Members(analysis.log.evidence.answers, clustering), clustering.factor
    anchors = {cluster: members.firm(cluster)[0] for cluster in set(chain(*clustering.open_pairs))}
    pairs = [ordered(anchors[a], anchors[b]) for a, b in clustering.open_pairs]
    pairs.sort(key=lambda pair: -float(factor[pair[0]] @ factor[pair[1]]))
    return replace(analysis, plan=Plan("focus", tuple(pairs[: 2 * FOCUS_PAIRS])))


def ask_border(
    analysis: Analysis, clustering: Clustering, pair: Pair, twins: np.ndarray
) -> Analysis:
    """Plan questions on the rows that lie between two clusters, from either side in turn."""
    members, sides = Members(analysis.log.evidence.answers, clustering), []
    for own, other in (pair, pair[::-1]):
        rows, anchor = members.rows(own), members.firm(other)[0]
        leaning = clustering.factor[rows, other] - clustering.factor[rows, own]
        nearest = rows[np.argsort(-leaning, kind="stable")[: 10 * FOCUS_PAIRS]]
        sides.append(_open(analysis, [(row, anchor) for row in nearest.tolist()], twins))
    pairs = tuple(filter(None, chain.from_iterable(zip_longest(*sides))))[:FOCUS_PAIRS]
    if not pairs:
        raise InputError("Your answers already settle every row of these two clusters.")
    return replace(analysis, plan=Plan("focus", pairs))


def compare_parts(analysis: Analysis, first: Sequence[int], second: Sequence[int]) -> Analysis:
    """Plan questions across two parts of a cluster, each given by its best rows first.

    An answer that ties the two may be a slip, so what it implies is asked too.
    """
    asked = Closure(analysis.log.evidence.pairs).asked
    pairs = (ordered(a, b) for a, b in zip(first, second, strict=False))
    unasked = [pair for pair in pairs if pair not in asked]
    return replace(analysis, plan=Plan("doubt", tuple(unasked[:PART_PAIRS])))


def _open(analysis: Analysis, pairs: list[Pair], twins: np.ndarray | None) -> list[Pair]:
    """Those that the answers do not settle. The first row of each stands for its twins."""
    closure = Closure(analysis.log.evidence.pairs)
    if twins is not None:
        pairs = [(int(twins[a]), b) for a, b in pairs if twins[a] != twins[b]]
    unique = dict.fromkeys(ordered(a, b) for a, b in pairs)
    return [pair for pair in unique if pair not in closure.asked and closure.implied(*pair) is None]
