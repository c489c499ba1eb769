"""The rows as a table or a gallery, with sorting and search, and the table of differences."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.search import Found
from tpc_gui.analysis.presentation.sorting import sort_order
from tpc_gui.core.progress import Progress
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.pages.clusters.difference_view import DifferenceView
from tpc_gui.gui.pages.clusters.search_bar import SearchBar
from tpc_gui.gui.widgets.basics import Elided, as_tip, column, label, row, tab_bar
from tpc_gui.gui.widgets.gallery import Gallery
from tpc_gui.gui.widgets.row_model import RESULT_COLUMNS
from tpc_gui.gui.widgets.row_table import RowTable

TABLE, PICTURES, DIFFERENCES = range(3)
NOTHING = "No row matches. Try fewer words, or a star for part of one: *part*"
UNSORTED = -1, Qt.SortOrder.AscendingOrder


class RowOrder(Derived[np.ndarray]):
    title = "Sorting the rows"


class RowBrowser(QWidget):
    view_changed = Signal()
    wanted = Signal()
    """Something elsewhere has asked to see the rows."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.table = RowTable("Rows with their clusters")
        self.gallery = Gallery("Pictures by cluster", self.table.rows, controller)
        self._header = header = self.table.horizontalHeader()
        header.setSortIndicator(*UNSORTED)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self.view_changed)
        self.search = SearchBar(controller, lambda: self._choose(self.table.rows.order))
        self.search.view_changed.connect(self.view_changed)
        self.differences = DifferenceView(controller)
        self.differences.view_changed.connect(self.view_changed)
        self.differences.table.searched.connect(self.look_for)
        self.remark = Elided("muted")
        self.tabs = tab_bar("View of the rows", ("Rows", "Pictures", "Differences"))
        self.tabs.setUsesScrollButtons(False)
        self._views = QStackedWidget()
        for view in (self.table, self.gallery):
            self._views.addWidget(view)
            view.setDragEnabled(True)
            view.chosen.connect(self._choose)
        self._nothing = label(look="muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views.addWidget(self.differences)
        self._views.addWidget(self._nothing)
        self.tabs.currentChanged.connect(self._show_tab)
        self.table.refused.connect(partial(controller.told.emit, "warning"))
        self._raised: np.ndarray | None = None
        self._own: np.ndarray | None = None
        self._found: Found | None = None
        self._form: str | None = None
        self._rows_tab = TABLE
        self.setLayout(
            column(
                row(self.tabs, (self.search, 1), (self.differences.bar, 1)),
                (self._views, 1),
                spacing=4,
            )
        )
        self._show_tab(TABLE)

    def turn_to(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        self.wanted.emit()

    def find_rows(self) -> None:
        self.turn_to(self._rows_tab)
        self.search.field.setFocus()
        self.search.field.selectAll()

    def look_for(self, query: str) -> None:
        self.search.look_for(query)
        self.turn_to(self._rows_tab)

    def look_like_selection(self) -> None:
        if (selection := self._controller.selection) is not None:
            self.search.look_like(np.flatnonzero(selection))
            self.turn_to(self._rows_tab)
            self._controller.select(None)  # Or the rows found would be greyed.

    def refresh(self, outcome: Outcome) -> None:
        controller, dataset = self._controller, outcome.analysis.dataset
        form, pictured = cards.drawn_form(dataset), cards.has_pictures(dataset)
        if form != self._form or self.table.rows.dataset is None:
            self._form = form
            self.tabs.setTabText(PICTURES, "Curves" if form == "curve" else "Pictures")
            self.tabs.setTabVisible(PICTURES, pictured)
            self.tabs.setFixedWidth(self.tabs.sizeHint().width())
            self.tabs.setCurrentIndex(PICTURES if pictured else TABLE)
        # Rows selected elsewhere come to the top; rows selected here stay under the pointer.
        if controller.selection is not self._own or self._own is None:
            if controller.selection is not self._raised:
                self.table.scrollToTop()
                self.gallery.scrollToTop()
            self._raised, self._own = controller.selection, None
        found = self.search.found(dataset)
        most = self.search.most.value() if found and found.cut else None
        if most and found is not self._found:
            self._header.setSortIndicator(*UNSORTED)
        self._found, raised = found, None if most else self._raised
        descending = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        view = (self._header.sortIndicatorSection(), descending, found, most)
        order = controller.results.derive(
            RowOrder(dataset, (outcome, view, _Same(raised))),
            partial(_arranged, outcome, *view, raised),
        )
        self._show(outcome, order)
        settled = self.search.settled and controller.results.current(RowOrder)
        self.search.show_count(len(self.table.rows.order), settled)
        tab, remark = self.tabs.currentIndex(), found.remark if found else ""
        nothing = tab != DIFFERENCES and found is not None and not len(found.rows)
        self._nothing.setText(self.search.problem or NOTHING)
        self._views.setCurrentIndex(self._views.indexOf(self._nothing) if nothing else tab)
        self.remark.setText(self.differences.remark if tab == DIFFERENCES else remark)
        self.remark.setToolTip(as_tip(self.remark.text()))

    def _show(self, outcome: Outcome, order: np.ndarray | None) -> None:
        results, dataset = self._controller.results, outcome.analysis.dataset
        model, found_tree = self.table.rows, results.tree(outcome)
        tree = found_tree if found_tree.divisions and found_tree.groups is outcome.groups else None
        same = order is model.order and outcome is model.outcome and tree is model.tree
        if order is not None and not same:
            model.show_rows(dataset, order, outcome, tree)
        elif order is None and model.dataset not in (None, dataset):
            model.show_rows(dataset, np.empty(0, np.intp), outcome)
        if model.dataset is dataset:
            self.table.show_suggestions(results.suggestions)
            self.table.show_selection(self._controller.selection)
            self.gallery.show_selection(own=self._own is not None)

    def _show_tab(self, tab: int) -> None:
        self._rows_tab = self._rows_tab if tab == DIFFERENCES else tab
        self._views.setCurrentIndex(tab)
        self.search.setVisible(tab != DIFFERENCES)
        self.differences.bar.setVisible(tab == DIFFERENCES)
        self.view_changed.emit()

    def _choose(self, rows: np.ndarray) -> None:
        self._controller.select(rows, self.table.rows.dataset)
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
    found: Found | None,
    most: int | None,
    raised: np.ndarray | None,
    progress: Progress,
) -> np.ndarray:
    """`most` is given if the rows found are ranked."""
    if found and most and section < 0:
        return found.rows[:most]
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
    if found:
        shown = np.zeros(dataset.n, bool)
        shown[found.rows[:most]] = True
        order = order[shown[order]]
    if raised is not None:
        order = np.concatenate([order[raised[order]], order[~raised[order]]])
    return order
