"""The links that pin the selected rows as examples for the report, and that find them again."""

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.operations.delivering import Delivering
from tpc_gui.gui.widgets.basics import button, row
from tpc_gui.gui.widgets.row_model import PIN


class PinTools(QWidget):
    def __init__(self, controller: Controller, delivering: Delivering) -> None:
        super().__init__()
        self._controller, self._delivering = controller, delivering
        self._all_pinned = False
        tip = "Select the rows that are pinned as examples for the report"
        self._find = button("Pinned rows", tip, self._select_pinned, "link")
        tip = "Pinned rows come first among the examples in the report"
        self._pin = button("Pin", tip, lambda: delivering.set_pinned(not self._all_pinned), "link")
        self.setLayout(row(self._find, self._pin, spacing=2))

    def extend(self, menu: QMenu) -> None:
        """With all that hands on the selected rows."""
        delivering = self._delivering
        menu.addSeparator()
        pin = menu.addAction("Pin", self._pin.click)
        menu.addAction("Export these rows…", lambda: delivering.export_clusters(selected=True))
        copy = menu.addAction("Copy their files…", lambda: delivering.copy_files(selected=True))

        def update() -> None:
            pin.setText(self._pin.text())
            copy.setVisible(delivering.has_files)

        menu.aboutToShow.connect(update)

    def refresh(self) -> frozenset[int]:
        """Returns the pinned rows."""
        pinned, selection = self._delivering.pinned.array, self._controller.selection
        self._all_pinned = selection is not None and bool(
            np.count_nonzero(selection[pinned]) == np.count_nonzero(selection)
        )
        self._pin.setEnabled(selection is not None)
        self._pin.setText("Unpin" if self._all_pinned else "Pin")
        self._pin.setAccessibleName(self._pin.text())
        self._find.setText(f"{PIN}{len(pinned):,} pinned")
        # A selection's own label takes its place, as a small window has no room for both.
        self._find.setVisible(len(pinned) > 0 and selection is None)
        return frozenset(pinned.tolist())

    def _select_pinned(self) -> None:
        self._controller.select(self._delivering.pinned.array)
