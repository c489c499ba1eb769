"""Uses the window as a person does: by clicks and keys on what is visible."""

import time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QWidget,
)

from tpc_gui.gui.document.tasks import FineMap, SavedResults
from tpc_gui.gui.widgets.map_view import MapDrawing
from tpc_gui.gui.widgets.raster import Raster

LEFT = Qt.MouseButton.LeftButton
OPTIONAL_WORK = (FineMap, MapDrawing, SavedResults)


def pause(milliseconds):
    """QTest.qWait would keep the interpreter from the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()


class Driver:
    patience = 60

    def __init__(self, window):
        self.window = window
        self.held = ()
        """The tasks that a test is holding up, and that are therefore not waited for."""

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def controller(self):
        return self.window.workspace.controller

    @property
    def analysis(self):
        return self.controller.analysis

    @property
    def dialog(self):
        return next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None)

    @property
    def message(self):
        notice = self.window.notice
        return notice.message.text() if notice.isVisible() else ""

    def until(self, condition):
        deadline = time.monotonic() + self.patience
        while not condition():
            assert time.monotonic() < deadline, f"Still waiting for {self._busy(everything=True)}"
            pause(2)

    def settle(self, everything=False):
        """Wait until no job is left, and none follows from the last."""
        quiet = 0
        while quiet < 3:
            quiet = 0 if self._busy(everything) else quiet + 1
            self.until(lambda: not (self.window.workspace and self.window.workspace.isHidden()))
            self.until(lambda: not self._busy(everything))
            pause(10)
        if self.window.workspace and hasattr(self.page, "is_seen"):
            self.until(self.page.is_seen)

    def await_drawing(self):
        """Until the finer map has come, and every zoomable view shows what it was last given."""
        self.settle(everything=True)
        self.until(lambda: not any(x._drawing.isActive() for x in self.window.findChildren(Raster)))
        self.settle(everything=True)

    def _busy(self, everything):
        """The jobs to wait for. One that waits for a dialog is waiting for the user."""
        return [
            job.task.title
            for job in self.window.jobs.running.values()
            if (everything or not isinstance(job.task, OPTIONAL_WORK))
            and not isinstance(job.task, self.held)
            and not (job.returned and self.dialog)
        ]

    def open(self, path):
        self.window.opener.open(path)
        self.settle()

    def find(self, name, kind=QWidget):
        """The visible widget whose accessible name or text starts so."""
        for widget in (self.dialog or self.window).findChildren(kind):
            if not widget.isVisible():
                continue
            text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else ""
            if (widget.accessibleName() or text).startswith(name):
                return widget
        raise AssertionError(f"Nothing called {name!r} is in sight")

    def click(self, name, settle=True):
        button = self.find(name, QAbstractButton)
        assert button.isEnabled(), f"{name} is disabled"
        QTest.mouseClick(button, LEFT)
        if settle:
            self.settle()

    def menu(self, text, settle=True):
        actions = self.window.menus.actions.values()
        action = next(a for a in actions if a.text().replace("&", "").startswith(text))
        assert action.isEnabled(), f"{text} is disabled"
        action.trigger()
        if settle:
            self.settle()

    def accept(self, settle=True):
        buttons = self.dialog.findChild(QDialogButtonBox)
        QTest.mouseClick(buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
        if settle:
            self.settle()

    def dismiss(self):
        QTest.keyClick(self.dialog, Qt.Key.Key_Escape)
        self.settle()

    def type(self, name, text):
        self.activate()
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Tab)
        self.settle()

    def choose(self, name, text, settle=True):
        choice = self.find(name)
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name} does not offer {text}"
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(index, 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        if settle:
            self.settle()

    def click_item(self, view, row, column=0, keys=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, column)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, keys, view.visualRect(index).center())
        self.settle()

    def pick(self, row, column, entry):
        """Choose a type or a role on the Data page."""
        self.click_item(self.page.columns, row, column)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(entry))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def click_tab(self, tabs, index):
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
        self.settle()

    def drag(self, view, points, modifier=Qt.KeyboardModifier.NoModifier):
        first, *rest = (QPoint(round(x), round(y)) for x, y in points)
        view = view.viewport() if isinstance(view, QAbstractScrollArea) else view
        QTest.mouseMove(view, first)
        pause(20)
        QTest.mousePress(view, LEFT, modifier, first)
        for point in rest:
            QTest.mouseMove(view, point)
            pause(15)
        QTest.mouseRelease(view, LEFT, modifier, rest[-1])
        self.settle()

    def activate(self):
        """With no window manager, nothing hands the focus back after a dialog."""
        front = self.dialog or self.window
        if not front.isActiveWindow():
            front.activateWindow()
            self.until(front.isActiveWindow)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.activate()
        QTest.keyClick(self.window.focusWidget(), key, modifier)

    def ask_pairs(self):
        self.click("Questions")
        self.click("Pairs")

    def question(self):
        self.until(lambda: self.page.pair.pair is not None and self.page.is_seen())
        return self.page.pair.pair

    def answer(self, count):
        """Answer by key, as somebody who knows the true classes."""
        classes = self.analysis.dataset.classes
        for _ in range(count):
            a, b = self.question()
            self.press(Qt.Key.Key_S if classes[a] == classes[b] else Qt.Key.Key_D)
            assert self.analysis.answers[-1].pair == (min(a, b), max(a, b))

    def choices(self):
        self.until(lambda: self.page.picker.choices is not None and self.page.is_seen())
        return self.page.picker.choices

    def pick_groups(self, count, classes=None):
        """Pick by key, as somebody who knows the true classes."""
        classes = self.analysis.dataset.classes if classes is None else classes
        for _ in range(count):
            choices = self.choices()
            shown = [classes[examples[0]] for examples in choices.groups]
            own = classes[choices.row]
            self.press(str(shown.index(own) + 1) if own in shown else "n")
            self.until(lambda: not self.window.workspace.correcting.waiting)
            assert self.analysis.replies[-1].row == choices.row

    def simulate(self, budget, wrong=0):
        self.menu("Simulate")
        self.type("Answers", budget)
        self.type("Wrong answers", wrong)
        self.accept()

    def choose_groups(self, *titles):
        listing, keys = self.page.panel.groups, Qt.KeyboardModifier.NoModifier
        for title in titles:
            self.until(self.controller.results.settled_tree)
            self.settle()
            item = next(item for group, item in listing.lines if group.title == title)
            listing.scrollToItem(item)
            QTest.mouseClick(listing.viewport(), LEFT, keys, listing.visualItemRect(item).center())
            self.settle()
            keys = Qt.KeyboardModifier.ControlModifier

    def rename(self, title, name):
        self.choose_groups(title)
        self.click("Rename")
        self.type("Name", name)
        self.accept()

    def groups(self):
        return {group.title: group for group in self.outcome().groups.listed}

    def outcome(self):
        self.until(self.controller.results.settled_outcome)
        return self.controller.results.settled_outcome()

    def text(self):
        """All the words in sight."""
        labels = (self.dialog or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())
