"""Choosing the next pick: a row, and the groups to show beside it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.guided import agenda
from tpc_gui.core.guided.constraints import PICKED
from tpc_gui.core.guided.probes import likeliest
from tpc_gui.core.guided.provisional import gather, more_to_find, seed_groups
from tpc_gui.core.guided.rounds import next_of
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.parallel import one_blas_thread
from tpc_gui.core.picks import MOST_CHOICES, MOST_EXAMPLES, Choices, Examples
from tpc_gui.core.progress import silent

MOST_OPENINGS = 3
"""If so many rows have no group to stand beside, the others have none either."""


@one_blas_thread
def next_choices(state: State) -> Choices | None:
    """The most useful pick, or None if none would help."""
    return next_of(state, _ranked)


def _ranked(state: State) -> Iterator[tuple[int, Choices]]:
    stages = (
        (_checks, _spot_checks, _comparisons, _fresh, _loose_ends, _surprises)
        if state.fit.constraints.m
        else ()
    )
    picks = (choices for stage in (*stages, _openings) for choices in stage(state))
    return ((choices.row, choices) for choices in picks if choices.groups)


def _one_on_each(
    state: State, topics: Iterable[agenda.Topic], pick: Callable[[State, int, int], Choices]
) -> Iterator[Choices]:
    for topic in topics:
        picks = (pick(state, a, b) for a, b in topic if agenda.is_open(state, a, b))
        yield from islice((choices for choices in picks if choices.groups), 1)


def _checks(state: State) -> Iterator[Choices]:
    """Members whose group is in doubt."""
    return _one_on_each(state, agenda.doubts(state), _doubted)


def _doubted(state: State, row: int, partner: int) -> Choices:
    """A group that the row was kept out of comes again only if that is what is doubted."""
    grouping, members = state.fit.grouping, state.fit.constraints.members
    member, doubted = members[row], grouping.groups[members[partner]]
    order = np.argsort(-grouping.odds[member], kind="stable")
    refused = np.isin(order, _refused(state, member)) & (order != doubted)
    return _among(state, row, order[~refused])


def _spot_checks(state: State) -> Iterator[Choices]:
    """A few of the surprises, and more for each slip that has come to light."""
    constraints = state.fit.constraints
    slips = np.count_nonzero(constraints.violated(state.fit.groups))
    allowed = constraints.count * TUNING.spot_check_rate + slips * TUNING.spot_checks_per_slip
    member, _, kind, when = constraints.said
    last = np.zeros(constraints.m, np.intp)
    np.maximum.at(last, member[np.abs(kind) == PICKED], when[np.abs(kind) == PICKED])
    # A row that stood for its group against the others, and was in none of them, is no spot check.
    again = (constraints.picks > 1) & np.isin(last, when[kind == PICKED])
    if np.count_nonzero(again) < round(allowed):
        yield from _surprises(state)


def _surprises(state: State) -> Iterator[Choices]:
    """Rows that one pick put where the features would not, the least likely first."""
    grouping, constraints = state.fit.grouping, state.fit.constraints
    own = grouping.scores[np.arange(constraints.m), grouping.groups]
    gaps = grouping.scores.max(axis=1) - np.where(grouping.lone, 0, own)
    once = (constraints.picks == 1) & (constraints.homes == NO_GROUP)
    suspects = np.flatnonzero(once & (gaps > TUNING.surprising_gap))
    for member in suspects[np.argsort(-gaps[suspects], kind="stable")]:
        if (row := constraints.rows[member]) not in constraints.skipped:
            order = np.argsort(-grouping.scores[member], kind="stable")
            yield _among(state, row, dict.fromkeys([order[0], grouping.groups[member], *order]))


def _comparisons(state: State) -> Iterator[Choices]:
    """Groups that may be one with another."""
    for stage in agenda.COMPARISONS:
        yield from _one_on_each(state, stage(state), _compared)


def _fresh(state: State) -> Iterator[Choices]:
    """Rows that no answer mentions. At first, groups that the data suggests fill the vacancies."""
    fit, r = state.fit, len(state.fit.grouping.sizes)
    early = r < MOST_CHOICES and more_to_find(fit.constraints.answered, r)
    yield from (_among(state, row, order) for row, order in agenda.probe(state))
    for place in agenda.fresh(state):
        row, order = int(fit.pool[place]), np.argsort(-fit.pool_scores[place], kind="stable")
        groups = _among(state, row, order).groups + (_guessed(state, place) if early else ())
        yield Choices(row, groups[:MOST_CHOICES])


def _loose_ends(state: State) -> Iterator[Choices]:
    fit, members = state.fit, state.fit.constraints.members
    for a, b in agenda.loose_ends(state):
        if not agenda.is_open(state, a, b):
            continue
        if a not in members:
            yield _among(state, a, likeliest(state.space, fit.basis, fit.grouping, a))
        elif fit.groups[members[a]] == fit.groups[members[b]]:
            yield _among(state, a, np.argsort(-fit.grouping.odds[members[a]], kind="stable"))
        else:
            yield _compared(state, a, b)


def _openings(state: State) -> Iterator[Choices]:
    """While there is no group to show, those that the data suggests."""
    fit = state.fit
    if fit.constraints.placements.closed.holds(fit.constraints.rows).all():
        free = np.flatnonzero(_free(state))
        for place in free[np.argsort(-fit.ridge.variance_reduction[free])][:MOST_OPENINGS]:
            yield Choices(int(fit.pool[place]), _guessed(state, place)[:MOST_CHOICES])


def _guessed(state: State, place: int) -> tuple[Examples, ...]:
    """Provisional groups, those most like a row of the pool first."""
    fit, twins, free = state.fit, state.space.features.twins, _free(state)
    targets, pool = indicators(fit.groups), fit.pool
    if not (seeds := seed_groups(fit.ridge, targets, free, None, silent)):
        return ()
    guesses = gather(fit.ridge, targets, seeds) - targets.shape[1]
    scores = fit.ridge.pool @ fit.ridge.pool.T[:, seeds]
    groups = []
    for guess in np.argsort(-scores[place], kind="stable"):
        inside = np.flatnonzero(free & (guesses == guess) & (twins[pool] != twins[pool[place]]))
        rows = pool[inside[np.argsort(-scores[inside, guess], kind="stable")]]
        groups.append(tuple(rows[:MOST_EXAMPLES].tolist()))
    return tuple(filter(None, groups))


def _free(state: State) -> np.ndarray:
    """Which rows of the pool nothing is known of."""
    return np.isin(state.fit.pool, state.free_rows(state.fit.known))


def _refused(state: State, member: int) -> np.ndarray:
    """The groups that hold a row from which this member is said to differ."""
    first, second, sign = state.fit.constraints.both_ways
    return state.fit.groups[second[(first == member) & (sign < 0)]]


def _compared(state: State, a: int, b: int) -> Choices:
    """The group of one row against that of the other, then against the next likeliest."""
    grouping, constraints = state.fit.grouping, state.fit.constraints
    if a in constraints.placements.settled or a in constraints.skipped:
        a, b = b, a
    if a in constraints.skipped:
        return Choices(int(a), ())
    own, other = grouping.groups[[constraints.members[a], constraints.members[b]]]
    nearest = np.argsort(-grouping.scores[grouping.groups == own].mean(axis=0), kind="stable")
    rivals = [other, *(group for group in nearest if group not in (own, other))]
    peers = [row for row in _firmest(state, own) if row != a][: MOST_EXAMPLES - 1]
    return Choices(int(a), _among(state, a, rivals).groups, tuple(peers))


def _among(state: State, row: int, groups: Iterable[int]) -> Choices:
    """The first of these groups that the row may enter, and that have something new to show."""
    placements, ids = state.fit.constraints.placements, state.fit.grouping.ids
    forbidden = placements.forbidden(np.array([row]), ids)[0]
    shown = (_examples(state, group, row) for group in groups if not forbidden[group])
    return Choices(int(row), tuple(islice(filter(None, shown), MOST_CHOICES)))


def _examples(state: State, group: int, beside: int) -> Examples:
    twins, examples = state.space.features.twins, dict[int, int]()
    for row in _firmest(state, group):
        if len(examples) < MOST_EXAMPLES and agenda.askable(state, beside, row):
            examples.setdefault(twins[row], row)
    return tuple(examples.values())


def _firmest(state: State, group: int) -> list[int]:
    """The members that answers or placements tie to the group, the most typical first."""
    constraints = state.fit.constraints
    rows = np.array(agenda.typical(state, group))
    rows = rows[~constraints.placements.closed.holds(rows)]
    chains = constraints.chains[[constraints.members[row] for row in rows]]
    sizes = np.bincount(constraints.chains)[chains]
    return list(rows[sizes >= min(sizes.max(initial=0), 2)].tolist())
