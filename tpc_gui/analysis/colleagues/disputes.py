"""Questions on which people disagree, and the owner's word on them."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.authors.ballots import OWNER, ballots, question_of
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.picks import MOST_CHOICES, NONE_OF_THESE, Examples, Pick, Reply, asked_about

Side = bool | int
"""For a pair, whether it is the same. For a row, a position among the groups or `NONE_OF_THESE`."""


@dataclass(frozen=True)
class Dispute:
    rows: tuple[int, ...]
    """A pair, or the row that was picked for."""
    groups: tuple[Examples, ...]
    """For a row, groups to choose from: first those that anyone picked."""
    said: tuple[tuple[Side, Reply], ...]
    """Each person's last word."""


def disputes(analysis: Analysis, labels: np.ndarray) -> list[Dispute]:
    """Those still open. Picks agree if their examples now have one of the `labels`."""
    replies, decisions = analysis.log.evidence.replies, analysis.log.decisions
    by_rows: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
    ruled = set()
    for ballot in ballots(replies):
        by_rows[asked_about(ballot.first)].update(ballot.votes.values())
        if ballot.ruling is not None:
            ruled.add(asked_about(ballot.first))
    # Two copies of a project may have asked about one row with other examples.
    for at, reply in enumerate(replies):
        if reply.author == OWNER and isinstance(reply, Pick) and reply.firm():
            by_rows.get((reply.row,), set()).add(at)
    by_hand = decisions.aside
    for group in decisions.kept.values():
        by_hand |= group.locked or group.placed
    found = []
    for rows, positions in by_rows.items():
        last = {replies[at].author: replies[at] for at in sorted(positions)}
        if len(last) > 1 and rows not in ruled and not by_hand.holds(np.array(rows)).all():
            found.append(_dispute(rows, list(last.values()), labels))
    return [dispute for dispute in found if _is_open(dispute, labels)]


def settle(analysis: Analysis, dispute: Dispute, side: Side, labels: np.ndarray) -> Analysis:
    """The owner answers each question that colleagues were asked, and so has the last word."""
    if len(dispute.rows) == 2:
        return analysis.answered(Answer(*dispute.rows[:2], bool(side)))
    chosen = ASIDE if side == NONE_OF_THESE else labels[dispute.groups[side][0]]
    theirs = {question_of(x): x for _, x in dispute.said if x.author and isinstance(x, Pick)}
    rulings = []
    for pick in theirs.values():
        groups = sorted(filter(None, pick.groups), key=lambda x: labels[x[0]] != chosen)
        among = chosen != ASIDE and labels[groups[0][0]] == chosen
        rulings.append(Pick(pick.row, tuple(groups), 0 if among else NONE_OF_THESE))
    if chosen != ASIDE and all(x.choice == NONE_OF_THESE for x in rulings):
        rulings.append(replace(rulings[0], groups=(dispute.groups[side],), choice=0))
    return analysis.answered(*rulings)


def _dispute(rows: tuple[int, ...], said: list[Reply], labels: np.ndarray) -> Dispute:
    if len(rows) == 2:
        return Dispute(rows, (), tuple((bool(x.same), x) for x in said if isinstance(x, Answer)))
    picks = [x for x in said if isinstance(x, Pick)]
    chosen = {x.author: x.groups[x.choice] for x in picks if x.choice is not None and x.choice >= 0}
    groups: dict[int, Examples] = {}
    for examples in (*chosen.values(), *(rows for x in picks for rows in x.groups if rows)):
        groups.setdefault(labels[examples[0]], examples)
    place = {name: list(groups).index(labels[examples[0]]) for name, examples in chosen.items()}
    sides = tuple((place.get(x.author, NONE_OF_THESE), x) for x in picks)
    return Dispute(rows, tuple(groups.values())[: max(MOST_CHOICES, len(chosen))], sides)


def _is_open(dispute: Dispute, labels: np.ndarray) -> bool:
    """To refuse all the groups goes against a pick only if that group was among them."""
    sides = {side for side, _ in dispute.said}
    if len(dispute.rows) == 2 or len(sides) != 2 or NONE_OF_THESE not in sides:
        return len(sides) > 1
    chosen = labels[dispute.groups[max(sides)][0]]
    refusals = (x for side, x in dispute.said if side == NONE_OF_THESE and isinstance(x, Pick))
    return any(labels[answer.b] == chosen for pick in refusals for answer in pick.firm())
