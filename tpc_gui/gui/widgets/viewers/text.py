"""A text: in full, to be read and copied from, or as much of it as there is room for."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit, QWidget

LONGEST_SNIPPET = 1_000
TALL_WINDOW = 900


def text_viewer(small: bool) -> QWidget:
    return Snippet() if small else TextViewer()


class TextViewer(QPlainTextEdit):
    share = 1

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Text")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("font-size: 14pt")
        self.setMinimumHeight(36)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)  # In line with the title, and one more line fits.

    def show_preview(self, text: str) -> bool:
        self.setPlainText(text)
        return bool(text)


class Snippet(QWidget):
    share = 1

    def __init__(self) -> None:
        super().__init__()
        self.text = ""

    def show_preview(self, text: str) -> bool:
        self.text = " ".join(text[:LONGEST_SNIPPET].split())
        self.setAccessibleName(self.text)
        self.update()
        return bool(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        if self.window().height() >= TALL_WINDOW:
            font.setPointSizeF(1.2 * font.pointSizeF())
        metrics = QFontMetrics(font, self)
        lines = wrapped(self.text, font, self.width(), max(self.height() // metrics.height(), 1))
        top = (self.height() - len(lines) * metrics.height()) / 2 + metrics.ascent()
        with QPainter(self) as painter:
            painter.setFont(font)
            for index, text in enumerate(lines):
                painter.drawText(QPointF(0, top + index * metrics.height()), text)


def wrapped(text: str, font: QFont, width: int, most: int) -> list[str]:
    """As so many lines at most. What does not fit ends in an ellipsis."""
    text = " ".join(text[:LONGEST_SNIPPET].split())
    metrics = QFontMetrics(font)
    if text and metrics.horizontalAdvance(text) <= width:
        return [text]
    # Qt counts places in a text by UTF-16.
    layout, units, lines = QTextLayout(text, font), text.encode("utf-16-le", "replace"), list[str]()
    layout.beginLayout()
    while len(lines) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        end = line.textStart() + line.textLength() if len(lines) + 1 < most else len(units)
        lines.append(units[2 * line.textStart() : 2 * end].decode("utf-16-le", "replace").rstrip())
    layout.endLayout()
    return [metrics.elidedText(x, Qt.TextElideMode.ElideRight, width) for x in lines]
