"""The check: picks about rows drawn at random, with the clusters held still meanwhile.

A row is rightly placed if the person picks its own group. The groups are shown largest first,
which hides the row's own, and makes the smaller piece of a group that was split count as wrong.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv

from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.evidence import Placements
from tpc_gui.core.picks import (
    MOST_CHOICES,
    MOST_EXAMPLES,
    NONE_OF_THESE,
    Choices,
    Examples,
    Foretold,
    Pick,
    is_check,
    is_surprise,
)

CHECKED_ROWS = 40
MEASURED_ROWS = 20
"""With fewer, a check has not yet measured anything."""
UNTESTED_SLIPS = 0.07


@dataclass(frozen=True)
class Count:
    right: int = 0
    wrong: int = 0
    unsure: int = 0

    @classmethod
    def of(cls, picks: list[Pick]) -> "Count":
        wrong, unsure = sum(map(is_surprise, picks)), sum(x.choice is None for x in picks)
        return cls(len(picks) - wrong - unsure, wrong, unsure)

    @property
    def judged(self) -> int:
        return self.right + self.wrong

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, at 95%. Rows left at "not sure" may be right or wrong."""
        low = _lower_bound(self.right, self.wrong + self.unsure)
        return low, 1 - _lower_bound(self.wrong, self.right + self.unsure)


@dataclass(frozen=True)
class Check:
    """The picks that were made of the clusters that were checked last."""

    picks: list[Pick]
    stale: bool
    """Whether the clusters have changed since."""

    @property
    def count(self) -> Count:
        return Count.of(self.picks)

    @property
    def measures(self) -> bool:
        """Whether its count speaks for the clusters as they are."""
        return not self.stale and self.count.judged >= MEASURED_ROWS


def start_check(analysis: Analysis, size: int = CHECKED_ROWS) -> Analysis:
    """While the clusters are the same, a further check adds to the last."""
    return replace(analysis, plan=Plan("check", (), _asked(analysis.log) + size))


def picks_left(analysis: Analysis) -> int:
    plan = analysis.plan
    return max(plan.picks - _asked(analysis.log), 0) if plan and plan.picks else 0


def last_check(log: Log, clustering: Clustering) -> Check | None:
    if picks := _of_edition(log, clustering.edition):
        return Check(picks, False)
    if log.checks and (foretold := log.checks[-1].foretold):
        return Check(_of_edition(log, foretold.edition), True)
    return None


def next_choices(analysis: Analysis, clustering: Clustering, twins: np.ndarray) -> Choices | None:
    """None if every row has been checked, or no other row can be shown beside the next."""
    log, labels = analysis.log, clustering.labels
    waiting = labels != ASIDE
    picks = _of_edition(log, clustering.edition)
    waiting[[pick.row for pick in picks]] = False
    if not waiting.any():
        return None
    random = np.random.default_rng([analysis.settings.seed, clustering.edition, len(log.checks)])
    row = int(random.choice(np.flatnonzero(waiting)))
    # The check's own picks are left out, or one slip could become a group's example.
    members = Members(log.standing.evidence.answers, clustering)
    alike = np.isin(twins, twins[[row, *(pick.row for pick in picks if is_surprise(pick))]])
    likeliest = dict.fromkeys([labels[row], *np.argsort(-clustering.factor[row], kind="stable")])
    shown = {
        cluster: examples
        for cluster in sorted(list(likeliest)[:MOST_CHOICES], key=lambda x: -clustering.sizes[x])
        if (examples := tuple(members.representative(cluster, MOST_EXAMPLES, alike)))
    }
    own = list(shown).index(labels[row]) if labels[row] in shown else NONE_OF_THESE
    foretold = Foretold(own, clustering.edition)
    return Choices(row, tuple(shown.values()), foretold=foretold) if shown else None


def followed(
    clustering: Clustering, pick: Pick, placements: Placements, twins: np.ndarray
) -> Clustering:
    """The row and its twins go to the group that was picked, as far as they may."""
    labels, target = clustering.labels, cluster_at(clustering, pick, pick.choice)
    rows = np.flatnonzero((twins == twins[pick.row]) & (labels == labels[pick.row]))
    if target == ASIDE or labels[pick.row] == ASIDE:
        return clustering
    rows = rows[~placements.forbidden(rows, clustering.ids)[:, target]]
    if len(rows) in (0, clustering.sizes[labels[pick.row]]):  # No check takes a group away.
        return clustering
    labels, factor = labels.copy(), clustering.factor.copy()
    labels[rows], factor[rows] = target, np.arange(clustering.count) == target
    return replace(clustering, labels=labels, factor=factor)


def slip_rate(clustering: Clustering) -> float:
    """How often a pick of a check may be expected to mislead."""
    # Examples that no line of questions has tested may be misplaced themselves.
    untested = clustering.signs is not None and clustering.signs.sample in ("none", "loose")
    return max(clustering.error_rate, UNTESTED_SLIPS * untested)


def cluster_at(clustering: Clustering, pick: Pick, position: int | None) -> int:
    """The cluster that now holds the group shown at this position, or `ASIDE` for none."""
    examples: Examples = () if position in (None, NONE_OF_THESE) else pick.groups[position or 0]
    return int(clustering.labels[examples[0]]) if examples else ASIDE


def ends(clustering: Clustering, pick: Pick) -> tuple[int, int]:
    """The cluster that the row was in, and the one that was picked."""
    assert pick.foretold is not None
    own = cluster_at(clustering, pick, pick.foretold.choice)
    own = int(clustering.labels[pick.row]) if own == ASIDE else own
    return own, cluster_at(clustering, pick, pick.choice) if is_surprise(pick) else own


def _asked(log: Log) -> int:
    """With those taken back, or taking one back would start a finished check again."""
    return sum(isinstance(x, Pick) and is_check(x) for x in log.statements)


def _of_edition(log: Log, edition: int) -> list[Pick]:
    return [pick for pick in log.checks if pick.foretold and pick.foretold.edition == edition]


def _lower_bound(hits: int, misses: int) -> float:
    return float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
