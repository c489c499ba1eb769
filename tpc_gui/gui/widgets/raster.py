"""A zoomable view that draws only what is in sight, at the screen's resolution."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from tpc_gui.gui.widgets.basics import as_tip

Key = Qt.Key
PANS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
ZOOMS = {Key.Key_Plus: 0.7, Key.Key_Equal: 0.7, Key.Key_Minus: 1 / 0.7}
REDRAW_MS = 25


def to_image(pixels: np.ndarray) -> QImage:
    """A grey, RGB or RGBA uint8 array as an image that owns its memory."""
    pixels = np.ascontiguousarray(pixels)
    kind = QImage.Format
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    form = {1: kind.Format_Grayscale8, 3: kind.Format_RGB888, 4: kind.Format_RGBA8888}[channels]
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], form).copy()


class Raster(pg.GraphicsView):
    """Subclasses say what to draw, what is under the pointer, and what to paint on top."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.box = pg.ViewBox(enableMenu=False, lockAspect=True)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setStyleSheet("background: transparent")
        self.setMinimumSize(120, 120)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._picture = pg.ImageItem(axisOrder="row-major")
        self.box.addItem(self._picture, ignoreBounds=True)
        self._whole = QRectF(0, 0, 1, 1)
        self._zoomed = False
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.draw)
        self.box.sigRangeChanged.connect(self.draw_soon)
        self.box.sigRangeChangedManually.connect(self._note_zoom)
        self.box.sigResized.connect(self._refit)

    def draw(self) -> None:
        raise NotImplementedError

    def tip_at(self, place: QPointF) -> str:
        raise NotImplementedError

    def decorate(self, painter: QPainter) -> None:
        """Paint over the picture, in the widget's pixels."""

    def draw_soon(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def show_picture(self, pixels: np.ndarray, covering: QRectF) -> None:
        self._picture.setImage(pixels, autoLevels=False, levels=None)
        self._picture.setRect(covering)
        self.viewport().update()

    def set_extent(self, whole: QRectF) -> None:
        if whole != self._whole:
            self._whole = whole
            # Much closer than this, float32 coordinates and Qt's transforms give out.
            size = max(whole.width(), whole.height())
            least, most = min(size * 1e-5, 2), size * 50
            self.box.setLimits(minXRange=least, minYRange=least, maxXRange=most, maxYRange=most)
            self.show_whole()

    def show_whole(self) -> None:
        self._zoomed = False
        self.box.setRange(self._whole, padding=0.03)

    def to_data(self, position: QPointF) -> QPointF:
        return self.box.mapSceneToView(self.mapToScene(position.toPoint()))

    def to_screen(self, x: float, y: float) -> QPointF:
        return self.viewportTransform().map(self.box.mapViewToScene(QPointF(x, y)))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        painter.save()
        painter.setWorldMatrixEnabled(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.decorate(painter)
        painter.restore()

    def viewportEvent(self, event: QEvent) -> bool:
        # The tip follows the pointer at once, so the delayed one must not replace it.
        return isinstance(event, QHelpEvent) or super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        tip = "" if event.buttons() else self.tip_at(self.to_data(event.position()))
        QToolTip.showText(event.globalPosition().toPoint(), as_tip(tip), self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_whole()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, seen = event.key(), self.box.viewRect()
        if key == Key.Key_Home:
            self.show_whole()
        elif key in ZOOMS:
            self._zoomed = True
            self.box.scaleBy((ZOOMS[Key(key)],) * 2)
        elif key in PANS:
            self._zoomed = True
            right, up = PANS[Key(key)]
            up = -up if self.box.yInverted() else up
            self.box.translateBy((right * seen.width() / 8, up * seen.height() / 8))
        else:
            event.ignore()

    def _note_zoom(self) -> None:
        self._zoomed = True

    def _refit(self) -> None:
        if not self._zoomed:
            self.show_whole()
        self.draw_soon()
