"""A picture, as large as there is room for."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tpc_gui.gui.widgets.raster import to_image

MOST_ENLARGED = 28
"""Beyond this, a picture of a few pixels gets harder to read."""


class PictureViewer(QWidget):
    share = 3

    def __init__(self, small: bool) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setMinimumHeight(24 if small else 60)
        self.setAccessibleName("Picture")

    def show_preview(self, pixels: np.ndarray | None) -> bool:
        self.image = None if pixels is None else to_image(pixels)
        self.update()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is None:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No picture to show")
                return
            area = QRect()
            room = self.size().boundedTo(self.image.size() * MOST_ENLARGED)
            area.setSize(self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(self.rect().center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)
