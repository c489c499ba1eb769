"""Which columns and genes a question shows: the most telling, or those that the user chose."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.telling import separations
from tpc_gui.data import wording
from tpc_gui.data.dataset import Column
from tpc_gui.data.kinds.markers import marker_genes
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.widgets.basics import Elided, button, card, explained, row
from tpc_gui.gui.widgets.dialogs import panel
from tpc_gui.gui.widgets.lineup import Lineup
from tpc_gui.gui.widgets.strips import COLUMN_WIDTH, GENE_WIDTH

USUAL_COLUMNS = 12
DOTS = " A larger dot is more of the cells, and a stronger one a higher level."


class Ranked(NamedTuple):
    answers: int
    weights: dict[str, float]


class Ranking(Derived[Ranked]):
    title = "Ranking the columns"


class ColumnChoice(QWidget):
    def __init__(self, controller: Controller, changed: Callable[[], None]) -> None:
        super().__init__()
        self._controller, self._changed = controller, changed
        self._weights: dict[str, float] = {}
        self._chosen: list[str] = []
        self._shown: list[str] = []
        self._coverage = Elided("muted")
        self._button = button("Choose columns…", "Pick what to compare", self._choose, "link")
        self.setLayout(row((self._coverage, 1), self._button))

    @property
    def offered(self) -> list[Column]:
        return cards.comparable(self._controller.analysis.dataset, self._weights)

    def rank(self) -> None:
        """Ever more rarely: the eye has to find the columns again each time that they move."""
        outcome = self._controller.results.last_outcome
        answers = len(outcome.analysis.replies) if outcome else 0
        results, dataset = self._controller.results, self._controller.analysis.dataset
        known = results.latest(Ranking, dataset)
        self._weights = known.weights if known else {}
        fresh = known and known.weights and known.answers / 2 <= answers < 2 * known.answers + 8
        if outcome and not fresh and len(self.offered) > 1:
            work = partial(separations, dataset, outcome.clustering)
            results.derive(
                Ranking(dataset, outcome.analysis, series=dataset),
                lambda p: Ranked(answers, work(p)),
            )

    def take(self, groups: Sequence[np.ndarray], width: int | None = None) -> Lineup:
        """What to show in so many pixels. Genes are those that tell these groups' rows apart."""
        dataset, offered = self._controller.analysis.dataset, self.offered
        genes = [name for name in self._chosen if name in dataset.genes]
        by_name = {each.name: each for each in offered}
        columns = [by_name[name] for name in self._chosen if name in by_name]
        each_takes = GENE_WIDTH if dataset.genes and not columns else COLUMN_WIDTH
        room = max(width // each_takes, 1) if width else None
        automatic = not (genes or columns)
        if automatic and dataset.expression and dataset.genes:
            genes = marker_genes(dataset.expression, groups, min(room or 99, USUAL_COLUMNS))
        elif automatic:
            features = [each for each in offered if each.role == "feature"]
            columns = [*features, *(x for x in offered if x.role == "describing")][:USUAL_COLUMNS]
        self._shown = [*genes, *(each.name for each in columns)][:room]
        genes = genes[:room]
        columns = columns[: len(self._shown) - len(genes)]
        profiles = self._controller.results.profiles() or {}
        lineup = Lineup(columns, profiles, genes, dataset.expression)
        if dataset.genes:
            which = f" {len(genes)} of {wording.count(len(dataset.genes), 'gene')}"
            self._coverage.setText(f"{which}.{DOTS}" if width else which)
            self._button.setText("Choose genes…")
            self._button.setAccessibleName(self._button.text())
        else:
            telling = automatic and any(each.name in self._weights for each in columns)
            order = ", the most telling first" if telling else ""
            total = wording.count(len(offered), "column")
            stems = f": {wording.listing(lineup.stems)}" if lineup.stems else ""
            self._coverage.setText(f" {len(columns):,} of {total}{stems or order}")
        return lineup

    def _choose(self) -> None:
        genes = self._controller.analysis.dataset.genes
        captions = {x.name: f"{x.name}: {x.wording}".removesuffix(": ") for x in self.offered}
        captions |= {gene: gene for gene in sorted(genes) if gene not in captions}
        names = list(
            dict.fromkeys([*(name for name in self._shown if name in captions), *captions])
        )
        items = {name: QStandardItem(captions[name]) for name in names}
        for name, item in items.items():
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            item.setCheckable(True)
            if name in self._shown:
                item.setCheckState(Qt.CheckState.Checked)
        view = explained(QListView(uniformItemSizes=True), "Columns to show", "")
        model, found = QStandardItemModel(view), QSortFilterProxyModel(view)
        model.appendColumn(list(items.values()))
        found.setSourceModel(model)
        found.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        view.setModel(found)
        search = explained(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search", ""
        )
        search.textChanged.connect(found.setFilterFixedString)

        def accept() -> None:
            ticked = Qt.CheckState.Checked
            self._chosen = [name for name, item in items.items() if item.checkState() == ticked]
            self._chosen.sort(key=self._shown.__contains__)  # What is new must find room.
            self._changed()

        def usual() -> None:
            self._chosen = []
            self._changed()
            dialog.reject()

        back = button("Show the most telling", "Let the answers decide again", usual, "link")
        title = "Genes and columns to show" if genes else "Columns to show"
        dialog = panel(self, title, search, card(view, margin=4), row(back, None), accept="Show")
        dialog.accepted.connect(accept)
        dialog.open()
