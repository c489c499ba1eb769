"""The rows' pictures. Thumbnails are loaded in the background as they come into sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QShortcut
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tpc_gui.analysis.presentation import cards
from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import count
from tpc_gui.gui import theme
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.jobs import Job, Task
from tpc_gui.gui.widgets.basics import as_tip
from tpc_gui.gui.widgets.dragging import ROWS, drag
from tpc_gui.gui.widgets.lightbox import KEY, enlarge
from tpc_gui.gui.widgets.raster import to_image
from tpc_gui.gui.widgets.row_model import PIN, RowModel
from tpc_gui.gui.widgets.tables import DISPLAY, DRAGGABLE, ICON, TIP, Index

SIDE = 60
BAND = 5
BADGE = QRect(0, 0, 17, 17)
BATCH = 24
GROWTH = 300
KEPT = 2_000


class Thumbnails(Task[list[np.ndarray | None]]):
    title = "Loading thumbnails"
    requested = False

    def __init__(self, gallery: str) -> None:
        self._gallery = gallery

    @property
    def lane(self) -> object:
        return Thumbnails, self._gallery


class GalleryModel(QAbstractListModel):
    """The rows of a table's model, in its order."""

    def __init__(self, rows: RowModel, controller: Controller, name: str, ratio: float) -> None:
        super().__init__(rows)
        self._rows, self._controller, self._ratio = rows, controller, ratio
        self._task = Thumbnails(name)
        self._count = 0
        self.picking = False
        self._dataset = rows.dataset
        self._images: dict[int, QImage] = {}
        self._wanted: dict[int, None] = {}
        self._load = QTimer(self, singleShot=True)
        self._load.timeout.connect(self._fetch)
        rows.modelAboutToBeReset.connect(self.beginResetModel)
        rows.modelReset.connect(self._restart)

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def flags(self, index: Index) -> Qt.ItemFlag:
        return DRAGGABLE

    def canFetchMore(self, parent: Index) -> bool:
        return self._count < len(self._rows.order)

    def fetchMore(self, parent: Index) -> None:
        grown = min(self._count + GROWTH, len(self._rows.order))
        self.beginInsertRows(parent, self._count, grown - 1)
        self._count = grown
        self.endInsertRows()

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ICON:
            return self._tile(int(self._rows.order[index.row()]))
        if role in (TIP, Qt.ItemDataRole.AccessibleTextRole) and self._dataset:
            row = self._rows.order[index.row() : index.row() + 1]
            text = cards.title(self._dataset, int(row[0]))
            if self._rows.outcome:
                text += "\n{}, {} sure".format(*(self._rows.cells(k, row)[0] for k in (0, 1)))
                text = text.removesuffix(",  sure")  # A row that is set aside has no confidence.
            return (
                as_tip(f"{text}\nDouble-click or press {KEY} to enlarge") if role == TIP else text
            )
        return None

    def _restart(self) -> None:
        if self._dataset is not self._rows.dataset:
            self._controller.jobs.cancel(self._task.lane)
            self._dataset, self._images, self._wanted = self._rows.dataset, {}, {}
        self._count = min(GROWTH, len(self._rows.order))
        self.endResetModel()

    def _tile(self, row: int) -> QPixmap:
        tile = QPixmap(QSize(SIDE, SIDE + BAND) * self._ratio)
        tile.setDevicePixelRatio(self._ratio)
        tile.fill(Qt.GlobalColor.transparent)
        selection, outcome = self._rows.selection, self._rows.outcome
        with QPainter(tile) as painter:
            # While pictures are being picked here, the others must stay as easy to judge.
            outside = selection is not None and not selection[row] and not self.picking
            painter.setOpacity(0.25 if outside else 1)
            if (image := self._images.get(row)) is not None:
                spare = (QSize(SIDE, SIDE) - image.deviceIndependentSize().toSize()) / 2
                painter.drawImage(spare.width(), spare.height(), image)
            else:
                self._wanted[row] = None
                self._load.start()
            if outcome:
                colour = outcome.groups.colour_of(outcome.clustering.labels[row])
                painter.fillRect(0, SIDE + 1, SIDE, BAND, QColor(colour))
            if row in self._rows.pinned:
                painter.fillRect(BADGE, QColor("black"))
                painter.setPen(QColor("gold"))
                painter.drawText(BADGE, Qt.AlignmentFlag.AlignCenter, PIN.strip())
        return tile

    def _fetch(self) -> None:
        dataset, side = self._dataset, round(SIDE * self._ratio)
        if self._task.lane in self._controller.jobs.running or dataset is None or not self._wanted:
            return
        rows, self._wanted = list(self._wanted)[-BATCH:], {}

        def work(progress: Progress) -> list[np.ndarray | None]:
            pictures = []
            for row in rows:
                progress("", 0)
                pictures.append(cards.picture(dataset, row, side))
            return pictures

        def done(pictures: list[np.ndarray | None]) -> None:
            if len(self._images) > KEPT:
                self._images.clear()
            fit = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            for row, pixels in zip(rows, pictures, strict=True):
                image = QImage() if pixels is None else to_image(pixels).scaled(side, side, *fit)
                image.setDevicePixelRatio(self._ratio)
                self._images[row] = image
            self.dataChanged.emit(self.index(0), self.index(self._count - 1))

        self._controller.start(Job(self._task, work, done, lambda _: None))


class Framing(QStyledItemDelegate):
    """A frame and a tick mark a chosen picture. The usual tint is lost on a photograph."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        chosen = option.state & QStyle.StateFlag.State_Selected
        option.state &= ~QStyle.StateFlag.State_Selected
        super().paint(painter, option, index)
        if chosen:
            badge = QRect(BADGE)
            badge.moveTopRight(option.rect.topRight())
            painter.save()
            painter.setPen(QPen(QColor(theme.ACCENT), 3))
            painter.drawRect(option.rect.adjusted(1, 1, -2, -2))
            painter.fillRect(badge, QColor(theme.ACCENT))
            painter.setPen(QColor("white"))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "✓")
            painter.restore()


class Gallery(QListView):
    chosen = Signal(object)

    def __init__(self, name: str, rows: RowModel, controller: Controller) -> None:
        super().__init__(viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True, spacing=2)
        self.setAccessibleName(name)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self._model = GalleryModel(rows, controller, name, self.devicePixelRatioF())
        self.setModel(self._model)
        self.setItemDelegate(Framing(self))
        self._rows = rows
        self._controller = controller
        self.selectionModel().selectionChanged.connect(self._choose)
        self.doubleClicked.connect(lambda index: self._enlarge(index.row()))
        shortcut = QShortcut(KEY, self, lambda: self._enlarge(max(self.currentIndex().row(), 0)))
        shortcut.setAutoRepeat(False)

    def show_selection(self, own: bool) -> None:
        """`own` is whether it was made among these rows."""
        self._model.picking = own
        self.viewport().update()

    def _enlarge(self, at: int) -> None:
        def caption(row: int) -> str:
            return (
                self._rows.cells(0, np.array([row]), self._rows.suggestions)[0]
                if self._rows.outcome
                else ""
            )

        enlarge(self, self._controller, self._rows.order, at, caption=caption)

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag(self, ROWS, count(len(self.selectedIndexes()), "picture"))

    def _choose(self) -> None:
        self.chosen.emit(self._rows.order[[index.row() for index in self.selectedIndexes()]])
