"""An estimate of the share of rows that are rightly placed, from questions on random rows.

A row is rightly placed if it belongs with a firm member of its cluster, and that cluster is not
just a piece of a larger one. Without the second part, a cluster for every row would score 100%.

The plan holds the same number of pairs for each drawn row: the row with the firm member, then
the firm member with those of its rivals, the nearest larger clusters not known to differ from
it. A row paired with itself fills a place where there is nothing to ask.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import betaincinv

from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.clustering import ASIDE, Clustering

RIVALS = 2
PAIRS_PER_ROW = 1 + RIVALS
SURELY_APART = 3
"""Net "different" answers between two clusters that are too many to be slips."""


@dataclass(frozen=True)
class CheckResult:
    right: int
    judged: int
    """Drawn rows found right or wrong so far."""
    left: int
    """Questions still to ask, at most."""
    share: float
    """right / judged; 0 while no row is judged."""
    low: float
    high: float
    """The 95% interval. Rows left at "not sure" count as wrong for `low` and right for `high`."""
    unsure: int = 0


def start_check(
    analysis: Analysis, clustering: Clustering, size: int = 40, twins: np.ndarray | None = None
) -> Analysis:
    """Plan a check of the clusters as they stand. With `twins`, identical rows are asked once."""
    labels, evidence = clustering.labels, analysis.log.evidence
    twins = np.arange(len(labels)) if twins is None else twins
    members, closure = Members(evidence.answers, clustering), Closure(evidence.pairs)
    by_size = np.argsort(-clustering.sizes, kind="stable").tolist()
    random = np.random.default_rng([analysis.settings.seed, len(analysis.replies)])
    grouped = np.flatnonzero(labels != ASIDE)
    drawn = grouped[random.choice(len(grouped), min(size, len(grouped)), replace=False)]
    used = np.zeros(len(labels), bool)
    used[twins[[*drawn, *(row for pair in closure.asked for row in pair)]]] = True
    used |= twins != np.arange(len(labels))
    apart: Counter[Pair] = Counter()
    for a, b, same, *_ in evidence.answers:
        apart[ordered(labels[a], labels[b])] += (same is False) - (same is True)

    @cache
    def anchor(cluster: int) -> int:
        return members.firm(cluster)[0]

    def is_open(pair: Pair) -> bool:
        return pair not in closure.asked and closure.implied(*pair) is None

    @cache
    def against(row: int, cluster: int) -> Pair:
        """The pair that shows whether a row belongs with a cluster."""
        if twins[row] == twins[anchor(cluster)]:
            return row, row
        pair = ordered(row, anchor(cluster))
        if closure.consistent or is_open(pair):
            return pair
        # Answers that conflict prove nothing, so ask afresh, with a row that none of them mentions.
        for witness in members.firm(cluster, 1, without=used):
            used[witness] = True
            return ordered(row, witness)
        return pair

    @cache
    def rival_pairs(cluster: int) -> list[Pair]:
        pairs: list[Pair] = []
        for other in members.nearest(cluster, by_size[: by_size.index(cluster)]):
            if len(pairs) == RIVALS or apart[ordered(cluster, other)] >= SURELY_APART:
                continue
            if is_open(pair := against(anchor(cluster), other)):
                pairs.append(pair)
        return pairs + [(anchor(cluster), anchor(cluster))] * (RIVALS - len(pairs))

    pairs: list[Pair] = []
    # A correction may have parted a row from the first of its twins.
    asked = np.where(labels[twins[drawn]] == labels[drawn], twins[drawn], drawn)
    for row, cluster in zip(asked.tolist(), labels[drawn].tolist(), strict=True):
        pairs += [against(row, cluster), *rival_pairs(cluster)]
    return replace(analysis, plan=Plan("check", tuple(pairs)))


def check_result(analysis: Analysis) -> CheckResult | None:
    """How the planned check stands, or None if there is none."""
    if analysis.plan is None or analysis.plan.purpose != "check":
        return None
    pairs = analysis.plan.pairs
    closure = Closure(analysis.log.evidence.pairs)
    stated = {x.pair: x.same for x in analysis.answers if x.same is not None}
    said = {pair: stated.get(pair, closure.implied(*pair)) for pair in pairs}
    waiting = {pair for pair in pairs if said[pair] is None and pair not in closure.asked}

    right = wrong = unsure = 0
    for start in range(0, len(pairs), PAIRS_PER_ROW):
        own, *rivals = pairs[start : start + PAIRS_PER_ROW]
        # Rows further on whose outcome is known already are mostly right: they wait their turn.
        if waiting.intersection((own, *rivals)):
            break
        apart = [said[a, b] for a, b in rivals if a != b]
        if said[own] is False or True in apart:
            wrong += 1
        elif said[own] is None or None in apart:
            unsure += 1
        else:
            right += 1
    judged = right + wrong
    low, high = _lower_bound(right, wrong + unsure), 1 - _lower_bound(wrong, right + unsure)
    return CheckResult(right, judged, len(waiting), right / max(judged, 1), low, high, unsure)


def _lower_bound(hits: int, misses: int) -> float:
    """Clopper and Pearson's exact bound. Wilson's covers as little as 84% near a share of 1."""
    return float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
