"""Working inside a group, and changing the shape of the tree."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from tests.analysis.subgroups.nested import (
    FAMILY,
    KIND,
    N,
    divided,
    expected,
    families,
    id_of,
    titles,
)
from tests.storage.helpers import read_csv, reopened, write_csv
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.acts.review import review
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.statements import Switch, Within
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups import acts
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source
from tpc_gui.data.subset import subset
from tpc_gui.storage.project import Project


@pytest.fixture
def plain(tmp_path):
    return families(tmp_path / "plants.csv")


@pytest.fixture
def oaks(plain):
    return plain[0], divided(*plain, "Oak")


def oak_division(pipeline, analysis):
    return tree(pipeline, analysis).under(id_of(pipeline, analysis, "Oak"))


def test_answers_inside_find_the_subgroups_and_leave_the_level_above_alone(plain, oaks):
    pipeline, analysis = oaks
    assert titles(pipeline, analysis) == expected("Oak")
    assert analysis.log.evidence.answers == plain[1].log.evidence.answers
    assert len(analysis.log.inner_replies) == 20
    later = pipeline.pick(analysis, simulated_chooser(FAMILY, 0, 1), 5)
    assert titles(pipeline, later) == expected("Oak")
    assert not pipeline.clustering(later).overruled


def test_the_inside_has_the_features_that_a_file_of_its_rows_would_have(tmp_path):
    words = ["red fox runs far", "blue whale dives deep", "grey owl flies low", ""]
    lines = [[at % 7 or "", "xyz"[at % 3], f"{words[at % 4]} and number {at}"] for at in range(200)]
    rows = np.flatnonzero(np.arange(200) % 3)
    whole, alone = (
        load(Source(str(write_csv(tmp_path / name, [["size", "sort", "text"], *some]))))
        for name, some in (("a.csv", lines), ("b.csv", [lines[row] for row in rows]))
    )
    part = subset(whole, rows)
    ours, theirs = (Pipeline().features(Analysis(x)).points for x in (part, alone))
    assert ours @ ours.T == pytest.approx(theirs @ theirs.T, abs=1e-2)
    assert [x.cells(slice(None)) for x in part.columns] == [
        x.cells(slice(None)) for x in alone.columns
    ]
    assert part.ids([0, 2]) == ["2", "5"] and cards.title(part, 2) == "Row 5"
    assert part.positions(["5", "1", "none"]).tolist() == [2, -1, -1]


@pytest.mark.parametrize("method", ["guided", "paper"])
@pytest.mark.parametrize("precomputed", [False, True])
def test_a_split_offers_a_first_division_even_of_one_blob(method, precomputed):
    points = np.random.default_rng(0).normal(size=(120, 2)) + 30 * (np.arange(120) % 2)[:, None]
    data = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 8) if precomputed else points
    pipeline, analysis = Pipeline(), Analysis(from_memory(data, precomputed=precomputed))
    analysis = analysis.with_settings(method=method, clusters=2)
    groups = pipeline.groups(analysis)
    found = tree(pipeline, acts.divide(analysis, groups, groups.clusters[0].id))
    assert (found.groups.by_row() == groups.by_row()).all()
    assert found.divisions[0].groups.clustering.count >= 2


def test_a_row_that_leaves_a_parent_leaves_its_subgroup(oaks):
    pipeline, analysis = oaks
    oak_0, pine = id_of(*oaks, "Oak 0"), id_of(*oaks, "Pine")
    analysis = acts.move(analysis, tree(*oaks), [30], oak_0)
    assert titles(pipeline, analysis)[30] == ("Oak", "Oak 0") != expected("Oak")[30]
    left = corrections.move(analysis, pipeline.groups(analysis), [30], pine)
    assert titles(pipeline, left)[30] == ("Pine", "")


def test_a_row_placed_in_a_subgroup_joins_the_parent_and_stays(oaks):
    pipeline, analysis = oaks
    analysis = acts.move(analysis, tree(*oaks), [100], id_of(*oaks, "Oak 2"))
    assert titles(pipeline, analysis)[100] == ("Oak", "Oak 2")
    later = pipeline.pick(analysis, simulated_chooser(FAMILY, 0, 1), 3)
    assert titles(pipeline, later)[100] == ("Oak", "Oak 2")


def test_promoting_moves_just_that_subgroup_and_outlasts_further_answers(oaks):
    pipeline, analysis = oaks
    promoted = acts.promote(analysis, tree(*oaks), id_of(*oaks, "Oak 1"))
    wanted = [("Oak 1", "") if pair[1] == "Oak 1" else pair for pair in expected("Oak")]
    assert titles(pipeline, promoted) == wanted
    assert {x.name for x in oak_division(pipeline, promoted).groups.listed} == {"Oak 0", "Oak 2"}
    assert list(narrated(promoted.log))[-1][1] == "Made “Oak 1” a group here, with 30 rows"
    classes = np.where((FAMILY == 0) & (KIND == 1), 3, FAMILY)
    later = pipeline.pick(promoted, simulated_chooser(classes, 0, 1), 5)
    assert titles(pipeline, later) == wanted
    features = pipeline.features(promoted)
    predicted, _ = pipeline.model(promoted).predictor.predict(features)
    assert (predicted == pipeline.clustering(promoted).labels).mean() > 0.98


def test_a_group_goes_under_another_and_comes_out_again(oaks):
    pipeline, analysis = oaks
    under = acts.put_under(analysis, tree(*oaks), id_of(*oaks, "Pine"), id_of(*oaks, "Oak"))
    assert titles(pipeline, under) == [
        ("Oak", "Pine") if pair[0] == "Pine" else pair for pair in expected("Oak")
    ]
    assert list(narrated(under.log))[-1][1] == "Put “Pine” under “Oak”"
    back = acts.promote(under, tree(pipeline, under), id_of(pipeline, under, "Pine"))
    assert titles(pipeline, back) == expected("Oak")
    position = review(under, pipeline.clustering(under)).order[0]
    assert titles(pipeline, corrections.retract(under, [position])) == expected("Oak")


def test_under_an_undivided_group_its_own_rows_become_a_subgroup_too(plain):
    pipeline, analysis = plain
    under = acts.put_under(analysis, tree(*plain), id_of(*plain, "Pine"), id_of(*plain, "Palm"))
    assert set(titles(pipeline, under)) == {("Oak", ""), ("Palm", "Pine"), ("Palm", "Other")}
    division = tree(pipeline, under).divisions[0]
    inner = division.pipeline.pick(
        division.analysis, simulated_chooser(FAMILY[division.rows], 0, 0), 6
    )
    assert titles(pipeline, division.inside.into(under, inner)) == titles(pipeline, under)


def test_there_are_only_two_levels(oaks):
    _, analysis = oaks
    division = oak_division(*oaks)
    with pytest.raises(InputError, match="only two levels"):
        acts.put_under(analysis, tree(*oaks), id_of(*oaks, "Oak"), id_of(*oaks, "Pine"))
    with pytest.raises(InputError, match="only two levels"):
        acts.divide(division.analysis, division.groups, id_of(*oaks, "Oak 0"))


def test_two_divided_groups_bring_their_subgroups_to_a_merge(oaks):
    pipeline, analysis = oaks[0], divided(*oaks, "Pine")
    ids = [id_of(pipeline, analysis, name) for name in ("Oak", "Pine")]
    merged = corrections.merge(analysis, pipeline.groups(analysis), ids)
    wanted = [("Oak", x) if x else (group, x) for group, x in expected("Oak", "Pine")]
    assert titles(pipeline, merged) == wanted


def test_removing_the_subgroups_takes_back_what_was_said_inside(oaks):
    pipeline, analysis = oaks
    oak = id_of(*oaks, "Oak")
    whole = acts.undivide(analysis, pipeline.groups(analysis), oak)
    assert titles(pipeline, whole) == expected() and not whole.log.inner_replies
    again = acts.divide(whole, pipeline.groups(whole), oak)
    assert oak_division(pipeline, again).analysis.log.silent


def test_retractions_and_superseded_answers_keep_their_meaning_inside(oaks):
    _, analysis = oaks
    division = oak_division(*oaks)
    inner = corrections.record(division.analysis, Answer(0, 1, True))
    inner = corrections.record(inner, Answer(0, 1, False))
    inner = corrections.record(inner, Answer(0, 3, True))
    groups = division.pipeline.groups(inner)
    inner = corrections.move(inner, groups, [3], "Odd")
    assert inner.log.retracted and inner.log.statements[-1].supersedes
    inner = replace(inner.with_settings(s=9), dataset=inner.dataset.with_role("a", "ignored"))
    whole = division.inside.into(analysis, inner)
    again = division.inside.of(whole)
    assert (again.log, again.settings, again.roster) == (inner.log, inner.settings, inner.roster)
    assert again.dataset.feature_key == inner.dataset.feature_key
    assert whole.dataset.column("a").role == "feature" and whole.settings.s is None
    assert History(whole).undo_label == "move"


def test_both_levels_reopen_though_the_rows_have_moved(oaks, tmp_path):
    pipeline, analysis = oaks
    analysis = acts.put_under(analysis, tree(*oaks), id_of(*oaks, "Pine"), id_of(*oaks, "Oak"))
    Project.create(analysis, tmp_path / "plants.tpc").close()
    again = reopened(tmp_path / "plants.tpc")
    assert (again.log, again.parts) == (analysis.log, analysis.parts)
    assert tree(Pipeline(), again).subgroups == tree(pipeline, analysis).subgroups

    header, *lines = read_csv(tmp_path / "plants.csv")
    write_csv(tmp_path / "plants.csv", [header, *lines[::-1]])
    moved = titles(Pipeline(), reopened(tmp_path / "plants.tpc"))
    assert len(moved) == N and moved[::-1] == titles(pipeline, analysis)


def test_taking_back_the_removal_of_subgroups_brings_them_back(oaks):
    pipeline, analysis = oaks
    oak = id_of(pipeline, analysis, "Oak")
    removed = acts.undivide(analysis, pipeline.groups(analysis), oak)
    back = corrections.retract(removed, [len(removed.log.statements) - 1])
    assert titles(pipeline, back) == expected("Oak")
    assert len(tree(pipeline, back).under(oak).analysis.replies) == 20


def test_a_new_split_has_nothing_of_a_colleague_who_was_switched_off_in_the_old_one(oaks):
    pipeline, analysis = oaks
    oak = id_of(pipeline, analysis, "Oak")
    said = Answer(0, 3, True, author="B"), Switch("B", on=False)
    analysis = analysis.saying(*(Within(oak, x) for x in said))
    for change in (acts.undivide, acts.divide):
        analysis = change(analysis, pipeline.groups(analysis), oak)
    assert not tree(pipeline, analysis).under(oak).analysis.replies


def test_the_true_classes_of_the_level_above_do_not_judge_the_subgroups(oaks):
    division = oak_division(*oaks)
    assert oaks[1].dataset.classes is not None and division.analysis.dataset.classes is None
    assert diagnose(division.pipeline, division.analysis).findings[0].level == "good"


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_bare_array_is_divided_too(form):
    rates = np.hstack([3 * np.eye(3)[FAMILY], np.eye(3)[KIND]]).repeat(100, axis=1)
    counts = np.random.default_rng(0).poisson(0.1 + rates)
    pipeline, analysis = Pipeline(), Analysis(from_memory(form(counts)))
    analysis = pipeline.pick(analysis, simulated_chooser(FAMILY, 0, 0), 25)
    groups = pipeline.groups(analysis)
    (division,) = tree(pipeline, acts.divide(analysis, groups, int(groups.by_row()[0]))).divisions
    kinds = KIND[division.rows]
    inner = division.pipeline.pick(division.analysis, simulated_chooser(kinds, 0, 0), 20)
    assert adjusted_rand_score(kinds, division.pipeline.clustering(inner).labels) > 0.9
