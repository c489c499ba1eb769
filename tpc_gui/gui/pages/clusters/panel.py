"""The list of clusters, what sets the chosen one apart, and the corrections to whole clusters."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from tpc_gui.analysis.document import corrections
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.descriptions import Description
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.analysis.state import Analysis
from tpc_gui.data import wording
from tpc_gui.gui.page import Context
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
    row,
    scrolled,
    show_number,
    show_points,
)
from tpc_gui.gui.widgets.dialogs import panel
from tpc_gui.gui.widgets.group_list import GroupList

HINT = "Click a cluster to see what sets it apart, to name it or to correct it."
MOST_CLUSTERS = 1_000


class ClusterPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._controller = context, context.controller
        self._outcome: Outcome | None = None
        self._names: tuple[str, ...] = ()
        self._description: Description | None = None
        self._hinted: tuple[Description, ...] = ()
        self._whole_cluster: np.ndarray | None = None
        self.groups = GroupList()
        self.groups.itemSelectionChanged.connect(self._select_cluster)
        self.groups.itemDoubleClicked.connect(lambda: self._rename())
        QShortcut("F2", self, self._rename)
        tip = "Normally your answers decide. Type a number to fix it."
        self.count = Automatic("Number of clusters", tip, MOST_CLUSTERS)
        self.count.valueChanged.connect(self._fix_count)
        self.rename = button("Rename…", "Give this cluster a name", self._rename)
        self.merge = button("Merge…", "Join this cluster with another", self._merge)
        self.ask = button("Ask more", "Ask me more about this cluster", self._ask_more)
        self.heading = label(look="heading", wrap=True)
        self.caption = label(look="muted", wrap=True)
        self.traits = label(wrap=True)
        self._members = {
            kind: (
                label(look="muted", wrap=True),
                button(
                    f"{kind.capitalize()} members",
                    f"Select the {kind} members",
                    partial(self._select_members, kind),
                    "link",
                ),
            )
            for kind in ("typical", "doubtful")
        }
        members = [
            item for text, link in self._members.values() for item in (row(link, None), text)
        ]
        for text, _ in self._members.values():
            text.setIndent(7)
        details = framed(column(self.heading, self.caption, self.traits, *members, None, spacing=3))
        tools = row(self.rename, self.merge, self.ask, spacing=6)
        self.setLayout(
            column(
                (card((self.groups, 1), form(self.count), margin=10), 1),
                (card((scrolled(details), 1), tools, margin=10), 1),
                spacing=10,
            )
        )

    def refresh(self, outcome: Outcome) -> None:
        controller = self._controller
        names = controller.names(outcome)
        if outcome is not self._outcome or names != self._names:
            self._follow(outcome, names)
        if controller.selection is None and self.groups.chosen:
            self.groups.clearSelection()
        self.count.chosen = len(names)
        show_number(self.count, controller.analysis.settings.clusters or 0)
        cluster, descriptions = self._chosen, controller.results.descriptions(outcome)
        if descriptions and descriptions is not self._hinted:
            self._hinted = descriptions
            self.groups.show_hints(["\n".join(each.traits) for each in descriptions])
        self.rename.setEnabled(cluster is not None)
        self.ask.setEnabled(cluster is not None)
        self.merge.setEnabled(cluster is not None and len(names) > 1)
        self._description = descriptions[cluster] if descriptions and cluster is not None else None
        self.heading.setVisible(cluster is not None)
        if cluster is not None:
            share = outcome.sizes[cluster] / outcome.sizes.sum()
            rows = wording.count(outcome.sizes[cluster], "row")
            self.heading.setText(f"{names[cluster]}: {rows} ({share:.0%})")
        self._describe(outcome)

    def _follow(self, outcome: Outcome, names: tuple[str, ...]) -> None:
        """Numbers change when clusters merge, so the choice stays with the rows instead."""
        before, chosen = self._outcome, self._chosen
        self._outcome, self._names = outcome, names
        self.groups.show_groups(outcome, names)
        if before is None or before is outcome or chosen is None:
            return
        if before.analysis.dataset is outcome.analysis.dataset:
            heirs = outcome.clustering.labels[before.clustering.labels == chosen]
            with QSignalBlocker(self.groups):
                self.groups.setCurrentIndex(
                    self.groups.model().index(int(np.bincount(heirs).argmax()), 0)
                )
            if self._controller.selection is self._whole_cluster:
                self._select_cluster()

    def _describe(self, outcome: Outcome) -> None:
        description, dataset = self._description, outcome.analysis.dataset
        traits = description.traits if description else ()
        plain = "Its members show what it holds." if description else "…"
        caption = "Compared with all other rows:" if traits else plain
        self.caption.setText(HINT if self._chosen is None else caption)
        show_points(self.traits, traits)
        self.traits.setVisible(bool(traits))
        for kind, (text, link) in self._members.items():
            rows = getattr(description, kind, ())
            text.setText(cards.roll_call(dataset, rows))
            text.setVisible(len(rows) > 0)
            link.setVisible(len(rows) > 0)

    @property
    def _chosen(self) -> int | None:
        return next(iter(self.groups.chosen), None)

    def _select_cluster(self) -> None:
        if self._outcome and self._chosen is not None:
            self._controller.select(self._outcome.clustering.labels == self._chosen)
            self._whole_cluster = self._controller.selection

    def _select_members(self, kind: str) -> None:
        if self._description:
            self._controller.select(getattr(self._description, kind))

    def _fix_count(self, count: int) -> None:
        self._controller.configure("number of clusters", clusters=count or None)

    def _rename(self) -> None:
        if self._chosen is not None:
            name = explained(QLineEdit(self._names[self._chosen]), "Name", "")
            name.selectAll()
            self._correct("Rename", "renaming", name, corrections.rename, name.text)

    def _merge(self) -> None:
        if self._chosen is not None:
            others = {k: name for k, name in enumerate(self._names) if k != self._chosen}
            other = Choice(f"Merge {self._names[self._chosen]} with", "", others, lambda _: None)
            self._correct("Merge", "merge", other, corrections.merge, lambda: other.value)

    def _correct(
        self,
        verb: str,
        name: str,
        field: QWidget,
        correct: Callable[..., Analysis],
        value: Callable[[], object],
    ) -> None:
        """Ask for one value, then correct the cluster as it was when the user chose it."""
        assert self._outcome is not None
        clustering, cluster = self._outcome.clustering, self._chosen
        dataset = self._outcome.analysis.dataset
        dialog = panel(self, f"{verb} cluster", form(field), accept=verb)
        dialog.accepted.connect(
            lambda: self._controller.edit(
                name, lambda now: correct(now, clustering, cluster, value()), rows_of=dataset
            )
        )
        dialog.open()
        field.setFocus()

    def _ask_more(self) -> None:
        outcome, cluster = self._outcome, self._chosen
        if outcome is None or cluster is None:
            return
        ask = partial(
            corrections.ask_more,
            clustering=outcome.clustering,
            cluster=cluster,
            twins=outcome.twins,
        )
        if self._controller.edit("questions on a cluster", ask, rows_of=outcome.analysis.dataset):
            self._context.go_to("Questions")
