"""Late questions come in rounds, so that the cost of one does not grow with the answers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.guided.state import BATCH_SHARE, State
from tpc_gui.core.picks import Choices, Reply

Question = TypeVar("Question", Pair, Choices)
Ranking = Callable[[State], Iterator[tuple[int, Question]]]
"""Gives the useful questions, the best first, each after the row that it is about."""

FIRST_ROUND = 500
"""Up to so many answers, each is taken in before the next question is chosen."""


def next_of(state: State, ranking: Ranking[Question]) -> Question | None:
    """The next of the round, while the batch holds nothing but its replies. Or else the best."""
    if state.settled.everything.count >= FIRST_ROUND:
        planned, pending = _round(state, ranking), state.pending
        if len(pending) < len(planned) and all(map(_replies_to, pending, planned)):
            return planned[len(pending)]
    return next((question for _, question in ranking(state)), None)


def _round(state: State, ranking: Ranking[Question]) -> list[Question]:
    """The best questions as of the last whole batch, each on another row."""
    fit = state.settled
    if ranking not in fit.rounds:
        evidence = Evidence(state.evidence.events[: fit.taken], state.evidence.placements)
        size, chosen = fit.everything.count // BATCH_SHARE, dict[int, Question]()
        for row, question in islice(ranking(replace(state, evidence=evidence)), 4 * size):
            if question not in chosen.values():
                chosen.setdefault(row, question)
            if len(chosen) == size:
                break
        fit.rounds[ranking] = list(chosen.values())
    return fit.rounds[ranking]


def _replies_to(reply: Reply, question: Pair | Choices) -> bool:
    if isinstance(reply, Answer):
        return reply.pair == question
    return isinstance(question, Choices) and reply.row == question.row
