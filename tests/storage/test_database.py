"""The file under an open project: replaced by another program, on a share, and flushed."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from tests.storage.helpers import execute, opened, reopened
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.storage import drafts
from tpc_gui.storage.database import Database, uri
from tpc_gui.storage.files import written_whole
from tpc_gui.storage.project.open import Project

FIRST, SECOND, THEIRS = Answer(30, 31, False), Answer(32, 33, False), Answer(40, 43, True)


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace], ids=["in place", "by renaming"])
class TestReplacedWhileOpen:
    @pytest.fixture
    def project(self, analysis, tmp_path):
        with Project.create(analysis, tmp_path / "p.tpc") as project:
            yield project

    @pytest.fixture
    def copy(self, project, tmp_path):
        return shutil.copyfile(project.path, tmp_path / "copy.tpc")

    def answer_in(self, copy):
        with Project.open(copy) as other:
            other.commit(other.restore(Pipeline()).analysis.answered(THEIRS))

    @pytest.mark.parametrize("theirs", [(), (THEIRS,)], ids=["a backup", "another's work"])
    @pytest.mark.parametrize("then", ["answer", "save", "close"])
    def test_both_versions_are_kept(self, project, copy, analysis, put, theirs, then):
        project.commit(ours := analysis.answered(FIRST))
        if theirs:  # Now both have had as many commits, so SQLite's own counter is no help.
            self.answer_in(copy)
        put(copy, project.path)
        before = project.path.read_bytes()
        project.keep_results(Pipeline(), ours)
        assert project.path.read_bytes() == before
        if then == "answer":
            note = project.commit(ours := ours.answered(SECOND))
            next_note = project.commit(ours := ours.answered(Answer(1, 50, None)))
            assert "p (other version 1).tpc" in note and next_note is None
        elif then == "save":
            assert "other version" in project.save_as(project.path, ours)
        project.close()
        assert reopened(project.path).log == ours.log
        other = reopened(project.path.with_name("p (other version 1).tpc"))
        assert other.answers == analysis.answers + theirs

    def test_an_identical_copy_is_no_change(self, project, copy, analysis, put):
        put(copy, project.path)
        ours = analysis.answered(FIRST)
        assert project.commit(ours) is None
        assert reopened(project.path).log == ours.log

    def test_a_project_that_was_only_looked_at_gives_way(self, project, copy, put):
        project.close()
        self.answer_in(copy)
        with Project.open(project.path) as looking:
            looking.restore(Pipeline())
            put(copy, project.path)
        assert reopened(project.path).answers[-1] == THEIRS

    @pytest.mark.parametrize("fault", ["half copied", "newer", "foreign"])
    def test_a_file_that_cannot_be_read_is_left_alone(self, project, copy, analysis, put, fault):
        project.commit(ours := analysis.answered(FIRST))
        if fault == "newer":
            execute(copy, "PRAGMA user_version = 3")
        else:
            copy.write_bytes(copy.read_bytes()[:9000] if fault == "half copied" else b"a,b\n" * 99)
        path, before = project.path, copy.read_bytes()
        put(copy, path)
        with pytest.raises(InputError, match="somewhere else"):
            project.commit(ours := ours.answered(SECOND))
        project.save_as(path.with_name("safe.tpc"), ours)
        assert (path.read_bytes(), reopened(project.path).log) == (before, ours.log)

    def test_a_replaced_draft_is_not_deleted(self, copy, data, tmp_path, put):
        with Project.create(empty := opened(data)) as draft:
            put(copy, draft.path)
            draft.save_as(tmp_path / "named.tpc", empty)
        assert [draft.answers for draft in drafts.drafts()] == [12]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PureWindowsPath(r"\\server\share\a #1.tpc"), "file:////server/share/a%20%231.tpc"),
        (PureWindowsPath(r"C:\Zoë\100%.tpc"), "file:///C:/Zo%C3%AB/100%25.tpc"),
        (PurePosixPath("/home/a?.tpc"), "file:///home/a%3F.tpc"),
    ],
)
def test_no_path_becomes_a_host(path, expected):
    assert uri(path) == f"{expected}?mode=rw"


@pytest.mark.skipif(os.name == "nt", reason="Elsewhere, //a/b is just the folder /a/b")
def test_sqlite_opens_the_address_of_a_share(analysis, tmp_path):
    Project.create(analysis, tmp_path / "p.tpc").close()
    share = PureWindowsPath(f"/{tmp_path}/p.tpc")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(uri(share), uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM statements").fetchall() == [(12,)]


def test_a_commit_is_flushed_through_the_drives_cache(analysis):
    with Project.create(analysis) as project:
        settings = [
            Database(project.path).query(f"PRAGMA {x}") for x in ("fullfsync", "synchronous")
        ]
    assert settings == [[(1,)], [(3,)]]


def test_on_macos_so_is_a_whole_file(tmp_path, monkeypatch):
    fcntl, calls = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append(command))
    with written_whole(tmp_path / "file"):
        pass
    assert calls == [51, 51]  # The file, and then its folder.
