"""`tpc run --add` and `tpc apply --unfamiliar`."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.analysis.batches.weeks import first_week, write_week
from tests.storage.helpers import opened, reopened
from tpc_gui.bundled import RESOURCES
from tpc_gui.cli import main
from tpc_gui.storage.project import Project

NEXT = np.array([0, 1, 2] * 10 + [3] * 12)


def tpc(line):
    return main(line.split())


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture(autouse=True)
def weeks(tmp_path, monkeypatch):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    Project.create(first_week(folder)[1], folder / "first.tpc").close()
    write_week(folder / "second.csv", NEXT)
    write_week(folder / "third.csv", NEXT[::-1])
    return folder


def test_apply_flags_the_rows_that_add_does_and_needs_no_data(weeks, capsys):
    assert tpc("run first.tpc --out before") == 0
    assert tpc("run before/project.tpc --add second.csv --out after") == 0
    assert "Added 42 rows from second.csv." in capsys.readouterr().err
    (add,) = reopened(weeks / "after/project.tpc").log.additions.values()
    (weeks / "first.csv").unlink()
    assert tpc("apply before/project.tpc second.csv --out plain.csv") == 0
    assert tpc("apply before/project.tpc second.csv --out flagged.csv --unfamiliar") == 0
    plain, flagged, after = map(read, ("plain.csv", "flagged.csv", "after/clusters.csv"))
    assert flagged.drop(columns="unfamiliar").equals(plain)
    odd = flagged.unfamiliar.map({"yes": True, "no": False}).to_numpy(bool)
    assert np.array_equal(90 + np.flatnonzero(odd), add.unfamiliar.array)
    assert odd[30:].all() and odd[:30].sum() <= 4
    assert after.cluster.tolist() == [
        *read("before/clusters.csv").cluster,
        *plain.cluster[:30],
        *"4" * 12,
    ]


def test_batches_in_turn_move_with_the_project_and_are_never_written_over(weeks, capsys):
    assert tpc("run first.tpc --add second.csv --out two") == 0
    assert tpc("run two/project.tpc --add third.csv --out three") == 0
    three = read("three/clusters.csv")
    assert three.cluster[:132].equals(read("two/clusters.csv").cluster)
    assert adjusted_rand_score(three["class"], three.cluster) == 1
    assert tpc("apply three/project.tpc first.csv --out second.csv") == 2
    assert "is an input" in capsys.readouterr().err

    moved = shutil.copytree(weeks, weeks.with_name("moved"))
    for name in ("first", "second", "third"):
        (weeks / f"{name}.csv").unlink()
    assert tpc("run ../moved/three/project.tpc --out again") == 0
    assert read("again/clusters.csv").equals(three)
    (moved / "second.csv").unlink()
    assert tpc("run ../moved/three/project.tpc --out again") == 2
    assert "second.csv, a batch of rows that was added" in capsys.readouterr().err
    assert tpc("run ../moved/first.csv --add third.csv --out again") == 2
    assert "--add needs a project" in capsys.readouterr().err


def test_answers_and_a_group_to_divide_may_name_the_new_rows(weeks):
    assert tpc("run first.tpc --add second.csv --truth class --ask groups --budget 3 --out a") == 0
    assert json.loads((weeks / "a/report.json").read_text())["ari"] == 1
    assert all(pick.row >= 120 for pick in reopened(weeks / "a/project.tpc").replies[-3:])

    (weeks / "mine.csv").write_text("a,b,answer\nsecond35,third0,same\nsecond35,third1,different\n")
    batches = "--add second.csv --add third.csv"
    assert tpc(f"run first.tpc {batches} --within 4 --answers mine.csv --out b") == 0
    table = read("b/clusters.csv")
    assert (table.subcluster != "").equals(table["class"] == "kind 3")
    assert table.subcluster[125] == table.subcluster[132] != table.subcluster[133]


def test_kilograms_for_grams_always_get_a_note(weeks, capsys):
    table = pd.read_csv(RESOURCES / "samples/penguins.csv")
    table.to_csv("penguins.csv", index=False)
    gentoo = table[table.species == "Gentoo"].assign(year=2010)
    gentoo.to_csv("g.csv", index=False)
    gentoo.assign(body_mass_g=gentoo.body_mass_g / 1000).to_csv("kg.csv", index=False)
    Project.create(opened(weeks / "penguins.csv"), weeks / "p.tpc").close()
    note = (
        "“body_mass_g” is far outside its known range in 123 rows of kg.csv: 3.95 to 6.3, "
        "against 2,700 to 6,300."
    )
    for line in (
        "apply p.tpc kg.csv --out o.csv",
        "run p.tpc --add kg.csv --out q",
    ):
        assert tpc(line) == 0
        assert note in capsys.readouterr().err
    assert tpc("apply p.tpc g.csv --out o.csv --unfamiliar") == 0
    assert "far outside" not in capsys.readouterr().err
    assert set(read("o.csv").unfamiliar) == {"no"}
