"""Choosing the next pair."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from tpc_gui.core.answers import Pair, ordered
from tpc_gui.core.guided import agenda
from tpc_gui.core.guided.agenda import Topic
from tpc_gui.core.guided.rounds import next_of
from tpc_gui.core.guided.state import State
from tpc_gui.core.parallel import one_blas_thread


@one_blas_thread
def next_question(state: State) -> Pair | None:
    """The most useful pair that has not been asked, or None if no pair would help."""
    return next_of(state, _ranked)


def _ranked(state: State) -> Iterator[tuple[int, Pair]]:
    later = (agenda.doubts, *agenda.COMPARISONS, _fresh, _loose_ends)
    topics = (x for stage in later for x in stage(state))
    for topic in topics if state.fit.constraints.m else [_openings(state)]:
        for a, b in islice((pair for pair in topic if agenda.is_open(state, *pair)), 1):
            yield int(a), ordered(int(a), int(b))


def _loose_ends(state: State) -> Iterator[Topic]:
    return (iter([pair]) for pair in agenda.loose_ends(state))


def _fresh(state: State) -> Iterator[Topic]:
    """Rows that no answer mentions, each against its best group."""
    fit = state.fit
    border = ((fit.pool[at], np.argsort(-fit.pool_scores[at])) for at in agenda.fresh(state))
    for row, groups in chain(agenda.probe(state), border):
        yield agenda.against(state, row, groups)


def _openings(state: State) -> Topic:
    """The most representative row, against the one that adds most to it."""
    ridge, pool, twins = state.fit.ridge, state.fit.pool, state.space.features.twins
    skipped = np.isin(twins[pool], twins[state.fit.constraints.skipped_rows])
    if not skipped.all():
        first = int(np.where(skipped, -1, ridge.variance_reduction).argmax())
        after = ridge.extended(ridge.pool[[first]], ridge.pool_noise[[first]])
        yield from (
            (pool[first], pool[second])
            for second in np.lexsort((-after.variance_reduction, skipped))
        )
    # The pool may hold nothing but copies of one row.
    yield from (
        (pool[0], row) for row in state.space.distinct_rows(state.fit.constraints.skipped_rows)
    )
