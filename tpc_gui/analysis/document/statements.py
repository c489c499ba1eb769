"""What people can say. A statement is never rewritten: a later one retracts or supersedes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tpc_gui.core.answers import Origin
from tpc_gui.core.picks import Reply
from tpc_gui.core.rowset import Row, RowSet

ABSENT = -1
"""In a reply, a row that the data no longer has. Other statements just lack such rows."""


@dataclass(frozen=True)
class Seen:
    """A group as it stood on the screen, and the rows to know it by."""

    id: int
    members: tuple[Row, ...] = ()
    size: int = 0
    number: int | None = None
    colour: str | None = None
    """As "#rrggbb". This and the number are None if the group was never shown."""
    parent: int | None = None


@dataclass(frozen=True, kw_only=True)
class Said:
    origin: Origin = "person"
    author: str = ""
    """Blank for whoever works on the project itself."""


@dataclass(frozen=True)
class Retract(Said):
    """These earlier statements, given by their positions in the log, no longer count."""

    positions: tuple[int, ...]


@dataclass(frozen=True)
class Found(Said):
    """There is one more group."""

    group: Seen
    name: str = ""


@dataclass(frozen=True)
class Rename(Said):
    group: Seen
    name: str


@dataclass(frozen=True)
class Recolour(Said):
    group: Seen
    colour: str


@dataclass(frozen=True)
class Lock(Said):
    """The group is exactly these rows."""

    group: Seen
    rows: RowSet


@dataclass(frozen=True)
class Unlock(Said):
    group: Seen


@dataclass(frozen=True, kw_only=True)
class Regrouping(Said):
    """A statement that moves rows."""

    supersedes: tuple[int, ...] = ()
    """Positions in the log of the answers that it went against."""


@dataclass(frozen=True)
class Merge(Regrouping):
    group: Seen
    others: tuple[Seen, ...]
    """They become part of `group`."""
    admitted: RowSet = RowSet()
    """Rows of one of these groups that had been excluded from another."""


@dataclass(frozen=True)
class Place(Regrouping):
    group: Seen
    rows: RowSet
    left: tuple[Seen, ...] = ()
    """The groups that the rows left, each known by rows that stayed."""
    source: str = ""
    """For tags, the name of the file or column that held them."""


@dataclass(frozen=True)
class Exclude(Regrouping):
    group: Seen
    """Known by rows that stayed."""
    rows: RowSet
    followed: bool = False
    """Whether members that are like these rows leave with them."""


@dataclass(frozen=True)
class SetAside(Regrouping):
    """These rows belong to no group, and are not to be asked about."""

    rows: RowSet
    left: tuple[Seen, ...] = ()


Correction = Found | Rename | Recolour | Lock | Unlock | Merge | Place | Exclude | SetAside
Statement = Reply | Correction | Retract


def is_given(statement: Statement) -> bool:
    """Whether it is a tag or a name known in advance, and so corrects nothing that was shown."""
    return isinstance(statement, Found | Place) and statement.origin == "imported"


def is_sweep(act: Sequence[Statement]) -> bool:
    """A sweep that rejects nothing is just a move."""
    return isinstance(act[0], Exclude) and act[0].followed


def spoken_of(correction: Correction) -> tuple[Seen, ...]:
    """The groups that a correction makes kept."""
    if isinstance(correction, SetAside):
        return ()
    return (correction.group, *(correction.others if isinstance(correction, Merge) else ()))


def emptied(correction: Correction) -> int:
    """How many groups it took every row from."""
    return sum(not seen.members for seen in getattr(correction, "left", ()))


ACTS: dict[type, str] = {
    Merge: "merge",
    Place: "move",
    Exclude: "removal",
    SetAside: "setting aside",
    Found: "new group",
    Rename: "renaming",
    Recolour: "change of colour",
    Lock: "locking",
    Unlock: "unlocking",
    Retract: "retraction",
}
"""An act of several statements goes by the first of them in this list."""


def act_name(statements: Sequence[Statement]) -> str:
    kinds = set(map(type, statements))
    if is_given(statements[0]):
        return "tags" if Place in kinds else "group names"
    if isinstance(statements[-1], Reply):
        replies = sum(isinstance(statement, Reply) for statement in statements)
        return f"{replies:,} answers" if replies > 1 else "answer"
    if is_sweep(statements):
        return "sweep"
    return next(name for kind, name in ACTS.items() if kind in kinds)
