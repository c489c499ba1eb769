"""How good the clusters are so far, and whether to go on answering."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame

from tpc_gui.analysis.accuracy.words import percent, span
from tpc_gui.analysis.diagnostics.faults import change_of_mind
from tpc_gui.analysis.diagnostics.finding import REVIEW, Remedy
from tpc_gui.analysis.presentation.curve import BAND_OPACITY, Curve
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data.wording import count
from tpc_gui.gui.theme import ACCENT
from tpc_gui.gui.widgets.basics import button, column, label, row, set_look
from tpc_gui.gui.widgets.chart import Chart
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.exports.figures.curve import curve_plot

TOO_LITTLE = "Too little evidence to say how many rows are rightly placed."
STOP = "You could stop here, or check the result."
UNTESTED = "That holds only if your tags are a fair sample, with no group left out."
CHANCE = "So far that is no better than chance."


class ProgressCard(QFrame):
    def __init__(self, apply: Callable[[Remedy], None]) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.estimate, self.advice = label(look="heading", wrap=True), label(wrap=True)
        self._remedy = REVIEW
        self.remedy = button("", "", lambda: apply(self._remedy))
        self.remedy.hide()
        self.chart = TrailChart()
        parts = self.estimate, self.advice, row(self.remedy, None), self.chart
        self.setLayout(column(*parts, spacing=4, margin=10))

    def show_outcome(self, outcome: Outcome, names: Suggestions, roomy: bool) -> None:
        """Unless it is `roomy`, the chart would squeeze the map and the list of groups."""
        accuracy = outcome.clustering.accuracy
        if accuracy:
            likely = span(accuracy.low, accuracy.high)
            self.estimate.setText(f"About {percent(accuracy.share)} rightly placed ({likely})")
        else:
            self.estimate.setText(TOO_LITTLE)
        set_look(self.estimate, "heading" if accuracy else "muted")
        self.advice.setText(_advice(outcome))
        set_look(self.advice, "crossed" if outcome.conflict else "muted")
        if outcome.conflict:
            finding = change_of_mind(outcome.conflict, outcome.groups)
            self._remedy = finding.remedy or REVIEW
            self.advice.setText(names.within(finding.headline, finding.about))
            self.remedy.setText(self._remedy.title)
            self.remedy.setAccessibleName(self._remedy.title)
        self.advice.setVisible(bool(self.advice.text()))
        self.remedy.setVisible(outcome.conflict is not None)
        curve = outcome.accuracy_curve()
        self.chart.setVisible(bool(curve and accuracy) and roomy and not outcome.conflict)
        if curve:
            self.chart.show_curve(curve)


class TrailChart(Chart):
    def __init__(self) -> None:
        tip = "The estimate and its 95% interval, against the number of answers."
        super().__init__("Rows rightly placed", tip)
        self.curve: Curve | None = None
        shade = QColor(ACCENT)
        shade.setAlphaF(BAND_OPACITY)
        self._low, self._high = pg.PlotCurveItem(), pg.PlotCurveItem()
        self.box.addItem(pg.FillBetweenItem(self._low, self._high, shade))
        self._share = pg.PlotCurveItem(pen=pg.mkPen(ACCENT, width=2))
        self.box.addItem(self._share)
        self.y_axis.setWidth(50)
        self.y_axis.setTicks([[(0, "0%"), (0.5, "50%"), (1, "100%")]])
        self.setFixedHeight(84)

    def show_curve(self, curve: Curve) -> None:
        self.curve = curve
        (share,), ((low, high),) = curve.lines.values(), curve.bands.values()
        for item, line in ((self._low, low), (self._share, share), (self._high, high)):
            item.setData(curve.x, line)
        across = curve.x[0] - 1, max(curve.x[-1], curve.x[0] + 20) + 2
        self.box.setRange(xRange=across, yRange=(min(low.min(), 0.4) - 0.05, 1.22), padding=0)

    def snapshot(self) -> Plot | None:
        return curve_plot(self.curve) if self.curve else None


def _advice(outcome: Outcome) -> str:
    accuracy = outcome.clustering.accuracy
    if accuracy and accuracy.by_chance:
        return CHANCE
    if accuracy and not outcome.analysis.replies:
        return UNTESTED
    if outcome.analysis.log.standing.held or (recent := outcome.recently_moved()) is None:
        return STOP * outcome.may_stop
    last = "answer" if recent[0] == 1 else count(recent[0], "answer")
    return f"The last {last} moved {recent[1]:.0%} of the rows." + f" {STOP}" * outcome.may_stop
