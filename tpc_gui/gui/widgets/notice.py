"""A message in place, with the thing or two to do about it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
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
        layout.setContentsMargins(12, 6, 8, 6)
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


class Toast(Notice):
    """It floats over the status bar, so nothing moves when it comes or goes."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(closable=True)
        self.setParent(window)
        window.installEventFilter(self)

    def say(self, level: str, text: str | None, *actions: Action | None) -> None:
        super().say(level, text, *actions)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def enterEvent(self, event: QEnterEvent) -> None:
        self._fade.stop()  # Or a click meant for it could land on what it had covered.

    def _place(self) -> None:
        window = self.window()
        width = window.width() - PROGRESS_ROOM
        height = self.heightForWidth(width)
        self.setGeometry(0, window.height() - height, width, height)
        self.raise_()
