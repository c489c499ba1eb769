"""The groups, each with its colour, name and size, and the rows that are set aside."""

from collections.abc import Mapping
from functools import cache

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from tpc_gui.analysis.document.groups import SET_ASIDE, Group, Groups
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.palette import NEUTRAL

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@cache
def swatch(code: str, locked: bool = False) -> QIcon:
    """A dot, or a padlock."""
    dot = QPixmap(32, 32)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if locked:
            painter.setPen(QPen(QColor(code), 4))
            painter.drawRoundedRect(QRectF(9, 3, 14, 20), 7, 7)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(code))
        if locked:
            painter.drawRoundedRect(QRectF(3, 13, 26, 18), 4, 4)
        else:
            painter.drawEllipse(4, 4, 24, 24)
    icon = QIcon(dot)
    icon.addPixmap(dot, QIcon.Mode.Selected)
    return icon


class GroupList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Groups")
        self.setHeaderHidden(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setStyleSheet("QTreeView::item { height: 24px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setMinimumHeight(60)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.ids: list[int] = []
        """For each line, its group's id, or `NO_GROUP` for the rows that are set aside."""
        self._shown: Groups | None = None

    @property
    def chosen(self) -> list[int]:
        lines = sorted(index.row() for index in self.selectionModel().selectedRows())
        return [self.ids[line] for line in lines]

    def show_hints(self, hints: Mapping[int, str]) -> None:
        """By id, what sets each group apart, for whoever hovers over it."""
        with QSignalBlocker(self):
            for line, id_ in enumerate(self.ids):
                if item := self.topLevelItem(line):
                    item.setToolTip(0, as_tip(hints.get(id_, "")))

    def show_groups(self, groups: Groups | None) -> None:
        """Lines are rewritten in place, so the scroll position and the choice survive."""
        if groups is self._shown:
            return
        lines, chosen, self._shown = list(groups.listed if groups else ()), self.chosen, groups
        if groups and groups.aside:
            lines.append(Group(NO_GROUP, 0, NEUTRAL, groups.aside, SET_ASIDE))
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(lines):
                self.takeTopLevelItem(len(lines))
            self.ids = [group.id for group in lines]
            for line, group in enumerate(lines):
                item = self.topLevelItem(line) or QTreeWidgetItem(self)
                item.setIcon(0, swatch(group.colour, group.locked))
                item.setText(0, group.title)
                spoken = f"{group.title}{', locked' * group.locked}"
                item.setData(0, Qt.ItemDataRole.AccessibleTextRole, spoken)
                item.setText(1, f"{group.size:,}")
                item.setTextAlignment(1, RIGHT)
                item.setSelected(group.id in chosen)
