"""The ways to hand on a result, each with what it gives."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton, QWidget

from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import button, column, explained, label


class Way(NamedTuple):
    title: str
    gives: str
    export: Callable[[], None]


def ask_way(parent: QWidget, ways: Sequence[Way]) -> None:
    def choose(way: Way) -> None:
        dialog.close()
        way.export()

    tiles = []
    for way in ways:
        tile = button("", "", partial(choose, way), "tile")
        lines = column(label(way.title, "heading"), label(way.gives, "muted"), spacing=2, margin=12)
        tile.setLayout(lines)
        tile.setMinimumSize(lines.sizeHint())
        tiles.append(explained(tile, way.title, way.gives))
    dialog = dialogs.panel(parent, "Export", column(*tiles))
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(False)  # Or Close would be the highlighted button.
    dialog.open()
    tiles[0].setFocus()
