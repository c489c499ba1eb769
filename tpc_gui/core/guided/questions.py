"""Choosing the next question."""

from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators

DOUBT = 0.25
LONE_DOUBT = 0.5
KINSHIP = 0.4
POWER = 6


def next_question(state: State) -> Pair | None:
    """The most useful pair that has not been asked, or None if no pair would help."""
    sample, twins = state.fit.sample, state.space.features.twins
    stages = (_doubts, _kin, _fresh, _loose_ends) if sample.m else (_openings,)
    pairs = (pair for stage in stages for pair in stage(state))
    for a, b in pairs:
        if twins[a] != twins[b] and (pair := ordered(int(a), int(b))) not in sample.asked:
            return pair
    return None


def _openings(state: State) -> Iterator[Pair]:
    """The most representative row, against the one that adds most to it."""
    ridge, pool, twins = state.fit.ridge, state.fit.pool, state.space.features.twins
    rested = np.isin(twins[pool], twins[state.fit.sample.rested])
    if not rested.all():
        first = int(np.where(rested, -1, ridge.worth).argmax())
        after = ridge.extended(ridge.pool[[first]], ridge.pool_noise[[first]])
        yield from ((pool[first], pool[second]) for second in np.lexsort((-after.worth, rested)))
    # The pool may hold nothing but copies of one row.
    yield from ((pool[0], row) for row in state.space.distinct_rows(state.fit.sample.rested))


def _doubts(state: State, scale: float = 1.0) -> Iterator[Pair]:
    """Members whose group is in doubt, each against its likeliest group."""
    grouping, sample = state.fit.grouping, state.fit.sample
    beliefs, groups = grouping.beliefs, grouping.groups
    doubt = 1 - beliefs[np.arange(sample.m), groups]
    doubtful = np.flatnonzero(doubt > scale * np.where(grouping.lone, LONE_DOUBT, DOUBT))
    for member in doubtful[np.argsort(-doubt[doubtful], kind="stable")]:
        if sample.rows[member] not in sample.skipped:
            for group in np.argsort(-beliefs[member], kind="stable")[:3]:
                yield from ((sample.rows[member], row) for row in _typical(state, group))


def _kin(state: State) -> Iterator[Pair]:
    """Groups that the features cannot tell apart and the answers have hardly separated."""
    grouping, sample = state.fit.grouping, state.fit.sample
    groups, shared = grouping.groups, ~grouping.lone
    chances = grouping.chances[shared]
    own = chances[np.arange(len(chances)), groups[shared]]
    pull = indicators(groups)[shared].T @ np.log1p(chances / own[:, None])
    kinship = np.triu(pull + pull.T + 2.5 * sample.net(groups, groups), 1)
    first, second = np.nonzero(kinship > KINSHIP)
    for pair in np.argsort(-kinship[first, second], kind="stable"):
        yield from _across(state, first[pair], second[pair])


def _fresh(state: State) -> Iterator[Pair]:
    """Rows that no answer mentions, each against its best group."""
    fit, twins = state.fit, state.space.features.twins
    scores = fit.ridge.pool @ fit.ridge.coefficients(fit.grouping.beliefs)
    margin = np.zeros(len(scores))
    if scores.shape[1] > 1:
        top = np.sort(scores, axis=1)
        margin = np.clip(top[:, -1] - top[:, -2], 0, 0.99)
    value = fit.ridge.worth * (1 - margin) ** POWER
    seen = twins[fit.sample.seen]
    unseen = np.flatnonzero(~np.isin(twins[fit.pool], seen))
    for place in unseen[np.argsort(-value[unseen])]:
        for group in np.argsort(-scores[place]):
            yield from ((fit.pool[place], row) for row in _typical(state, group))


def _loose_ends(state: State) -> Iterator[Pair]:
    """With the pool used up: rows outside it, then whatever the answers still leave open."""
    grouping, sample = state.fit.grouping, state.fit.sample
    typical = [_typical(state, group) for group in range(len(grouping.sizes))]
    for row in state.space.distinct_rows(sample.seen):
        yield row, typical[grouping.sizes.argmax()][0]
    if not sample.consistent:
        yield from _doubts(state, 0.04)
    closure = Closure(state.answers)
    heads = [rows[0] for rows in typical]
    within = ((row, rows[0]) for rows in typical for row in rows[1:])
    for a, b in chain(within, combinations(heads, 2)):
        if closure.implied(a, b) is None and sample.skipped.isdisjoint((a, b)):
            yield a, b


def _across(state: State, a: int, b: int) -> Iterator[Pair]:
    """Pairs of typical members. New faces on both sides first, in case one is misplaced."""
    left, right = _typical(state, a)[:6], _typical(state, b)[:6]
    yield from zip(left, right, strict=False)
    yield from ((i, j) for i in left for j in right)


def _typical(state: State, group: int) -> list[int]:
    """A group's rows, those that stand for it best first."""
    grouping, sample = state.fit.grouping, state.fit.sample
    members = np.flatnonzero(grouping.groups == group)
    rows = sample.rows[members[np.argsort(-grouping.scores[members, group], kind="stable")]]
    return sorted(rows.tolist(), key=sample.hesitations.__getitem__)
