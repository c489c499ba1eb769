"""The small questions that come before a correction. Each hands its answer to `done`."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QColor, QShortcut
from PySide6.QtWidgets import (
    QColorDialog,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from tpc_gui.analysis.document.groups import Group, name_problem
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data.wording import count, quote
from tpc_gui.gui.widgets.basics import Choice, button, card, explained, form, label, row
from tpc_gui.gui.widgets.dialogs import panel
from tpc_gui.gui.widgets.group_list import Names, name_font, swatch
from tpc_gui.palette import colours

LONGEST_NAME = 200
SUGGESTED = "A suggestion: press Enter to accept it, or type another."
OFFERED_COLOURS, COLOURS_ACROSS = 40, 10
TICKED, UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
WIDGET = Qt.ShortcutContext.WidgetShortcut


def ask_name(
    parent: QWidget,
    names: Suggestions,
    group: Group,
    groups: Sequence[Group],
    done: Callable[[str], None],
) -> None:
    suggested = names.of(group)
    name = _name_field(group.name or suggested, f"Group {group.number}")
    problem = label(SUGGESTED * bool(suggested), "muted", wrap=True)
    dialog = panel(parent, f"Rename {group.title}", form(name), problem, accept="Rename")
    others = [other for other in groups if other.id != group.id]
    name.textChanged.connect(lambda text: hold(dialog, problem, name_problem(text, others)))
    dialog.accepted.connect(lambda: done(name.text()))
    dialog.open()
    name.selectAll()
    name.setFocus()


def ask_colour(
    parent: QWidget,
    names: Suggestions,
    group: Group,
    groups: Sequence[Group],
    done: Callable[[str], None],
) -> None:
    def choose(code: str) -> None:
        dialog.close()
        done(code)

    def mix() -> None:
        mixer = QColorDialog(QColor(group.colour), dialog)
        mixer.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        mixer.colorSelected.connect(lambda colour: choose(colour.name()))
        mixer.open()

    grid = QGridLayout()
    free = colours(besides={each.colour for each in groups})
    for place, code in enumerate(islice(free, OFFERED_COLOURS)):
        dot = explained(button("", "", partial(choose, code), "link"), f"Colour {code}", "")
        dot.setIcon(swatch(code))
        dot.setIconSize(QSize(26, 26))
        grid.addWidget(dot, *divmod(place, COLOURS_ACROSS))
    heading = label("These are legible in light and dark, and no group has them yet.", "muted")
    other = button("Another colour…", "Mix any colour", mix, "link")
    dialog = panel(parent, f"Colour of {names.mention(group)}", heading, grid, row(other, None))
    dialog.open()


def ask_merger(
    parent: QWidget,
    names: Suggestions,
    groups: Sequence[Group],
    ids: Sequence[int],
    done: Callable[[list[int]], None],
) -> None:
    listing = _listing("Groups to merge")
    items = {group: _item(group, names, listing) for group in groups}
    for group, item in items.items():
        item.setCheckState(TICKED if group.id in ids else UNTICKED)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
    heir = Choice("Keep the name of", "The merged group takes its name and colour.", {}, id)
    advice = label(look="muted", wrap=True)

    def ticked() -> list[Group]:
        chosen = [group for group, item in items.items() if item.checkState() == TICKED]
        return sorted(chosen, key=lambda group: (not group.name, -group.size))

    def update() -> None:
        heir.offer({group.id: group.title for group in ticked()})
        hold(dialog, advice, "Tick the groups that are really one." * (len(ticked()) < 2))
        rows = count(sum(group.size for group in ticked()), "row")
        advice.setText(advice.text() or f"They become one group of {rows}. No other row moves.")

    def toggle(item: QListWidgetItem) -> None:
        item.setCheckState(UNTICKED if item.checkState() == TICKED else TICKED)
        update()

    listing.itemClicked.connect(toggle)  # The whole line, not just its box.
    QShortcut("Space", listing, lambda: toggle(listing.currentItem()), context=WIDGET)
    parts = (card(listing, margin=4), 1), form(heir), advice
    dialog = panel(parent, "Merge groups", *parts, accept="Merge")
    dialog.accepted.connect(lambda: done([heir.value, *(group.id for group in ticked())]))
    dialog.resize(440, 460)
    update()
    listing.setCurrentRow(0, QItemSelectionModel.SelectionFlag.NoUpdate)
    dialog.open()


def ask_target(
    parent: QWidget,
    names: Suggestions,
    title: str,
    accept: str,
    groups: Sequence[Group],
    done: Callable[[int | str], None],
    founding: bool = True,
) -> QDialog:
    """One field both finds a group and names a new one."""
    name = _name_field("", "Find a group, or name a new one" if founding else "Find a group")
    listing = _listing("Groups to move to")
    targets: list[int | str] = []

    def closeness(group: Group) -> int:
        typed = " ".join(name.text().split())
        whole = typed.casefold() == names.title(group).casefold()
        return _closeness(typed, names.title(group) if whole else group.title)

    def update() -> None:
        typed = " ".join(name.text().split())
        found = [x for x in groups if typed.casefold() in f"{x.title}\n{names.of(x)}".casefold()]
        # The name itself, then names that start so: "PIN" must not land in "Shopping".
        found.sort(key=closeness, reverse=True)
        listing.clear()
        targets[:] = [group.id for group in found]
        for group in found:
            _item(group, names, listing)
        if founding and not name_problem(typed, groups):
            listing.addItem(f"+  New group {quote(typed)}" if typed else "+  New group")
            targets.append(typed)
        # With nothing typed, no group is the evident one. Nor is one for a word of its suggestion.
        evident = 0 if found and closeness(found[0]) else len(targets) - 1
        listing.setCurrentRow(evident if typed else -1)
        check()

    def check() -> None:
        _ok(dialog).setEnabled(listing.currentRow() >= 0)

    dialog = panel(parent, title, name, (card(listing, margin=4), 1), accept=accept)
    name.textChanged.connect(update)
    listing.currentRowChanged.connect(check)
    listing.itemDoubleClicked.connect(dialog.accept)
    QShortcut("Down", name, listing.setFocus, context=WIDGET)
    dialog.accepted.connect(lambda: done(targets[listing.currentRow()]))
    dialog.resize(440, 480)
    update()
    dialog.open()
    name.setFocus()
    return dialog


def _closeness(typed: str, title: str) -> int:
    typed, title = typed.casefold(), title.casefold()
    return (typed == title) + title.startswith(typed) + (f" {typed}" in f" {title}")


def _name_field(text: str, placeholder: str) -> QLineEdit:
    field = QLineEdit(text, placeholderText=placeholder, maxLength=LONGEST_NAME)
    return explained(field, "Name", "")


def _listing(name: str) -> QListWidget:
    listing = explained(QListWidget(), name, "")
    listing.setItemDelegate(Names(listing))
    return listing


def _item(group: Group, names: Suggestions, listing: QListWidget) -> QListWidgetItem:
    item = QListWidgetItem(swatch(group.colour, group.locked), "", listing)
    item.setText(f"{names.caption(group)}   ({count(group.size, 'row')})")
    item.setData(Qt.ItemDataRole.FontRole, name_font(names.of(group)))
    item.setSizeHint(QSize(0, 26))
    return item


def _ok(dialog: QDialog) -> QWidget:
    buttons = dialog.findChild(QDialogButtonBox)
    assert buttons is not None
    return buttons.button(QDialogButtonBox.StandardButton.Ok)


def hold(dialog: QDialog, place: QLabel, problem: str | None) -> None:
    """Say what is wrong, and hold the dialog until it is put right."""
    place.setText(problem or "")
    _ok(dialog).setEnabled(not problem)
