"""Questions that the user asks for, to come before the method's own."""

from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from tpc_gui.analysis.document.members import Members, most_doubtful
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Closure, ordered
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.errors import InputError

FOCUS_PAIRS = 10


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

    closure = Closure(analysis.log.evidence.pairs)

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
    members, factor = Members(analysis.log.evidence.answers, clustering), clustering.factor
    anchors = {cluster: members.firm(cluster)[0] for cluster in set(chain(*clustering.open_pairs))}
    pairs = [ordered(anchors[a], anchors[b]) for a, b in clustering.open_pairs]
    pairs.sort(key=lambda pair: -float(factor[pair[0]] @ factor[pair[1]]))
    return replace(analysis, plan=Plan("focus", tuple(pairs[: 2 * FOCUS_PAIRS])))
