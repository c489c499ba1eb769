"""Two rows side by side, each in its own form, and the three answers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.profiles import Profile
from tpc_gui.core.answers import Pair
from tpc_gui.data import wording
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import DialogPictures, PairPictures
from tpc_gui.gui.widgets.basics import button, card, column, explained, label, row, scrolled
from tpc_gui.gui.widgets.comparison import Comparison, Line
from tpc_gui.gui.widgets.dialogs import panel
from tpc_gui.gui.widgets.viewers.card import RowCard

USUAL_COLUMNS = 12
NAMED_BARS = 5
PICTURE_SIZE = 900
ANSWERS = (
    (True, "Same", "S", "These two belong in the same group"),
    (False, "Different", "D", "These two belong in different groups"),
    (None, "Not sure", "Space", "Move on to another pair"),
)


class PairView(QWidget):
    """`answered` gets the pair that was on screen, once for each time that a pair is shown."""

    def __init__(
        self, controller: Controller, answered: Callable[[Pair, bool | None], None] | None = None
    ) -> None:
        super().__init__()
        self._controller = controller
        self._answered = answered
        self.pair: Pair | None = None
        self._kept: Pair | None = None
        self._shown: tuple[Dataset, Pair] | None = None
        self._weights: dict[str, float] = {}
        self._ranked_at = 0
        self._chosen: set[str] | None = None
        self.cards = RowCard(), RowCard()
        self.comparison = Comparison()
        self._relation = label(look="muted")
        self._relation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._coverage = label(look="muted")
        choose = button("Choose columns…", "Pick the columns to compare", self._choose, "link")
        self._heads = label(look="heading"), label(look="heading")
        self._heads[0].setAlignment(Qt.AlignmentFlag.AlignRight)
        for head in self._heads:
            head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            head.setContentsMargins(0, 4, 8, 0)
        heads = row((self._heads[0], 47), (QWidget(), 33), (self._heads[1], 20), spacing=0)
        self._values = card(
            heads, (scrolled(self.comparison), 1), row((self._coverage, 1), choose), margin=8
        )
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
            previews = self._previews(dataset, pair)
            if previews is None:
                return
            self._rank_columns()
            self._shown = (dataset, pair)
            titles = f"●  {cards.title(dataset, pair[0])}", f"○  {cards.title(dataset, pair[1])}"
            filled = list(map(RowCard.show_row, self.cards, titles, previews))
            self._relation.setText(cards.relation(dataset, *pair))
            self._relation.setVisible(bool(self._relation.text()))
            self._compare()
            carded = any(filled) or self._values.isHidden()
            for each, head in zip(self.cards, self._heads, strict=True):
                each.setVisible(carded)
                head.setText(each.title.text())
                head.setVisible(not carded)
            self._layout.setStretch(0, 3 if carded else 0)
            self._layout.setStretch(2, 2)
        self.pair = pair

    def keep_showing(self, pair: Pair) -> None:
        """Show one pair, as soon as its pictures and columns are ready."""
        self._kept = pair
        self._controller.changed.connect(self._show_kept)
        self._show_kept()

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
        pair, self.pair = self.pair, None
        if pair and self._answered:
            self.setFocus()
            self._answered(pair, same)

    def _previews(self, dataset: Dataset, pair: Pair) -> list[dict[str, Any]] | None:
        def previews() -> list[dict[str, Any]]:
            return [cards.previews(dataset, position, PICTURE_SIZE) for position in pair]

        if not cards.has_pictures(dataset):  # Only pictures are slow enough to need a job.
            return previews()
        return self._controller.results.derive(
            (DialogPictures if self.window().isModal() else PairPictures)((dataset, pair)),
            lambda _: previews(),
        )

    def _rank_columns(self) -> None:
        """Ever more rarely: the eye has to find the lines again each time that they move."""
        outcome = self._controller.results.last_outcome
        answers = len(outcome.analysis.replies) if outcome else 0
        if outcome and not self._ranked_at / 2 <= answers < 2 * self._ranked_at + 8:
            self._weights, self._ranked_at = outcome.clustering.column_weights, answers

    def _columns(self, dataset: Dataset) -> tuple[list[Column], list[Column]]:
        """Those on offer, and those shown."""
        offered = cards.comparable(dataset, self._weights)
        if self._chosen is not None:
            return offered, [each for each in offered if each.name in self._chosen]
        return offered, [each for each in offered if each.role == "feature"][:USUAL_COLUMNS]

    def _compare(self) -> None:
        profiles = self._controller.results.profiles()
        if self._shown is None or profiles is None:
            return
        dataset, pair = self._shown
        rows = np.array(pair)
        offered, shown = self._columns(dataset)
        lines = []
        for each in shown:
            profile = profiles[each.name]
            places = [profile.place(value) for value in each.values[rows]]
            lines.append(
                Line(
                    each.name,
                    each.cells(rows),
                    places,
                    profile.histogram,
                    _bar_names(each, profile),
                )
            )
        self.comparison.show_lines(lines)
        order = ", the most telling first" if self._weights else ""
        self._coverage.setText(f" {len(shown):,} of {wording.count(len(offered), 'column')}{order}")
        self._values.setVisible(bool(offered))

    def _choose(self) -> None:
        offered, shown = self._columns(self._controller.analysis.dataset)
        states = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
        names = explained(QListWidget(), "Columns to show", "")
        items = [QListWidgetItem(each.name, names) for each in offered]
        for item, each in zip(items, offered, strict=True):
            item.setCheckState(states[each in shown])

        def accept() -> None:
            ticked = {item.text() for item in items if item.checkState() == states[True]}
            self._chosen = ticked or None
            self._compare()

        advice = label("With none ticked, the most telling columns are shown.", "muted")
        dialog = panel(self, "Columns to show", card(names, margin=4), advice, accept="Show")
        dialog.accepted.connect(accept)
        dialog.open()


def _bar_names(column: Column, profile: Profile) -> list[str]:
    if column.levels is None or profile.bars is None or not 0 < len(column.levels) <= NAMED_BARS:
        return []
    return column.levels.take(np.argsort(profile.bars)[: len(column.levels)]).to_pylist()
