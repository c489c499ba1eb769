"""Somebody who clicks, types and chooses files at random, without waiting for anything."""

import shutil
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from tests.data.made_files import write_rows
from tests.gui.driver import LEFT, Driver, pause
from tests.storage.colleague import fill, sheets
from tpc_gui.gui.pages import PAGES
from tpc_gui.gui.pages.clusters.page import ClustersPage
from tpc_gui.gui.pages.questions.page import QuestionsPage
from tpc_gui.gui.shell.opener import Opening
from tpc_gui.gui.widgets.raster import Raster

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
    "S D S D Space Return Return Escape Tab Up Down Left Right Home End Plus Minus Delete F2 "
    "0 1 3 9 1 2 6 N X Slash G P E"
)
TEXTS = ("Ash", "Elm", "Oak", "Group 2", "2", "<b>&", "card", "class:cone", "length>22", "B3", "")
GROUP_TOOLS = "Sweep… Split Open Promote Put Unsplit… Merge… Rename… Lock Unlock Colour… Ask"
ROW_TOOLS = "Move Move Move… Remove Set"
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
APT_FILES = {
    "batch of rows": "more*",
    "new rows": "more*",
    "tags": "tags.csv",
    "answers": "answers*",
    "Attach": "tags.csv",
    "Merge": "*.tpc",
    "Open": "data*",
}
"""By words of the chooser's title."""


class Monkey:
    def __init__(self, window, chance, data):
        self.window, self.chance, self.data, self.folder = window, chance, data, data.parent

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    @property
    def workspace(self):
        """None behind a dialog or a menu."""
        return self.window.workspace if self.front is self.window else None

    def step(self):
        odds = {self.click: 36, self.key: 22, self.drag: 4, self.scroll: 4, self.hover: 3}
        odds |= {self.type: 4, self.context_menu: 1, self.menu: 4}
        if self.workspace:
            odds |= {self.turn_page: 4, self.resort: 0.6, self.reopen: 0.2, self.colleague: 0.5}
            if isinstance(self.workspace.page, QuestionsPage):
                odds |= {self.answer: 25}
            elif isinstance(self.workspace.page, ClustersPage):
                odds |= {self.on_group: 25, self.on_rows: 12}
        else:
            odds |= {self.go_on: 15 if self.window.workspace else 100}
        self.chance.choices(list(odds), list(odds.values()))[0]()
        pause(self.chance.choice([0, 0, 0, 2, 10, 30]))

    def old_file(self, _, title, *__):
        apt = next((pattern for words, pattern in APT_FILES.items() if words in title), "*.*")
        found = sorted(self.folder.glob(self.chance.choice([apt, apt, apt, "*.*"])))
        return str(self.chance.choice(found or [self.data])), ""

    def new_file(self, _, title, *__):
        return "" if self.cancels(title) else str(
            self.folder / f"file{self.chance.randrange(4)}"
        ), ""

    def any_folder(self, parent, title, *_):
        if "Open" in title or "rows" in title:
            return self.old_file(parent, title)[0]
        return "" if self.cancels(title) else str(self.folder / "out")

    def cancels(self, title):
        """A report costs as much as a hundred events."""
        return title in ("Export to a folder", "Export the report") and self.chance.random() < 0.85

    def in_sight(self, kinds):
        """Mostly on the page: going through the hidden ones too would be the cost of an event."""
        on_page = self.workspace and self.chance.random() < 0.85
        # PySide drops a popup's children along with its wrapper.
        self.searched = self.workspace.page if on_page else self.front
        found = self.searched.findChildren(QWidget)
        return [widget for widget in found if isinstance(widget, kinds) and widget.isVisible()]

    def control(self):
        widget = self.chance.choice(self.in_sight(CONTROLS) or [self.front])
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

    def context_menu(self):
        spot, mouse = self.spot(widget := self.control()), QContextMenuEvent.Reason.Mouse
        QTimer.singleShot(0, self.choose_entry)  # Qt's own menus return only once they are closed.
        QApplication.sendEvent(widget, QContextMenuEvent(mouse, spot, widget.mapToGlobal(spot)))

    def choose_entry(self):
        for key in ("Down", "Down Up", "Return", "Escape"):
            if QApplication.activePopupWidget():
                self.key(key)

    def key(self, keys=KEYS):
        key = getattr(Qt.Key, f"Key_{self.chance.choice(keys.split())}")
        front = self.front  # Held, for the same reason as in `in_sight`.
        QTest.keyClick(front.focusWidget() or front, key)

    def type(self):
        if fields := self.in_sight((QLineEdit, QPlainTextEdit)):
            (field := self.chance.choice(fields)).setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.chance.choice(TEXTS))

    def menu(self):
        actions = [a for a in self.window.menus.actions.values() if a.text() != "&Quit"]
        if self.front is self.window:
            self.chance.choice([action for action in actions if action.isEnabled()]).trigger()

    # Chance alone seldom gets through a dialog, or as far as a sweep or the inside of a group.

    def go_on(self):
        if self.front is self.window:
            self.open(self.data)
        else:
            self.type()
            self.key("Return Return Return Escape")

    def turn_page(self):
        self.workspace.go_to(self.chance.choice([*PAGES, "Questions", "Clusters", "Clusters"]))

    def answer(self):
        self.activate()
        self.key("S D D 1 1 1 2 N")

    def on_group(self):
        listing = self.workspace.page.panel.groups
        if listing.lines:
            listing.setCurrentItem(self.chance.choice(listing.lines)[1])
            if two := self.chance.random() < 0.25:
                self.chance.choice(listing.lines)[1].setSelected(True)
            self.use("Merge…" if two else GROUP_TOOLS)

    def on_rows(self):
        n = (controller := self.workspace.controller).analysis.dataset.n
        controller.select(self.chance.choices(range(n), k=self.chance.choice([1, 3, 12])))
        self.use(ROW_TOOLS)

    def use(self, tools):
        pause(2)
        buttons = self.in_sight(QAbstractButton)
        if found := [x for x in buttons if x.text().partition(" ")[0] in tools.split()]:
            QTest.mouseClick(self.chance.choice(found), LEFT)

    def activate(self):
        """With no window manager, nothing hands the focus back after a dialog."""
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            pause(0)

    def resort(self):
        """Somebody sorts the file in another way, and it is read again."""
        controller = self.workspace.controller
        source = controller.analysis.dataset.source
        if source.path == str(self.folder / "data.csv"):
            head, *lines = Path(source.path).read_text().splitlines()
            self.chance.shuffle(lines)
            Path(source.path).write_text("\n".join([head, *lines, ""]))
            controller.reread(source)

    def reopen(self):
        path = self.workspace.controller.project.path
        self.window.close_document()
        self.open(path)

    def open(self, path):
        """Events are wasted on the start page."""
        self.window.opener.open(path)
        Driver(self.window).until(lambda: not self.window.jobs.of(Opening))

    def colleague(self):
        """Sends back pairs, a workbook if one was sent, and a copy of the project."""
        controller, choice = self.workspace.controller.whole, self.chance.choice
        ids = controller.analysis.dataset.ids(slice(12))
        pairs = ([choice(ids), choice(ids), choice("sd?"), choice(["Ash", "Elm"])] for _ in ids)
        write_rows(self.folder / "answers.csv", [["a", "b", "answer", "by"], *pairs])
        for sent in sorted(self.folder.glob("out/data*.xlsx"))[:1]:
            titles = [title for title, *_ in sheets(sent)["Groups"][1:]]
            fill(sent, lambda _, x=titles: choice([*x, ""]), self.folder / "answers.xlsx")
        if controller.project.path != (copy := self.folder / "copy.tpc"):
            shutil.copy(controller.project.path, copy)
