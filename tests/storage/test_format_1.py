"""A project of format 1, as the first release saved it, opens whole."""

import shutil
from pathlib import Path

import pytest

from tests.storage.helpers import execute, files_limited_to, inputs, reopened
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import ABSENT, Rename, Seen
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Plan
from tpc_gui.cli import main
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.settings import Settings
from tpc_gui.data.source import Source
from tpc_gui.storage import drafts
from tpc_gui.storage.project.open import DataMoved, Project

# The row tagged t0 is now the last of nine.
INPUTS = (
    Settings("paper", "gaussian", 7, 0.5, s=3, m=8, pair_fraction=0.75, clusters=2, seed=5),
    Log.of(
        (
            Answer(8, 6, True, "person"),
            Answer(8, 7, False, "simulated"),
            Answer(ABSENT, 7, True, "person"),
            Answer(4, 5, None, "imported"),
            Answer(5, 7, True, "correction"),
            Rename(Seen(1, (8,), 1), "Frêne"),
        )
    ),
    Roster(),
    Plan("check", ((2, 8), (2, 2), (1, 7))),
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "copy")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("matched_by", ["id", "content"])
def test_it_opens_whole_and_can_be_worked_on(folder, matched_by):
    data = folder / "trees.csv"
    if matched_by == "content":
        data.write_bytes(data.read_bytes().replace(b"\nt", b"\nnew").replace(b"newag", b"tag"))
    for _ in range(2):
        with Project.open(folder / "project.tpc") as project:
            restored = project.restore(pipeline := Pipeline())
            project.commit(restored.analysis)
            project.keep_results(pipeline, restored.analysis)
            assert project.model()[1] == ("Frêne", "2")
        assert inputs(restored.analysis) == INPUTS
        assert "1 of 5 answers" in restored.notes[-1] and "“t9”" in restored.notes[-1]
        assert restored.analysis.dataset.source == Source(
            path=str(data),
            edition=1,
            kind="table",
            encoding="utf-8",
            separator=";",
            decimal=",",
            day_first=True,
            skip_rows=1,
            header=True,
            types={"rings": "category"},
            roles={"tag": "id", "kind": "truth"},
        )


@pytest.mark.parametrize(
    ("links", "one"),
    [
        ([("same", "correction")], True),
        ([("same", "person")], True),
        ([("different", "person"), ("same", "correction")], True),
        ([("different", "person"), ("same", "person")], False),
        ([], False),
    ],
)
def test_two_named_groups_that_were_joined_stay_one_under_the_later_name(folder, links, one):
    path = folder / "project.tpc"
    execute(path, "DELETE FROM answers WHERE key > 1")
    execute(path, "INSERT INTO names VALUES (2, 2, 'Bouleau')")
    for key, (word, origin) in enumerate(links, 2):
        execute(path, f"INSERT INTO answers VALUES ({key}, 3, 2, '{word}', '{origin}')")
    analysis = reopened(path)
    groups = Pipeline().groups(analysis)
    names = [groups.name_of(label) for label in groups.clustering.labels[[8, 7]]]
    assert names == ["Bouleau" if one else "Frêne", "Bouleau"] and not groups.empty
    assert [x.name for x in analysis.log.statements[-2:]] == ["Frêne", "Bouleau"]


def test_an_unmatched_answer_counts_again_when_its_row_is_back(folder):
    with Project.open(folder / "project.tpc") as project:
        project.commit(project.restore(Pipeline()).analysis)
    with (folder / "trees.csv").open("a") as data:
        data.write("t9;13,286;10/03/2010;forêt;11;birch\n")
    assert reopened(project.path).answers[2] == Answer(9, 7, True)


def test_opening_it_leaves_a_file_of_format_2_and_nothing_else(folder):
    (path := folder / "project.tpc").chmod(0o640)
    before, mode = contents(folder), path.stat().st_mode
    with Project.open(path) as project:
        project.restore(Pipeline())
    assert execute(path, "PRAGMA user_version") == [(2,)]
    assert (contents(folder).keys(), path.stat().st_mode) == (before.keys(), mode)
    assert inputs(reopened(path)) == INPUTS


def test_it_is_not_migrated_if_its_data_is_not_found(folder):
    (folder / "trees.csv").unlink()
    before = contents(folder)
    with Project.open(folder / "project.tpc") as project, pytest.raises(DataMoved):
        project.restore(Pipeline())
    assert contents(folder) == before


def test_on_a_full_disk_it_opens_and_stays_as_it_is_until_there_is_room(folder):
    before = contents(folder)
    with Project.open(folder / "project.tpc") as project:
        with files_limited_to(20_000):
            analysis = project.restore(Pipeline()).analysis
            project.keep_results(Pipeline(), analysis)
            with pytest.raises(InputError, match="disk is full"):
                project.commit(more := analysis.answered(Answer(1, 2, False)))
        assert inputs(analysis) == INPUTS
        assert contents(folder) == before | {".project.tpc.lock": b""}
        project.commit(more)
    assert reopened(project.path).log == more.log


def test_commands_leave_it_untouched(folder, tmp_path):
    before, path = contents(folder), str(folder / "project.tpc")
    (new := tmp_path / "new.csv").write_bytes(before["trees.csv"].split(b"\n", 1)[1])
    assert main(["inspect", path]) == 0
    assert main(["run", path, "--out", str(tmp_path / "out")]) == 0
    assert main(["apply", path, str(new), "--out", str(tmp_path / "applied.csv")]) == 0
    assert contents(folder) == before
    assert inputs(reopened(tmp_path / "out/project.tpc"))[:2] == INPUTS[:2]


def test_a_draft_is_still_offered(folder, drafts_folder):
    drafts_folder.mkdir()
    path = Path(shutil.copy(folder / "project.tpc", drafts_folder))
    [draft] = drafts.drafts()
    assert (draft.path, draft.name, draft.answers, draft.corrections) == (path, "trees.csv", 5, 1)
    assert path.read_bytes() == (folder / "project.tpc").read_bytes()


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE answers",
        "DELETE FROM items",
        "UPDATE answers SET answer = 'perhaps'",
        "UPDATE answers SET origin = 'nobody'",
        "UPDATE items SET content = x'00'",
        "UPDATE items SET position = 'x'",
        "UPDATE names SET name = x'00'",
        "UPDATE layouts SET json = '[1]'",
        "UPDATE inputs SET json = '[' WHERE key = 'settings'",
    ],
)
def test_a_damaged_one_is_left_as_it_is(folder, statement):
    execute(folder / "project.tpc", statement)
    before = contents(folder)
    with pytest.raises(InputError, match="damaged"):
        Project.open(folder / "project.tpc")
    assert contents(folder) == before
