"""A project of format 2, as it was first saved, opens whole."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.analysis.subgroups.nested import expected, titles
from tests.storage.helpers import execute, inputs, read_csv
from tpc_gui.analysis.accuracy.check import last_check, picks_left, start_check
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Seen
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Plan, ReportChoices
from tpc_gui.cli import main
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.picks import NONE_OF_THESE, Pick
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.settings import Settings
from tpc_gui.storage.project.open import Project
from tpc_gui.storage.project.statements import KINDS

rows = RowSet.of
ASH, BIRCH = Seen(1, (0, 3), 13, 1, "#0072b2"), Seen(2, (1, 4), 12, 2, "#e69f00")
CEDAR, STRAYS = Seen(4, (2, 5), 8, 4, "#009e73"), Seen(6, (8, 11), 3, 5, "#cc79a7")
ELM = Seen(3, (), 0, 3, "#d55e00")
IMPORTED = {"origin": "imported"}
ACTS = (
    [
        said.Found(Seen(1), "Frêne", **IMPORTED),
        said.Found(Seen(2), "Birch", **IMPORTED),
        said.Place(Seen(1), rows([0, 3]), source="tags.csv", **IMPORTED),
        said.Place(Seen(2), rows([1, 4]), source="tags.csv", **IMPORTED),
    ],
    [said.Found(Seen(3), "Elm", **IMPORTED)],
    [Answer(2, 5, True, "simulated"), Answer(2, 8, False, "simulated")],
    [Answer(6, 7, True, "imported", "Zoë")],
    [Answer(9, 10, None)],
    [Pick(11, ((0, 3), (8,)), 1)],
    [Pick(14, ((0, 3), (1, 4)), NONE_OF_THESE)],
    [Pick(17, ((2, 5),), None)],
    [said.Retract((7,))],
    [said.Rename(CEDAR, "Cedar")],
    [said.Merge(CEDAR, (STRAYS,), supersedes=(6,))],
    [said.Recolour(BIRCH, "#112233")],
    [said.Exclude(BIRCH, rows([20]), followed=True), said.Place(BIRCH, rows([7, 13, 16]))],
    [said.SetAside(rows([34, 35]), (BIRCH, CEDAR))],
    [said.Lock(CEDAR, rows([2, 5, 8, 11]))],
    [said.Unlock(CEDAR)],
    [said.Lock(ASH, rows(range(0, 36, 3)))],
)
LOG = Log()
for act in ACTS:
    LOG = LOG.added(*act)
INPUTS = (
    Settings(neighbours=7, seed=5),
    LOG,
    Roster((ASH, BIRCH, ELM, replace(CEDAR, members=(2, 23, 26), size=11)), 6),
    Plan("focus", ((19, 22), (1, 25))),
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_2"), tmp_path / "copy")


@pytest.mark.parametrize("matched_by", ["id", "content"])
def test_it_opens_whole_and_can_be_worked_on(folder, matched_by):
    data = folder / "trees.csv"
    if matched_by == "content":
        data.write_bytes(data.read_bytes().replace(b"\nt", b"\nnew"))
    assert execute(folder / "project.tpc", "PRAGMA user_version") == [(2,)]
    for _ in range(2):
        with Project.open(folder / "project.tpc") as project:
            analysis = project.restore(pipeline := Pipeline()).analysis
            project.commit(analysis)
        assert inputs(analysis) == INPUTS

    groups = pipeline.groups(analysis)
    assert [(x.id, x.number, x.name, x.colour, x.locked) for x in groups.listed if x.kept] == [
        (1, 1, "Frêne", "#0072b2", True),
        (2, 2, "Birch", "#112233", False),
        (3, 3, "Elm", "#d55e00", False),
        (4, 4, "Cedar", "#009e73", False),
    ]
    ids = groups.by_row()
    assert rows(ids == 1) == rows(range(0, 36, 3)) and rows(ids == NO_GROUP) == rows([34, 35])
    assert ids[[1, 4, 7, 13, 16, 2, 5, 8, 11]].tolist() == [2] * 5 + [4] * 4 and ids[20] != 2


def test_the_command_exports_its_names_and_leaves_it_untouched(folder, tmp_path):
    before = (folder / "project.tpc").read_bytes()
    assert main(["run", str(folder / "project.tpc"), "--out", str(tmp_path / "out")]) == 0
    _, *lines = read_csv(tmp_path / "out/clusters.csv")
    assert [line[-2] for line in lines[:3]] == ["Frêne", "Birch", "Cedar"]
    assert lines[35][-2:] == ["", ""]
    assert (folder / "project.tpc").read_bytes() == before


def test_a_check_that_is_under_way_goes_on_after_reopening(folder):
    with Project.open(folder / "project.tpc") as project:
        analysis = start_check(project.restore(pipeline := Pipeline()).analysis, 5)
        for choice in (0, NONE_OF_THESE, 1):
            analysis = analysis.answered(pipeline.question(analysis).picked(choice))
        project.commit(analysis)
    with Project.open(folder / "project.tpc") as project:
        again = project.restore(fresh := Pipeline()).analysis
    assert again.log == analysis.log and picks_left(again) == 2
    assert fresh.question(again) == pipeline.question(analysis)
    assert not last_check(again.log, fresh.clustering(again)).stale


def test_a_project_with_subgroups_colleagues_and_a_batch_opens_whole(folder):
    with Project.open(folder / "tree.tpc") as project:
        analysis = project.restore(pipeline := Pipeline()).analysis
    log, (part,) = analysis.log, analysis.parts
    assert (len(log.statements), len(log.inner_replies), log.pinned) == (77, 20, rows([0, 1]))
    assert [x.author for x in log.replies if x.author] == ["B"]
    assert (part.settings, part.roles) == (Settings(neighbours=7), (("a", "ignored"),))
    assert analysis.report == ReportChoices("Plants", ("kind",), "week", True)
    assert analysis.dataset.n == 280 and 279 in analysis.plan.rows
    wanted = [("Oak 2", "") if pair[1] == "Oak 2" else pair for pair in expected("Oak")]
    assert titles(pipeline, analysis)[:279] == wanted + wanted[:9]


def test_the_saved_projects_hold_every_kind(folder):
    saved = (execute(path, "SELECT kind FROM statements") for path in folder.glob("*.tpc"))
    assert {kind for kinds in saved for (kind,) in kinds} == set(KINDS)
