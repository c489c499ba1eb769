"""Choosing the next pair."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from tpc_gui.core.answers import Pair, ordered
from tpc_gui.core.guided import agenda
from tpc_gui.core.guided.state import State
from tpc_gui.core.parallel import one_blas_thread


@one_blas_thread
def next_question(state: State) -> Pair | None:
    """The most useful pair that has not been asked, or None if no pair would help."""
    later = (agenda.doubts, *agenda.COMPARISONS, _fresh, agenda.loose_ends)
    stages = later if state.fit.constraints.m else (_openings,)
    pairs = (pair for stage in stages for pair in stage(state))
    return next((ordered(int(a), int(b)) for a, b in pairs if agenda.is_open(state, a, b)), None)


def _fresh(state: State) -> Iterator[Pair]:
    """Rows that no answer mentions, each against its best group."""
    fit = state.fit
    border = ((fit.pool[at], np.argsort(-fit.pool_scores[at])) for at in agenda.fresh(state))
    for row, groups in chain(agenda.probe(state), border):
        for group in groups:
            yield from ((row, partner) for partner in agenda.typical(state, group))


def _openings(state: State) -> Iterator[Pair]:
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
