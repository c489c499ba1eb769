from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.analysis.accuracy.people import answered, checked, gaussians, true_share
from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.accuracy.check import last_check, next_choices, picks_left, start_check
from tpc_gui.analysis.accuracy.estimate import judged
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import NONE_OF_THESE, is_surprise

CLASSES = np.arange(300) % 3
TRUTHFUL = simulated_chooser(CLASSES, 0, 0)
START = analysis_of(300)


def log_of(clustering, size=300, chooser=TRUTHFUL, twins=None, seed=0):
    analysis, twins = START.with_settings(seed=seed), np.arange(300) if twins is None else twins
    for _ in range(size):
        if choices := next_choices(analysis, clustering, twins):
            analysis = analysis.answered(chooser(choices))
    return analysis.log


def count_of(clustering, *how, **more):
    return last_check(log_of(clustering, *how, **more), clustering).count


def misplaced(count):
    return clustering_of(np.concatenate([CLASSES[:-count], (CLASSES[-count:] + 1) % 3]))


def test_a_check_of_every_row_gives_the_true_share_and_the_exact_interval():
    count = count_of(misplaced(60), 310)
    assert (count.right, count.wrong, count.unsure) == (240, 60, 0)
    assert count.interval == pytest.approx(binomtest(240, 300).proportion_ci())


@pytest.mark.parametrize("wrong", [2, 30, 120])
def test_both_intervals_cover(wrong):
    clustering, share = misplaced(wrong), 1 - wrong / 300
    logs = [log_of(clustering, 25, seed=seed) for seed in range(40)]
    exact = (last_check(log, clustering).count.interval for log in logs)
    believed = ((x.low, x.high) for x in (judged(clustering, log).accuracy for log in logs))
    for intervals in (exact, believed):
        assert np.mean([low <= share <= high for low, high in intervals]) >= 0.9


def test_the_smaller_piece_of_a_split_group_counts_as_misplaced():
    labels = CLASSES.copy()
    labels[210::3] = 3
    assert count_of(clustering_of(labels)).right == 270


def test_a_cluster_for_every_row_does_not_score_well():
    assert count_of(clustering_of(np.arange(300)), 40).right < 20


def test_not_sure_widens_the_interval_both_ways():
    def hesitant(choices):
        return choices.picked(None if choices.row % 2 else 0)

    count = count_of(clustering_of(np.zeros(300, int)), 40, hesitant)
    assert count.wrong == 0 and count.unsure == 40 - count.right > 0
    assert count.interval[0] == pytest.approx(binomtest(count.right, 40).proportion_ci().low)


def test_a_row_is_never_shown_beside_itself_or_its_twins():
    log = log_of(clustering_of(CLASSES), 40, twins=CLASSES)
    assert {pick.choice for pick in log.checks} == {NONE_OF_THESE}
    assert not any(map(is_surprise, log.checks)) and len(log.checks) == 40
    assert next_choices(START, clustering_of(np.zeros(300, int)), np.zeros(300, int)) is None


def test_before_any_pick_nothing_is_claimed():
    started = start_check(START)
    assert last_check(started.log, clustering_of(CLASSES)) is None and picks_left(started) == 40
    assert judged(clustering_of(CLASSES), started.log).accuracy is None


@pytest.fixture(scope="module", params=["guided", "paper"])
def overlapping(request):
    pipeline, start, classes = gaussians(3, 2.5)
    before = answered(pipeline, start.with_settings(method=request.param), classes, 40)
    return pipeline, before, checked(pipeline, before, classes), classes


def test_a_check_moves_only_the_rows_that_it_found_misplaced(overlapping):
    pipeline, before, after, _ = overlapping
    old, new = pipeline.groups(before).by_row(), pipeline.groups(after).by_row()
    surprises = [x for x in after.log.checks if is_surprise(x) and x.choice != NONE_OF_THESE]
    assert set(np.flatnonzero(old != new)) == {pick.row for pick in surprises} != set()
    assert all(new[pick.row] == new[pick.groups[pick.choice][0]] for pick in surprises)
    assert np.array_equal(Pipeline().groups(after).by_row(), new)


def test_going_on_narrows_the_interval(overlapping):
    pipeline, before, after, classes = overlapping
    further = checked(pipeline, after, classes, 120)
    clusterings = [pipeline.clustering(each) for each in (before, after, further)]
    widths = [x.accuracy.high - x.accuracy.low for x in clusterings]
    assert widths == sorted(widths, reverse=True) and widths[-1] < 0.2
    last = clusterings[-1]
    assert last_check(further.log, last).count.judged == 160
    assert last.accuracy.low <= true_share(classes, last.labels) <= last.accuracy.high


def test_it_goes_stale_when_the_groups_change_and_only_then(overlapping):
    pipeline, _, after, classes = overlapping

    def is_stale(analysis):
        return last_check(analysis.log, pipeline.clustering(analysis)).stale

    groups = pipeline.groups(after)
    first, second = (group.id for group in groups.listed[:2])
    assert not is_stale(after)
    assert not is_stale(corrections.rename(after, groups, first, "Left"))
    assert not is_stale(corrections.lock(after, groups, [first]))
    assert is_stale(answered(pipeline, after, classes, 1))
    merged = corrections.merge(after, groups, [first, second])
    assert is_stale(merged) and "your check" not in diagnose(pipeline, merged).findings[0].headline
    assert not is_stale(replace(merged, log=merged.log.undone()))
    again = checked(pipeline, merged, classes, 5)
    assert last_check(again.log, pipeline.clustering(again)).count.judged == 5


def test_a_bad_check_is_not_forgotten_at_the_next_answer():
    pipeline, start, classes = gaussians(3, 9)
    trusting = answered(pipeline, start, classes, 30)
    other = np.where(np.random.default_rng(0).random(600) < 0.5, classes, 3)
    warned = checked(pipeline, trusting, other)
    later = corrections.set_aside(warned, pipeline.groups(warned), [599])
    assert pipeline.clustering(trusting).accuracy.sound
    assert last_check(later.log, pipeline.clustering(later)).stale
    assert pipeline.clustering(later).accuracy.share < 0.75


def test_rows_that_were_moved_in_bulk_are_shown_and_counted_like_any_other():
    pipeline, start, classes = gaussians(3, 9)
    analysis = answered(pipeline, start, classes, 30)
    groups = pipeline.groups(analysis)
    moved = np.flatnonzero((classes == 0) | ((classes == 1) & (np.arange(600) < 450)))
    analysis = corrections.move(analysis, groups, moved, int(groups.by_row()[0]))
    assert (pipeline.clustering(analysis).confidence[moved] == 1).all()

    analysis = checked(pipeline, analysis, classes, 60)
    clustering = pipeline.clustering(analysis)
    count = last_check(analysis.log, clustering).count
    assert count.judged == len(analysis.log.checks) == 60 and count.wrong > 5
    assert np.isin([pick.row for pick in analysis.log.checks], moved).sum() > 20
    assert clustering.confidence[moved].max() < 1 and not clustering.accuracy.sound
    assert clustering.mean_confidence == pytest.approx(clustering.accuracy.share, abs=0.01)
    assert f"{count.right} of 60 random rows" in diagnose(pipeline, analysis).findings[0].headline


def test_a_row_that_a_slip_moved_is_never_shown_as_an_example():
    pipeline, start, classes = gaussians(3, 9)
    analysis = start_check(start.answered(Answer(0, 1, False)), 30)
    slip = pipeline.question(analysis)
    analysis = analysis.answered(slip.picked((slip.foretold.choice + 1) % len(slip.groups)))
    analysis = checked(pipeline, analysis, classes, 29)
    assert all(slip.row not in rows for pick in analysis.log.checks for rows in pick.groups)
    assert last_check(analysis.log, pipeline.clustering(analysis)).count.right == 29
