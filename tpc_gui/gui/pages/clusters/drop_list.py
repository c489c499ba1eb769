"""The list of groups, which takes rows and other groups that are dropped on one of them."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QPainter,
    QPaintEvent,
    QPen,
)

from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.wording import count
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.dragging import GROUPS, ROWS, drag
from tpc_gui.gui.widgets.group_list import GroupList


class DropList(GroupList):
    rows_dropped = Signal(object)
    groups_dropped = Signal(object)
    """With the id of the group that they were dropped on."""

    def __init__(self) -> None:
        super().__init__()
        self.setSelectionMode(GroupList.SelectionMode.ExtendedSelection)
        self.setDragDropMode(GroupList.DragDropMode.DragDrop)
        self.setDropIndicatorShown(False)
        self._target: QPersistentModelIndex | None = None

    def startDrag(self, actions: Qt.DropAction) -> None:
        if self.chosen and NO_GROUP not in self.chosen:
            drag(self, GROUPS, f"Merge {count(len(self.chosen), 'group')} into…")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # A drag from another window stands for that window's selection.
        ours = event.source() is not None or not event.spontaneous()
        event.setAccepted(ours and any(map(event.mimeData().hasFormat, (ROWS, GROUPS))))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # It scrolls the list near its ends.
        self._aim(self._line_for(event))
        event.setAccepted(self._target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        line = self._line_for(event)
        self.dragLeaveEvent(QDragLeaveEvent())
        if line is not None:
            dropped = self.rows_dropped if event.mimeData().hasFormat(ROWS) else self.groups_dropped
            dropped.emit(self.id_at(line))
            event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target is not None and (item := self.itemFromIndex(self._target)):
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.ACCENT), 2))
                area = QRectF(self.visualItemRect(item)).adjusted(1, 1, -1, -1)
                painter.drawRoundedRect(area, 4, 4)

    def _line_for(self, event: QDropEvent) -> QModelIndex | None:
        line = self.indexAt(QPoint(self.viewport().width() // 2, int(event.position().y())))
        merging = event.mimeData().hasFormat(GROUPS)
        refused = (None, NO_GROUP, *self.chosen) if merging else (None,)
        return None if self.id_at(line) in refused else line

    def _aim(self, line: QModelIndex | None) -> None:
        self._target = None if line is None else QPersistentModelIndex(line)
        self.viewport().update()
