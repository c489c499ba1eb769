import sys
import threading
import time
from unittest.mock import Mock

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox

from tests.gui.driver import pause
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.guided import checkpoints
from tpc_gui.gui import theme
from tpc_gui.gui.document.tasks import SavedResults
from tpc_gui.gui.jobs import Job
from tpc_gui.gui.page import Page
from tpc_gui.gui.pages import PAGES
from tpc_gui.gui.shell import faults, workspace
from tpc_gui.gui.widgets.map_picture import Sight
from tpc_gui.storage.project.open import Project


@pytest.fixture
def gate(monkeypatch):
    """Holds the guided fold, cancellably, for as long as it is cleared."""
    opened, fold = threading.Event(), checkpoints.fold
    opened.set()

    def held(state, answers, progress):
        while not opened.is_set():
            progress("", 0)
            time.sleep(0.005)
        return fold(state, answers, progress)

    monkeypatch.setattr(checkpoints, "fold", held)
    return opened


def start_simulation(user, gate):
    user.answer(2)
    user.menu("Simulate")
    gate.clear()
    user.accept(settle=False)
    user.until(user.window.activity.isVisible)


def test_cancelling_a_simulation_leaves_the_answers_as_they_were(asking, gate):
    start_simulation(asking, gate)
    asking.click("Cancel")
    assert len(asking.analysis.answers) == 2
    assert not asking.window.activity.isVisible() or asking.window.jobs.running


def test_a_cancelled_calculation_stays_stopped_until_resumed(asking, gate):
    gate.clear()
    asking.answer(1)
    asking.until(asking.window.activity.isVisible)
    asking.click("Cancel")
    assert "You stopped" in asking.text()
    gate.set()
    asking.click("Resume")
    assert asking.question()
    assert "You stopped" not in asking.text()


def test_keeping_the_results_is_not_shown_as_work_to_wait_for(user):
    done = threading.Event()
    user.window.jobs.start(Job(SavedResults(None), lambda _: done.wait(60), id, id, started=0))
    pause(150)
    shown = user.window.activity.isVisible()
    done.set()
    assert not shown


def test_undoing_during_a_run_drops_its_result(asking, gate):
    start_simulation(asking, gate)
    asking.click("Undo", settle=False)
    gate.set()
    asking.settle()
    assert len(asking.analysis.answers) == 1
    assert "stopped by your change" in asking.message


def test_opening_another_file_during_a_run(asking, gate, tmp_path):
    start_simulation(asking, gate)
    (tmp_path / "other.csv").write_text("x,y\n1.5,2\n3.5,1\n8.5,9\n")
    asking.open(tmp_path / "other.csv")
    assert (asking.analysis.dataset.n, asking.analysis.answers) == (3, ())


def test_closing_during_a_run_ends_every_thread(asking, gate):
    start_simulation(asking, gate)
    assert asking.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("tpc-")]


def test_an_unexpected_error_is_shown_and_logged_and_loses_nothing(asking, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(faults, "user_log_path", lambda *_, **__: tmp_path)
    faults.report_faults(asking.window)
    monkeypatch.setattr(checkpoints, "fold", lambda *_: 1 / 0)
    asking.answer(1)
    asking.settle()
    assert "ZeroDivisionError" in asking.find("Details").toPlainText()
    assert "ZeroDivisionError" in (tmp_path / "tpc-gui.log").read_text()
    assert len(asking.controller.project.tables.answers) == 1


def test_every_control_has_a_name_and_every_setting_a_tip(clustered):
    for page in PAGES:
        clustered.click(page)
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QAbstractItemView):
            for control in clustered.page.findChildren(kind):
                if control.isVisible() and control.focusPolicy().value:
                    assert control.accessibleName(), (page, control)
                    assert control.toolTip() or kind not in (QAbstractSpinBox, QComboBox)


def test_size_and_appearance_are_remembered(launch):
    first = launch()
    first.window.resize(1150, 600)
    theme.choose("Dark")
    first.window.close()
    assert type(first.window)().height() == 600
    assert theme.colours() is theme.DARK
    theme.choose("System")
    assert theme.colours() is theme.LIGHT


def test_a_document_is_not_replaced_under_an_open_dialog(asking, tmp_path):
    (tmp_path / "other.csv").write_text("x,y\n1.5,2\n3.5,1\n8.5,9\n")
    asking.window.opener.open(tmp_path / "other.csv")
    asking.menu("Simulate")
    assert asking.analysis.dataset.n == 90
    asking.dismiss()
    asking.until(lambda: asking.analysis.dataset.n == 3)


def test_closing_while_a_field_is_being_edited_leaves_no_job(user):
    user.click("Planted")
    user.activate()
    noise = user.find("Noise")
    noise.setFocus()
    noise.selectAll()
    QTest.keyClicks(noise, "5")
    user.menu("Close", settle=False)
    assert not user.window.jobs.running


def test_a_change_of_view_is_no_change_of_the_document(clustered):
    clustered.click("Matrix Z")
    clustered.until(lambda: clustered.controller.results.current(SavedResults))
    clustered.settle(everything=True)
    changes, view = [], clustered.page.heat.view
    clustered.controller.changed.connect(lambda: changes.append(None))
    clustered.click_tab(clustered.page.tabs, 0)
    assert clustered.page.heat.view is not view
    assert not changes


def test_the_other_pages_are_built_in_advance(user, shells, monkeypatch):
    monkeypatch.setattr(workspace, "BUILDING_PAUSE_MS", 2)
    user.open(shells)
    user.until(lambda: len(user.window.findChildren(Page)) == len(PAGES))
    assert user.page.title.text() == "Is this your data?"


def test_a_map_that_could_not_be_drawn_is_drawn_at_the_next_change(clustered, monkeypatch):
    clustered.await_drawing()
    before = clustered.page.map.picture
    with monkeypatch.context() as patch:
        patch.setattr(Sight, "picture", Mock(side_effect=MemoryError))
        clustered.choose_groups("Group 1")
        clustered.await_drawing()
    assert clustered.page.map.picture is before
    clustered.choose_groups("Group 2")
    clustered.await_drawing()
    assert clustered.page.map.picture[0] != before[0]


def test_a_document_closed_before_it_is_shown_leaves_no_page_behind(user, shells):
    user.open(shells)
    analysis = user.analysis
    user.window.close_document()
    user.window.adopt(Pipeline(), Project.create(analysis), analysis)
    opened, gone = user.window.workspace, []
    for page in (opened.page, opened._built("Compare")):
        page.destroyed.connect(lambda: gone.append(True))
    user.window.close_document()
    user.until(lambda: len(gone) == 2)
    assert user.window.start.isVisible()
