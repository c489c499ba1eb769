import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.progress import Cancelled

ROWS = st.integers(0, 24)
PAIRS = st.lists(st.tuples(ROWS, ROWS).filter(lambda p: p[0] != p[1]), max_size=45)


def assert_identical(one, other):
    assert guided.next_question(one) == guided.next_question(other)
    a, b = guided.cluster(one, None), guided.cluster(other, None)
    for name in ("labels", "confidence", "factor", "overruled", "error_rate", "kernel"):
        np.testing.assert_array_equal(getattr(a, name), getattr(b, name))


@settings(max_examples=12)
@given(PAIRS, st.data())
def test_undoing_and_resuming_equal_replaying(overlapping, pairs, data):
    start, _ = overlapping
    answers = [Answer(a, b, data.draw(st.sampled_from([True, False, None]))) for a, b in pairs]
    cut = data.draw(st.integers(0, len(answers)))
    middle = guided.fold(start, answers[:cut])
    guided.cluster(guided.fold(middle, [Answer(30, 31, True)]), None)  # Then undone.
    imported = [answer._replace(origin="imported") for answer in answers]
    assert_identical(guided.fold(middle, answers[cut:]), guided.fold(start, imported))


def test_long_lists_give_one_result_however_they_are_cut(lab, overlapping):
    start, classes = overlapping
    answers = lab.random_answers(classes, 330, wrong=0.1)
    state = guided.fold(start, answers[:203])
    for answer in answers[203:]:
        state = guided.fold(state, [answer])
    assert_identical(state, guided.fold(lab.start(start.space.features.points), answers))


@given(PAIRS, st.lists(st.integers(0, 5), min_size=25, max_size=25))
def test_any_consistent_answers_are_honoured(overlapping, pairs, wishes):
    answers = [Answer(a, b, wishes[a] == wishes[b]) for a, b in pairs]
    result = guided.cluster(guided.fold(overlapping[0], answers), None)
    assert all((result.labels[a] == result.labels[b]) == same for a, b, same, *_ in answers)
    assert (result.overruled, result.error_rate) == ((), 0)
    assert set(result.labels) == set(range(result.count))
    mentioned = list(dict.fromkeys(result.labels[np.ravel(pairs).astype(int)]))
    assert mentioned == list(range(len(mentioned)))


def test_many_rows_moved_against_the_data_are_honoured(lab):
    points, classes = lab.blobs(900, 3)
    state = lab.ask(lab.start(points), classes, 20)
    host = next(row for row in state.fit.constraints.rows if classes[row] == 0)
    moved = np.setdiff1d(np.flatnonzero(classes == 1), state.fit.constraints.rows)[:250]
    result = guided.cluster(guided.fold(state, [Answer(row, host, True) for row in moved]), None)
    assert (result.labels[moved] == result.labels[host]).all()
    assert not result.overruled


@pytest.mark.parametrize("before", [30, 230])
def test_a_same_answer_inside_a_cluster_founds_no_new_one(lab, before):
    points, classes = lab.blobs(400, 3)
    state = lab.ask(lab.start(points), classes, before)
    rows = np.setdiff1d(np.flatnonzero(classes == 0), state.fit.constraints.rows).tolist()
    for a, b in zip(rows[:5], rows[5:], strict=False):
        state = guided.fold(state, [Answer(a, b, True)])
    assert adjusted_rand_score(classes, guided.cluster(state, None).labels) == 1


def test_a_contradiction_is_overruled_and_reported(overlapping):
    answers = [Answer(9, 8, None), Answer(0, 1, True), Answer(1, 2, True), Answer(0, 2, False)]
    result = guided.cluster(guided.fold(overlapping[0], answers), None)
    assert result.overruled in [(1,), (2,), (3,)]
    assert result.error_rate > 0


def test_redundant_pairs_outvote_wrong_ones(lab, overlapping):
    start, classes = overlapping
    answers = lab.random_answers(classes, 800, wrong=0.1, among=60)
    result = guided.cluster(guided.fold(start, answers), None)
    assert adjusted_rand_score(classes[:60], result.labels[:60]) > 0.95
    assert result.error_rate == pytest.approx(0.1, abs=0.03)


def test_folding_can_be_cancelled(lab, overlapping):
    def cancel(step, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        guided.fold(overlapping[0], lab.random_answers(overlapping[1], 5), cancel)
