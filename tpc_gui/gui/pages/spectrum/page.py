"""The kernel, its eigenvalues, and the choice of s."""

from functools import partial

from PySide6.QtWidgets import QDoubleSpinBox

from tpc_gui.core.paper.theory import SampleNeeds, sample_needs
from tpc_gui.core.spectrum.compute import MAX_EIGENPAIRS, MAX_NEIGHBOURS, WIDTHS, Spectrum
from tpc_gui.core.spectrum.suggestion import Suggestion, suggest
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.document.tasks import Eigenpairs
from tpc_gui.gui.operations.files import Drawing
from tpc_gui.gui.page import Context, Page
from tpc_gui.gui.pages.spectrum.chart import SpectrumChart
from tpc_gui.gui.widgets.basics import (
    Automatic,
    Choice,
    button,
    card,
    column,
    explained,
    form,
    framed,
    label,
    number,
    row,
    scrolled,
    show_number,
)
from tpc_gui.gui.widgets.cluster_map import ClusterMap
from tpc_gui.storage.exports.figures import spectrum_figure

LEAD = "Each dot is a pattern found in your data. You can leave everything here automatic."
KERNELS = {
    "graph": "nearest-neighbour graph",
    "gaussian": "Gaussian",
    "cosine": "cosine",
    "linear": "linear",
}


class Coherence(Derived[tuple[int, SampleNeeds]]):
    title = "Measuring coherence"


class SpectrumPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context, "How much structure is there?", LEAD, "Next: Questions", "Questions"
        )
        configure = self.controller.configure
        self._spectrum: tuple[Spectrum, Suggestion] | None = None
        self.chart = SpectrumChart()
        self.chart.s_chosen.connect(lambda s: configure("change of s", s=s))
        tip = "How the likeness of two rows is measured. Automatic lets your answers decide."
        self.kernel = Choice("Likeness (kernel)", tip, {}, lambda k: configure("kernel", kernel=k))
        tip = "How many nearest rows each row is linked to."
        self.neighbours = number("Neighbours", tip, 1, MAX_NEIGHBOURS)
        self.neighbours.valueChanged.connect(lambda k: configure("neighbours", neighbours=k))
        self.reach = QDoubleSpinBox(minimum=WIDTHS[0], maximum=WIDTHS[1], singleStep=0.1)
        explained(
            self.reach, "Width", "How far likeness reaches, in typical distances between rows."
        )
        self.reach.setKeyboardTracking(False)
        self.reach.valueChanged.connect(lambda width: configure("width", width=width))
        tip = "More patterns can draw finer groups, but need more answers."
        self.s = Automatic("Patterns used (s)", tip, MAX_EIGENPAIRS)
        self.s.valueChanged.connect(lambda s: configure("change of s", s=s or None))
        self.automatic = button(
            "Back to automatic",
            "Let the method choose s",
            lambda: configure("automatic s", s=None),
            "link",
        )
        self._fields = form(self.kernel, self.neighbours, self.reach, self.s)
        self._mode = label(look="muted", wrap=True)
        self.suggested = label(look="heading")
        self.reason = label(wrap=True)
        self.needs = label(look="muted", wrap=True)
        self._effect = label(look="muted")
        self.map = ClusterMap(self.controller)

        key = label(
            "Bars: the gap after each dot. Orange ones stand out from those nearby.", "muted"
        )
        plot = card(
            (self.chart, 1), row(key, None, context.files.plot_button("spectrum", self._drawing))
        )
        words = framed(column(self.suggested, self.reason, self.needs, None, spacing=4))
        advice = card(scrolled(words))
        advice.setFixedHeight(150)
        right = framed(
            column(
                card(self._fields, row((self._mode, 1), self.automatic)),
                (card(self._effect, (self.map, 1)), 1),
                spacing=10,
            )
        )
        right.setFixedWidth(350)
        self.set_body(row((column((plot, 1), advice, spacing=10), 1), right, spacing=10))

    def refresh(self) -> None:
        spectrum = self.results.spectrum()
        self.notice.say("problem", self.results.problem(Eigenpairs))
        self._show_kernel()
        self.chart.setEnabled(spectrum is not None)
        self.s.setEnabled(spectrum is not None)
        if spectrum is None:
            self._spectrum = None
            self.chart.clear_spectrum()
            self.suggested.setText("" if self.results.problem(Eigenpairs) else "Working on it…")
            for text in (self.reason, self.needs, self._mode):
                text.clear()
        else:
            self._show_spectrum(spectrum)
        outcome = self.results.outcome()
        self.map.refresh(outcome)
        self._effect.setText(f"So far: {outcome.headline}" if outcome else "Placing the rows…")

    def _show_kernel(self) -> None:
        dataset, settings = self.controller.analysis.dataset, self.controller.analysis.settings
        own: dict[str, str] = (
            {} if dataset.similarity is None else {"precomputed": "your own similarity"}
        )
        measured = KERNELS if dataset.features or dataset.vectors is not None else {}
        self.kernel.offer({None: "automatic", **own, **measured})
        self.kernel.show_value(settings.kernel)
        name = settings.kernel or next(iter(own), "graph")
        self._fields.setRowVisible(self.neighbours, name == "graph")
        self._fields.setRowVisible(self.reach, name == "gaussian")
        show_number(self.neighbours, settings.neighbours)
        show_number(self.reach, settings.width)
        self.automatic.setVisible(settings.s is not None)

    def _show_spectrum(self, spectrum: Spectrum) -> None:
        if self._spectrum is None or self._spectrum[0] is not spectrum:
            self._spectrum = spectrum, suggest(spectrum)
            self.chart.show_spectrum(spectrum.values, self._spectrum[1].gaps)
        suggestion, settings = self._spectrum[1], self.controller.analysis.settings
        s = self._s(spectrum, suggestion)
        self.chart.show_s(s, f"s = {s}" if settings.s else f"suggested s = {s}")
        self.s.chosen = s
        show_number(self.s, s if settings.s else 0)
        self.suggested.setText(f"Suggested: s = {suggestion.s}")
        self.reason.setText(" ".join((suggestion.reason, *spectrum.notes)))
        if settings.s:
            self._mode.setText("Set by you.")
        elif not self.controller.analysis.method.uniform:
            self._mode.setText("All patterns count, the weak ones less.")
        else:
            self._mode.setText("Your answers decide how many count.")
        needs = self.results.derive(
            Coherence(spectrum, s), lambda _: (s, sample_needs(spectrum, s))
        )
        if needs:
            beyond = ", more than there are" * (
                needs[1].guaranteed > self.controller.analysis.dataset.n
            )
            self.needs.setText(
                f"With s = {needs[0]}, the paper's method calls for a sample of about "
                f"m = {needs[1].practical:,} rows; its worst-case guarantee asks for "
                f"{needs[1].guaranteed:,}{beyond}. Coherence μₛ = {needs[1].coherence:,.1f} "
                "(1 if the patterns cover all rows evenly, more as they dwell on a few)."
            )

    def _s(self, spectrum: Spectrum, suggestion: Suggestion) -> int:
        return min(self.controller.analysis.settings.s or suggestion.s, len(spectrum.values))

    def _drawing(self) -> Drawing | None:
        if self._spectrum is None:
            return None
        spectrum, suggestion = self._spectrum
        return partial(spectrum_figure, spectrum.values, self._s(*self._spectrum), suggestion.gaps)
