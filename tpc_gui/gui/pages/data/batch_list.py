"""The batches of rows that were added, each with the way to its unfamiliar rows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.state import Analysis
from tpc_gui.data.wording import count, quote
from tpc_gui.gui.operations.adding import Adding
from tpc_gui.gui.widgets.basics import button, column, empty, label, row, show_points


class BatchList(QWidget):
    def __init__(self, adding: Adding) -> None:
        super().__init__()
        self._adding, self._lines = adding, column(spacing=0)
        self.setLayout(self._lines)

    def show_batches(self, analysis: Analysis) -> None:
        """The latest first."""
        batches, additions = analysis.dataset.batches, analysis.log.additions.values()
        empty(self._lines)
        for batch, add in zip(reversed(batches), reversed(additions), strict=False):
            line, rows = label(wrap=True), batch.rows
            text = f"Added {count(len(rows), 'row')} from {quote(batch.name)}"
            show_points(line, [f"{text}, from row {rows.start + 1:,} on."])
            text, tip = f"{len(add.unfamiliar):,} unfamiliar", "Select them on the Clusters page"
            show = button(text, tip, partial(self._adding.show, add), "link")
            show.setEnabled(bool(add.unfamiliar))
            self._lines.addLayout(row((line, 1), show))
        self.setVisible(bool(batches))
