"""Asking for the column that holds tags, and for the names of groups."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tpc_gui.analysis.acts.anchors import reads_names
from tpc_gui.analysis.acts.given import MOST_GROUPS, distinct_names, filled_rows
from tpc_gui.core.errors import InputError
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import count, listing
from tpc_gui.gui.operations.group_dialogs import hold
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import Choice, button, card, explained, form, label, row
from tpc_gui.storage.exports.tag_files import read_names

GLIMPSED_ROWS = 2_000


def ask_column(parent: QWidget, dataset: Dataset, done: Callable[[str], None]) -> None:
    columns = [column for column in dataset.columns if column.role != "id"]

    def update(name: str) -> None:
        column = dataset.column(name)
        rows = filled_rows(column)
        names = distinct_names(column.cells(rows[:GLIMPSED_ROWS]))
        hold(dialog, glimpse, None if names else "This column is empty.")
        if names:
            tagged = f"{len(rows):,} of {count(dataset.n, 'row')}"
            such = listing(names, 3) if len(rows) <= GLIMPSED_ROWS else f"{listing(names[:3])}…"
            glimpse.setText(f"It tags {tagged}: {such}")

    text = (
        "Choose the column that says which group some rows are in, and is blank for the rest. "
        "Each name becomes a group. Groups that it does not name are still found."
    )
    choice = Choice("Column", "", {column.name: column.name for column in columns}, update)
    glimpse = label(look="muted", wrap=True)
    glimpse.setMinimumHeight(2 * glimpse.fontMetrics().lineSpacing())
    parts = label(text, wrap=True), form(choice), glimpse
    dialog = dialogs.panel(parent, "Tags from a column", *parts, accept="Add tags")
    dialog.accepted.connect(lambda: done(choice.value))
    choice.show_value(max(columns, key=_likelihood).name)
    update(choice.value)
    dialog.open()


def ask_names(parent: QWidget, dataset: Dataset, done: Callable[[list[str]], None]) -> None:
    def typed() -> list[str]:
        return distinct_names(field.toPlainText().splitlines())

    def update() -> None:
        number = len(typed())
        problem = "No names yet" if not number else f"At most {MOST_GROUPS:,} names"
        hold(dialog, status, None if 0 < number <= MOST_GROUPS else problem)
        status.setText(status.text() or count(number, "name"))

    def load() -> None:
        if path := dialogs.choose_file(dialog, "Load group names, one a line"):
            try:
                field.appendPlainText("\n".join(read_names(path)))
            except InputError as error:
                status.setText(str(error))

    field = QPlainTextEdit(placeholderText="Type or paste one name a line", tabChangesFocus=True)
    explained(field, "Names", "").textChanged.connect(update)
    status = label(look="muted", wrap=True)
    loading = button("Load a file…", "Add the names in a text file or a workbook", load, "link")
    parts = label(_on_names(dataset), wrap=True), (card(field, margin=4), 1)
    dialog = dialogs.panel(
        parent, "Add group names", *parts, row((status, 1), loading), accept="Add"
    )
    dialog.accepted.connect(lambda: done(typed()))
    dialog.resize(460, 420)
    update()
    dialog.open()
    field.setFocus()


def _likelihood(column: Column) -> tuple[bool, bool, int]:
    """Tags are mostly words, with many blanks."""
    return column.missing < len(column.values), column.levels is not None, column.missing


def _on_names(dataset: Dataset) -> str:
    if reads_names(dataset):
        return (
            "Each name becomes a group, and starts with the texts that mean much the same. "
            "A few plain words work best, such as “lost or stolen card”."
        )
    text = "Each name becomes a group, which is empty until you put a row in it."
    if TEXT.features(dataset):
        text += " To let the names find their own rows, first compare texts by their meaning."
    return text
