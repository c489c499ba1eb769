"""The eigenvectors: how strong each is, how it is used, and what the answers say about s."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from tpc_gui.analysis.diagnostics import pattern_words
from tpc_gui.analysis.diagnostics.pattern_view import PatternView
from tpc_gui.analysis.diagnostics.pattern_words import Words
from tpc_gui.analysis.diagnostics.patterns import Patterns
from tpc_gui.analysis.presentation.colouring import DIVERGING
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.gui.document.tasks import Clusters, Eigenpairs, PatternUse, TrialsOfS
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.spectrum.chart import PatternChart
from tpc_gui.gui.pages.spectrum.settings_card import SettingsCard
from tpc_gui.gui.widgets.basics import (
    Choice,
    button,
    card,
    column,
    framed,
    label,
    row,
    scrolled,
    tab_bar,
)
from tpc_gui.gui.widgets.cluster_map import ClusterMap
from tpc_gui.gui.widgets.curve_chart import CurveChart
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.exports.figures.spectrum import spectrum_plot

LEAD = "Clusters are built from patterns found in your data. You can leave everything automatic."
TABS = ("Strength and weight", "Groups carried", "Error against s")
STRENGTH, CARRIED, ERROR = range(3)
NEEDS_ANSWERS = (
    "This needs answers that show two groups, and two rows that share one.\n"
    "Answer some questions, then come back."
)
SCALE = "".join(f'<span style="color: {code}">●</span>' for code in DIVERGING)


class SpectrumPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "How much structure is there?", LEAD, "Next: Questions", "Questions"
        )
        self.tabs = tab_bar("Plot", TABS)
        self.tabs.currentChanged.connect(lambda _: self.view_changed.emit())
        self.chart, self.errors = PatternChart(), CurveChart()
        self.chart.s_chosen.connect(lambda s: self.controller.configure("change of s", s=s))
        self.chart.selected.connect(self._select)
        self.errors.clicked.connect(self._adopt)
        self.errors.chart.setCursor(Qt.CursorShape.PointingHandCursor)
        self._empty = label(look="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._plots = QStackedWidget()
        for each in (self._empty, self.chart, self.errors):
            self._plots.addWidget(each)
        self.save = context.files.plot_button(self._plots, self._plot)
        plots = card(row(self.tabs, None, self.save), (self._plots, 1), margin=10)

        self._headline, self._text = label(look="heading", wrap=True), label(wrap=True)
        self._aside = label(look="muted", wrap=True)
        self._advised: int | None = None
        tip = "Take the s that your answers favour"
        self.adopt = button("Use s", tip, lambda: self._adopt(self._advised))
        words = framed(column(self._headline, self._text, self._aside, None, spacing=3))
        advice = card(row((scrolled(words), 1), column(self.adopt, None)), margin=10)

        self.settings = SettingsCard(self.controller)
        self.map = ClusterMap(self.controller)
        tip = "What the colours of the map stand for. This changes nothing in the result."
        self.colour_by = Choice("Colour by", tip, {}, lambda _: self.view_changed.emit())
        self._legend = label(look="muted", wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        mapped = card(
            row(label("Colour by"), (self.colour_by, 1)),
            (self.map, 1),
            row((self._legend, 1), context.files.plot_button(self.map, self.map.plot)),
        )
        right = framed(column(self.settings, (mapped, 1), spacing=10))
        self.flank(right, 350, 270)
        advice.setFixedHeight(124)
        self.set_body(row((column((plots, 1), advice, spacing=10), 1), right, spacing=10))

    def refresh(self) -> None:
        spectrum, tab = self.results.spectrum(), self.tabs.currentIndex()
        self.notice.say(
            "problem", self.results.problem(Eigenpairs, Clusters, PatternUse, TrialsOfS)
        )
        self.tabs.setTabText(STRENGTH, "Strength" if self.narrow else TABS[STRENGTH])
        selected = self._show_map(spectrum)
        patterns = self.results.patterns() if spectrum else None
        s = self.controller.analysis.settings.s
        count = len(spectrum.values) if spectrum else 0
        self.settings.refresh(
            PatternView(spectrum.values, patterns, s).cut if spectrum else 0, count
        )
        offer = False
        if spectrum is None or (tab != STRENGTH and patterns is None):
            self._show_waiting()
        elif patterns and patterns.carried is None and tab != STRENGTH:
            self._show_empty(NEEDS_ANSWERS)
            guess = f"The eigenvalues alone point to about s = {patterns.suggestion.s}."
            self._say(Words("Your answers do not say yet which patterns matter", guess))
        elif tab == ERROR:
            offer = self._show_trials()
        else:
            if self.is_new("chart", spectrum, patterns, s, tab, selected):
                self.chart.show_view(
                    PatternView(spectrum.values, patterns, s, tab == CARRIED, selected)
                )
            self._plots.setCurrentWidget(self.chart)
            self._describe(patterns, tab)
        self.adopt.setText(f"Use {pattern_words.named(self._advised)}")
        self.adopt.setAccessibleName(self.adopt.text())
        self.adopt.setVisible(offer)
        self.save.setEnabled(self._plots.currentWidget() is not self._empty)

    def _show_map(self, spectrum: Spectrum | None) -> int | None:
        """Returns the number of the eigenvector that colours it."""
        numbers = range(1, len(spectrum.values) + 1) if spectrum else ()
        self.colour_by.offer({None: "cluster", **{k: f"pattern {k}" for k in numbers}})
        outcome, selected = self.results.outcome(), self.colour_by.value
        groups = outcome.groups if outcome else None
        self.map.refresh(groups, selected and self.results.pattern_colours(selected))
        standing = outcome.headline if outcome else "Placing the rows…"
        self._legend.setText(f"below 0 {SCALE} above 0" if selected else standing)
        return selected

    def _describe(self, patterns: Patterns | None, tab: int) -> None:
        if patterns is None:
            self._say(Words("Placing the rows…"))
        elif tab == CARRIED:
            self._say(pattern_words.on_carried(patterns))
        else:
            notes = patterns.suggestion.reason, *patterns.notes, patterns.advice.text
            self._say(pattern_words.on_use(patterns), " ".join(notes))

    def _show_trials(self) -> bool:
        """Returns whether they advise another s."""
        (trials,) = self.results.trials() or (None,)
        if trials is None:
            self._show_waiting()
            return False
        if self.is_new("trials", trials):
            self.errors.show_curve(pattern_words.trial_curve(trials))
        self._plots.setCurrentWidget(self.errors)
        self._say(pattern_words.on_trials(trials), "Click in the plot to use any s.")
        self._advised = trials.advised
        return not trials.followed

    def _show_waiting(self) -> None:
        if self.results.problem(Eigenpairs, Clusters, PatternUse, TrialsOfS):
            self._show_empty("There is nothing to plot. See the message above.")
        else:
            self._show_empty("Stopped." if self.results.stopped else "Working on it…")
        self._say(Words(""))

    def _show_empty(self, text: str) -> None:
        self._empty.setText(text)
        self._plots.setCurrentWidget(self._empty)

    def _say(self, words: Words, aside: str = "") -> None:
        for target, text in zip(
            (self._headline, self._text, self._aside), (*words, aside), strict=True
        ):
            target.setText(text)

    def _select(self, number: int | None) -> None:
        self.colour_by.show_value(number)
        self.view_changed.emit()

    def _adopt(self, s: float | None) -> None:
        chosen = int(s) if s else None
        self.controller.edit("choice of s", lambda analysis: analysis.with_settings(s=chosen))

    def _plot(self) -> Plot | None:
        shown = self._plots.currentWidget()
        if shown is self.chart and self.chart.view:
            return spectrum_plot(self.chart.view)
        return self.errors.plot() if shown is self.errors else None
