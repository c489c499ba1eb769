"""Curves on their axes, with the channels one under another."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from tpc_gui.data.kinds.traces import Trace
from tpc_gui.gui import theme

Align = Qt.AlignmentFlag
GAP = 4
FLATTEST, STEEPEST = 3.0, 0.75
LEAST_LANE = 14
"""In pixels. Channels past those that fit are left out."""


class CurveViewer(QWidget):
    share = 3

    def __init__(self, small: bool) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.colour: str | None = None
        self._small = small
        self.setMinimumHeight(24 if small else 60)
        self.setAccessibleName("Curve")

    def show_preview(self, trace: Trace) -> bool:
        self.trace = trace
        self.update()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        if (trace := self.trace) is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            area = QRectF(self.rect()).adjusted(2, 2, -2, -2)
            # A curve is known by its slopes, so no plot is much flatter or steeper than another.
            centre = area.center()
            area.setWidth(min(area.width(), FLATTEST * area.height()))
            area.setHeight(min(area.height(), STEEPEST * area.width()))
            area.moveCenter(centre)
            lanes = min(len(trace.limits), max(int(area.height() // LEAST_LANE) - 1, 1))
            if not self._small:
                area = self._paint_axes(painter, trace, area, lanes)
            for channel in range(lanes):
                self._paint_lines(painter, trace, channel, _lane(area, channel, lanes))

    def _paint_axes(self, painter: QPainter, trace: Trace, area: QRectF, lanes: int) -> QRectF:
        """Returns the room that they leave."""
        colours, metrics = theme.colours(), self.fontMetrics()
        marks = [[f"{value:,.3g}" for value in limits] for limits in trace.limits[:lanes]]
        left = max(metrics.horizontalAdvance(mark) for pair in marks for mark in pair) + 2 * GAP
        plot = area.adjusted(left, 0, 0, -metrics.height())
        foot = QRectF(plot.left(), plot.bottom(), plot.width(), metrics.height())
        hidden = len(trace.limits) - lanes
        painter.setPen(QColor(colours.muted))
        painter.drawText(foot, Align.AlignLeft, trace.layout.label(0))
        painter.drawText(foot, Align.AlignRight, trace.layout.label(-1))
        painter.drawText(foot, Align.AlignHCenter, f"{hidden} more channels" * (hidden > 0))
        for channel, (low, high) in enumerate(marks):
            lane = _lane(plot, channel, lanes)
            side = QRectF(area.left(), lane.top(), left - GAP, lane.height())
            painter.setPen(QColor(colours.line))
            painter.drawPolyline([lane.topLeft(), lane.bottomLeft(), lane.bottomRight()])
            painter.setPen(QColor(colours.muted))
            if lane.height() > 2 * metrics.height():
                painter.drawText(side, Align.AlignRight | Align.AlignTop, high)
                painter.drawText(side, Align.AlignRight | Align.AlignBottom, low)
            painter.drawText(lane, Align.AlignRight, trace.layout.channels[channel])
        return plot

    def _paint_lines(self, painter: QPainter, trace: Trace, channel: int, lane: QRectF) -> None:
        def placed(points: np.ndarray) -> QPolygonF:
            points = points * (lane.width(), lane.height()) + (lane.left(), lane.top())
            return QPolygonF([QPointF(x, y) for x, y in points.tolist()])

        def draw(curve: np.ndarray, pen: QPen) -> None:
            painter.setPen(pen)
            for run in trace.places(curve, channel, width):
                (painter.drawPolyline if len(run) > 1 else painter.drawPoints)(placed(run))

        width, ink = int(lane.width()), QColor(self.colour or theme.ACCENT)
        if trace.band is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), 60))
            painter.drawPolygon(placed(trace.area(channel, width)))
        if trace.others is not None:
            draw(trace.others, QPen(QColor(theme.AXIS), 1, Qt.PenStyle.DashLine))
        for at, curve in reversed(list(enumerate(trace.lines))):
            ink.setAlpha(140 if at else 255)  # The first can be followed through the others.
            draw(curve, QPen(ink, 1 if at else 1.5))


def _lane(area: QRectF, channel: int, lanes: int) -> QRectF:
    height = (area.height() + GAP) / lanes
    return QRectF(area.left(), area.top() + channel * height, area.width(), height - GAP)
