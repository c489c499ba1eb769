"""The dialog that saves a plot, with a preview of the file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSettings, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QTableView, QWidget

from tpc_gui.core.errors import InputError
from tpc_gui.gui import theme
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.jobs import Job, Task
from tpc_gui.gui.operations.plot_style import StyleForm
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import column, explained, framed, label, row
from tpc_gui.gui.widgets.chart import Chart
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.gui.widgets.raster import to_image
from tpc_gui.storage.exports.figures import Plot, fonts, save_numbers, save_plot
from tpc_gui.storage.exports.figures.plot import FORMATS, refuse_size, rendered
from tpc_gui.storage.files import refuse_data

SAVE_PLOT = "Save plot…"
PLOT_TIP = "Save this plot as PNG, SVG or PDF, and its numbers as CSV"
PAUSE_MS = 120
FLATTEST_CHART = 0.6
"""In a flatter file, the title, labels and key leave the lines no room."""

Target = Callable[[dict[str, str]], Path | None]
"""Asks where to save, given the formats."""
Export = Callable[[Path, Callable[..., None], list[str], str], None]
"""Starts the writing. The notes, and the words after the path, are for when it ends."""
Previewed = tuple[np.ndarray, list[str], list[str]]
"""The pixels, what is amiss in them, and the fonts to choose from."""


class Previewing(Task[Previewed]):
    title = "Drawing the preview"


class Preview(QWidget):
    def __init__(self, resized: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(300, 200)
        self.image = QImage()
        self._resized = resized

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, f"{Previewing.title}…")
                return
            size = QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            area = QRectF(QPointF(), size)
            area.moveCenter(room.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)
            painter.setPen(theme.colours().line)
            painter.drawRect(area)


class PlotPanel(QWidget):
    def __init__(self, controller: Controller, plot: Plot, shown: QWidget) -> None:
        super().__init__()
        self._controller, self._plot = controller, plot
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self.preview = Preview(self._pause.start)
        self.notice = Notice()
        self.fields = StyleForm(_shape(plot, shown))
        self.fields.changed.connect(self._pause.start)
        tip = "Write a CSV file of the same name beside the picture."
        self.numbers = explained(QCheckBox("Also save its numbers, as CSV"), "Also save", tip)
        self.numbers.setChecked(bool(QSettings().value("plots/numbers", False, bool)))
        about = label(plot.about_numbers, "muted", wrap=True)
        side = framed(column(self.fields, self.numbers, about, None))
        side.setFixedWidth(290)
        self.setLayout(row((column((self.preview, 1), self.notice), 1), side, spacing=16))

    def open(self, parent: QWidget, target: Target, export: Export) -> None:
        def accept() -> None:
            try:
                if self._save(target, export):
                    dialog.accept()
            except InputError as error:
                self._refuse(error)

        dialog = dialogs.panel(parent, "Save the plot", (self, 1), accept="Save…", accepting=accept)
        dialog.finished.connect(self._stop)
        dialog.resize(900, 480)
        dialog.open()

    def _stop(self) -> None:
        self._pause.stop()
        self._controller.jobs.cancel(Previewing)

    def _draw(self) -> None:
        plot, style, suffix = self._plot, self.fields.chosen, self.fields.format.value
        room = np.array(self.preview.size().toTuple()) * self.devicePixelRatioF()
        # At twice the size, since small text is spaced differently on a coarse grid.
        small = replace(style, dpi=2 * min(room / style.size))

        def work(_: object) -> Previewed:
            refuse_size(style, suffix)
            return *rendered(plot, small), fonts.families()

        def done(previewed: Previewed) -> None:
            pixels, notes, families = previewed
            self.preview.image = to_image(pixels)
            self.preview.update()
            self.fields.offer_fonts(families)
            self.notice.say("warning", " ".join(notes) or None)

        self._controller.start(Job(Previewing(), work, done, self._refuse))

    def _refuse(self, error: InputError) -> None:
        self.notice.say("problem", str(error))

    def _save(self, target: Target, export: Export) -> bool:
        """False if the user backs out."""
        plot, style, suffix = self._plot, self.fields.chosen, self.fields.format.value
        analysis, notes = self._controller.analysis, list[str]()
        refuse_size(style, suffix)
        path = target({suffix: FORMATS[suffix]} | FORMATS)
        if path is None:
            return False
        table = path.with_suffix(".csv") if self.numbers.isChecked() else None
        if table:
            refuse_data(table, analysis.dataset)
            taken = f"{table.name} already exists."
            if table.exists() and not dialogs.confirm(self, taken, "Replace"):
                return False

        def write(*_: object) -> None:
            notes.extend(save_plot(plot, path, style, analysis))
            if table:
                save_numbers(plot, table, analysis)

        export(path, write, notes, f" and {table.name}" if table else "")
        self.fields.remember()
        QSettings().setValue("plots/numbers", bool(table))
        return True


def offer_menu(shown: QWidget, save: Callable[[], None]) -> None:
    def pop_up(place: QPoint) -> None:
        menu = QMenu(shown)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(SAVE_PLOT, save)
        menu.popup(shown.mapToGlobal(place))

    shown.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    shown.customContextMenuRequested.connect(pop_up)


def _shape(plot: Plot, shown: QWidget) -> float:
    """Height over width. A table scrolls or leaves space empty, so its own shape says nothing."""
    width, height = plot.size if isinstance(shown, QTableView) else (shown.width(), shown.height())
    charted = isinstance(shown, Chart) or shown.findChild(Chart)
    return max(height / width, FLATTEST_CHART if charted else 0)
