"""An export runs on a snapshot, and nothing but the user's word stops it."""

import signal
import threading
import time
from collections import Counter
from types import SimpleNamespace

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tpc_gui.analysis import pipeline
from tpc_gui.core.errors import InputError
from tpc_gui.gui import app
from tpc_gui.gui.jobs import Writing
from tpc_gui.storage.exports import bundle


@pytest.fixture
def export(clustered, chooser, tmp_path, monkeypatch):
    """An export that has begun, and that waits, cancellably, for its `finish`."""
    user, go, export_all = clustered, threading.Event(), bundle.export_all

    def held(pipeline, analysis, folder, progress, **options):
        while not go.wait(0.005):
            progress("", 0)
        return export_all(pipeline, analysis, folder, progress, **options)

    def finish():
        go.set()
        user.held = ()
        user.settle()

    monkeypatch.setattr(bundle, "export_all", held)
    user.held = (Writing,)
    chooser.append(tmp_path / "out")
    user.menu("Export Everything")
    return SimpleNamespace(finish=finish, folder=tmp_path / "out")


def is_whole(folder):
    names = {*bundle.RESULT_FILES, bundle.PROJECT_FILE}
    return {path.name for path in folder.iterdir()} == names and (
        len(pd.read_csv(folder / "clusters.csv")) == 90
    )


@pytest.mark.parametrize("leave", ["open", "close"])
def test_it_outlives_its_document(clustered, export, tmp_path, leave):
    if leave == "open":
        (tmp_path / "other.csv").write_text("x,y\n1.5,2\n3.5,1\n8.5,9\n")
        clustered.open(tmp_path / "other.csv")
        assert clustered.analysis.dataset.n == 3
    else:
        clustered.menu("Close")
    export.finish()
    assert is_whole(export.folder)
    assert clustered.message.startswith("Wrote clusters.csv")


def test_accents_lead_to_the_workbook(clustered, chooser, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle.exports, "render_report", lambda *_: "")
    chooser += [tmp_path / "plain", tmp_path / "accented", tmp_path / "out.xlsx"]
    clustered.menu("Export Everything")
    assert clustered.message.startswith("Wrote") and "Excel" not in clustered.message
    clustered.choose_groups("Group 1")
    clustered.click("Rename")
    clustered.find("Name").setText("Cônes")  # Qt's test keyboard has only ASCII.
    clustered.accept()
    clustered.menu("Export Everything")
    assert "For Excel, choose the workbook in File > Export Clusters" in clustered.message
    assert (tmp_path / "accented/clusters.csv").read_bytes().startswith(b"id,")
    clustered.menu("Export Clusters")
    assert "Cônes" in set(pd.read_excel(tmp_path / "out.xlsx", engine="calamine").cluster)


def test_a_signal_ends_the_window_once_the_partial_files_are_gone(
    asking, chooser, tmp_path, monkeypatch
):
    def endless(pipeline, analysis, progress, points):
        while True:
            progress("", 0)
            time.sleep(0.005)

    out, left_at_the_end, send = tmp_path / "out", [], signal.raise_signal
    monkeypatch.setattr(bundle.exports, "render_report", endless)
    monkeypatch.setattr(app, "stopping_signals", lambda: [signal.SIGTERM])
    monkeypatch.setattr(signal, "raise_signal", lambda _: left_at_the_end.append([*out.iterdir()]))
    app._end_on_signals(asking.window.jobs.shut_down)
    chooser.append(out)
    asking.menu("Export Everything", settle=False)
    asking.until(lambda: any(out.glob(".partial-*")))
    send(signal.SIGTERM)
    asking.until(lambda: left_at_the_end)
    assert left_at_the_end == [[]] and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_quitting_waits_for_it(clustered, export):
    clustered.menu("Quit")
    assert "Writing out" in clustered.text()
    assert clustered.window.isVisible()
    export.finish()
    assert is_whole(export.folder)
    assert not clustered.window.isVisible()


def test_the_user_can_stay_or_stop_it(clustered, export):
    clustered.menu("Quit")
    QTest.keyClick(clustered.dialog, Qt.Key.Key_Return)
    assert clustered.window.isVisible() and clustered.window.jobs.of(Writing)
    clustered.menu("Quit")
    clustered.click("Stop and quit")
    assert not clustered.window.isVisible()
    assert not export.folder.exists()


def test_its_failure_keeps_the_window_open_to_say_why(clustered, export, monkeypatch):
    def refuse(*_):
        raise InputError("The disk is full.")

    monkeypatch.setattr(bundle, "check_folder", refuse)
    clustered.menu("Close")
    clustered.menu("Quit")
    export.finish()
    assert clustered.window.isVisible() and not clustered.dialog
    assert clustered.message == "The disk is full."


def test_a_change_of_kernel_meanwhile_costs_one_spectrum(clustered, export, monkeypatch):
    computed, compute = Counter(), pipeline.compute_spectrum

    def counted(features, kernel, *rest):
        computed[kernel.name] += 1
        return compute(features, kernel, *rest)

    monkeypatch.setattr(pipeline, "compute_spectrum", counted)
    clustered.click("Spectrum")
    clustered.choose("Likeness", "Gaussian")
    export.finish()
    clustered.click("Questions")
    clustered.answer(1)
    clustered.settle(everything=True)
    assert is_whole(export.folder)
    assert computed == {"gaussian": 1}


def test_ten_of_them_leave_no_thread(clustered, chooser, tmp_path):
    for number in range(10):
        chooser.append(tmp_path / f"answers{number}.csv")
        clustered.menu("Export Answers", settle=False)
    clustered.settle()
    assert len(list(tmp_path.glob("answers*.csv"))) == 10
    assert not [thread for thread in threading.enumerate() if Writing.__name__ in thread.name]
