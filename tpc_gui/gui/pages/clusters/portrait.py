"""A group as a whole: its curves' mean and band, or its marker genes beside the other cells'."""

from typing import Any

from PySide6.QtWidgets import QWidget

from tpc_gui.data.kinds.markers import DotPlot
from tpc_gui.data.kinds.traces import LEGEND, Trace
from tpc_gui.gui.widgets.basics import column, framed, label, row
from tpc_gui.gui.widgets.strips import Headings, Strips, dots
from tpc_gui.gui.widgets.viewers.curve import CurveViewer

LANE, MOST_LANES = 50, 4


class Portrait(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve = CurveViewer(small=False)
        self.curve.setToolTip(LEGEND)
        self._headings, self.dots = Headings(lines=1), (Strips(), Strips())
        lines = zip(("", "Here", "Rest"), (self._headings, *self.dots), strict=True)
        sides = [(label(name, "muted"), line) for name, line in lines]
        for name, _ in sides:
            name.setFixedWidth(name.fontMetrics().horizontalAdvance("Here") + 2)
        self._genes = framed(column(*(row(x, (y, 1), spacing=0) for x, y in sides), spacing=0))
        self.setLayout(column(self.curve, self._genes))

    def show_portrait(self, portrait: Any, colour: str | None) -> None:
        self.setVisible(portrait is not None)
        self.curve.setVisible(isinstance(portrait, Trace))
        self._genes.setVisible(isinstance(portrait, DotPlot))
        self.curve.colour = self.dots[0].colour = colour
        if isinstance(portrait, Trace):
            self.curve.setFixedHeight(LANE * (1 + min(len(portrait.limits), MOST_LANES)))
            self.curve.show_preview(portrait)
        elif isinstance(portrait, DotPlot):
            self._headings.show_names(portrait.genes)
            for at, line in enumerate(self.dots):
                line.show_strips(dots(portrait, at))
