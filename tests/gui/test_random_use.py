"""Random clicks and keys, with jobs running. Set TPC_RANDOM_STEPS and TPC_RANDOM_SEED for more.

A long run is cut into sittings, which take each kind of data in turn. `-s` shows what each did.
"""

import faulthandler
import gc
import os
import random
from collections import Counter

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from tests.data.made_files import MAKERS, write_rows
from tests.gui.auditor import Auditor
from tests.gui.driver import pause
from tests.gui.monkey import Monkey
from tpc_gui.data.encoding import hub
from tpc_gui.gui.document.tasks import Clusters
from tpc_gui.gui.shell import workspace

STEPS = int(os.environ.get("TPC_RANDOM_STEPS", 500))
SITTING = min(STEPS, 1000)
SEED = int(os.environ.get("TPC_RANDOM_SEED", 0))


@pytest.mark.parametrize("seed", range(SEED, SEED + STEPS // SITTING))
def test_random_use_raises_nothing_loses_nothing_and_leaks_no_widget(
    user, agreed, tmp_path, monkeypatch, seed
):
    make, folder = MAKERS[seed % len(MAKERS)], tmp_path / "files"
    folder.mkdir()
    data = make(folder / "data", 60, seed // len(MAKERS))
    make(folder / "more", 9, seed + 1)
    monkey, auditor = Monkey(user.window, random.Random(seed), data), Auditor(user.window)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", monkey.old_file)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", monkey.new_file)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", monkey.any_folder)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(hub, "download", lambda *_: None)

    monkeypatch.setattr(workspace, "BUILDING_PAUSE_MS", 100)

    user.window.resize(960, 540)
    user.open(data)
    before = widgets_at_rest(user, monkey)
    user.open(data)
    begin(user, folder, monkeypatch)
    places = Counter()
    try:
        for event in range(SITTING):
            user.window.setUpdatesEnabled(event % 100 < 30)  # Painting is much of the cost.
            auditor.audit()
            faulthandler.dump_traceback_later(120, exit=True, file=2)
            places[type(user.window.workspace and user.page).__name__] += 1
            monkey.step()
    finally:
        faulthandler.cancel_dump_traceback_later()
        print(f"\n{seed} {make.__name__}: {places.total()} events,", dict(places + auditor.checked))
    assert auditor.checked["saves"] > SITTING / 100 < auditor.checked["groupings"]
    export_and_reopen(user, monkey, auditor, tmp_path / "last.csv")
    # Qt keeps the last tooltip.
    assert set(widgets_at_rest(user, monkey) - before) <= {"QLabel"}


def begin(user, folder, monkeypatch):
    """So that there are answers, tags and corrections from the first event on."""
    user.click("Questions")
    user.pick_groups(3, [row % 3 for row in range(user.analysis.dataset.n)])
    user.click("Clusters")
    user.rename("Group 1", "First")
    user.click("Sweep")
    user.click("Confirm")
    if user.dialog:
        user.dismiss()
    tags = zip(user.analysis.dataset.ids([1, 4, 2]), ["Razor", "Razor", "Fan"], strict=True)
    path = write_rows(folder / "tags.csv", [["id", "group"], *tags])
    with monkeypatch.context() as patch:
        patch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        user.menu("Import Tags")
    assert user.analysis.log.tags == 3


def export_and_reopen(user, monkey, auditor, path):
    stop(user, monkey)
    if not user.window.workspace:
        return
    user.window.workspace.dividing.left.emit()
    results = user.controller.results
    results.resume()
    user.until(lambda: results.settled_outcome() or results.problem(Clusters))
    # A draft in which nothing was said is not kept.
    if (outcome := results.settled_outcome()) and user.analysis.log.statements:
        auditor.export_is_as_shown(user.controller, outcome.groups, path)
        before = user.analysis
        monkey.reopen()
        assert user.window.workspace, user.message
        assert user.controller.results is not results
        assert len(user.analysis.log.statements) == len(before.log.statements)
        # The file may have been sorted since it was last read.
        if first_cells(user.analysis) == first_cells(before):
            assert user.analysis.log == before.log
            assert user.outcome().groups.listed == outcome.groups.listed


def first_cells(analysis):
    return [column.cells(slice(None)) for column in analysis.dataset.columns[:2]]


def stop(user, monkey):
    while monkey.front is not user.window:
        monkey.front.close()
    user.window.jobs.cancel_all()
    pause(150)


def widgets_at_rest(user, monkey):
    stop(user, monkey)
    user.window.close_document()
    user.window.jobs.shut_down()  # A cancelled job holds its page until its thread returns.
    pause(20)
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    # The lists of recent files do grow.
    listed = {
        *user.window.start.findChildren(QWidget),
        *user.window.menuBar().findChildren(QWidget),
    }
    return Counter(type(w).__name__ for w in QApplication.allWidgets() if w not in listed)
