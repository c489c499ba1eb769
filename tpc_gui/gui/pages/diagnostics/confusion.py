"""True classes against clusters, as a shaded table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QItemDelegate, QTableView

from tpc_gui.gui.theme import ACCENT
from tpc_gui.gui.widgets.tables import ALIGNMENT, DISPLAY, Index, Table

BACKGROUND = Qt.ItemDataRole.BackgroundRole.value
LONGEST_NAME = 24


class ConfusionModel(QAbstractTableModel):
    def __init__(self, counts: np.ndarray, classes: Sequence[str], clusters: Sequence[str]) -> None:
        super().__init__()
        # Each cluster under the class that most of it has, so that a good result is a diagonal.
        order = np.argsort(counts.argmax(axis=0), kind="stable")
        self._counts = counts[:, order]
        self._shares = self._counts / self._counts.sum(axis=1, keepdims=True).clip(min=1)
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
            shade.setAlphaF(0.65 * float(self._shares[cell]) ** 0.6)
            return shade
        return Qt.AlignmentFlag.AlignCenter.value if role == ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return self._names[orientation][section][:LONGEST_NAME] if role == DISPLAY else None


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
    table.verticalHeader().setDefaultSectionSize(28)
    table.setFixedHeight(28 * min(len(counts), 14) + 46)
    return table
