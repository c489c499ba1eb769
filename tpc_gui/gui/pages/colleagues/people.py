"""Each person's counts and error rate, and the switch for their work."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from tpc_gui.analysis.colleagues.authors import Author
from tpc_gui.core.authors.rates import ErrorRate
from tpc_gui.core.authors.weighing import MOST_DOUBT
from tpc_gui.data.wording import count
from tpc_gui.gui import theme
from tpc_gui.gui.widgets.basics import Elided, column, empty, explained, framed, label, row

RATE_TIP = (
    "The share of this person's answers that are probably wrong, with its 95% interval. It comes "
    "from how they agree with the others, with your decisions and with the groups."
)
COUNTS_TIP = (
    "Shared questions were answered by somebody else too. An answer is not used if others outweigh "
    "it, or if it is too likely to be wrong."
)


class RateBar(QWidget):
    """The interval on a track from 0 to 100%, with a dot at the estimate."""

    def __init__(self, error: ErrorRate) -> None:
        super().__init__()
        self._error = error
        self.setFixedHeight(12)

    def paintEvent(self, event: QPaintEvent) -> None:
        error, scheme = self._error, theme.colours()
        colour = QColor(scheme.problem if error.rate > MOST_DOUBT else theme.ACCENT)
        pale = QColor(colour)
        pale.setAlpha(110)
        spans = (0, 1, QColor(scheme.line), 2), (error.low, error.high, pale, 6)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for start, end, ink, width in (*spans, (error.rate, error.rate + 1e-4, colour, 10)):
                painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(*(QPointF(5 + x * (self.width() - 10), 6) for x in (start, end)))


class People(QWidget):
    def __init__(self, switch: Callable[[str, bool], None]) -> None:
        super().__init__()
        self._switch, self._layout = switch, column(spacing=0)
        self._shown: Sequence[Author] = ()
        self.setLayout(self._layout)

    def show_people(self, people: Sequence[Author]) -> None:
        if people != self._shown:
            self._shown = people
            empty(self._layout)
            for person in people:
                self._layout.addWidget(self._entry(person))
            self._layout.addStretch(1)

    def _entry(self, person: Author) -> QFrame:
        name = Elided("heading")
        name.setText(person.name or "You")
        head = row((name, 1))
        if person.name:
            tip = "Whether their work counts. Switching it off deletes nothing."
            switch = explained(QCheckBox("Counts"), f"Count the work of {person.name}", tip)
            switch.setChecked(person.on)
            switch.clicked.connect(partial(self._switched, person.name, switch))
            head.addWidget(switch)
        counts = explained(label(_counts(person), "muted", wrap=True), "", COUNTS_TIP)
        rate = label(f"Error rate: {person.error_in_words}" if person.on else "Switched off")
        layout = column(head, counts, explained(rate, "", RATE_TIP), spacing=3)
        if person.error and person.on:
            layout.addWidget(RateBar(person.error))
        layout.setContentsMargins(0, 8, 0, 10)
        return framed(layout, "example")

    def _switched(self, name: str, switch: QCheckBox, *_: object) -> None:
        self._switch(name, switch.isChecked())


def _counts(person: Author) -> str:
    more = {"shared": person.shared, "not used": person.unused, "on subgroups": person.inside}
    parts = [count(person.answers, "answer"), *(f"{n:,} {what}" for what, n in more.items() if n)]
    parts += [count(person.corrections, "correction")] * bool(person.corrections)
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
