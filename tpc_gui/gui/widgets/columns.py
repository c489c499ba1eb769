"""Which columns a question shows: the most telling, or those that the user chose."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.data import wording
from tpc_gui.data.dataset import Column
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.basics import button, card, explained, label, row
from tpc_gui.gui.widgets.dialogs import panel

USUAL_COLUMNS = 12


class ColumnChoice(QWidget):
    def __init__(self, controller: Controller, changed: Callable[[], None]) -> None:
        super().__init__()
        self._controller, self._changed = controller, changed
        self._weights: dict[str, float] = {}
        self._ranked_at = 0
        self._chosen: set[str] | None = None
        self._shown: list[Column] = []
        self._coverage = label(look="muted")
        choose = button("Choose columns…", "Pick the columns to compare", self._choose, "link")
        self.setLayout(row((self._coverage, 1), choose))

    @property
    def offered(self) -> list[Column]:
        return cards.comparable(self._controller.analysis.dataset, self._weights)

    def rank(self) -> None:
        """Ever more rarely: the eye has to find the columns again each time that they move."""
        outcome = self._controller.results.last_outcome
        answers = len(outcome.analysis.replies) if outcome else 0
        if outcome and not self._ranked_at / 2 <= answers < 2 * self._ranked_at + 8:
            self._weights, self._ranked_at = outcome.clustering.column_weights, answers

    def take(self, room: int | None = None) -> list[Column]:
        """The columns to show, where there is room for so many."""
        offered = self.offered
        if self._chosen is None:
            shown = [each for each in offered if each.role == "feature"][:USUAL_COLUMNS]
        else:
            shown = [each for each in offered if each.name in self._chosen]
        self._shown = shown[:room]
        order = ", the most telling first" if self._weights and self._shown else ""
        columns = wording.count(len(offered), "column")
        self._coverage.setText(f" {len(self._shown):,} of {columns}{order}")
        return self._shown

    def _choose(self) -> None:
        offered = self.offered
        states = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
        names = explained(QListWidget(), "Columns to show", "")
        items = [QListWidgetItem(each.name, names) for each in offered]
        for item, each in zip(items, offered, strict=True):
            item.setCheckState(states[each in self._shown])

        def accept() -> None:
            ticked = {item.text() for item in items if item.checkState() == states[True]}
            self._chosen = ticked or None
            self._changed()

        advice = label("With none ticked, the most telling columns are shown.", "muted")
        dialog = panel(self, "Columns to show", card(names, margin=4), advice, accept="Show")
        dialog.accepted.connect(accept)
        dialog.open()
