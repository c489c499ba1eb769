"""The list of groups, what sets the chosen one apart, and the corrections to whole groups."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.acts import plans
from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.descriptions import Description
from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data import wording
from tpc_gui.gui.operations.sweeping import sweep
from tpc_gui.gui.page import Context
from tpc_gui.gui.pages.clusters.drop_list import DropList
from tpc_gui.gui.widgets.basics import (
    Automatic,
    button,
    card,
    column,
    form,
    framed,
    label,
    row,
    scrolled,
    show_number,
    show_points,
)

HINT = "Click a group to see what sets it apart, or to name it. Ctrl-click to choose several."
ASIDE = "They are in no group, and are not asked about. Move any to a group to bring it back."
MOST_CLUSTERS = 1_000


class ClusterPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._controller = context, context.controller
        correcting = context.correcting
        self._outcome: Outcome | None = None
        self._description: Description | None = None
        self._hinted: tuple[Description, ...] = ()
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
        self.merge = button("Merge…", tip, lambda: correcting.ask_to_merge(self._ids))
        tip = "While a group is locked, no row enters or leaves it unless you move it"
        self.lock = button("Lock", tip, lambda: correcting.set_locked(self._ids, not self._locked))
        self.colour = button(
            "Colour…", "Choose its colour", lambda: correcting.recolour(self._chosen[0]), "link"
        )
        self.ask = button("Ask more", "Ask me more about this group", self._ask_more, "link")
        tip = "Go through this group's doubtful rows and near misses, a page at a time"
        self.sweep = button(
            "Sweep…",
            tip,
            lambda: sweep(self, self._controller, correcting, self._chosen[0]),
            "link",
        )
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
        tools = column(
            row(self.rename, self.merge, self.lock, spacing=6),
            row(self.sweep, self.ask, self.colour, None, spacing=2),
            spacing=2,
        )
        self.setLayout(
            column(
                (card((self.groups, 1), form(self.count), margin=10), 6),
                (card((scrolled(details), 1), tools, margin=10), 5),
                spacing=10,
            )
        )

    def refresh(self, outcome: Outcome) -> None:
        controller, groups = self._controller, outcome.groups
        if outcome is not self._outcome:
            following = controller.selection is self._whole_groups is not None
            self._outcome = outcome
            self.groups.show_groups(groups)
            if following:
                self._select_groups()
        if self._strayed(outcome):
            self.groups.clearSelection()
        self.count.chosen = len(groups.clusters)
        show_number(self.count, controller.analysis.settings.clusters or 0)
        descriptions = controller.results.descriptions(outcome)
        if descriptions and descriptions is not self._hinted:
            self._hinted = descriptions
            described = zip(groups.clusters, descriptions, strict=True)
            self.groups.show_hints({group.id: "\n".join(x.traits) for group, x in described})
        chosen = self._chosen
        cluster = groups.cluster(chosen[0].id) if len(chosen) == 1 else None
        self._description = descriptions[cluster] if descriptions and cluster is not None else None
        self.rename.setEnabled(len(chosen) == 1)
        self.colour.setEnabled(len(chosen) == 1)
        self.ask.setEnabled(cluster is not None and not self._locked)
        self.sweep.setEnabled(self.ask.isEnabled())
        self.merge.setEnabled(bool(chosen) and len(groups.listed) > 1)
        self.lock.setEnabled(bool(chosen))
        self.lock.setText("Unlock" if self._locked else "Lock")
        self.lock.setAccessibleName(self.lock.text())
        self._describe(outcome)

    def _describe(self, outcome: Outcome) -> None:
        chosen, description, dataset = self._chosen, self._description, outcome.analysis.dataset
        traits = description.traits if description else ()
        size = sum(group.size for group in chosen)
        if len(chosen) == 1:
            title = chosen[0].title
            plain = "Its members show what it holds." if description else "…"
            caption = "Compared with all other rows:" if traits else plain
            caption = caption if size else "It has no rows. Drop some on it, or clear its name."
        elif chosen:
            title = f"{len(chosen):,} groups"
            caption = wording.first_few([group.title for group in chosen], 8)
        elif NO_GROUP in self.groups.chosen:
            title, size, caption = "Set aside", outcome.groups.aside, ASIDE
        else:
            title, caption = "", HINT
        self.heading.setText(f"{title}: {wording.count(size, 'row')} ({size / dataset.n:.0%})")
        self.heading.setVisible(bool(title))
        self.caption.setText(caption)
        show_points(self.traits, traits)
        self.traits.setVisible(bool(traits))
        for kind, (text, link) in self._members.items():
            rows = getattr(description, kind, ())
            text.setText(cards.roll_call(dataset, rows))
            text.setVisible(len(rows) > 0)
            link.setVisible(len(rows) > 0)

    @property
    def _chosen(self) -> list[Group]:
        listed, ids = self._outcome.groups.listed if self._outcome else (), self.groups.chosen
        return [group for group in listed if group.id in ids]

    @property
    def _ids(self) -> list[int]:
        return [group.id for group in self._chosen]

    @property
    def _locked(self) -> bool:
        return bool(self._chosen) and all(group.locked for group in self._chosen)

    def _strayed(self, outcome: Outcome) -> bool:
        """Whether the selection has left the chosen groups, which would seem to be acted on."""
        selection, chosen = self._controller.selection, self.groups.chosen
        if selection is None:
            return any(group.size for group in self._chosen)
        if not chosen or selection is self._whole_groups:
            return False
        return not np.isin(outcome.groups.by_row()[selection], chosen).all()

    def _select_again(self) -> None:
        """A click on a chosen group changes nothing in the list, yet asks for all its rows."""
        if self._controller.selection is not self._whole_groups:
            self._select_groups()

    def _select_groups(self) -> None:
        if self._outcome is None:
            return
        # Choosing nothing takes away only a selection that the list had made.
        if self.groups.chosen or self._controller.selection is self._whole_groups:
            self._controller.select(np.isin(self._outcome.groups.by_row(), self.groups.chosen))
            self._whole_groups = self._controller.selection

    def _select_members(self, kind: str) -> None:
        if self._description:
            self._controller.select(getattr(self._description, kind))

    def _fix_count(self, count: int) -> None:
        self._controller.configure("number of clusters", clusters=count or None)

    def _rename(self) -> None:
        if len(self._chosen) == 1:
            self._context.correcting.rename(self._chosen[0])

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
