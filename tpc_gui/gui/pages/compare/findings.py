"""What a comparison found: the verdict, a chart and the table."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from tpc_gui.analysis.compare import charts, words
from tpc_gui.analysis.compare.summary import Comparison
from tpc_gui.gui.operations.files import Files
from tpc_gui.gui.pages.compare.entry_table import EntryTable
from tpc_gui.gui.widgets.basics import Choice, button, card, column, label, row
from tpc_gui.gui.widgets.curve_chart import CurveChart
from tpc_gui.storage.exports.comparison import FILES, export_comparison


class Findings(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        self.comparison: Comparison | None = None
        self.verdict = label(look="heading", wrap=True)
        self.grounds = label(look="muted", wrap=True)
        self.measure = Choice("Score", "What the chart shows.", {}, lambda _: self._draw())
        self.axis = Choice("Against", "What runs along the chart.", {}, lambda _: self._draw())
        for choice in (self.measure, self.axis):
            choice.setMinimumContentsLength(14)
            choice.setMinimumWidth(110)
        self.chart = CurveChart()
        self._some = label(look="muted", wrap=True)
        self.table = EntryTable()
        # They share the height that there is, and the page scrolls only below these.
        for view in (self.chart.chart, self.table):
            view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.chart.setMinimumHeight(200)
        self.table.setMinimumHeight(130)
        self.table.chosen.connect(self._draw)
        save = files.plot_button(self.chart, self.chart.plot)
        tip = f"Write {' and '.join(FILES)} to a folder"
        export = button("Export runs…", tip, self._export)
        account = row((column(self.verdict, self.grounds, spacing=2), 1), column(export, None))
        bar = row(self.measure, label("against", "muted"), self.axis, None, save, spacing=6)
        plot = card(bar, (self.chart, 1), self._some, margin=10)
        self.setLayout(column(account, (plot, 3), (card(self.table, margin=4), 2), spacing=10))

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = None  # The table's selection would have it drawn too early.
        self.verdict.setText(words.verdict(comparison))
        self.grounds.setText(words.grounds(comparison))
        self.measure.offer({measure: words.MEASURES[measure] for measure in comparison.measures})
        self.axis.offer({axis: charts.AXES[axis] for axis in charts.axes(comparison)})
        self.table.show_comparison(comparison)
        self.comparison = comparison
        self._draw()

    def _draw(self) -> None:
        if comparison := self.comparison:
            focus = self.table.setting or comparison.entries[0].setting
            curve, hidden = charts.chart(comparison, self.axis.value, self.measure.value, focus)
            self.chart.show_curve(curve)
            self._some.setText(f"{hidden:,} more are not drawn. Select a setting to see its line.")
            self._some.setVisible(bool(hidden))

    def _export(self) -> None:
        if comparison := self.comparison:
            self._files.exporter.to_folder(
                FILES, lambda _, folder, p: export_comparison(comparison, folder, p)
            )
