"""The rows that the answers mention, and the answers as a signed graph on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tpc_gui.core.answers import Answer, Pair


@dataclass(frozen=True, eq=False)
class Sample:
    """Its members are numbered from 0 in the order that the answers first mention them."""

    members: dict[int, int] = field(default_factory=dict)
    """From a row to its number in the sample."""
    links: np.ndarray = field(default_factory=lambda: np.empty((3, 0), np.intp))
    """A column for each firm answer: two members, then +1 for "same" or −1 for "different"."""
    chains: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    """For each member, the first member of its chain of "same" answers."""
    count: int = 0
    """The number of answers, "not sure" included."""
    asked: frozenset[Pair] = frozenset()
    unsure: tuple[Pair, ...] = ()
    skipped: frozenset[int] = frozenset()
    """Rows that a "not sure" was about, which are left in peace."""

    def extended(self, answers: Sequence[Answer]) -> "Sample":
        members = dict(self.members)
        links = []
        for a, b, same, *_ in answers:
            if same is not None and a != b:
                first = members.setdefault(a, len(members))
                links.append((first, members.setdefault(b, len(members)), 1 if same else -1))
        joined = np.hstack([self.links, np.array(links, np.intp).reshape(-1, 3).T])
        chains = np.concatenate([self.chains, np.arange(self.m, len(members))])
        for first, second, sign in links:
            if sign > 0:
                kept, absorbed = sorted((chains[first], chains[second]))
                chains[chains == absorbed] = kept
        unsure = [answer.pair for answer in answers if answer.same is None]
        return Sample(
            members,
            joined,
            chains,
            self.count + len(answers),
            self.asked | {answer.pair for answer in answers},
            self.unsure + tuple(unsure),
            self.skipped | _less_known(unsure, members, joined),
        )

    @property
    def m(self) -> int:
        return len(self.members)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.fromiter(self.members, np.intp, self.m)

    @property
    def redundant(self) -> bool:
        """Whether there are far more answers to a member than guided questions come to."""
        return self.count > max(200, 5 * self.m)

    @property
    def rested(self) -> np.ndarray:
        return np.fromiter(self.skipped, np.intp, len(self.skipped))

    @property
    def seen(self) -> np.ndarray:
        return np.concatenate([self.rows, self.rested])

    @cached_property
    def both_ways(self) -> np.ndarray:
        """The links, each also reversed."""
        return np.hstack([self.links, self.links[[1, 0, 2]]])

    @cached_property
    def consistent(self) -> bool:
        return not self.violated(self.chains).any()

    @cached_property
    def hesitations(self) -> Counter[int]:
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
