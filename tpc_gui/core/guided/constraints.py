"""The rows that the evidence mentions, and the answers as a signed graph on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.evidence import NO_GROUP, Placements


@dataclass(frozen=True, eq=False)
class Constraints:
    """The sample's members are numbered in the order of first mention, after the mere examples."""

    members: dict[int, int] = field(default_factory=dict)
    """From a row to its number in the sample."""
    links: np.ndarray = field(default_factory=lambda: np.empty((3, 0), np.intp))
    """A column for each firm answer: two members, then +1 (must-link) or −1 (cannot-link)."""
    positions: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    """Where each link stands among the answers."""
    placements: Placements = Placements()
    examples: int = 0
    """The number of members that no answer had mentioned at the last placements."""
    count: int = 0
    """The number of answers, "not sure" included."""
    asked: frozenset[Pair] = frozenset()
    unsure: tuple[Pair, ...] = ()
    skipped: frozenset[int] = frozenset()
    """Rows that a "not sure" was about, which are left in peace."""

    def extended(self, answers: Sequence[Answer]) -> "Constraints":
        members = dict(self.members)
        links, positions = [], []
        for position, (a, b, same, *_) in enumerate(answers, self.count):
            if same is not None and a != b:
                first = members.setdefault(a, len(members))
                links.append((first, members.setdefault(b, len(members)), 1 if same else -1))
                positions.append(position)
        joined = np.hstack([self.links, np.array(links, np.intp).reshape(-1, 3).T])
        unsure = [answer.pair for answer in answers if answer.same is None]
        return replace(
            self,
            members=members,
            links=joined,
            positions=np.concatenate([self.positions, np.array(positions, np.intp)]),
            count=self.count + len(answers),
            asked=self.asked | {answer.pair for answer in answers},
            unsure=self.unsure + tuple(unsure),
            skipped=self.skipped | _less_known(unsure, members, joined),
        )

    def placed(self, placements: Placements) -> "Constraints":
        """With their examples, and without the links that they supersede."""
        standing = ~np.isin(self.positions, list(placements.superseded))
        links = self.links[:, standing]
        linked = np.isin(np.arange(self.m), links[:2])
        # A row whose partner was moved away still says something of where its own group lies.
        stay = linked | (np.arange(self.m) >= self.examples) & ~placements.aside.holds(self.rows)
        answered = dict.fromkeys(self.rows[stay].tolist())
        examples = [row for row in dict.fromkeys(placements.examples) if row not in answered]
        members = {row: member for member, row in enumerate([*examples, *answered])}
        links[:2] = (len(examples) + np.cumsum(stay) - 1)[links[:2]]
        return replace(
            self,
            members=members,
            links=links,
            positions=self.positions[standing],
            placements=placements,
            examples=len(examples),
        )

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

    @property
    def seen(self) -> np.ndarray:
        return np.concatenate([self.rows, self.skipped_rows])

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
    def unsure_counts(self) -> Counter[int]:
        return Counter(row for pair in self.unsure for row in pair)

    def violated(self, groups: np.ndarray) -> np.ndarray:
        """Which links this grouping of the members goes against."""
        first, second, sign = self.links
        return (groups[first] == groups[second]) != (sign > 0)

    def net(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The "same" answers less the "different" ones, between the parts of two groupings."""
        first, second, sign = self.both_ways
        height, width = left.max() + 1, right.max() + 1
        cells = left[first] * width + right[second]
        return np.bincount(cells, sign, height * width).reshape(height, width)


def _less_known(pairs: list[Pair], members: dict[int, int], links: np.ndarray) -> set[int]:
    """Of each pair, the row with fewer firm answers; both if they have as many."""
    rows = set()
    for pair in pairs:
        known = [np.count_nonzero(links[:2] == members.get(row, -1)) for row in pair]
        rows |= {row for row, count in zip(pair, known, strict=True) if count == min(known)}
    return rows
