"""Rows of a table in one line: for each column their values, marked on its range."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.profiles import Profile
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.markers import DotPlot
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.viewers.text import wrapped

COLUMN_WIDTH, GENE_WIDTH = 88, 62
LARGEST_DOT = 13
STRIP = 12
MOST_LINES = 2
FOOT = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom


class Strip(NamedTuple):
    text: str
    dots: Sequence[float] = ()
    """Where a group's examples lie, from 0 to 1."""
    ticks: Sequence[float] = ()
    """Where the rows lie that are being judged."""
    gene: tuple[float, float] | None = None
    """In place of all that: the share of the cells that express it, and how strongly."""


def dots(plot: DotPlot, line: int, single: bool = False) -> list[Strip]:
    each = zip(plot.means[line], plot.shares[line], plot.strengths[line], strict=True)
    return [
        Strip(f"{mean:.1f}" if single else f"{share:.0%}", gene=(share, strength))
        for mean, share, strength in each
    ]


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
        dots, ticks = ([place(column.values[row]) for row in rows] for rows in (examples, judged))
        rows, places = (examples, dots) if of_examples else (judged, ticks)
        known = sorted(each for each in zip(places, rows, strict=True) if not math.isnan(each[0]))
        middle = known[len(known) // 2][1] if known else rows[0]
        made.append(Strip(cards.cell(column, middle) or "missing", dots, ticks))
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
        if shown == self.strips:
            return
        self.strips = shown
        self.setAccessibleDescription(", ".join(strip.text for strip in shown))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() / max(len(self.strips), 1)
        marked = any(strip.dots or strip.ticks for strip in self.strips)
        metrics = self.fontMetrics()
        drawn = marked and self.height() >= metrics.height() + STRIP  # Or they would be cut.
        room = self.height() - STRIP * drawn
        most = min(max(room // metrics.height(), 1), MOST_LINES)
        texts = [wrapped(strip.text, self.font(), int(width) - 4, most) for strip in self.strips]
        foot = (room + max(map(len, texts), default=0) * metrics.height()) / 2
        colours, areas = (
            theme.colours(),
            [QRectF(k * width, 0, width, foot) for k in range(len(texts))],
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            plain = []
            for strip, lines, area in zip(self.strips, texts, areas, strict=True):
                if strip.gene:
                    self._paint_dot(painter, *strip.gene, area.center().x())
                    continue
                painter.setPen(QColor(colours.text if marked else colours.muted))
                painter.drawText(area, FOOT, "\n".join(lines))
                plain.append((strip, area.left() + 9))
            if drawn:
                self._paint_marks(painter, plain, width - 18, foot + STRIP / 2)

    def _paint_dot(self, painter: QPainter, share: float, strength: float, x: float) -> None:
        ink = QColor(self.colour or theme.colours().text)
        painter.setPen(QPen(ink if share else QColor(theme.colours().faint), 0.8))
        ink.setAlphaF(strength**2)
        painter.setBrush(ink)
        radius = max(min(self.height() / 2 - 2, LARGEST_DOT) * math.sqrt(share), 1)
        painter.drawEllipse(QPointF(x, self.height() / 2), radius, radius)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent) and self.strips
        ):  # A dot has no words, and long ones are cut.
            at = min(event.x() * len(self.strips) // self.width(), len(self.strips) - 1)
            QToolTip.showText(event.globalPos(), as_tip(self.strips[at].text), self)
            return True
        return super().event(event)

    def _paint_marks(
        self, painter: QPainter, placed: list[tuple[Strip, float]], width: float, level: float
    ) -> None:
        """Each strip comes with its left end. Marks of one sort go at once, which is quicker."""
        colours = theme.colours()
        dots = [left + x * width for strip, left in placed for x in strip.dots if not math.isnan(x)]
        ticks = [
            left + x * width for strip, left in placed for x in strip.ticks if not math.isnan(x)
        ]
        painter.setPen(QPen(QColor(colours.line), 2))
        painter.drawLines([QLineF(left, level, left + width, level) for _, left in placed])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.colour or colours.text))
        for x in dots:
            painter.drawEllipse(QPointF(x, level), 3.5, 3.5)
        painter.setPen(QPen(QColor(colours.text), 1.5))
        painter.drawLines([QLineF(x, level - 5, x, level + 5) for x in ticks])


class Headings(Strips):
    def __init__(self, lines: int = 2) -> None:
        super().__init__()
        self.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + 2)

    def show_names(self, names: Sequence[str]) -> None:
        self.show_strips([Strip(name.replace("_", "_\N{ZERO WIDTH SPACE}")) for name in names])
