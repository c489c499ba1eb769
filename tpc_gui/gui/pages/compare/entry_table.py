"""A line for each setting, with the link that adopts it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView

from tpc_gui.analysis.compare import words
from tpc_gui.analysis.compare.grid import Setting
from tpc_gui.analysis.compare.summary import Comparison, Entry
from tpc_gui.analysis.state import Analysis
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.tables import COLOUR, DISPLAY, TIP, Index, Table

ADOPT, STANDING = 0, 3
ADOPT_TIP = "Use this method, kernel, s and m from now on (Enter). Your answers stay."


class _Entries(QAbstractTableModel):
    def __init__(self, parent: Table) -> None:
        super().__init__(parent)
        self.entries: tuple[Entry, ...] = ()
        self.headers: list[str] = []
        self.lines: list[list[str]] = []
        self.analysis: Analysis | None = None

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.lines)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.headers) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return ("", *self.headers)[section] if across and role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, COLOUR, TIP):
            return None
        entry, colours = self.entries[index.row()], theme.colours()
        if index.column() == ADOPT:
            used = self.analysis and entry.setting.is_used_by(self.analysis)
            text, colour = ("In use", colours.muted) if used else ("Adopt", colours.link)
            return {DISPLAY: text, COLOUR: QColor(colour), TIP: ADOPT_TIP}[role]
        if role == COLOUR and index.column() == STANDING:
            return QColor(colours.good if entry.standing == "best" else colours.muted)
        return self.lines[index.row()][index.column() - 1] if role == DISPLAY else None


class EntryTable(Table):
    adopted = Signal(Setting)
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Settings compared")
        self._model = _Entries(self)
        self.setModel(self._model)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(30)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.clicked.connect(self._clicked)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def setting(self) -> Setting | None:
        """That of the selected line."""
        spans = self.selected_spans()
        return self._model.entries[spans[0].start].setting if spans else None

    def show_comparison(self, comparison: Comparison) -> None:
        model, selected = self._model, self.setting
        model.beginResetModel()
        model.entries, (model.headers, model.lines) = comparison.entries, words.table(comparison)
        model.endResetModel()
        settings = [entry.setting for entry in model.entries]
        if selected in settings:
            self.selectRow(settings.index(selected))

    def mark_used(self, analysis: Analysis) -> None:
        self._model.analysis = analysis
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.setting:
            self.adopted.emit(self.setting)
        else:
            super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == ADOPT:
            self.adopted.emit(self._model.entries[index.row()].setting)
