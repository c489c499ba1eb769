"""The data's rows for a table, at any length: cells are fetched only when they are looked at."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    Qt,
)
from PySide6.QtGui import QColor

from tpc_gui.analysis.document.groups import SET_ASIDE
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.subgroups.tree import Tree
from tpc_gui.core.clustering import ASIDE
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.group_list import name_font, swatch
from tpc_gui.gui.widgets.tables import (
    ALIGNMENT,
    COLOUR,
    DISPLAY,
    DRAGGABLE,
    FONT,
    ICON,
    LEFT,
    RIGHT,
    TIP,
    Index,
)

RESULT_COLUMNS = ("Cluster", "Confidence")
PIN = "★ "
PAGE = 64
LONGEST_CELL = 300


class RowModel(QAbstractTableModel):
    """With an outcome, each row starts with its cluster and confidence."""

    def __init__(self) -> None:
        super().__init__()
        self.dataset: Dataset | None = None
        self.order = np.empty(0, np.intp)
        self.outcome: Outcome | None = None
        self.selection: np.ndarray | None = None
        self.pinned: frozenset[int] = frozenset()
        self.tree: Tree | None = None
        self.suggestions = Suggestions()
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
        tree: Tree | None = None,
    ) -> None:
        self.beginResetModel()
        self.dataset, self.order, self.outcome, self.tree = dataset, order, outcome, tree
        lead = RESULT_COLUMNS if outcome else ()
        columns = dataset.columns
        self.headers = [*lead, *(column.name for column in columns)]
        self._numeric = [False, True][: len(lead)] + [kind_of(each).numeric for each in columns]
        self._muted = [False] * len(lead) + [each.role == "ignored" for each in columns]
        self._pages.clear()
        self.endResetModel()

    def show_suggestions(self, suggestions: Suggestions) -> None:
        self.suggestions = suggestions
        self._pages.clear()

    def cells(self, column: int, rows: np.ndarray, names: Suggestions | None = None) -> list[str]:
        """Without `names` an unnamed group goes by its number, as in an export."""
        assert self.dataset is not None
        if self.outcome is None:
            return self.dataset.columns[column].cells(rows)
        clustering = self.outcome.clustering
        if column == 0:
            names = names or Suggestions()
            captions = [*names.captions(self.outcome.groups), SET_ASIDE]
            titles = [captions[label] for label in clustering.labels[rows]]
            if not (self.tree and self.tree.divisions):
                return titles
            finer = [*(f" › {names.caption(group)}" for group in self.tree.subgroups), ""]
            return [x + finer[at] for x, at in zip(titles, self.tree.labels[rows], strict=True)]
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
        if role == FONT and self.outcome and index.column() == 0:
            shown = self._cell(index).rpartition(" · ")[2]
            return name_font(shown in self.suggestions.by_id.values())
        if role == TIP:
            return as_tip(self._cell(index)[: 5 * LONGEST_CELL])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == DISPLAY and section < (len(self.headers) if across else len(self.order)):
            if across:
                return self.headers[section]
            return PIN * (int(self.order[section]) in self.pinned) + f"{self._place(section) + 1:,}"
        if role == ALIGNMENT and section < len(self.headers) and across:
            return RIGHT if self._numeric[section] else LEFT
        return None

    def _place(self, line: int) -> int:
        """In the whole data, even inside a group."""
        excerpt = self.dataset and self.dataset.excerpt
        return excerpt.rows[self.order[line]] if excerpt else self.order[line]

    def _cell(self, index: Index) -> str:
        page, offset = divmod(index.row(), PAGE)
        key = (page, index.column())
        if key not in self._pages:
            if len(self._pages) > 500:
                self._pages.clear()
            rows = self.order[page * PAGE : (page + 1) * PAGE]
            self._pages[key] = self.cells(key[1], rows, self.suggestions)
        return self._pages[key][offset]
