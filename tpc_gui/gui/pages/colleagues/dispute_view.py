"""One disagreement at a time: the rows, who said what, and the click that settles it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedWidget

from tpc_gui.analysis.colleagues.disputes import Dispute, Side, settle
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.picks import MOST_CHOICES, NONE_OF_THESE, Choices
from tpc_gui.data.wording import first_few, shortened
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.basics import button, card, column, empty, framed, label, row
from tpc_gui.gui.widgets.pair_view import PairView
from tpc_gui.gui.widgets.pick_view import PickView

AGREED = "Nothing to settle.\n\nWhen two people answer one question differently, it appears here."
LEAD = "Choose the right answer. Your word then stands, and counts towards their error rates."
MOST_SIDES = 4


@dataclass(frozen=True, eq=False)
class Disputes:
    analysis: Analysis
    groups: Groups
    listed: list[Dispute]


class _Groups(PickView):
    def show_choices(self, choices: Choices, chosen: int | None = None) -> bool:
        shown = super().show_choices(choices, chosen)
        self._vacancy.hide()  # It speaks of the keys of the Questions page.
        return shown


class DisputeView(QStackedWidget):
    def __init__(
        self, controller: Controller, turned: Callable[[], None], name: Callable[[Group], object]
    ) -> None:
        super().__init__()
        self._controller, self._turned = controller, turned
        self._found: Disputes | None = None
        self._place = 0
        self._wanted: tuple[int, ...] = ()
        """The rows of the one to show, so that it stays while others come and go."""
        self._captions: list[tuple[Side, str]] = []
        self.dispute: Dispute | None = None
        """The one in sight, while it can be settled."""
        self.heading, self._sides = label(look="heading"), row()
        self.pick, self.pair = _Groups(controller, self._settle, name), PairView(controller)
        self._rows = QStackedWidget()
        self._rows.addWidget(self.pick)
        self._rows.addWidget(self.pair)
        for at, tile in enumerate(self.pick.tiles, 1):
            QShortcut(str(at), self.pick, partial(_press, tile)).setAutoRepeat(False)
        self._turns = [
            button(text, f"Show the {text.lower()} disagreement", partial(self._turn, step), "link")
            for text, step in (("Previous", -1), ("Next", 1))
        ]
        agreed = label(AGREED, "muted", wrap=True)
        agreed.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top = column(
            row(self.heading, None, *self._turns), label(LEAD, "muted", wrap=True), spacing=0
        )
        self.addWidget(card(agreed, margin=40))
        self.addWidget(framed(column(top, (self._rows, 1), self._sides)))

    def show_disputes(self, found: Disputes) -> None:
        self._found, self.dispute, listed = found, None, found.listed
        self.setCurrentIndex(bool(listed))
        if not listed:
            return
        places = (at for at, dispute in enumerate(listed) if dispute.rows == self._wanted)
        self._place = next(places, min(self._place, len(listed) - 1))
        dispute = listed[self._place]
        self._wanted = dispute.rows
        if not self._show_rows(dispute):
            return
        self.dispute = dispute
        self.heading.setText(f"Disagreement {self._place + 1:,} of {len(listed):,}")
        for turn in self._turns:
            turn.setEnabled(len(listed) > 1)
        if (captions := _captions(dispute, found.groups)) != self._captions:
            self._captions = captions
            empty(self._sides)
            for side, caption in captions:
                self._sides.addWidget(
                    self._side(side, caption), max(map(len, caption.splitlines())) + 6
                )

    def _show_rows(self, dispute: Dispute) -> bool:
        row_, *other = dispute.rows
        self._rows.setCurrentWidget(self.pair if other else self.pick)
        self.pair.show_pair((row_, other[0]) if other else None)
        if other:
            return self.pair.pair is not None
        return self.pick.show_choices(Choices(row_, dispute.groups[:MOST_CHOICES]))

    def _side(self, side: Side, caption: str) -> QPushButton:
        made = button(caption.replace("&", "&&"), caption, partial(self._settle, side), "reply")
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return made

    def _turn(self, step: int) -> None:
        if self._found and (listed := self._found.listed):
            self._wanted = listed[(self._place + step) % len(listed)].rows
            self._turned()

    def _settle(self, side: Side) -> None:
        """A second click, before the next one is in sight, does nothing."""
        found, dispute = self._found, self.dispute
        if found and dispute and found.analysis.log == self._controller.analysis.log:
            change = partial(
                settle, dispute=dispute, side=side, labels=found.groups.clustering.labels
            )
            self._controller.edit(
                "settling of a disagreement", change, rows_of=found.analysis.dataset
            )


def _press(tile: QPushButton) -> None:
    if tile.isVisible():
        tile.click()


def _captions(dispute: Dispute, groups: Groups) -> list[tuple[Side, str]]:
    """Each answer over those who gave it. "None of these" is always there to choose."""
    people: dict[Side, list[str]] = {}
    for side, reply in dispute.said:
        people.setdefault(side, []).append(shortened(reply.author or "you", 16))
    sides = list(people)[:MOST_SIDES]
    captions = []
    for side in dict.fromkeys(sides + [NONE_OF_THESE] * bool(dispute.groups)):
        if not dispute.groups:
            title = "Same" if side else "Different"
        elif side == NONE_OF_THESE:
            title = "None of these"
        else:
            title = groups.name_of(groups.clustering.labels[dispute.groups[side][0]])
        who = f"\nsaid by {first_few(people[side], 3)}" if side in people else ""
        captions.append((side, shortened(title, 28) + who))
    return captions
