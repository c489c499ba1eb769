"""Acts in words: what was said, and what it did to the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.statements import Seen, Statement
from tpc_gui.core.picks import Reply
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.wording import count, first_few, quote

NAMED = 3


@dataclass(frozen=True)
class Effect:
    text: str
    moved: RowSet
    """The rows that the act spoke of, and that changed their group."""
    followed: RowSet
    """The other rows that did."""


def narrated(log: Log) -> Iterator[tuple[int, str]]:
    """For each act but mere answers, its last position and words, with the names of the time."""
    names: dict[int, str] = {}
    for start, stop in zip(log.steps, (*log.steps[1:], len(log.statements)), strict=False):
        act = said.own_level(log.statements[start:stop])
        if act and (not isinstance(act[-1], Reply) or isinstance(act[0], said.Correction)):
            yield stop - 1, _in_words(act, names)


def rows_of(act: Sequence[Statement]) -> RowSet:
    """The rows that an act names, or else those that stood for its groups."""
    if isinstance(add := act[-1], said.Add):
        return add.unfamiliar
    rows = reduce(or_, (getattr(statement, "rows", RowSet()) for statement in act))
    return rows or RowSet.of(row for seen in _groups(act) for row in seen.members)


def effect(log: Log, before: Groups, after: Groups) -> Effect:
    """Of the last act."""
    act, (*_, (_, text)) = said.own_level(log.statements[log.steps[-1] :]), narrated(log)
    changed = RowSet.of(before.by_row() != after.by_row())
    leads = isinstance(act[-1], said.Place) or said.is_sweep(act)
    followed = changed - rows_of(act) if leads else RowSet()
    moved = changed - followed
    if leads:
        text += f": {len(moved):,} moved, {len(followed):,} followed"
    elif isinstance(act[0], said.Merge):
        text += f": {count(len(moved), 'row')} joined it"
    elif isinstance(act[0], said.Exclude):
        clusters, sizes = np.unique(after.clustering.labels[moved.array], return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        places = [f"{sizes[at]:,} to {after.name_of(clusters[at])}" for at in order]
        text += f": {first_few(places, NAMED)}"
    return Effect(f"{text}.", moved, followed)


def _groups(act: Sequence[Statement]) -> list[Seen]:
    corrections = (x for x in act if isinstance(x, said.Correction))
    return [seen for correction in corrections for seen in said.spoken_of(correction)]


def _in_words(act: Sequence[Statement], names: dict[int, str]) -> str:
    """It also brings `names` up to date."""

    def title(seen: Seen) -> str:
        number = f"Group {seen.number}" if seen.number else "a group"
        return quote(names[seen.id]) if names.get(seen.id) else number

    def titles(groups: Sequence[Seen]) -> str:
        return first_few([title(seen) for seen in groups], NAMED)

    first, rows = act[0], count(len(rows_of(act)), "row")
    groups = _groups(act)
    if said.is_given(first):
        names.update((x.group.id, x.name) for x in act if isinstance(x, said.Found))
        if not isinstance(act[-1], said.Place):
            return f"Added {count(len(act), 'group name')}: {titles(groups)}"
        tags, tagged = count(len(rows_of(act)), "tag"), len({seen.id for seen in groups})
        return f"Took {tags} for {count(tagged, 'group')} from {quote(act[-1].source)}"
    if said.is_sweep(act):
        out = len(rows_of(act[:1]))
        return f"Swept {titles(groups[:1])}, with {len(rows_of(act)) - out:,} in and {out:,} out"
    match act:
        case [said.Add(source=source, size=size, unfamiliar=unfamiliar)]:
            text = f"Added {count(size, 'row')} from {quote(source)}"
            return f"{text}, {len(unfamiliar):,} unfamiliar" if unfamiliar else text
        case [*founded, said.Regroup(shares=shares)]:
            names.update(
                (x.group.id, x.name) for x in founded if isinstance(x, said.Found | said.Rename)
            )
            if founded and isinstance(founded[-1], said.Found):
                own = next(x.rows for x in shares if x.group.id == founded[-1].group.id)
                return (
                    f"Made {title(founded[-1].group)} a group here, with {count(len(own), 'row')}"
                )
            return f"Kept {rows} in their groups"
        case [said.Regroup(), *rest]:
            return _in_words(rest, names)
        case [said.Divide(), said.Merge() as merge, *_]:
            return f"Put {titles(merge.others)} under {title(merge.group)}"
        case [*_, said.Divide(group=group, divided=divided)]:
            return (
                f"Split {title(group)}" if divided else f"Removed the subgroups of {title(group)}"
            )
    match first:
        case said.Found():
            names[first.group.id] = first.name
            return f"Put {rows} in a new group, {title(first.group)}"
        case said.Rename():
            verb, to = ("Renamed", " to") if names.get(first.group.id) else ("Named", "")
            text = f"{verb} {title(first.group)}{to} {quote(first.name)}"
            text = text if first.name else f"Took the name off {title(first.group)}"
            names[first.group.id] = first.name
            return text
        case said.Merge():
            text = f"Merged {titles(first.others)} into {title(first.group)}"
            given = (names.get(seen.id, "") for seen in said.spoken_of(first))
            names[first.group.id] = next(filter(None, given), "")
            return text
        case said.Recolour():
            return f"Changed the colour of {titles(groups)}"
        case said.Lock():
            return f"Locked {titles(groups)}, with {rows}"
        case said.Unlock():
            return f"Unlocked {titles(groups)}"
        case said.Place():
            return f"Put {rows} in {titles(groups)}"
        case said.Exclude():
            return f"Removed {rows} from {titles(groups)}"
        case said.SetAside():
            return f"Set {rows} aside"
        case said.Pin():
            return f"Pinned {rows} for the report" if first.pinned else f"Unpinned {rows}"
        case said.Switch():
            return f"Switched {quote(first.colleague)} {'on' if first.on else 'off'}"
    assert isinstance(first, said.Retract)
    return f"Took back {count(len(first.positions), 'statement')}"
