"""The verdict, the quantities and the curves, through the pipeline."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from tests.analysis.accuracy.people import checked
from tpc_gui.analysis.acts.corrections import rename
from tpc_gui.analysis.diagnostics.curves import error_curves
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum import compute as spectrum
from tpc_gui.data.load import from_memory

METHODS = ["guided", "paper"]
CLASSES = np.arange(300) % 3
THEORY = ["coherence", "guaranteed_m", "rank", "kappa", "mu_0", "mu_1_squared", "theorem_1_answers"]
NEEDING_TRUTH = ["epsilon", "kernel_error", "sampling_error", "theorem_3_bound", "theorem_2"]


def table(points, classes):
    frame = pd.DataFrame(points).add_prefix("x")
    frame["kind"] = [None if c < 0 else f"kind {c}" for c in classes]
    return from_memory(frame).with_role("kind", "truth")


@cache
def blobs(spread=1.0, truth=True):
    noise = make_blobs(300, centers=[[0, 0]], cluster_std=spread, random_state=0)[0]
    dataset = table(np.array([[0, 0], [12, 0], [0, 12]])[CLASSES] + noise, CLASSES)
    return dataset if truth else dataset.with_role("kind", "ignored")


def asked(dataset, budget=40, wrong=0.0, classes=CLASSES, method="paper", **settings):
    pipeline, analysis = Pipeline(), Analysis(dataset, Settings(method, **settings))
    return pipeline, pipeline.ask(analysis, simulated_oracle(classes, wrong, 0), budget)


def figures(pipeline, analysis):
    return {quantity.key: quantity for quantity in diagnose(pipeline, analysis).quantities}


def words(pipeline, analysis):
    return " ".join(f"{f.headline} {f.advice}" for f in diagnose(pipeline, analysis).findings)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("truth", [True, False])
def test_a_good_result_is_called_good_and_says_how_that_is_known(method, truth):
    diagnostics = diagnose(*asked(blobs(truth=truth), method=method))
    verdict = diagnostics.findings[0]
    assert verdict.level == "good"
    assert ("estimated" in verdict.headline) != truth
    assert (diagnostics.scores is not None) == truth


@pytest.mark.parametrize("truth", [True, False])
def test_names_are_asked_for_until_every_cluster_has_one(truth):
    pipeline, analysis = asked(blobs(truth=truth))
    for group in pipeline.groups(analysis).clusters:
        assert "name the clusters" in words(pipeline, analysis).lower()
        analysis = rename(analysis, pipeline.groups(analysis), group.id, f"Kind {group.number}")
    advice = diagnose(pipeline, analysis).findings[0].advice.lower()
    assert "export the clusters" in advice and "name" not in advice


def test_groups_that_the_data_cannot_express_are_a_problem():
    run = asked(blobs(truth=False), 150, classes=np.random.default_rng(0).integers(3, size=300))
    assert diagnose(*run).findings[0].level != "good"
    assert "another kernel" in words(*run)


def test_the_verdict_leads_with_what_a_check_counted():
    pipeline, analysis = asked(blobs(truth=False))
    analysis = checked(pipeline, analysis, CLASSES, 25)
    assert "25 of 25" in diagnose(pipeline, analysis).findings[0].headline


def test_theorem_2_through_the_pipeline():
    pipeline, analysis = asked(blobs(), s=3)
    factor = pipeline.clustering(analysis).factor
    assert np.abs(factor @ factor.T - (CLASSES[:, None] == CLASSES)).max() < 1e-8
    assert figures(pipeline, analysis)["theorem_2"].text == "yes"


def test_the_error_is_shown_beside_its_bound_and_the_estimate_is_near_epsilon():
    shown = figures(*asked(blobs(3.5), 150, s=8))
    assert shown["theorem_2"].text == "no"
    assert shown["measured_z_error"].value == pytest.approx(shown["z_error"].value)
    assert shown["kernel_error"].value <= shown["z_error"].value < shown["theorem_3_bound"].value
    assert shown["epsilon_estimate"].value == pytest.approx(shown["epsilon"].value, rel=0.5)
    assert "promises nothing" in shown["theorem_3_bound"].meaning
    assert "promises nothing" in shown["theorem_1_answers"].meaning


def test_without_true_classes_the_rest_is_still_measured():
    shown = figures(*asked(blobs(truth=False)))
    assert all(shown[key].value is not None for key in [*THEORY, "epsilon_estimate"])
    assert {(shown[key].value, shown[key].text) for key in NEEDING_TRUTH} == {
        (None, "needs true classes")
    }


def test_the_bound_is_withheld_where_its_premises_fail():
    assert "full rank" in figures(*asked(blobs(), 20, s=60))["theorem_3_bound"].text
    assert "differs" in figures(*asked(blobs(), clusters=2))["theorem_3_bound"].text
    assert "guided" in figures(*asked(blobs(), method="guided"))["theorem_3_bound"].text


def test_an_s_other_than_the_guided_methods_own_is_explained():
    pipeline, analysis = asked(blobs(), method="guided")
    shown, own = figures(pipeline, analysis)["s"], pipeline.clustering(analysis).s
    assert shown.value != own
    assert f"draws on {own} eigenvectors" in shown.meaning and shown.text in shown.meaning


def test_advice_on_s_is_for_the_papers_method_only():
    pipeline, analysis = asked(blobs(), 30, s=60)
    assert "too large" in words(pipeline, analysis)
    assert "too small" in words(pipeline, analysis.with_settings(s=1))
    assert "(s =" not in words(pipeline, analysis.with_settings(s=None))
    assert "(s =" not in words(pipeline, analysis.with_settings(method="guided"))


def test_groups_never_compared_and_missed_classes_are_named():
    answers = tuple(Answer(row, row + 3, True) for row in range(30) if row % 3 < 2)
    said = words(
        Pipeline(), Analysis(blobs(), Settings("paper"), answers=answers, names=((0, "Left"),))
    )
    assert "Two groups have never been compared: Left and Group 2" in said
    assert "true classes: kind 2" in said


def test_overruled_answers_are_counted_and_a_fixed_count_is_suspected():
    pipeline, analysis = asked(blobs(), None, wrong=0.05, m=40)
    overruled = len(pipeline.clustering(analysis).overruled)
    assert f"go against {overruled} of the 780 answers" in words(pipeline, analysis)
    assert "fixed at 2" in words(pipeline, analysis.with_settings(clusters=2))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [[0, 0, 0], [0, 1, 2], [0, -1, 1], [0, -1, -1]])
@pytest.mark.parametrize("said", [[], [None], [True], [False] * 3, [True, True, False]])
def test_degenerate_cases_give_words_and_never_nan(method, classes, said):
    pairs = zip([(0, 1), (1, 2), (0, 2)], said, strict=False)
    answers = tuple(Answer(*pair, same) for pair, same in pairs)
    dataset = table([[0.5, 1.5], [2.5, 0.25], [7.5, 3.5]], classes)
    pipeline, analysis = Pipeline(), Analysis(dataset, Settings(method), answers=answers)
    diagnostics = diagnose(pipeline, analysis)
    assert diagnostics.findings[0].advice
    for quantity in diagnostics.quantities:
        assert quantity.text
        assert quantity.value is None or np.isfinite(quantity.value)
    assert len(error_curves(pipeline, analysis)) in (0, 2)


def test_measuring_on_part_of_the_rows_is_said(monkeypatch):
    monkeypatch.setattr(spectrum, "LANDMARKS", 150)
    run = asked(blobs())
    shown = figures(*run)
    assert shown["measured_rows"].value == 150
    assert "uniform sample of the 300" in shown["measured_rows"].meaning
    assert "Over 300 rows" in shown["ari"].meaning
    assert "on 150 of the rows" in error_curves(*run)[0].title


@pytest.mark.parametrize("method", METHODS)
def test_the_curve_against_answers_replays_them_and_leaves_the_cache_alone(method):
    pipeline, analysis = asked(blobs(3.5), 30, method=method)
    clustering = pipeline.clustering(analysis)
    curve = error_curves(pipeline, analysis)[1]
    assert pipeline.clustering(analysis) is clustering
    assert curve.x[-1] == curve.mark.x == 30
    for count, error in zip(curve.x, curve.lines["1 − ARI"], strict=True):
        labels = pipeline.clustering(replace(analysis, log=analysis.log.until(count))).labels
        assert error == pytest.approx(1 - adjusted_rand_score(CLASSES, labels))


def test_the_curve_against_s_is_what_each_s_gives():
    pipeline, analysis = asked(blobs(3.5), s=13)
    curve = error_curves(pipeline, analysis)[0]
    assert curve.mark.x == 13
    assert 13 in curve.x
    for s, error in zip(curve.x[1::4], curve.lines["1 − ARI"][1::4], strict=True):
        labels = pipeline.clustering(analysis.with_settings(s=int(s))).labels
        assert error == pytest.approx(1 - adjusted_rand_score(CLASSES, labels))


def test_there_are_no_curves_without_true_classes_or_answers():
    assert error_curves(*asked(blobs(truth=False))) == ()
    assert error_curves(*asked(blobs(), 0)) == ()
