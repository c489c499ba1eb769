"""The chart of the eigenvalues."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from matplotlib.ticker import MaxNLocator
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from tpc_gui.gui.theme import ACCENT, AXIS, SECOND
from tpc_gui.gui.widgets.chart import Chart


class SpectrumChart(Chart):
    """The eigenvalues, the gap after each, and a line at s that can be dragged or clicked to."""

    s_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("Eigenvalues", "Drag the line, or click, to choose s. Scroll to zoom.")
        self.name_axes("Pattern (eigenvector), strongest first", "Strength (eigenvalue)")
        self.setMouseEnabled(True, False)
        self.getViewBox().setAutoVisible(y=True)
        self._values = np.empty(0)
        self._s = 0
        self._towering = False
        shade = QColor(ACCENT)
        shade.setAlpha(24)
        self._used = pg.LinearRegionItem(movable=False, brush=shade, pen=pg.mkPen(None))
        self._gaps = pg.BarGraphItem(x=[], height=[], width=0.7, pen=pg.mkPen(None))
        self._dots = pg.ScatterPlotItem(size=7, pen=None, antialias=True)
        self.line = pg.InfiniteLine(
            movable=True,
            pen=pg.mkPen(ACCENT, width=3),
            hoverPen=pg.mkPen(ACCENT, width=5),
            label="",
            labelOpts={"position": 0.96, "color": ACCENT, "anchors": [(-0.1, 0.5), (1.1, 0.5)]},
        )
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.addItem(self._used, ignoreBounds=True)
        self.addItem(self._gaps)
        self.addItem(self._dots)
        self.addItem(self.line, ignoreBounds=True)
        self.line.sigDragged.connect(self._dragged)
        self.line.sigPositionChangeFinished.connect(self._snap)
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_spectrum(self, values: np.ndarray, notable: Sequence[int]) -> None:
        self._towering = len(values) > 2 and values[0] - values[1] > 2 * np.ptp(values[1:]) > 0
        if self._towering:  # Drawn to scale, the first would flatten all the others.
            values = np.minimum(values, values[1] + 0.15 * np.ptp(values[1:]))
        self._values, self._s = values, 0
        for item in (self._used, self._gaps, self._dots, self.line):
            item.show()
        drops = np.append(-np.diff(values), 0)
        span = float(np.ptp(values)) or 1.0
        marked = np.isin(np.arange(1, len(values) + 1), notable)
        faint = QColor(AXIS)
        faint.setAlpha(110)
        brushes = (pg.mkBrush(faint), pg.mkBrush(SECOND))
        # The gaps stand on a floor below the eigenvalues, enlarged so that they can be compared.
        self._gaps.setOpts(
            x=np.arange(len(values)) + 1.5,
            y0=values.min() - 0.27 * span,
            height=0.22 * span * drops / (drops.max() or 1),
            brushes=[brushes[int(mark)] for mark in marked],
        )
        self.getAxis("left").setTicks([_ticks(values[-1], values[int(self._towering)])])
        self.line.setBounds((1.5, len(values) + 0.5))
        self.setLimits(xMin=0, xMax=len(values) + 1.5, minXRange=min(5, len(values)))
        self.setXRange(0, len(values) + 1.5, padding=0)

    def clear_spectrum(self) -> None:
        self._values = np.empty(0)
        for item in (self._used, self._gaps, self._dots, self.line):
            item.hide()

    def show_s(self, s: int, caption: str) -> None:
        self.line.label.setFormat(caption)
        if s == self._s:
            return
        self._s = s
        used, unused = pg.mkBrush(ACCENT), pg.mkBrush(AXIS)
        places = np.arange(1, len(self._values) + 1)
        self._dots.setData(places, self._values, brush=[used if x <= s else unused for x in places])
        if self._towering:
            self._dots.points()[0].setSymbol("t1")
            self._dots.points()[0].setSize(12)
        self._used.setRegion((0, s + 0.5))
        if not self.line.moving:
            self._snap()

    def _snap(self) -> None:
        self.line.setValue(self._s + 0.5)

    def _dragged(self) -> None:
        self._choose(self.line.value())

    def _clicked(self, event: MouseClickEvent) -> None:
        self._choose(self.getViewBox().mapSceneToView(event.scenePos()).x() + 0.5)

    def _choose(self, x: float) -> None:
        s = int(np.clip(round(x - 0.5), 1, max(len(self._values), 1)))
        if len(self._values) and s != self._s:
            self.s_chosen.emit(s)


def _ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Round values within the eigenvalues' range only: the axis says nothing about the gaps."""
    if high - low <= 1e-9 * abs(high):
        return [(high, f"{high:.4g}")]
    places = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    slack = 0.04 * (high - low)
    return [(x, f"{x:z,.6g}") for x in places if low - slack <= x <= high + slack]
