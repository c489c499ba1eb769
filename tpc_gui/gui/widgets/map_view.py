"""The rows as dots. Drag to lasso, scroll to zoom, drag with the right button to move."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF

from tpc_gui.analysis.presentation.colouring import Colouring, rgb
from tpc_gui.analysis.presentation.dots import (
    GREYED,
    MOST_DOTS,
    MOST_NAMES,
    NAME_LENGTH,
    SOLID,
    dot_radius,
)
from tpc_gui.analysis.presentation.map_names import Box, MapName
from tpc_gui.core.parallel import slices
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.map_labels import write_labels
from tpc_gui.gui.widgets.raster import Raster
from tpc_gui.palette import NEUTRAL

MOST_ZOOM = 10_000
LASSO_CELLS = 2048
LASSO_ROWS = 50_000
REACH = 8
"""Pixels within which the pointer is on a dot."""
TIP = "Drag to select rows, scroll to zoom, right-drag to move, double-click to see all."


class MapView(Raster):
    selected = Signal(object)
    """Row positions or a mask, or None."""

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__("Map of the rows", TIP)
        self._describe = describe
        self.points: np.ndarray | None = None
        self.colouring: Colouring | None = None
        self._selection: np.ndarray | None = None
        self._x = self._y = np.empty(0, np.float32)
        self._every = self._drawn = np.empty(0, np.intp)
        self.name_of: Callable[[int], str] | None = None
        self.label: Callable[..., list[MapName]] | None = None
        """Gives the groups' names, for the points, the rows in sight and the selection."""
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
            shown = np.empty((0, 2), np.float32) if points is None else points
            self._x, self._y = shown[:, 0].copy(), -shown[:, 1]
            self._every = np.arange(len(shown), dtype=np.int32)
            self._drawn, self._labels = self._drawn[:0], []
            if points is not None:
                x, y = float(self._x.min()), float(self._y.min())
                width, height = float(self._x.max()) - x, float(self._y.max()) - y
                pad = 0.01 * max(width, height) or 1
                self.set_extent(
                    QRectF(x, y, width, height).adjusted(-pad, -pad, pad, pad), MOST_ZOOM
                )
        self.points, self.colouring, self._selection = points, colouring, selection
        self.redraw()

    def dot(self, row: int) -> QPointF:
        return self.to_screen(float(self._x[row]), float(self._y[row]))

    def mark(self, pair: tuple[int, ...]) -> None:
        if pair != self._pair:
            self._pair = pair
            self.update()

    def draw(self) -> tuple[np.ndarray, QRectF]:
        seen, ratio = self.seen, self.devicePixelRatioF()
        width, height = (max(1, round(side * ratio)) for side in (self.width(), self.height()))
        rows = self._every if seen.contains(self._whole) else self._within(seen)
        self._labels = self.label(self.points, rows, self._selection) if self.label else []
        layers = [(rows, False)]
        if self._selection is not None and self.points is not None:
            chosen = self._selection[rows]
            layers = [(rows[~chosen], True), (rows[chosen], False)]
        radius = ratio * dot_radius(self.width() * self.height(), len(rows))
        canvas = _Canvas(width, height, radius)
        drawn = []
        for layer, greyed in layers:
            layer = _thinned(layer, MOST_DOTS // len(layers))
            plain = greyed or self.colouring is None
            colours = rgb([NEUTRAL]) if plain or not self.colouring else self.colouring.of(layer)
            x = (self._x[layer] - seen.left()) * (width / seen.width())
            y = (self._y[layer] - seen.top()) * (height / seen.height())
            canvas.stamp(x, y, colours, GREYED if greyed else SOLID)
            drawn.append(layer)
        self._drawn = np.concatenate(drawn)
        return canvas.pixels, seen

    def decorate(self, painter: QPainter) -> None:
        colours = theme.colours()
        self.written = write_labels(painter, self, self._labels, self.colouring)
        if self.name_of and len(self._drawn) <= MOST_NAMES:
            self._write_names(painter, self.name_of)
        if len(self._lasso) > 1:
            fill = QColor(theme.ACCENT)
            fill.setAlpha(35)
            painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
            painter.setBrush(fill)
            painter.drawPolygon(QPolygonF(self._lasso))
        if self._pair and max(self._pair) < len(self._x):
            ends = [self.dot(row) for row in self._pair]
            painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DashLine))
            painter.drawLine(ends[0], ends[-1])
            for end, filled in zip(ends, (True, False), strict=False):
                painter.setPen(QPen(QColor(colours.text), 2))
                painter.setBrush(QColor(colours.text if filled else colours.card))
                painter.drawEllipse(end, 5, 5)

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

    def _within(self, area: QRectF) -> np.ndarray:
        return np.flatnonzero(_in_area(self._x, self._y, area))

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
        cells, inside = np.frombuffer(mask.constBits(), np.uint8), _in_area(self._x, self._y, area)
        for part in slices(len(inside), LASSO_ROWS):  # Small pieces stay in the processor's cache.
            x = ((self._x[part] - area.left()) * across).clip(0, LASSO_CELLS).astype(np.int32)
            y = ((self._y[part] - area.top()) * down).clip(0, LASSO_CELLS).astype(np.int32)
            inside[part] &= cells.take(y * LASSO_CELLS + x, mode="clip") > 0
        return np.flatnonzero(inside)

    def _row_at(self, place: QPointF) -> int | None:
        rows = self._drawn
        if not len(rows):
            return None
        distances = np.hypot(self._x[rows] - place.x(), self._y[rows] - place.y())
        return int(rows[distances.argmin()]) if distances.min() <= REACH / self.pitch else None


def _in_area(x: np.ndarray, y: np.ndarray, area: QRectF) -> np.ndarray:
    return (x >= area.left()) & (x < area.right()) & (y >= area.top()) & (y < area.bottom())


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """In random order, or a file sorted by class would always have one class on top."""
    random = np.random.default_rng(0)
    return random.permutation(rows) if len(rows) <= most else random.choice(rows, most)


class _Canvas:
    """Dots written straight into an array: a graphics item for each would take seconds."""

    def __init__(self, width: int, height: int, radius: float) -> None:
        self._margin = margin = int(radius) + 2
        self._padded = np.zeros((height + 2 * margin, width + 2 * margin, 4), np.uint8)
        down, across = np.mgrid[1 - margin : margin, 1 - margin : margin].reshape(2, -1)
        self._offsets = down * self._padded.shape[1] + across
        self._cover = np.clip(radius + 0.5 - np.hypot(down, across), 0, 1)
        self.pixels = self._padded[margin:-margin, margin:-margin]

    def stamp(self, x: np.ndarray, y: np.ndarray, colours: np.ndarray, opacity: int) -> None:
        height, width, _ = self.pixels.shape
        x, y = x.clip(0, width - 1).astype(np.intp), y.clip(0, height - 1).astype(np.intp)
        centres = (y + self._margin) * self._padded.shape[1] + x + self._margin
        packed = colours.astype("<u4") @ np.array([1, 1 << 8, 1 << 16], "<u4")
        flat = self._padded.view("<u4").reshape(-1)
        # Soft rims first, so that they never cut holes in other dots.
        for part in ((self._cover > 0.1) & (self._cover < 0.7), self._cover >= 0.7):
            alpha = (self._cover[part] * opacity).astype("<u4") << 24
            flat[centres[:, None] + self._offsets[part]] = packed[:, None] | alpha
