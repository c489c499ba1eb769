"""Answers about pairs of rows, and what follows from them by logic alone."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from tpc_gui.core.rowset import Row

Pair = tuple[Row, Row]
Origin = Literal["person", "simulated", "imported", "correction"]
"""The last marks a pair that stands for a correction in a project of format 1."""


class Answer(NamedTuple):
    """Whether rows `a` and `b` share a group; `same` is None for "not sure"."""

    a: Row
    b: Row
    same: bool | None
    origin: Origin = "person"
    author: str = ""
    """Blank for whoever works on the project itself."""
    weight: float = 1.0
    """In answers of a careful person. Only a verdict on several people's replies has another."""

    @property
    def pair(self) -> Pair:
        return ordered(self.a, self.b)


def ordered(a: int, b: int) -> Pair:
    return (a, b) if a <= b else (b, a)


class Closure:
    """The chains of "same" answers, and the "different" answers between them."""

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self.asked: set[Pair] = set()
        self.consistent = True
        self._chains = DisjointSet()
        self._apart: defaultdict[int, set[int]] = defaultdict(set)
        for answer in answers:
            self.add(answer)

    def add(self, answer: Answer) -> None:
        self.asked.add(answer.pair)
        if answer.same is None:
            return
        if self.implied(answer.a, answer.b) == (not answer.same):
            self.consistent = False
        self._chains.add(answer.a)
        self._chains.add(answer.b)
        a, b = self.chain(answer.a), self.chain(answer.b)
        if a == b:
            return
        if not answer.same:
            self._apart[a].add(b)
            self._apart[b].add(a)
            return
        self._chains.merge(a, b)
        kept = self.chain(a)
        absorbed = b if kept == a else a
        for other in self._apart.pop(absorbed, ()):
            self._apart[other].discard(absorbed)
            if other != kept:
                self._apart[other].add(kept)
                self._apart[kept].add(other)

    def chain(self, row: int) -> int:
        """The row that stands for this row's chain."""
        return self._chains[row] if row in self._chains else row  # noqa: SIM401 (no dict)

    def implied(self, a: int, b: int) -> bool | None:
        """What the answers already say about this pair, or None if they leave it open."""
        a, b = self.chain(a), self.chain(b)
        if a == b:
            return True
        return False if b in self._apart.get(a, ()) else None


def contradictions(answers: Sequence[Answer], limit: int = 200) -> list[tuple[int, ...]]:
    """Positions of answers that cannot all hold: a shortest chain of "same", then a "different"."""
    closure = Closure(answer for answer in answers if answer.same)
    links: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for position, answer in enumerate(answers):
        if answer.same:
            links[answer.a].append((answer.b, position))
            links[answer.b].append((answer.a, position))
    found = []
    for position, answer in enumerate(answers):
        if answer.same is False and closure.implied(answer.a, answer.b):
            found.append((*_shortest_chain(links, answer.a, answer.b), position))
            if len(found) == limit:
                break
    return found


def _shortest_chain(
    links: dict[int, list[tuple[int, int]]], start: int, end: int
) -> tuple[int, ...]:
    paths: dict[int, tuple[int, ...]] = {start: ()}
    frontier = deque([start])
    while end not in paths:
        row = frontier.popleft()
        for neighbour, position in links[row]:
            if neighbour not in paths:
                paths[neighbour] = (*paths[row], position)
                frontier.append(neighbour)
    return paths[end]
