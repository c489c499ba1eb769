"""The table of differences, and the choice of what the group is compared with."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget

from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation.differences import SAMPLED_ROWS, Differences, differences
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.pages.clusters.details import Level
from tpc_gui.gui.pages.clusters.difference_table import DifferenceTable
from tpc_gui.gui.widgets.basics import Choice, button, framed, label, row

REST = None
CHOOSE = "Choose a group in the list to see what sets it apart, or two to compare them."
NOTHING = "No word, value or column tells them apart by more than chance would."


class Contrast(Derived[Differences]):
    title = "Comparing the groups"


class DifferenceView(QStackedWidget):
    view_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._results = controller.results
        self.table = DifferenceTable()
        self._message = label(look="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._message)
        self.addWidget(self.table)
        tip = "The rows that the chosen group is compared with."
        self.against = Choice("Against", tip, {}, self._choose)
        self.against.setMaximumWidth(280)
        self._other: int | None = REST
        tip = "Copy the whole table, to paste into a spreadsheet"
        self._copy = button("Copy", tip, self.table.copy, "link")
        self.bar = framed(row(None, label("Against", "muted"), (self.against, 9), self._copy))
        self.remark = ""

    def refresh(self, level: Level, chosen: list[Group]) -> None:
        """Of two chosen groups, the first is compared with the second."""
        groups, names, self.remark = level.groups, self._results.suggestions, ""
        others = [x for x in groups.listed if x.size and x not in chosen[:1]]
        self.against.offer({REST: level.rest(names), **{x.id: names.caption(x) for x in others}})
        self.against.show_value(chosen[1].id if len(chosen) == 2 else self._other)
        self.against.setEnabled(len(chosen) == 1)
        clusters = [groups.cluster(group.id) for group in chosen]
        if len(chosen) == 1 and self.against.value is not REST:
            clusters.append(groups.cluster(self.against.value))
        if not 0 < len(clusters) <= 2 or None in clusters:
            self._say(CHOOSE)
            return
        here, there, *_ = (*clusters, REST)
        assert here is not None
        scope = level.dataset, chosen[0].id, self.against.value
        work = partial(differences, level.dataset, groups.clustering, here, there)
        found = self._results.derive(Contrast(scope, groups), work)
        if found is None or not found.lines:
            self._say(NOTHING if found else self._results.problem(Contrast) or "Comparing…")
            return
        other = "The rest" if there is REST else names.caption(groups.clusters[there])
        self.table.lines.show_lines(found.lines, names.caption(chosen[0]), other)
        self.setCurrentWidget(self.table)
        self._copy.setEnabled(True)
        if found.sampled:
            self.remark = f"From at most {SAMPLED_ROWS:,} rows a side, drawn at random."

    def _say(self, text: str) -> None:
        self._message.setText(text)
        self.setCurrentWidget(self._message)
        self._copy.setEnabled(False)

    def _choose(self, other: int | None) -> None:
        self._other = other
        self.view_changed.emit()
