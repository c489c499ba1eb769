"""The question "which of these groups is this row in?", and its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeGuard

from tpc_gui.core.answers import Answer, Origin
from tpc_gui.core.rowset import Row

MOST_CHOICES = 6
MOST_EXAMPLES = 3
NONE_OF_THESE = -1

Examples = tuple[Row, ...]
"""Rows that show a group, the firmest first."""


@dataclass(frozen=True)
class Foretold:
    """What the clusters said of a row that was drawn at random to check them."""

    choice: int
    """The position of the row's own group."""
    edition: int
    """That of the clusters, by which to tell that they have changed since."""


@dataclass(frozen=True)
class Choices:
    row: int
    groups: tuple[Examples, ...]
    """The likeliest first, except in a check."""
    peers: Examples = ()
    """More rows of the row's own group, if the question is whether that is one of these."""
    foretold: Foretold | None = None

    def picked(self, choice: int | None, origin: Origin = "person") -> "Pick":
        return Pick(self.row, self.groups, choice, origin, foretold=self.foretold)


@dataclass(frozen=True)
class Pick:
    row: Row
    groups: tuple[Examples, ...]
    choice: int | None
    """A position among the groups, `NONE_OF_THESE`, or None for "not sure"."""
    origin: Origin = "person"
    author: str = ""
    foretold: Foretold | None = None
    """Only for a pick of a check."""
    weight: float = 1.0
    """As that of an `Answer`."""

    @property
    def options(self) -> range:
        return range(NONE_OF_THESE, len(self.groups))

    def firm(self) -> list[Answer]:
        """What it says of the row and each group's first example."""
        if self.choice is None:
            return []
        if self.choice == NONE_OF_THESE:
            return self._against(self.groups, False)
        return self._against(self.groups[self.choice : self.choice + 1], True)

    def passed_over(self) -> list[Answer]:
        """What it only suggests: a person may overlook an earlier group that would also fit."""
        return self._against(self.groups[: max(self.choice or 0, 0)], False)

    def _against(self, groups: tuple[Examples, ...], same: bool) -> list[Answer]:
        said = same, self.origin, self.author, self.weight
        return [Answer(self.row, rows[0], *said) for rows in groups if rows]


Chooser = Callable[[Choices], Pick]
Reply = Answer | Pick
"""A person's reply to one question, of either sort."""


def stated(reply: Reply) -> list[Answer]:
    return [reply] if isinstance(reply, Answer) else reply.firm()


def asked_about(reply: Reply) -> tuple[int, ...]:
    return reply.pair if isinstance(reply, Answer) else (reply.row,)


def is_check(reply: Reply) -> TypeGuard[Pick]:
    return isinstance(reply, Pick) and reply.foretold is not None


def is_surprise(pick: Pick) -> bool:
    """Whether a check found the row to be in the wrong group."""
    return pick.foretold is not None and pick.choice not in (None, pick.foretold.choice)


def is_firm(reply: Reply) -> bool:
    return (reply.same if isinstance(reply, Answer) else reply.choice) is not None
