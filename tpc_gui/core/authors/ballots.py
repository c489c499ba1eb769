"""The replies of different people to one question."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import NONE_OF_THESE, Examples, Reply, is_firm, stated

OWNER = ""
"""The author of what is said in the project itself."""


@dataclass(eq=False)
class Ballot:
    """A question that a colleague has answered. Replies are given by their positions."""

    first: Reply
    positions: list[int] = field(default_factory=list)
    votes: dict[str, int] = field(default_factory=dict)
    """Each author's last word."""
    ruling: int | None = None
    """The owner's, if it came after a colleague's. It is taken to be right."""

    @property
    def groups(self) -> list[Examples]:
        """Those of a pick, in one order for all its authors."""
        return [] if isinstance(self.first, Answer) else [x for x in self.first.groups if x]

    @property
    def options(self) -> int:
        return 2 if isinstance(self.first, Answer) else len(self.groups) + 1

    def option(self, reply: Reply) -> int:
        """The last is "different", or "none of these"."""
        if isinstance(reply, Answer):
            return int(not reply.same)
        chosen = answer_to(reply)
        among = (at for at, rows in enumerate(self.groups) if frozenset(rows) == chosen)
        return next(among, len(self.groups))


def question_of(reply: Reply) -> Hashable:
    """Equal for two replies to one question, in whatever order it showed its rows."""
    if isinstance(reply, Answer):
        return reply.pair
    return reply.row, frozenset(frozenset(rows) for rows in reply.groups if rows)


def answer_to(reply: Reply) -> Hashable:
    """Equal for two replies to one question, if they agree."""
    if isinstance(reply, Answer):
        return reply.same
    chosen = reply.choice
    return chosen if chosen in (None, NONE_OF_THESE) else frozenset(reply.groups[chosen or 0])


def word_of(reply: Reply) -> Hashable:
    """Equal for two replies in which one person says the same."""
    return reply.author, question_of(reply), answer_to(reply)


def ballots(replies: Sequence[Reply]) -> list[Ballot]:
    """In the order in which their questions first come."""
    found: dict[Hashable, Ballot] = {}
    for position, reply in enumerate(replies):
        if not (is_firm(reply) and stated(reply)):
            continue
        ballot = found.setdefault(question_of(reply), Ballot(reply))
        ballot.positions.append(position)
        if reply.author == OWNER and ballot.votes.keys() - {OWNER}:
            ballot.ruling = position
        else:
            ballot.votes[reply.author] = position
    return [ballot for ballot in found.values() if ballot.votes.keys() - {OWNER}]
