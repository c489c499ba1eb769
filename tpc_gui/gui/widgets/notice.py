"""A message in place, with the one thing to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from tpc_gui.gui.widgets.basics import button, label, row, set_look

GOOD_NEWS_MS = 10_000
LONGEST = 700


class Notice(QFrame):
    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(100)
        self._act: Callable[[], object] = self.hide
        self.action = button("", "", lambda: self._act(), "link")
        layout = row((self.message, 1), self.action)
        layout.setContentsMargins(12, 6, 8, 6)
        if closable:
            layout.addWidget(button("Dismiss", "Hide this message", self.hide, "link"))
        self.setLayout(layout)
        self._closable = closable
        self._fade = QTimer(self, singleShot=True, interval=GOOD_NEWS_MS)
        self._fade.timeout.connect(self.hide)
        self.hide()

    def say(
        self, level: str, text: str | None, action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """Show the text at a level (info, good, warning or problem), or hide for no text."""
        self._fade.stop()
        self.setVisible(bool(text))
        if not text:
            return
        set_look(self, level)
        self.message.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self.action.setVisible(action is not None)
        if action:
            name, self._act = action
            self.action.setText(name)
            self.action.setAccessibleName(name)
        if self._closable and level == "good":
            self._fade.start()

    def withdraw(self, text: str) -> None:
        """Hide this text, but not one that has taken its place."""
        if self.message.text() == text:
            self.hide()
