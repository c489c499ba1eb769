"""The rows as dots. Drag to lasso, scroll to zoom, drag with the right button to move."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF

from tpc_gui.analysis.presentation.colouring import Colouring
from tpc_gui.analysis.presentation.dots import MOST_NAMES, NAME_LENGTH
from tpc_gui.analysis.presentation.map_names import Box, MapName
from tpc_gui.core.parallel import slices
from tpc_gui.gui import theme
from tpc_gui.gui.jobs import Job, Task
from tpc_gui.gui.widgets.map_labels import write_labels
from tpc_gui.gui.widgets.map_picture import MapPicture, Namer, Sight, in_area
from tpc_gui.gui.widgets.raster import Raster

MOST_ZOOM = 10_000
LASSO_CELLS = 2048
LASSO_ROWS = 50_000
MARK = 5
REACH = 8
"""Pixels within which the pointer is on a dot."""
TIP = "Drag to select rows, scroll to zoom, right-drag to move, double-click to see all."


class MapDrawing(Task[MapPicture]):
    title = "Drawing the map"
    requested = awaited = False


class MapView(Raster):
    selected = Signal(object)
    """Row positions or a mask, or None."""

    def __init__(
        self, describe: Callable[[int], str], start: Callable[[Job[MapPicture]], None]
    ) -> None:
        super().__init__("Map of the rows", TIP)
        self._describe, self._start = describe, start
        self.points: np.ndarray | None = None
        self.colouring: Colouring | None = None
        self._selection: np.ndarray | None = None
        self._places = np.empty((0, 2), np.float32)
        self._drawn = np.empty(0, np.intp)
        self._job: Job[MapPicture] | None = None
        self.name_of: Callable[[int], str] | None = None
        self.label: Namer | None = None
        self.written: list[tuple[MapName, Box]] = []
        self._labels: list[MapName] = []
        self._pair: tuple[int, ...] = ()
        self._lasso: list[QPointF] = []

    def show_rows(
        self, points: np.ndarray | None, colouring: Colouring | None, selection: np.ndarray | None
    ) -> None:
        if points is self.points and colouring is self.colouring and selection is self._selection:
            return
        if points is not self.points:
            self._places = self._places[:0] if points is None else points
            self._drawn, self._labels = self._drawn[:0], []
            if points is not None:
                (x, width), (low, height) = (_span(points[:, axis]) for axis in (0, 1))
                y = -low - height
                pad = 0.01 * max(width, height) or 1
                self.set_extent(
                    QRectF(x, y, width, height).adjusted(-pad, -pad, pad, pad), MOST_ZOOM
                )
        self.points, self.colouring, self._selection = points, colouring, selection
        self.redraw()

    def dot(self, row: int) -> QPointF:
        x, y = self._places[row].tolist()
        return self.to_screen(x, -y)

    def mark(self, pair: tuple[int, ...]) -> None:
        if pair != self._pair:
            self._pair = pair
            self.update()

    def draw(self) -> None:
        """In a worker, or a large map would hold up an answer."""
        if self._job and not self._job.ended:  # Cancelling it, a drag would never show one.
            self._drawing.start()
            return
        shown = self._places, self.colouring, self._selection, self.label
        sight = Sight(*shown, self.seen, self.width(), self.height(), self.devicePixelRatioF())

        def done(picture: MapPicture) -> None:
            if sight.points is self._places:
                self._drawn, self._labels = picture.rows, picture.names
                self.show_picture(picture.pixels, picture.area)

        self._job = Job(MapDrawing(), sight.picture, done, lambda _: None)
        self._start(self._job)

    def decorate(self, painter: QPainter) -> None:
        colours = theme.colours()
        ends = [self.dot(row) for row in self._pair if row < len(self._places)]
        marks = [Box(end.x() - MARK, end.y() - MARK, 2 * MARK, 2 * MARK) for end in ends]
        self.written = write_labels(painter, self, self._labels, self.colouring, marks)
        if self.name_of and len(self._drawn) <= MOST_NAMES:
            self._write_names(painter, self.name_of)
        if len(self._lasso) > 1:
            fill = QColor(theme.ACCENT)
            fill.setAlpha(35)
            painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
            painter.setBrush(fill)
            painter.drawPolygon(QPolygonF(self._lasso))
        if ends:
            painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(ends[0], ends[-1])
            for end, filled in zip(ends, (True, False), strict=False):
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.setBrush(QColor(colours.text if filled else colours.card))
                painter.drawEllipse(end, MARK, MARK)

    def tip_at(self, place: QPointF) -> str:
        row = self._row_at(place)
        return "" if row is None else self._describe(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [event.position()]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.append(event.position())
            self.update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        lasso, self._lasso = self._lasso, []
        self.update()
        if not lasso:
            return
        if max(QLineF(lasso[0], point).length() for point in lasso) > REACH:
            rows = self._inside(QPolygonF([self.to_data(point) for point in lasso]))
        else:
            row = self._row_at(self.to_data(lasso[0]))
            rows = np.array([] if row is None else [row], np.intp)
        if event.modifiers() and self._selection is not None:
            rows = np.concatenate([rows, np.flatnonzero(self._selection)])
        self.selected.emit(rows)

    def _write_names(self, painter: QPainter, name_of: Callable[[int], str]) -> None:
        """Beside their dots, leaving out those that would cover a dot or another name."""
        painter.setPen(QColor(theme.colours().text))
        around = QPointF(3, 3)
        written = [
            QRectF(dot - around, dot + around) for dot in map(self.dot, self._drawn.tolist())
        ]
        written += [QRectF(*box) for _, box in self.written]
        for row in self._drawn.tolist():
            name = name_of(row)[:NAME_LENGTH]
            size = QRectF(self.fontMetrics().boundingRect(name))
            area = size.translated(self.dot(row) + QPointF(7, 4)).adjusted(0, 0, 2, 0)
            if area.right() < self.width() and not any(map(area.intersects, written)):
                painter.drawText(area, Qt.TextFlag.TextSingleLine, name)
                written.append(area)

    def _inside(self, lasso: QPolygonF) -> np.ndarray:
        """All the rows in the lasso, drawn or not, looked up in a fine mask of it."""
        area = lasso.boundingRect()
        if area.isEmpty():
            return np.empty(0, np.intp)
        across, down = (LASSO_CELLS - 1) / area.width(), (LASSO_CELLS - 1) / area.height()
        mask = QImage(LASSO_CELLS, LASSO_CELLS, QImage.Format.Format_Grayscale8)
        mask.fill(0)
        with QPainter(mask) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            painter.scale(across, down)
            painter.drawPolygon(lasso.translated(-area.topLeft()), Qt.FillRule.WindingFill)
        cells, inside = np.frombuffer(mask.constBits(), np.uint8), in_area(self._places, area)
        for part in slices(len(inside), LASSO_ROWS):  # Small pieces stay in the processor's cache.
            x = (
                ((self._places[part, 0] - area.left()) * across)
                .clip(0, LASSO_CELLS)
                .astype(np.int32)
            )
            y = ((-self._places[part, 1] - area.top()) * down).clip(0, LASSO_CELLS).astype(np.int32)
            inside[part] &= cells.take(y * LASSO_CELLS + x, mode="clip") > 0
        return np.flatnonzero(inside)

    def _row_at(self, place: QPointF) -> int | None:
        rows = self._drawn
        if not len(rows):
            return None
        distances = np.hypot(*(self._places[rows] - (place.x(), -place.y())).T)
        return int(rows[distances.argmin()]) if distances.min() <= REACH / self.pitch else None


def _span(values: np.ndarray) -> tuple[float, float]:
    least = float(values.min())
    return least, float(values.max()) - least
