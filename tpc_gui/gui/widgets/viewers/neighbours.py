"""A node amid its neighbours or, where a drawing would not be legible, their names."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tpc_gui.data.kinds.links import Ego
from tpc_gui.data.wording import count
from tpc_gui.gui import theme

NARROWEST_DRAWING = 220
FEWEST_LINES = 4
"""Of text, that the height must hold for a drawing."""
WIDEST_RING = 130
DOT = 4.5
GAP = 9

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class NeighboursViewer(QWidget):
    share = 3

    def __init__(self, small: bool) -> None:
        super().__init__()
        self.ego: Ego | None = None
        self._small = small
        self.setMinimumHeight(24 if small else 60)

    def show_preview(self, ego: Ego | None) -> bool:
        self.ego = ego
        if ego is not None:
            names = (
                name + figure for name, figure in zip(ego.neighbours, ego.figures, strict=True)
            )
            self.setAccessibleName(f"{ego.name}: {_tally(ego, len(ego.neighbours))}")
            self.setAccessibleDescription(", ".join(names))
        self.update()
        return ego is not None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.ego is None:
            return
        lines = self.height() // self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._small or self.width() < NARROWEST_DRAWING or lines < FEWEST_LINES:
                self._list(painter, self.ego, max(lines, 1))
            else:
                self._draw(painter, self.ego, lines)

    def _list(self, painter: QPainter, ego: Ego, lines: int) -> None:
        """As many whole names as fit. A small card has no title, so its node's name comes first."""
        metrics, colours, width = self.fontMetrics(), theme.colours(), self.width()
        room = lines - self._small
        rows, left = list[str](), len(ego.neighbours) + ego.more
        for name in ego.neighbours:
            if rows and metrics.horizontalAdvance(f"{rows[-1]}, {name} +999") <= width:
                rows[-1] += f", {name}"
            elif len(rows) < room:
                rows.append(name)
            else:
                break
            left -= 1
        ends = [""] * len(rows)
        if rows and left:
            ends[-1] = f" +{left:,}"
        if room and not rows:
            rows, ends = ["No links"], [""]
        box = QRectF(0, 0, width, metrics.height())
        box.moveTop((self.height() - (len(rows) + self._small) * box.height()) / 2)
        if self._small:
            bold = QFont(self.font())
            bold.setWeight(QFont.Weight.DemiBold)
            _write(painter, bold, colours.text, box, ego.name)
            box.translate(0, box.height())
        colour = colours.muted if self._small else colours.text
        for row, end in zip(rows, ends, strict=True):
            _write(painter, self.font(), colour, box, row, end)
            box.translate(0, box.height())

    def _draw(self, painter: QPainter, ego: Ego, lines: int) -> None:
        """The neighbours lie on two arcs, a line of text or more apart, their names outside."""
        colours, line = theme.colours(), self.fontMetrics().height()
        order = _linked_together(ego, min(len(ego.neighbours), 2 * (lines - 1)))
        middle = QPointF(self.width() / 2, (self.height() - line) / 2)
        longest = max(
            (
                self.fontMetrics().horizontalAdvance(ego.neighbours[i] + ego.figures[i])
                for i in order
            ),
            default=0,
        )
        across = min(max(middle.x() - longest - 2 * GAP, self.width() / 8), WIDEST_RING)
        places = _ring(len(order), across, min(middle.y(), WIDEST_RING))
        at = {i: middle + place for i, place in zip(order, places, strict=True)}
        painter.setPen(QPen(QColor(colours.faint), 1))
        for a, b in ego.links:
            if a in at and b in at:
                # Bent inwards, so that it does not run through the dots between its ends.
                path = QPainterPath(at[a])
                path.quadTo((at[a] + at[b]) * 0.3 + middle * 0.4, at[b])
                painter.drawPath(path)
        strongest = max(map(abs, ego.weights), default=1)
        for i, place in at.items():
            thickness = 0.8 + 2.4 * abs(ego.weights[i]) / strongest if ego.weighted else 1.5
            painter.setPen(QPen(QColor(theme.ACCENT), thickness))
            painter.drawLine(middle, place)
        for i, place in at.items():
            _dot(painter, place, DOT, colours.muted)
            right = place.x() > middle.x()
            start, stop = (place.x() + GAP, self.width()) if right else (0, place.x() - GAP)
            box = QRectF(start, place.y() - line / 2, stop - start, line)
            name, figure = ego.neighbours[i], ego.figures[i]
            _write(
                painter, self.font(), colours.text, box, name, figure, _LEFT if right else _RIGHT
            )
        _dot(painter, middle, 2 * DOT, theme.ACCENT)
        foot = QRectF(0, self.height() - line, self.width(), line)
        tally = _tally(ego, len(order))
        _write(painter, self.font(), colours.muted, foot, tally, "", Qt.AlignmentFlag.AlignCenter)


def _tally(ego: Ego, shown: int) -> str:
    total = len(ego.neighbours) + ego.more
    if not ego.network:
        return f"The {shown} most similar"
    return (
        count(total, "link") + (f", {shown} shown" if shown < total else "")
        if total
        else "No links"
    )


def _linked_together(ego: Ego, shown: int) -> list[int]:
    """The first neighbours, each followed by one that it is linked to, so that few links cross."""
    left, order = list(range(shown)), list[int]()
    while left:
        linked = (i for i in left if order and tuple(sorted((order[-1], i))) in ego.links)
        order.append(next(linked, left[0]))
        left.remove(order[-1])
    return order


def _ring(points: int, across: float, up: float) -> list[QPointF]:
    """Down the right of an ellipse and up its left, at even heights."""
    places = []
    for side, size in ((1, math.ceil(points / 2)), (-1, points // 2)):
        for height in ((2 * step + 1) / size - 1 for step in range(size)):
            places.append(QPointF(across * math.sqrt(1 - height**2), up * height) * side)
    return places


def _dot(painter: QPainter, place: QPointF, radius: float, colour: str) -> None:
    painter.setPen(QPen(QColor(theme.colours().card), 1.5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(place, radius, radius)


def _write(
    painter: QPainter,
    font: QFont,
    colour: str,
    box: QRectF,
    text: str,
    end: str = "",
    alignment: Qt.AlignmentFlag = _LEFT,
) -> None:
    """The text is cut short to fit, and its `end` never."""
    metrics = QFontMetrics(font)
    room = int(box.width()) - metrics.horizontalAdvance(end)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        box, alignment, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room) + end
    )
