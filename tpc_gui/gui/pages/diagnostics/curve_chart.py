"""An error curve."""

import html

import pyqtgraph as pg
from PySide6.QtCore import Qt

from tpc_gui.analysis.diagnostics.curves import Curve
from tpc_gui.gui.theme import ACCENT, AXIS, SECOND
from tpc_gui.gui.widgets.chart import Chart

LINE_COLOURS = (ACCENT, SECOND, "#1fa07a", "#cc79a7")


class CurveChart(Chart):
    def __init__(self, curve: Curve) -> None:
        super().__init__(curve.title, "")
        self.name_axes(curve.x_label, curve.y_label)
        keyed = list(zip(curve.lines, LINE_COLOURS, strict=False))
        key = (f'<span style="color: {code}">● {html.escape(name)}</span>' for name, code in keyed)
        self.setTitle(" &nbsp; ".join(key), size="10pt")
        for name, colour in keyed:
            dots = {"symbol": "o", "symbolSize": 5, "symbolBrush": colour, "symbolPen": None}
            pen = pg.mkPen(colour, width=2)
            self.plot(curve.x, curve.lines[name], pen=pen, antialias=True, **dots)
        if curve.mark is not None:
            self.addLine(x=curve.mark, pen=pg.mkPen(AXIS, style=Qt.PenStyle.DashLine))
        self.setMinimumHeight(200)
