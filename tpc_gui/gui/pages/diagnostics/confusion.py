"""True classes against clusters, as a shaded table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QItemDelegate, QTableView

from tpc_gui.analysis.presentation.confusion import diagonal_order, tints
from tpc_gui.data.wording import shortened
from tpc_gui.gui.theme import ACCENT
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.tables import ALIGNMENT, DISPLAY, TIP, Index, Table

BACKGROUND = Qt.ItemDataRole.BackgroundRole.value
LONGEST_NAME = 24


class ConfusionModel(QAbstractTableModel):
    def __init__(self, counts: np.ndarray, classes: Sequence[str], clusters: Sequence[str]) -> None:
        super().__init__()
        order = diagonal_order(counts)
        self._counts = counts[:, order]
        self._tints = tints(self._counts)
        self._names = {
            Qt.Orientation.Vertical: classes,
            Qt.Orientation.Horizontal: [clusters[cluster] for cluster in order],
        }

    def rowCount(self, parent: Index | None = None) -> int:
        return self._counts.shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self._counts.shape[1]

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cell = index.row(), index.column()
        if role == DISPLAY:
            return f"{self._counts[cell]:,}" if self._counts[cell] else ""
        if role == BACKGROUND:
            shade = QColor(ACCENT)
            shade.setAlphaF(float(self._tints[cell]))
            return shade
        return Qt.AlignmentFlag.AlignCenter.value if role == ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        name = self._names[orientation][section]
        return {DISPLAY: shortened(name, LONGEST_NAME), TIP: as_tip(name)}.get(role)


def confusion_table(
    counts: np.ndarray, classes: Sequence[str], clusters: Sequence[str]
) -> QTableView:
    table = Table("True classes against clusters")
    model = ConfusionModel(counts, classes, clusters)
    model.setParent(table)
    table.setModel(model)
    table.setItemDelegate(QItemDelegate(table))  # The styled one ignores a cell's background.
    table.setSelectionMode(QTableView.SelectionMode.NoSelection)
    table.horizontalHeader().setDefaultSectionSize(84)
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    table.verticalHeader().setDefaultSectionSize(28)
    table.setFixedHeight(28 * min(len(counts), 14) + 46)
    return table
