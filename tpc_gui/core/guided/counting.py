"""Bringing the sample's groups to the number of clusters that the user fixed."""

import numpy as np

from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.guided.grouping import Grouping
from tpc_gui.core.guided.kernel import squared_lengths
from tpc_gui.core.guided.views import indicators


def merged(grouping: Grouping, count: int) -> np.ndarray:
    """For each group, one that it joins. Ward's rule, first among pairs that no answer parts."""
    groups, sizes = grouping.groups, grouping.sizes.astype(float)
    means = indicators(groups).T @ grouping.ridge.members / sizes[:, None]
    lengths = squared_lengths(means)
    costs = (lengths[:, None] + lengths - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    parted = grouping.constraints.net(groups, groups) < 0
    into, kept = np.arange(len(sizes)), grouping.ids != NO_GROUP
    for _ in range(len(sizes) - max(count, kept.sum())):
        possible = np.where(np.outer(kept, kept), np.inf, costs)
        allowed = np.where(parted, np.inf, possible)
        cheapest = (allowed if np.isfinite(allowed).any() else possible).argmin()
        a, b = np.unravel_index(cheapest, costs.shape)
        # The update of Lance and Williams.
        joint = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = joint / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        parted[a] = parted[:, a] = parted[a] | parted[b]
        sizes[a] += sizes[b]
        kept[a] |= kept[b]
        into[into == b] = a
    return into


def split(grouping: Grouping, twins: np.ndarray, count: int) -> np.ndarray:
    """The members' groups after cutting the widest in two, again and again, to reach `count`."""
    groups, homes = grouping.groups.copy(), grouping.constraints.homes
    # Identical rows count as one point, and so do those of a kept group, so no cut parts them.
    families = np.where(homes != NO_GROUP, -homes, twins[grouping.constraints.rows])
    _, firsts, copies = np.unique(families, return_index=True, return_inverse=True)
    points = grouping.ridge.members[firsts[copies]].astype(float)
    for new in range(len(grouping.sizes), count):
        member = indicators(groups)
        offsets = points - (member.T @ points / member.sum(axis=0)[:, None])[groups]
        scatter = np.bincount(groups, squared_lengths(offsets))
        if scatter.max() < 1e-9:
            # In a network, distinct rows may have the same features. Then any cut is as good.
            others = families != families[member.argmax(axis=0)[groups]]
            if not others.any():
                break
            last = np.flatnonzero(others)[-1]
            groups[(families == families[last]) & (groups == groups[last])] = new
            continue
        inside = np.flatnonzero(groups == scatter.argmax())
        axis = np.linalg.svd(offsets[inside], full_matrices=False).Vh[0]
        groups[inside[offsets[inside] @ axis > 0]] = new
    return groups
