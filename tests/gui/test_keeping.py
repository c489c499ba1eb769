import numpy as np
import pandas as pd
import pytest

from tpc_gui.analysis import pipeline
from tpc_gui.core.errors import InputError
from tpc_gui.gui.document.tasks import SavedResults
from tpc_gui.storage.project.open import Project
from tpc_gui.storage.project.saved import SavedProject


def said(analysis):
    return [(*analysis.dataset.ids(answer[:2]), answer.same) for answer in analysis.answers]


@pytest.fixture
def saved(asking, chooser, tmp_path):
    asking.answer(8)
    chooser.append(tmp_path / "work")
    asking.menu("Save")
    return tmp_path / "work.tpc", said(asking.analysis)


def test_an_answer_is_on_disk_before_the_next_pair_appears(asking):
    asking.answer(1)
    assert asking.page.pair.pair is None
    on_disk = SavedProject(asking.controller.project.path)
    assert len(on_disk.tables.answers) == 1
    on_disk.close()


def test_work_that_was_just_closed_is_offered_at_once(asking):
    asking.answer(2)
    asking.menu("Close")
    assert "shells.csv: 2 answers" in asking.text()


def test_unnamed_work_is_offered_at_the_next_start(asking, launch):
    asking.answer(5)
    answers, pair = said(asking.analysis), asking.question()
    asking.window.close()
    again = launch()
    assert "shells.csv: 5 answers" in again.text()
    again.click("Resume")
    again.click("Pairs")
    assert (said(again.analysis), again.question()) == (answers, pair)
    again.click("Undo")
    assert said(again.analysis) == answers[:-1]


def test_a_recent_project_reopens_without_computing_the_spectrum(saved, asking, monkeypatch):
    asking.until(lambda: asking.controller.results.current(SavedResults))
    before = asking.outcome().clustering
    asking.menu("Close")
    monkeypatch.setattr(pipeline, "compute_spectrum", lambda *_: pytest.fail("recomputed"))
    asking.click("work.tpc")
    assert said(asking.analysis) == saved[1]
    assert np.array_equal(asking.outcome().clustering.factor, before.factor)


def test_moved_and_resorted_data_is_found_and_matched(saved, asking, chooser, shells, tmp_path):
    asking.menu("Close")
    gone = saved[1][-1][0]
    pd.read_csv(shells)[::-1].query(f"id != '{gone}'").to_csv(tmp_path / "moved.csv", index=False)
    shells.unlink()
    asking.open(saved[0])
    chooser.append(tmp_path / "moved.csv")
    asking.click("Locate the data")
    assert said(asking.analysis) == [answer for answer in saved[1] if gone not in answer]
    assert gone in asking.message


def test_a_project_cannot_be_open_twice(saved, launch):
    second = launch()
    second.open(saved[0])
    assert "open" in second.message
    assert second.window.workspace is None


def test_when_the_disk_is_full_answers_are_kept_and_can_go_elsewhere(
    asking, chooser, tmp_path, monkeypatch
):
    def full(*_):
        raise InputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(Project, "commit", full)
        asking.answer(3)
        asking.settle()
        assert "The disk is full." in asking.text()
        assert "NOT SAVED" in asking.text()
    chooser.append(tmp_path / "elsewhere.tpc")
    asking.click("Save as")
    asking.menu("Close")
    asking.open(tmp_path / "elsewhere.tpc")
    assert len(asking.analysis.answers) == 3


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("Export Clusters", "out.xlsx", b"PK"),
        ("Export Report", "out.html", b"<!"),
        ("Export Answers", "out.csv", b"a,b,answer"),
    ],
)
def test_an_export_says_where_it_went(clustered, chooser, tmp_path, command, name, start):
    chooser.append(tmp_path / name)
    clustered.menu(command)
    if command == "Export Report":
        clustered.accept()
    assert str(tmp_path / name) in clustered.message
    assert start in (tmp_path / name).read_bytes()[:20]


def test_an_export_never_replaces_the_input(clustered, chooser, shells):
    before = shells.read_bytes()
    chooser.append(shells)
    clustered.menu("Export Clusters")
    assert "never written over" in clustered.message
    assert shells.read_bytes() == before


@pytest.mark.parametrize(
    ("page", "name"), [("Spectrum", "p.png"), ("Clusters", "p.svg"), ("Matrix Z", "p.pdf")]
)
def test_plots_are_saved(clustered, chooser, tmp_path, page, name):
    clustered.click(page)
    chooser.append(tmp_path / name)
    clustered.click("Save plot")
    clustered.accept()
    content = (tmp_path / name).read_bytes()
    assert name[2:].encode() in content[:200].lower()
    assert b"<image" not in content


def test_dense_z_of_a_selection_states_its_size_first(clustered, chooser, agreed, tmp_path):
    clustered.click_item(clustered.page.panel.groups, 0)
    chooser.append(tmp_path / "z.npy")
    clustered.menu("Export Z")
    factor = clustered.outcome().clustering.factor[clustered.controller.selection]
    assert "selected 30 rows takes about" in agreed[0]
    assert np.allclose(np.load(tmp_path / "z.npy"), factor @ factor.T, atol=1e-5)


def test_new_rows_are_assigned_and_a_missing_column_is_named(clustered, chooser, tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text("length,width\n20.1,8.2\n30.3,24.5\n")
    chooser += [new, out, new, out]
    clustered.menu("Assign New Rows")
    assert list(pd.read_csv(out).cluster) == list(clustered.outcome().clustering.labels[[0, 2]] + 1)
    new.write_text("length,breadth\n20.1,8.2\n30.3,24.5\n")
    clustered.menu("Assign New Rows")
    assert "width" in clustered.message
