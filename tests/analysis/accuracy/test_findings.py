"""Each finding, and that its one click deals with it."""

import numpy as np
import pandas as pd
import pytest

from tests.analysis.accuracy.people import answered, checked, gaussians, true_share
from tests.analysis.clusterings import clustering_of
from tpc_gui.analysis.accuracy.conflict import Conflict, latest_conflict
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.outcome import follow
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import Evidence
from tpc_gui.data.load import from_memory


def finding(pipeline, analysis, words):
    return next((x for x in diagnose(pipeline, analysis).findings if words in x.headline), None)


def carried_out(analysis, remedy, classes):
    analysis, oracle = remedy.plan(analysis), simulated_oracle(classes, 0, 0)
    while pair := analysis.planned:
        analysis = analysis.answered(oracle(*pair))
    return analysis


@pytest.mark.parametrize(("columns", "rows_checked"), [(8, 0), (2, 120)])
def test_the_two_groups_that_overlap_are_named_and_their_border_is_asked_about(
    columns, rows_checked
):
    classes = np.arange(600) % 4
    centres = np.pad([[0, 0], [1.5, 0], [12, 0], [0, 12]], ((0, 0), (0, columns - 2)))
    points = centres[classes] + np.random.default_rng(0).normal(size=(600, columns))
    pipeline = Pipeline()
    analysis = answered(pipeline, Analysis(from_memory(points)), classes, 50, "picks")
    analysis = checked(pipeline, analysis, classes, rows_checked)
    groups = pipeline.groups(analysis)
    found = finding(pipeline, analysis, "confused")
    for kind in range(4):
        cluster = np.bincount(groups.clustering.labels[classes == kind]).argmax()
        assert (groups.names[cluster] in found.headline) == (kind < 2)
    pairs = np.array(found.remedy.plan(analysis).plan.pairs)
    assert len(pairs) == 10 and (classes[pairs] < 2).all()


def test_groups_that_lie_apart_raise_no_finding():
    pipeline, start, classes = gaussians(5, 7)
    assert len(diagnose(pipeline, answered(pipeline, start, classes, 60)).findings) == 1


@pytest.mark.parametrize("really_two", [True, False])
def test_a_group_that_looks_like_two_is_split_or_confirmed_by_its_questions(really_two):
    pipeline, start, blobs = gaussians(3, 12)
    lumped = np.minimum(blobs, 1)
    said = [Answer(0, 1, False), Answer(1, 2, True)]
    said += [Answer(row, row + 3, True) for row in range(18)]
    analysis = start.answered(*said)
    found = finding(pipeline, analysis, "looks like two")
    assert (
        pipeline.groups(analysis).names[pipeline.clustering(analysis).labels[1]] in found.headline
    )

    classes = blobs if really_two else lumped
    analysis = carried_out(analysis, found.remedy, classes)
    assert true_share(classes, pipeline.clustering(analysis).labels) > 0.99
    assert finding(pipeline, analysis, "looks like two") is None


def test_a_long_thin_group_does_not_look_like_two():
    random, classes = np.random.default_rng(0), np.arange(600) % 2
    points = np.column_stack([random.uniform(0, 20, 600), classes + 0.01 * random.normal(size=600)])
    pipeline = Pipeline()
    analysis = answered(pipeline, Analysis(from_memory(points)), classes, 20)
    assert finding(pipeline, analysis, "looks like two") is None


@pytest.mark.parametrize(
    ("later", "conflict"),
    [
        ([(2, 3, True)], None),
        ([(2, 3, True), (4, 5, True)], Conflict((0, 1), 2)),
        ([(2, 3, True), (4, 5, True), (6, 7, False)], None),
        ([(2, 4, False), (4, 6, False), (6, 8, False)], Conflict((0, 0), 3)),
    ],
)
def test_a_conflict_is_a_run_of_latest_answers_against_earlier_ones(later, conflict):
    said = tuple(Answer(*each) for each in [(0, 1, False), (0, 2, True), *later])
    assert latest_conflict(Evidence(said), clustering_of(np.arange(10) % 2)) == conflict


@pytest.mark.parametrize("form", ["pairs", "picks"])
def test_a_person_who_starts_to_lump_two_groups_is_heard(form):
    pipeline, analysis, classes = gaussians(4, 7)
    analysis, lumped = answered(pipeline, analysis, classes, 50, form), np.minimum(classes, 2)
    for _ in range(80):
        analysis = answered(pipeline, analysis, lumped, 1, form)
        outcome = follow(None, pipeline, analysis)
        if outcome.conflict or outcome.clustering.count == 3:
            break
    if outcome.conflict:
        assert not outcome.may_stop and diagnose(pipeline, analysis).findings[0].level != "good"
        remedy = finding(pipeline, analysis, "earlier ones").remedy
        analysis = corrections.merge(analysis, outcome.groups, remedy.merge)
    assert true_share(lumped, pipeline.clustering(analysis).labels) > 0.99
    assert follow(None, pipeline, analysis).conflict is None


@pytest.mark.parametrize(
    ("known", "wrong", "words"),
    [
        (4, 0, "too little evidence"),
        (20, 3, "need more work: 85% of the 20 rows with a true class"),
        (20, 0, "look sound: 100% of the 20 rows with a true class"),
        (100, 15, "look sound: 85% of the rows with a true class"),
    ],
)
def test_true_classes_for_only_some_rows_count_as_a_sample(known, wrong, words):
    rows = np.arange(100)
    kinds = np.where(rows < known, np.array(["a", "b"])[(rows + (rows < wrong)) % 2], None)
    table = pd.DataFrame({"x": 50 * (rows % 2) + np.sin(rows), "y": np.cos(rows), "kind": kinds})
    analysis = Analysis(from_memory(table).with_role("kind", "truth")).with_settings(clusters=2)
    analysis = analysis.answered(*(Answer(row, 0, row % 2 == 0) for row in range(1, 3)))
    analysis = analysis.answered(*(Answer(row, row % 2, True) for row in range(3, 12)))
    assert words in diagnose(Pipeline(), analysis).findings[0].headline
