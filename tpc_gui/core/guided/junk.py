"""Rows that resemble those which a person set aside, or left as "not sure"."""

import numpy as np

from tpc_gui.core.guided.grouping import Grouping
from tpc_gui.core.guided.kernel import Basis
from tpc_gui.core.guided.space import Space
from tpc_gui.core.rowset import RowSet

MOST_DROPPED = 40
"""So many of those rows stand for them all."""


def junk_direction(space: Space, basis: Basis, grouping: Grouping) -> np.ndarray | None:
    """Times a row's features, it gives about 1 for sure junk, and 0 or less for other rows."""
    constraints = grouping.constraints
    dropped = constraints.placements.aside | RowSet.of(constraints.skipped_rows)
    if not dropped:
        return None
    ridge = grouping.ridge.extended(*basis(space.at(dropped.spread(MOST_DROPPED))))
    targets = np.arange(len(ridge.members))[:, None] >= constraints.m
    # Unless those rows foretell each other, they say nothing of the rows around them.
    left_out = ridge.left_out(targets)[:, 0]
    skill = left_out[constraints.m :].mean() - left_out.mean()
    return max(skill, 0) * ridge.coefficients(targets)[:, 0]
