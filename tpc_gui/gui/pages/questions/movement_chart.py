"""How many rows each answer moved."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from tpc_gui.gui.theme import ACCENT
from tpc_gui.gui.widgets.chart import Chart


class MovementChart(Chart):
    def __init__(self) -> None:
        tip = "The share of rows that each answer moved. When it stays near zero, you can stop."
        super().__init__("Rows moved by each answer", tip)
        self._bars = pg.BarGraphItem(x=[], height=[], width=0.8, brush=ACCENT, pen=pg.mkPen(None))
        self.addItem(self._bars)
        self.getAxis("left").setWidth(44)
        self.setFixedHeight(70)

    def show_moves(self, answers: Sequence[int], shares: Sequence[float], last: int) -> None:
        self._bars.setOpts(x=np.array(answers), height=100 * np.array(shares))
        top = next(top for top in (5, 10, 25, 50, 100) if top >= 100 * max(shares, default=0))
        first = max(last - 39, 1)
        self.getAxis("left").setTicks([[(0, "0"), (top, f"{top}%")]])
        self.getAxis("bottom").setTickSpacing(10, 10)
        self.setRange(xRange=(first - 1, first + 41), yRange=(-0.2 * top, 1.3 * top), padding=0)
