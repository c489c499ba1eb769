"""A message in place, with the thing or two to do about it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QFrame, QWidget

from tpc_gui.gui.widgets.basics import button, label, row, set_look

GOOD_NEWS_MS = 10_000
LONGEST = 700
PROGRESS_ROOM = 215
"""For the progress bar and its Cancel."""

Action = tuple[str, Callable[[], object]]


class Notice(QFrame):
    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(100)
        self._actions: list[Action] = []
        self._buttons = [button("", "", partial(self._act, at), "link") for at in range(2)]
        layout = row((self.message, 1), *self._buttons)
        layout.setContentsMargins(10, 1, 4, 1)
        if closable:
            layout.addWidget(button("Dismiss", "Hide this message", self.hide, "link"))
        self.setLayout(layout)
        self._closable = closable
        self._fade = QTimer(self, singleShot=True, interval=GOOD_NEWS_MS)
        self._fade.timeout.connect(self.hide)
        self.hide()

    def say(self, level: str, text: str | None, *actions: Action | None) -> None:
        """Show the text at a level (info, good, warning or problem), or hide for no text."""
        self._fade.stop()
        self.setVisible(bool(text))
        if not text:
            return
        set_look(self, level)
        self.message.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self._actions = list(filter(None, actions))
        for at, each in enumerate(self._buttons):
            each.setVisible(at < len(self._actions))
        for each, (name, _) in zip(self._buttons, self._actions, strict=False):
            each.setText(name)
            each.setAccessibleName(name)
        if self._closable and level == "good":
            self._fade.start()

    def withdraw(self, text: str) -> None:
        """Hide this text, but not one that has taken its place."""
        if self.message.text() == text:
            self.hide()

    def _act(self, at: int) -> None:
        self._actions[at][1]()


class Overlay(Notice):
    """It floats over another widget, so nothing moves when it comes or goes."""

    def __init__(self, parent: QWidget, covered: QWidget, closable: bool = False) -> None:
        super().__init__(closable)
        self.setParent(parent)
        self._covered = covered
        covered.installEventFilter(self)

    def say(self, level: str, text: str | None, *actions: Action | None) -> None:
        super().say(level, text, *actions)
        if text:
            self._place()
            self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _place(self) -> None:
        if not self.isHidden():
            self.setGeometry(self._area())

    def _area(self) -> QRect:
        """A long text hangs below the widget that it covers."""
        area = self._covered.geometry()
        area.setHeight(max(area.height(), self.heightForWidth(area.width())))
        return area


class Toast(Overlay):
    """Over the status bar."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, window, closable=True)
        self.message.setContentsMargins(0, 5, 0, 5)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._fade.stop()  # Or a click meant for it could land on what it had covered.

    def _area(self) -> QRect:
        width = self._covered.width() - PROGRESS_ROOM
        height = self.heightForWidth(width)
        return QRect(0, self._covered.height() - height, width, height)
