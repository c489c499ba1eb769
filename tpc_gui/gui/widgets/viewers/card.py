"""One row: its title, and a viewer for each of its previews."""

from typing import Any

from PySide6.QtWidgets import QFrame

from tpc_gui.gui.widgets.basics import column, label
from tpc_gui.gui.widgets.viewers.curve import CurveViewer
from tpc_gui.gui.widgets.viewers.neighbours import NeighboursViewer
from tpc_gui.gui.widgets.viewers.picture import PictureViewer
from tpc_gui.gui.widgets.viewers.text import text_viewer

VIEWERS: dict[str, Any] = {
    "picture": PictureViewer,
    "curve": CurveViewer,
    "network": NeighboursViewer,
    "text": text_viewer,
}
"""By form, from the top. Each is a widget with a `share` of the card's height, whose
`show_preview` returns whether there is anything to see."""


class RowCard(QFrame):
    def __init__(self, small: bool = False) -> None:
        """A `small` card is for one example among several."""
        super().__init__()
        self.setProperty("look", "example" if small else "card")
        self._small = small
        self.title = label(look="muted" if small else "heading")
        self.title.setMinimumWidth(50)
        self.viewers: dict[str, Any] = {}
        """Made when first needed: a page has dozens of cards, and most data has one form."""
        self._layout = column(self.title, spacing=2, margin=2 if small else 10)
        self.setLayout(self._layout)

    def show_row(self, title: str, previews: dict[str, Any]) -> None:
        """Shows what `cards.previews` gave."""
        self.title.setText(title)
        if self._small and len(previews) > 1:  # A text or a picture says more than neighbours do.
            previews = {form: shown for form, shown in previews.items() if form != "network"}
        for form in previews.keys() & VIEWERS.keys() - self.viewers.keys():
            self.viewers[form] = viewer = VIEWERS[form](self._small)
            place = [each for each in VIEWERS if each in self.viewers].index(form)
            self._layout.insertWidget(1 + place, viewer, viewer.share)
        for form, viewer in self.viewers.items():
            viewer.setVisible(form in previews and viewer.show_preview(previews[form]))
        filled = not all(viewer.isHidden() for viewer in self.viewers.values())
        self.title.setVisible(not (self._small and filled))
