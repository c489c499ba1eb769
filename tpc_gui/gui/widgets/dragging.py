"""Dragging rows or groups onto a group. The drop reads the selection, so no data travels."""

from PySide6.QtCore import QMimeData, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QDrag, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from tpc_gui.gui import theme

ROWS, GROUPS = "application/x-tpc-rows", "application/x-tpc-groups"


def drag(source: QWidget, what: str, caption: str) -> None:
    ratio, metrics = source.devicePixelRatioF(), source.fontMetrics()
    size = QSize(metrics.horizontalAdvance(caption) + 20, metrics.height() + 8)
    tag = QPixmap(size * ratio)
    tag.setDevicePixelRatio(ratio)
    tag.fill(QColor(theme.ACCENT))
    with QPainter(tag) as painter:
        painter.setFont(source.font())
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(QRectF(0, 0, *size.toTuple()), Qt.AlignmentFlag.AlignCenter, caption)
    data = QMimeData()
    data.setData(what, b"1")
    moving = QDrag(source)
    moving.setMimeData(data)
    moving.setPixmap(tag)
    moving.setHotSpot(QPoint(-14, -6))  # Clear of the name that the pointer is on.
    moving.exec(Qt.DropAction.MoveAction)


class RowsHandle(QLabel):
    """Stands for the selected rows, however they were selected, so that they can be dragged."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", "handle")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag this onto a group to move the selected rows there")
        self.setAccessibleName("Selected rows")
        self._pressed = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        distance = (event.position().toPoint() - self._pressed).manhattanLength()
        if event.buttons() and distance >= QApplication.startDragDistance():
            drag(self, ROWS, self.text().removesuffix(" selected"))
