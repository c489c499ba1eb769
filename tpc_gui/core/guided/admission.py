"""Which of the rows that answers mention enter the sample.

The search takes a row that is alone for a group, and trusts the next question to settle it. That
holds for a line of questions, in which each pair meets a row that is already known. It fails for
pairs from elsewhere. Those stay loose until the end, where `likelihood` weighs them.
"""

import numpy as np

from tpc_gui.core.guided.constraints import PASSED_OVER, PICKED, Constraints

MOST_DENSE = 500
ROOM = 300
"""Where most replies are loose, no pair brings the sample past this size."""


def admitted(sample: Constraints, everything: Constraints, since: int) -> np.ndarray:
    """The sample's rows, then those that enter by the replies from position `since` on."""
    said = everything.said[:, everything.said[2] != -PASSED_OVER]
    first = int(np.searchsorted(said[3], since))
    inside = dict.fromkeys(sample.members)
    if is_dense(everything):
        return np.fromiter(inside | everything.members, np.intp, everything.m)
    opening = bool(sample.placements.closed.holds(sample.rows).all())
    full = sample.m >= ROOM and since > 2 * sample.count
    in_line = not first or any(row in inside for row in everything.rows[said[:2, first - 1]])
    pairs = everything.rows[said[:2, first:].T].tolist()
    for pair, kind in zip(pairs, said[2, first:].tolist(), strict=True):
        meets = opening or abs(kind) == PICKED or any(row in inside for row in pair)
        if opening or abs(kind) == PICKED or (meets and in_line and not full):
            inside.update(dict.fromkeys(pair))
        opening, in_line = False, meets
    return np.fromiter(inside, np.intp, len(inside))


def is_dense(constraints: Constraints) -> bool:
    """Whether the pairs are so many, among so few rows, that they settle each other."""
    m, same = constraints.m, np.count_nonzero(constraints.links[2] > 0)
    return m <= MOST_DENSE and constraints.count > 3 * m and bool(same > m / 2)
