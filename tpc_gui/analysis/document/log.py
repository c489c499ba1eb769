"""The document: every statement in the order made, and what those that still count come to."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.statements import (
    ABSENT,
    Correction,
    Found,
    Place,
    Retract,
    Statement,
    is_given,
)
from tpc_gui.core.evidence import Evidence, Placements
from tpc_gui.core.picks import Reply, asked_about, stated
from tpc_gui.core.rowset import RowSet


class Applied(NamedTuple):
    correction: Correction
    after: Decisions


@dataclass(frozen=True, eq=False)
class Standing:
    """What the statements that count come to.

    An answer, a tag or a name known in advance sets the method to work again. The corrections
    since the last of those are applied to its result exactly as said, so they are held apart.
    """

    replies: tuple[Reply, ...] = ()
    positions: tuple[int, ...] = ()
    """Where each reply stands in the log."""
    evidence: Evidence = field(default_factory=Evidence)
    decisions: Decisions = field(default_factory=Decisions)
    """This and the evidence are as of the last answer, tag or name."""
    since: tuple[Applied, ...] = ()

    def decisions_after(self, corrections: int) -> Decisions:
        return self.since[corrections - 1].after if corrections else self.decisions

    def extended(self, statements: Iterable[tuple[int, Reply | Correction]]) -> "Standing":
        replies, positions, since = list(self.replies), list(self.positions), list(self.since)
        events = list(self.evidence.events)
        decisions, placements = self.decisions, self.evidence.placements
        for position, statement in statements:
            now = since[-1].after if since else decisions
            if isinstance(statement, Reply):
                decisions, since = reduce(Decisions.answered, stated(statement), now), []
                if decisions.placements is not placements and decisions.placements != placements:
                    events.append(decisions.placements)
                placements = decisions.placements
                events.append(statement)
                replies.append(statement)
                positions.append(position)
            elif is_given(statement):
                decisions, since = now.corrected(statement, frozenset()), []
                placements = decisions.placements
                if events and isinstance(events[-1], Placements):
                    events.pop()  # So that any number of groups costs one fit.
                events.append(placements)
            else:
                superseded = _indices(positions, getattr(statement, "supersedes", ()))
                since.append(Applied(statement, now.corrected(statement, superseded)))
        evidence = Evidence(tuple(events), placements)
        return Standing(tuple(replies), tuple(positions), evidence, decisions, tuple(since))


@dataclass(frozen=True)
class Log:
    statements: tuple[Statement, ...] = ()
    steps: tuple[int, ...] = ()
    """Where each act of a person starts. One act may take several statements."""

    def __hash__(self) -> int:
        return hash((len(self.statements), self.statements[-1:]))

    @classmethod
    def of(cls, statements: Iterable[Statement]) -> "Log":
        """Each statement as an act of its own."""
        every = tuple(statements)
        return cls(every, tuple(range(len(every))))

    def added(self, *statements: Statement) -> "Log":
        """With one more act."""
        if not statements:
            return self
        log = Log(self.statements + statements, (*self.steps, len(self.statements)))
        if "standing" in vars(self) and not any(isinstance(x, Retract) for x in statements):
            # Going on from here keeps an answer's cost from growing with the corrections.
            new = log._counting(len(self.statements))
            vars(log).update(retracted=self.retracted, standing=self.standing.extended(new))
        return log

    def undone(self) -> "Log":
        """Without its last act."""
        return self.until(self.steps[-1])

    def until(self, position: int) -> "Log":
        """As it stood before the statement at this position."""
        return Log(self.statements[:position], self.steps[: bisect_left(self.steps, position)])

    def act(self, position: int) -> range:
        """The positions of the act that a statement is part of."""
        step = bisect_left(self.steps, position + 1)
        end = self.steps[step] if step < len(self.steps) else len(self.statements)
        return range(self.steps[step - 1], end)

    @cached_property
    def retracted(self) -> frozenset[int]:
        retractions = (x for x in self.statements if isinstance(x, Retract))
        return frozenset(position for x in retractions for position in x.positions)

    @cached_property
    def standing(self) -> Standing:
        return Standing().extended(x for x in self._counting(0) if x[0] not in self.retracted)

    @property
    def replies(self) -> tuple[Reply, ...]:
        """Those that were not retracted, and whose rows the data has."""
        return self.standing.replies

    @property
    def decisions(self) -> Decisions:
        return self.standing.decisions_after(len(self.standing.since))

    @cached_property
    def evidence(self) -> Evidence:
        return self.standing.evidence.placed(self.decisions.placements)

    @cached_property
    def answer_positions(self) -> list[int]:
        """For each of the evidence's answers, where the reply that states it stands."""
        return [self.standing.positions[source] for source in self.evidence.sources]

    @cached_property
    def corrections(self) -> int:
        """How many acts that count were corrections."""
        made = (at for at, x in self._counting(0) if not (isinstance(x, Reply) or is_given(x)))
        lasts = {self.act(at)[-1] for at in made if at not in self.retracted}
        return sum(not isinstance(self.statements[last], Reply) for last in lasts)

    @cached_property
    def tags(self) -> int:
        """How many rows were tagged."""
        return len(reduce(or_, (x.rows for x in self._given if isinstance(x, Place)), RowSet()))

    @cached_property
    def names(self) -> int:
        """How many groups were known in advance, by tags or by their names alone."""
        return len({x.group.id for x in self._given if isinstance(x, Found)})

    @property
    def silent(self) -> bool:
        """Whether nothing that counts was said, so that the clusters come from the data alone."""
        return not (self.replies or self.corrections or self.decisions.placements.settled)

    @cached_property
    def _given(self) -> list[Statement]:
        return [x for at, x in self._counting(0) if is_given(x) and at not in self.retracted]

    def _counting(self, start: int) -> Iterable[tuple[int, Reply | Correction]]:
        for position, statement in enumerate(self.statements[start:], start):
            absent = isinstance(statement, Reply) and ABSENT in asked_about(statement)
            if not absent and not isinstance(statement, Retract):
                yield position, statement


def _indices(ascending: list[int], wanted: Iterable[int]) -> frozenset[int]:
    found = ((bisect_left(ascending, value), value) for value in wanted)
    return frozenset(index for index, value in found if ascending[index : index + 1] == [value])
