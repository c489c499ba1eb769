"""What people can say. A statement is never rewritten: a later one retracts or supersedes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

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
class Switch(Said):
    """Whether all that a colleague has said on this level counts, and all that they will say."""

    colleague: str
    on: bool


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


@dataclass(frozen=True)
class Divide(Said):
    """The group has subgroups, or no longer has any."""

    group: Seen
    divided: bool = True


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


@dataclass(frozen=True)
class Share:
    group: Seen
    """Any members become anchors of the group, if that is kept."""
    rows: RowSet


@dataclass(frozen=True)
class Regroup(Regrouping):
    """These rows are in these groups until the next answer. A tentative group stays tentative.

    Any other row of a cluster that this breaks up goes to the group that it resembles.
    """

    shares: tuple[Share, ...]

    @property
    def rows(self) -> RowSet:
        return reduce(or_, (share.rows for share in self.shares), RowSet())


@dataclass(frozen=True)
class Add(Said):
    """Rows were added from a file. It decides nothing, but holds all rows until the next answer."""

    source: str
    size: int
    shares: tuple[Share, ...]
    """The earlier rows as they stood, and the new ones where the model put them."""
    unfamiliar: RowSet = RowSet()
    proposed: tuple[RowSet, ...] = ()
    """Unfamiliar rows that make tentative groups instead. Each waits for its own questions."""


ASKED_OF_PROPOSAL = 3

Correction = (
    Found
    | Rename
    | Recolour
    | Lock
    | Unlock
    | Divide
    | Merge
    | Place
    | Exclude
    | SetAside
    | Regroup
    | Add
)


@dataclass(frozen=True)
class Pin(Said):
    """These rows are examples for the report, or no longer are. It corrects nothing."""

    rows: RowSet
    pinned: bool = True


@dataclass(frozen=True)
class Within:
    """Said inside a group, of its subgroups. Rows and positions are those of the whole."""

    group: int
    statement: "Statement"
    """Neither a `Within` nor a `Retract`, which reaches whatever level it names."""

    @property
    def origin(self) -> Origin:
        return self.statement.origin

    @property
    def author(self) -> str:
        return self.statement.author


Statement = Reply | Correction | Pin | Retract | Switch | Within


def bare(statement: Statement) -> Statement:
    """What was said, on whichever level."""
    return statement.statement if isinstance(statement, Within) else statement


def level(statement: Statement) -> int | None:
    """The id of the group that it was said inside, if any."""
    return statement.group if isinstance(statement, Within) else None


def own_level(act: Sequence[Statement]) -> list[Statement]:
    return [statement for statement in act if not isinstance(statement, Within)]


def is_given(statement: Statement) -> bool:
    """Whether it is a tag or a name known in advance, and so corrects nothing that was shown."""
    return isinstance(statement, Found | Place) and statement.origin == "imported"


def is_sweep(act: Sequence[Statement]) -> bool:
    """A sweep that rejects nothing is just a move."""
    return isinstance(act[0], Exclude) and act[0].followed


def spoken_of(correction: Correction) -> tuple[Seen, ...]:
    """The groups that a correction makes kept."""
    if isinstance(correction, SetAside | Regroup | Add):
        return ()
    return (correction.group, *(correction.others if isinstance(correction, Merge) else ()))


def emptied(correction: Correction) -> int:
    """How many groups it took every row from."""
    return sum(not seen.members for seen in getattr(correction, "left", ()))


ACTS: dict[type, str] = {
    Add: "addition of rows",
    Divide: "change of subgroups",
    Regroup: "regrouping",
    Merge: "merge",
    Place: "move",
    Exclude: "removal",
    SetAside: "setting aside",
    Found: "new group",
    Rename: "renaming",
    Recolour: "change of colour",
    Lock: "locking",
    Unlock: "unlocking",
    Pin: "change of pins",
    Retract: "retraction",
    Switch: "switching of a colleague",
}
"""An act of several statements goes by the first of them in this list."""


def act_name(statements: Sequence[Statement]) -> str:
    statements = list(map(bare, statements))
    kinds = set(map(type, statements))
    if is_given(statements[0]):
        return "tags" if Place in kinds else "group names"
    if isinstance(statements[-1], Reply):
        replies = sum(isinstance(statement, Reply) for statement in statements)
        return f"{replies:,} answers" if replies > 1 else "answer"
    if is_sweep(statements):
        return "sweep"
    return next(name for kind, name in ACTS.items() if kind in kinds)
