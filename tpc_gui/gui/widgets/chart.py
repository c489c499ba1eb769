"""An empty chart in the application's style."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from tpc_gui.gui.theme import AXIS
from tpc_gui.gui.widgets.basics import explained


class Chart(pg.GraphicsView):
    """A box and two axes. A `PlotWidget` is slower to make, with its hidden menus and axes."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(background=None)
        explained(self, name, tip)
        self.setStyleSheet("background: transparent")
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.y_axis, self.x_axis = (_axis(side, self.box) for side in ("left", "bottom"))
        self.grid = pg.GraphicsLayout()
        self.grid.setContentsMargins(1, 1, 1, 1)
        self.grid.setSpacing(0)
        for part, place in ((self.box, (0, 1)), (self.y_axis, (0, 0)), (self.x_axis, (1, 1))):
            self.grid.addItem(part, *place)
        self.setCentralItem(self.grid)

    def name_axes(self, bottom: str, left: str) -> None:
        self.x_axis.setLabel(html.escape(bottom), color=AXIS)
        self.y_axis.setLabel(html.escape(left), color=AXIS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


def _axis(side: str, box: pg.ViewBox) -> pg.AxisItem:
    axis = pg.AxisItem(side, pen=AXIS, textPen=AXIS, linkView=box)
    axis.enableAutoSIPrefix(False)
    axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=4)
    axis.setTickDensity(1.6)
    axis.setZValue(0.5)
    return axis
