"""An empty chart in the application's style."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from tpc_gui.gui.theme import AXIS
from tpc_gui.gui.widgets.basics import explained


class Chart(pg.PlotWidget):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__(background=None, enableMenu=False)
        explained(self, name, tip)
        self.setStyleSheet("background: transparent")
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hideButtons()
        # pyqtgraph makes this menu even when it is off, and gives it no parent to delete it.
        self.destroyed.connect(self.getPlotItem().ctrlMenu.deleteLater)
        self.setMouseEnabled(False, False)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(AXIS)
            axis.setTextPen(AXIS)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=4)
            axis.setTickDensity(1.6)

    def name_axes(self, bottom: str, left: str) -> None:
        self.setLabel("bottom", html.escape(bottom), color=AXIS)
        self.setLabel("left", html.escape(left), color=AXIS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()
