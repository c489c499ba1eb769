"""The tree of groups, the details of the chosen one, and the corrections to whole groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShortcut
from PySide6.QtWidgets import QSplitter, QWidget

from tpc_gui.analysis.acts import plans
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.subgroups.tree import Tree
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.gui.operations.sweeping import sweep
from tpc_gui.gui.page import Context
from tpc_gui.gui.pages.clusters.details import Details, Level
from tpc_gui.gui.pages.clusters.drop_list import DropList
from tpc_gui.gui.widgets.basics import (
    Automatic,
    button,
    card,
    column,
    form,
    row,
    scrolled,
    show_number,
)
from tpc_gui.gui.widgets.group_list import LINE_HEIGHT

MOST_CLUSTERS = 1_000
FEWEST_LINES, LIST_MARGINS, MOST_LIST_SHARE = 5, 38, 0.5


class ClusterPanel(QWidget):
    def __init__(self, context: Context, show_differences: Callable[[], None]) -> None:
        super().__init__()
        self._context, self._controller = context, context.controller
        correcting, dividing = context.correcting, context.dividing
        self._outcome: Outcome | None = None
        self._tree: Tree | None = None
        self.focus: tuple[Level, list[Group]]
        """The chosen groups, and the level of the first."""
        self._whole_groups: np.ndarray | None = None
        self.groups = DropList()
        self.groups.itemSelectionChanged.connect(self._select_groups)
        self.groups.itemClicked.connect(self._select_again)
        self.groups.itemDoubleClicked.connect(lambda: self._rename())
        self.groups.rows_dropped.connect(correcting.move)
        self.groups.groups_dropped.connect(lambda id_: correcting.merge([id_, *self._ids]))
        QShortcut("F2", self, self._rename)
        tip = "Normally your answers decide. Type a number to fix it."
        self.count = Automatic("Number of clusters", tip, MOST_CLUSTERS)
        self.count.valueChanged.connect(self._fix_count)
        self.rename = button("Rename…", "Give this group a name (F2)", self._rename)
        tip = "Join this group with others. You can also drag it onto one"
        self.merge = button("Merge…", tip, self._merge)
        tip = "While a group is locked, no row enters or leaves it unless you move it"
        self.lock = button("Lock", tip, self._lock, "link")
        self.colour = button(
            "Colour…", "Choose its colour", partial(self._on_chosen, correcting.recolour), "link"
        )
        self.ask = button("Ask more", "Ask me more about this group", self._ask_more, "link")
        tip = "Go through this group's doubtful rows and near misses, a page at a time"
        sweeping = partial(sweep, self, self._controller, correcting)
        self.sweep = button("Sweep…", tip, partial(self._on_chosen, sweeping), "link")
        self._shaping = {
            text: button(text, tip, partial(self._on_chosen, act), "link" * text.endswith("…"))
            for text, tip, act in (
                ("Split", "Divide this group into subgroups, and work inside it", dividing.open),
                ("Open", "Work inside this group, on its subgroups", dividing.open),
                ("Put under…", "Make this group a subgroup of another", dividing.ask_for_parent),
                ("Promote", "Make this subgroup a group of its own", dividing.promote),
                ("Unsplit…", "Remove this group's subgroups", dividing.undivide),
            )
        }
        self.details = Details(context.controller, show_differences)
        split, open_, put_under, promote, unsplit = self._shaping.values()
        tools = column(
            row(*((x, 1) for x in (self.rename, self.merge, split, open_, promote)), spacing=4),
            row(self.sweep, self.ask, self.lock, None, spacing=2),
            row(self.colour, put_under, unsplit, None, spacing=2),
            spacing=2,
        )
        halves = self._halves = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10
        )
        halves.addWidget(card((self.groups, 1), form(self.count), margin=10))
        halves.addWidget(card((scrolled(self.details), 1), tools, margin=10))
        self._dragged = False
        halves.splitterMoved.connect(lambda: setattr(self, "_dragged", True))
        self.setLayout(column(halves))

    def refresh(self, outcome: Outcome, sketch: Groups | None) -> None:
        controller, groups = self._controller, outcome.groups
        tree = controller.results.tree(outcome)
        before = {group.id for group, _ in self.groups.lines}
        self.groups.show_groups(sketch or groups, tree.divisions)
        self._share_height()
        new = [item for group, item in self.groups.lines if group.id not in before]
        if len(new) == 1:  # Such as the one that some rows were just moved to.
            self.groups.scrollToItem(new[0])
        if outcome is not self._outcome or (self._tree and tree.divisions != self._tree.divisions):
            following = controller.selection is self._whole_groups is not None
            self._outcome, self._tree = outcome, replace(tree, groups=groups)
            if following:
                self._select_groups()
        if self._strayed():
            self.groups.clearSelection()
        self.count.chosen = len(groups.clusters)
        show_number(self.count, controller.analysis.settings.clusters or 0)
        descriptions = controller.results.descriptions(outcome)
        finer = controller.results.subgroup_descriptions(tree.divisions)
        self.groups.show_suggestions(controller.results.suggestions)
        self.groups.show_hints({groups: descriptions or (), **finer})
        chosen, level = self._chosen, Level(outcome.analysis.dataset, groups, descriptions)
        if chosen and (division := tree.holding(chosen[0].id)):
            inner = division.groups
            level = Level(division.analysis.dataset, inner, finer.get(inner), division.parent)
        self.focus = level, chosen
        self.details.show_groups(level, chosen, NO_GROUP in self.groups.chosen)
        self._offer(chosen, level)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """The details get what the list does not need, until the user drags the divider."""
        if not self._dragged:
            lines = max(len(self.groups.lines), FEWEST_LINES)
            needed = lines * LINE_HEIGHT + self.count.sizeHint().height() + LIST_MARGINS
            upper = min(needed, int(MOST_LIST_SHARE * self.height()))
            self._halves.setSizes([upper, self.height() - self._halves.handleWidth() - upper])

    def release_groups(self) -> None:
        """A group that was chosen to be named must not leave the other pages greyed."""
        if self._controller.selection is self._whole_groups is not None:
            self._controller.select(None)

    def _offer(self, chosen: list[Group], level: Level) -> None:
        single = len(chosen) == 1
        self.rename.setEnabled(single)
        self.colour.setEnabled(single)
        self.ask.setEnabled(single and chosen[0].size > 0 and not (self._locked or level.parent))
        self.sweep.setEnabled(self.ask.isEnabled())
        self.merge.setEnabled(bool(chosen) and len(level.groups.listed) > 1)
        self.lock.setEnabled(bool(chosen))
        self.lock.setText("Unlock" if self._locked else "Lock")
        self.lock.setAccessibleName(self.lock.text())
        offered: tuple[str, ...] = ("Split", "Put under…")
        if level.parent or self._context.dividing.inside:
            offered = ("Promote",)
        elif single and chosen[0].divided:
            offered = ("Open", "Unsplit…")
        for text, tool in self._shaping.items():
            tool.setVisible(text in offered)
            tool.setEnabled(single)

    @property
    def _chosen(self) -> list[Group]:
        if self._tree is None:
            return []
        levels = (self._tree.groups, *(division.groups for division in self._tree.divisions))
        by_id = {group.id: group for level in levels for group in level.listed}
        return [by_id[id_] for id_ in self.groups.chosen if id_ in by_id]

    @property
    def _ids(self) -> list[int]:
        return [group.id for group in self._chosen]

    @property
    def _locked(self) -> bool:
        return bool(self._chosen) and all(group.locked for group in self._chosen)

    def _strayed(self) -> bool:
        """Whether the selection has left the chosen groups, which would seem to be acted on."""
        selection, chosen = self._controller.selection, self.groups.chosen
        if selection is None:
            return any(group.size for group in self._chosen)
        if not (chosen and self._tree) or selection is self._whole_groups:
            return False
        return not self._tree.mask(chosen)[selection].all()

    def _select_again(self) -> None:
        """A click on a chosen group changes nothing in the list, yet asks for all its rows."""
        if self._controller.selection is not self._whole_groups:
            self._select_groups()

    def _select_groups(self) -> None:
        if self._tree is None or self._outcome is None:
            return
        # Choosing nothing takes away only a selection that the list had made.
        if self.groups.chosen or self._controller.selection is self._whole_groups:
            self._controller.select(
                self._tree.mask(self.groups.chosen), self._outcome.analysis.dataset
            )
            self._whole_groups = self._controller.selection

    def _on_chosen(self, act: Callable[[Group], None]) -> None:
        """The buttons follow the choice a turn later, so each act looks at it again."""
        if len(self._chosen) == 1:
            act(self._chosen[0])

    def _merge(self) -> None:
        if self._ids:
            self._context.correcting.ask_to_merge(self._ids)

    def _lock(self) -> None:
        if self._ids:
            self._context.correcting.set_locked(self._ids, not self._locked)

    def _fix_count(self, count: int) -> None:
        self._controller.configure("number of clusters", clusters=count or None)

    def _rename(self) -> None:
        self._on_chosen(self._context.correcting.rename)

    def _ask_more(self) -> None:
        outcome = self._outcome
        cluster = outcome.groups.cluster(self._ids[0]) if outcome and self._ids else None
        if outcome is None or cluster is None:
            return
        ask = partial(
            plans.ask_more, clustering=outcome.clustering, cluster=cluster, twins=outcome.twins
        )
        if self._controller.edit("questions on a group", ask, rows_of=outcome.analysis.dataset):
            self._context.go_to("Questions")
