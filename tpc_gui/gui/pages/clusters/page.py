"""The result: clusters, map and rows, with one selection between them."""

import html

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QMenu

from tpc_gui.analysis.presentation.colouring import RAMP, Colouring, by_column, by_number
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.rowset import RowSet
from tpc_gui.data import wording
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.operations.pinning import PinTools
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.clusters.effect_line import EffectLine
from tpc_gui.gui.pages.clusters.gene_dialog import ask_for_gene
from tpc_gui.gui.pages.clusters.halves import Halves
from tpc_gui.gui.pages.clusters.panel import ClusterPanel
from tpc_gui.gui.pages.clusters.row_browser import DIFFERENCES, RowBrowser
from tpc_gui.gui.widgets.basics import Choice, button, card, column, explained, framed, label, row
from tpc_gui.gui.widgets.cluster_map import ClusterMap, names_shown, show_names
from tpc_gui.gui.widgets.colour_scale import ColourScale
from tpc_gui.gui.widgets.dragging import RowsHandle

LEAD = "Name the groups. To correct one, select rows on the map or below and drag them onto it."
GENE, CLUSTER, CONFIDENCE = -3, -2, -1
LEGEND_LENGTH = 22


class MapColours(Derived[Colouring]):
    title = "Colouring the map"


class ClustersPage(Page):
    def __init__(self, context: Context) -> None:
        title = "Your subgroups" if context.dividing.inside else "Your clusters"
        super().__init__(context, title, LEAD, "Next", lambda: context.go_to(self._next))
        controller = self.controller
        self.onward.setMinimumWidth(150)  # For either text, so that its neighbours hold still.
        self.panel = ClusterPanel(context, lambda: self.rows.turn_to(DIFFERENCES))
        self.flank(self.panel, 290, 280)
        self.map = ClusterMap(controller)
        tip = "What the colours of the map stand for."
        self.colour_by = Choice("Colour by", tip, {}, self._choose_colours)
        self._genes: list[str] = []
        tip = "Write each group's name on the map."
        self.names = explained(QCheckBox("Names"), "Names on the map", tip)
        self.names.clicked.connect(show_names)
        self.names.clicked.connect(self.view_changed)
        self._legend = label()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._legend.setMinimumHeight(10)
        self._scale = ColourScale()
        key = framed(
            column(
                label("Colour by", "muted"),
                self.colour_by,
                row(self.names, None),
                self._scale,
                (self._legend, 1),
                context.files.plot_button(self.map, self.map.plot),
                spacing=4,
            )
        )
        self.flank(key, 170, 130)

        self.effect = EffectLine(LEAD, self._show, controller)
        self.lead.hide()
        self.lead_line.addWidget(self.effect, 1)
        correcting = context.correcting
        self.selected = RowsHandle()
        self.selected.setMinimumWidth(60)  # A large count must not widen the window.
        self._tools = [
            button(text, tip, act, "link")
            for text, tip, act in (
                ("More like this", "Find the rows most like the selected ones", self._look_like),
                ("Move to…", "Put the selected rows in a group", correcting.ask_to_move),
                ("Remove", "They do not belong where they are", correcting.remove),
                ("Set aside", "They belong to no group: ask no more", correcting.set_aside),
                ("Clear", "Select nothing (Esc)", lambda: controller.select(None)),
            )
        ]
        self.pins = PinTools(controller, context.delivering)
        self.rows = RowBrowser(controller)
        QShortcut(QKeySequence.StandardKey.Find, self, self.rows.find_rows)
        tools = row((self.rows.remark, 1), self.selected, self.pins, *self._tools, spacing=0)
        self.rows.view_changed.connect(self.view_changed)
        self.panel.groups.itemSelectionChanged.connect(self.view_changed)
        self._menu = QMenu(self)
        for tool in self._tools:
            self._menu.addAction(tool.text(), tool.click)
        self.pins.extend(self._menu)
        self.rows.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.rows.table.customContextMenuRequested.connect(self._offer_tools)
        halves = Halves(card(row((self.map, 1), key), margin=8), card(self.rows, margin=8))
        self.rows.wanted.connect(halves.reveal_rows)
        self.header.insertWidget(1, halves.switch)
        self.set_body(row(self.panel, (column((halves, 1), tools, spacing=4), 1), spacing=10))

    @property
    def _next(self) -> str:
        return "Questions" if self.controller.analysis.log.silent else "Matrix Z"

    def refresh(self) -> None:
        self.onward.setText(f"Next: {self._next}")
        self.onward.setAccessibleName(self.onward.text())
        outcome, selection = self.results.outcome(), self.controller.selection
        self.wait_for(outcome)
        if outcome is None:
            return
        correcting = self.context.correcting
        self.effect.show_effect(correcting.effect, correcting.working)
        self.flag_provisional()
        dataset = outcome.analysis.dataset
        if self.is_new("columns", dataset):
            self._offer_colours(dataset)
        sketch = self.results.sketch(outcome)
        self.panel.refresh(outcome, sketch)
        self.rows.table.show_pins(self.pins.refresh())
        if self.rows.tabs.currentIndex() == DIFFERENCES:
            self.rows.differences.refresh(*self.panel.focus)
        self.rows.refresh(outcome)
        self.names.setChecked(names_shown())
        colouring = self._colouring(outcome)
        self.map.refresh(sketch or outcome.groups, colouring)
        self._show_key(colouring)
        self._tools[0].setVisible(not self.narrow)  # It is in the rows' own menu too.
        search = self.rows.search
        search.select_all.setVisible(not self.narrow or bool(search.field.text()))
        if self.is_new("selection", selection):
            count = 0 if selection is None else int(np.count_nonzero(selection))
            self.selected.setText(f"{wording.count(count, 'row')} selected")
            self.selected.setVisible(count > 0)
            for tool in self._tools:
                tool.setEnabled(count > 0)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # For another page, and not along with its workspace or window.
            self.panel.release_groups()

    def _offer_colours(self, dataset: Dataset) -> None:
        genes = [gene for gene in self._genes if gene in dataset.genes]
        plain = (x for x in dataset.columns if not (kind_of(x).rich or x.name in dataset.drawn))
        options: dict[int | str, str] = {CLUSTER: "cluster", CONFIDENCE: "confidence"}
        options.update([(GENE, "a gene…")] if dataset.genes else [])
        options.update((name, name) for name in (*genes, *(each.name for each in plain)))
        self.colour_by.offer(options)

    def _choose_colours(self, choice: int | str) -> None:
        dataset = self.controller.analysis.dataset

        def colour_by(gene: str) -> None:
            self._genes.append(gene)
            self._offer_colours(dataset)
            self.colour_by.show_value(gene)
            self.view_changed.emit()

        if choice != CLUSTER:
            self.controller.select(None)  # Or all other rows would stay grey, as if they had none.
        if choice == GENE:
            self.colour_by.show_value(CLUSTER)
            ask_for_gene(self, dataset.genes, colour_by)
        self.view_changed.emit()

    def _colouring(self, outcome: Outcome) -> Colouring | None:
        choice = self.colour_by.value
        if choice == CLUSTER:
            return None

        def work(_: object) -> Colouring:
            if choice == CONFIDENCE:
                return by_number(outcome.clustering.confidence, title="Confidence")
            return by_column(outcome.analysis.dataset.column(choice))

        return self.results.derive(MapColours(outcome.analysis.dataset, (outcome, choice)), work)

    def _show_key(self, colouring: Colouring | None) -> None:
        ticks = list(colouring.ticks.values()) if colouring else []
        self._scale.setVisible(bool(ticks))
        self._legend.setText(_legend(colouring) if colouring and not ticks else "")
        if ticks and self.is_new("scale", colouring):
            self._scale.show_scale(RAMP, ticks[0], ticks[-1])

    def _look_like(self) -> None:
        self.rows.look_like_selection()

    def _offer_tools(self, place: QPoint) -> None:
        if self.controller.selection is not None:
            self._menu.popup(self.rows.table.viewport().mapToGlobal(place))

    def _show(self, rows: RowSet) -> None:
        self.rows.look_for("")
        self.panel.groups.clearSelection()
        self.controller.select(rows.array)


def _legend(colouring: Colouring) -> str:
    return "<br>".join(
        f'<span style="color: {code}">●</span>&nbsp;{html.escape(name[:LEGEND_LENGTH])}'
        for name, code in colouring.legend.items()
    )
