"""The map, wired to the document: its rows, colours, selection and hover text."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSettings

from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.colouring import Colouring, by_group
from tpc_gui.analysis.presentation.map_names import map_names
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.core.clustering import ASIDE
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.widgets.map_view import MapView
from tpc_gui.storage.exports.figures import Plot
from tpc_gui.storage.exports.figures.map import MapScene, map_plot

HOVER_COLUMNS = 6
HOVER_TEXT = 240


def names_shown() -> bool:
    return bool(QSettings().value("names on the map", True, bool))


def show_names(shown: bool) -> None:
    QSettings().setValue("names on the map", shown)


class ClusterMap(MapView):
    def __init__(self, controller: Controller) -> None:
        super().__init__(self._row_summary, controller.start)
        self._controller = controller
        self._coloured: tuple[Groups, Colouring] | None = None
        self._dataset = controller.analysis.dataset
        self._names: Suggestions | None = None
        self._blind = False
        self.selected.connect(self._select)

    def refresh(
        self, groups: Groups | None, colouring: Colouring | None = None, blind: bool = False
    ) -> None:
        """Colour by cluster, unless another colouring is given. If `blind`, nothing is named."""
        controller, coloured = self._controller, self._coloured
        if groups is None:
            self._coloured = None
        elif coloured is None or coloured[0] is not groups:
            self._coloured = groups, by_group(groups)
        colouring = colouring or (self._coloured[1] if self._coloured else None)
        dataset = self._dataset = controller.analysis.dataset
        self.name_of = partial(cards.title, dataset) if dataset.holder("id") and not blind else None
        names = controller.results.suggestions if names_shown() and not blind else None
        if (names, blind) != (self._names, self._blind) or self._coloured is not coloured:
            self._names, self._blind, self.label = names, blind, None
            if groups and names:
                self.label = partial(map_names, groups, names)
            self.redraw()
        self.show_rows(controller.results.map(), colouring, controller.selection)

    def plot(self) -> Plot | None:
        points, colouring = self.points, self.colouring
        if points is None or colouring is None:
            return None
        seen, groups = self.seen, self._coloured[0] if self._coloured else None
        if groups and not colouring.title:
            colouring = by_group(groups, self._controller.results.suggestions)
        window = seen.left(), seen.right(), -seen.bottom(), -seen.top()
        marks = self._selection, self._pair, self.name_of
        scene = MapScene(points, colouring, window, *marks, names=self._names)
        return map_plot(scene, self._dataset, groups)

    def _select(self, rows: np.ndarray | None) -> None:
        self._controller.select(rows, self._dataset)

    def _row_summary(self, row: int) -> str:
        dataset = self._controller.analysis.dataset
        if row >= dataset.n or self._blind:
            return ""
        lines, weights = [cards.title(dataset, row)], {}
        if self._coloured:
            groups = self._coloured[0]
            clustering, weights = groups.clustering, groups.clustering.column_weights
            label = clustering.labels[row]
            sure = f", {clustering.confidence[row]:.0%} sure" if label != ASIDE else ""
            names = [*self._controller.results.suggestions.captions(groups), SET_ASIDE]
            lines.append(names[label] + sure)
        for column in cards.comparable(dataset, weights)[:HOVER_COLUMNS]:
            lines.append(f"{column.name}: {column.cells(slice(row, row + 1))[0]}")
        if text := cards.text(dataset, row):
            lines.append(text[:HOVER_TEXT])
        return "\n".join(lines)
