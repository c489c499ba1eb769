"""The data's rows as a table, with their selection."""

import numpy as np
from PySide6.QtCore import (
    QItemSelectionModel,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.subgroups.tree import Tree
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import count
from tpc_gui.gui.widgets.dragging import ROWS, drag
from tpc_gui.gui.widgets.row_model import PIN, RESULT_COLUMNS, RowModel
from tpc_gui.gui.widgets.tables import (
    Table,
    copy_columns,
)

FITTED_COLUMNS = 30
MOST_COPIED_CELLS = 100_000
WIDEST_NAME, NARROWEST_TEXT, WIDEST_TEXT = 180, 300, 640


class Header(QHeaderView):
    """A stock header reads hundreds of sections to size itself, and all selected rows to paint."""

    def __init__(self, orientation: Qt.Orientation, parent: QTableView) -> None:
        super().__init__(orientation, parent)
        self.setSectionsClickable(True)
        self.longest = ""

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.longest) + 18, metrics.height() + 12)

    def setSelectionModel(self, selection: QItemSelectionModel) -> None:
        super().setSelectionModel(QItemSelectionModel(selection.model(), self))


class RowTable(Table):
    chosen = Signal(object)
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._numbers = Header(Qt.Orientation.Vertical, self)
        self._numbers.setDefaultSectionSize(self.verticalHeader().defaultSectionSize())
        self.setVerticalHeader(self._numbers)
        self.setHorizontalHeader(Header(Qt.Orientation.Horizontal, self))
        self.rows = RowModel()
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._fitted: list[str] = []
        self._name_width = 0
        self.rows.modelReset.connect(self._fit_columns)
        self.rows.modelReset.connect(self._fit_names)
        self.selectionModel().selectionChanged.connect(
            lambda: self.chosen.emit(self.selected_rows())
        )

    def selected_rows(self) -> np.ndarray:
        parts = [self.rows.order[span] for span in self.selected_spans()]
        return np.concatenate([np.empty(0, np.intp), *parts])

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag(self, ROWS, count(len(self.selected_rows()), "row"))

    def show_selection(self, selection: np.ndarray | None) -> None:
        if selection is not self.rows.selection:
            self.rows.selection = selection
            self.viewport().update()

    def show_pins(self, pinned: frozenset[int]) -> None:
        if pinned != self.rows.pinned:
            self.rows.pinned = pinned
            self._fit_columns()
            self._numbers.viewport().update()

    def show_suggestions(self, suggestions: Suggestions) -> None:
        if suggestions != self.rows.suggestions:
            self.rows.show_suggestions(suggestions)
            self._fit_names()
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """Put the selected rows on the clipboard, as a spreadsheet expects them."""
        model, rows = self.rows, self.selected_rows()
        if not len(rows) and model.selection is not None:
            rows = model.order[model.selection[model.order]]
        if len(rows) * len(model.headers) > MOST_COPIED_CELLS:
            self.refused.emit(f"At most {MOST_COPIED_CELLS:,} cells can be copied. Export instead.")
            return
        copy_columns([name, *model.cells(at, rows)] for at, name in enumerate(model.headers))

    def _fit_columns(self) -> None:
        """From a few rows only: Qt's own fitting would read a thousand rows of each column."""
        dataset = self.rows.dataset
        self._numbers.longest = (
            PIN * bool(self.rows.pinned) + f"{dataset.whole.n if dataset else 0:,}"
        )
        self.updateGeometries()
        if self._fitted == self.rows.headers:
            return
        self._fitted, width = self.rows.headers, self.fontMetrics().horizontalAdvance
        order = self.rows.order  # Its first rows are all of one group, and much alike.
        rows = np.concatenate([order[:20], order[:: len(order) // 20 + 1]])
        for index, name in enumerate(self.rows.headers[:FITTED_COLUMNS]):
            cells = self.rows.cells(index, rows)
            longest = max([name, *cells], key=len)[: 64 if self.rows.outcome else 90]
            self.setColumnWidth(index, max(width(longest), width(name)) + 34)
        self._name_width = 0
        self._lead_with_text()

    def _fit_names(self) -> None:
        """Only when the widest name changes, so that a width set by hand lasts until then."""
        if outcome := self.rows.outcome:
            lines = (self.rows.tree or Tree(outcome.groups)).outline()
            titles = RESULT_COLUMNS[0], *map(self.rows.suggestions.caption, lines)
            widest = min(max(map(self.fontMetrics().horizontalAdvance, titles)), WIDEST_NAME)
            if widest != self._name_width:
                self._name_width = widest
                self.setColumnWidth(0, widest + 56)  # With the dot and the margins.
                self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_text()

    def _fit_text(self) -> None:
        """A leading text gets the room that the group and its confidence leave."""
        if (text := self.horizontalHeader().logicalIndex(1)) > 1:
            left = self.viewport().width() - self.columnWidth(0) - self.columnWidth(1)
            self.setColumnWidth(text, min(max(left, NARROWEST_TEXT), WIDEST_TEXT))

    def _lead_with_text(self) -> None:
        """Beside its group, a row's text is what a person judges it by."""
        header, dataset = self.horizontalHeader(), self.rows.dataset
        for index in range(header.count()) if header.sectionsMoved() else ():
            header.moveSection(header.visualIndex(index), index)
        if dataset and self.rows.outcome:
            for text in TEXT.features(dataset)[:1]:
                header.moveSection(len(RESULT_COLUMNS) + dataset.columns.index(text), 1)
