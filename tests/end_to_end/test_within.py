"""`tpc run --within`, and both levels in the exports and in `tpc apply`."""

import json

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.analysis.subgroups.nested import divided, expected, families, write_plants
from tests.storage.helpers import reopened
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.cli import main
from tpc_gui.storage.exports.bundle import export_all, write_assignments
from tpc_gui.storage.project import Project


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def project(tmp_path):
    Project.create(families(tmp_path / "plants.csv")[1], tmp_path / "plants.tpc").close()
    return tmp_path / "plants.tpc"


def run(*words):
    return main(["run", *map(str, words)])


def test_simulated_picks_inside_a_group_divide_it_and_nothing_else(project, tmp_path, capsys):
    assert run(project, "--out", tmp_path / "before") == 0
    inside = ("--truth", "kind", "--ask", "groups", "--budget", 20)
    assert run(project, "--within", " oak", *inside, "--out", tmp_path / "after") == 0
    assert (
        "Oak in plants.csv: n: 90, answers: 20, clusters: 3, ARI: 1.000" in capsys.readouterr().out
    )
    before, after = (read(tmp_path / name / "clusters.csv") for name in ("before", "after"))
    assert list(after.columns) == [*before.columns, "subcluster"]
    assert after.cluster.equals(before.cluster)
    oaks = after.cluster == "Oak"
    assert adjusted_rand_score(after.kind[oaks], after.subcluster[oaks]) == 1
    assert set(after.subcluster[~oaks]) == {""}
    report = json.loads((tmp_path / "after/report.json").read_text())
    assert (report["answers"], report["clusters"], report["ari"]) == (60, 3, 1)
    assert read(tmp_path / "after/answers.csv").equals(read(tmp_path / "before/answers.csv"))

    assert run(tmp_path / "after/project.tpc", "--out", tmp_path / "again") == 0
    assert read(tmp_path / "again/clusters.csv").subcluster.equals(after.subcluster)


def test_tags_answers_and_a_fixed_number_apply_inside(project, tmp_path):
    (tags := tmp_path / "tags.csv").write_text("id,name\np0,=First\np3,Second\n")
    (pairs := tmp_path / "pairs.csv").write_text("a,b,answer\np6,p3,same\np0,p9,same\n")
    given = ("--labels", tags, "--answers", pairs, "--clusters", 2)
    assert run(project, "--within", "Oak", *given, "--out", tmp_path / "out") == 0
    table = read(tmp_path / "out/clusters.csv")
    assert set(table.subcluster) == {"'=First", "Second", ""} and table.subcluster[6] == "Second"
    assert table.cluster.nunique() == 3


def test_what_cannot_be_divided_is_refused_by_name(project, tmp_path, capsys):
    (tags := tmp_path / "tags.csv").write_text("id,name\np1,First\n")
    for words, message in (
        ((project, "--within", "Elm"), "no group “Elm”. Choose from"),
        ((tmp_path / "plants.csv", "--within", "Oak"), "--within needs a project"),
        ((project, "--within", "Oak", "--labels", tags), "Oak in plants.csv"),
    ):
        assert run(*words, "--out", tmp_path / "out") == 2
        assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("saved_model", [True, False])
def test_new_rows_get_both_levels(tmp_path, saved_model):
    pipeline, analysis = families(tmp_path / "plants.csv")
    analysis = divided(pipeline, divided(pipeline, analysis, "Oak"), "Palm")
    if saved_model:
        export_all(pipeline, analysis, tmp_path)
        (tmp_path / "plants.csv").unlink()
    else:
        Project.create(analysis, tmp_path / "project.tpc").close()
    new, out = write_plants(tmp_path / "new.csv", 1, "n"), tmp_path / "labelled.csv"
    assert main(["apply", str(tmp_path / "project.tpc"), str(new), "--out", str(out)]) == 0
    table = read(out)
    assert list(zip(table.cluster, table.subcluster, strict=True)) == expected("Oak", "Palm")


def test_the_workbook_has_both_levels(tmp_path):
    pipeline, analysis = families(tmp_path / "plants.csv")
    write_assignments(pipeline, divided(pipeline, analysis, "Pine"), tmp_path / "out.xlsx")
    table = pd.read_excel(tmp_path / "out.xlsx", engine="calamine").fillna("")
    assert list(zip(table.cluster, table.subcluster, strict=True)) == expected("Pine")


def test_roles_that_come_with_within_hold_only_inside(project, tmp_path):
    """The level above goes by these columns, and must not lose them."""
    assert run(project, "--out", tmp_path / "before") == 0
    roles = ("--truth", "c", "--budget", 1, "--ignore", "a", "b")
    assert run(project, "--within", "Oak", *roles, "--out", tmp_path / "after") == 0
    before, after = (read(tmp_path / name / "clusters.csv") for name in ("before", "after"))
    assert after.drop(columns="subcluster").equals(before)
    (division,) = tree(Pipeline(), reopened(tmp_path / "after/project.tpc")).divisions
    assert [column.name for column in division.analysis.dataset.features] == [*"def"]


def test_the_scores_are_those_of_the_level_that_the_true_classes_were_given_for(project, tmp_path):
    for name, truth, ari in (("above", (), 1), ("inside", ("--truth", "family", "--budget", 0), 0)):
        assert run(project, "--within", "Oak", *truth, "--out", tmp_path / name) == 0
        assert json.loads((tmp_path / name / "report.json").read_text())["ari"] == ari
