from itertools import combinations, product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from tpc_gui.core.answers import Answer, Closure, contradictions

ROWS = 6
PAIRS = list(combinations(range(ROWS), 2))
# Row k never needs a group number above k, so this holds every grouping.
GROUPINGS = np.array(list(product(*(range(row + 1) for row in range(ROWS)))))
ANSWERS = st.lists(
    st.builds(
        lambda pair, same: Answer(*pair, same),
        st.sampled_from(PAIRS + [(b, a) for a, b in PAIRS]),
        st.sampled_from([True, False, None]),
    ),
    max_size=12,
)


def possible(answers):
    fits = np.ones(len(GROUPINGS), dtype=bool)
    for a, b, same, *_ in answers:
        if same is not None:
            fits &= (GROUPINGS[:, a] == GROUPINGS[:, b]) == same
    return GROUPINGS[fits]


@given(ANSWERS)
@settings(max_examples=150)
def test_closure_says_what_holds_in_every_grouping_that_fits(answers):
    closure, worlds = Closure(answers), possible(answers)
    assert closure.consistent == (len(worlds) > 0)
    assert closure.asked == {tuple(sorted(answer[:2])) for answer in answers}
    for a, b in PAIRS if closure.consistent else []:
        outcomes = set((worlds[:, a] == worlds[:, b]).tolist())
        expected = outcomes.pop() if len(outcomes) == 1 else None
        assert closure.implied(a, b) == closure.implied(b, a) == expected


@given(ANSWERS)
@settings(max_examples=150)
def test_each_contradiction_is_a_shortest_chain_that_any_retraction_resolves(answers):
    links = np.zeros((ROWS, ROWS))
    for answer in answers:
        links[answer.pair] += answer.same is True
    distances = shortest_path(links, directed=False, unweighted=True)
    found = contradictions(answers)
    assert [chain[-1] for chain in found] == [
        position
        for position, answer in enumerate(answers)
        if answer.same is False and np.isfinite(distances[answer.pair])
    ]
    for chain in found:
        assert len(chain) == distances[answers[chain[-1]].pair] + 1
        assert not len(possible([answers[position] for position in chain]))
        for retracted in chain:
            assert len(possible([answers[position] for position in chain if position != retracted]))


def test_contradictions_stop_at_the_limit():
    answers = [Answer(0, 1, True)] + [Answer(0, 1, False)] * 5
    assert contradictions(answers, limit=2) == [(0, 1), (0, 2)]


def test_a_row_is_always_with_itself():
    assert Closure().implied(3, 3) is True
    assert not Closure([Answer(3, 3, False)]).consistent
