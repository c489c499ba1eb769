import csv
import gc
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.gui.driver import Driver, pause
from tpc_gui.data.encoding import disk_cache
from tpc_gui.gui.app import prepare
from tpc_gui.gui.shell import workspace
from tpc_gui.gui.shell.window import Window
from tpc_gui.storage import drafts


@pytest.fixture(scope="session")
def app(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def launch(app, qtbot, tmp_path, monkeypatch):
    """Opens windows that keep their files in tmp_path. Fails if a thread outlives them."""
    monkeypatch.setattr(drafts, "folder", lambda: tmp_path / "drafts")
    monkeypatch.setattr(disk_cache, "cache_path", lambda: tmp_path / "cache.sqlite")
    monkeypatch.setattr(workspace, "BUILDING_PAUSE_MS", 10**8)  # Most tests need few pages.
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    windows = []

    def launch():
        windows.append(Window())
        windows[-1].resize(1280, 690)
        windows[-1].show()
        windows[-1].activateWindow()
        pause(20)
        return Driver(windows[-1])

    yield launch
    for window in windows:
        if window.workspace:
            window.workspace.controller.unsaved = None
        window.jobs.cancel_all()
        window.close()
        window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("tpc-")]


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def chooser(monkeypatch):
    """Stands in for the system's file choosers, which give the paths put in this list."""
    paths = []

    def path(*_):
        return str(paths.pop(0)) if paths else ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (path(), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (path(), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", path)
    return paths


@pytest.fixture
def agreed(monkeypatch):
    """Agrees to every question, and lists them."""
    asked = []

    def agree(box):
        asked.append(box.text())
        role = QMessageBox.ButtonRole.AcceptRole
        next(button for button in box.buttons() if box.buttonRole(button) == role).click()

    monkeypatch.setattr(QMessageBox, "exec", agree)
    return asked


@pytest.fixture
def shells(tmp_path):
    """Ninety shells of three kinds that lie well apart."""
    random = np.random.default_rng(0)
    path = tmp_path / "shells.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "length", "width", "class"])
        for index in range(90):
            kind = index % 3
            size = random.normal([(20, 8), (40, 8), (30, 25)][kind], 1.5).round(2)
            writer.writerow([f"s{index:03}", *size, ("cone", "razor", "scallop")[kind]])
    return path


@pytest.fixture
def asking(user, shells):
    """A user at the first pair of shells."""
    user.open(shells)
    user.ask_pairs()
    return user


@pytest.fixture
def picking(user, shells):
    """A user at the first pick among the shells."""
    user.open(shells)
    user.click("Questions")
    return user


@pytest.fixture
def clustered(asking):
    """Past fourteen right answers. They come in one go, since other tests press the keys."""
    controller, classes = asking.controller, asking.analysis.dataset.classes
    for _ in range(14):
        a, b = controller.pipeline.question(asking.analysis)
        controller.answer((a, b), bool(classes[a] == classes[b]))
    asking.click("Next")
    assert asking.outcome().clustering.count == 3
    return asking
