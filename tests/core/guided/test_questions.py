import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.guided import space


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_questions_end_and_never_repeat(lab, wrong):
    points, classes = lab.blobs(30, 3, spread=2)
    state = lab.ask(lab.start(points), classes, 435, wrong)
    assert guided.next_question(state) is None
    assert (
        len({answer.pair for answer in state.evidence.answers}) == len(state.evidence.answers) < 200
    )
    assert adjusted_rand_score(classes, guided.cluster(state, None).labels) > 0.85


def test_right_answers_end_with_every_pair_implied(lab):
    points, classes = lab.blobs(25, 3, spread=1)
    closure = Closure(lab.ask(lab.start(points), classes, 300).evidence.answers)
    assert all(closure.implied(a, b) is not None for a in range(25) for b in range(a))


def test_implied_pairs_are_rarely_asked(lab, overlapping):
    closure, implied = Closure(), 0
    for answer in lab.ask(*overlapping, 80).evidence.answers:
        implied += closure.implied(*answer.pair) is not None
        closure.add(answer)
    assert implied <= 8


@pytest.mark.parametrize("answered", [0, 20])
def test_not_sure_moves_on(lab, overlapping, answered):
    state = lab.ask(*overlapping, answered)
    known, shown = set(state.fit.constraints.members), []
    for _ in range(10):
        pair = guided.next_question(state)
        shown += [row for row in pair if row not in known]
        state = guided.fold(state, [Answer(*pair, None)])
    assert len(set(shown)) == len(shown) >= 7


def test_identical_rows_are_never_compared(lab):
    points, classes = lab.blobs(12, 3)
    state = lab.ask(lab.start(np.tile(points, (15, 1))), np.tile(classes, 15), 100)
    assert 11 <= len(state.evidence.answers) < 30
    assert all(a % 12 != b % 12 for a, b, *_ in state.evidence.answers)


def test_rows_outside_the_pool_are_reached(lab, monkeypatch):
    monkeypatch.setattr(space, "POOL", 4)
    points, classes = lab.blobs(40, 2)
    assert lab.ask(lab.start(points, s=2), classes, 200).fit.constraints.m == 40


def test_a_rare_group_that_lies_apart_is_found(lab):
    points, classes = lab.blobs(6000, 4, spread=1.5)
    points[:12], classes[:12] = points[:12] / 2 + 15, 4
    labels = guided.cluster(lab.ask(lab.start(points), classes, 100), None).labels
    assert np.flatnonzero(labels == labels[0]).tolist() == list(range(12))


def test_wrong_answers_do_little_harm(lab):
    points, classes = lab.blobs(400, 4, spread=3)
    result = guided.cluster(lab.ask(lab.start(points), classes, 100, wrong=0.1), None)
    assert adjusted_rand_score(classes, result.labels) > 0.9
    assert 0.03 < result.error_rate < 0.25
