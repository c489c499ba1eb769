"""The search field: by words, in one column, or by likeness to a phrase or to some rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.likeness import like_phrase, like_rows
from tpc_gui.analysis.presentation.search import Found, search
from tpc_gui.core.progress import Progress
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import count
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.widgets.basics import (
    Choice,
    button,
    explained,
    label,
    number,
    row,
    show_number,
)

WORDS, LIKENESS = False, True
"""The ways to search besides within one column, which goes by its name."""
TIP = (
    "Finds the rows that have every word, whatever the case or accents.\n"
    '"top up": these words in this order\n'
    "top*: any word that starts so\n"
    "-card: without this word\n"
    "column:word, column=cell, column>10, column<2025-06"
)
PAUSE_MS = 300
NOTHING = Found(np.empty(0, np.intp))


class Search(Derived[Found]):
    title = "Searching"


class SearchBar(QWidget):
    view_changed = Signal()

    def __init__(self, controller: Controller, select_all: Callable[[], None]) -> None:
        super().__init__()
        self._controller = controller
        self.field = explained(QLineEdit(clearButtonEnabled=True), "Search", TIP)
        self.field.setMinimumWidth(70)
        self.field.textChanged.connect(self._typed)
        tip = "Look for words in every column or in one, or for texts that are like a phrase."
        self.way = Choice("Way to search", tip, {}, lambda _: self.view_changed.emit())
        self.way.setMinimumContentsLength(7)
        self.way.view().setMinimumWidth(200)
        tip = "How many rows to show, starting with the most alike."
        self.most = number("Rows to show", tip, 1, 1)
        self.most.hide()
        self.most.setSuffix(" rows")
        self.most.setStepType(self.most.StepType.AdaptiveDecimalStepType)
        self.most.valueChanged.connect(self.view_changed)
        self.count = explained(label(look="muted"), "Rows found", "")
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("0,000 rows"))
        self.select_all = button(
            "Select all", "Select every row that was found", select_all, "link"
        )
        # A phrase is slow to place, and half of one means little.
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.view_changed)
        self._dataset: Dataset | None = None
        self._liked: tuple[str, RowSet] | None = None
        """What the field says while it stands for some rows, and those rows."""
        self._found: Found | None = None
        parts = (self.field, 1), self.way, self.most, self.count, self.select_all
        self.setLayout(row(*parts, spacing=4))

    def look_for(self, query: str) -> None:
        self.way.show_value(WORDS)
        self.field.setText(query)
        self.view_changed.emit()

    def look_like(self, rows: np.ndarray) -> None:
        dataset = self._controller.analysis.dataset
        text = cards.title(dataset, int(rows[0])) if len(rows) == 1 else count(len(rows), "row")
        self.field.setText(f"Like {text}")
        self._liked = self.field.text(), RowSet.of(rows)
        self.view_changed.emit()

    @property
    def problem(self) -> str | None:
        return self._controller.results.problem(Search) if self.field.text().strip() else None

    @property
    def settled(self) -> bool:
        """Whether what was found is for what is typed."""
        idle = not self.field.text().strip()
        return idle or (self._controller.results.current(Search) and not self._pause.isActive())

    def found(self, dataset: Dataset) -> Found | None:
        """None for all the rows. While a search runs, the last one stands in for it."""
        if dataset is not self._dataset:
            self._offer(dataset)
        results, text, way = self._controller.results, self.field.text(), self.way.value
        self.field.setPlaceholderText("Type a phrase" if way is LIKENESS else "Search")
        self.way.setVisible(self._liked is None)
        found = self._found
        if not text.strip():
            self._controller.jobs.cancel(Search)
            found = None
        elif not self._pause.isActive():
            asked = self._liked[1] if self._liked else (text, way)
            results.derive(Search(dataset, asked), self._work(dataset, asked))
            found = results.latest(Search, dataset) if results.current(Search) else found
            found = NOTHING if self.problem else found
        if found is not self._found and found and found.cut:
            show_number(self.most, found.cut)
        self._found = found
        return found

    def show_count(self, rows: int, settled: bool) -> None:
        ranked = bool(self._found and self._found.cut)
        self.count.setText(count(rows, "row") if rows else "No rows")
        self.count.setVisible(not ranked)
        self.most.setVisible(ranked)
        self.select_all.setAccessibleName(f"Select all {rows:,}")
        self.select_all.setEnabled(settled and rows > 0)

    def _work(
        self, dataset: Dataset, asked: RowSet | tuple[str, str | bool]
    ) -> Callable[[Progress], Found]:
        analysis, pipeline = self._controller.analysis, self._controller.pipeline
        if isinstance(asked, RowSet):
            return lambda p: like_rows(dataset, pipeline.features(analysis, p), asked.array, p)
        text, way = asked
        if way is not LIKENESS:
            return partial(search, dataset, text, way if isinstance(way, str) else None)
        return lambda p: like_phrase(
            pipeline.encoder(analysis, p), pipeline.features(analysis, p), text, p
        )

    def _typed(self) -> None:
        self._liked = None
        if self.way.count() and self.way.value is LIKENESS:
            self._pause.start()
        self.view_changed.emit()

    def _offer(self, dataset: Dataset) -> None:
        if self._liked and self._dataset and dataset.reading is not self._dataset.reading:
            self.field.clear()  # Its rows were those of another reading.
        chosen = self.way.value if self.way.count() else WORDS
        ways: dict[str | bool, str] = {WORDS: "Words"}
        ways |= {LIKENESS: "Likeness"} if TEXT.features(dataset) else {}
        self.way.offer(ways | {each.name: f"In {each.name}" for each in dataset.columns})
        self.way.show_value(chosen)
        self.most.setMaximum(dataset.n)
        self._dataset, self._found = dataset, None
