"""The map above the rows, and a switch that gives either of them all the room."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QSplitter, QWidget

from tpc_gui.gui.widgets.basics import button, framed, row

MAP, BOTH, ROWS = "Map", "Both", "Rows"
TIPS = {
    MAP: "Give the map all the room",
    BOTH: "Show the map above the rows",
    ROWS: "Give the rows all the room",
}


class Halves(QSplitter):
    def __init__(self, map_: QWidget, rows: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        self._map, self._rows = map_, rows
        self.addWidget(map_)
        self.addWidget(rows)
        self.setSizes([1100, 1000])
        self._buttons = {
            name: button(name, tip, partial(self._show, name), "mode") for name, tip in TIPS.items()
        }
        group = QButtonGroup(self)
        for each in self._buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        self._buttons[BOTH].setChecked(True)
        self.switch = framed(row(*self._buttons.values(), spacing=2))

    def reveal_rows(self) -> None:
        if self._rows.isHidden():
            self._buttons[BOTH].click()

    def _show(self, name: str) -> None:
        self._map.setVisible(name != ROWS)
        self._rows.setVisible(name != MAP)
