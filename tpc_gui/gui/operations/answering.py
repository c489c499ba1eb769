"""Ways to give and check answers other than one question after another."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.accuracy.check import start_check
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Closure, Pair, ordered
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.operations.review import ReviewList
from tpc_gui.gui.widgets.basics import form, label, number
from tpc_gui.gui.widgets.dialogs import panel
from tpc_gui.gui.widgets.pair_view import PairView

BUDGET = 100


class Answering:
    def __init__(self, parent: QWidget, controller: Controller, go_to: Callable[[str], None]):
        self._parent = parent
        self._controller = controller
        self._go_to = go_to

    @property
    def can_simulate(self) -> bool:
        return self._controller.analysis.dataset.holder("truth") is not None

    @property
    def simulated(self) -> int:
        return sum(answer.origin == "simulated" for answer in self._controller.analysis.replies)

    def simulate(self) -> None:
        controller = self._controller
        settings = controller.analysis.settings
        fixed = controller.analysis.method.uniform and (settings.m or settings.pair_fraction)
        budget = number("Answers", "How many questions to answer.", 1, 100_000, BUDGET)
        if controller.analysis.method.uniform:
            budget.setMinimum(0)
            budget.setSpecialValueText("every drawn pair")
            budget.setValue(0 if fixed else BUDGET)
        wrong = number("Wrong answers", "The chance that each answer is wrong.", 0, 50)
        wrong.setSuffix("%")
        seed = number("Seed", "Decides which answers are wrong.", 0, 999_999, settings.seed)
        picks = controller.results.picking
        text = (
            f"The true classes {'pick groups' if picks else 'answer about pairs'} in your place. "
            "These answers are marked, and can be cleared without touching yours."
        )
        if controller.analysis.method.uniform:
            text += " They keep to the sample (m) that the Questions page shows."
        fields = form(budget, wrong, seed)
        dialog = panel(self._parent, "Simulate", label(text, wrap=True), fields, accept="Simulate")
        dialog.accepted.connect(
            lambda: controller.simulate(
                budget.value() or None, wrong.value() / 100, seed.value(), picks
            )
        )
        dialog.open()

    def clear_simulated(self) -> None:
        self._controller.edit("clearing of simulated answers", corrections.clear_simulated)

    def review(self) -> None:
        listing = ReviewList(self._controller)
        dialog = panel(self._parent, "Review answers and corrections", (listing, 1))
        room = self._parent.window().size()  # The screen may be no larger.
        dialog.resize((room * 0.8).expandedTo(QSize(1220, 600)).boundedTo(room))
        dialog.open()
        listing.refresh()
        listing.table.setFocus()

    def check(self) -> None:
        self.plan("check", start_check)

    def plan(self, label: str, plan: Callable[[Analysis], Analysis]) -> None:
        """Plan questions on the clusters that are shown, and go to them."""
        if outcome := self._controller.results.outcome():
            self._controller.edit(label, plan, rows_of=outcome.analysis.dataset)
            self._go_to("Questions")

    def ask(self, a: int, b: int, remark: str) -> None:
        """Show one pair that the user picked, and take an answer on it."""
        controller, pair = self._controller, ordered(a, b)
        dataset = controller.analysis.dataset
        known = Closure(controller.analysis.log.evidence.pairs).implied(a, b)
        if known is not None:
            remark += f" Your answers so far say “{'same' if known else 'different'}”."

        def answered(pair: Pair, same: bool | None) -> None:
            dialog.close()
            if same is not None:  # "Not sure" must not displace an earlier answer on this pair.
                controller.answer(pair, same, dataset)

        view = PairView(controller, answered)
        dialog = panel(self._parent, "Are these in the same group?", label(remark), (view, 1))
        dialog.resize(QSize(720, 560).boundedTo(self._parent.window().size()))
        dialog.open()
        view.keep_showing(pair)
        view.setFocus()
