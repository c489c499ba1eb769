"""The key to colours that stand for numbers."""

from PySide6.QtWidgets import QFrame, QWidget

from tpc_gui.gui.theme import AXIS
from tpc_gui.gui.widgets.basics import column, label, row


class ColourScale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bar = QFrame()
        self._bar.setFixedHeight(12)
        self._low, self._high = label(look="muted"), label(look="muted")
        self.setLayout(column(self._bar, row(self._low, None, self._high), spacing=2))

    def show_scale(self, colours: tuple[str, ...], low: str, high: str) -> None:
        stops = ", ".join(
            f"stop: {k / (len(colours) - 1)} {code}" for k, code in enumerate(colours)
        )
        fill = f"qlineargradient(x1: 0, y1: 0, x2: 1, y2: 0, {stops})"
        self._bar.setStyleSheet(f"background: {fill}; border: 1px solid {AXIS}; border-radius: 3px")
        self._low.setText(low)
        self._high.setText(high)
