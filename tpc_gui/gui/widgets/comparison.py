"""Two rows' values, each pair drawn on its column's distribution."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip

LINE = 30
NAMED_FROM = 36
Align = Qt.AlignmentFlag
LEFT, MIDDLE, RIGHT = (
    side | Align.AlignVCenter | Qt.TextFlag.TextSingleLine
    for side in (Align.AlignLeft, Align.AlignHCenter, Align.AlignRight)
)


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    cells: list[str]
    places: list[float]
    histogram: np.ndarray
    bar_names: list[str]

    def __str__(self) -> str:
        return f"{self.name}: {' against '.join(cell or 'missing' for cell in self.cells)}"


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The two rows' values")
        self.lines: list[Line] = []

    def show_lines(self, lines: list[Line]) -> None:
        self.lines = lines
        self.setMinimumHeight(LINE * len(lines))
        self.setAccessibleDescription(". ".join(map(str, lines)))
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # Long names and values are cut short in the drawing.
            line = self.lines[event.y() // self._pitch :][:1]
            QToolTip.showText(event.globalPos(), as_tip(str(line[0])) if line else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch, area = self._pitch, event.rect()
        with QPainter(self) as painter:
            for index in range(
                area.top() // pitch, min(area.bottom() // pitch + 1, len(self.lines))
            ):
                self._paint(painter, self.lines[index], index * pitch, striped=index % 2 == 0)

    @property
    def _pitch(self) -> int:
        return min(max(self.height() // max(len(self.lines), 1), LINE), 52)

    def _paint(self, painter: QPainter, line: Line, top: int, striped: bool) -> None:
        colours, width, pitch = theme.colours(), self.width(), self._pitch
        metrics = self.fontMetrics()

        def part(start: float, end: float) -> QRectF:
            return QRectF(start * width, top, (end - start) * width, pitch).adjusted(8, 0, -8, 0)

        def write(text: str, area: QRectF, side: int, colour: str) -> None:
            short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.setPen(QColor(colour))
            painter.drawText(area, side, short)

        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        if striped:
            painter.setBrush(QColor(colours.raised))
            painter.drawRoundedRect(QRectF(0, top, width, pitch), 4, 4)
        write(line.name, part(0, 0.27), LEFT, colours.muted)
        sides = ((part(0.27, 0.47), RIGHT), (part(0.80, 1), LEFT))
        for cell, (area, side) in zip(line.cells, sides, strict=True):
            write(cell or "missing", area, side, colours.text if cell else colours.faint)

        strip = part(0.48, 0.79).adjusted(0, 5, 0, -7)
        ink = QColor(theme.ACCENT)
        ink.setAlpha(60)
        bar = strip.width() / max(len(line.histogram), 1)
        left, bottom = strip.left(), strip.bottom()
        heights = enumerate(np.maximum(line.histogram * strip.height(), 1).tolist())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawRects([QRectF(left + k * bar, bottom - up, bar - 1, up) for k, up in heights])
        for index, name in enumerate(line.bar_names if pitch >= NAMED_FROM else ()):
            area = QRectF(strip.left() + index * bar, strip.top(), bar - 2, strip.height() - 8)
            write(name, area, MIDDLE, colours.muted)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The ring is the larger, so that both marks show when the values are equal.
        for place, radius, fill in zip(
            line.places[::-1], (6, 3), (colours.card, colours.text), strict=True
        ):
            if not math.isnan(place):
                painter.setPen(QPen(QColor(colours.text), 1.5))
                painter.setBrush(QColor(fill))
                centre = QPointF(strip.left() + place * strip.width(), strip.bottom() - 2)
                painter.drawEllipse(centre, radius, radius)
