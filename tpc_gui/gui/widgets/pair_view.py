"""Two rows side by side, each in its own form, and the three answers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.company import groups_around
from tpc_gui.core.answers import Pair
from tpc_gui.data.dataset import Dataset
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import DialogPictures, QuestionPictures
from tpc_gui.gui.widgets.basics import Elided, button, card, column, label, row, scrolled
from tpc_gui.gui.widgets.columns import ColumnChoice
from tpc_gui.gui.widgets.comparison import Comparison
from tpc_gui.gui.widgets.lightbox import enlarge
from tpc_gui.gui.widgets.tiles import previews
from tpc_gui.gui.widgets.viewers.card import RowCard

FEW_LINES = 3
PICTURE_SIZE = 900
ANSWERS = (
    (True, "Same", "S", "These two belong in the same group"),
    (False, "Different", "D", "These two belong in different groups"),
    (None, "Not sure", "Space", "Move on to another pair"),
)


class PairView(QWidget):
    """`answered` gets the pair that was on screen, once for each time that a pair is shown."""

    def __init__(
        self,
        controller: Controller,
        answered: Callable[[Pair, bool | None], None] | None = None,
        is_seen: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__()
        self._controller = controller
        self._answered, self._is_seen = answered, is_seen
        self.pair: Pair | None = None
        self._kept: Pair | None = None
        self._shown: tuple[Dataset, Pair] | None = None
        self.cards = RowCard(), RowCard()
        self.comparison = Comparison()
        self._relation = label(look="muted")
        self._relation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.columns = ColumnChoice(controller, self._compare)
        self._heads = Elided("heading"), Elided("heading")
        self._heads[0].setAlignment(Qt.AlignmentFlag.AlignRight)
        for head in self._heads:
            head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            head.setContentsMargins(0, 4, 8, 0)
        heads = row((self._heads[0], 47), (QWidget(), 33), (self._heads[1], 20), spacing=0)
        self._lines = scrolled(self.comparison)
        self._values = card(heads, (self._lines, 1), self.columns, margin=8)
        self.buttons = {
            same: button(f"{text}   ({key})", tip, partial(self._answer, same), "answer")
            for same, text, key, tip in (ANSWERS if answered else ())
        }
        self._layout = column(
            row(*((each, 1) for each in self.cards)),
            self._relation,
            self._values,
            row(*((each, 1) for each in self.buttons.values())),
        )
        self.setLayout(self._layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The pair")
        for each in self.buttons.values():  # With the focus on Same, Space would not be "not sure".
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for same, _, key, _ in ANSWERS[:2] if answered else ():
            shortcut = QShortcut(key, self, partial(self._answer, same))
            shortcut.setAutoRepeat(False)

    def show_pair(self, pair: Pair | None) -> None:
        """With None the last pair stays in sight, so nothing flickers, but cannot be answered."""
        dataset = self._controller.analysis.dataset
        self.pair = None
        profiles = self._controller.results.profiles()
        if pair is None or profiles is None:
            return
        if self._shown != (dataset, pair):
            task = DialogPictures if self.window().isModal() else QuestionPictures
            shown = previews(self._controller, task, dict.fromkeys(pair, PICTURE_SIZE))
            if shown is None:
                return
            self.columns.rank()
            self._shown = (dataset, pair)
            titles = f"●  {cards.title(dataset, pair[0])}", f"○  {cards.title(dataset, pair[1])}"
            for each, title, forms in zip(self.cards, titles, shown.values(), strict=True):
                each.show_row(title, forms)
            self._relation.setText(cards.relation(dataset, *pair))
            self._relation.setVisible(bool(self._relation.text()))
            carded = any(shown.values()) or not (self.columns.offered or dataset.genes)
            for each, head in zip(self.cards, self._heads, strict=True):
                each.setVisible(carded)
                head.setText(each.title.text())
                head.setVisible(not carded)
            self._layout.setStretch(0, carded * (1 if cards.is_tabular(dataset) else 6))
            self._compare()
        self.pair = pair

    def keep_showing(self, pair: Pair) -> None:
        """Show one pair, as soon as its pictures and columns are ready."""
        self._kept = pair
        self._controller.changed.connect(self._show_kept)
        self._show_kept()

    def enlarge(self) -> None:
        if self._shown:
            first, second = self._shown[1]
            enlarge(self, self._controller, [second], beside=first)

    def _show_kept(self) -> None:
        if self.isVisible():
            self.show_pair(self._kept)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, since Space must still press a button that has the focus.
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._answer(None)

    def _answer(self, same: bool | None) -> None:
        if self.pair and self._answered and self._is_seen():
            pair, self.pair = self.pair, None
            self.setFocus()
            self._answered(pair, same)

    def _compare(self) -> None:
        profiles = self._controller.results.profiles()
        if self._shown is None or profiles is None:
            return
        pair, outcome = self._shown[1], self._controller.results.last_outcome
        lines = self.columns.take(groups_around(outcome, pair)).of_pair(np.array(pair))
        self.comparison.show_lines(lines)
        self._values.setVisible(bool(lines or self.columns.offered))
        # With no column to compare, only the way to choose some is left.
        self._lines.setVisible(bool(lines))
        # Beside a picture or a text, a few lines take only the room that they need.
        few = len(lines) <= FEW_LINES and not self.cards[0].isHidden()
        needed = self.comparison.minimumHeight() + 2 * self._lines.frameWidth()
        self._lines.setMinimumHeight(needed if few else 0)
        self._lines.setMaximumHeight(needed if few else 100_000)
        self._layout.setStretch(2, 0 if few else 4)
