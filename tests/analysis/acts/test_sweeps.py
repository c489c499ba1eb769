import numpy as np
import pytest

from tests.analysis.clusterings import analysis_of, clustering_of, shown
from tpc_gui.analysis.acts import corrections, given
from tpc_gui.analysis.acts.sweeps import PAGE, Sweep, next_sweep, swept
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory

LABELS = np.arange(60) % 3
DOUBTFUL, NEAR_MISSES = [30, 33, 36], [31, 32]


def border():
    """Group 1 has three doubtful members, and two other rows lean towards it."""
    factor, confidence = np.eye(3)[LABELS], np.full(60, 0.99)
    factor[NEAR_MISSES, 0], confidence[DOUBTFUL] = 0.4, 0.55
    return clustering_of(LABELS, confidence, factor)


def page(analysis, id_=1):
    return next_sweep(Pipeline(), analysis, shown(analysis, border()), id_)


def test_a_page_starts_with_the_border_and_holds_no_plain_outsider():
    sweep = page(analysis_of(60))
    assert len(set(sweep.rows)) == PAGE and set(sweep.rows).isdisjoint(sweep.examples)
    assert sweep.rows[0] in DOUBTFUL + NEAR_MISSES
    assert {*DOUBTFUL, *NEAR_MISSES} <= set(sweep.rows)
    assert {row for row in (*sweep.rows, *sweep.examples) if LABELS[row]} == set(NEAR_MISSES)


def test_rows_that_a_person_has_placed_or_set_aside_are_not_shown():
    analysis = given.tag(analysis_of(60), {31: "Other"}, "tags")
    groups = shown(analysis, border())
    analysis = corrections.set_aside(analysis, groups, [30])
    sweep = next_sweep(Pipeline(), analysis, groups, groups.clusters[0].id)
    assert {30, 31, 32, 33} & set(sweep.rows) == {32, 33}


def test_identical_rows_are_shown_once_and_judged_together():
    points = np.random.default_rng(0).normal(size=(60, 2))
    points[DOUBTFUL] = points[DOUBTFUL[0]]
    analysis = Analysis(from_memory(points))
    sweep, twins = page(analysis), Pipeline().features(analysis).twins
    (twin,) = set(sweep.rows) & set(DOUBTFUL)
    after = swept(analysis, shown(analysis, border()), sweep, [twin], twins)
    assert after.log.decisions.kept[1].barred.array.tolist() == DOUBTFUL


def test_a_group_that_is_gone_has_an_empty_page():
    assert page(analysis_of(60), 9) == Sweep(9, (), ())


@pytest.mark.parametrize("rejected", [[], [30, 32], [30, 31, 32, 33]])
def test_a_page_is_one_correction_that_supersedes_the_answers_against_it(rejected):
    analysis = analysis_of(60, [(0, 30, True), (0, 31, False), (0, 3, True)])
    sweep = Sweep(1, (0, 3), (30, 31, 32, 33))
    log = swept(analysis, shown(analysis, border()), sweep, rejected).log
    group = log.decisions.kept[1]
    assert group.barred.array.tolist() == rejected
    assert set(group.placed.array) == set(sweep.rows) - set(rejected)
    counting = [answer.same is not None for answer in log.evidence.answers]
    assert counting == [30 not in rejected, 31 in rejected, True]
    assert log.corrections == 1 and log.undone() == analysis.log


@pytest.mark.parametrize("method", ["guided", "paper"])
def test_rows_like_the_rejected_follow_them_out(method):
    line = np.random.default_rng(0).normal(np.arange(200), 0.1)
    pipeline, analysis = Pipeline(), Analysis(from_memory(line[:, None]), Settings(method))
    tags = dict.fromkeys((0, 10, 20), "Low") | dict.fromkeys((179, 189, 199), "High")
    analysis = given.tag(analysis.with_settings(clusters=2), tags, "tags")
    before = pipeline.groups(analysis)
    low = int(before.by_row()[0])
    members = np.flatnonzero(before.by_row() == low)
    rejected = members[-30::3].tolist()
    after = swept(analysis, before, Sweep(low, (0, 10), (30, 40, *rejected)), rejected)
    left = set(members) - set(np.flatnonzero(pipeline.groups(after).by_row() == low))
    assert set(rejected) < left and min(left) > 40
