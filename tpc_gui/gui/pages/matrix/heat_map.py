"""A matrix of any size, zoomable to single entries."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from tpc_gui.analysis.presentation.colouring import ramp, rgb
from tpc_gui.analysis.presentation.matrices import BAND, GREYED, MatrixView, ink_on
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.raster import Raster, is_click

MOST_CELLS = 900
SHADES = 255
NUMBERED_FROM = 38
"""Pixels an entry, from which its value is written in it."""
TIP = "Scroll to zoom, drag to move, click an entry to see its pair, Shift-drag to select rows."


class HeatMap(Raster):
    picked = Signal(int, int)
    selected = Signal(object)

    def __init__(self, describe: Callable[[int, int, float], str]) -> None:
        super().__init__("Matrix", TIP)
        self._describe = describe
        self.view: MatrixView | None = None
        self._stops: tuple[str, ...] = ()
        self._colours: Sequence[str] = ()
        self._selection: np.ndarray | None = None
        self._numbers: list[tuple[int, int, float, str]] = []
        self._pressed: QPointF | None = None
        self._swept: QPointF | None = None

    def show_matrix(
        self,
        view: MatrixView,
        stops: tuple[str, ...],
        colours: Sequence[str],
        selection: np.ndarray | None,
    ) -> None:
        if view is not self.view or selection is not self._selection or stops != self._stops:
            self.view, self._stops, self._colours = view, stops, colours
            self._selection, self._numbers = selection, []
            size = max(len(view.rows), 1)
            self.set_extent(QRectF(0, 0, size, size), most_zoom=size / 4)
            self.redraw()

    @property
    def window_seen(self) -> tuple[int, int, int, int]:
        """The columns, then the rows, that are in sight."""
        seen, size = self.seen, len(self.view.rows) if self.view else 0
        edges = (
            math.floor(seen.left()),
            math.ceil(seen.right()),
            math.floor(seen.top()),
            math.ceil(seen.bottom()),
        )
        left, right, top, bottom = (min(max(edge, 0), size) for edge in edges)
        return left, right, top, bottom

    def draw(self) -> tuple[np.ndarray, QRectF]:
        left, right, top, bottom = self.window_seen
        view, self._numbers = self.view, []
        if view is None or left == right or top == bottom:
            return np.zeros((1, 1, 4), np.uint8), QRectF()
        i, j = self._sampled(top, bottom), self._sampled(left, right)
        values = view.block(i, j)
        shades = np.nan_to_num(view.share(values) * (SHADES - 1), nan=SHADES).astype(np.uint8)
        table = np.full((SHADES + 1, 4), 255, np.uint8)
        table[:, :3] = np.vstack([ramp(self._stops, SHADES), rgb([theme.colours().line])])
        pixels = table.view(np.uint32)[:, 0].take(shades)[..., None].view(np.uint8)
        if self._selection is not None:
            chosen = self._selection[view.rows[i], None] | self._selection[view.rows[j]]
            pixels[..., 3] = np.where(chosen, np.uint8(255), np.uint8(GREYED))
        if self.pitch >= NUMBERED_FROM:
            known = np.argwhere(~np.isnan(values))
            self._numbers = [
                (int(i[a]), int(j[b]), float(values[a, b]), ink_on(pixels[a, b])) for a, b in known
            ]
        return pixels, QRectF(left, top, right - left, bottom - top)

    def decorate(self, painter: QPainter) -> None:
        if self.view is None:
            return
        frame = QRectF(self.rect())
        origin = self.to_screen(0, 0)
        left, top = max(origin.x() - BAND - 2, 0), max(origin.y() - BAND - 2, 0)
        corners = [self.to_screen(edge, edge) for edge in self.view.bounds.tolist()]
        for start, end, colour in zip(corners, corners[1:], self._colours, strict=False):
            across = QRectF(start.x(), top, end.x() - start.x(), BAND)
            down = QRectF(left, start.y(), BAND, end.y() - start.y())
            for band in (across, down):
                painter.fillRect(band.intersected(frame), QColor(colour))
        for i, j, value, ink in self._numbers:
            cell = QRectF(self.to_screen(j, i), self.to_screen(j + 1, i + 1))
            painter.setPen(QColor(ink))
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{value:z.2f}")
        if self._pressed is not None and self._swept is not None:
            painter.setPen(QPen(QColor(theme.SECOND), 2))
            painter.drawRect(QRectF(self._pressed, self._swept))

    def tip_at(self, place: QPointF) -> str:
        entry = self._entry(place)
        if entry is None or self.view is None:
            return ""
        i, j = np.array(entry)[:, None]
        a, b = self.view.rows[list(entry)].tolist()
        return self._describe(a, b, float(self.view.block(i, j)[0, 0]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._swept = event.position()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._swept is None:
            super().mouseMoveEvent(event)
        else:
            self._swept = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, swept, self._pressed, self._swept = self._pressed, self._swept, None, None
        super().mouseReleaseEvent(event)
        if pressed is None or self.view is None:
            return
        if swept is not None:
            top, bottom = sorted(self.to_data(corner).y() for corner in (pressed, swept))
            self.selected.emit(self.view.rows[max(int(top), 0) : max(math.ceil(bottom), 0)])
            self.update()
            return
        entry = self._entry(self.to_data(pressed))
        if entry and event.button() == Qt.MouseButton.LeftButton and is_click(pressed, event):
            self.picked.emit(*self.view.rows[list(entry)].tolist())

    def _sampled(self, start: int, stop: int) -> np.ndarray:
        """The entry in the middle of each pixel, or every entry if there is room."""
        pixels = math.ceil((stop - start) * self.pitch * self.devicePixelRatioF())
        count = min(stop - start, pixels, MOST_CELLS)
        return start + ((np.arange(count) + 0.5) * ((stop - start) / count)).astype(np.intp)

    def _entry(self, place: QPointF) -> tuple[int, int] | None:
        size = len(self.view.rows) if self.view else 0
        inside = 0 <= place.x() < size and 0 <= place.y() < size
        return (int(place.y()), int(place.x())) if inside else None
