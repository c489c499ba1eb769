"""The columns, each with a type and a role that the user can change."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QMenu

from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.registry import COLUMN_KINDS
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip, explained
from tpc_gui.gui.widgets.tables import COLOUR, DISPLAY, TIP, Index, Table

HEADERS = ("Column", "Type", "Role", "Missing")
TYPE, ROLE = 1, 2
TYPES = {name: name for name in COLUMN_KINDS}
ROLES = {
    "feature": "feature",
    "describing": "describes",
    "id": "id",
    "truth": "true class",
    "ignored": "ignored",
}
MEANINGS = {
    "feature": "used to tell the rows apart",
    "describing": "shown in questions and summaries, but not compared",
    "id": "names each row",
    "truth": "only for simulating and scoring",
    "ignored": "left out, but exported",
}


class ColumnModel(QAbstractTableModel):
    columns: tuple[Column, ...] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADERS)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        column = self.columns[index.row()]
        if role == DISPLAY:
            missing = f"{column.missing:,}" if column.missing else ""
            name = f"{column.name}: {column.wording}" if column.wording else column.name
            cells = (name, f"{column.type} ▾", f"{ROLES[column.role]} ▾", missing)
            return cells[index.column()]
        if role == COLOUR and index.column() == ROLE and column.role != "feature":
            return QColor(theme.AXIS if column.role == "ignored" else theme.colours().link)
        if role == TIP:
            use = f"{column.name}: {MEANINGS[column.role]}. {column.reason}"
            return as_tip("\n".join(filter(None, (use, column.wording, " < ".join(column.steps)))))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return HEADERS[section] if across and role == DISPLAY else None


class ColumnTable(Table):
    """A choice applies to all the selected columns."""

    type_chosen = Signal(list, str)
    role_chosen = Signal(list, str)

    def __init__(self) -> None:
        super().__init__("Columns")
        explained(self, "Columns", "Click a type or a role, or press Enter on it, to change it.")
        self._model = ColumnModel(self)
        self.setModel(self._model)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, widest in enumerate(("category ▾", "true class ▾", "Missing"), 1):
            header.resizeSection(index, self.fontMetrics().horizontalAdvance(widest) + 18)

    def show_columns(self, columns: tuple[Column, ...]) -> None:
        model = self._model
        if len(columns) == len(model.columns):  # No reset, which would lose the user's place.
            model.columns = columns
            self.viewport().update()
            return
        model.beginResetModel()
        model.columns = columns
        model.endResetModel()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.column() not in (TYPE, ROLE) or event.modifiers():
            super().mousePressEvent(event)
            return
        if not any(span.start <= index.row() < span.stop for span in self.selected_spans()):
            self.setCurrentIndex(index)
        self._offer(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._offer(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _offer(self, index: QModelIndex) -> None:
        if index.column() not in (TYPE, ROLE):
            return
        spans = self.selected_spans() or [slice(index.row(), index.row() + 1)]
        names = list({each.name: 0 for span in spans for each in self._model.columns[span]})
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if len(names) > 1:
            menu.addAction(f"For {len(names):,} columns").setEnabled(False)
        roles = {role: f"{name}: {MEANINGS[role]}" for role, name in ROLES.items()}
        options, chosen = (
            (roles, self.role_chosen) if index.column() == ROLE else (TYPES, self.type_chosen)
        )
        for value, text in options.items():
            if len(names) == 1 or value not in ("id", "truth"):
                menu.addAction(text, partial(chosen.emit, names, value))
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
