"""A group as a whole: its curves' mean and band, or its marker genes beside the other cells'."""

from typing import Any

from PySide6.QtWidgets import QWidget

from tpc_gui.data.kinds.genes import PORTRAIT_GENES
from tpc_gui.data.kinds.markers import DotPlot
from tpc_gui.data.kinds.traces import LEGEND, Trace
from tpc_gui.gui.widgets.basics import Elided, column, framed, label, row
from tpc_gui.gui.widgets.strips import Headings, Strips, dots
from tpc_gui.gui.widgets.viewers.curve import CurveViewer

LANE, MOST_LANES = 50, 4
SIDE_WIDTH, GENE_HEIGHT = 48, 22


class GeneLine(QWidget):
    """A line to each gene leaves room for its whole name."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.here, self.rest = Elided(), Strips(), Strips()
        for side in (self.here, self.rest):
            side.setFixedSize(SIDE_WIDTH, GENE_HEIGHT)
        self.setLayout(row((self.name, 1), self.here, self.rest, spacing=0))


class Portrait(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve = CurveViewer(small=False)
        self.curve.setToolTip(LEGEND)
        self.genes = [GeneLine() for _ in range(PORTRAIT_GENES)]
        sides = Headings(lines=1)
        sides.show_names(("Here", "Rest"))
        sides.setFixedWidth(2 * SIDE_WIDTH)
        headings = row(label("Marker gene", "muted"), None, sides)
        self._markers = framed(column(headings, *self.genes, spacing=0))
        self.setLayout(column(self.curve, self._markers))

    def show_portrait(self, portrait: Any, colour: str | None) -> None:
        self.setVisible(portrait is not None)
        self.curve.setVisible(isinstance(portrait, Trace))
        self._markers.setVisible(isinstance(portrait, DotPlot))
        self.curve.colour = colour
        if isinstance(portrait, Trace):
            self.curve.setFixedHeight(LANE * (1 + min(len(portrait.limits), MOST_LANES)))
            self.curve.show_preview(portrait)
        elif isinstance(portrait, DotPlot):
            for at, line in enumerate(self.genes):
                line.setVisible(at < len(portrait.genes))
            genes = portrait.genes, dots(portrait, 0), dots(portrait, 1)
            for line, name, here, rest in zip(self.genes, *genes, strict=False):
                line.name.setText(name)
                line.here.colour = colour
                line.here.show_strips([here])
                line.rest.show_strips([rest])
