"""Every answer in a list, the suspect ones first, where any can be flipped or removed."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTableView, QWidget

from tpc_gui.analysis.document import corrections
from tpc_gui.analysis.document.review import Review, review
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.state import Analysis
from tpc_gui.data import wording
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.widgets.basics import Choice, as_tip, button, card, column, label, row
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.gui.widgets.pair_view import PairView
from tpc_gui.gui.widgets.tables import DISPLAY, TIP, Index, Table

HEADERS = {"No.": 60, "First": 88, "Second": 88, "Answer": 78, "From": 84, "Note": 100}
WORDS = {True: "same", False: "different", None: "not sure"}
ORIGINS = {"person": "you", "correction": "corrected"}


class Reviewing(Derived[Review]):
    title = "Reviewing the answers"


class AnswerModel(QAbstractTableModel):
    def __init__(self, analysis: Analysis, parent: QWidget) -> None:
        super().__init__(parent)
        self.analysis = analysis
        self.positions: tuple[int, ...] = ()
        self._notes: dict[int, str] = {}

    def show_answers(
        self, analysis: Analysis, positions: tuple[int, ...], notes: dict[int, str]
    ) -> None:
        self.beginResetModel()
        self.analysis, self.positions, self._notes = analysis, positions, notes
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.positions)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADERS)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        position = self.positions[index.row()]
        if role != DISPLAY:
            return as_tip(self._notes.get(position, "")) if role == TIP else None
        a, b, same, origin = self.analysis.answers[position]
        if index.column() in (1, 2):
            return cards.title(self.analysis.dataset, (a, b)[index.column() - 1])
        note = self._notes.get(position, "")
        return (position + 1, a, b, WORDS[same], ORIGINS.get(origin, origin), note)[index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return list(HEADERS)[section] if across and role == DISPLAY else None


class AnswerReview(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._review: Review | None = None
        self.answers = AnswerModel(controller.analysis, self)
        self.table = Table("Answers")
        self.table.setModel(self.answers)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for index, width in enumerate(HEADERS.values()):
            header.resizeSection(index, width)
        self.table.selectionModel().selectionChanged.connect(self._show_choice)
        self.showing = Choice(
            "Show", "All answers, or one contradiction.", {}, lambda _: self._list()
        )
        self.chain = Notice()
        self.pair = PairView(controller)
        self.flip = button("Flip", "Turn same into different, or the reverse", self._flip)
        self.remove = button("Remove", "Take these answers back", self._remove)
        self._undo = button("Undo", "Take back the last change", controller.undo, "link")
        self._count = label(look="muted")
        tools = row(self.flip, self.remove, self._undo, None, self._count)
        listing = column(self.showing, self.chain, (card(self.table, margin=4), 1), tools)
        self.setLayout(row((listing, 5), (self.pair, 4), spacing=12))
        QShortcut(QKeySequence.StandardKey.Delete, self, self._remove)
        QShortcut(QKeySequence.StandardKey.Undo, self, controller.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, controller.redo)
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        controller = self._controller
        analysis, outcome = controller.analysis, controller.results.settled_outcome()
        found = outcome and controller.results.derive(
            Reviewing(outcome), lambda _: review(analysis, outcome.clustering)
        )
        if found and found is not self._review:
            self._review = found
            chains = {
                k: f"Contradiction {k + 1} of {len(found.chains)}" for k in range(len(found.chains))
            }
            chosen = self.showing.value if self.showing.count() else None
            self.showing.offer({None: "All answers, the suspect ones first", **chains})
            self.showing.show_value(chosen)
            self.answers.analysis = analysis
            self._list()
        self._show_choice()

    def _list(self) -> None:
        if self._review is None:
            return
        analysis, found, chosen = self.answers.analysis, self._review, self.showing.value
        positions = found.order if chosen is None else found.chains[chosen]
        self.answers.show_answers(analysis, positions, found.notes)
        self.table.selectRow(0)
        self._count.setText(
            f"{wording.count(len(analysis.answers), 'answer')}, {len(found.notes):,} in doubt"
        )
        if chosen is not None:
            self.chain.say("warning", _chain_in_words(analysis, positions))
        elif found.chains:
            text = f"Your answers hold {wording.count(len(found.chains), 'contradiction')}."
            self.chain.say("warning", text, ("Show the first", self._show_first))
        else:
            self.chain.hide()

    def _show_first(self) -> None:
        self.showing.show_value(0)
        self._list()

    def _chosen(self) -> list[int]:
        """Nothing while the list lags the answers, since its positions would name other ones."""
        listed, controller = self.answers.analysis, self._controller
        if listed.answers != controller.analysis.answers or not controller.has_rows_of(
            listed.dataset
        ):
            return []
        spans = self.table.selected_spans()
        return [p for span in spans for p in self.answers.positions[span]]

    def _show_choice(self) -> None:
        chosen, answers = self._chosen(), self.answers.analysis.answers
        self.flip.setEnabled(any(answers[position].same is not None for position in chosen))
        self.remove.setEnabled(bool(chosen))
        self.pair.setVisible(bool(answers))
        if chosen:
            a, b, *_ = answers[chosen[0]]
            self.pair.show_pair((a, b))

    def _flip(self) -> None:
        self._change("flip", corrections.flip)

    def _remove(self) -> None:
        self._change("removal", corrections.retract)

    def _change(self, name: str, change: Callable[[Analysis, Iterable[int]], Analysis]) -> None:
        chosen = self._chosen()
        self._controller.edit(name, lambda analysis: change(analysis, chosen))


def _chain_in_words(analysis: Analysis, chain: tuple[int, ...]) -> str:
    *links, apart = (analysis.answers[position] for position in chain)
    rows = [apart.a]
    for link in links:
        rows.append(link.b if link.a == rows[-1] else link.a)
    names = [cards.title(analysis.dataset, position) for position in rows]
    return f"{' = '.join(names)}, yet {names[0]} ≠ {names[-1]}. Flip or remove the wrong one."
