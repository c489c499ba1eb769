"""The guesses made for surveys and texts leave ordinary tables as they are."""

import json
import sys
from dataclasses import replace
from types import ModuleType

import numpy as np
import pandas as pd
import pytest

from tpc_gui.cli import main
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import FIRST_EDITION, Source

N = 40


def frame(names):
    values = np.random.default_rng(0).normal(size=(N, len(names)))
    return pd.DataFrame(values, columns=names)


def features(dataset):
    return [column.name for column in dataset.features]


@pytest.mark.parametrize(
    ("name", "values", "missing"),
    [
        ("plan", [9, 19, 29, 99], 0),
        ("plan", [9.99, 19.99, 99.99, 999.99], 0),
        ("plan", [9, 19, 29, 999999], 10),
        ("oxygen", [95, 96, 97, 98, 88], 0),
        ("unitPrice", [5, 10, 20, 999], 0),
        ("unitPrice", [5, 10, 20, -999], 10),
        ("share (%)", [0, 10, 20, 99], 0),
        ("share (%)", [0, 10, 20, 999], 10),
        ("model_year", [98, 99, 0, 1], 0),
        ("years_at_school", [8, 12, 16, 99], 10),
    ],
)
def test_a_value_that_is_meant_is_no_missing_code(name, values, missing):
    dataset = from_memory(frame(["x"]).assign(**{name: np.resize(values, N)}))
    assert dataset.column(name).missing == missing


@pytest.mark.parametrize(
    "names",
    [
        "status,start_time,completion_time,duration,load",
        "status,duration_in_seconds,language,cost",
        "distribution_channel,status,start_date,duration,premium",
        "respondent_id,status,language,age",
        "network_id,status,duration,bytes",
    ],
)
def test_one_name_of_a_survey_tool_makes_no_survey(names):
    assert features(from_memory(frame(names.split(",")))) == names.split(",")


def test_only_the_tools_own_records_are_left_out():
    names = ["Respondent ID", "Start Date", "End Date", "Status", "Q1", "Q2"]
    assert features(from_memory(frame(names))) == names[3:]


@pytest.mark.parametrize(
    ("name", "others", "alone"),
    [("notes", 4, False), ("address", 3, False), ("notes", 1, True), ("tweet_text", 8, True)],
)
def test_a_note_beside_measurements_is_not_the_content(read, name, others, alone):
    texts = [f"seen again on day {i} and said to be doing well enough so far" for i in range(N)]
    table = frame(list("abcdefgh")[:others]).assign(**{name: texts})
    assert features(read(table.to_csv(index=False))) == ([name] if alone else list(table))


def test_not_every_label_is_a_class():
    table = frame(["x"]).assign(energy_label=["A", "B"] * 20, expert_label=list("uuvv") * 10)
    assert [x.role for x in from_memory(table).columns] == ["feature", "feature", "truth"]


def test_a_seat_is_no_duration():
    seats = [f"{row}{letter}" for row in range(1, 11) for letter in "DHDH"]
    assert from_memory(frame(["x"]).assign(seat=seats)).column("seat").type == "category"


def test_a_rule_under_the_header_is_no_row(read):
    dataset = read("a,b,c\n-,-,-\n" + "1.5,2,u\n2.5,3,v\n" * 3)
    assert (dataset.n, dataset.column("a").missing) == (6, 0)
    assert load(replace(dataset.source, edition=FIRST_EDITION)).n == 7


def test_inspect_names_a_wild_cell(tmp_path, capsys):
    table = frame(["x", "y"])
    table.loc[4, "x"] = 1234
    table.to_csv(tmp_path / "a.csv", index=False)
    assert main(["inspect", str(tmp_path / "a.csv")]) == 0
    assert "“1234.0” in row 5" in json.loads(capsys.readouterr().out)["notes"][0]


def test_a_new_answer_on_no_step_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame(["x"]).assign(q=["Never", "Often"] * 20).to_csv("a.csv", index=False)
    (tmp_path / "new.csv").write_text("x,q\n1,Banana\n2,Always\n")
    note = "“q” has “Banana”, on no step"
    assert note in " ".join(load(Source("a.csv", batches=("new.csv",))).notes)
    assert main(["run", "a.csv", "--out", "out"]) == 0
    assert main(["apply", "out/project.tpc", "new.csv", "--out", "new-clusters.csv"]) == 0
    assert note in capsys.readouterr().err


def test_reading_spss_does_not_run_the_main_script_again(tmp_path, monkeypatch):
    pytest.importorskip("pyreadstat").write_sav(frame(["x", "y"]), tmp_path / "a.sav")
    (tmp_path / "script.py").write_text("raise SystemExit")
    script = ModuleType("__main__")
    script.__file__ = str(tmp_path / "script.py")
    monkeypatch.setitem(sys.modules, "__main__", script)
    assert load(Source(str(tmp_path / "a.sav"))).n == N
    assert sys.modules["__main__"] is script


@pytest.mark.parametrize("opening", ["Hello", "We also like the price"])
def test_a_greeting_is_no_ticked_option(opening):
    texts = [f"the parcel number {i} is late" for i in range(N // 2)]
    cells = texts + [f"{opening}, {text}" for text in texts]
    dataset = from_memory(frame(["x"]).assign(said=cells))
    assert (dataset.column("said").type == "tick") == (opening != "Hello")


def test_a_curve_is_content_and_may_have_one_unit(read):
    walks = frame([f"t{i}" for i in range(30)]).cumsum(axis=1)
    header, rows = walks.assign(site=["a", "b"] * 20).to_csv(index=False).split("\n", 1)
    dataset = read("\n".join([header, "mV," * 30 + "name", rows]))
    assert (dataset.n, features(dataset)) == (N, list(walks))
