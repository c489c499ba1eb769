"""Asking who gets a batch, and whose work a file holds."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from tpc_gui.analysis.acts.given import distinct_names
from tpc_gui.analysis.colleagues.authors import LONGEST_NAME
from tpc_gui.analysis.colleagues.dealing import MOST_PEOPLE, MOST_ROWS, overlap
from tpc_gui.analysis.document.groups import Group
from tpc_gui.core.authors.ballots import OWNER
from tpc_gui.data.wording import count, listing
from tpc_gui.gui.operations.group_dialogs import hold
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.basics import card, explained, form, label, number, row

USUAL_ROWS = 50
OWN = "They are my own"
SENDING = (
    "Each colleague gets a workbook of rows, with a list of your groups to choose from. "
    "They need only a spreadsheet program."
)


def ask_batches(
    parent: QWidget,
    known: Sequence[str],
    groups: Sequence[Group],
    done: Callable[[list[str], int], None],
) -> None:
    def typed() -> list[str]:
        return distinct_names(field.toPlainText().splitlines())

    def update() -> None:
        names = typed()
        hold(dialog, status, _problem(names))
        status.setText(status.text() or _plan(len(names), size.value()))

    field = QPlainTextEdit(placeholderText="One name a line", tabChangesFocus=True)
    explained(field, "Colleagues", "").setPlainText("\n".join(known[:MOST_PEOPLE]))
    size = number("Rows for each", "How many rows each of them judges.", 1, MOST_ROWS, USUAL_ROWS)
    status = label(look="muted", wrap=True)
    status.setMinimumHeight(2 * status.fontMetrics().lineSpacing())
    heading = label(" ".join([SENDING, *_cautions(groups)]), wrap=True)
    parts = heading, (card(field, margin=4), 1), form(size), status
    dialog = dialogs.panel(parent, "Send batches", *parts, accept="Save batches…")
    dialog.accepted.connect(lambda: done(typed(), size.value()))
    field.textChanged.connect(update)
    size.valueChanged.connect(update)
    dialog.resize(480, 380)
    update()
    dialog.open()
    field.setFocus()


def ask_name(
    parent: QWidget,
    action: str,
    text: str,
    known: Sequence[str],
    done: Callable[[str], None],
    guess: str | None = None,
) -> None:
    """With a `guess`, the work may also be the owner's."""

    def update() -> None:
        name.setEnabled(not own.isChecked())
        hold(dialog, status, None if own.isChecked() or name.text().strip() else "Type a name.")

    name = explained(QLineEdit(guess or "", maxLength=LONGEST_NAME), "Name", "")
    name.setCompleter(QCompleter(list(known), name))
    own = explained(QCheckBox(OWN), OWN, "Your own answers stand, whatever colleagues have said.")
    own.setChecked(guess == OWNER)
    status = label(look="muted")
    parts = label(text, wrap=True), form(name), row(own, None), status
    dialog = dialogs.panel(parent, "Whose work is this?", *parts, accept=action)
    own.setVisible(guess is not None)
    dialog.accepted.connect(lambda: done(OWNER if own.isChecked() else name.text()))
    name.textChanged.connect(update)
    own.toggled.connect(update)
    update()
    dialog.open()
    name.selectAll()
    name.setFocus()


def _problem(names: list[str]) -> str | None:
    if not 0 < len(names) <= MOST_PEOPLE:
        return f"At most {MOST_PEOPLE} people at a time." if names else "Type at least one name."
    long = max(map(len, names)) > LONGEST_NAME
    return f"A name has at most {LONGEST_NAME} characters." if long else None


def _plan(people: int, size: int) -> str:
    if not (shared := overlap(people, size)):
        return "With nobody to compare answers with, little can be said of an error rate."
    rows = count(shared + people * (size - shared), "row")
    return f"{rows} in all. Everyone gets the same first {shared:,}, to show how well they agree."


def _cautions(groups: Sequence[Group]) -> list[str]:
    cautions = []
    if unnamed := sum(not group.name and not group.locked for group in groups):
        cautions.append(
            f"Names help them, and {unnamed:,} of your {len(groups):,} groups lack one."
        )
    if missing := [group.title for group in groups if group.locked or not group.size]:
        cautions.append(f"Locked and empty groups are not offered: {listing(missing)}.")
    return cautions
