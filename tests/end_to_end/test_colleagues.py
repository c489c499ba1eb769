"""`tpc run` with the answers of several people."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from tests.storage.colleague import by_examples, fill
from tests.storage.helpers import read_csv, reopened, trees, write_csv
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.cli import main
from tpc_gui.storage import exports
from tpc_gui.storage.exports.handouts.writing import write_handouts

PAIRS = [(row, row + step) for row in range(10) for step in (1, 3, 6)]


def lines(wrong):
    ask = simulated_oracle(np.arange(60) % 3, wrong, 0)
    return [[f"t0-{a}", f"t0-{b}", "same" if ask(a, b).same else "different"] for a, b in PAIRS]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exports, "render_report", lambda *_: "")
    write_csv(Path("trees.csv"), trees())
    for name, wrong in {"a": 0, "b": 0, "c": 0.4}.items():
        write_csv(Path(f"{name}.csv"), [["a", "b", "answer"], *lines(wrong)])


def run(data, out, *files):
    answers = [word for name in files for word in ("--answers", str(name))]
    assert main(["run", data, "--truth", "class", "--out", out, *answers]) == 0
    return json.loads(Path(out, "report.json").read_text())


def test_each_file_is_a_person_and_the_answers_reproduce_the_clusters(capsys):
    report = run("trees.csv", "out", "c.csv", "a.csv", "b.csv", "./a.csv")
    assert (report["answers"], report["ari"]) == (90, 1)
    assert "“c”: 30 answers" in capsys.readouterr().err
    assert {line[4] for line in read_csv(Path("out/answers.csv"))} == {"by", "a", "b", "c"}
    run("trees.csv", "again", "out/answers.csv")
    for name in ("clusters.csv", "answers.csv", "z_factor.npy"):
        assert Path("out", name).read_bytes() == Path("again", name).read_bytes()
    assert run("out/project.tpc", "more", "b.csv")["answers"] == 90


def test_a_column_says_whose_they_are_however_a_name_is_typed():
    by = [[*x, name] for name in ("Zoë", "ZOE\u0308 ", "=B", "") for x in lines(0)[:4]]
    write_csv(Path("all.csv"), [["a", "b", "answer", "By"], *by[:2], *by[6:]], delimiter=";")
    run("trees.csv", "out", "all.csv")
    written = [line[4] for line in read_csv(Path("out/answers.csv"))[1:]]
    assert written == ["Zoë"] * 4 + ["'=B"] * 4 + [""] * 4


def test_a_file_that_came_alone_is_not_counted_again_beside_others():
    run("trees.csv", "out", "a.csv")
    for folder in "xy":
        Path(folder).mkdir()
        Path(folder, "b.csv").write_bytes(Path("b.csv").read_bytes())
    assert run("out/project.tpc", "more", "a.csv", "x/b.csv", "y/b.csv")["answers"] == 90


def authors(out):
    return Counter(x.author for x in reopened(f"{out}/project.tpc").replies)


def test_a_file_keeps_its_author_whichever_files_come_with_it():
    for folder, name in {"x": "a.csv", "y": "c.csv"}.items():
        Path(folder).mkdir()
        Path(folder, "mine.csv").write_bytes(Path(name).read_bytes())
    run("trees.csv", "both", "x/mine.csv", "y/mine.csv")
    assert run("both/project.tpc", "again", "y/mine.csv")["answers"] == 60
    run("trees.csv", "one", "y/mine.csv", "b.csv")
    run("one/project.tpc", "more", "x/mine.csv", "y/mine.csv")
    assert authors("more") == {"mine": 30, "b": 30, "x/mine.csv": 30}


def test_no_colleague_is_taken_for_the_owner():
    write_csv(Path("few.csv"), [["a", "b", "answer"], *lines(0.4)[:2]])
    first, *others = lines(0)
    write_csv(Path("gaps.csv"), [["a", "b", "answer", "by"], [*first, "B"], *others])
    run("trees.csv", "out", "few.csv")
    run("out/project.tpc", "more", "c.csv", "gaps.csv")
    assert authors("more") == {"": 2, "c": 30, "B": 1, "gaps": 29}


def test_the_owners_export_is_not_taken_for_a_colleague():
    own = run("trees.csv", "out")["answers"]
    run("out/project.tpc", "more", "out/answers.csv", "c.csv")
    assert authors("more") == {"": own, "c": 30}


def test_outvoted_answers_are_no_change_of_mind():
    joins = [[f"t0-{row}", f"t0-{row + 1}", "same"] for row in (0, 3, 6, 9)]
    write_csv(Path("c.csv"), [["a", "b", "answer"], *joins])
    assert run("trees.csv", "out", "a.csv", "b.csv", "c.csv")["findings"][0]["level"] == "good"


def test_workbooks_come_back_under_their_names():
    run("trees.csv", "out", "a.csv")
    paths = write_handouts(Pipeline(), reopened("out/project.tpc"), ["A", "B"], 8, Path())
    for path in paths:
        fill(path, by_examples(path, lambda title: int(title[3:]) % 3))
    report = run("out/project.tpc", "more", *paths)
    assert (report["picks"], report["ari"]) == (16, 1)
    assert {x.author for x in reopened("more/project.tpc").replies} == {"", "A", "B"}
