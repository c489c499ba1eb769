"""The clustered rows as a table or a gallery, with sorting, search and the shared selection."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QStackedWidget, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.search import search, sort_order
from tpc_gui.core.progress import Progress
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.widgets.basics import button, column, explained, row, tab_bar
from tpc_gui.gui.widgets.gallery import Gallery
from tpc_gui.gui.widgets.row_table import RESULT_COLUMNS, RowTable


class RowOrder(Derived[np.ndarray]):
    title = "Sorting the rows"


class RowBrowser(QWidget):
    view_changed = Signal()

    def __init__(self, controller: Controller, tools: QBoxLayout) -> None:
        super().__init__()
        self._controller = controller
        self.table = RowTable("Rows with their clusters")
        self.gallery = Gallery("Pictures by cluster", self.table.rows, controller)
        self._header = header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self.view_changed)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        explained(self.search, "Search", "Show only the rows in which some cell holds this text.")
        self.search.setFixedWidth(170)
        self.search.textChanged.connect(self.view_changed)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.select_found = button(
            "Select all",
            "Select every row that was found",
            lambda: controller.select(self.table.rows.order),
            "link",
        )
        self.tabs = tab_bar("View of the rows", ("Table", "Pictures"))
        views = QStackedWidget()
        for view in (self.table, self.gallery):
            views.addWidget(view)
            view.setDragEnabled(True)
            view.chosen.connect(self._choose)
        self.tabs.currentChanged.connect(views.setCurrentIndex)
        self.table.refused.connect(partial(controller.told.emit, "warning"))
        self._raised: np.ndarray | None = None
        self._own: np.ndarray | None = None
        self._pictured = False
        self.setLayout(
            column(
                row(self.tabs, self.search, self.select_found, (tools, 1), spacing=4),
                (views, 1),
                spacing=4,
            )
        )

    def refresh(self, outcome: Outcome) -> None:
        controller, dataset = self._controller, outcome.analysis.dataset
        if (
            pictured := cards.has_pictures(dataset)
        ) != self._pictured or self.table.rows.dataset is None:
            self._pictured = pictured
            self.tabs.setVisible(pictured)
            self.tabs.setCurrentIndex(int(pictured))
        # Rows selected elsewhere come to the top; rows selected here stay under the pointer.
        if controller.selection is not self._own or self._own is None:
            self._raised, self._own = controller.selection, None
        descending = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        view = (self._header.sortIndicatorSection(), descending, self.search.text().strip())
        raised = self._raised
        order = controller.results.derive(
            RowOrder(dataset, (outcome, view, _Same(raised))),
            partial(_arranged, outcome, *view, raised),
        )
        model = self.table.rows
        if order is not None and (order is not model.order or outcome is not model.outcome):
            model.show_rows(dataset, order, outcome)
        elif order is None and model.dataset not in (None, dataset):
            model.show_rows(dataset, np.empty(0, np.intp), outcome)
        found = len(model.order) if view[2] and controller.results.current(RowOrder) else 0
        self.select_found.setText(f"Select all {found:,}")
        self.select_found.setAccessibleName(self.select_found.text())
        self.select_found.setVisible(found > 0)
        if model.dataset is dataset:
            self.table.show_selection(controller.selection)
            self.gallery.viewport().update()

    def _choose(self, rows: np.ndarray) -> None:
        self._controller.select(rows)
        self._own = self._controller.selection


class _Same:
    """Compares an array by identity, and keeps it alive so that the identity is not reused."""

    def __init__(self, array: np.ndarray | None) -> None:
        self.array = array

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.array is self.array

    def __hash__(self) -> int:
        return id(self.array)


def _arranged(
    outcome: Outcome,
    section: int,
    descending: bool,
    text: str,
    raised: np.ndarray | None,
    progress: Progress,
) -> np.ndarray:
    dataset, clustering = outcome.analysis.dataset, outcome.clustering
    index = section - len(RESULT_COLUMNS)
    if 0 <= index < len(dataset.columns):
        by = dataset.columns[index]
        order = sort_order(by, progress)
        if descending:  # Missing cells stay last.
            known = dataset.n - by.missing
            order = np.concatenate([order[:known][::-1], order[known:]])
    else:
        key = clustering.confidence
        if section != 1:  # By cluster, and within each the most typical first.
            fit = clustering.factor[np.arange(dataset.n), clustering.labels].clip(0, 1)
            numbers = np.array([*(group.number for group in outcome.groups.clusters), dataset.n])
            key = 2.0 * numbers[clustering.labels] - fit * clustering.confidence
        order = np.argsort(-key if descending and section >= 0 else key, kind="stable")
    if text:
        found = np.zeros(dataset.n, bool)
        found[search(dataset, text, progress)] = True
        order = order[found[order]]
    if raised is not None:
        order = np.concatenate([order[raised[order]], order[~raised[order]]])
    return order
