"""What is still open, as pairs of rows. Both sorts of question are drawn from it."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, product

import numpy as np

from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.guided import probes
from tpc_gui.core.guided.constraints import PICKED
from tpc_gui.core.guided.junk import junk_direction
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators

MOST_TALLY = 1_000
"""What it counts for, in answers, that a person keeps two groups apart."""


Topic = Iterator[Pair]
"""The pairs that would settle one matter, the best first. One question on it is enough."""


def askable(state: State, a: int, b: int) -> bool:
    constraints, twins = state.fit.constraints, state.space.features.twins
    return (
        twins[a] != twins[b]
        and ordered(int(a), int(b)) not in constraints.asked
        and constraints.placements.worth_asking(a, b)
    )


def is_open(state: State, a: int, b: int) -> bool:
    """Askable, and not settled by loose pairs. The sample's own answers may need checking."""
    sample, everything = state.fit.constraints, state.fit.everything
    return askable(state, a, b) and (
        sample is everything or sample.implies(a, b) or not everything.implies(a, b)
    )


def doubts(state: State, sure: float | None = None) -> Iterator[Topic]:
    """Members whose group is in doubt, each against its likeliest group."""
    fit, grouping, constraints = state.fit, state.fit.grouping, state.fit.constraints
    lone, groups, r = grouping.lone, grouping.groups, len(grouping.sizes)
    options, sure = grouping.beliefs.copy(), sure or TUNING.sure_chance
    options[lone, groups[lone]] = 0
    likeliest = options.max(axis=1)
    # A long shot is worth it for a lone member that takes many rows with it, if groups are few.
    reach = np.bincount(fit.pool_scores.argmax(axis=1), minlength=r) * r / len(fit.pool)
    least_alone = np.clip(
        TUNING.reach_scale * _crowding(state) / (reach[groups] + 1e-3),
        TUNING.least_chance_alone,
        TUNING.least_chance,
    )
    least = np.where(
        lone,
        least_alone,
        np.where(grouping.remote, TUNING.least_chance_remote, TUNING.least_chance),
    )
    doubtful = np.flatnonzero((likeliest > least) & (likeliest < sure))
    for member in doubtful[np.argsort(np.abs(likeliest[doubtful] - 0.5), kind="stable")]:
        row, order = constraints.rows[member], np.argsort(-options[member], kind="stable")
        if row not in constraints.skipped:
            yield against(state, row, order[options[member, order] > least[member]])


def confused(state: State) -> Iterator[Topic]:
    """Groups that the features cannot tell apart and the answers have hardly separated."""
    grouping = state.fit.grouping
    groups, shared = grouping.groups, ~grouping.lone
    chances = grouping.chances[shared]
    own = chances[np.arange(len(chances)), groups[shared]]
    pull = indicators(groups)[shared].T @ np.log1p(chances / own[:, None])
    pull[:, grouping.sizes == 1] = 0
    weight = min(TUNING.most_tally_weight, TUNING.tally_weight * grouping.answer_weight)
    confusion = np.triu(pull + pull.T + weight * _tally(state), 1)
    pairs = np.argwhere(
        confusion > TUNING.least_confusion * max(1, TUNING.confusion_crowding * _crowding(state))
    )
    for a, b in pairs[np.argsort(-confusion[*pairs.T], kind="stable")]:
        yield _across(state, a, b)


def neighbours(state: State) -> Iterator[Topic]:
    """Groups that lie apart may still be one. Each meets its nearest, more as the answers grow."""
    grouping, constraints = state.fit.grouping, state.fit.constraints
    groups, shared = grouping.groups, np.flatnonzero(grouping.sizes > 1)
    # Every pair has met by the time that there are about r² answers.
    count = min(
        int(TUNING.neighbour_rate * constraints.count**2 / len(grouping.sizes) ** 3), len(shared)
    )
    if not count:
        return
    means = indicators(groups)[:, shared].T @ grouping.ridge.members
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    # A group is its own nearest.
    nearest = shared[np.argsort(-means @ means.T, axis=1, kind="stable")[:, 1 : count + 1]]
    unsettled = _tally(state)[shared[:, None], nearest] == 0
    for rank, position in np.argwhere(unsettled.T):
        yield _across(state, shared[position], nearest[position, rank])


def drifted(state: State) -> Iterator[Topic]:
    """Groups that were parted long ago, in case the person has come to see them as one.

    That would contradict nothing, since either group would do for any of their rows. So they meet
    again while fresh rows bring no surprise, and go on meeting if they are then called the same.
    """
    grouping, constraints = state.fit.grouping, state.fit.constraints
    groups, r, now = grouping.groups, len(grouping.sizes), constraints.count
    first, second, kind, when = np.hstack([constraints.said, constraints.said[[1, 0, 2, 3]]])
    joined = np.full(constraints.m, now)
    np.minimum.at(joined, first, when)
    again = (joined[first] < when) & (joined[second] < when)
    # To pick another group than before does not part the two: either may have done.
    parting = (kind < 0) & ~((kind == -PICKED) & np.isin(when, when[kind > 0]))
    parted, united = np.full((2, r, r), -1)
    for latest, which in ((parted, parting), (united, again & (kind > 0))):
        np.maximum.at(latest, (groups[first[which]], groups[second[which]]), when[which])
    surprise = when[~again & (kind < 0)].max(initial=0)
    calm = np.count_nonzero((joined > surprise) & (joined < now)) >= TUNING.calm_rows
    stale = (parted < now / 2) & calm & (now - 1 in joined)
    shared = np.outer(grouping.sizes > 1, grouping.sizes > 1) & ~grouping.unmergeable
    pairs = np.argwhere(np.triu(shared & (parted >= 0) & (stale | (united > parted)), 1))
    for a, b in pairs[np.lexsort((parted[*pairs.T], (united <= parted)[*pairs.T]))]:
        yield _across(state, a, b)


COMPARISONS = (confused, neighbours, drifted)


def probe(state: State) -> Iterator[tuple[int, np.ndarray]]:
    """If one is due, a row drawn at random, and the groups from its likeliest on."""
    space, fit = state.space, state.fit
    if probes.is_due(fit.grouping, fit.probes):
        for row in islice(probes.waiting(space, fit.basis, fit.grouping, fit.everything), 1):
            yield row, probes.likeliest(space, fit.basis, fit.grouping, row)


def fresh(state: State) -> np.ndarray:
    """The places in the pool of the rows that no answer mentions, the most instructive first."""
    fit, twins = state.fit, state.space.features.twins
    scores = fit.pool_scores
    margin = np.zeros(len(scores))
    if scores.shape[1] > 1:
        top = np.sort(scores, axis=1)
        margin = np.clip(top[:, -1] - top[:, -2], 0, 0.99)
    value = fit.ridge.variance_reduction * (1 - margin) ** TUNING.margin_power * _promise(state)
    seen, settled = twins[fit.known], fit.constraints.placements.settled.holds(fit.pool)
    unseen = np.flatnonzero(~np.isin(twins[fit.pool], seen) & ~settled)
    return unseen[np.argsort(-value[unseen])]


def loose_ends(state: State) -> Iterator[Pair]:
    """With the pool used up: rows outside it, then whatever the answers still leave open."""
    grouping, constraints = state.fit.grouping, state.fit.constraints
    shown = [typical(state, group) for group in range(len(grouping.sizes))]
    rows = state.free_rows(state.fit.known)
    partners = [shown[group][0] for group in np.argsort(-grouping.sizes, kind="stable")]
    partners = [row for row in partners if row not in constraints.placements.closed]
    yield from ((row, partner) for row in rows for partner in partners[:1] or rows[:1])
    if not constraints.consistent:
        yield from chain.from_iterable(doubts(state, sure=0.99))
    closure = Closure(state.evidence.pairs)
    heads = [rows[0] for rows in shown]
    within = ((row, rows[0]) for rows in shown for row in rows[1:])
    loose = (row for row in state.fit.everything.members if row not in constraints.members)
    for a, b in chain(within, combinations(heads, 2), product(loose, heads)):
        if closure.implied(a, b) is None and constraints.skipped.isdisjoint((a, b)):
            yield a, b


def _promise(state: State) -> np.ndarray | float:
    """For each row of the pool, a weight that falls as it resembles rows that were turned down.

    Junk lies far from every group, which is just where a question seems to teach most.
    """
    fit = state.fit
    if (junk := junk_direction(state.space, fit.basis, fit.grouping)) is None:
        return 1.0
    return np.exp(-TUNING.junk_weight * np.maximum(fit.ridge.pool @ junk, 0))


def _tally(state: State) -> np.ndarray:
    """Between groups, "same" answers less "different" ones. A "not sure" also puts a pair off."""
    groups, constraints = state.fit.groups, state.fit.constraints
    net = constraints.net(groups, groups)
    for a, b in constraints.unsure:
        if a in constraints.members and b in constraints.members:
            ends = groups[[constraints.members[a], constraints.members[b]]]
            net[ends, ends[::-1]] -= 1
    return net - state.fit.grouping.unmergeable * MOST_TALLY


def _crowding(state: State) -> float:
    """The number of pairs of groups for each answer."""
    return len(state.fit.grouping.sizes) ** 2 / (2 * max(state.fit.constraints.count, 1))


def against(state: State, row: int, groups: np.ndarray) -> Topic:
    return ((row, partner) for group in groups for partner in typical(state, group))


def _across(state: State, a: int, b: int) -> Topic:
    """Pairs of typical members. New faces on both sides first, in case one is misplaced."""
    left, right = typical(state, a)[:6], typical(state, b)[:6]
    yield from zip(left, right, strict=False)
    yield from ((i, j) for i in left for j in right)


def typical(state: State, group: int) -> list[int]:
    """A group's rows, those that stand for it best first."""
    grouping, constraints = state.fit.grouping, state.fit.constraints
    members = np.flatnonzero(grouping.groups == group)
    rows = constraints.rows[members[np.argsort(-grouping.scores[members, group], kind="stable")]]
    return sorted(rows.tolist(), key=constraints.unsure_counts.__getitem__)
