"""A `PatternView` on screen. A click or an arrow key selects; only the line sets s."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.diagnostics.pattern_view import (
    ACROSS,
    BAR_WIDTH,
    SHADE_OPACITY,
    WEIGHT,
    WEIGHTS,
    PatternView,
)
from tpc_gui.gui.theme import ACCENT, AXIS, SECOND
from tpc_gui.gui.widgets.basics import column, explained, label
from tpc_gui.gui.widgets.chart import Chart

TIP = (
    "Click a pattern, or press Left and Right, to colour the map by it. Drag the line to set s. "
    "Scroll to zoom."
)
AXIS_WIDTH = 64


class PatternChart(QWidget):
    s_chosen = Signal(int)
    selected = Signal(object)
    """An eigenvector's number, or None."""

    def __init__(self) -> None:
        super().__init__()
        explained(self, "Patterns", TIP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.view: PatternView | None = None
        self.top, self.bottom = Chart("Eigenvalues", TIP), Chart("Weights", TIP)
        self.top.box.setMouseEnabled(True, False)
        self.top.x_axis.setStyle(showValues=False)
        self.bottom.name_axes(ACROSS, WEIGHT)
        self.bottom.box.setYRange(*WEIGHTS[:2], padding=0)
        self.bottom.y_axis.setTicks([list(WEIGHTS.ticks.items())])
        self.bottom.setMinimumHeight(92)
        for chart in (self.top, self.bottom):
            chart.y_axis.setWidth(AXIS_WIDTH)
            chart.grid.setContentsMargins(1, 1, 12, 1)  # For the last tick's number.
            chart.scene().sigMouseClicked.connect(partial(self._clicked, chart))
        self.line = pg.InfiniteLine(
            movable=True,
            pen=pg.mkPen(ACCENT, width=3),
            hoverPen=pg.mkPen(ACCENT, width=5),
            label="",
            labelOpts={"position": 0.92, "color": ACCENT, "anchors": [(-0.05, 0.5), (1.05, 0.5)]},
        )
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.setZValue(1)
        self.line.sigDragged.connect(self._dragged)
        self.line.sigPositionChangeFinished.connect(self._snap)
        self.top.box.addItem(self.line, ignoreBounds=True)
        self.top.box.sigRangeChangedManually.connect(self._zoomed)
        self._items: list[tuple[Chart, pg.GraphicsObject]] = []
        self._key = label(look="muted")
        self._key.setTextFormat(Qt.TextFormat.RichText)
        self.setLayout(column(self._key, (self.top, 5), (self.bottom, 2), spacing=4))

    def show_view(self, view: PatternView) -> None:
        """The zoom stays as it is, for the same eigenvalues."""
        if self.view and self.view.values is view.values:
            view = replace(view, window=self.view.window)
        self.view, count = view, len(view.values)
        self._key.setText(
            " &nbsp; ".join(
                f'<span style="color: {c}">{s}</span> {words}' for s, c, words in view.key
            )
        )
        self.top.y_axis.setLabel(view.label, color=AXIS)
        self.top.box.setLimits(xMin=0, xMax=count + 1.5, minXRange=min(5, count))
        self.line.setBounds((1.5, count + 0.5))
        self.line.setVisible(view.cut > 0)
        self.line.label.setFormat(view.caption)
        if not self.line.moving:
            self._snap()
        self._draw(view)
        self._frame(view)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.view:
            self.selected.emit(
                min(max((self.view.selected or 0) + step, 0), len(self.view.values)) or None
            )
        else:
            super().keyPressEvent(event)

    def _draw(self, view: PatternView) -> None:
        for chart, item in self._items:
            chart.box.removeItem(item)
        used, unused, shade = pg.mkBrush(ACCENT), pg.mkBrush(AXIS), QColor(ACCENT)
        shade.setAlphaF(SHADE_OPACITY)
        x, brushes = view.numbers, [used if k <= view.used else unused for k in view.numbers]
        bars = partial(pg.BarGraphItem, x=x, width=BAR_WIDTH, pen=pg.mkPen(None))
        if view.carried:
            values = bars(height=view.heights, brushes=brushes)
        else:
            values = pg.ScatterPlotItem(x, view.heights, size=7, pen=None, brush=brushes)
        if view.towering:
            values.points()[0].setSymbol("t1")
            values.points()[0].setSize(12)
        self._items = [(self.top, values), (self.bottom, bars(height=view.weights, brush=used))]
        dotted = pg.mkPen(SECOND, width=1.5, style=Qt.PenStyle.DotLine)
        self._items += [(self.top, pg.InfiniteLine(gap + 0.5, pen=dotted)) for gap in view.gaps]
        for chart in (self.top, self.bottom):
            if view.used:
                region = (0, view.used + 0.5)
                shaded = pg.LinearRegionItem(region, movable=False, brush=shade, pen=pg.mkPen(None))
                self._items.append((chart, shaded))
            if view.selected:
                dashed = pg.mkPen(AXIS, width=1.5, style=Qt.PenStyle.DashLine)
                self._items.append((chart, pg.InfiniteLine(view.selected, pen=dashed)))
        for chart, item in self._items:
            chart.box.addItem(item, ignoreBounds=True)

    def _frame(self, view: PatternView) -> None:
        across, up = view.across, view.up
        for chart in (self.top, self.bottom):
            chart.box.setXRange(*across[:2], padding=0)
            chart.x_axis.setTicks([list(across.ticks.items())])
        self.top.box.setYRange(*up[:2], padding=0)
        self.top.y_axis.setTicks([list(up.ticks.items())])

    def _zoomed(self) -> None:
        if self.view:
            self.view = replace(self.view, window=tuple(self.top.box.viewRange()[0]))
            self._frame(self.view)

    def _snap(self) -> None:
        if self.view:
            self.line.setValue(self.view.cut + 0.5)

    def _dragged(self) -> None:
        if self.view and (s := round(self.line.value() - 0.5)) != self.view.cut:
            self.s_chosen.emit(s)

    def _clicked(self, chart: Chart, event: MouseClickEvent) -> None:
        if self.view and event.button() == Qt.MouseButton.LeftButton:
            x = chart.box.mapSceneToView(event.scenePos()).x()
            number = int(np.clip(round(x), 1, len(self.view.values)))
            self.setFocus()
            self.selected.emit(None if number == self.view.selected else number)
