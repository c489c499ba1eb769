"""How questions are asked: the method, picks or pairs, and the paper's m and |Σ|."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from tpc_gui.core.methods import METHODS
from tpc_gui.core.paper.sampling import MOST_PAIRS, MOST_ROWS, Design
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.basics import (
    Choice,
    Elided,
    button,
    card,
    column,
    label,
    number,
    row,
    show_number,
)

TITLES = {name: method.title for name, method in METHODS.items()}
TIP = (
    "Guided questions are chosen to teach the most. The method of Yang and Jin's paper asks "
    "about a random sample, and needs more answers. "
    "Your answers serve both."
)


def method_choice(controller: Controller) -> Choice:
    choice = Choice("Method", TIP, TITLES, lambda name: controller.configure("method", method=name))
    choice.setMinimumContentsLength(15)
    return choice


class FormSwitch(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._buttons = {
            pairs: button(text, tip, partial(controller.ask_pairs, pairs), "mode")
            for pairs, text, tip in (
                (False, "Groups", "Pick a row's group. It takes about half as many answers (G)"),
                (True, "Pairs", "Say whether two rows belong together (P)"),
            )
        }
        for each in self._buttons.values():
            each.setCheckable(True)
            QShortcut(each.text()[0], self, each.click)
        self.setLayout(row(*self._buttons.values(), spacing=2))

    def refresh(self) -> None:
        self.setVisible(not self._controller.analysis.method.uniform)
        for pairs, each in self._buttons.items():
            each.setChecked(pairs == self._controller.results.prefers_pairs)


class SampleBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.m = number("Sampled rows (m)", "How many rows the questions are about.", 2, 2)
        self.m.valueChanged.connect(lambda m: controller.configure("sample size", m=m))
        tip = "How many pairs of sampled rows are drawn. Those that your answers imply are skipped."
        self.pairs = number("Pairs (Σ)", tip, 1, MOST_PAIRS)
        self.pairs.valueChanged.connect(self._set_pairs)
        self._defaults = button("Defaults", "Let the method choose both", self._reset, "link")
        self._used, self._advice = Elided(), Elided("muted")
        fields = [
            item for box in (self.m, self.pairs) for item in (label(box.accessibleName()), box)
        ]
        lines = column(row(*fields, self._defaults, None), self._used, self._advice, spacing=2)
        self.setLayout(row(card(lines, margin=6)))

    def refresh(self, design: Design | None) -> None:
        analysis = self._controller.analysis
        most = min(analysis.dataset.n, MOST_ROWS)
        if self.m.maximum() != most:
            with QSignalBlocker(self.m):
                self.m.setMaximum(most)
        self._defaults.setVisible(bool(analysis.settings.m or analysis.settings.pair_fraction))
        if design is not None:
            show_number(self.m, len(design.sample))
            show_number(self.pairs, len(design.pairs))
            outcome = self._controller.results.last_outcome
            used = outcome.clustering.sample if outcome else design.sample[:0]
            self._used.setText(_in_use(used, design))
            self._advice.setText(design.advice.text)

    def _set_pairs(self, pairs: int) -> None:
        m = self.m.value()
        fraction = min(pairs / (m * (m - 1) / 2), 1.0)
        self._controller.configure("number of pairs", m=m, pair_fraction=fraction)

    def _reset(self) -> None:
        self._controller.configure("default sample", m=None, pair_fraction=None)


def _in_use(used: np.ndarray, design: Design) -> str:
    """The clusters rest on the answered rows, be they fewer than the sample or more."""
    drawn, outside = len(design.sample), len(np.setdiff1d(used, design.sample))
    if outside:
        return f"In use: m = {len(used):,} answered rows, {outside:,} from outside this sample."
    return f"In use: m = {len(used):,} of these {drawn:,} rows."
