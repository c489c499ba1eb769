"""Taking in what the user knows in advance: tags on some rows, and the names of groups."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from tpc_gui.analysis.acts import given
from tpc_gui.analysis.acts.anchors import anchored
from tpc_gui.analysis.acts.narration import narrated
from tpc_gui.analysis.state import Analysis
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import listing, quote
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.jobs import Task
from tpc_gui.gui.operations import given_dialogs
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import button
from tpc_gui.storage.exports.tag_files import Tagged, read_tags

T = TypeVar("T")


class Taking(Task[T]):
    edits = True

    def __init__(self, title: str) -> None:
        self.title = title

    @property
    def lane(self) -> object:
        return self  # None cancels another.


class Given:
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        self._parent, self._controller = parent, controller

    def offer(self) -> QPushButton:
        """A button that leads to all three ways."""
        tip = "Start from rows that you have tagged, or from the names of the groups"
        offer = button("Already know some groups?", tip, lambda: None, "link")
        menu = QMenu(offer)
        menu.addAction("Add group names…", self.add_names)
        menu.addAction("Import tags…", self.import_tags)
        from_column = menu.addAction("Tags from a column…", self.tag_from_column)
        menu.aboutToShow.connect(lambda: from_column.setEnabled(self.has_columns))
        offer.clicked.connect(lambda: menu.popup(offer.mapToGlobal(offer.rect().bottomLeft())))
        return offer

    @property
    def has_columns(self) -> bool:
        return any(column.role != "id" for column in self._controller.analysis.dataset.columns)

    def import_tags(self) -> None:
        title = "Import tags: a table of ids and group names"
        if path := dialogs.choose_file(self._parent, title):
            self._import(path)

    def tag_from_column(self) -> None:
        given_dialogs.ask_column(self._parent, self._controller.analysis.dataset, self._take_column)

    def add_names(self) -> None:
        given_dialogs.ask_names(self._parent, self._controller.analysis.dataset, self._add)

    def _import(self, path: Path) -> None:
        controller, dataset = self._controller, self._controller.analysis.dataset

        def done(tagged: Tagged) -> None:
            if not controller.has_rows_of(dataset):
                self._import(path)  # The file names its rows, so they can be looked up again.
                return
            change = partial(given.tag, tags=tagged.tags, source=path.name)
            text = self._take("tags", change, dataset, f"{path.name} has no new tags.")
            if text:
                controller.told.emit("warning" if tagged.errors else "good", text)
            if text and tagged.errors:
                heading = f"{text} These lines were not taken:"
                dialogs.show_lines(self._parent, "Import tags", heading, tagged.errors)

        controller.run(Taking("Importing tags"), lambda _: read_tags(dataset, path), done)

    def _take_column(self, name: str) -> None:
        controller, dataset = self._controller, self._controller.analysis.dataset

        def done(tags: given.Tags) -> None:
            change = partial(given.tag_from_column, name=name, tags=tags)
            if text := self._take("tags", change, dataset, f"{quote(name)} has no new tags."):
                controller.told.emit("good", f"{text} The rows are not compared by that column.")

        controller.run(Taking("Taking the tags"), lambda _: given.column_tags(dataset, name), done)

    def _add(self, names: Sequence[str]) -> None:
        controller, analysis = self._controller, self._controller.analysis

        def done(anchors: dict[str, tuple[int, ...]]) -> None:
            if not controller.has_rows_of(analysis.dataset):
                self._add(names)  # As when the sentence model was chosen a moment before.
                return
            change, same = partial(given.add_names, anchors=anchors), "None of these names is new."
            if text := self._take("group names", change, analysis.dataset, same):
                controller.told.emit("good", text + _on_empty(controller.analysis, list(anchors)))

        controller.run(Taking("Adding the names"), partial(anchored, analysis, names), done)

    def _take(
        self, label: str, change: Callable[[Analysis], Analysis], rows_of: Dataset, idle: str
    ) -> str | None:
        """Make the change, and say what it did. None if it was refused."""
        before = self._controller.analysis.log
        if not self._controller.edit(label, change, rows_of=rows_of):
            return None
        log = self._controller.analysis.log
        return idle if log is before else f"{list(narrated(log))[-1][1]}."


def _on_empty(analysis: Analysis, names: list[str]) -> str:
    decisions = analysis.log.decisions
    ids = given.named_groups(decisions)
    empty = [name for name in names if not decisions.kept[ids[given.name_key(name)]].rows]
    if not empty:
        return ""
    which = "them" if len(empty) == len(names) > 1 else listing(empty)
    return f" No row is in {which} yet: select some on the Clusters page, and choose Move."
