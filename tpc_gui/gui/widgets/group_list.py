"""The groups and subgroups, each with its colour, name and size, and the rows set aside."""

from collections.abc import Mapping, Sequence
from functools import cache

from PySide6.QtCore import QModelIndex, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from tpc_gui.analysis.document.groups import SET_ASIDE, Group, Groups
from tpc_gui.analysis.presentation.descriptions import Description
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.subgroups.tree import Division
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.tables import FONT, Index
from tpc_gui.palette import NEUTRAL

ID = Qt.ItemDataRole.UserRole
LINE_HEIGHT = 24
SUGGESTED = "A suggested name. Rename the group to accept or change it."
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@cache
def swatch(code: str, locked: bool = False, ring: bool = False) -> QIcon:
    """A dot, or a padlock. A ring marks a colour that belongs to another level than the map's."""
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
        elif ring:
            painter.setPen(QPen(QColor(code), 5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(7, 7, 18, 18)
        else:
            painter.drawEllipse(4, 4, 24, 24)
    icon = QIcon(dot)
    icon.addPixmap(dot, QIcon.Mode.Selected)
    return icon


def name_font(suggested: object) -> QFont | None:
    """A suggestion must not pass for a name."""
    font = QFont()
    font.setItalic(True)
    return font if suggested else None


class Names(QStyledItemDelegate):
    """Mutes the suggestions. A colour set on an item would not follow a change of scheme."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.font.italic():
            option.palette.setColor(QPalette.ColorRole.Text, theme.colours().muted)


def write_name(item: QTreeWidgetItem, group: Group, suggestions: Suggestions) -> None:
    item.setIcon(0, swatch(group.colour, group.locked, item.parent() is not None))
    item.setText(0, suggestions.caption(group))
    suggested = suggestions.of(group)
    spoken = group.title + f", perhaps {suggested}" * bool(suggested) + ", locked" * group.locked
    item.setData(0, Qt.ItemDataRole.AccessibleTextRole, spoken)
    item.setData(0, FONT, name_font(suggested))


class GroupList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Groups")
        self.setHeaderHidden(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setStyleSheet(f"QTreeView::item {{ height: {LINE_HEIGHT}px; }}")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setMinimumHeight(60)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setIndentation(16)
        self.setItemDelegateForColumn(0, Names(self))
        self.setExpandsOnDoubleClick(False)
        self._shown: tuple[Groups | None, tuple[Division, ...]] = None, ()
        self._suggestions = Suggestions()
        self._hinted: Mapping[Groups, Sequence[Description]] = {}
        self.lines: list[tuple[Group, QTreeWidgetItem]] = []

    @property
    def chosen(self) -> list[int]:
        """From the top down. `NO_GROUP` stands for the rows that are set aside."""
        return [group.id for group, item in self.lines if item.isSelected()]

    def id_at(self, index: QModelIndex) -> int | None:
        return index.siblingAtColumn(0).data(ID)

    def show_suggestions(self, suggestions: Suggestions) -> None:
        if suggestions != self._suggestions:
            self._suggestions = suggestions
            self._write_names()

    def show_hints(self, described: Mapping[Groups, Sequence[Description]]) -> None:
        """What sets each group apart, for whoever hovers over it."""
        if described == self._hinted:
            return
        self._hinted = described
        hints = {
            group.id: [f"{x.suggestion}\n{SUGGESTED}\n"] * bool(x.suggestion) + list(x.traits)
            for groups, descriptions in described.items()
            for group, x in zip(groups.clusters, descriptions, strict=False)
        }
        with QSignalBlocker(self):
            for group, item in self.lines:
                item.setToolTip(0, as_tip("\n".join(hints.get(group.id, ()))))

    def show_groups(self, groups: Groups | None, divisions: tuple[Division, ...] = ()) -> None:
        """Lines are rewritten in place, so the scroll position and the choice survive."""
        if (groups, divisions) == self._shown:
            return
        lines, chosen = list(groups.listed if groups else ()), self.chosen
        self._shown = groups, divisions
        if groups and groups.aside:
            lines.append(Group(NO_GROUP, 0, NEUTRAL, groups.aside, SET_ASIDE))
        under = {division.parent.id: division.groups.listed for division in divisions}
        with QSignalBlocker(self):
            self.setRootIsDecorated(bool(divisions))
            self.lines = []
            for group, item in _written(self.invisibleRootItem(), lines, chosen):
                unfolding = not item.childCount()
                subgroups = under.get(group.id, ()) if group.divided else ()
                self.lines += [(group, item), *_written(item, subgroups, chosen)]
                item.setExpanded(unfolding or item.isExpanded())
        self._write_names()

    def _write_names(self) -> None:
        with QSignalBlocker(self):
            for group, item in self.lines:
                write_name(item, group, self._suggestions)


def _written(
    parent: QTreeWidgetItem, groups: Sequence[Group], chosen: list[int]
) -> list[tuple[Group, QTreeWidgetItem]]:
    while parent.childCount() > len(groups):
        parent.takeChild(len(groups))
    lines = [(x, parent.child(at) or QTreeWidgetItem(parent)) for at, x in enumerate(groups)]
    for group, item in lines:
        item.setData(0, ID, group.id)
        item.setText(1, f"{group.size:,}")
        item.setTextAlignment(1, RIGHT)
        item.setSelected(group.id in chosen)
    return lines
