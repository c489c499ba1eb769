"""File choosers that remember their folder, and plain-text questions."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from tpc_gui.gui.widgets.basics import Item, card, column, label, text_box

Standard = QDialogButtonBox.StandardButton


def choose_file(parent: QWidget, title: str, filters: str = "All files (*)") -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, _folder(), filters)[0])


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, _folder()))


def choose_target(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """Where to save. `kinds` maps each suffix to its name; the first is the default."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    start = str(Path(_folder()) / stem) + (next(iter(kinds)) if len(kinds) == 1 else "")
    name, picked = QFileDialog.getSaveFileName(parent, title, start, ";;".join(filters))
    path = _chosen(name)
    if path is None or path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(picked, next(iter(kinds))))
    # The chooser asked about the name as typed, not about this one.
    if path.exists() and not confirm(parent, f"{path.name} already exists.", "Replace"):
        return None
    return path


def confirm(parent: QWidget, text: str, action: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, action, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agreed = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agreed


def panel(
    parent: QWidget,
    title: str,
    *items: Item,
    accept: str | None = None,
    accepting: Callable[[], None] | None = None,
) -> QDialog:
    """A dialog with `accept` and Cancel, or with Close alone. `accepting` closes it, if given."""
    buttons = QDialogButtonBox(Standard.Ok | Standard.Cancel if accept else Standard.Close)
    if accept:
        buttons.button(Standard.Ok).setText(accept)
        buttons.button(Standard.Ok).setProperty("look", "primary")  # So it is measured in bold.
    for each in buttons.buttons():
        each.setIcon(QIcon())
    dialog = bare_panel(parent, title, *items, buttons)
    buttons.accepted.connect(accepting or dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return dialog


def bare_panel(parent: QWidget, title: str, *items: Item) -> QDialog:
    """A dialog that deletes itself when closed."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(*items, spacing=12, margin=16))
    dialog.setMinimumWidth(440)
    return dialog


def show_lines(parent: QWidget, title: str, heading: str, lines: Sequence[str]) -> None:
    listed = card(text_box("Lines that need a look", "\n".join(lines)), margin=4)
    dialog = panel(parent, title, label(heading, wrap=True), listed)
    dialog.resize(680, 380)
    dialog.open()


def _folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)
