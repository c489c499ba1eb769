"""A zoomable view that draws only what is in sight, at the screen's resolution."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import as_tip

Key = Qt.Key
PANS = {Key.Key_Left: (1, 0), Key.Key_Right: (-1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
ZOOMS = {Key.Key_Plus: 1.4, Key.Key_Equal: 1.4, Key.Key_Minus: 1 / 1.4}
MARGIN = 12
DRAWING_DELAY_MS = 15


def to_image(pixels: np.ndarray) -> QImage:
    """A grey, RGB or RGBA uint8 array as an image that owns its memory."""
    pixels = np.ascontiguousarray(pixels)
    kind = QImage.Format
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    form = {1: kind.Format_Grayscale8, 3: kind.Format_RGB888, 4: kind.Format_RGBA8888}[channels]
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], form).copy()


def is_click(pressed: QPointF, release: QMouseEvent) -> bool:
    return (release.position() - pressed).manhattanLength() < 4


class Raster(QWidget):
    """Subclasses say what to draw, what is under the pointer, and what to paint on top.

    In the data's coordinates, as on the screen, y grows downwards.
    """

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription(tip)
        self.setMinimumSize(90, 90)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.picture = QImage(), QRectF()
        self._whole = QRectF(0, 0, 1, 1)
        self._centre = self._whole.center()
        self._zoom = self._most_zoom = 1.0
        self._dragged_from: QPointF | None = None
        self._pressed_at = QPointF()
        self._drawing = QTimer(self, singleShot=True, interval=DRAWING_DELAY_MS)
        self._drawing.timeout.connect(self._draw_now)

    def draw(self) -> tuple[np.ndarray, QRectF] | None:
        """Pixels, and the area of the data that they cover. None if they are to come later."""
        raise NotImplementedError

    def tip_at(self, place: QPointF) -> str:
        raise NotImplementedError

    def decorate(self, painter: QPainter) -> None:
        """Paint over the picture, in the widget's pixels."""

    def redraw(self) -> None:
        """In a turn of its own, so that drawing never adds to the stall of showing a page."""
        if not self._drawing.isActive():
            self._drawing.start()
        self.update()

    def _draw_now(self) -> None:
        if self.isVisible() and (drawn := self.draw()):
            self.show_picture(*drawn)

    def show_picture(self, pixels: np.ndarray, area: QRectF) -> None:
        self.picture = to_image(pixels), area
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def set_extent(self, whole: QRectF, most_zoom: float) -> None:
        if whole != self._whole:
            self._whole, self._most_zoom = whole, most_zoom
            self.picture = QImage(), QRectF()
            self.show_whole()

    def show_whole(self) -> None:
        self._centre, self._zoom = self._whole.center(), 1.0
        self.redraw()

    @property
    def pitch(self) -> float:
        """Pixels to a unit of the data."""
        across = (self.width() - 2 * MARGIN) / self._whole.width()
        return self._zoom * min(across, (self.height() - 2 * MARGIN) / self._whole.height())

    @property
    def seen(self) -> QRectF:
        return QRectF(self.to_data(QPointF()), self.to_data(QPointF(self.width(), self.height())))

    def to_data(self, position: QPointF) -> QPointF:
        return self._centre + (position - QRectF(self.rect()).center()) / self.pitch

    def to_screen(self, x: float, y: float) -> QPointF:
        return QRectF(self.rect()).center() + (QPointF(x, y) - self._centre) * self.pitch

    def paintEvent(self, event: QPaintEvent) -> None:
        image, area = self.picture
        corners = (
            self.to_screen(area.left(), area.top()),
            self.to_screen(area.right(), area.bottom()),
        )
        with QPainter(self) as painter:
            painter.drawImage(QRectF(*corners), image)
            if self.hasFocus():
                painter.setPen(theme.ACCENT)
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.decorate(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def event(self, event: QEvent) -> bool:
        # The right button also moves the view, so the menu waits to see whether it was a click.
        if isinstance(event, QContextMenuEvent) and event.reason() == event.Reason.Mouse:
            return True
        # The tip follows the pointer at once, so the delayed one must not replace it.
        return event.type() == QEvent.Type.ToolTip or super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_from is not None:
            self._pan(event.position() - self._dragged_from)
            self._dragged_from = event.position()
        else:
            tip = as_tip(self.tip_at(self.to_data(event.position())))
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = None
        if event.button() == Qt.MouseButton.RightButton and is_click(self._pressed_at, event):
            self.customContextMenuRequested.emit(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_whole()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_at(event.position(), 1.3 ** (event.angleDelta().y() / 120))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Key.Key_Home:
            self.show_whole()
        elif key in ZOOMS:
            self._zoom_at(QRectF(self.rect()).center(), ZOOMS[Key(key)])
        elif key in PANS:
            self._pan(QPointF(*PANS[Key(key)]) * self.height() / 8)
        else:
            event.ignore()

    def _zoom_at(self, position: QPointF, factor: float) -> None:
        place = self.to_data(position)
        self._zoom = max(min(self._zoom * factor, self._most_zoom), 1.0)
        self._pan(position - self.to_screen(place.x(), place.y()))
        if self._zoom == 1:
            self.show_whole()

    def _pan(self, pixels: QPointF) -> None:
        centre, whole = self._centre - pixels / self.pitch, self._whole
        x = min(max(centre.x(), whole.left()), whole.right())
        self._centre = QPointF(x, min(max(centre.y(), whole.top()), whole.bottom()))
        self.redraw()
