"""For each group: its share of the data, and how many of its rows belong there."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tpc_gui.analysis.accuracy.shares import Shares
from tpc_gui.analysis.accuracy.words import GROUP_COLUMNS, group_cells
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.group_list import RIGHT, Names, write_name

LINE, MOST_LINES, WIDEST = 26, 30, 1_060


def group_table(groups: Groups, shares: Shares, names: Suggestions) -> QTreeWidget:
    table = QTreeWidget()
    table.setRootIsDecorated(False)
    table.setMaximumWidth(WIDEST)  # Or a name lies far from its figures.
    table.setUniformRowHeights(True)
    table.setAccessibleName("Figures for each group")
    table.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
    table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    table.setStyleSheet(f"QTreeView::item {{ height: {LINE}px; }}")
    table.setItemDelegateForColumn(0, Names(table))
    table.setHeaderLabels(["Group", *GROUP_COLUMNS])
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.header().setMinimumSectionSize(130)
    lines = [table.headerItem()]
    for cluster in groups.order:
        group = groups.clusters[cluster]
        lines.append(QTreeWidgetItem(table, ["", *group_cells(group, shares.groups[cluster])]))
        write_name(lines[-1], group, names)
    for place, meaning in enumerate(GROUP_COLUMNS.values(), 1):
        lines[0].setToolTip(place, as_tip(meaning))
        for line in lines:
            line.setTextAlignment(place, RIGHT)
    shown = min(len(groups.clusters), MOST_LINES)
    if shown == len(groups.clusters):
        table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    table.ensurePolished()
    table.setFixedHeight(table.header().sizeHint().height() + shown * table.sizeHintForRow(0) + 14)
    return table
