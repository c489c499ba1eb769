"""Choosing the next question."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from tpc_gui.core.answers import Pair, ordered
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.views import indicators

DOUBT = 0.25
LONE_DOUBT = 0.5
KINSHIP = 0.4
POWER = 6


def next_question(state: State) -> Pair | None:
    """The most useful pair that has not been asked, or None if no pair would help."""
    sample, twins = state.fit.sample, state.space.features.twins
    if sample.m:
        pairs = chain(_doubts(state, 1), _kin(state), _fresh(state), _loose_ends(state))
    else:
        pairs = _openings(state)
    for a, b in pairs:
        if twins[a] != twins[b] and (pair := ordered(int(a), int(b))) not in sample.asked:
            return pair
    return None


def _openings(state: State) -> Iterator[Pair]:
    """The most representative row, against the one that adds most to it."""
    ridge, pool = state.fit.ridge, state.fit.pool
    rested = np.isin(pool, list(state.fit.sample.skipped))
    for first in np.lexsort((-ridge.worth, rested)):
        if rested[first]:
            return
        after = ridge.extended(ridge.pool[[first]], np.array([state.fit.basis.blend.noise]))
        yield from ((pool[first], pool[second]) for second in np.lexsort((-after.worth, rested)))


def _doubts(state: State, scale: float) -> Iterator[Pair]:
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
    seen = twins[np.concatenate([fit.sample.rows, np.fromiter(fit.sample.skipped, np.intp)])]
    unseen = np.flatnonzero(~np.isin(twins[fit.pool], seen))
    for place in unseen[np.argsort(-value[unseen])]:
        for group in np.argsort(-scores[place]):
            yield from ((fit.pool[place], row) for row in _typical(state, group))


def _loose_ends(state: State) -> Iterator[Pair]:
    """With every row placed: whatever the answers still leave open."""
    yield from _doubts(state, 0.02 if not state.fit.sample.consistent else 0.2)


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
