"""Rows of a table in one line: for each column their values, marked on its range."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.presentation.profiles import Profile
from tpc_gui.data.dataset import Column
from tpc_gui.gui import theme

COLUMN_WIDTH = 88
STRIP = 12
WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
ELIDE = Qt.TextElideMode.ElideMiddle


class Strip(NamedTuple):
    text: str
    dots: Sequence[float] = ()
    """Where a group's examples lie, from 0 to 1."""
    ticks: Sequence[float] = ()
    """Where the rows lie that are being judged."""


def strips(
    columns: Sequence[Column],
    profiles: Mapping[str, Profile],
    examples: Sequence[int] = (),
    judged: Sequence[int] = (),
    of_examples: bool = False,
) -> list[Strip]:
    """Each gives in words the middle value of the judged rows, or of the examples."""
    made = []
    for column in columns:
        place = profiles[column.name].place
        dots, ticks = ([place(x) for x in column.values[list(x)]] for x in (examples, judged))
        rows, places = (examples, dots) if of_examples else (judged, ticks)
        known = sum(not math.isnan(x) for x in places)
        middle = np.array(rows)[np.argsort(places)[[known // 2]]]
        made.append(Strip(column.cells(middle)[0] or "missing", dots, ticks))
    return made


class Strips(QWidget):
    def __init__(self, bold: bool = False) -> None:
        super().__init__()
        self.strips: list[Strip] = []
        self.colour: str | None = None
        font = self.font()
        font.setBold(bold)
        self.setFont(font)
        self.setMinimumHeight(self.fontMetrics().height() + STRIP)

    def show_strips(self, shown: list[Strip]) -> None:
        self.strips = shown
        self.setAccessibleDescription(", ".join(strip.text for strip in shown))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width, line = self.width() / max(len(self.strips), 1), self.fontMetrics().height()
        top = (self.height() - line - STRIP) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, strip in enumerate(self.strips):
                self._paint(painter, strip, QRectF(index * width + 9, top, width - 18, line))

    def _paint(self, painter: QPainter, strip: Strip, area: QRectF) -> None:
        colours, level = theme.colours(), area.bottom() + STRIP / 2
        marked = strip.dots or strip.ticks  # Or else it is a heading, which may take two lines.
        room = area if marked else area.adjusted(-8, -area.top(), 8, area.top() + STRIP)
        wrapped = self.fontMetrics().boundingRect(room.toRect(), WRAPPED, strip.text)
        fits = wrapped.width() <= room.width() and wrapped.height() <= room.height()
        short = self.fontMetrics().elidedText(strip.text, ELIDE, int(room.width()))
        painter.setPen(QColor(colours.text if marked else colours.muted))
        painter.drawText(room, WRAPPED, strip.text if fits else short.replace("\n", " "))
        if not marked:
            return

        def across(places: Sequence[float]) -> list[float]:
            return [area.left() + x * area.width() for x in places if not math.isnan(x)]

        painter.setPen(QPen(QColor(colours.line), 2))
        painter.drawLine(QPointF(area.left(), level), QPointF(area.right(), level))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.colour or colours.text))
        for x in across(strip.dots):
            painter.drawEllipse(QPointF(x, level), 3.5, 3.5)
        painter.setPen(QPen(QColor(colours.text), 1.5))
        for x in across(strip.ticks):
            painter.drawLine(QPointF(x, level - 5), QPointF(x, level + 5))


class Headings(Strips):
    """The columns' names, on up to two lines."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)

    def show_columns(self, columns: Sequence[Column]) -> None:
        self.show_strips([Strip(x.name.replace("_", "_\N{ZERO WIDTH SPACE}")) for x in columns])
