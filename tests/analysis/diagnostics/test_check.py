import numpy as np
import pytest
from scipy.stats import binomtest

from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.diagnostics.check import check_result, start_check
from tpc_gui.core.answers import Answer, Closure

CLASSES = np.arange(300) % 3


def truthful(a, b):
    return bool(CLASSES[a] == CLASSES[b])


def answer_plan(analysis, oracle=truthful):
    closure = Closure(analysis.answers)
    for pair in analysis.plan.pairs:
        if pair not in closure.asked and closure.implied(*pair) is None:
            analysis = analysis.answered(Answer(*pair, oracle(*pair)))
            closure.add(analysis.answers[-1])
    return analysis


def checked(labels, answers=(), size=300):
    started = start_check(analysis_of(len(labels), answers), clustering_of(labels), size)
    return check_result(answer_plan(started))


def misplaced(count):
    return np.concatenate([CLASSES[:-count], (CLASSES[-count:] + 1) % 3])


def test_a_check_of_every_row_gives_the_true_share_and_the_exact_interval():
    result = checked(misplaced(60))
    assert (result.right, result.judged, result.left, result.share) == (240, 300, 0, 0.8)
    assert (result.low, result.high) == pytest.approx(binomtest(240, 300).proportion_ci())


@pytest.mark.parametrize("wrong", [2, 30, 120])
def test_the_interval_covers(wrong):
    analysis, clustering = analysis_of(300), clustering_of(misplaced(wrong))
    plans = (start_check(analysis.with_settings(seed=seed), clustering) for seed in range(100))
    results = [check_result(answer_plan(plan)) for plan in plans]
    assert np.mean([r.low <= 1 - wrong / 300 <= r.high for r in results]) >= 0.9


def test_the_smaller_piece_of_a_split_group_counts_as_misplaced():
    labels = CLASSES.copy()
    labels[210::3] = 3
    factor = np.eye(4)[labels] + 0.2 * np.outer(labels == 3, [1, 0, 0, 0])
    started = start_check(analysis_of(300), clustering_of(labels, factor=factor), 300)
    assert check_result(answer_plan(started)).right == 270


def test_a_cluster_for_every_row_does_not_score_well():
    assert checked(np.arange(300), size=40).share < 0.8


def test_what_consistent_answers_imply_counts_unasked():
    answers = [(row, row + 3, True) for row in range(297)]
    answers += [(0, 1, False), (0, 2, False), (1, 2, False)]
    result = check_result(start_check(analysis_of(300, answers), clustering_of(CLASSES)))
    assert (result.right, result.judged, result.left) == (40, 40, 0)


def test_conflicting_answers_are_asked_afresh():
    answers = [(0, 3, True), (3, 6, True), (0, 9, True), (0, 6, False), (3, 12, False)]
    labels = CLASSES[:60]
    started = start_check(analysis_of(60, answers), clustering_of(labels), 30)
    assert check_result(answer_plan(started)).share == 1


def test_not_sure_widens_the_interval_both_ways():
    started = start_check(analysis_of(300), clustering_of(np.zeros(300, int)))
    result = check_result(answer_plan(started, lambda a, b: None if b % 2 else True))
    assert result.share == 1 and result.unsure == 40 - result.judged > 0
    assert result.low == pytest.approx(binomtest(result.right, 40).proportion_ci().low)


def test_identical_rows_are_never_asked_against_each_other():
    started = start_check(analysis_of(300), clustering_of(CLASSES), twins=CLASSES)
    assert not any(a != b and truthful(a, b) for a, b in started.plan.pairs)
    assert check_result(answer_plan(started)).right == 40


def test_before_any_answer_nothing_is_claimed():
    assert check_result(analysis_of(300)) is None
    result = check_result(start_check(analysis_of(300), clustering_of(CLASSES)))
    assert (result.judged, result.low, result.high) == (0, 0, 1) and result.left >= 37
