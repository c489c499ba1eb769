"""Random clicks and keys, with jobs running. Set TPC_RANDOM_STEPS and TPC_RANDOM_SEED for more."""

import faulthandler
import gc
import os
import random
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QDesktopServices, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QWidget,
)

from tests.gui.driver import LEFT, pause
from tpc_gui.analysis.acts.narration import rows_of
from tpc_gui.analysis.document.statements import ABSENT, bare
from tpc_gui.core.picks import Reply, asked_about
from tpc_gui.data.encoding import hub
from tpc_gui.data.samples import SAMPLES
from tpc_gui.data.source import Source
from tpc_gui.gui.widgets.raster import Raster
from tpc_gui.storage.project.saved import SavedProject

STEPS = int(os.environ.get("TPC_RANDOM_STEPS", 600))
SEED = int(os.environ.get("TPC_RANDOM_SEED", 0))
CONTROLS = (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
    Raster,
)
KEYS = (
    "S D S D Space Return Escape Tab Up Down Left Right Home End Plus Minus Delete F2 0 1 3 9 "
    "1 2 6 N X Slash G P E"
)
DEEP = ("Sweep…", "Split", "Open", "Promote", "Put under…")
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class Monkey:
    def __init__(self, window, chance):
        self.window, self.chance = window, chance

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def control(self):
        self.searched = self.front  # PySide drops a popup's children along with its wrapper.
        widgets = [w for w in self.searched.findChildren(QWidget) if isinstance(w, CONTROLS)]
        widget = self.chance.choice([w for w in widgets if w.isVisible()] or [self.front])
        return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget

    def spot(self, widget):
        return QPoint(
            *(self.chance.randint(1, max(side - 1, 1)) for side in widget.size().toTuple())
        )

    def click(self):
        widget = self.control()
        press = self.chance.choice([QTest.mouseClick] * 6 + [QTest.mouseDClick])
        press(widget, LEFT, PLAIN, self.spot(widget))

    def drag(self):
        widget, keys = self.control(), self.chance.choice([PLAIN, SHIFT])
        button = self.chance.choice([LEFT, LEFT, Qt.MouseButton.RightButton])
        QTest.mousePress(widget, button, keys, self.spot(widget))
        for _ in range(3):
            QTest.mouseMove(widget, self.spot(widget))
        QTest.mouseRelease(widget, button, keys, self.spot(widget))

    def hover(self):
        widget = self.control()
        QTest.mouseMove(widget, self.spot(widget))

    def scroll(self):
        widget, turn = self.control(), QPoint(0, self.chance.choice([-1200, -120, 120, 2400]))
        spot, phase = QPointF(self.spot(widget)), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            spot, spot, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False
        )
        QApplication.sendEvent(widget, event)

    def key(self):
        key = getattr(Qt.Key, f"Key_{self.chance.choice(KEYS.split())}")
        QTest.keyClick(self.front.focusWidget() or self.front, key)

    def menu(self):
        actions = [a for a in self.window.menus.actions.values() if a.text() != "&Quit"]
        if self.front is self.window:
            self.chance.choice(actions).trigger()

    def sample(self):
        if self.front is self.window:
            self.window.opener.read(Source(sample=self.chance.choice(list(SAMPLES))))

    def resort(self):
        """Somebody sorts the file in another way, and it is read again."""
        workspace = self.window.workspace
        if self.front is self.window and workspace:
            source = workspace.controller.analysis.dataset.source
            if source.path and source.path.endswith("shells.csv"):
                head, *lines = Path(source.path).read_text().splitlines()
                self.chance.shuffle(lines)
                Path(source.path).write_text("\n".join([head, *lines, ""]))
                workspace.controller.reread(source)

    def on_group(self):
        """Chance alone seldom gets as far as a sweep, or the inside of a group."""
        workspace = self.window.workspace
        if self.front is self.window and workspace:
            workspace.go_to("Clusters")
            panel = workspace.page.panel
            if line := panel.groups.topLevelItem(self.chance.randrange(3)):
                panel.groups.setCurrentItem(line)
                pause(10)
                tools = [x for x in panel.findChildren(QAbstractButton) if x.text() in DEEP]
                self.chance.choice([x for x in tools if x.isVisible()] or [panel.sweep]).click()

    def ask(self):
        if self.front is self.window and self.window.workspace:
            self.window.workspace.go_to("Questions")

    def step(self):
        odds = {self.click: 40, self.key: 30, self.drag: 6, self.scroll: 6, self.hover: 4}
        odds |= {self.menu: 10, self.sample: 0.5, self.resort: 2, self.on_group: 4, self.ask: 4}
        self.chance.choices(list(odds), list(odds.values()))[0]()
        pause(self.chance.choice([0, 0, 2, 10, 40]))


class Auditor:
    """Checks that the statements stay on their rows, and are those in the project's file."""

    def __init__(self, window):
        self.window, self.controller, self.analysis, self.audits = window, None, None, 0

    def audit(self):
        controller = self.window.workspace and self.window.workspace.controller.whole
        if not controller or controller.analysis is self.analysis:
            return
        now, before = controller.analysis, self.analysis
        if controller is self.controller and now.dataset.reading is not before.dataset.reading:
            # Where the first lines are skipped, sorting takes some rows away and brings others.
            both = set(before.dataset.ids(slice(None))) & set(now.dataset.ids(slice(None)))
            for old, new in zip(spelled(before), spelled(now), strict=False):
                if old is not None and new is not None:
                    assert new <= old or old <= new or both.isdisjoint(old ^ new)
        with SavedProject(controller.project.path) as saved:
            assert saved.match(now.dataset).analysis.log == now.log
        self.controller, self.analysis, self.audits = controller, now, self.audits + 1


def spelled(analysis):
    """For each statement, the ids of its rows. Without ids, a row has only its number to go by."""
    for said in map(bare, analysis.log.statements):
        rows = asked_about(said) if isinstance(said, Reply) else rows_of([said]).array
        found = [row for row in rows if row != ABSENT]
        yield set(analysis.dataset.ids(found)) if analysis.dataset.holder("id") else None


def test_random_use_raises_nothing_loses_nothing_and_leaks_no_widget(
    user, shells, agreed, tmp_path, monkeypatch
):
    chance = random.Random(SEED)

    def any_file(*_):
        return str(chance.choice([shells, *sorted(tmp_path.glob("*.*"))])), ""

    def new_file(*_):
        return str(tmp_path / f"file{chance.randrange(4)}"), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", any_file)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", new_file)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(hub, "download", lambda *_: None)

    def widgets_at_rest():
        user.window.jobs.cancel_all()
        while monkey.front is not user.window:
            monkey.front.close()
        pause(150)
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

    monkey = Monkey(user.window, chance)
    user.open(shells)
    before = widgets_at_rest()
    user.open(shells)
    auditor = Auditor(user.window)
    user.click("Questions")
    user.simulate(14)
    user.click("Clusters")
    user.rename("Group 1", "First")
    user.click("Sweep")
    user.click("Confirm")
    user.click("Done")
    (tmp_path / "tags.csv").write_text("id,group\ns001,Razor\ns004,Razor\ns002,Fan\n")
    with monkeypatch.context() as patch:
        patch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "tags.csv"), ""))
        user.menu("Import Tags")
    assert user.analysis.log.tags == 3
    for _ in range(STEPS):
        auditor.audit()
        faulthandler.dump_traceback_later(120, exit=True, file=2)
        monkey.step()
    faulthandler.cancel_dump_traceback_later()
    assert auditor.audits > STEPS / 100
    assert set(widgets_at_rest() - before) <= {"QLabel"}  # Qt keeps the last tooltip.
