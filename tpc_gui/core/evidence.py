"""What a method is told: replies to its questions, and what is known of single rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.picks import Pick, Reply, stated
from tpc_gui.core.rowset import RowSet

NO_GROUP = 0
"""In place of a kept group's id."""
PLACED_EXAMPLES = 60
BARRED_EXAMPLES = 10
"""A method learns from so many rows of a group at most, or one large move would drown the rest."""


@dataclass(frozen=True)
class KeptGroup:
    """A group that a method may neither merge nor drop."""

    id: int
    anchors: tuple[int, ...] = ()
    """Rows that stood for the group when a person spoke of it, the firmest first."""
    placed: RowSet = RowSet()
    """Rows that a person put in it."""
    barred: RowSet = RowSet()
    """Rows that are not in it."""
    locked: RowSet | None = None
    """All of its rows, while none may enter or leave."""

    @cached_property
    def rows(self) -> RowSet:
        """Those that are certainly in it."""
        return RowSet.of(self.anchors) | self.placed | (self.locked or RowSet())

    @cached_property
    def examples(self) -> list[int]:
        """Those that a method learns it from."""
        examples = [*self.anchors, *self.placed.spread(PLACED_EXAMPLES).tolist()]
        return examples or self.rows.spread(PLACED_EXAMPLES).tolist()


@dataclass(frozen=True)
class Placements:
    """All that the corrections so far say about single rows."""

    groups: tuple[KeptGroup, ...] = ()
    aside: RowSet = RowSet()
    superseded: frozenset[int] = frozenset()
    """Positions of the replies that a later correction went against."""

    def homes(self, rows: np.ndarray) -> np.ndarray:
        """The id of the kept group that each row is certainly in, or `NO_GROUP`."""
        homes = np.full(len(rows), NO_GROUP)
        for group in self.groups:
            homes[group.rows.holds(rows)] = group.id
        return homes

    def forbidden(self, rows: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """For each row and each cluster, given by its id, whether the row may not be there."""
        homes = self.homes(rows)[:, None]
        forbidden = (homes != NO_GROUP) & (homes != ids)
        for group in self.groups:
            outside = ~group.locked.holds(rows) if group.locked else group.barred.holds(rows)
            forbidden[:, ids == group.id] |= outside[:, None]
        return forbidden

    @cached_property
    def examples(self) -> list[int]:
        """The rows that a method takes into its sample."""
        barred = [group.barred.spread(BARRED_EXAMPLES) for group in self.groups]
        outsiders = [row for rows in barred for row in rows[~self.aside.holds(rows)].tolist()]
        return [*(row for group in self.groups for row in group.examples), *outsiders]

    @cached_property
    def closed(self) -> RowSet:
        """The rows that no question shows: no answer could bring another row to them."""
        closed = self.aside
        for group in self.groups:
            closed |= group.locked or RowSet()
        return closed

    @cached_property
    def settled(self) -> RowSet:
        """The rows whose own place needs no question."""
        return RowSet.of(np.hstack([self.aside.array, *(g.rows.array for g in self.groups)]))

    def worth_asking(self, a: int, b: int) -> bool:
        if not (self.groups or self.aside):
            return True
        pair = np.array([a, b])
        return not (self.closed.holds(pair).any() or self.settled.holds(pair).all())

    def as_pairs(self) -> Iterator[Answer]:
        """Few pairs from which all those among the examples follow."""
        groups = [group for group in self.groups if group.examples]
        for group in groups:
            head, *others = group.examples
            yield from (Answer(head, row, True) for row in others)
            outsiders = group.barred.spread(BARRED_EXAMPLES)
            outsiders = outsiders[~self.aside.holds(outsiders)]
            yield from (Answer(head, row, False) for row in outsiders.tolist())
        for first, second in combinations(groups, 2):
            yield Answer(first.examples[0], second.examples[0], False)


Event = Reply | Placements


@dataclass(frozen=True)
class Evidence:
    events: tuple[Event, ...] = ()
    """In the order given. Each `Placements` takes the place of the one before."""
    placements: Placements = Placements()
    """The last of them."""

    def __hash__(self) -> int:
        return hash((len(self.events), self.events[-1:]))  # There may be a million.

    def answered(self, *replies: Reply) -> "Evidence":
        return Evidence(self.events + replies, self.placements) if replies else self

    def placed(self, placements: Placements) -> "Evidence":
        if placements == self.placements:
            return self
        return Evidence((*self.events, placements), placements)

    @cached_property
    def authors(self) -> set[str]:
        return {event.author for event in self.events if not isinstance(event, Placements)}

    @cached_property
    def replies(self) -> list[Reply]:
        """In their positions, but one that was superseded says nothing, like a "not sure"."""
        replies = [event for event in self.events if not isinstance(event, Placements)]
        for position in self.placements.superseded.intersection(range(len(replies))):
            x = replies[position]
            muted = x._replace(same=None) if isinstance(x, Answer) else replace(x, choice=None)
            replies[position] = muted
        return replies

    @cached_property
    def answers(self) -> list[Answer]:
        """The pairs that the replies firmly state."""
        return [answer for reply in self.replies for answer in stated(reply)]

    @cached_property
    def sources(self) -> list[int]:
        """For each of the answers, the position of its reply."""
        return [position for position, reply in enumerate(self.replies) for _ in stated(reply)]

    @cached_property
    def pairs(self) -> list[Answer]:
        """The answers, then what the placements imply, then what else the picks suggest."""
        pairs = [*self.answers, *self.placements.as_pairs()]
        if weak := [
            x for pick in self.replies if isinstance(pick, Pick) for x in pick.passed_over()
        ]:
            closure = Closure(pairs)
            pairs += [x for x in weak if not closure.implied(x.a, x.b)]
        return pairs


def held(groups: np.ndarray, homes: np.ndarray) -> np.ndarray:
    """The same groups, but the rows of each home are together, and apart from other homes'.

    A home takes the group that holds most of its rows, unless a better claim has taken it.
    """
    known = np.flatnonzero(homes != NO_GROUP)
    if not len(known):
        return groups
    claims, votes = np.unique([homes[known], groups[known]], axis=1, return_counts=True)
    places: dict[int, int] = {}
    for home, group in claims.T[np.argsort(-votes, kind="stable")].tolist():
        if home not in places and group not in places.values():
            places[home] = group
    groups, spare = groups.copy(), groups.max() + 1
    groups[known] = [places.get(home, spare + home) for home in homes[known].tolist()]
    return groups


def ids_of(groups: np.ndarray, homes: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` groups that are `held`, the id of its kept group or `NO_GROUP`."""
    ids = np.full(count, NO_GROUP)
    np.maximum.at(ids, groups, homes)
    return ids
