"""A few rows at a glance, on a tile that can be pressed."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QPushButton, QSizePolicy, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.traces import together
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Pictures
from tpc_gui.gui.widgets.basics import as_tip, row, set_look
from tpc_gui.gui.widgets.viewers.card import RowCard

Previews = dict[int, dict[str, Any]]
"""By row."""
SMALL_PICTURE = 240
LONGEST_TIP = 600


def previews(
    controller: Controller, task: type[Pictures], sizes: dict[int, int]
) -> Previews | None:
    """Of these rows, with pictures of these sizes. None while those are being loaded."""
    dataset = controller.analysis.dataset

    def load(*_: object) -> Previews:
        return {at: cards.previews(dataset, at, size) for at, size in sizes.items()}

    if cards.drawn_form(dataset) != "picture":  # Only pictures are slow enough to need a job.
        return load()
    return controller.results.derive(task((dataset, tuple(sizes.items()))), load)


class Glance(QWidget):
    """Rows in their own form: pictures side by side, curves on one plot, texts in a stack."""

    def __init__(self, most: int, small: bool = True) -> None:
        super().__init__()
        self.cards = [RowCard(small) for _ in range(most)]
        self._layout = row(*((each, 1) for each in self.cards), spacing=2 if small else 8)
        self.setLayout(self._layout)
        self._small = small
        self._rows: Sequence[int] = ()

    @property
    def pointed_at(self) -> int | None:
        """The row under the pointer, or else the first."""
        pointed = (
            at for at, each in zip(self._rows, self.cards, strict=False) if each.underMouse()
        )
        return next(pointed, self._rows[0] if len(self._rows) else None)

    def set_colour(self, colour: str | None) -> None:
        if (curves := self.cards[0].viewers.get("curve")) and curves.colour != colour:
            curves.colour = colour
            self.update()

    def show_rows(
        self, dataset: Dataset, rows: Sequence[int], shown: Previews, places: int = 0
    ) -> None:
        """Pictures are sized as if there were `places` of them, to match those beside."""
        self._rows, form = rows, cards.drawn_form(dataset)
        if self._small and len(rows) and form == "curve":
            lines = together([shown[row]["curve"] for row in rows])  # Side by side, each is tiny.
            rows, shown = rows[:1], {rows[0]: {"curve": lines}}
        across = form is not None or not self._small
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if across else direction.TopToBottom)
        for place, each in enumerate(self.cards):
            policy = each.sizePolicy()
            policy.setRetainSizeWhenHidden(place < places and form == "picture")
            each.setSizePolicy(policy)
            each.setVisible(place < len(rows))
            if place < len(rows):
                title, forms = cards.title(dataset, rows[place]), shown[rows[place]]
                each.show_row(title, forms)
                if self._small:
                    set_look(
                        each, "example" if place and not across else "plain"
                    )  # A rule between.
                    each.setToolTip(
                        as_tip(f"{title}\n{cards.text(dataset, rows[place])}"[:LONGEST_TIP])
                    )


class Tile(QPushButton):
    """The widgets on it leave its clicks to it."""

    def __init__(self, content: QLayout, pressed: Callable[[], object]) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("look", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(content)
        self.clicked.connect(lambda: pressed())

    def sizeHint(self) -> QSize:
        return QSize(0, 0)
