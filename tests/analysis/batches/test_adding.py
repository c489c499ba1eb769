import shutil
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.analysis.batches.weeks import HEADER, first_week, write_week
from tests.analysis.subgroups.nested import (
    FAMILY,
    N,
    divided,
    expected,
    families,
    titles,
    write_plants,
)
from tests.storage.helpers import opened, read_csv, reopened, write_csv
from tpc_gui.analysis.accuracy import check
from tpc_gui.analysis.acts import corrections, picking
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.batches.adding import add_batch
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import asked_about
from tpc_gui.data.load import from_memory, read_batch
from tpc_gui.storage.project import Project

NEXT = np.array([0, 1, 2] * 5 + [3] * 12)


def seen(pipeline, analysis, n=None):
    """All that a person knows of each row's group and subgroup."""
    found = tree(pipeline, analysis)
    levels = (
        (found.groups.clusters, found.groups.clustering.labels),
        (found.subgroups, found.labels),
    )
    faces = (
        [[*(replace(x, size=0) for x in groups), None][at] for at in labels[:n]]
        for groups, labels in levels
    )
    return list(zip(*faces, strict=True))


def classes_of(analysis):
    return analysis.dataset.classes


@pytest.fixture
def second(tmp_path):
    return write_week(tmp_path / "second.csv", NEXT)


@pytest.mark.parametrize(("method", "answers"), [("guided", 0), ("guided", 25), ("paper", 60)])
def test_no_earlier_row_moves_where_the_groups_overlap(tmp_path, method, answers):
    def write(name, n, shift):
        random = np.random.default_rng(n)
        points = 2 * np.eye(4)[np.arange(n) % 4] + random.normal(size=(n, 4)) + shift
        return write_csv(tmp_path / name, [list("abcd"), *points.round(3)])

    pipeline, analysis = Pipeline(), opened(write("a.csv", 120, 0)).with_settings(method=method)
    analysis = pipeline.ask(analysis, simulated_oracle(np.arange(120) % 4, 0.1, 0), answers)
    if answers:
        analysis = corrections.move(analysis, pipeline.groups(analysis), [3, 7], "Odd")
        analysis = corrections.set_aside(analysis, pipeline.groups(analysis), [5, 6])
    for name, n, shift in (("b.csv", 60, [3, 0, 0, 3]), ("c.csv", 40, 0)):
        before, model = seen(pipeline, analysis), pipeline.model(analysis)
        path, first, groups = write(name, n, shift), analysis.dataset.n, pipeline.groups(analysis)
        batch = model.encoder.transform(read_batch(analysis.dataset, path))
        applied = np.array([x.id for x in groups.clusters])[model.predictor.predict(batch)[0]]
        pasted = replace(analysis, roster=groups.roster)
        addition = add_batch(pipeline, analysis, path)
        analysis = addition.analysis
        assert seen(pipeline, analysis, first) == before
        if not pasted.log.additions:  # Left to the method, some would have moved.
            assert seen(pipeline, replace(pasted, dataset=analysis.dataset), first) != before
        familiar = ~addition.statement.unfamiliar.holds(np.arange(first, first + n))
        assert (pipeline.groups(analysis).by_row()[first:] == applied)[familiar].all()
        clustering = pipeline.clustering(analysis)
        assert all(max(pair) < clustering.count for pair in clustering.open_pairs)


def test_both_levels_last_through_reopening_and_undo(tmp_path):
    pipeline, analysis = families(tmp_path / "plants.csv")
    analysis = divided(pipeline, analysis, "Oak")
    pine = int(pipeline.groups(analysis).by_row()[1])
    analysis = acts.divide(analysis, pipeline.groups(analysis), pine)  # With no answer inside.
    before = seen(pipeline, analysis)
    grown = add_batch(pipeline, analysis, write_plants(tmp_path / "new.csv", 1, "n")).analysis
    after = seen(pipeline, grown)
    assert after[:N] == before
    assert np.array_equal(
        np.array(titles(pipeline, grown))[N:][FAMILY != 1], np.array(expected("Oak"))[FAMILY != 1]
    )
    assert len(grown.log.steps) == len(analysis.log.steps) + 1
    assert grown.log.corrections == analysis.log.corrections
    assert list(narrated(grown.log))[-1][1].startswith("Added 270 rows from “new.csv”")

    Project.create(grown, path := tmp_path / "plants.tpc").close()
    with Project.open(path) as project:
        history = History(project.restore(Pipeline()).analysis)
        assert seen(pipeline, history.present) == after
        assert history.undo_label == "addition of rows"
        history.undo()
        project.commit(history.present)
        assert seen(pipeline, history.present) == seen(Pipeline(), reopened(path)) == before
        history.redo()
        project.commit(history.present)
    assert seen(pipeline, reopened(path)) == after


def test_no_new_row_enters_a_locked_group(tmp_path, second):
    pipeline, analysis = first_week(tmp_path)
    groups = pipeline.groups(analysis)
    analysis = corrections.lock(analysis, groups, [id_ := int(groups.by_row()[0])])
    analysis = add_batch(pipeline, analysis, second).analysis
    for _ in range(2):
        assert np.flatnonzero(pipeline.groups(analysis).by_row() == id_).tolist() == [
            *range(0, 90, 3)
        ]
        analysis = pipeline.pick(analysis, simulated_chooser(classes_of(analysis), 0, 0), 5)


@pytest.mark.parametrize("picks", [True, False])
def test_proposed_groups_are_asked_about_first_and_last_until_then(tmp_path, picks):
    pipeline, analysis = first_week(tmp_path, kinds=9, each=15, picks=45)
    path = write_week(tmp_path / "second.csv", np.array([*range(9)] * 2 + [9] * 12 + [10] * 8))
    addition = add_batch(pipeline, analysis, path)
    analysis, add, classes = addition.analysis, addition.statement, classes_of(addition.analysis)
    assert [x.array.tolist() for x in add.proposed] == [[*range(153, 165)], [*range(165, 173)]]
    ask, person = (pipeline.pick, simulated_chooser) if picks else (pipeline.ask, simulated_oracle)
    at_once = ask(analysis, person(classes, 0, 0), 14)
    for done in range(14):
        groups = pipeline.groups(analysis)
        for rows in add.proposed:
            own = groups.get(groups.by_row()[rows.array[0]])
            assert np.array_equal(np.flatnonzero(groups.by_row() == own.id), rows.array)
            assert not own.kept
        analysis = ask(analysis, person(classes, 0, 0), 1)
        assert done > 5 or add.unfamiliar.holds(np.array(asked_about(analysis.replies[-1]))).any()
    assert analysis.replies == at_once.replies


def test_a_proposed_group_gives_way_to_an_answer_or_a_name(tmp_path, second):
    pipeline, analysis = first_week(tmp_path)
    analysis = add_batch(pipeline, analysis, second).analysis
    choices, shown = pipeline.choices(analysis), pipeline.groups(analysis)
    assert choices.row >= 105 and max(map(max, choices.groups)) < 105

    joined = analysis.answered(choices.picked(0))
    labels = pipeline.clustering(joined).labels
    assert set(labels[105:]) == {labels[choices.groups[0][0]]}

    named = picking.named(analysis, shown, choices, "Fern")
    named = pipeline.pick(named, simulated_chooser(classes_of(named), 0, 0), 3)
    groups = pipeline.groups(named)
    assert groups.clustering.count == 4
    assert {groups.name_of(label) for label in groups.clustering.labels[105:]} == {"Fern"}


def test_a_fixed_number_of_clusters_stands(tmp_path, second):
    pipeline, analysis = first_week(tmp_path, clusters=3)
    before, addition = seen(pipeline, analysis), add_batch(pipeline, analysis, second)
    assert seen(pipeline, addition.analysis, 90) == before
    assert pipeline.clustering(addition.analysis).count == 3
    assert pipeline.choices(addition.analysis).row in addition.statement.unfamiliar.array
    assert pipeline.clustering(addition.analysis.with_settings(clusters=4)).count == 4


def test_what_was_said_earlier_can_still_be_taken_back_but_not_the_addition(tmp_path, second):
    pipeline, analysis = first_week(tmp_path)
    groups = pipeline.groups(analysis)
    merged = corrections.merge(analysis, groups, groups.by_row()[:2].tolist())
    grown = add_batch(pipeline, merged, second).analysis
    assert pipeline.clustering(grown).count == 3
    parted = corrections.retract(grown, [len(analysis.log.statements)])
    assert adjusted_rand_score(classes_of(grown), pipeline.clustering(parted).labels) == 1
    with pytest.raises(InputError, match="Only Undo"):
        corrections.retract(grown, [len(merged.log.statements)])


def test_unfamiliar_rows_lower_the_estimate_and_an_earlier_check_goes_stale(tmp_path):
    pipeline, analysis = first_week(tmp_path)
    analysis, person = (
        check.start_check(analysis, 20),
        simulated_chooser(classes_of(analysis), 0, 0),
    )
    while check.picks_left(analysis):
        analysis = analysis.answered(person(pipeline.choices(analysis)))
    before = pipeline.clustering(analysis)
    assert check.last_check(analysis.log, before).measures and before.accuracy.share > 0.9
    strange = write_week(tmp_path / "second.csv", np.arange(90) % 9 + 3)
    grown = add_batch(pipeline, analysis, strange).analysis
    after = pipeline.clustering(grown)
    assert check.last_check(grown.log, after).stale
    assert after.accuracy is None or after.accuracy.high < 0.8
    assert after.confidence[90:].mean() < after.confidence[:90].mean() - 0.2


def test_what_cannot_be_added_is_refused_with_the_reason(tmp_path, second):
    pipeline, analysis = first_week(tmp_path, picks=0)
    analysis = add_batch(pipeline, analysis, second).analysis
    _, *rows = read_csv(write_week(tmp_path / "third.csv", NEXT))
    odd = tmp_path / "odd.csv"
    for table, message in (
        (
            [HEADER, ["first7", *rows[0][1:]], *rows[1:]],
            "1 id that the project has already: “first7”",
        ),
        ([HEADER, *rows, rows[0]], "the id “third0” again in row 28"),
        ([HEADER, *rows, ["", *rows[0][1:]]], "no “id” in row 28"),
        ([row[1:] for row in (HEADER, *rows)], "lacks the ids"),
        ([[row[0], *row[3:]] for row in (HEADER, *rows)], "lacks 2 columns.*“x0” and “x1”"),
        ([HEADER], "no rows"),
    ):
        with pytest.raises(InputError, match=message):
            add_batch(pipeline, analysis, write_csv(odd, table))
    for path, message in (
        (second, "second.csv is in the project already"),
        (tmp_path / "first.csv", "first.csv is in the project already"),
        (shutil.copy(second, odd), "odd.csv is a copy of second.csv"),
        (tmp_path / "nowhere.csv", "There is no file"),
    ):
        with pytest.raises(InputError, match=message):
            add_batch(pipeline, analysis, path)
    with pytest.raises(InputError, match="similarity or a network"):
        add_batch(pipeline, Analysis(from_memory(np.eye(6) + 1, precomputed=True)), second)


def test_a_lost_batch_is_not_mistaken_for_the_data_of_the_same_name(tmp_path, second):
    pipeline, analysis = first_week(tmp_path)
    (tmp_path / "june").mkdir()
    namesake = second.rename(tmp_path / "june/first.csv")
    Project.create(add_batch(pipeline, analysis, namesake).analysis, tmp_path / "p.tpc").close()
    namesake.unlink()
    with pytest.raises(InputError, match="a batch of rows that was added"):
        reopened(tmp_path / "p.tpc")
