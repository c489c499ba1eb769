"""`tpc compare`, beside `tpc run`."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tpc_gui.bundled import RESOURCES
from tpc_gui.cli import main
from tpc_gui.storage.exports import comparison

SETTINGS = ["method", "kernel", "s", "m", "budget", "wrong", "seed"]
RESULTS = ["answers", "clusters", "ari", "nmi", "pair_error"]
TRUTH = "penguins.csv --truth species"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("run"), RESOURCES / "samples/penguins.csv"
    line = f"--truth species --method paper --budget 20 --seed 7 --out {folder}"
    assert main(["run", str(data), *line.split()]) == 0
    return folder / "project.tpc"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RESOURCES / "samples/penguins.csv", tmp_path)


def compare(line):
    assert main(["compare", *line.split(), "--out", "out"]) == 0
    assert Path("out/compare.pdf").read_bytes().startswith(b"%PDF")
    return pd.read_csv("out/runs.csv", dtype=str, keep_default_na=False)


def assert_as_run(data, row):
    flags = [f"--{name}={row[name]}" for name in SETTINGS if row[name]]
    assert main(["run", *data.split(), *flags, "--out", "one"]) == 0
    report = json.loads(Path("one/report.json").read_bytes())
    assert [float(row[name]) for name in RESULTS] == [report[name] for name in RESULTS]


def test_a_row_is_what_run_gives():
    runs = compare(f"{TRUTH} --method guided paper --m 20 30 --budget 12 6 --wrong 0.2 --seeds 2")
    assert runs.columns.tolist() == SETTINGS + RESULTS
    assert runs.m.tolist() == [""] * 4 + ["20"] * 4 + ["30"] * 4
    assert runs.seed.tolist() == ["0", "1"] * 6
    for position in (3, 11):
        assert_as_run(TRUTH, runs.iloc[position])


def test_a_set_m_with_no_budget_asks_its_whole_design():
    [row] = compare(f"{TRUTH} --method paper --m 12 --seeds 1").to_dict("records")
    assert (row["kernel"], row["budget"], row["answers"]) == ("auto", "", "66")


def test_a_project_brings_its_settings_and_answers(project):
    runs = compare(f"{project} --truth species --budget 5 --seeds 1")
    assert runs[["method", "seed", "answers"]].to_numpy().tolist() == [["paper", "7", "25"]]
    assert_as_run(f"{project} --truth species", runs.iloc[0])


def test_a_project_without_truth_is_judged_by_its_own_answers(project, capsys):
    before = project.read_bytes()
    runs = compare(f"{project} --s 1 5 --seeds 1")
    assert set(runs[["m", "budget", "wrong", "ari", "nmi"]].to_numpy().ravel()) == {""}
    assert float(runs.pair_error[0]) > float(runs.pair_error[1])
    assert "had to predict your 20 answers" in capsys.readouterr().out
    assert project.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("penguins.csv", "--truth"),
        (f"{TRUTH} --s 5 0", "“0”"),
        (f"{TRUTH} --s 5 400", "344 rows"),
        (f"{TRUTH} --m 20", "paper"),
        (f"{TRUTH} --method paper --m 20 400", "344 rows"),
        (f"{TRUTH} --kernel graph precomputed", "needs a similarity"),
        (f"{TRUTH} --wrong 0 10", "from 0 to 1"),
        (f"{TRUTH} --seeds 0", "at least 1"),
        (f"{TRUTH} --seed 1", "unrecognized"),
        ("absent.csv --truth species --seeds 1000000000000", "2,000 runs"),
        ("PROJECT --budget 10", "--truth"),
        ("PROJECT --truth species --wrong 0.1", "--budget"),
    ],
)
def test_a_bad_value_is_refused_with_one_message_and_no_file(line, words, project, capsys):
    assert main(["compare", *line.replace("PROJECT", str(project)).split(), "--out", "out"]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert words in message and not Path("out").exists()


def test_nothing_is_written_over_an_input_or_in_part(tmp_path, monkeypatch, capsys):
    shutil.copy("penguins.csv", "runs.csv")
    assert main(["compare", "runs.csv", "--truth", "species", "--out", "."]) == 2
    assert "is an input" in capsys.readouterr().err

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(comparison, "draw_curve", interrupted)
    assert main(["compare", *f"{TRUTH} --method paper --budget 3 --seeds 1 --out .".split()]) == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["penguins.csv", "runs.csv"]
    assert Path("runs.csv").read_bytes() == Path("penguins.csv").read_bytes()
