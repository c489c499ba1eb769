"""After a batch was added: the questions that come first, and the groups that wait for them."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain, islice
from operator import or_

import numpy as np

from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.document.statements import ASKED_OF_PROPOSAL, Add
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.picks import (
    MOST_CHOICES,
    MOST_EXAMPLES,
    Choices,
    Examples,
    Reply,
    asked_about,
    is_firm,
    stated,
)
from tpc_gui.core.rowset import RowSet

MOST_ON_A_ROW = 6
"""Questions. After so many, the method's own take over."""


def still_proposed(analysis: Analysis) -> tuple[RowSet, ...]:
    """The proposed groups that outlast the last answer. The method knows nothing of them."""
    if not analysis.dataset.batches or analysis.settings.clusters is not None:
        return ()
    standing = analysis.log.standing
    said = list(zip(standing.positions, standing.replies, strict=True))
    said = said[: len(said) - len(standing.held)]
    placements, additions = standing.decisions.placements, list(analysis.log.additions.items())
    unanswered = sum(isinstance(applied.correction, Add) for applied in standing.since)
    return tuple(
        rows - placements.aside
        for at, add in additions[: len(additions) - unanswered]
        for rows in add.proposed
        if not placements.homes(rows.array).any()
        and _stands(rows, [reply for position, reply in said if position > at])
    )


def rows_left(analysis: Analysis) -> list[int]:
    """Those of the plan that nothing has been said of."""
    if not (analysis.plan and analysis.plan.rows):
        return []
    asked = {row for reply in analysis.replies for row in asked_about(reply)}
    rows = np.array([row for row in analysis.plan.rows if row not in asked], np.intp)
    return rows[~analysis.log.decisions.placements.settled.holds(rows)].tolist()


def is_asking(analysis: Analysis) -> bool:
    """Whether the next question may be on an unfamiliar row."""
    return bool(rows_left(analysis) or _just_asked(analysis))


def next_choices(analysis: Analysis, fitted: Clustering, twins: np.ndarray) -> Choices | None:
    """`fitted` has the method's own clusters, and so none that is merely proposed."""
    asking = _Asking(analysis, fitted, twins)
    again = (row for row in _just_asked(analysis) if asking.is_swallowed(row))
    picks = map(asking.choices, chain(again, rows_left(analysis)))
    return next((choices for choices in picks if choices.groups), None)


def as_pair(choices: Choices) -> Pair:
    return ordered(choices.row, choices.groups[0][0])


def replies(
    analysis: Analysis,
    ask: Callable[[Analysis], Choices | None],
    reply: Callable[[Choices], Reply],
    budget: int | None,
) -> list[Reply]:
    """To the questions on unfamiliar rows, as far as the budget goes."""
    given: list[Reply] = []
    while len(given) != budget and (choices := ask(analysis)):
        given.append(reply(choices))
        analysis = analysis.answered(given[-1])
    return given


class _Asking:
    """An unfamiliar row shows a group only once a person has put it there."""

    def __init__(self, analysis: Analysis, fitted: Clustering, twins: np.ndarray) -> None:
        log, self._fitted, self._twins = analysis.log, fitted, twins
        answers = log.evidence.answers
        self._members, self._closure = Members(answers, fitted), Closure(log.evidence.pairs)
        self._placements, additions = log.decisions.placements, log.additions.values()
        self._proposed = [rows for add in additions for rows in add.proposed]
        unfamiliar = reduce(or_, (add.unfamiliar for add in additions), RowSet())
        answered = RowSet.of(row for x in answers if x.same is not None for row in x.pair)
        spoken = answered | self._placements.settled
        self._hidden = (unfamiliar - spoken) | self._placements.closed
        tied = set(map(self._closure.chain, (answered - unfamiliar).array.tolist()))
        shown = (add.unfamiliar - self._hidden for add in reversed(additions))
        new = (row for rows in shown for row in rows.array.tolist())
        self._founders = [row for row in new if self._closure.chain(row) not in tied]
        """Unfamiliar rows that were spoken of but tied to no familiar one, latest batch first."""

    def is_swallowed(self, row: int) -> bool:
        """The method takes a new group for part of any other that it was not compared with."""
        known = self._known(self._fitted.labels[row], row)
        free = row not in self._placements.settled
        return free and row in self._founders and bool(known)

    def choices(self, row: int) -> Choices:
        """First the groups of the rows that were proposed with it, and early any other new ones."""
        fitted, labels = self._fitted, self._fitted.labels
        founders = np.array([x for x in self._founders if self._is_open(row, x)], np.intp)
        own = next((rows for rows in self._proposed if row in rows), RowSet())
        new = list(dict.fromkeys(labels[founders]))[: MOST_CHOICES // 3]
        mates = [] if row in self._founders else labels[founders[own.holds(founders)]]
        order = dict.fromkeys([*mates, labels[row], *new, *np.argsort(-fitted.factor[row])])
        forbidden = self._placements.forbidden(np.array([row]), fitted.ids)[0]
        shown = (self._examples(cluster, row) for cluster in order if not forbidden[cluster])
        return Choices(row, tuple(islice(filter(None, shown), MOST_CHOICES)))

    def _examples(self, cluster: int, row: int) -> Examples:
        """None of a group that the answers already set apart from the row, or that is its own."""
        known = self._known(cluster, row)
        if not known and self._members.answered(cluster):
            return ()
        without = self._twins == self._twins[row]
        without[self._hidden.array] = True
        firm = self._members.firm(cluster, MOST_EXAMPLES, without)
        rows = dict.fromkeys(x for x in (*known, *firm) if not without[x] and self._is_open(row, x))
        return tuple(rows)[:MOST_EXAMPLES]

    def _known(self, cluster: int, row: int) -> list[int]:
        """The members that people spoke of, outside the row's chain, unless any differs from it."""
        kept = (x for x in self._placements.groups if x.id == self._fitted.ids[cluster])
        rows = [*self._members.answered(cluster), *(row for x in kept for row in x.examples)]
        verdicts = {other: self._closure.implied(row, other) for other in rows}
        return [] if False in verdicts.values() else [x for x in verdicts if not verdicts[x]]

    def _is_open(self, a: int, b: int) -> bool:
        return self._closure.implied(a, b) is None and ordered(a, b) not in self._closure.asked


def _just_asked(analysis: Analysis) -> list[int]:
    """The rows of the plan that the last reply was on, unless they have had enough questions."""
    if not (analysis.plan and analysis.plan.rows and analysis.replies):
        return []
    last, asked = analysis.replies[-1], [row for x in analysis.replies for row in asked_about(x)]
    rows = (row for row in analysis.plan.rows if row in asked_about(last) and is_firm(last))
    return [row for row in rows if asked.count(row) < MOST_ON_A_ROW][-1:]


def _stands(rows: RowSet, later: Iterable[Reply]) -> bool:
    """Until its questions are over, or an answer names it, breaks it or joins it to another."""
    inside, asked = set(rows.array.tolist()), set[int]()
    for reply in later:
        about = inside.intersection(asked_about(reply))
        if not about and len(asked) >= ASKED_OF_PROPOSAL:
            return False
        if about and is_firm(reply):
            pairs = stated(reply)
            if not pairs or any(x.same != inside.issuperset(x.pair) for x in pairs):
                return False
            asked |= about
    return True
