"""The rows that the evidence mentions, and the answers as a signed graph on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tpc_gui.core.answers import Answer, Pair, ordered
from tpc_gui.core.evidence import NO_GROUP, Placements
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.picks import NONE_OF_THESE, Pick, Reply, is_firm, stated

ANSWERED, PICKED, PASSED_OVER = 1, 2, 3
"""How a pair came to be spoken of. The kind is negative if the rows are said to differ."""


@dataclass(frozen=True, eq=False)
class Constraints:
    """Its rows, the members, are numbered by first mention, after the mere examples."""

    members: dict[int, int] = field(default_factory=dict)
    """From a row to its number."""
    said: np.ndarray = field(default_factory=lambda: np.empty((4, 0), np.intp))
    """A column for each pair that a reply speaks of: two members, a kind, the reply's position."""
    placements: Placements = Placements()
    examples: int = 0
    """The number of members that no answer had mentioned at the last placements."""
    count: int = 0
    """The number of replies, "not sure" included."""
    asked: frozenset[Pair] = frozenset()
    unsure: tuple[Pair, ...] = ()
    skipped: frozenset[int] = frozenset()
    """Rows that a "not sure" was about, which are left in peace."""
    weights: np.ndarray = field(default_factory=lambda: np.empty(0))
    """That of each reply, by its position."""

    def extended(self, replies: Sequence[Reply]) -> "Constraints":
        members, said = dict(self.members), list[tuple[int, ...]]()
        for position, reply in enumerate(replies, self.count):
            kind = PICKED if isinstance(reply, Pick) else ANSWERED
            for a, b, same, *_ in stated(reply):
                if same is not None and a != b:
                    ends = [members.setdefault(row, len(members)) for row in (a, b)]
                    said.append((*ends, kind if same else -kind, position))
            if isinstance(reply, Pick):
                weak = [(b, PASSED_OVER) for _, b, *_ in reply.passed_over()]
                for row, kind in (*weak, *((row, PICKED) for row in self._left(reply))):
                    if row != reply.row and row in members and reply.row in members:
                        said.append((members[reply.row], members[row], -kind, position))
        joined = np.hstack([self.said, np.array(said, np.intp).reshape(-1, 4).T])
        unsure = [reply for reply in replies if not is_firm(reply)]
        skipped = _less_known([x.pair for x in unsure if isinstance(x, Answer)], members, joined)
        return replace(
            self,
            members=members,
            said=joined,
            count=self.count + len(replies),
            weights=np.append(self.weights, [reply.weight for reply in replies]),
            asked=self.asked.union(*map(_shown, replies)),
            unsure=self.unsure + tuple(pair for reply in unsure for pair in _shown(reply)[:1]),
            skipped=self.skipped | skipped | {x.row for x in unsure if isinstance(x, Pick)},
        )

    def _left(self, pick: Pick) -> list[int]:
        """An example of the row's own chain, if the pick saw that and chose another group.

        This is a change of mind, and must not join the two groups.
        """
        if pick.row not in self.members or pick.choice in (None, NONE_OF_THESE):
            return []
        own = self.chains[self.members[pick.row]]
        others = (rows[0] for at, rows in enumerate(pick.groups) if rows and at != pick.choice)
        known = (row for row in others if row in self.members)
        return [row for row in known if self.chains[self.members[row]] == own][:1]

    def placed(self, placements: Placements) -> "Constraints":
        """With their examples, and without the links that they supersede."""
        said = self.said[:, ~np.isin(self.said[3], list(placements.superseded))]
        linked = np.isin(np.arange(self.m), said[:2])
        # A row whose partner was moved away still says something of where its own group lies.
        stay = linked | (np.arange(self.m) >= self.examples) & ~placements.aside.holds(self.rows)
        answered = dict.fromkeys(self.rows[stay].tolist())
        examples = [row for row in dict.fromkeys(placements.examples) if row not in answered]
        members = {row: member for member, row in enumerate([*examples, *answered])}
        said[:2] = (len(examples) + np.cumsum(stay) - 1)[said[:2]]
        return replace(
            self, members=members, said=said, placements=placements, examples=len(examples)
        )

    def linked(self, links: np.ndarray) -> "Constraints":
        """As if these links had been answered too."""
        said = np.vstack([links[:2], ANSWERED * links[2], np.full_like(links[2], self.count)])
        return replace(self, said=np.hstack([self.said, said]), weights=np.append(self.weights, 1))

    def among(self, rows: np.ndarray) -> "Constraints":
        """Those between some of the members, which are numbered in the order given."""
        if np.array_equal(rows, self.rows):
            return self
        ends = self.numbers_among(rows)[self.said[:2]]
        said = np.vstack([ends, self.said[2:]])[:, (ends >= 0).all(axis=0)]
        dropped = np.count_nonzero(np.bincount(self.said[3])) - len(np.unique(said[3]))
        members = {row: member for member, row in enumerate(rows.tolist())}
        return replace(self, members=members, said=said, count=self.count - int(dropped))

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        return np.array([self.members[row] for row in rows.tolist()], np.intp)

    def numbers_among(self, rows: np.ndarray) -> np.ndarray:
        """Each member's place in `rows`, or −1."""
        places = np.full(self.m, -1)
        places[self.numbers(rows)] = np.arange(len(rows))
        return places

    def links_beyond(self, rows: np.ndarray) -> np.ndarray:
        """Those that do not lie between two of these rows."""
        return self.links[:, self.beyond(rows)]

    def beyond(self, rows: np.ndarray) -> np.ndarray:
        return (self.numbers_among(rows)[self.links[:2]] < 0).any(axis=0)

    def implies(self, a: int, b: int) -> bool:
        """Whether the answers settle this pair of rows, by logic alone."""
        if a not in self.members or b not in self.members:
            return False
        ours, theirs = self.chains[[self.members[a], self.members[b]]]
        member, other = self.chains[self.both_ways[:2]]
        return bool(ours == theirs or ((member == ours) & (other == theirs)).any())

    def tied_to(self, rows: np.ndarray) -> np.ndarray:
        """The rows whose relation to one of these follows from the answers, and these too."""
        reached = np.isin(self.chains, self.chains[self.numbers(rows)])
        member, other, _ = self.both_ways
        return self.rows[reached | np.isin(self.chains, self.chains[other[reached[member]]])]

    @cached_property
    def links(self) -> np.ndarray:
        """A column for each firm pair: two members, then +1 (must-link) or −1 (cannot-link)."""
        first, second, kind = self.said[:3, self.said[2] != -PASSED_OVER]
        return np.array([first, second, np.sign(kind)])

    @property
    def link_weights(self) -> np.ndarray:
        return self.weights[self.said[3, self.said[2] != -PASSED_OVER]]

    @cached_property
    def votes(self) -> sparse.csr_array:
        """Between members, what speaks for one group less what speaks against it, in answers."""
        first, second, kind, position = self.said
        worth = np.array([0, 1, TUNING.pick_weight, TUNING.passed_over_weight])
        weights = np.tile(np.sign(kind) * worth[np.abs(kind)] * self.weights[position], 2)
        ends = (np.concatenate([first, second]), np.concatenate([second, first]))
        return sparse.csr_array((weights, ends), (self.m, self.m))

    @property
    def m(self) -> int:
        return len(self.members)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.fromiter(self.members, np.intp, self.m)

    @cached_property
    def homes(self) -> np.ndarray:
        """For each member, the id of the kept group that it is certainly in, or `NO_GROUP`."""
        return self.placements.homes(self.rows)

    @cached_property
    def chains(self) -> np.ndarray:
        """For each member, the first of its chain: rows joined by must-links or by a home."""
        homed = np.flatnonzero(self.homes != NO_GROUP)
        _, firsts, homes = np.unique(self.homes[homed], return_index=True, return_inverse=True)
        ends = np.hstack([self.links[:2, self.links[2] > 0], [homed, homed[firsts[homes]]]])
        graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (self.m, self.m))
        components = connected_components(graph, directed=False)[1]
        return np.unique(components, return_index=True)[1][components]

    @property
    def answered(self) -> int:
        """The number of members that answers brought in."""
        return self.m - self.examples

    @property
    def redundant(self) -> bool:
        """Whether there are far more answers to a member than guided questions come to."""
        return self.count > max(200, 5 * self.m)

    @property
    def skipped_rows(self) -> np.ndarray:
        return np.fromiter(self.skipped, np.intp, len(self.skipped))

    @cached_property
    def both_ways(self) -> np.ndarray:
        """The links, each also reversed."""
        return np.hstack([self.links, self.links[[1, 0, 2]]])

    @cached_property
    def consistent(self) -> bool:
        homed = self.homes != NO_GROUP
        apart = len(np.unique(self.chains[homed])) == len(np.unique(self.homes[homed]))
        return apart and not self.violated(self.chains).any()

    @cached_property
    def picks(self) -> np.ndarray:
        """For each member, how many picks were about it."""
        asked = np.unique(self.said[[0, 3]][:, np.abs(self.said[2]) == PICKED], axis=1)[0]
        return np.bincount(asked, minlength=self.m)

    @cached_property
    def unsure_counts(self) -> Counter[int]:
        return Counter(row for pair in self.unsure for row in pair)

    def violated(self, groups: np.ndarray) -> np.ndarray:
        """Which links this grouping of the members goes against."""
        first, second, sign = self.links
        return (groups[first] == groups[second]) != (sign > 0)

    def net(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The "same" answers less the "different" ones, between the parts of two groupings."""
        height, width, votes = left.max() + 1, right.max() + 1, self.votes
        cells = np.repeat(left, np.diff(votes.indptr)) * width + right[votes.indices]
        return np.bincount(cells, votes.data, height * width).reshape(height, width)


def _shown(reply: Reply) -> list[Pair]:
    if isinstance(reply, Answer):
        return [reply.pair]
    return [ordered(reply.row, rows[0]) for rows in reply.groups if rows]


def _less_known(pairs: list[Pair], members: dict[int, int], links: np.ndarray) -> set[int]:
    """Of each pair, the row with fewer firm answers; both if they have as many."""
    rows = set()
    for pair in pairs:
        known = [np.count_nonzero(links[:2] == members.get(row, -1)) for row in pair]
        rows |= {row for row, count in zip(pair, known, strict=True) if count == min(known)}
    return rows
