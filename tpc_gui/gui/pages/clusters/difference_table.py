"""What sets the chosen group apart, as a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from tpc_gui.analysis.presentation.query import spelled
from tpc_gui.data.kinds.traits import Difference
from tpc_gui.data.wording import shortened
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.row_table import Header
from tpc_gui.gui.widgets.tables import (
    ALIGNMENT,
    COLOUR,
    DISPLAY,
    LEFT,
    RIGHT,
    TIP,
    Index,
    Table,
    copy_columns,
)

COLUMN, WHAT, HERE, THERE, SCORE = range(5)
MEANINGS = (
    "The column of the data.",
    "A word or a value, which a click searches for, or else the column's mean.",
    "In the chosen group: the mean, or the share of the rows that have the word or value.",
    "The same, in the rows that it is compared with.",
    "The gap between the two, over their spread. From about 1, the two sides barely overlap.",
)
KEYS: tuple[Callable[[Difference], Any], ...] = (
    lambda line: line.column.casefold(),
    lambda line: line.what.casefold(),
    lambda line: line.here,
    lambda line: line.there,
    lambda line: line.score,
)
LONGEST = 200
NUMBER_WIDTH = 56


class DifferenceModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Difference] = []
        self.headers = ["Column", "What", "", "", "Difference"]
        self.strongest = 1.0
        self._given: tuple[Difference, ...] = ()
        self._order = -1, Qt.SortOrder.AscendingOrder

    def show_lines(self, lines: tuple[Difference, ...], here: str, there: str) -> None:
        if lines is not self._given or [here, there] != self.headers[HERE:SCORE]:
            self._given, self.headers[HERE:SCORE] = lines, (here, there)
            self.strongest = max([1.0, *(abs(line.score) for line in lines)])
            self.sort(*self._order)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._order, self.lines = (column, order), list(self._given)
        if column >= 0:
            self.lines.sort(key=KEYS[column], reverse=order == Qt.SortOrder.DescendingOrder)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT:
            return RIGHT if index.column() >= HERE else LEFT
        line = self.lines[index.row()]
        if role == DISPLAY:
            return shortened(cells(line)[index.column()], LONGEST)
        if role == COLOUR and index.column() <= WHAT:
            searchable = line.sort != "other"
            if index.column() == WHAT:
                return QColor(theme.colours().link if searchable else theme.colours().muted)
            return QColor(theme.colours().muted) if searchable else None
        if role == TIP and index.column() <= WHAT:
            return as_tip(shortened(cells(line)[index.column()], LONGEST))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        alignment = RIGHT if section >= HERE else LEFT
        tip = as_tip(MEANINGS[section])
        return {DISPLAY: self.headers[section], ALIGNMENT: alignment, TIP: tip}.get(role)


def cells(line: Difference) -> tuple[str, ...]:
    return line.column, line.what, *line.figures, f"{line.score:+.2f}"


class ScoreBars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, DifferenceModel)
        share = model.lines[index.row()].score / model.strongest
        area = QRectF(option.rect).adjusted(16, 7, -NUMBER_WIDTH, -7)
        area.setWidth(max(area.width() * abs(share), 1))
        painter.fillRect(area, QColor(theme.ACCENT if share > 0 else theme.SECOND))


class DifferenceTable(Table):
    searched = Signal(str)

    def __init__(self) -> None:
        super().__init__("What sets the group apart")
        self.lines = DifferenceModel()
        self.lines.setParent(self)
        self.setHorizontalHeader(header := Header(Qt.Orientation.Horizontal, self))
        self.setModel(self.lines)
        self.setItemDelegateForColumn(SCORE, ScoreBars(self))
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.clicked.connect(partial(self._search, WHAT))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            chosen = [line for span in self.selected_spans() for line in self.lines.lines[span]]
            self.copy(chosen)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._search(self.currentIndex().column(), self.currentIndex())
        else:
            super().keyPressEvent(event)

    def copy(self, lines: list[Difference] | None = None) -> None:
        """By default, all of them."""
        copy_columns(zip(self.lines.headers, *map(cells, lines or self.lines.lines), strict=True))

    def _search(self, column: int, index: Index) -> None:
        if index.isValid() and index.column() == column:
            line = self.lines.lines[index.row()]
            if line.sort != "other":
                operator = ":" if line.sort == "word" else "="
                self.searched.emit(spelled(line.column, operator, line.what))
