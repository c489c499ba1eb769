"""A text in full, to be read and copied from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit


class TextViewer(QPlainTextEdit):
    share = 1

    def __init__(self, small: bool) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Text")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("" if small else "font-size: 14pt")

    def show_preview(self, text: str) -> bool:
        self.setPlainText(text)
        return bool(text)
