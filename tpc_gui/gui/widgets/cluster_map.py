"""The map, wired to the document: its rows, colours, selection and hover text."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.colouring import Colouring, by_group
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.clustering import ASIDE
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.map_view import MapView
from tpc_gui.storage.exports.figures import map_figure

HOVER_COLUMNS = 6
HOVER_TEXT = 240


class ClusterMap(MapView):
    def __init__(self, controller: Controller) -> None:
        super().__init__(self._row_summary)
        self._controller = controller
        self._coloured: tuple[Outcome, Colouring] | None = None
        self.selected.connect(controller.select)

    def refresh(self, outcome: Outcome | None, colouring: Colouring | None = None) -> None:
        """Colour by cluster, unless another colouring is given."""
        controller = self._controller
        if outcome is None:
            self._coloured = None
        elif self._coloured is None or self._coloured[0] is not outcome:
            self._coloured = outcome, by_group(outcome.groups)
        colouring = colouring or (self._coloured[1] if self._coloured else None)
        dataset = controller.analysis.dataset
        self.name_of = partial(cards.title, dataset) if dataset.holder("id") else None
        self.show_rows(controller.results.map(), colouring, controller.selection)

    def drawing(self) -> Callable[[], Figure] | None:
        points, colouring = self.points, self.colouring
        if points is None or colouring is None:
            return None
        return lambda: map_figure(points, colouring.of(slice(None)), colouring.legend)

    def _row_summary(self, row: int) -> str:
        dataset = self._controller.analysis.dataset
        if row >= dataset.n:
            return ""
        lines, weights = [cards.title(dataset, row)], {}
        if self._coloured:
            groups = self._coloured[0].groups
            clustering, weights = groups.clustering, groups.clustering.column_weights
            label = clustering.labels[row]
            sure = f", {clustering.confidence[row]:.0%} sure" if label != ASIDE else ""
            lines.append(groups.name_of(label) + sure)
        for column in cards.comparable(dataset, weights)[:HOVER_COLUMNS]:
            lines.append(f"{column.name}: {column.cells(slice(row, row + 1))[0]}")
        if text := cards.text(dataset, row):
            lines.append(text[:HOVER_TEXT])
        return "\n".join(lines)
