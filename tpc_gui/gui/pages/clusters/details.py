"""What the chosen group holds, and what sets it apart."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.descriptions import Description
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data import wording
from tpc_gui.data.dataset import Dataset
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.document.tasks import Pictures
from tpc_gui.gui.pages.clusters.portrait import Portrait
from tpc_gui.gui.widgets.basics import Item, button, column, label, row, show_points
from tpc_gui.gui.widgets.tiles import SMALL_PICTURE, Glance, previews
from tpc_gui.gui.widgets.viewers.text import TALL_WINDOW

HINT = "Click a group to see what sets it apart, or to name it. Ctrl-click to choose several."
ASIDE = "They are in no group, and are not asked about. Move any to a group to bring it back."
PICTURES = 4


class MemberPictures(Pictures):
    pass


class Level(NamedTuple):
    """The groups of the page's own rows, or the subgroups of one of them."""

    dataset: Dataset
    groups: Groups
    descriptions: tuple[Description, ...] | None
    parent: Group | None = None

    def rest(self, names: Suggestions) -> str:
        """What one of its groups is compared with."""
        return f"the rest of {names.mention(self.parent)}" if self.parent else "all other rows"

    def on_page(self, rows: np.ndarray) -> np.ndarray:
        return self.dataset.in_whole(rows) if self.parent else rows


class Details(QWidget):
    def __init__(self, controller: Controller, show_differences: Callable[[], None]) -> None:
        super().__init__()
        self._controller = controller
        self._described: tuple[Dataset, Level, Description] | None = None
        self.heading = label(look="heading", wrap=True)
        self.caption = label(look="muted", wrap=True)
        self.traits = label(wrap=True)
        tip = "See all that sets it apart, from the rest or from one other group"
        self._more = button("All differences", tip, show_differences, "link")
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
        self.pictures = {kind: Glance(PICTURES) for kind in self._members}
        members: list[Item] = []
        for kind, (text, link) in self._members.items():
            text.setIndent(7)
            members += [row(link, None), self.pictures[kind], text]
        self.portrait = Portrait()
        apart = self.portrait, self.caption, self.traits, row(self._more, None)
        self.setLayout(column(self.heading, *apart, *members, None, spacing=3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # By the window, since its own width depends on whether these need a scroll bar.
        for pictures in self.pictures.values():
            pictures.setFixedHeight(90 if self.window().height() >= TALL_WINDOW else 60)

    def show_groups(self, level: Level, chosen: Sequence[Group], aside: bool) -> None:
        """`level` is that of the first of them. With none, `aside` may be chosen instead."""
        cluster = level.groups.cluster(chosen[0].id) if len(chosen) == 1 else None
        known = level.descriptions
        description = known[cluster] if known and cluster is not None else None
        dataset = self._controller.analysis.dataset
        self._described = (dataset, level, description) if description else None
        traits = description.traits if description else ()
        size, names = sum(group.size for group in chosen), self._controller.results.suggestions
        if len(chosen) == 1:
            title = chosen[0].title
            plain = "" if description else "…"
            caption = f"Compared with {level.rest(names)}:" if traits else plain
            caption = caption if size else "It has no rows. Drop some on it, or clear its name."
        elif chosen:
            title = f"{len(chosen):,} groups"
            caption = wording.first_few([names.mention(group) for group in chosen], 8)
        elif aside:
            title, size, caption = "Set aside", level.groups.aside, ASIDE
        else:
            title, caption = "", HINT
        # As in the report, a group's share leaves out the rows that are set aside.
        among = level.dataset.n - (level.groups.aside if chosen else 0)
        share = f" ({size / max(among, 1):.0%})" if len(chosen) < 2 or not level.parent else ""
        self.heading.setText(f"{title}: {wording.count(size, 'row')}{share}")
        self.heading.setVisible(bool(title))
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))
        show_points(self.traits, traits)
        self.traits.setVisible(bool(traits))
        self._more.setVisible(bool(traits) or len(chosen) == 2)
        colour = chosen[0].colour if chosen else None
        self.portrait.show_portrait(description and description.portrait, colour)
        self._show_members(level, description, colour)

    def _show_members(
        self, level: Level, description: Description | None, colour: str | None
    ) -> None:
        """As pictures if they have any, or else in words."""
        dataset = self._controller.analysis.dataset
        form = cards.drawn_form(dataset)
        members = {x: getattr(description, x, np.empty(0, np.intp)) for x in self._members}
        first = {kind: level.on_page(rows)[:PICTURES].tolist() for kind, rows in members.items()}
        sizes = {at: SMALL_PICTURE for rows in first.values() for at in rows}
        loaded = previews(self._controller, MemberPictures, sizes) if form and sizes else None
        for kind, (text, link) in self._members.items():
            rows, pictures = first[kind], self.pictures[kind]
            link.setVisible(bool(rows))
            text.setText(cards.roll_call(level.dataset, members[kind].tolist()))
            text.setVisible(bool(rows and not form))
            pictures.setVisible(bool(rows and form))
            pictures.set_colour(colour)
            shown = {at: {form: loaded[at][form]} for at in rows} if form and loaded else {}
            pictures.show_rows(dataset, list(shown), shown)

    def _select_members(self, kind: str) -> None:
        if self._described:
            dataset, level, description = self._described
            self._controller.select(level.on_page(getattr(description, kind)), dataset)
