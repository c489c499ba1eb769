"""A verdict in plain words, then the figures behind it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, starmap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QStackedWidget, QWidget

from tpc_gui.analysis.accuracy.check import Check
from tpc_gui.analysis.accuracy.shares import Shares
from tpc_gui.analysis.accuracy.words import check_in_words
from tpc_gui.analysis.diagnostics.finding import Finding
from tpc_gui.analysis.diagnostics.quantities import Diagnostics, Quantity, as_html
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.core.scores import Scores
from tpc_gui.gui.document.tasks import Diagnosis
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.diagnostics.confusion import confusion_table
from tpc_gui.gui.pages.diagnostics.group_table import group_table
from tpc_gui.gui.turns import in_turns
from tpc_gui.gui.widgets.basics import (
    button,
    card,
    column,
    empty,
    explained,
    framed,
    label,
    row,
    scrolled,
    tab_bar,
)
from tpc_gui.gui.widgets.curve_chart import CurveChart
from tpc_gui.storage.exports.figures.confusion import confusion_plot

LEAD = "What is known about the result, and what would improve it."
TABS = ("Verdict", "Against the true classes", "All figures")
VERDICT, TRUTH, FIGURES = range(3)
SCORES = (
    ("ari", "Agreement (ARI)", ".3f", "1 is the true classes exactly, and 0 is chance."),
    ("nmi", "Shared information (NMI)", ".3f", "1 when the clusters tell the class exactly."),
    ("pair_error", "Pairs wrong", ".1%", "The share of all pairs wrongly together or apart."),
    ("precision", "Precision", ".1%", "Of the pairs put together, the share that belong together."),
    ("recall", "Recall", ".1%", "Of the pairs that belong together, the share put together."),
)


class DiagnosticsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Can you trust it?", LEAD, "Export…", context.delivering.choose)
        self.tabs = tab_bar("Diagnostics", TABS)
        self._sheets = [column(spacing=10) for _ in TABS]
        self._curves = row(spacing=10)
        self._awaited: dict[QBoxLayout, Iterator[QWidget]] = {}
        stack = QStackedWidget()
        for sheet in self._sheets:
            curves = [self._curves] if sheet is self._sheets[TRUTH] else []
            stack.addWidget(scrolled(framed(column(*curves, sheet, None, spacing=10))))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(self.view_changed)
        self.set_body(column(row(self.tabs, None), (stack, 1), spacing=10))

    def refresh(self) -> None:
        outcome = self.results.settled_outcome()
        diagnostics = self.results.diagnostics(outcome) if outcome else None
        self.wait_for(diagnostics, Diagnosis)
        if outcome is None or diagnostics is None:
            return
        self.tabs.setTabVisible(TRUTH, diagnostics.scores is not None)
        tab = self.tabs.currentIndex()
        named_by = self.results.descriptions(outcome) if tab != FIGURES else None
        if self.is_new(TABS[tab], diagnostics, named_by):
            empty(sheet := self._sheets[tab])
            if tab == FIGURES:
                sections = groupby(diagnostics.quantities, lambda quantity: quantity.section)
                self._fill(sheet, starmap(_section, sections))
            else:
                for part in self._parts(tab, outcome, diagnostics):
                    sheet.addWidget(part)
        if tab == TRUTH and self.is_new("curves", curves := self.results.curves(outcome)):
            empty(self._curves)
            self._fill(self._curves, map(self._curve, [None] if curves is None else curves))

    def _fill(self, layout: QBoxLayout, parts: Iterator[QWidget]) -> None:
        """One in each turn, since charts and rich text are slow to make."""

        def adding() -> Iterator[None]:
            while self._awaited.get(layout) is parts:
                if (part := next(parts, None)) is None:
                    del self._awaited[layout]
                else:
                    layout.addWidget(part, int(layout is self._curves))
                    yield

        self._awaited[layout] = parts
        in_turns(self, adding())

    def _parts(self, tab: int, outcome: Outcome, diagnostics: Diagnostics) -> list[QWidget]:
        scores = diagnostics.scores
        if tab == TRUTH:
            return [self._confusion(outcome, scores)] if scores and scores.confusion.size else []
        (verdict, *others), names = diagnostics.findings, self.results.suggestions
        return [
            self._finding(verdict, "title"),
            *(self._finding(finding, "heading") for finding in others),
            self._next_steps(outcome, diagnostics.check),
            *([_tiles(scores)] if scores else []),
            *([_groups(outcome, diagnostics.shares, names)] if diagnostics.shares else []),
        ]

    def _finding(self, finding: Finding, look: str) -> QWidget:
        headline = self.results.suggestions.within(finding.headline, finding.about)
        lines = label(headline, look, wrap=True), label(finding.advice, wrap=True)
        layout = row((column(*lines, spacing=2), 1), spacing=16, margin=12)
        if remedy := finding.remedy:
            layout.addWidget(button(remedy.title, finding.headline, partial(self.apply, remedy)))
        banner = framed(layout, finding.level)
        banner.setProperty("quiet", look != "title")  # Or the verdict is lost among them.
        return banner

    def _next_steps(self, outcome: Outcome, check: Check | None) -> QWidget:
        context = self.context
        more = button("Answer more questions", "", lambda: context.go_to("Questions"))
        more.setEnabled(self.results.question() != (None,))
        if outcome.analysis.log.silent:
            return framed(row(more, None))
        tip = "Pick the groups of rows drawn at random, to measure the share that is rightly placed"
        title = "Check more rows" if check and not check.stale else "Check the result"
        said = check_in_words(check, outcome.clustering.accuracy) if check else ""
        standing = label(said, "crossed" if check and check.stale else "muted", wrap=True)
        return framed(row(more, button(title, tip, context.answering.check), (standing, 1)))

    def _curve(self, curve: Curve | None) -> QWidget:
        if curve is None:
            shown = card(label("Tracing the error curves…", "muted"))
        else:
            chart = CurveChart(curve)
            save = self.context.files.plot_button(chart, chart.plot)
            shown = card(row(label(curve.title, "heading"), None, save), (chart, 1))
        shown.setFixedHeight(280)
        return shown

    def _confusion(self, outcome: Outcome, scores: Scores) -> QWidget:
        table = (
            scores.confusion,
            outcome.analysis.dataset.class_names,
            outcome.groups.names,
        )
        shown = confusion_table(*table)
        save = self.context.files.plot_button(shown, partial(confusion_plot, *table))
        title = label("True classes (down) against clusters (across)", "heading")
        return card(row(title, None, save), shown)


def _groups(outcome: Outcome, shares: Shares, names: Suggestions) -> QWidget:
    note = "Estimates with 95% intervals, which a check corrects and narrows."
    title = row(label("Each group", "heading"), label(note, "muted"), None, spacing=12)
    return card(title, group_table(outcome.groups, shares, names))


def _tiles(scores: Scores) -> QWidget:
    tiles = []
    for field, name, style, meaning in SCORES:
        value = getattr(scores, field)
        figure = label("not defined" if value is None else f"{value:z{style}}", "figure")
        tiles.append((explained(card(figure, label(name, "muted")), name, meaning), 1))
    return framed(row(*tiles, spacing=10))


def _section(title: str, quantities: Iterable[Quantity]) -> QWidget:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(8)
    for line, quantity in enumerate(quantities):
        name = ", ".join(filter(None, (quantity.label, quantity.symbol)))
        cells = ((name, ""), (quantity.text, "heading"), (quantity.meaning, "muted"))
        for place, (text, look) in enumerate(cells):
            cell = label(as_html(text), look, wrap=True)
            cell.setTextFormat(Qt.TextFormat.RichText)
            cell.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(cell, line, place)
    grid.setColumnMinimumWidth(0, 280)
    grid.setColumnMinimumWidth(1, 130)
    grid.setColumnStretch(2, 1)
    return card(label(title, "heading"), grid)
