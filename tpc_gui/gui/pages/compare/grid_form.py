"""The fields that say what to compare."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from tpc_gui.analysis.compare.grid import Grid, Simulation
from tpc_gui.analysis.compare.running import Study
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.methods import METHODS
from tpc_gui.core.spectrum.compute import KERNELS, MAX_EIGENPAIRS
from tpc_gui.data.wording import quote
from tpc_gui.gui.widgets.basics import Choice, column, explained, form, label, number

SIMULATED = {"picks": "simulated picks", "pairs": "simulated pairs"}
HELD_OUT = {"own": "your own answers"}
AUTOMATIC = "auto"
MOST_ANSWERS = 100_000
MOST_SEEDS = 100


class Ticks(QWidget):
    """Any of a few values."""

    changed = Signal()

    def __init__(self, name: str, options: Mapping[Any, str], ticked: Iterable[Any]) -> None:
        super().__init__()
        self._name = name
        self.boxes = {
            value: explained(QCheckBox(text), text, "") for value, text in options.items()
        }
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, (value, box) in enumerate(self.boxes.items()):
            box.setChecked(value in ticked)
            box.toggled.connect(self.changed)
            grid.addWidget(box, *divmod(place, 2))
        self.setLayout(column(label(f"{name}s", "heading"), grid, spacing=2))

    @property
    def ticked(self) -> tuple[Any, ...]:
        return tuple(x for x, box in self.boxes.items() if box.isChecked() and not box.isHidden())

    def values(self) -> tuple[Any, ...]:
        if not self.ticked:
            raise InputError(f"Tick one {self._name.lower()} at least.")
        return self.ticked


class Numbers(QLineEdit):
    """A list of whole numbers, among which None may stand for the method's own choice."""

    def __init__(self, name: str, tip: str, text: str, allowed: range, auto: bool = False) -> None:
        super().__init__(text)
        explained(self, name, f"{tip} Give one value or several, with spaces between.")
        self._allowed, self._auto = allowed, auto

    def values(self) -> tuple[Any, ...]:
        # A comma between digits is refused: "10,100" may be one number or two.
        words = [word.strip(",%") for word in self.text().lower().split()]
        return tuple(map(self._value, [*filter(None, words)] or [AUTOMATIC if self._auto else ""]))

    def _value(self, word: str) -> int | None:
        if self._auto and word in (AUTOMATIC, "automatic"):
            return None
        # No leading zeros, or "1 000" would be taken for two numbers.
        if re.fullmatch("0|[1-9][0-9]{0,8}", word) and int(word) in self._allowed:
            return int(word)
        wanted = f"give whole numbers from {self._allowed[0]} to {self._allowed[-1]}"
        given = f", not {quote(word, 12)}" if word else ""
        also = f" or “{AUTOMATIC}”" if self._auto else ""
        raise InputError(f"{self.accessibleName()}: {wanted}{also}, with spaces between{given}.")


class GridForm(QWidget):
    changed = Signal()

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        settings = analysis.settings
        tip = "Answers made up from the true classes, or your own, some of them hidden at a time."
        self.judge = Choice("Judge by", tip, {}, lambda _: self.changed.emit())
        self.methods = Ticks("Method", {name: name for name in METHODS}, METHODS)
        kernels = {None: AUTOMATIC} | {name: name for name in KERNELS}
        self.kernels = Ticks("Kernel", kernels, [settings.kernel])
        tip = "How many eigenvectors are used."
        self.s = Numbers("Patterns (s)", tip, AUTOMATIC, range(1, MAX_EIGENPAIRS + 1), auto=True)
        tip = "How many rows the paper's method asks about."
        self.m = Numbers("Sample (m)", tip, AUTOMATIC, range(2, MOST_ANSWERS + 1), auto=True)
        tip = "The most answers to simulate."
        self.budgets = Numbers("Answers", tip, "10 25 50", range(MOST_ANSWERS + 1))
        tip = "The chance that each simulated answer is wrong."
        self.wrong = Numbers("Wrong (%)", tip, "0", range(101))
        tip = "How many times each setting is run, with other random draws."
        self.seeds = number("Seeds", tip, 1, MOST_SEEDS, 5)
        self._fields = form(self.s, self.m, self.budgets, self.wrong, self.seeds)
        for field in (self.s, self.m, self.budgets, self.wrong, self.seeds):
            field.textChanged.connect(self.changed)
        for ticks in (self.methods, self.kernels):
            ticks.changed.connect(self.changed)
        judge = column(label("Judge by", "heading"), self.judge, spacing=2)
        self.setLayout(column(judge, self.methods, self.kernels, self._fields, None, spacing=10))

    def refresh(self, analysis: Analysis) -> None:
        """Offer only what means something for this data."""
        dataset = analysis.dataset
        self.judge.offer(HELD_OUT if dataset.classes is None else SIMULATED | HELD_OUT)
        self.kernels.setVisible(dataset.has_points)  # A similarity alone is its own kernel.
        self.kernels.boxes["precomputed"].setVisible(dataset.similarity is not None)
        for field in (self.budgets, self.wrong):
            self._fields.setRowVisible(field, self.simulating)
        self._fields.setRowVisible(self.m, self._sampling)

    def study(self, analysis: Analysis) -> Study:
        """Raises an InputError that says which field to put right."""
        kernels = (analysis.settings.kernel,) if self.kernels.isHidden() else self.kernels.values()
        choices = self.methods.values(), kernels, self.s.values(), self.seeds.value()
        if not self.simulating:
            return Study(analysis, Grid(*choices))
        simulation = Simulation(
            self.budgets.values(),
            tuple(percent / 100 for percent in self.wrong.values()),
            self.m.values() if self._sampling else (None,),
            picks=self.judge.value == "picks",
        )
        # From no answers, or all the settings would start with the help of this one's questions.
        return Study(Analysis(analysis.dataset, analysis.settings), Grid(*choices, simulation))

    @property
    def simulating(self) -> bool:
        return self.judge.value in SIMULATED

    @property
    def _sampling(self) -> bool:
        return self.simulating and any(METHODS[name].uniform for name in self.methods.ticked)
