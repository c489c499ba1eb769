"""All that was said in a list, the suspect answers first, where any can be taken back."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTableView, QWidget

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.narration import rows_of
from tpc_gui.analysis.acts.review import Chain, Review, review
from tpc_gui.analysis.acts.tally import verdict
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import MOST_CHOICES, Choices, Pick, Reply, asked_about
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.widgets.basics import Choice, as_tip, button, card, column, label, row
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.gui.widgets.pair_view import PairView
from tpc_gui.gui.widgets.pick_view import PickView
from tpc_gui.gui.widgets.row_table import RowTable
from tpc_gui.gui.widgets.tables import DISPLAY, TIP, Index, Table

HEADERS = {"No.": 48, "What was said": 320, "From": 84, "Note": 116}
ORIGINS = {"person": "you", "correction": "corrected"}
ALL, CORRECTIONS, RETRACTED = range(-3, 0)
"""What can be listed, besides each contradiction by its number."""


class Reviewing(Derived[Review]):
    title = "Reviewing the answers"


class StatementModel(QAbstractTableModel):
    outcome: Outcome
    found: Review
    positions: tuple[int, ...] = ()

    def show_statements(self, outcome: Outcome, found: Review, positions: tuple[int, ...]) -> None:
        self.beginResetModel()
        self.outcome, self.found, self.positions = outcome, found, positions
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.positions)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADERS)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP):
            return None
        position = self.positions[index.row()]
        said = self.outcome.analysis.log.statements[position]
        words = self.found.corrections.get(position)
        if isinstance(said, Reply):
            words = words or _reply_in_words(self.outcome, said)
        origin = said.author or ORIGINS.get(said.origin, said.origin)
        cell = (position + 1, words, origin, self.found.notes.get(position, ""))[index.column()]
        return as_tip(str(cell)) if role == TIP else cell

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return list(HEADERS)[section] if across and role == DISPLAY else None


class ReviewList(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: tuple[Outcome, Review] | None = None
        self.statements = StatementModel(self)
        self.table = Table("Statements")
        self.table.setModel(self.statements)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for index, width in enumerate(HEADERS.values()):
            header.resizeSection(index, width)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().selectionChanged.connect(self._show_choice)
        self.showing = Choice("Show", "What to list.", {}, lambda _: self._list())
        self.chain = Notice()
        self.pair = PairView(controller)
        self.pick = PickView(controller)
        self.rows = RowTable("Rows of the correction")
        self._rows_caption = label(look="heading", wrap=True)
        self._detail = QStackedWidget()
        self._detail.addWidget(self.pair)
        self._detail.addWidget(self.pick)
        self._detail.addWidget(card(self._rows_caption, (self.rows, 1), margin=8))
        self.flip = button("Flip", "Turn same into different, or the reverse", self._flip)
        self.remove = button("Take back", "These no longer count", self._remove)
        self._undo = button("Undo", "Undo the last change", controller.undo, "link")
        self._count = label(look="muted")
        tools = row(self.flip, self.remove, self._undo, None, self._count)
        listing = column(self.showing, (card(self.table, margin=4), 1), self.chain, tools)
        self.setLayout(row((listing, 6), (self._detail, 5), spacing=12))
        QShortcut(QKeySequence.StandardKey.Delete, self, self._remove)
        QShortcut(QKeySequence.StandardKey.Undo, self, controller.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, controller.redo)
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        results = self._controller.results
        outcome = results.settled_outcome()
        found = outcome and results.derive(
            Reviewing(outcome),
            lambda _: review(outcome.analysis, outcome.clustering, outcome.verdicts),
        )
        if outcome and found and (self._shown is None or found is not self._shown[1]):
            self._shown = outcome, found
            options = {ALL: "Everything that counts, the suspect answers first"}
            options |= {CORRECTIONS: "Corrections only"} if found.corrections else {}
            options |= {RETRACTED: "What was taken back"} if found.retracted else {}
            for at in range(len(found.chains)):
                options[at] = f"Contradiction {at + 1} of {len(found.chains)}"
            chosen = self.showing.value if self.showing.count() else ALL
            self.showing.offer(options)
            self.showing.show_value(chosen)
            self._list()
        self._show_choice()

    def _list(self) -> None:
        if self._shown is None:
            return
        analysis, found, chosen = self._shown[0].analysis, self._shown[1], self.showing.value
        positions = {
            ALL: found.order,
            CORRECTIONS: tuple(at for at in found.order if at in found.corrections),
            RETRACTED: found.retracted,
            **{at: chain.positions for at, chain in enumerate(found.chains)},
        }[chosen]
        self.statements.show_statements(self._shown[0], found, positions)
        self.table.selectRow(0)
        said = count(len(analysis.replies), "answer"), count(analysis.log.corrections, "correction")
        self._count.setText(f"{', '.join(said)}; {found.suspects:,} in doubt")
        if chosen >= 0:
            self.chain.say("warning", _chain_in_words(analysis.dataset, found.chains[chosen]))
        elif found.chains:
            text = f"Your answers hold {count(len(found.chains), 'contradiction')}."
            self.chain.say("warning", text, ("Show the first", self._show_first))
        else:
            self.chain.hide()

    def _show_first(self) -> None:
        self.showing.show_value(0)
        self._list()

    def _chosen(self) -> list[int]:
        """Nothing while the list lags the document, since its positions may name other things."""
        listed, controller = self._shown and self._shown[0].analysis, self._controller
        if not listed or listed.log != controller.analysis.log:
            return []
        spans = self.table.selected_spans() if controller.has_rows_of(listed.dataset) else []
        return [at for span in spans for at in self.statements.positions[span]]

    def _show_choice(self) -> None:
        chosen, log = self._chosen(), self._controller.analysis.log
        counting = [log.statements[at] for at in chosen if at not in log.retracted]
        self.flip.setEnabled(any(isinstance(x, Answer) and x.same is not None for x in counting))
        self.remove.setEnabled(bool(counting))
        self._detail.setVisible(bool(self.statements.positions))
        if not (chosen and self._shown):
            return
        (outcome, found), said = self._shown, log.statements[chosen[0]]
        if isinstance(said, Answer):
            self._detail.setCurrentWidget(self.pair)
            self.pair.show_pair((said.a, said.b))
        elif isinstance(said, Pick) and chosen[0] not in found.corrections:
            self._detail.setCurrentWidget(self.pick)
            self.pick.show_choices(Choices(said.row, said.groups[:MOST_CHOICES]), said.choice)
        else:
            self._detail.setCurrentIndex(2)
            rows = rows_of([log.statements[at] for at in log.act(chosen[0])])
            self._rows_caption.setText(found.corrections[chosen[0]])
            self.rows.rows.show_rows(outcome.analysis.dataset, rows.array, outcome)

    def _flip(self) -> None:
        self._change("flip", corrections.flip)

    def _remove(self) -> None:
        self._change("retraction", corrections.retract)

    def _change(self, name: str, change: Callable[[Analysis, Iterable[int]], Analysis]) -> None:
        chosen = set(self._chosen()) - self._controller.analysis.log.retracted
        self._controller.edit(name, lambda analysis: change(analysis, chosen))


def _reply_in_words(outcome: Outcome, reply: Reply) -> str:
    """A pick goes by the group that its chosen example is in now."""
    dataset = outcome.analysis.dataset
    names = [cards.mention(dataset, at) for at in asked_about(reply)]
    if isinstance(reply, Pick) and (firm := reply.firm()) and firm[0].same:
        group = outcome.groups.name_of(outcome.clustering.labels[firm[0].b])
        return f"{names[0]}: in {group}, with {cards.mention(dataset, firm[0].b)}"
    return f"{' and '.join(names)}: {verdict(reply)}"


def _chain_in_words(dataset: Dataset, chain: Chain) -> str:
    names = [cards.mention(dataset, position) for position in chain.rows]
    return f"{' = '.join(names)}, yet {names[0]} ≠ {names[-1]}. Flip or take back the wrong one."
