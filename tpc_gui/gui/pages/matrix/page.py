"""The answered pairs, Ẑ and Z′ as heat maps."""

import math

import numpy as np

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.gui import theme
from tpc_gui.gui.document.tasks import Matrices
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.matrix.heat_map import TIP, HeatMap
from tpc_gui.gui.widgets.basics import button, card, column, framed, label, row, tab_bar
from tpc_gui.gui.widgets.colour_scale import ColourScale
from tpc_gui.gui.widgets.group_list import GroupList
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.exports.figures.matrix import matrix_plot

LEAD = "One square for each pair of rows. Clean blocks on the diagonal mean clear clusters."
VIEWS = {
    "answers": ("Answered pairs, Σ", "What you said. A grey pair was not asked."),
    "completed": (
        "Completed sample, Ẑ",
        "Every pair among the rows that were asked about, filled in from your answers.",
    ),
    "extended": (
        "All rows, Z′",
        "The completed sample, extended to every row. Above ½, a pair counts as the same group.",
    ),
    "error": (
        "Error, Z′ − Z",
        "How far each entry is from the true 0 or 1. A pale tint still gives the right cluster.",
    ),
}


class MatrixPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Who goes with whom", LEAD, "Next: Diagnostics", "Diagnostics")
        self.tabs = tab_bar("Matrix", (title for title, _ in VIEWS.values()))
        self.tabs.setCurrentIndex(list(VIEWS).index("extended"))
        self.tabs.currentChanged.connect(self.view_changed)
        self.heat = HeatMap(self._describe)
        self.heat.picked.connect(self._pick)
        self.heat.selected.connect(self._select)
        self._shown: Outcome | None = None
        self._size = label(look="heading")
        self._meaning = label(wrap=True)
        self._scale = ColourScale()
        self.groups = GroupList()
        export = button("Export Z′…", "Write out every entry", context.files.export_dense_z, "link")
        tools = row(context.files.plot_button(self.heat, self._plot), export, None, spacing=2)
        about = card(self._size, self._meaning, self._scale, label(TIP, "muted", wrap=True), tools)
        side = framed(column(about, (card(self.groups, margin=10), 1), spacing=10))
        self.flank(side, 300, 210)
        self.set_body(
            row((card(row(self.tabs, None), (self.heat, 1), margin=8), 1), side, spacing=10)
        )

    def refresh(self) -> None:
        outcome = self.results.outcome()
        views = self.results.matrices(outcome) if outcome else None
        self.wait_for(views, Matrices)
        if outcome is None or views is None:
            return
        self.flag_provisional()
        if self.controller.selection is not None:
            clear = ("Clear the selection", lambda: self.controller.select(None))
            self.notice.say("info", "Pairs with no selected row are greyed.", clear)
        self.tabs.setTabVisible(list(VIEWS).index("error"), "error" in views)
        key = list(VIEWS)[self.tabs.currentIndex()]
        view, self._shown = views[key], outcome
        stops = view.stops(theme.colours())
        self.heat.show_matrix(view, stops, outcome.groups.colours, self.controller.selection)
        size = len(view.rows)
        self._size.setText(f"{size:,} × {size:,}" if size else "No answers yet")
        self._meaning.setText(VIEWS[key][1])
        self._scale.show_scale(stops, *view.ends)
        self.groups.show_groups(outcome.groups)
        self.groups.show_suggestions(self.results.suggestions)

    def _describe(self, a: int, b: int, value: float) -> str:
        dataset = self.controller.analysis.dataset
        text = "not known" if math.isnan(value) else f"{value:z.3f}"
        return f"{cards.title(dataset, a)} and {cards.title(dataset, b)}: {text}"

    def _select(self, rows: np.ndarray | None) -> None:
        if self._shown:
            self.controller.select(rows, self._shown.analysis.dataset)

    def _pick(self, a: int, b: int) -> None:
        outcome = self.results.last_outcome
        if outcome is None:
            return
        if outcome.twins[a] == outcome.twins[b]:
            self.controller.told.emit("good", "That is one row, or two identical ones.")
            return
        factor = outcome.clustering.factor
        self.context.answering.ask(
            a, b, f"This pair's entry of Z′ is {factor[a] @ factor[b]:z.2f}."
        )

    def _plot(self) -> Plot | None:
        view, outcome = self.heat.view, self._shown
        if view is None or outcome is None or not len(view.rows):
            return None
        seen = self.heat.window_seen, self.controller.selection
        return matrix_plot(view, outcome.analysis.dataset, outcome.groups, *seen)
