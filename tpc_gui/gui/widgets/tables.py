"""What the tables and their models share."""

import csv
import io
from collections.abc import Iterable, Sequence

import pyarrow as pa
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QApplication, QTableView

from tpc_gui.storage.exports.sheets import defused

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Plain integers: views ask for seven roles a cell, and comparing enums is slow.
DISPLAY, ICON, TIP = Role.DisplayRole.value, Role.DecorationRole.value, Role.ToolTipRole.value
COLOUR, ALIGNMENT = Role.ForegroundRole.value, Role.TextAlignmentRole.value
FONT = Role.FontRole.value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
DRAGGABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


def copy_columns(columns: Iterable[Sequence[str]]) -> None:
    """To the clipboard, as a spreadsheet expects them."""
    text = io.StringIO()
    lines = zip(*(defused(pa.array(cells)).to_pylist() for cells in columns), strict=True)
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
    QApplication.clipboard().setText(text.getvalue())


class Table(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def selected_spans(self) -> list[slice]:
        """As ranges, since a list of a million indexes would take seconds to make."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return [slice(span.top(), span.bottom() + 1) for span in spans]
