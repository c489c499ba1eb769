"""What the corrections so far decide: the kept groups, and the rows that must be in or out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.statements import Correction, Seen, spoken_of
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import NO_GROUP, KeptGroup, Placements
from tpc_gui.core.rowset import RowSet

ANCHORS = 6


@dataclass(frozen=True)
class Identity:
    seen: Seen
    """As it stood when it was first spoken of."""
    name: str = ""
    colour: str | None = None
    """One that a person chose."""


@dataclass(frozen=True, eq=False)
class Decisions:
    identities: Mapping[int, Identity] = field(default_factory=dict)
    """By id. Groups that were merged away stay, so that their ids and numbers are not reused."""
    kept: Mapping[int, KeptGroup] = field(default_factory=dict)
    merged: Mapping[int, int] = field(default_factory=dict)
    """For a group that was merged away, the one that it is part of now."""
    aside: RowSet = RowSet()
    superseded: frozenset[int] = frozenset()
    """Positions among the answers."""
    divided: frozenset[int] = frozenset()
    """The groups that have subgroups."""
    growth: int = 0
    """The groups founded, less those with rows that were merged away or emptied."""

    @cached_property
    def placements(self) -> Placements:
        return Placements(tuple(self.kept.values()), self.aside, self.superseded)

    def heir(self, group: Seen) -> int:
        return self.merged.get(group.id, group.id)

    def corrected(self, correction: Correction, superseded: frozenset[int]) -> "Decisions":
        """`superseded` holds the correction's own, as positions among the answers."""
        if isinstance(correction, said.Add):
            return self
        growth = self.growth - said.emptied(correction)
        now = replace(self, superseded=self.superseded | superseded, growth=growth)
        if isinstance(correction, said.Regroup):
            return reduce(Decisions._sharing, correction.shares, now)
        if isinstance(correction, said.Place | said.SetAside):
            now = now._taking(correction.rows)
        for seen in spoken_of(correction):
            now = now._keeping(seen)
        for seen in getattr(correction, "left", ()):
            now = now._keeping(seen) if now.heir(seen) in now.kept else now
        if isinstance(correction, said.SetAside):
            return replace(now, aside=now.aside | correction.rows)
        group = now.kept[now.heir(correction.group)]
        match correction:
            case said.Found(name=name):
                # A group known in advance is one of those that a fixed number already counts.
                growth = now.growth + (not said.is_given(correction))
                return replace(now._called(group, name=name), growth=growth)
            case said.Rename(name=name):
                return now._called(group, name=name)
            case said.Recolour(colour=colour):
                return now._called(group, colour=colour)
            case said.Lock(rows=rows):
                anchors = tuple(row for row in group.anchors if row in rows)
                placed = group.placed - (group.placed - rows)
                locked = KeptGroup(group.id, anchors, placed, group.barred - rows, rows)
                return now._taking(rows)._with(locked)
            case said.Unlock():
                anchors = tuple(row for row in group.examples if row not in group.placed)
                return now._with(replace(group, anchors=anchors, locked=None))
            case said.Divide(divided=divided):
                return replace(
                    now, divided=now.divided | {group.id} if divided else now.divided - {group.id}
                )
            case said.Merge():
                return now._merging(group, correction)
            case said.Place():
                return now._placing(group, correction)
            case said.Exclude(rows=rows):
                return now._with(replace(_without(group, rows), barred=group.barred | rows))

    def answered(self, answer: Answer) -> "Decisions":
        """A person's word on a row outweighs its having merely stood for a group, or outside it."""
        if answer.same is None or self._yielding.isdisjoint(answer.pair):
            return self
        homes = dict(zip(answer.pair, self.placements.homes(np.array(answer.pair)), strict=True))
        first, second = homes.values()
        for row, home in zip(answer.pair, (second, first), strict=True):
            if answer.same and home and row in self.kept[home].barred and not homes[row]:
                group = self.kept[home]
                return self._with(replace(group, barred=group.barred - RowSet.of([row])))
        if NO_GROUP in (first, second) or answer.same == (first == second):
            return self
        loose = [
            (group.anchors.index(row), row)
            for row, group in ((row, self.kept[home]) for row, home in homes.items())
            if row in group.anchors and len(group.rows) > 1 and group.locked is None
        ]
        return self._taking(RowSet.of([max(loose)[1]])) if loose else self

    @cached_property
    def _yielding(self) -> frozenset[int]:
        rows = ((*group.anchors, *group.barred.array.tolist()) for group in self.kept.values())
        return frozenset().union(*rows)

    def _with(self, group: KeptGroup) -> "Decisions":
        return replace(self, kept={**self.kept, group.id: group})

    def _called(self, group: KeptGroup, **changes: Any) -> "Decisions":
        identity = replace(self.identities[group.id], **changes)
        return replace(self, identities={**self.identities, group.id: identity})

    def _taking(self, rows: RowSet) -> "Decisions":
        """These rows are no longer certain to be anywhere."""
        kept = {id_: _without(group, rows) for id_, group in self.kept.items()}
        return replace(self, kept=kept, aside=self.aside - rows)

    def _sharing(self, share: said.Share) -> "Decisions":
        if (group := self.kept.get(self.heir(share.group))) is None:
            return self
        now = self._taking(share.rows - group.rows)
        locked = group.locked and group.locked | share.rows
        now = now._with(replace(group, barred=group.barred - share.rows, locked=locked))
        return now._keeping(share.group, len(share.group.members))

    def _keeping(self, seen: Seen, most: int = ANCHORS) -> "Decisions":
        """The group is kept, and those of its members that are still free make up its anchors."""
        group = self.kept.get(self.heir(seen), KeptGroup(seen.id))
        members = np.array(seen.members, np.intp)
        taken = (self.placements.homes(members) != NO_GROUP) | self.aside.holds(members)
        if group.locked:
            taken = ~group.locked.holds(members) | np.isin(members, group.examples)
        free = members[~taken & ~group.barred.holds(members)].tolist()
        room = max(most - len(group.anchors) - len(group.placed), 0)
        anchors = (*group.anchors, *free[:room])
        identities = {seen.id: Identity(seen), **self.identities}
        return replace(self, identities=identities)._with(replace(group, anchors=anchors))

    def _merging(self, group: KeptGroup, merge: said.Merge) -> "Decisions":
        """The union bears the first name that any of the groups has, and is not locked."""
        gone = [id_ for id_ in dict.fromkeys(map(self.heir, merge.others)) if id_ != group.id]
        union = replace(group, locked=None)
        for other in map(self.kept.__getitem__, gone):
            anchors, placed = union.anchors + other.anchors, union.placed | other.placed
            union = KeptGroup(group.id, anchors, placed, union.barred | other.barred)
        union = replace(union, barred=union.barred - merge.admitted - union.rows)
        filled = sum(bool(self.kept[id_].rows) for id_ in (group.id, *gone))
        names = (self.identities[id_].name for id_ in (group.id, *gone))
        heirs = {old: group.id if heir in gone else heir for old, heir in self.merged.items()}
        return replace(
            self._called(group, name=next(filter(None, names), "")),
            kept={id_: x for id_, x in {**self.kept, group.id: union}.items() if id_ not in gone},
            merged=heirs | dict.fromkeys(gone, group.id),
            divided=frozenset(group.id if id_ in gone else id_ for id_ in self.divided),
            growth=self.growth - max(filled - 1, 0),
        )

    def _placing(self, group: KeptGroup, place: said.Place) -> "Decisions":
        rows, barred = place.rows, group.barred
        if not place.group.size:
            # Nothing else keeps a new group from swallowing the tentative ones that it came from.
            sources = (seen for seen in place.left if self.heir(seen) not in self.kept)
            barred |= RowSet.of(row for seen in sources for row in seen.members)
        locked = None if group.locked is None else group.locked | rows
        anchors = _without(group, rows).anchors
        return self._with(KeptGroup(group.id, anchors, group.placed | rows, barred - rows, locked))


def _without(group: KeptGroup, rows: RowSet) -> KeptGroup:
    if not rows.holds(group.rows.array).any():
        return group
    return replace(
        group,
        anchors=tuple(row for row in group.anchors if row not in rows),
        placed=group.placed - rows,
        locked=None if group.locked is None else group.locked - rows,
    )
