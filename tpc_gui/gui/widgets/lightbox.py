"""Pictures and curves as large as the window allows, one after another."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.data.kinds.traces import together
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Pictures
from tpc_gui.gui.widgets.basics import button, column, label, row
from tpc_gui.gui.widgets.dialogs import bare_panel
from tpc_gui.gui.widgets.tiles import previews
from tpc_gui.gui.widgets.viewers.card import RowCard

KEY = "E"
SIZE = 2_400


class LargePictures(Pictures):
    pass


class Lightbox(QWidget):
    def __init__(
        self,
        controller: Controller,
        rows: Sequence[int] | np.ndarray,
        at: int,
        beside: int | None,
        caption: Callable[[int], str],
    ) -> None:
        super().__init__()
        self._controller, self._dataset = controller, controller.analysis.dataset
        self._rows, self._at, self._beside, self._caption = rows, at, beside, caption
        self.cards = RowCard(), RowCard()
        self.cards[1].hide()
        self._place = label(look="muted")
        self._steps = [
            button(text, tip, partial(self._step, step), "link")
            for text, tip, step in (("← Previous", "Left", -1), ("Next →", "Right", 1))
        ]
        close = button(f"Close  ({KEY})", "Back to the page", self._close)
        for each in (*self._steps, close):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot = row(*self._steps, self._place, None, close)
        self.setLayout(column((row(*((each, 1) for each in self.cards)), 1), foot))
        for key, step in ((Qt.Key.Key_Left, -1), (Qt.Key.Key_Right, 1)):
            QShortcut(key, self, partial(self._step, step))
        QShortcut(KEY, self, self._close).setAutoRepeat(False)
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        dataset, count = self._dataset, len(self._rows)
        if dataset is not self._controller.analysis.dataset:
            return self._close()
        for step, possible in zip(self._steps, (self._at > 0, self._at + 1 < count), strict=True):
            step.setEnabled(possible)
            step.setVisible(count > 1)
        self._place.setText(f"{self._at + 1:,} of {count:,}" if count > 1 else "")
        rows = [x for x in (self._beside, int(self._rows[self._at])) if x is not None]
        if (shown := previews(self._controller, LargePictures, dict.fromkeys(rows, SIZE))) is None:
            return
        # Here there is room for the shape, so the scale is that of these curves alone.
        traces = [forms["curve"] for forms in shown.values() if "curve" in forms]
        limits = together(traces).on_own_scale().limits if traces else None
        self.cards[1].setVisible(len(shown) > 1)
        for card, (position, forms) in zip(self.cards, shown.items(), strict=False):
            own = {"curve": forms["curve"]._replace(limits=limits)} if traces else {}
            title = "  ·  ".join(
                filter(None, (cards.title(dataset, position), self._caption(position)))
            )
            card.show_row(title, forms | own)

    def _step(self, step: int) -> None:
        self._at = min(max(self._at + step, 0), len(self._rows) - 1)
        self.refresh()

    def _close(self) -> None:
        self.window().close()


def enlarge(
    parent: QWidget,
    controller: Controller,
    rows: Sequence[int] | np.ndarray,
    at: int = 0,
    beside: int | None = None,
    caption: Callable[[int], str] = lambda row: "",
) -> None:
    """From the row at this place. Each is shown next to the row `beside`, if there is one."""
    if len(rows) and cards.has_pictures(controller.analysis.dataset):
        box = Lightbox(controller, rows, at, beside, caption)
        dialog = bare_panel(parent, "Enlarged", (box, 1))
        dialog.resize(parent.window().size() * 0.95)
        dialog.open()
        box.refresh()
