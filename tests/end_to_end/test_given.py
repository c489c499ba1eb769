"""Tags, names and picks through `tpc run` and the estimator."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.analysis.clusterings import blobs
from tpc_gui import PairwiseClustering
from tpc_gui.cli import main

POINTS, CLASSES = blobs(3, 30)
KINDS = np.array(["Ash", "<b>", "007"])[CLASSES]
KNOWN = [*KINDS[:9].tolist(), *[None] * 81]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(POINTS).add_prefix("x").assign(id=[f"r{row}" for row in range(90)])
    table.assign(species=KINDS).to_csv("data.csv", index=False)
    table.assign(label=KNOWN).to_csv("partly.csv", index=False)
    table.assign(group=KNOWN)[["id", "group"]].to_csv("tags.csv", index=False)
    (tmp_path / "names.txt").write_text("ash\nYew\n")
    (tmp_path / "bad.csv").write_text("id,group\nr0,A\nr0,B\nr99,A\n")
    (tmp_path / "pairs.csv").write_text("a,b,answer\nr0,r3,same\n")


def run(line, out="out"):
    assert main(["run", *line.split(), "--out", out]) == 0
    report = json.loads(Path(out, "report.json").read_bytes())
    return pd.read_csv(Path(out, "clusters.csv"), dtype=str), report


def test_tags_and_names_reach_the_exports_the_project_and_new_rows(tmp_path, capsys):
    table, report = run("data.csv --labels tags.csv --groups names.txt")
    assert table.cluster.tolist() == KINDS.tolist()
    assert [report[key] for key in ("tags", "names", "answers", "corrections")] == [9, 4, 0, 0]
    notes, page = capsys.readouterr().err, (tmp_path / "out/report.html").read_text("utf-8")
    assert "No row is in “Yew”" in notes and "data alone" not in notes
    assert "<b>9</b>tags" in page and "&lt;b&gt;" in page and "with no rows: Yew" in page

    assert main(["apply", "out/project.tpc", "data.csv", "--out", "new.csv"]) == 0
    assert pd.read_csv("new.csv", dtype=str).cluster.tolist() == KINDS.tolist()

    line = "out/project.tpc --labels tags.csv --truth species --ask groups --budget 4 --clusters 3"
    table, report = run(line, "again")
    assert table.cluster.tolist() == KINDS.tolist() and report["settings"]["clusters"] == 3
    assert [report[key] for key in ("tags", "names", "answers", "picks")] == [9, 4, 4, 4]
    assert "Picks of a group" in (tmp_path / "again/report.html").read_text("utf-8")


def test_a_column_of_tags_is_neither_a_feature_nor_scored(capsys):
    table, report = run("partly.csv --labels label")
    assert table.cluster.tolist() == KINDS.tolist() and "ari" not in report
    assert "--truth" not in capsys.readouterr().err


def test_names_without_rows_leave_the_clusters_provisional(capsys):
    _, report = run("data.csv --groups names.txt --clusters 2")
    assert report["clusters"] == 2 and report["empty_groups"] == ["ash", "Yew"]
    assert "these clusters are provisional" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--labels bad.csv", "line 3: “r0” is tagged “B” here, but “A” on line 2"),
        ("--labels bad.csv", "line 4: data.csv has no row “r99”"),
        ("--labels nothing", "no file “nothing”, and data.csv has no column “nothing”"),
        ("--labels species --truth species", "both --truth and --labels"),
        ("--labels id", "names the rows"),
        ("--labels tags.csv --clusters 2", "3 groups are named or kept"),
        ("--groups nothing", "could not be read"),
        ("--clusters 0", "at least 1"),
        ("--clusters 91", "has 90 rows"),
        ("--ask groups", "--truth"),
        ("--ask groups --truth species --method paper", "asks only about pairs"),
        ("--ask groups --truth species --answers pairs.csv", "Add --budget"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, cause, tmp_path, capsys):
    assert main(["run", "data.csv", *options.split(), "--out", "out"]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_file_of_tags_is_never_written_over(tmp_path):
    tags = (tmp_path / "tags.csv").rename("clusters.csv")
    before = tags.read_bytes()
    assert main(["run", "data.csv", "--labels", "clusters.csv", "--out", "."]) == 2
    assert tags.read_bytes() == before


@pytest.mark.parametrize(
    "labels",
    [
        KNOWN,
        pd.Series(KNOWN, dtype="string", index=range(5, 95)),
        np.where(np.arange(90) < 9, CLASSES, np.nan),
        [["a", "A", 1][c] if row < 9 else "" for row, c in enumerate(CLASSES)],
    ],
)
def test_the_estimator_names_its_clusters_by_the_labels(labels):
    model = pickle.loads(pickle.dumps(PairwiseClustering().fit(POINTS, labels=labels)))
    wanted = [list(labels)[c] for c in CLASSES]
    assert [model.names_[label] for label in model.labels_] == wanted
    assert [model.names_[label] for label in model.predict(POINTS)] == wanted


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (pa.chunked_array([["Ash"], [None] * 89], pa.string()), "Ash"),
        (np.array(["2020-01-31", *["NaT"] * 89], "M8[ns]"), pd.Timestamp("2020-01-31")),
    ],
)
def test_labels_come_back_as_plain_values_and_missing_ones_make_no_group(labels, name):
    model = PairwiseClustering().fit(POINTS, labels=labels)
    assert list(filter(None, model.names_)) == [name] == [model.names_[model.labels_[0]]]


def test_the_estimator_takes_labels_and_answers_and_then_picks():
    asked = []

    def choose(row, groups):
        asked.append(groups)
        return next((at for at, x in enumerate(groups) if CLASSES[x[0]] == CLASSES[row]), -1)

    model = PairwiseClustering(budget=8)
    model.fit(POINTS, labels=["Ash", *[None] * 89], answers=[(1, 4, True)], choose=choose)
    assert len(asked) == 8 and all(type(x) is list and 0 < len(x) <= 6 for x in asked)
    assert np.array_equal(model.labels_, model.labels_[CLASSES])
    assert [model.names_[label] for label in model.labels_[:3]] == ["Ash", None, None]
    assert set(model.fit(POINTS, choose=lambda row, groups: None).names_) == {None}


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("guided", {"labels": ["a"]}, "90 rows"),
        ("guided", {"labels": "a" * 90}, "one list"),
        ("guided", {"labels": np.zeros((90, 1))}, "one list"),
        ("guided", {"labels": [[1]] * 90}, r"labels\[0\]"),
        ("guided", {"labels": [(1, [2])] * 90}, r"labels\[0\]"),
        ("guided", {"choose": 0}, "must be a function"),
        ("guided", {"choose": lambda row, groups: len(groups)}, "from -1 to"),
        ("guided", {"choose": lambda row, groups: False}, "from -1 to"),
        ("guided", {"choose": max, "oracle": max}, "not both"),
        ("paper", {"choose": max}, "only about pairs"),
    ],
)
def test_the_estimator_refuses_bad_labels_and_choices(method, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        PairwiseClustering(method).fit(POINTS, **arguments)
