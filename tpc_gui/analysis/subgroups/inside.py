"""The Analysis of one group's rows, taken out of the whole one and put back into it."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from tpc_gui.analysis.document.forms import renumbered
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import (
    ABSENT,
    Regrouping,
    Retract,
    Statement,
    Within,
    bare,
)
from tpc_gui.analysis.state import Analysis, Part
from tpc_gui.data.dataset import Dataset

IDS = 1_000_000
"""Each group has so many for its subgroups, so that two groups can bring theirs to a merge."""


@dataclass(frozen=True, eq=False)
class Inside:
    id: int
    dataset: Dataset
    """The rows that the group has now. What was said of any others does not count meanwhile."""

    @property
    def rows(self) -> np.ndarray:
        assert self.dataset.excerpt
        return self.dataset.excerpt.rows

    def of(self, whole: Analysis) -> Analysis:
        part, log = part_of(whole, self.id), whole.log
        places = {at: place for place, at in enumerate(positions_within(log, self.id))}
        statements = tuple(self._inward(log.statements[at], places) for at in places)
        steps = {log.act(at).start: place for at, place in reversed(places.items())}
        part = renumbered(part, self._row_of)
        lost = part.plan and any(ABSENT in pair for pair in part.plan.pairs)
        return Analysis(
            self._with_roles(part),
            part.settings,
            Log(statements, tuple(sorted(steps.values()))),
            part.roster,
            None if lost else part.plan,
        )

    def into(self, whole: Analysis, inner: Analysis) -> Analysis:
        """`inner` must have come from `of(whole)`, by nothing but further acts."""
        log, positions = whole.log, positions_within(whole.log, self.id)
        steps = inner.log.steps[bisect_left(inner.log.steps, len(positions)) :]
        for start, stop in pairwise((*steps, len(inner.log.statements))):
            positions += range(len(log.statements), len(log.statements) + stop - start)
            places = dict(enumerate(positions))
            log = log.added(*(self._outward(x, places) for x in inner.log.statements[start:stop]))
        columns = zip(inner.dataset.columns, self.dataset.columns, strict=True)
        roles = tuple((own.name, own.role) for own, usual in columns if own.role != usual.role)
        part = Part(self.id, inner.settings, inner.roster, inner.plan, roles)
        return with_part(replace(whole, log=log), renumbered(part, self.rows))

    @property
    def _row_of(self) -> np.ndarray:
        assert self.dataset.excerpt
        return self.dataset.excerpt.row_of

    def _with_roles(self, part: Part) -> Dataset:
        names = {column.name for column in self.dataset.columns}
        chosen = (entry for entry in part.roles if entry[0] in names)
        return reduce(lambda dataset, entry: dataset.with_role(*entry), chosen, self.dataset)

    def _inward(self, statement: Statement, places: Mapping[int, int]) -> Statement:
        return _repositioned(renumbered(bare(statement), self._row_of), places)

    def _outward(self, statement: Statement, places: Mapping[int, int]) -> Statement:
        said = _repositioned(renumbered(statement, self.rows), places)
        return said if isinstance(said, Retract) else Within(self.id, said)


def positions_within(log: Log, id_: int) -> list[int]:
    """Of what was said inside a group or one that it took in, and of the retractions of that."""
    merged, found = log.decisions.merged, dict[int, None]()
    for at, x in enumerate(log.statements):
        if isinstance(x, Within):
            if merged.get(x.group, x.group) == id_:
                found[at] = None
        elif isinstance(x, Retract) and any(earlier in found for earlier in x.positions):
            found[at] = None
    return list(found)


def part_of(whole: Analysis, id_: int) -> Part:
    """A new part compares its rows as the whole does, but finds its own sizes."""
    settings = replace(whole.settings, s=None, m=None, pair_fraction=None, clusters=None)
    fresh = Part(id_, settings, Roster(last_id=id_ * IDS))
    return next((part for part in whole.parts if part.id == id_), fresh)


def with_part(whole: Analysis, part: Part) -> Analysis:
    by_id = {each.id: each for each in (*whole.parts, part)}
    return replace(whole, parts=tuple(by_id.values()))


def _repositioned(statement: Statement, places: Mapping[int, int]) -> Statement:
    def moved(positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(places[at] for at in positions if at in places)

    if isinstance(statement, Retract):
        return replace(statement, positions=moved(statement.positions))
    if isinstance(statement, Regrouping):
        return replace(statement, supersedes=moved(statement.supersedes))
    return statement
