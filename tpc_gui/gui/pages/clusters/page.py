"""The result: clusters, map and rows, with one selection between them."""

import html
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tpc_gui.analysis.document import corrections
from tpc_gui.analysis.presentation.colouring import Colouring, by_column, by_number
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.data import wording
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.clusters.panel import ClusterPanel
from tpc_gui.gui.pages.clusters.row_browser import RowBrowser
from tpc_gui.gui.widgets.basics import Choice, button, card, column, form, framed, label, row
from tpc_gui.gui.widgets.cluster_map import ClusterMap
from tpc_gui.gui.widgets.dialogs import panel

LEAD = "Name them, drag on the map to select rows, and correct what is wrong."
CLUSTER, CONFIDENCE = -2, -1
LEGEND_LENGTH = 22


class MapColours(Derived[Colouring]):
    title = "Colouring the map"


class ClustersPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Your clusters", LEAD, "Next: Matrix Z", "Matrix Z")
        controller = self.controller
        self.panel = ClusterPanel(context)
        self.panel.setFixedWidth(290)
        self.map = ClusterMap(controller)
        tip = "What the colours of the map stand for."
        self.colour_by = Choice("Colour by", tip, {}, lambda _: self.view_changed.emit())
        self._legend = label()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._legend.setMinimumHeight(10)
        key = framed(
            column(
                label("Colour by", "muted"),
                self.colour_by,
                (self._legend, 1),
                context.files.plot_button("map", self.map.drawing),
                spacing=4,
            )
        )
        key.setFixedWidth(170)

        self.selected = label(look="muted")
        self.move_rows = button(
            "Move to…", "Put the selected rows in a cluster", self._move, "link"
        )
        tip = "Say that the selected rows do not belong where they are"
        self.remove_rows = button("Remove from cluster", tip, self._remove, "link")
        self.deselect = button("Clear", "Select nothing", lambda: controller.select(None), "link")
        tools = row(None, self.selected, self.move_rows, self.remove_rows, self.deselect, spacing=2)
        self.rows = RowBrowser(controller, tools)
        self.rows.view_changed.connect(self.view_changed)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        split.addWidget(card(row((self.map, 1), key), margin=8))
        split.addWidget(card(self.rows, margin=8))
        split.setSizes([1100, 900])
        self.set_body(row(self.panel, (split, 1), spacing=10))

    def refresh(self) -> None:
        outcome, selection = self.results.outcome(), self.controller.selection
        self.wait_for(outcome)
        if outcome is None:
            return
        self.flag_provisional()
        dataset = outcome.analysis.dataset
        if self.is_new("columns", dataset):
            columns = {
                index: each.name
                for index, each in enumerate(dataset.columns)
                if not kind_of(each).rich
            }
            self.colour_by.offer({CLUSTER: "cluster", CONFIDENCE: "confidence", **columns})
        self.panel.refresh(outcome)
        self.rows.refresh(outcome)
        colouring = self._colouring(outcome)
        self.map.refresh(outcome, colouring)
        self._legend.setText(_legend(colouring) if colouring else "")
        if self.is_new("selection", selection):
            count = 0 if selection is None else int(np.count_nonzero(selection))
            self.selected.setText(f"{wording.count(count, 'row')} selected" if count else "")
            for tool in (self.move_rows, self.remove_rows, self.deselect):
                tool.setEnabled(count > 0)

    def _colouring(self, outcome: Outcome) -> Colouring | None:
        index = self.colour_by.value
        if index == CLUSTER:
            return None

        def work(_: object) -> Colouring:
            if index == CONFIDENCE:
                return by_number(outcome.clustering.confidence)
            return by_column(outcome.analysis.dataset.columns[index])

        return self.results.derive(MapColours(outcome.analysis.dataset, (outcome, index)), work)

    def _move(self) -> None:
        outcome, selection = self.results.last_outcome, self.controller.selection
        if outcome is None or selection is None:
            return
        targets: dict[int | None, str] = dict(enumerate(self.controller.names(outcome)))
        targets[None] = "a new cluster"
        target = Choice(
            f"Move {self.selected.text()} to".replace(" selected", ""), "", targets, lambda _: None
        )

        first = outcome.clustering.labels[selection.argmax()]
        target.show_value(next(cluster for cluster in targets if cluster != first))

        def move() -> None:
            rows = np.flatnonzero(selection)
            change = partial(
                corrections.move,
                clustering=outcome.clustering,
                rows=rows,
                cluster=target.value,
                twins=outcome.twins,
            )
            if self.controller.edit("move", change, rows_of=outcome.analysis.dataset):
                self.controller.told.emit(
                    "good", f"Moved to {targets[target.value]}. Rows like them follow."
                )

        dialog = panel(self, "Move rows", form(target), accept="Move")
        dialog.accepted.connect(move)
        dialog.open()

    def _remove(self) -> None:
        outcome, selection = self.results.last_outcome, self.controller.selection
        if outcome and selection is not None:
            rows = np.flatnonzero(selection)
            self.controller.edit(
                "removal",
                lambda now: corrections.remove(now, outcome.clustering, rows, outcome.twins),
                rows_of=outcome.analysis.dataset,
            )


def _legend(colouring: Colouring) -> str:
    return "<br>".join(
        f'<span style="color: {code}">●</span>&nbsp;{html.escape(name[:LEGEND_LENGTH])}'
        for name, code in colouring.legend.items()
    )
