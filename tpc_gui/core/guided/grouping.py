"""Completion: the sample's groups, from the answers and from what the features suggest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from tpc_gui.core.completion import renumbered
from tpc_gui.core.guided.chances import chances
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.sample import Sample
from tpc_gui.core.guided.views import indicators

ROUNDS = 8
MEMORY = 8
PATIENCE = 60
REMOTE = 15
MOST_NEW = 7
RESEMBLANCE = 4.0
NOVELTIES = np.geomspace(0.01, 0.6, 12)
MERGE_EVIDENCE = 4.0


@dataclass(frozen=True, eq=False)
class Grouping:
    """A partition of the sample, and how far each member's place in it can be believed."""

    sample: Sample
    ridge: Ridge
    groups: np.ndarray
    """Numbered by first mention."""
    error_rate: float
    reluctance: float = 1.0
    """A factor on the odds against a member's being alone."""

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups)

    @cached_property
    def lone(self) -> np.ndarray:
        return self.sizes[self.groups] == 1

    @cached_property
    def remote(self) -> np.ndarray:
        """Members so far from all the others that their scores are mere extrapolation."""
        variances = self.ridge.noise / (1 - self.ridge.leverage)
        return variances > REMOTE * np.median(variances)

    @cached_property
    def scores(self) -> np.ndarray:
        """L: each member's scores when it is left out, which empties a lone member's group."""
        scores = self.ridge.left_out(indicators(self.groups))
        scores[self.remote] = 0
        scores[self.lone, self.groups[self.lone]] = -np.inf
        return scores

    @cached_property
    def chances(self) -> np.ndarray:
        """B: each member's chance of each group, going by the features alone."""
        return chances(self.scores)

    @cached_property
    def net(self) -> np.ndarray:
        """For each member and group, the "same" answers less the "different" ones."""
        return self.sample.net(np.arange(self.sample.m), self.groups).astype(np.float32)

    @cached_property
    def novelty(self) -> float:
        """ν: the chance that a row is the first of its group, from how lately that happened."""
        m, r = self.chances.shape
        firsts = np.unique(self.groups, return_index=True)[1]
        earlier = self.chances * (firsts < np.arange(m)[:, None])
        # How much likelier each member's answers are if it is of an earlier group than if not.
        ratios = (earlier * np.exp(self.trust * np.clip(self.net, -3, 3))).sum(axis=1)[1:]
        ratios /= earlier.sum(axis=1)[1:]
        recency = (1 - 1 / max(MEMORY, r)) ** np.arange(m - 1)[::-1]
        fit = recency @ np.log(ratios[:, None] * (1 - NOVELTIES) + NOVELTIES)
        belief = softmax(fit + np.log1p(-NOVELTIES))
        # Where the features say little, every refusal looks like a new group, without end.
        return min(float(belief @ NOVELTIES), MOST_NEW / (MOST_NEW + m))

    @property
    def trust(self) -> float:
        """The log-odds that one answer is worth."""
        return float(np.log(1 / self.error_rate - 1))

    @cached_property
    def prior(self) -> np.ndarray:
        """Log-odds of each group against being alone, before the member's own answers."""
        # A row that resembles no group is likelier to be new; one that long stayed alone, less so.
        resemblance = np.clip(self.scores.max(axis=1), 0.1, 0.6) - 0.3
        age = np.minimum(np.arange(self.sample.m)[::-1] / PATIENCE, 3)
        joining = np.exp(RESEMBLANCE * resemblance + ~self.remote * (age + np.log(self.reluctance)))
        odds = self.chances * (joining * (1 / self.novelty - 1)).astype(np.float32)[:, None]
        odds[self.lone, self.groups[self.lone]] = 1
        return np.log(odds)

    @cached_property
    def odds(self) -> np.ndarray:
        """The same, after its answers."""
        return self.prior + self.trust * self.net

    @cached_property
    def beliefs(self) -> np.ndarray:
        """P: each member's chance of each group. What is missing from 1 is that of a new group."""
        top = np.maximum(self.odds.max(axis=1), 0)
        weights = np.exp(self.odds - top[:, None])
        return weights / (weights.sum(axis=1) + np.exp(-top) * ~self.lone)[:, None]

    def regrouped(self, groups: np.ndarray) -> "Grouping":
        return replace(self, groups=renumbered(groups))


def settle(grouping: Grouping) -> Grouping:
    """Search from the given groups for the likeliest ones."""
    moved = np.zeros(grouping.sample.m, bool)
    for _ in range(ROUNDS):
        groups = _move_members(grouping, moved)
        if groups is None:
            groups = _merge_groups(grouping)
        if groups is None:
            break
        grouping = grouping.regrouped(groups)
    if grouping.sample.consistent and grouping.sample.violated(grouping.groups).any():
        grouping = grouping.regrouped(honour(grouping, grouping.sample.chains))
    return grouping


def conclude(grouping: Grouping) -> Grouping:
    """The groups to show. A lone member is a useful hunch for the questions, but a poor cluster.

    Once the groups are established, it joins one unless "new" beats all of them together.
    """
    established = np.count_nonzero(grouping.sizes > 1)
    if grouping.lone.any() and grouping.sample.m >= 3 * len(grouping.sizes):
        return settle(replace(grouping, reluctance=max(established / 2, 1)))
    return grouping


def estimate_error_rate(sample: Sample, groups: np.ndarray) -> float:
    # About half of the wrong answers go unnoticed.
    violated = 0 if sample.consistent else np.count_nonzero(sample.violated(groups))
    return min(0.1, (0.3 + 2 * violated) / (10 + sample.links.shape[1]))


def wrong_share(sample: Sample, groups: np.ndarray) -> float:
    """The estimated share of wrong answers."""
    if sample.consistent:
        return 0.0
    count = sample.links.shape[1]
    return min(0.5, float(sample.violated(groups).mean()) * (1 + min(sample.m / count, 1)))


def honour(grouping: Grouping, chains: np.ndarray) -> np.ndarray:
    """Give each chain, largest first, its best group that no "different" forbids, or a new one."""
    r = len(grouping.sizes)
    _, chains, sizes = np.unique(chains, return_inverse=True, return_counts=True)
    support = np.zeros((len(sizes), r))
    np.add.at(support, chains, grouping.beliefs)
    member, other, sign = grouping.sample.both_ways
    here, there = chains[member[sign < 0]], chains[other[sign < 0]]
    places = np.full(len(sizes), -1)
    # Only chains with a "different" answer can get in each other's way.
    free = np.bincount(here, minlength=len(sizes)) == 0
    places[free] = support[free].argmax(axis=1)
    order = np.argsort(-sizes, kind="stable")
    for chain in order[~free[order]]:
        taken = places[there[here == chain]]
        support[chain, taken[(taken >= 0) & (taken < r)]] = -1
        best = support[chain].argmax()
        places[chain] = best if support[chain, best] >= 0 else r + chain
    return places[chains]


def unite_twins(grouping: Grouping, twins: np.ndarray) -> Grouping:
    """Bring identical members together, unless answers keep them apart."""
    sample, groups = grouping.sample, grouping.groups.copy()
    _, firsts, families = np.unique(twins[sample.rows], return_index=True, return_inverse=True)
    leaders = firsts[families]
    if (groups == groups[leaders]).all():
        return grouping
    # Conflicting answers leave chains that mean little, so there each member counts by itself.
    chains = sample.chains.copy() if sample.consistent else np.arange(sample.m)
    first, second = sample.both_ways[:2, sample.both_ways[2] < 0]
    for member in np.flatnonzero(leaders != np.arange(sample.m)):
        leader = leaders[member]
        if not sample.consistent:
            trial = np.where(chains == member, groups[leader], groups)
            if sample.violated(trial).sum() <= sample.violated(groups).sum():
                groups = trial
        elif not ((chains[first] == chains[member]) & (chains[second] == chains[leader])).any():
            chains[chains == chains[member]] = chains[leader]
    return grouping.regrouped(honour(grouping, chains) if sample.consistent else groups)


def _move_members(grouping: Grouping, moved: np.ndarray) -> np.ndarray | None:
    """Move each member that gains by it and has not `moved` yet, the largest gain first."""
    odds, groups, r = grouping.odds, grouping.groups.copy(), len(grouping.sizes)
    gains = np.maximum(odds.max(axis=1), 0) - odds[np.arange(len(groups)), groups]
    movers = np.flatnonzero((gains > 1e-4) & ~moved)
    if not len(movers):
        return None
    sizes = np.concatenate([grouping.sizes, np.zeros(len(movers), int)])
    member, other, sign = grouping.sample.both_ways
    for spare, mover in enumerate(movers[np.argsort(-gains[movers], kind="stable")], start=r):
        own, mine = groups[mover], member == mover
        net = np.bincount(groups[other[mine]], sign[mine], r)[:r]
        sizes[own] -= 1
        options = np.where(sizes[:r] > 0, grouping.prior[mover] + grouping.trust * net, -np.inf)
        alone = spare if sizes[own] else own
        groups[mover] = options.argmax() if options.max() > 0 else alone
        sizes[groups[mover]] += 1
        moved[mover] = groups[mover] != own
    return groups if moved[movers].any() else None


def _merge_groups(grouping: Grouping) -> np.ndarray | None:
    groups = grouping.groups
    net = np.triu(grouping.sample.net(groups, groups), 1)
    a, b = np.unravel_index(net.argmax(), net.shape)
    if net[a, b] * grouping.trust < MERGE_EVIDENCE:
        return None
    return np.where(groups == b, a, groups)
