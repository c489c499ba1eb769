"""Completion: the sample's likeliest groups, by local search."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from tpc_gui.core.guided.constraints import Constraints
from tpc_gui.core.guided.grouping import Grouping
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.paper.completion import complete
from tpc_gui.core.progress import Progress

ROUNDS = 8


def settle(grouping: Grouping) -> Grouping:
    """Search from the given groups for the likeliest ones."""
    moved = np.zeros(grouping.constraints.m, bool)
    for _ in range(ROUNDS):
        groups = _move_members(grouping, moved)
        if groups is None:
            groups = _merge_groups(grouping)
        if groups is None:
            groups = _split_group(grouping)
        if groups is None:
            break
        grouping = grouping.regrouped(groups)
    if grouping.constraints.consistent and grouping.constraints.violated(grouping.groups).any():
        grouping = grouping.regrouped(_honoured(grouping, grouping.constraints.chains))
    return grouping


def restart(grouping: Grouping, progress: Progress) -> Grouping:
    """The likelier of these groups and a search from a fresh start.

    The search splits a group only at a single tie. Many redundant answers show where else to,
    through the paper's convex completion.
    """
    first, second, sign = grouping.constraints.links
    m, weights = grouping.constraints.m, grouping.constraints.link_weights
    completed = complete(m, first, second, sign > 0, progress, weights).groups
    fresh = _search(grouping.regrouped(completed), progress)
    return min(grouping, fresh, key=_negative_log_likelihood)


def _search(grouping: Grouping, progress: Progress) -> Grouping:
    """A fresh start has many fragments, and settling once merges only a few."""
    for done in range(ROUNDS):
        progress("Completing the answers", done / ROUNDS)
        grouping = settle(grouping)
    return grouping


def _negative_log_likelihood(grouping: Grouping) -> float:
    """Of the groups, given both the answers and the features."""
    own = grouping.chances[np.arange(grouping.constraints.m), grouping.groups]
    by_features = -np.log(np.where(grouping.lone, 1 / len(grouping.sizes), own)).sum()
    violated = grouping.constraints.link_weights @ grouping.constraints.violated(grouping.groups)
    return float(grouping.answer_weight * violated + by_features)


def conclude(grouping: Grouping, progress: Progress) -> Grouping:
    """The groups to show. A lone member is a useful hunch for the questions, but a poor cluster.

    Once the groups are established, it joins one unless "new" beats all of them together.
    """
    if grouping.constraints.redundant and not grouping.constraints.consistent:
        grouping = restart(grouping, progress)
    established = np.count_nonzero(grouping.sizes > 1)
    if grouping.lone.any() and grouping.constraints.answered >= TUNING.established_size * len(
        grouping.sizes
    ):
        return settle(replace(grouping, joining_prior=max(established / 2, 1)))
    return grouping


def _honoured(grouping: Grouping, chains: np.ndarray) -> np.ndarray:
    return honour(grouping.constraints, chains, grouping.beliefs, grouping.forbidden)


def honour(
    constraints: Constraints, chains: np.ndarray, beliefs: np.ndarray, forbidden: np.ndarray
) -> np.ndarray:
    """Give each chain, largest first, its best group that nothing forbids, or a new one."""
    r = beliefs.shape[1]
    _, chains, sizes = np.unique(chains, return_inverse=True, return_counts=True)
    support = np.zeros((len(sizes), r))
    np.add.at(support, chains, beliefs)
    members, groups = np.nonzero(forbidden)
    support[chains[members], groups] = -1
    homed = np.bincount(chains, constraints.homes) > 0
    member, other, sign = constraints.both_ways
    here, there = chains[member[sign < 0]], chains[other[sign < 0]]
    places = np.full(len(sizes), -1)
    # Only chains with a "different" answer can get in each other's way.
    free = np.bincount(here, minlength=len(sizes)) == 0
    free &= support.max(axis=1) >= 0
    places[free] = support[free].argmax(axis=1)
    order = np.lexsort((-sizes, ~homed))
    for chain in order[~free[order]]:
        taken = places[there[here == chain]]
        support[chain, taken[(taken >= 0) & (taken < r)]] = -1
        best = support[chain].argmax()
        places[chain] = best if support[chain, best] >= 0 else r + chain
    return places[chains]


def unite_twins(grouping: Grouping, twins: np.ndarray) -> Grouping:
    """Bring identical members together, unless answers keep them apart."""
    constraints, groups = grouping.constraints, grouping.groups.copy()
    _, firsts, families = np.unique(twins[constraints.rows], return_index=True, return_inverse=True)
    leaders = firsts[families]
    if (groups == groups[leaders]).all():
        return grouping
    # Conflicting answers leave chains that mean little, so there each member counts by itself.
    chains = constraints.chains.copy() if constraints.consistent else np.arange(constraints.m)
    first, second = constraints.both_ways[:2, constraints.both_ways[2] < 0]
    for member in np.flatnonzero(leaders != np.arange(constraints.m)):
        leader = leaders[member]
        if not constraints.consistent:
            trial = np.where(chains == member, groups[leader], groups)
            if constraints.violated(trial).sum() <= constraints.violated(groups).sum():
                groups = trial
        elif not (
            ((chains[first] == chains[member]) & (chains[second] == chains[leader])).any()
            or grouping.unmergeable[groups[member], groups[leader]]
        ):
            chains[chains == chains[member]] = chains[leader]
    return grouping.regrouped(_honoured(grouping, chains) if constraints.consistent else groups)


def _move_members(grouping: Grouping, moved: np.ndarray) -> np.ndarray | None:
    """Move each member that gains by it and has not `moved` yet, the largest gain first."""
    odds, groups, r = grouping.odds, grouping.groups.copy(), len(grouping.sizes)
    gains = np.maximum(odds.max(axis=1), 0) - odds[np.arange(len(groups)), groups]
    movers = np.flatnonzero((gains > 1e-4) & ~moved)
    if not len(movers):
        return None
    sizes = np.concatenate([grouping.sizes, np.zeros(len(movers), int)])
    votes = grouping.constraints.votes
    for spare, mover in enumerate(movers[np.argsort(-gains[movers], kind="stable")], start=r):
        own, mine = groups[mover], slice(*votes.indptr[mover : mover + 2])
        net = np.bincount(groups[votes.indices[mine]], votes.data[mine], r)[:r]
        sizes[own] -= 1
        options = np.where(
            sizes[:r] > 0, grouping.prior[mover] + grouping.answer_weight * net, -np.inf
        )
        alone = spare if sizes[own] else own
        groups[mover] = options.argmax() if options.max() > 0 else alone
        sizes[groups[mover]] += 1
        moved[mover] = groups[mover] != own
    return groups if moved[movers].any() else None


def _merge_groups(grouping: Grouping) -> np.ndarray | None:
    groups = grouping.groups
    net = np.triu(grouping.constraints.net(groups, groups) * ~grouping.unmergeable, 1)
    a, b = np.unravel_index(net.argmax(), net.shape)
    if net[a, b] * grouping.answer_weight < TUNING.merge_log_odds:
        return None
    return np.where(groups == b, a, groups)


def _split_group(grouping: Grouping) -> np.ndarray | None:
    """Undo a wrong "same" that ties two groups, which moving one member at a time cannot.

    It lies on the way between the ends of the latest "different" that the groups go against.
    """
    constraints, groups = grouping.constraints, grouping.groups
    first, second, sign = constraints.links
    inside = groups[first] == groups[second]
    denied, ties = np.flatnonzero(inside & (sign < 0)), inside & (sign > 0)
    if not len(denied) or np.count_nonzero(groups[first[denied]] == groups[first[denied[-1]]]) < 2:
        return None
    graph = csr_array((np.ones(ties.sum()), (first[ties], second[ties])), (constraints.m,) * 2)
    order, parents = breadth_first_order(graph, first[denied[-1]], directed=False)
    way = [second[denied[-1]]]
    while parents[way[-1]] >= 0:
        way.append(parents[way[-1]])
    if len(way) == 1:
        return None
    steps = np.full(constraints.m, -1)  # Where each member branches off the way.
    steps[way] = np.arange(len(way))
    for member in order[steps[order] < 0]:
        steps[member] = steps[parents[member]]
    best, least = None, TUNING.merge_log_odds
    for step in range(1, len(way)):
        near, far = (steps >= 0) & (steps < step), steps >= step
        gain = -(near @ constraints.votes @ far) * grouping.answer_weight
        kept = constraints.homes[near].any() and constraints.homes[far].any()
        if gain >= least and min(near.sum(), far.sum()) > 1 and not kept:
            best, least = np.where(near, len(grouping.sizes), groups), gain
    return best
