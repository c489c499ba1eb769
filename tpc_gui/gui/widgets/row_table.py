"""The data's rows as a table, at any length: cells are fetched only when they are looked at."""

import csv
import io
from typing import Any

import numpy as np
import pyarrow as pa
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.clustering import ASIDE
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import count
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.dragging import ROWS, drag
from tpc_gui.gui.widgets.group_list import swatch
from tpc_gui.gui.widgets.tables import (
    ALIGNMENT,
    COLOUR,
    DISPLAY,
    DRAGGABLE,
    ICON,
    TIP,
    Index,
    Table,
)
from tpc_gui.storage.exports.sheets import defused

RESULT_COLUMNS = ("Cluster", "Confidence")
PAGE = 64
FITTED_COLUMNS = 30
MOST_COPIED_CELLS = 100_000
LONGEST_CELL = 300
WIDEST_NAME = 180
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value


class RowModel(QAbstractTableModel):
    """With an outcome, each row starts with its cluster and confidence."""

    def __init__(self) -> None:
        super().__init__()
        self.dataset: Dataset | None = None
        self.order = np.empty(0, np.intp)
        self.outcome: Outcome | None = None
        self.selection: np.ndarray | None = None
        self.headers: list[str] = []
        self._numeric: list[bool] = []
        self._muted: list[bool] = []
        self._pages: dict[tuple[int, int], list[str]] = {}
        self._faint = QColor(theme.AXIS)

    def show_rows(
        self,
        dataset: Dataset,
        order: np.ndarray,
        outcome: Outcome | None = None,
    ) -> None:
        self.beginResetModel()
        self.dataset, self.order, self.outcome = dataset, order, outcome
        lead = RESULT_COLUMNS if outcome else ()
        columns = dataset.columns
        self.headers = [*lead, *(column.name for column in columns)]
        self._numeric = [False, True][: len(lead)] + [kind_of(each).numeric for each in columns]
        self._muted = [False] * len(lead) + [each.role == "ignored" for each in columns]
        self._pages.clear()
        self.endResetModel()

    def cells(self, column: int, rows: np.ndarray) -> list[str]:
        assert self.dataset is not None
        if self.outcome is None:
            return self.dataset.columns[column].cells(rows)
        clustering = self.outcome.clustering
        if column == 0:
            return list(map(self.outcome.groups.name_of, clustering.labels[rows]))
        if column == 1:
            return [
                "" if clustering.labels[row] == ASIDE else f"{clustering.confidence[row]:.0%}"
                for row in rows
            ]
        return self.dataset.columns[column - len(RESULT_COLUMNS)].cells(rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return DRAGGABLE

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self._cell(index)[:LONGEST_CELL].replace("\n", " ")
        if role == ALIGNMENT:
            return RIGHT if self._numeric[index.column()] else LEFT
        if role == COLOUR:
            unselected = self.selection is not None and not self.selection[self.order[index.row()]]
            return self._faint if unselected or self._muted[index.column()] else None
        if role == ICON and self.outcome and index.column() == 0:
            label = self.outcome.clustering.labels[self.order[index.row()]]
            return swatch(self.outcome.groups.colour_of(label))
        if role == TIP:
            return as_tip(self._cell(index)[: 5 * LONGEST_CELL])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == DISPLAY and section < (len(self.headers) if across else len(self.order)):
            return self.headers[section] if across else f"{self.order[section] + 1:,}"
        if role == ALIGNMENT and section < len(self.headers) and across:
            return RIGHT if self._numeric[section] else LEFT
        return None

    def _cell(self, index: Index) -> str:
        page, offset = divmod(index.row(), PAGE)
        key = (page, index.column())
        if key not in self._pages:
            if len(self._pages) > 500:
                self._pages.clear()
            self._pages[key] = self.cells(key[1], self.order[page * PAGE : (page + 1) * PAGE])
        return self._pages[key][offset]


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
        columns = ([name, *model.cells(index, rows)] for index, name in enumerate(model.headers))
        text = io.StringIO()
        lines = zip(*(defused(pa.array(cells)).to_pylist() for cells in columns), strict=True)
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
        QApplication.clipboard().setText(text.getvalue())

    def _fit_columns(self) -> None:
        """From a few rows only: Qt's own fitting would read a thousand rows of each column."""
        self._numbers.longest = f"{self.rows.dataset.n if self.rows.dataset else 0:,}"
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
            titles = RESULT_COLUMNS[0], *(group.title for group in outcome.groups.listed)
            widest = min(max(map(self.fontMetrics().horizontalAdvance, titles)), WIDEST_NAME)
            if widest != self._name_width:
                self._name_width = widest
                self.setColumnWidth(0, widest + 56)  # With the dot and the margins.

    def _lead_with_text(self) -> None:
        """Beside its group, a row's text is what a person judges it by."""
        header, dataset = self.horizontalHeader(), self.rows.dataset
        for index in range(header.count()) if header.sectionsMoved() else ():
            header.moveSection(header.visualIndex(index), index)
        if dataset and self.rows.outcome:
            for text in TEXT.features(dataset)[:1]:
                header.moveSection(len(RESULT_COLUMNS) + dataset.columns.index(text), 1)
