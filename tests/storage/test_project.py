import errno
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.storage.helpers import (
    every_kind,
    execute,
    files_limited_to,
    inputs,
    opened,
    reopened,
    trees,
    true_answers,
    write_csv,
)
from tpc_gui.analysis import pipeline as stages
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Place, Retract, Seen, SetAside
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage import drafts
from tpc_gui.storage.database import Database
from tpc_gui.storage.project import results
from tpc_gui.storage.project.open import DataMoved, Project


@pytest.fixture
def path(tmp_path, analysis):
    path = tmp_path / ("a #1.tpc" if os.name == "nt" else "a #1?.tpc")
    Project.create(analysis, path).close()
    return path


@pytest.fixture
def spectra(monkeypatch):
    """Grows by one for each spectrum that is computed."""
    calls, compute = [], stages.compute_spectrum
    monkeypatch.setattr(stages, "compute_spectrum", lambda *a: calls.append(1) or compute(*a))
    return calls


@pytest.fixture
def fill_disk(monkeypatch):
    connect = Database._connect

    def fill(project):
        [(pages,)] = execute(project.path, "PRAGMA page_count")

        def limited(database, full=project.path):
            connection = connect(database)
            if database.path == full:
                connection.execute(f"PRAGMA max_page_count = {pages}")
            return connection

        monkeypatch.setattr(Database, "_connect", limited)

    return fill


@pytest.fixture
def changes(monkeypatch):
    """The number of records that each connection wrote."""
    counts = []

    class Counting(sqlite3.Connection):
        def close(self):
            counts.append(self.total_changes)
            super().close()

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Counting))
    return counts


def test_every_input_comes_back(tmp_path, analysis):
    analysis = replace(
        every_kind(analysis).answered(
            Answer(40, 7, None, "imported"), Answer(8, 9, False, "simulated")
        ),
        dataset=analysis.dataset.with_role("soil", "ignored"),
        settings=Settings("paper", "gaussian", 7, 0.5, np.int64(4), 30, 0.25, 3, 9),
        names=((2, "Äsh <b>'; DROP TABLE names"),),
        plan=Plan("check", ((5, 6), (5, 5), (5, 6))),
    )
    Project.create(analysis, tmp_path / "p.tpc").close()
    restored = reopened(tmp_path / "p.tpc")
    assert inputs(restored) == inputs(analysis)
    assert restored.dataset.source == analysis.dataset.source
    assert sorted(file.name for file in tmp_path.iterdir()) == ["p.tpc", "trees.csv"]


ROW = st.integers(0, 59)
ANSWER = st.builds(
    Answer, ROW, ROW, st.sampled_from([True, False, None]), weight=st.just(1.0)
).filter(lambda answer: answer.a != answer.b)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 12), st.lists(ANSWER, max_size=4), st.booleans())))
def test_the_file_always_holds_the_last_commit(analysis, edits):
    with Project.create(analysis) as project:
        for at, inserted, new_roles in edits:
            answers = (*analysis.answers[:at], *inserted, *analysis.answers[at + 2 :])
            dataset = analysis.dataset.with_role("lean", "id") if new_roles else analysis.dataset
            project.commit(analysis := replace(analysis, log=Log.of(answers), dataset=dataset))
        assert reopened(project.path).answers == analysis.answers


@settings(
    max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from(["undo", "redo", "split"]) | ANSWER | st.sets(ROW, min_size=1)))
def test_the_file_follows_undo_and_redo_and_holds_nothing_more(analysis, edits):
    undone = []
    with Project.create(analysis := every_kind(analysis)) as project:
        for edit in edits:
            log = analysis.log
            if edit == "undo" and log.steps:
                undone.append(log)
                log = log.undone()
            elif edit == "redo" and undone:
                log = undone.pop()
            elif edit == "split":
                log = Log.of(log.statements)
            elif not isinstance(edit, str):
                log = log.added(SetAside(RowSet.of(edit)) if isinstance(edit, set) else edit)
            project.commit(analysis := replace(analysis, log=log))
        assert inputs(reopened(project.path)) == inputs(analysis)
        project.commit(Analysis(analysis.dataset))
        assert execute(project.path, "SELECT * FROM blocks") == []


def test_one_more_answer_writes_one_answer_and_its_new_rows(analysis, changes):
    with Project.create(analysis := every_kind(analysis)) as project:
        project.commit(analysis.answered(Answer(0, 50, False)))
        assert changes[-1] == 3  # The statement, its one new row and the revision.


def test_old_rosters_do_not_pile_up(analysis):
    with Project.create(analysis) as project:
        for row in range(20, 50):
            roster = Roster((Seen(1, tuple(range(row, row + 10)), 60),), 1)
            project.commit(replace(analysis, roster=roster))
        assert reopened(project.path).roster == roster
        held = "SELECT owner, sum(length(items)) / 4 FROM blocks GROUP BY owner"
        assert execute(project.path, held) == [("log", 9), ("roster", 10)]


def test_a_sample_needs_no_file(tmp_path):
    analysis = Analysis(load(Source(sample="planted", noise=0.3)), answers=true_answers())
    Project.create(analysis, tmp_path / "p.tpc").close()
    assert reopened(tmp_path / "p.tpc").answers == analysis.answers


class TestDrafts:
    def test_one_with_answers_is_offered_once_it_is_closed(self, analysis):
        project = Project.create(analysis)
        assert not project.named
        assert drafts.drafts() == []
        project.close()
        [draft] = drafts.drafts()
        assert (draft.path, draft.name, draft.answers) == (project.path, "trees.csv", 12)
        drafts.discard(draft.path)
        assert drafts.drafts() == []

    def test_an_empty_one_is_deleted(self, analysis, drafts_folder):
        Project.create(Analysis(analysis.dataset)).close()
        assert list(drafts_folder.iterdir()) == []

    def test_one_with_only_corrections_is_kept(self, analysis):
        Project.create(Analysis(analysis.dataset).saying(SetAside(RowSet.of([1, 2])))).close()
        assert [(draft.answers, draft.corrections) for draft in drafts.drafts()] == [(0, 1)]

    def test_it_counts_what_still_stands(self, analysis):
        Project.create(analysis := every_kind(analysis)).close()
        [draft] = drafts.drafts()
        assert (draft.answers, draft.corrections) == (14, analysis.log.corrections)

    def test_naming_one_moves_it(self, analysis, tmp_path, drafts_folder):
        with Project.create(analysis) as project:
            project.save_as(tmp_path / "p.tpc", analysis)
            project.commit(later := analysis.answered(Answer(30, 31, False)))
            assert project.named
        assert list(drafts_folder.iterdir()) == []
        assert reopened(tmp_path / "p.tpc").answers == later.answers

    def test_only_a_closed_draft_can_be_discarded(self, analysis, path):
        with Project.create(analysis) as project, pytest.raises(InputError, match="already open"):
            drafts.discard(project.path)
        with pytest.raises(InputError, match="not a draft"):
            drafts.discard(path)

    def test_a_damaged_one_is_left_alone(self, drafts_folder):
        drafts_folder.mkdir()
        (drafts_folder / "x.tpc").write_text("damaged" * 50)
        assert drafts.drafts() == []
        assert (drafts_folder / "x.tpc").exists()


class TestMoving:
    def test_a_copied_folder_uses_its_own_data(self, path, data, tmp_path):
        (copy := tmp_path / "copy").mkdir()
        shutil.copy(path, copy), shutil.copy(data, copy)
        assert reopened(copy / path.name).dataset.source.path == str(copy / data.name)

    def test_a_project_moved_alone_finds_its_data(self, path, data, tmp_path):
        (tmp_path / "away").mkdir()
        assert reopened(path.rename(tmp_path / "away/p.tpc")).dataset.source.path == str(data)

    def test_moved_data_is_asked_for_once(self, path, data, tmp_path):
        moved = data.rename(tmp_path / "renamed.csv")
        other = write_csv(tmp_path / "other.csv", trees(seed=1))
        with Project.open(path) as project:
            with pytest.raises(DataMoved, match=r"trees\.csv"):
                project.restore(Pipeline())
            with pytest.raises(DataMoved, match="none of the rows"):
                project.restore(Pipeline(), source=Source(str(other)))
            project.commit(project.restore(Pipeline(), source=Source(str(moved))).analysis)
        assert reopened(path).answers == true_answers()

    def test_undoing_another_reading_neither_loses_nor_doubles_answers(self, data, analysis):
        with Project.create(analysis) as project:
            fewer = replace(project.source, skip_rows=3, header=False)
            other = project.restore(Pipeline(), source=fewer).analysis
            assert len(other.answers) < 12
            for state in (other, analysis, other, other.answered(Answer(30, 31, True)), analysis):
                project.commit(state)
                extra = state.answers[-1:] == (Answer(30, 31, True),)
                assert len(project.tables.answers) == 12 + extra
            assert reopened(project.path).answers == analysis.answers


class TestRefusals:
    def test_a_second_opener_is_refused_but_a_reader_is_not(self, path, analysis, tmp_path):
        (link := tmp_path / "link.tpc").symlink_to(path)
        with Project.open(path), Project.create(analysis) as draft:
            for attempt in (Project.open, lambda at: draft.save_as(at, analysis)):
                for name in (path, link):
                    with pytest.raises(InputError, match="already open"):
                        attempt(name)
            assert reopened(path).answers == analysis.answers
        Project.open(path).close()

    @pytest.mark.parametrize(
        ("statement", "message"),
        [
            ("PRAGMA user_version = 3", "newer release"),
            ("UPDATE statements SET kind = 'wish' WHERE position = 3", "newer release.*wish"),
            ("UPDATE statements SET origin = 'swept'", "newer release"),
            ("UPDATE statements SET json = json_set(json, '$.whim', 2)", "newer release"),
            ("PRAGMA application_id = 7", "not a project"),
            ("DROP TABLE statements", "damaged"),
            ("DELETE FROM blocks", "damaged"),
            ("DELETE FROM layouts", "damaged"),
            ("DELETE FROM statements WHERE position = 3", "damaged"),
            ("DELETE FROM statements WHERE position = 11", "damaged"),
            ("DELETE FROM inputs WHERE key = 'revision'", "damaged"),
            ("UPDATE statements SET json = json_set(json, '$.same', 'perhaps')", "damaged"),
            ("UPDATE statements SET json = json_set(json, '$.a', 99)", "damaged"),
            ("UPDATE statements SET json = json_set(json, '$.a', -2)", "damaged"),
            ("UPDATE statements SET json = '[]'", "damaged"),
            ("UPDATE statements SET act = 5", "damaged"),
            ("""UPDATE statements SET kind = 'retract', json = '{"positions":[9]}'""", "damaged"),
            ("""UPDATE statements SET kind = 'set aside', json = '{"rows":[0.5]}'""", "damaged"),
            ("UPDATE blocks SET content = x'00'", "damaged"),
            ("UPDATE blocks SET ids = x'00'", "damaged"),
            ("""UPDATE inputs SET json = '{"groups":[{}]}' WHERE key = 'roster'""", "damaged"),
            ("UPDATE inputs SET json = '[' WHERE key = 'settings'", "damaged"),
            ("""UPDATE inputs SET json = '{"seed": "x"}' WHERE key = 'settings'""", "damaged"),
        ],
    )
    def test_a_file_that_cannot_be_used_is_left_as_it_is(self, path, statement, message):
        execute(path, statement)
        before = path.read_bytes()
        for _ in range(2):  # The first refusal must not keep the lock.
            with pytest.raises(InputError, match=message):
                Project.open(path)
        assert path.read_bytes() == before

    def test_any_damage_gives_a_project_or_a_message(self, path, analysis):
        Project.create(every_kind(analysis), path).close()
        whole, rng = path.read_bytes(), np.random.default_rng(0)
        filled = np.flatnonzero(np.frombuffer(whole, np.uint8))
        spoilt = [b"", b"a,b\n1,2\n", whole[:100], whole[: len(whole) // 2]]
        for at in rng.choice(filled, 60):
            spoilt.append(whole[:at] + rng.bytes(2) + whole[at + 2 :])
        refused = 0
        for content in spoilt:
            path.write_bytes(content)
            try:
                with Project.open(path) as project:
                    project.restore(Pipeline())
            except InputError:
                refused += 1
            assert path.read_bytes() == content
        assert refused > 20

    def test_a_missing_file_is_not_created(self, tmp_path):
        with pytest.raises(InputError, match="no project"):
            Project.open(tmp_path / "none.tpc")
        assert list(tmp_path.iterdir()) == []

    def test_a_read_only_file_or_folder(self, path, monkeypatch):
        def refuse(lock):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))

        monkeypatch.setattr("filelock.FileLock.acquire", refuse)
        with pytest.raises(InputError, match="folder that you may write to"):
            Project.open(path)
        monkeypatch.setattr(os, "access", lambda *_: False)
        with pytest.raises(InputError, match="read-only"):
            Project.open(path)
        assert reopened(path).answers == true_answers()

    def test_a_full_disk_loses_nothing_and_saving_elsewhere_goes_on(
        self, path, tmp_path, fill_disk
    ):
        with Project.open(path) as project:
            analysis = project.restore(Pipeline()).analysis
            many = analysis.answered(*(Answer(a, b, None) for a in range(60) for b in range(a)))
            fill_disk(project)
            with pytest.raises(InputError, match="disk is full"):
                project.commit(many)
            assert reopened(path).answers == analysis.answers
            assert project.restore(Pipeline()).analysis.answers == many.answers
            project.save_as(tmp_path / "roomy.tpc", many)
        assert reopened(tmp_path / "roomy.tpc").answers == many.answers

    @pytest.mark.parametrize("room", [1000, 80_000], ids=["journal", "project"])
    def test_what_the_disk_refused_is_written_once_there_is_room(self, analysis, tmp_path, room):
        many = analysis.answered(*(Answer(a, b, None) for a in range(60) for b in range(a)))
        with Project.create(analysis) as project:
            for save in (project.commit, lambda state: project.save_as(tmp_path / "p.tpc", state)):
                with files_limited_to(room), pytest.raises(InputError, match="disk is full"):
                    save(many)
            assert reopened(project.path).answers == analysis.answers
            assert sorted(file.name for file in tmp_path.iterdir()) == ["drafts", "trees.csv"]
            project.commit(more := many.answered(Answer(1, 0, True)))
            assert reopened(project.path).answers == more.answers

    @pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be deleted")
    def test_a_file_deleted_while_open_is_noticed_and_can_be_saved_again(self, path):
        with Project.open(path) as project:
            more = project.restore(Pipeline()).analysis.answered(Answer(30, 31, False))
            path.unlink()
            with pytest.raises(InputError, match="moved or deleted"):
                project.commit(more)
            project.save_as(path, more)
        assert reopened(path).answers == more.answers

    def test_a_failed_save_as_leaves_the_project_where_it_was(self, analysis, data, tmp_path):
        before = data.read_bytes()
        with Project.create(analysis) as project:
            for target in (data, tmp_path / "no folder/p.tpc", tmp_path / "drafts"):
                with pytest.raises(InputError):
                    project.save_as(target, analysis)
            project.commit(more := analysis.answered(Answer(30, 31, False)))
            assert reopened(project.path).answers == more.answers
        assert data.read_bytes() == before


class TestResults:
    @pytest.fixture
    def kept(self, tmp_path, analysis):
        with Project.create(analysis) as project:
            project.keep_results(Pipeline(), analysis)
            project.save_as(tmp_path / "kept.tpc", analysis)
        return project.path

    def test_reopening_does_not_compute_the_spectrum(self, analysis, kept, spectra):
        pipeline = Pipeline()
        restored = pipeline.clustering(reopened(kept, pipeline))
        assert not spectra
        np.testing.assert_array_equal(restored.factor, Pipeline().clustering(analysis).factor)

    @pytest.mark.parametrize("change", ["data", "release", "pieces", "json"])
    def test_a_cache_that_does_not_fit_is_replaced(self, kept, data, spectra, monkeypatch, change):
        spoil = {
            "pieces": "UPDATE pieces SET bytes = zeroblob(length(bytes))",
            "json": "UPDATE results SET json = replace(json, '<f', '<i')",
        }
        if change == "data":
            write_csv(data, trees(61))
        elif change == "release":
            monkeypatch.setattr(results, "__version__", "99")
        else:
            with closing(sqlite3.connect(kept, isolation_level=None)) as connection:
                connection.execute(spoil[change])
        for _ in range(2):
            with Project.open(kept) as project:
                analysis = project.restore(pipeline := Pipeline()).analysis
                project.keep_results(pipeline, analysis)
            assert (analysis.answers, len(spectra)) == (true_answers(), 1)

    def test_the_model_is_offered_only_while_it_is_current(self, kept):
        with Project.open(kept) as project:
            analysis = project.restore(pipeline := Pipeline()).analysis
            for changed in (
                analysis.answered(Answer(30, 31, True)),
                analysis.with_settings(clusters=2),
                replace(analysis, dataset=analysis.dataset.with_role("lean", "ignored")),
                moved := analysis.saying(Place(Seen(1, (0,), 20), RowSet.of([31]))),
                analysis.saying(Place(Seen(1, (0,), 20), RowSet.of([32]))),
                moved.saying(Retract((0,))),
                replace(analysis, roster=Roster((Seen(1, (0,), 20, 5),), 1)),
                replace(analysis, roster=Roster((Seen(1, (1,), 20, 5),), 1)),
                replace(analysis, names=((0, "Ash"),)),
            ):
                project.commit(changed)
                assert project.model() is None
                project.keep_results(pipeline, changed)
                assert project.model() is not None
            assert project.model()[1][0] == "Ash"

    def test_old_models_do_not_pile_up(self, analysis):
        with Project.create(analysis) as project:
            pipeline = Pipeline()
            for row in range(30, 34):
                project.keep_results(pipeline, analysis := analysis.answered(Answer(0, row, True)))
            lists = project._database.query("SELECT pieces FROM results")
            held = {digest for (digest,) in project._database.query("SELECT digest FROM pieces")}
        assert held == {digest for (pieces,) in lists for digest in pieces.split()}

    def test_answers_and_closing_get_through_while_results_are_saved(self, analysis):
        project, committed = Project.create(analysis), [analysis]

        def meanwhile(step, done):
            if step == "Saving the results" and len(committed) < 4:
                committed.append(committed[-1].answered(Answer(0, 30 + len(committed), None)))
                other = threading.Thread(target=project.commit, args=[committed[-1]])
                other.start()
                other.join(10)
                assert not other.is_alive()
            elif len(committed) == 4:
                project.close()

        project.keep_results(Pipeline(), analysis, meanwhile)
        assert len(reopened(project.path).answers) == 15

    def test_cancelling_or_a_full_disk_leaves_a_sound_project(self, analysis, fill_disk):
        def cancel(step, done):
            if step == "Saving the results":
                raise Cancelled

        with Project.create(analysis) as project:
            with pytest.raises(Cancelled):
                project.keep_results(Pipeline(), analysis, cancel)
            fill_disk(project)
            with pytest.raises(InputError, match="disk is full"):
                project.keep_results(Pipeline(), analysis)
            project.commit(more := analysis.answered(Answer(30, 31, False)))
            assert reopened(project.path).answers == more.answers

    def test_data_with_no_features_still_opens(self, tmp_path, data):
        roles = dict.fromkeys(("height", "girth", "lean", "soil"), "ignored")
        with Project.create(analysis := opened(data, true_answers())) as project:
            project.keep_results(Pipeline(), analysis)
            project.commit(opened(data, true_answers(), roles=roles))
        assert reopened(project.path).answers == true_answers()
