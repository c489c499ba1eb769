"""What the user hands in stays on the rows that they saw, though the data is being read again."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.driver import LEFT, pause
from tpc_gui.gui.document.controller import REREAD
from tpc_gui.gui.document.tasks import Rereading
from tpc_gui.gui.operations.colleagues import Importing
from tpc_gui.storage.exports import answer_files
from tpc_gui.storage.project.open import Project


@pytest.fixture
def end_reading(clustered, shells, monkeypatch):
    """The file is being read again with its rows in reverse. Call this to let the worker finish."""
    user, go, restore = clustered, threading.Event(), Project.restore

    def held(project, pipeline, progress, source):
        while not go.wait(0.005):
            progress("", 0)
        return restore(project, pipeline, progress, source)

    def end_reading():
        go.set()
        user.until(lambda: all(job.returned for job in user.window.jobs.of(Rereading)))
        user.held = ()

    monkeypatch.setattr(Project, "restore", held)
    pd.read_csv(shells)[::-1].to_csv(shells, index=False)
    user.held = (Rereading,)
    user.click("Data")
    user.click("More reading options")
    user.choose("Encoding", "Western")
    assert user.window.jobs.of(Rereading)
    user.click("Clusters")
    return end_reading


def reversed_now(user):
    return user.analysis.dataset.ids([0]) == ["s089"]


def last_answer(user):
    answer = user.analysis.answers[-1]
    return set(user.analysis.dataset.ids(answer[:2])), answer.same


def cluster_of(user, *ids):
    return user.outcome().clustering.labels[user.analysis.dataset.positions(ids)]


def choose_in_a_real_dialog(user, command, path, meanwhile):
    def choose():
        dialog = QApplication.activeModalWidget()
        meanwhile()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    QTimer.singleShot(0, choose)
    user.menu(command)


def test_imported_answers_reach_the_rows_named(clustered, end_reading, tmp_path):
    (tmp_path / "in.csv").write_text("a,b,answer\ns001,s004,same\n")
    choose_in_a_real_dialog(clustered, "Import Answers", tmp_path / "in.csv", end_reading)
    assert len(clustered.analysis.answers) == 15
    assert reversed_now(clustered)
    assert last_answer(clustered) == ({"s001", "s004"}, True)


def test_an_import_that_the_reading_overtakes_looks_its_rows_up_again(
    clustered, end_reading, chooser, tmp_path, monkeypatch
):
    go, read = threading.Event(), answer_files.read_answers
    monkeypatch.setattr(answer_files, "read_answers", lambda *args: go.wait(60) and read(*args))
    (tmp_path / "in.csv").write_text("a,b,answer\ns001,s004,same\n")
    chooser.append(tmp_path / "in.csv")
    clustered.menu("Import Answers", settle=False)
    end_reading()
    assert reversed_now(clustered) and clustered.window.jobs.of(Importing)
    go.set()
    clustered.settle()
    assert last_answer(clustered) == ({"s001", "s004"}, True)


def test_an_export_holds_the_rows_that_were_selected(clustered, end_reading, agreed, tmp_path):
    clustered.click_item(clustered.page.panel.groups, 0)
    ids = clustered.analysis.dataset.ids(clustered.controller.selection.nonzero()[0])
    choose_in_a_real_dialog(clustered, "Export Z", tmp_path / "z.csv", end_reading)
    assert reversed_now(clustered)
    assert list(pd.read_csv(tmp_path / "z.csv").id) == ids


def test_a_name_goes_to_the_rows_that_were_chosen(clustered, end_reading):
    (cones,) = cluster_of(clustered, "s000")
    clustered.click_item(clustered.page.panel.groups, cones)
    clustered.click("Rename")
    clustered.type("Name", "Cones")
    end_reading()
    assert not reversed_now(clustered)
    clustered.accept()
    assert reversed_now(clustered)
    (cones,) = cluster_of(clustered, "s000")
    assert clustered.outcome().groups.names[cones] == "Cones"


def test_a_merge_joins_the_clusters_that_were_chosen(clustered, end_reading):
    cones, razors = cluster_of(clustered, "s000", "s001")
    clustered.click_item(clustered.page.panel.groups, cones)
    clustered.click("Merge")
    clustered.click_item(clustered.find("Groups to merge"), razors)
    end_reading()
    clustered.accept()
    cones, razors, scallops = cluster_of(clustered, "s000", "s001", "s002")
    assert reversed_now(clustered)
    assert cones == razors != scallops


def test_a_move_takes_the_row_that_was_selected(clustered, end_reading):
    table = clustered.page.rows.table
    moved, host = clustered.analysis.dataset.ids(table.rows.order[[28, 60]])
    clustered.click_item(table, 28)
    clustered.click("Move to")
    clustered.type("Name", "Group 3")
    end_reading()
    clustered.accept()
    assert reversed_now(clustered)
    assert len(set(cluster_of(clustered, moved, host))) == 1


def test_an_entry_of_z_is_answered_for_the_rows_shown(clustered, end_reading):
    clustered.click("Matrix Z")
    heat = clustered.page.heat
    ids = set(clustered.analysis.dataset.ids(heat.view.rows[[10, 80]]))
    QTest.mouseClick(heat, LEFT, pos=heat.to_screen(80.5, 10.5).toPoint())
    clustered.settle()
    end_reading()
    clustered.click("Different")
    assert reversed_now(clustered)
    assert last_answer(clustered) == (ids, False)


def test_review_keeps_its_rows_until_it_is_closed(clustered, end_reading):
    clustered.menu("Review")
    end_reading()
    pause(250)
    assert not reversed_now(clustered)
    clustered.dismiss()
    assert reversed_now(clustered)


def test_a_key_pressed_before_the_page_has_caught_up_is_refused(clustered, end_reading):
    clustered.click("Questions")
    clustered.question()
    clustered.activate()
    page, pressed, told = clustered.page, [], []

    def press():
        if reversed_now(clustered) and not pressed:
            pressed.append(page.pair.pair)
            QTest.keyClick(page.pair, Qt.Key.Key_S)

    clustered.controller.changed.connect(press)
    clustered.controller.told.connect(lambda _, text: told.append(text))
    end_reading()
    clustered.settle()
    assert pressed[0]
    assert len(clustered.analysis.answers) == 14
    assert REREAD in told


@pytest.mark.parametrize("view", ["groups", "table", "map", "heat"])
def test_a_click_before_the_page_has_caught_up_selects_nothing(clustered, end_reading, view):
    if view == "heat":
        clustered.click("Matrix Z")
    page, selected = clustered.page, []

    def click():
        if reversed_now(clustered) and not selected:
            selected.append(None)
            if view in ("map", "heat"):
                getattr(page, view).selected.emit(np.array([0]))
            else:
                items = page.panel.groups if view == "groups" else page.rows.table
                spot = items.visualRect(items.model().index(0, 0)).center()
                QTest.mouseClick(items.viewport(), LEFT, pos=spot)
            selected.append(clustered.controller.selection)

    clustered.controller.changed.connect(click)
    end_reading()
    clustered.settle()
    assert selected[1] is None
