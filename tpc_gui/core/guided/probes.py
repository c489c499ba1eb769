"""Rows drawn at random among the questions, to test the clusters away from their borders.

Answers about border rows alone fit some border whatever they say, even if the groups are noise.
Probes come in an order that is fixed in advance, so the answers show which of them were probes.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tpc_gui.core.guided.constraints import Constraints
from tpc_gui.core.guided.grouping import Grouping
from tpc_gui.core.guided.junk import junk_direction
from tpc_gui.core.guided.kernel import Basis
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.picks import Pick, Reply, asked_about, is_firm

MOST_PROBED = 2 / 3
MOST_JUNK = 0.05
"""A row that is any more like junk would only be turned down."""
LOOKED_AT = 100


def is_due(grouping: Grouping, probes: Sequence[bool]) -> bool:
    """Only once the groups are well stocked. A probe that fails teaches, and earns another."""
    constraints = grouping.constraints
    stocked = max(TUNING.members_before_probes * len(grouping.sizes), TUNING.first_probe)
    spare = constraints.answered - stocked
    # Among few groups, even a guess is often right.
    even = max(0.5, 1 - (1 - TUNING.probe_skill) * (1 - 1 / max(len(grouping.sizes), 2)))
    lead = len(probes) - (len(probes) - sum(probes)) / (1 - even)
    return bool(lead < TUNING.probe_rate * spare and len(probes) < MOST_PROBED * spare)


def waiting(
    space: Space, basis: Basis, grouping: Grouping, everything: Constraints
) -> Iterator[int]:
    """The rows that are still to be probed, in their order."""
    rows, twins = space.probes, space.features.twins
    known = np.concatenate([everything.rows, everything.skipped_rows])
    free = ~np.isin(twins[rows], twins[known]) & ~everything.placements.settled.holds(rows)
    rows = rows[free]
    if len(rows) and (junk := junk_direction(space, basis, grouping)) is not None:
        rows = rows[:LOOKED_AT]
        rows = rows[basis(space.at(rows))[0] @ junk < MOST_JUNK]
    return iter(rows.tolist())


def likeliest(space: Space, basis: Basis, grouping: Grouping, row: int) -> np.ndarray:
    """The groups for a row outside the sample, the likeliest first."""
    features, _ = basis(space.at(np.array([row])))
    return np.argsort(-features[0] @ grouping.ridge.coefficients(grouping.beliefs), kind="stable")


def found(
    space: Space,
    basis: Basis,
    grouping: Grouping,
    everything: Constraints,
    replies: Sequence[Reply],
) -> Iterator[bool]:
    """For each probe among new replies, whether the row was said to be in its likeliest group."""
    if not np.isin(space.probes, [row for x in replies for row in asked_about(x)]).any():
        return
    members, rows = grouping.constraints.members, waiting(space, basis, grouping, everything)
    row = next(rows, None)
    for reply in replies:
        if row is None or row not in asked_about(reply):
            continue
        shown = reply.groups[:1] if isinstance(reply, Pick) else [set(reply.pair) - {row}]
        partner = next((example for examples in shown for example in examples), None)
        met = grouping.groups[members[partner]] if partner in members else None
        if is_firm(reply) and met is not None and met == likeliest(space, basis, grouping, row)[0]:
            yield reply.choice == 0 if isinstance(reply, Pick) else bool(reply.same)
        row = next(rows, None)
