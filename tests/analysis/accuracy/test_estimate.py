"""The estimate with no true classes at hand, judged by the classes afterwards."""

import numpy as np
import pytest

from tests.analysis.accuracy.people import answered, checked, gaussians, true_share
from tpc_gui.analysis.accuracy.check import picks_left
from tpc_gui.analysis.accuracy.shares import shares
from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.statements import Retract
from tpc_gui.analysis.presentation.descriptions import describe
from tpc_gui.analysis.presentation.outcome import follow
from tpc_gui.core.answers import Answer
from tpc_gui.core.scores import cross_table

FORMS = ["pairs", "picks"]


def verdict(pipeline, analysis):
    return diagnose(pipeline, analysis).findings[0]


@pytest.mark.parametrize("form", FORMS)
def test_noise_is_no_better_than_chance(form):
    pipeline, start, classes = gaussians(2, 0, 2_000)
    analysis = answered(pipeline, start, classes, 100, form)
    assert pipeline.clustering(analysis).mean_confidence < 0.6
    assert "no better than chance" in verdict(pipeline, analysis).headline


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("groups", "gap"), [(2, 1), (4, 2), (4, 3.5), (5, 7)])
def test_the_interval_covers_and_the_verdict_follows_it(groups, gap, form):
    pipeline, start, classes = gaussians(groups, gap)
    analysis = answered(pipeline, start, classes, 100, form)
    outcome = follow(None, pipeline, analysis)
    clustering, accuracy = outcome.clustering, outcome.clustering.accuracy
    share = true_share(classes, clustering.labels)
    assert accuracy.low <= share <= accuracy.high
    assert clustering.mean_confidence == pytest.approx(accuracy.share, abs=0.015)
    assert clustering.mean_confidence == pytest.approx(share, abs=0.15)
    if not 0.7 < share < 0.95:
        assert (verdict(pipeline, analysis).level == "good") == outcome.may_stop == (share > 0.7)


def test_the_interval_narrows_as_the_person_answers():
    pipeline, start, classes = gaussians(3, 3)
    few = answered(pipeline, start, classes, 20, "picks")
    many = answered(pipeline, few, classes, 130, "picks")
    wide, narrow = (pipeline.clustering(each).accuracy for each in (few, many))
    assert narrow.high - narrow.low < 0.75 * (wide.high - wide.low)


def test_with_little_evidence_there_is_no_figure():
    pipeline, start, classes = gaussians(5, 7)
    analysis = answered(pipeline, start, classes, 10)
    diagnostics = diagnose(pipeline, analysis)
    assert "too little evidence" in diagnostics.findings[0].headline
    assert "%" not in diagnostics.findings[0].headline and diagnostics.shares is None
    shown = {quantity.key: quantity.value for quantity in diagnostics.quantities}
    assert shown["accuracy"] is shown["confidence"] is None
    assert not follow(None, pipeline, analysis).may_stop


def test_wrong_answers_bring_no_hint_to_stop_while_much_is_wrong():
    pipeline, analysis, classes = gaussians(6, 3.5)
    outcome, poor = None, 0
    for _ in range(12):
        analysis = answered(pipeline, analysis, classes, 5, wrong=0.2)
        outcome = follow(outcome, pipeline, analysis)
        if true_share(classes, outcome.clustering.labels) < 0.75:
            poor += 1
            assert not outcome.may_stop
    assert poor > 3


def test_true_random_pairs_give_an_estimate_too():
    pipeline, start, classes = gaussians(4, 3.5)
    pairs = np.random.default_rng(0).permutation(600).reshape(-1, 2).tolist()
    said = (Answer(a, b, bool(classes[a] == classes[b]), "imported") for a, b in pairs)
    clustering = pipeline.clustering(start.answered(*said))
    assert clustering.signs.sample == "loose"
    assert clustering.mean_confidence == pytest.approx(
        true_share(classes, clustering.labels), abs=0.1
    )


def test_new_rows_get_the_same_confidence():
    pipeline, start, classes = gaussians(2, 1)
    analysis = answered(pipeline, start, classes, 60)
    clustering = pipeline.clustering(analysis)
    predicted = clustering.predictor.predict(pipeline.features(analysis))[1]
    assert predicted == pytest.approx(clustering.confidence, abs=0.02)


def test_data_that_is_tagged_throughout_is_judged_on_the_persons_word():
    pipeline, start, classes = gaussians(2, 1)
    analysis = tag(start, dict(enumerate(np.array(["ash", "elm"])[classes].tolist())), "tags")
    found = verdict(pipeline, analysis)
    assert found.level == "good" and "if your tags are right" in found.headline


def test_a_row_that_only_invented_pairs_mention_is_neither_sure_nor_the_example():
    pipeline, start, classes = gaussians(3, 9)
    analysis = answered(pipeline, start, classes, 20)
    sample = pipeline.clustering(analysis).sample
    stray = int(np.setdiff1d(np.flatnonzero(classes != classes[sample[0]]), sample)[0])
    partners = sample[classes[sample] == classes[sample[0]]][:3].tolist()
    analysis = analysis.answered(*(Answer(row, stray, True, "correction") for row in partners))
    clustering = pipeline.clustering(analysis)
    own = clustering.labels[stray]
    assert own == clustering.labels[sample[0]]
    assert clustering.confidence[stray] < np.median(clustering.confidence[clustering.labels == own])
    assert stray not in describe(analysis.dataset, clustering)[own].typical


def test_the_checked_rows_correct_the_groups_shares():
    pipeline, start, seen = gaussians(3, 9)
    trusting = answered(pipeline, start, seen, 30)
    # Half of the first blob belongs with the second, which no answer has shown.
    classes = np.where((seen == 0) & (np.arange(600) >= 300), 1, seen)
    sample = pipeline.clustering(trusting).sample
    classes[sample] = seen[sample]
    checking = checked(pipeline, trusting, classes, 150)
    misses = []
    for analysis in (trusting, checking):
        clustering = pipeline.clustering(analysis)
        figures = shares(clustering, analysis.log).groups
        table = cross_table(clustering.labels, classes, 3, 3)
        stands_for = seen[[np.argmax(clustering.labels == cluster) for cluster in range(3)]]
        true = np.bincount(classes)[stands_for] / 600
        misses.append(np.abs([x.share.value for x in figures] - true).max())
    assert misses[1] < 0.06 < 0.12 < misses[0]
    assert all(x.share.low <= share <= x.share.high for x, share in zip(figures, true, strict=True))
    assert sum(x.checked.judged for x in figures) == 150
    right = table[np.arange(3), stands_for] / clustering.sizes
    assert all(x.right.low <= y <= x.right.high + 1e-3 for x, y in zip(figures, right, strict=True))


def test_a_check_of_earlier_clusters_does_not_vouch_for_worse_ones():
    pipeline, start, classes = gaussians(5, 5)
    analysis = checked(pipeline, answered(pipeline, start, classes, 60), classes, 80)
    clustering = pipeline.clustering(analysis.with_settings(s=2))
    share = true_share(classes, clustering.labels)
    assert share < 0.7 and clustering.mean_confidence < share + 0.15


def test_a_check_that_found_much_amiss_still_warns_after_the_next_answer():
    pipeline, start, classes = gaussians(3, 9)
    trusting = answered(pipeline, start, classes, 40)
    other = np.where(np.arange(600) >= 300, (classes + 1) % 3, classes)
    sample = pipeline.clustering(trusting).sample
    other[sample] = classes[sample]
    analysis = answered(pipeline, checked(pipeline, trusting, other), other, 1)
    assert pipeline.clustering(analysis).mean_confidence < 0.7


def test_groups_that_a_fixed_number_lumps_count_as_wrong():
    pipeline, start, classes = gaussians(3, 5)
    analysis = answered(pipeline, start, classes, 60).with_settings(clusters=2)
    assert pipeline.clustering(analysis).mean_confidence == pytest.approx(2 / 3, abs=0.08)
    assert verdict(pipeline, analysis).level != "good"


@pytest.mark.parametrize("sure", [True, False])
def test_the_first_picks_of_a_check_leave_a_sound_result_sound(sure):
    pipeline, start, classes = gaussians(3, 7)
    analysis = answered(pipeline, start, classes, 60)
    found = verdict(pipeline, checked(pipeline, analysis, classes if sure else -classes - 1, 2))
    assert found.level == "good" and "estimated" in found.headline


def test_once_every_row_is_checked_each_group_is_right_and_its_share_is_known():
    pipeline, start, classes = gaussians(3, 2, 120)
    analysis = checked(pipeline, answered(pipeline, start, classes, 30, "picks"), classes, 120)
    clustering = pipeline.clustering(analysis)
    assert true_share(classes, clustering.labels) == 1
    for figures in shares(clustering, analysis.log).groups:
        assert figures.right.value > 0.97 and figures.share.value == pytest.approx(1 / 3, abs=0.01)


def test_a_check_is_no_change_of_mind():
    pipeline, start, classes = gaussians(2, 1)
    analysis = answered(pipeline, start, classes, 60)
    for _ in range(12):
        analysis = checked(pipeline, analysis, classes, 5)
        assert follow(None, pipeline, analysis.with_settings(s=1)).conflict is None


def test_taking_back_a_pick_does_not_start_a_finished_check_again():
    pipeline, start, classes = gaussians(3, 7)
    analysis = checked(pipeline, answered(pipeline, start, classes, 20), classes, 5)
    assert picks_left(analysis.saying(Retract((22,)))) == 0
