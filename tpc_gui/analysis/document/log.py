"""The document: every statement in the order made, and what those that still count come to."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.statements import (
    ABSENT,
    Add,
    Correction,
    Divide,
    Found,
    Pin,
    Place,
    Retract,
    Seen,
    Statement,
    Switch,
    Within,
    bare,
    is_given,
    level,
)
from tpc_gui.core.evidence import Evidence, Placements
from tpc_gui.core.picks import Pick, Reply, asked_about, is_check, is_surprise, stated
from tpc_gui.core.rowset import RowSet


class Applied(NamedTuple):
    correction: Correction | Pick
    after: Decisions


@dataclass(frozen=True, eq=False)
class Standing:
    """What the statements that count come to.

    An answer, a tag or a name known in advance sets the method to work again. The corrections
    since the last of those are applied to its result exactly as said, so they are held apart.
    So are the picks of a check, which must leave the clusters as it found them: each moves only
    its own row, until the method next goes to work.
    """

    replies: tuple[Reply, ...] = ()
    positions: tuple[int, ...] = ()
    """Where each reply stands in the log."""
    evidence: Evidence = field(default_factory=Evidence)
    decisions: Decisions = field(default_factory=Decisions)
    """This and the evidence are as of the last answer, tag or name."""
    since: tuple[Applied, ...] = ()
    held: tuple[Pick, ...] = ()
    """The last of the replies: the picks of a check that the evidence lacks."""

    def decisions_after(self, corrections: int) -> Decisions:
        return self.since[corrections - 1].after if corrections else self.decisions

    def extended(self, statements: Iterable[tuple[int, Statement]]) -> "Standing":
        replies, positions, since = list(self.replies), list(self.positions), list(self.since)
        events, held = list(self.evidence.events), list(self.held)
        decisions, placements = self.decisions, self.evidence.placements
        for position, statement in statements:
            now = since[-1].after if since else decisions
            if isinstance(statement, Reply):
                now = reduce(Decisions.answered, stated(statement), now)
                replies.append(statement)
                positions.append(position)
                if is_check(statement):
                    held.append(statement)
                    since += [Applied(statement, now)] * is_surprise(statement)
                    continue
                events += held
                decisions, since, held = now, [], []
                if decisions.placements is not placements and decisions.placements != placements:
                    events.append(decisions.placements)
                placements = decisions.placements
                events.append(statement)
            elif isinstance(statement, Within):
                if isinstance(place := statement.statement, Place):
                    # Nothing else that is said inside a group bears on the level above.
                    parent = Seen(statement.group, size=1)
                    after = now.corrected(Place(parent, place.rows), frozenset())
                    since.append(Applied(Divide(parent), after))
            elif not isinstance(statement, Correction):
                continue
            elif is_given(statement):
                events += held
                decisions, since, held = now.corrected(statement, frozenset()), [], []
                placements = decisions.placements
                if events and isinstance(events[-1], Placements):
                    events.pop()  # So that any number of groups costs one fit.
                events.append(placements)
            else:
                superseded = _indices(positions, getattr(statement, "supersedes", ()))
                since.append(Applied(statement, now.corrected(statement, superseded)))
        evidence = Evidence(tuple(events), placements)
        return Standing(
            tuple(replies), tuple(positions), evidence, decisions, tuple(since), tuple(held)
        )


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
        plain = not any(x.author or isinstance(bare(x), Retract | Switch) for x in statements)
        if "standing" in vars(self) and plain:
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
        """What does not count: it was taken back, or its author is switched off."""
        if not (off := self.switched_off):
            return self.taken_back
        said = enumerate(self.statements)
        return self.taken_back.union(at for at, x in said if (level(x), x.author) in off)

    @cached_property
    def taken_back(self) -> frozenset[int]:
        """A retraction can be taken back too, as part of the removal of subgroups."""
        gone = set[int]()
        for at, x in reversed(list(enumerate(self.statements))):
            if isinstance(x, Retract) and at not in gone:
                gone.update(x.positions)
        return frozenset(gone)

    @cached_property
    def switched_off(self) -> frozenset[tuple[int | None, str]]:
        """Each colleague with the level on which they are."""
        on = {
            (level(x), switch.colleague): switch.on
            for at, x in enumerate(self.statements)
            if isinstance(switch := bare(x), Switch) and at not in self.taken_back
        }
        return frozenset(who for who in on if not on[who])

    @cached_property
    def standing(self) -> Standing:
        counting = (x for x in self._counting(0) if x[0] not in self.retracted)
        return Standing().extended((at, self._loosened(at, x)) for at, x in counting)

    @cached_property
    def additions(self) -> dict[int, Add]:
        """By position."""
        return {at: x for at, x in enumerate(self.statements) if isinstance(x, Add)}

    @property
    def replies(self) -> tuple[Reply, ...]:
        """Those that were not retracted, and whose rows the data has."""
        return self.standing.replies

    @property
    def decisions(self) -> Decisions:
        return self.standing.decisions_after(len(self.standing.since))

    @cached_property
    def evidence(self) -> Evidence:
        standing = self.standing
        return standing.evidence.answered(*standing.held).placed(self.decisions.placements)

    @cached_property
    def checks(self) -> tuple[Pick, ...]:
        return tuple(filter(is_check, self.replies))

    @cached_property
    def answer_positions(self) -> list[int]:
        """For each of the evidence's answers, where the reply that states it stands."""
        return [self.standing.positions[source] for source in self.evidence.sources]

    @cached_property
    def corrections(self) -> int:
        """How many acts that count were corrections."""
        made = (at for at, x in self._counting(0) if isinstance(x, Correction) and not is_given(x))
        lasts = {self.act(at)[-1] for at in made if at not in self.retracted}
        return sum(not isinstance(self.statements[last], Reply | Add) for last in lasts)

    @cached_property
    def inner_replies(self) -> list[Reply]:
        """Those inside groups that were not retracted."""
        within = (x for at, x in enumerate(self.statements) if at not in self.retracted)
        said = (x.statement for x in within if isinstance(x, Within))
        return [x for x in said if isinstance(x, Reply)]

    @cached_property
    def tags(self) -> int:
        """How many rows were tagged."""
        return len(reduce(or_, (x.rows for x in self._given if isinstance(x, Place)), RowSet()))

    @cached_property
    def names(self) -> int:
        """How many groups were known in advance, by tags or by their names alone."""
        return len({x.group.id for x in self._given if isinstance(x, Found)})

    @cached_property
    def pinned(self) -> RowSet:
        """The rows that are examples for the report, on whichever level they were pinned."""
        rows = RowSet()
        for at, said in enumerate(map(bare, self.statements)):
            if isinstance(said, Pin) and at not in self.retracted:
                rows = rows | said.rows if said.pinned else rows - said.rows
        return rows

    @property
    def silent(self) -> bool:
        """Whether nothing that counts was said, so that the clusters come from the data alone."""
        return not (self.replies or self.corrections or self.decisions.placements.settled)

    @cached_property
    def _given(self) -> list[Statement]:
        return [x for at, x in self._counting(0) if is_given(x) and at not in self.retracted]

    def _loosened(self, position: int, statement: Statement) -> Statement:
        """An addition holds no row in a group that rested on something since taken back."""
        if isinstance(statement, Add):
            later = (x for x in self.statements[position:] if isinstance(x, Retract))
            gone = self.taken_back.intersection(at for x in later for at in x.positions)
            earlier = (self.statements[at] for at in gone if at < position)
            switched = any(isinstance(x, Switch) for x in self.statements[position:])
            if switched or any(isinstance(x, Reply | Correction) for x in earlier):
                return replace(statement, shares=())
        return statement

    def _counting(self, start: int) -> Iterable[tuple[int, Statement]]:
        for position, statement in enumerate(self.statements[start:], start):
            absent = isinstance(statement, Reply) and ABSENT in asked_about(statement)
            if not absent:
                yield position, statement


def _indices(ascending: list[int], wanted: Iterable[int]) -> frozenset[int]:
    found = ((bisect_left(ascending, value), value) for value in wanted)
    return frozenset(index for index, value in found if ascending[index : index + 1] == [value])
