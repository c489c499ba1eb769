"""The groups' names, painted over the map."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from tpc_gui.analysis.presentation.colouring import Colouring
from tpc_gui.analysis.presentation.map_names import OPACITY, Box, MapName, laid_out
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.raster import Raster

SCALE = 0.9


def write_labels(
    painter: QPainter,
    view: Raster,
    names: list[MapName],
    colouring: Colouring | None,
    marks: list[Box],
) -> list[tuple[MapName, Box]]:
    """Returns those that found room."""
    colours, fonts = theme.colours(), (QFont(view.font()), QFont(view.font()))
    for suggested, font in enumerate(fonts):
        font.setItalic(bool(suggested))
        font.setPointSizeF(SCALE * view.fontInfo().pointSizeF())

    def box_of(name: MapName) -> Box:
        centre, metrics = view.to_screen(name.x, -name.y), QFontMetricsF(fonts[name.suggested])
        size = metrics.horizontalAdvance(name.text) + 12, metrics.height() + 5
        return Box(centre.x(), centre.y(), *size)

    placed = laid_out(names, box_of, view.width(), view.height(), marks)
    plate = QColor(colours.card)
    plate.setAlphaF(OPACITY)
    painter.save()
    painter.setBrush(plate)
    for name, box in placed:
        # While the dots' colours stand for something else, a group's own would mislead.
        painter.setPen(QColor(colours.line if colouring and colouring.title else name.colour))
        painter.drawRoundedRect(QRectF(*box).adjusted(1, 1, -1, -1), 4, 4)
        painter.setPen(QColor(colours.muted if name.suggested else colours.text))
        painter.setFont(fonts[name.suggested])
        painter.drawText(QRectF(*box), Qt.AlignmentFlag.AlignCenter, name.text)
    painter.restore()
    return placed
