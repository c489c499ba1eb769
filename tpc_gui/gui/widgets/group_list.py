"""The clusters, each with its colour, name and size."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.palette import colour


@cache
def swatch(code: str) -> QIcon:
    dot = QPixmap(32, 32)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(code))
        painter.drawEllipse(4, 4, 24, 24)
    icon = QIcon(dot)
    icon.addPixmap(dot, QIcon.Mode.Selected)
    return icon


class GroupList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Clusters")
        self.setHeaderHidden(True)
        self.setAllColumnsShowFocus(True)
        self.setStyleSheet("QTreeView::item { height: 24px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setMinimumHeight(60)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def show_hints(self, hints: Sequence[str]) -> None:
        """What sets each cluster apart, for whoever hovers over it."""
        with QSignalBlocker(self):
            for index, hint in enumerate(hints):
                if item := self.topLevelItem(index):
                    item.setToolTip(0, as_tip(hint))

    def show_groups(self, outcome: Outcome | None, names: Sequence[str]) -> None:
        """Lines are rewritten in place, so the scroll position and the choice survive."""
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(names):
                self.takeTopLevelItem(len(names))
            for index, name in enumerate(names):
                assert outcome is not None
                item = self.topLevelItem(index) or QTreeWidgetItem(self)
                item.setIcon(0, swatch(colour(outcome.colours[index])))
                item.setText(0, name)
                item.setText(1, f"{outcome.sizes[index]:,}")
                item.setTextAlignment(
                    1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
