"""A `Curve` on screen, under its key."""

import html

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.presentation.curve import BAND_OPACITY, SHAPES, Curve, Trace
from tpc_gui.gui.theme import AXIS
from tpc_gui.gui.widgets.basics import column, label
from tpc_gui.gui.widgets.chart import Chart
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.exports.figures.curve import curve_plot

SYMBOLS = dict(zip(SHAPES, ("o", "s", "t1", "d", "t"), strict=True))


class CurveChart(QWidget):
    clicked = Signal(float)
    """The curve's x that is nearest to a click."""

    def __init__(self, curve: Curve | None = None) -> None:
        super().__init__()
        self.curve: Curve | None = None
        self.key = label(look="muted", wrap=True)
        self.key.setTextFormat(Qt.TextFormat.RichText)
        self.chart = Chart("", "")
        self.chart.setMinimumHeight(90)
        self.chart.scene().sigMouseClicked.connect(self._clicked)
        self.chart.box.sigResized.connect(self._fit_ticks)
        self.setLayout(column(self.key, (self.chart, 1), spacing=4))
        self.show_curve(curve)

    def show_curve(self, curve: Curve | None) -> None:
        self.curve, chart = curve, self.chart
        chart.box.clear()
        self.key.clear()
        chart.grid.setVisible(curve is not None)
        if curve is None:
            return
        self.setAccessibleName(curve.title)
        chart.name_axes(curve.x_label, curve.y_label)
        traces, across, up = list(curve.traces()), curve.across, curve.up
        self.key.setText(" &nbsp; ".join(map(_key_entry, traces)))
        chart.x_axis.setTicks([list(across.ticks.items())])
        self._fit_ticks()
        chart.box.setRange(xRange=across[:2], yRange=up[:2], padding=0)
        for y in up.ticks:
            rule = pg.InfiniteLine(y, angle=0, pen=pg.mkPen(_faded(AXIS, BAND_OPACITY)))
            rule.setZValue(-2)
            chart.box.addItem(rule)
        for trace in traces:
            self._draw(trace)
        if curve.mark and np.isfinite(x := float(curve.place(curve.mark.x))):
            anchor = (1, 0) if x > (across.low + across.high) / 2 else (0, 0)
            pen = pg.mkPen(AXIS, style=Qt.PenStyle.DashLine)
            words = pg.TextItem(curve.mark.words, AXIS, anchor=anchor)
            words.setPos(x, up.high)
            chart.box.addItem(pg.InfiniteLine(x, pen=pen))
            chart.box.addItem(words)

    def plot(self) -> Plot | None:
        return curve_plot(self.curve) if self.curve else None

    def _fit_ticks(self) -> None:
        if self.curve:
            room, line = self.chart.box.height(), self.fontMetrics().height()
            self.chart.y_axis.setTicks([list(self.curve.up.fitting(room, line).items())])

    def _draw(self, trace: Trace) -> None:
        add, pen = self.chart.box.addItem, pg.mkPen(trace.colour, width=2)
        for x, low, high in trace.bands:
            if len(x) == 1:
                add(pg.PlotCurveItem(x.repeat(2), np.append(low, high), pen=pen))
            else:
                edges = pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high)
                add(pg.FillBetweenItem(*edges, _faded(trace.colour, BAND_OPACITY)))
        if trace.joined:
            add(pg.PlotCurveItem(trace.x, trace.y, pen=pen, antialias=True, connect="finite"))
        x, y, symbol = trace.x[trace.dotted], trace.y[trace.dotted], SYMBOLS[trace.shape]
        add(pg.ScatterPlotItem(x, y, symbol=symbol, size=7, brush=trace.colour, pen=None))

    def _clicked(self, event: MouseClickEvent) -> None:
        if self.curve and len(self.curve.x) and event.button() == Qt.MouseButton.LeftButton:
            place = self.chart.box.mapSceneToView(event.scenePos()).x()
            self.clicked.emit(self.curve.nearest(place))


def _key_entry(trace: Trace) -> str:
    name = html.escape(trace.name).replace(" ", "&nbsp;")
    return f'<span style="color: {trace.colour}">{trace.shape}</span>&nbsp;{name}'


def _faded(code: str, opacity: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(opacity)
    return colour
