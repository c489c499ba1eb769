"""The menus, declared as data: each command with its shortcut and the condition that enables it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFormLayout, QMainWindow, QMenu

from tpc_gui import __version__
from tpc_gui.gui import theme
from tpc_gui.gui.pages import PAGES
from tpc_gui.gui.recent import recent
from tpc_gui.gui.shell.opener import Opener
from tpc_gui.gui.widgets.basics import column, label, row
from tpc_gui.gui.widgets.dialogs import panel

if TYPE_CHECKING:
    from tpc_gui.gui.shell.workspace import Workspace

Key = QKeySequence.StandardKey
PAGE_KEYS = {
    "Ask about groups": "G",
    "Ask about pairs": "P",
    "Pick a group": "1 to 6",
    "None of these": "N",
    "Type a group's name": "/",
    "Set the row aside": "X",
    "Same group": "S",
    "Different groups": "D",
    "Not sure": "Space",
    "Enlarge a picture or curve": "E",
    "Copy rows of a table": "Ctrl+C",
    "Search the table": "Ctrl+F",
    "Rename a group": "F2",
    "Zoom a map or matrix": "+, -",
    "Move about in it": "Left, Right, Up, Down",
    "Show all of it": "Home",
}


@dataclass(frozen=True)
class Command:
    """A command of the window, available at all times."""

    text: str
    run: Callable[["Menus"], object]
    keys: Key | str = ""


@dataclass(frozen=True)
class Operation:
    """A command on the open document."""

    text: str
    run: Callable[["Workspace"], object]
    keys: Key | str = ""
    enabled: Callable[["Workspace"], object] = lambda workspace: True


def _has_statements(workspace: "Workspace") -> bool:
    return bool(workspace.controller.analysis.log.statements)


def _has_answers(workspace: "Workspace") -> bool:
    return bool(workspace.controller.analysis.replies)


def _on_selection(text: str, run: Callable[["Workspace"], object], keys: str = "") -> Operation:
    return Operation(text, run, keys, lambda w: w.controller.selection is not None)


def _page(index: int) -> Operation:
    return Operation(PAGES[index], lambda w: w.go_to(PAGES[index]), f"Ctrl+{index + 1}")


RECENT, APPEARANCE = "Open &Recent", "&Appearance"
UNDO = Operation(
    "&Undo", lambda w: w.controller.undo(), Key.Undo, lambda w: w.controller.history.undo_label
)
REDO = Operation(
    "&Redo", lambda w: w.controller.redo(), Key.Redo, lambda w: w.controller.history.redo_label
)

MENUS: dict[str, tuple[Command | Operation | str | None, ...]] = {
    "&File": (
        Command("&Open…", lambda m: m.opener.choose_file(), Key.Open),
        Command("Open &Folder…", lambda m: m.opener.choose_folder(), "Ctrl+Shift+O"),
        RECENT,
        None,
        Operation("&Save", lambda w: w.files.save(), Key.Save),
        Operation("Save &As…", lambda w: w.files.save_as(), "Ctrl+Shift+S"),
        None,
        Operation("&Export Everything…", lambda w: w.delivering.export_all(), "Ctrl+E"),
        Operation("Export C&lusters…", lambda w: w.delivering.export_clusters()),
        Operation("Export Repor&t…", lambda w: w.delivering.export_report()),
        Operation("Copy Files into Fol&ders…", lambda w: w.delivering.copy_files()),
        Operation("Export &Z′ in Full…", lambda w: w.files.export_dense_z()),
        None,
        Operation("Add a &Batch of Rows…", lambda w: w.adding.choose()),
        Operation("Assign &New Rows…", lambda w: w.files.assign_new_rows()),
        None,
        Operation("&Close", lambda w: w.close_requested.emit(), "Ctrl+W"),
        Command("&Quit", lambda m: m.window.close(), "Ctrl+Q"),
    ),
    "&Edit": (
        UNDO,
        REDO,
        None,
        _on_selection("&Pin as Examples", lambda w: w.delivering.set_pinned(True)),
        _on_selection("U&npin", lambda w: w.delivering.set_pinned(False)),
        _on_selection("&Export Selected Rows…", lambda w: w.delivering.export_clusters(True)),
        _on_selection("Copy Selected &Files…", lambda w: w.delivering.copy_files(True)),
        _on_selection("Clear &Selection", lambda w: w.controller.select(None), "Esc"),
    ),
    "&Answers": (
        Operation("&Review…", lambda w: w.answering.review(), "Ctrl+R", _has_statements),
        Operation("&Check the Result", lambda w: w.answering.check(), "Ctrl+K", _has_answers),
        None,
        Operation(
            "&Simulate…", lambda w: w.answering.simulate(), "", lambda w: w.answering.can_simulate
        ),
        Operation(
            "C&lear Simulated Answers",
            lambda w: w.answering.clear_simulated(),
            enabled=lambda w: w.answering.simulated,
        ),
        None,
        Operation("Add Group &Names…", lambda w: w.given.add_names()),
        Operation("Import &Tags…", lambda w: w.given.import_tags()),
        Operation(
            "Tags from a C&olumn…",
            lambda w: w.given.tag_from_column(),
            enabled=lambda w: w.given.has_columns,
        ),
        None,
        Operation("&Import Answers…", lambda w: w.colleagues.import_answers(), "Ctrl+I"),
        Operation("&Export Answers…", lambda w: w.files.export_answers(), "", _has_answers),
        Operation("Export &Questions for Someone Else…", lambda w: w.files.export_questions()),
        None,
        Operation("Send &Batches to Colleagues…", lambda w: w.colleagues.send()),
        Operation("&Merge a Copy of the Project…", lambda w: w.colleagues.merge()),
    ),
    "&View": (
        *map(_page, range(len(PAGES))),
        None,
        Operation(
            "Back to All &Groups",
            lambda w: w.dividing.left.emit(),
            "Alt+Up",
            lambda w: w.dividing.inside,
        ),
        None,
        APPEARANCE,
    ),
    "&Help": (
        Command("&Keyboard Shortcuts", lambda m: m.show_shortcuts(), "F1"),
        Command("&About tpc-gui", lambda m: m.show_about()),
    ),
}


class Menus:
    def __init__(self, window: QMainWindow, opener: Opener) -> None:
        self.window: QMainWindow = window
        self.opener: Opener = opener
        self._workspace: Workspace | None = None
        self.actions: dict[Command | Operation, QAction] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, str):
                    submenu = menu.addMenu(entry)
                    fill = self._list_recent if entry == RECENT else self._list_appearances
                    submenu.aboutToShow.connect(partial(fill, submenu))
                else:
                    self.actions[entry] = menu.addAction(entry.text, partial(self._run, entry))
                    self.actions[entry].setShortcuts(_shortcuts(entry.keys))

    def refresh(self, workspace: "Workspace | None") -> None:
        self._workspace = workspace
        for entry, action in self.actions.items():
            if isinstance(entry, Operation):
                action.setEnabled(bool(workspace and entry.enabled(workspace)))
                if entry in (UNDO, REDO):
                    step = (workspace and entry.enabled(workspace)) or ""
                    action.setText(f"{entry.text} {step}".strip())

    def show_shortcuts(self) -> None:
        menus = {
            entry.text.replace("&", "").rstrip("…"): _in_words(action.shortcut())
            for entry, action in self.actions.items()
            if entry.keys
        }
        pages = {name: _in_words(QKeySequence(keys)) or keys for name, keys in PAGE_KEYS.items()}
        columns = []
        for heading, shortcuts in (("On the pages", pages), ("In the menus", menus)):
            table = QFormLayout(horizontalSpacing=24, verticalSpacing=3)
            for name, keys in shortcuts.items():
                table.addRow(name, label(keys, "muted"))
            columns.append(column(label(heading, "heading"), table, None))
        panel(self.window, "Keyboard shortcuts", row(*columns, spacing=40)).open()

    def show_about(self) -> None:
        text = (
            "Clusters rows, texts and images from your answers about a few of them.\n\n"
            "The method is from T. Yang and R. Jin, Extracting Certainty from Uncertainty: "
            "Transductive Pairwise Classification from Pairwise Similarities, NIPS 2014."
        )
        name = label(f"tpc-gui {__version__}", "title")
        panel(self.window, "About tpc-gui", name, label(text, wrap=True)).open()

    def _run(self, entry: Command | Operation) -> None:
        if isinstance(entry, Command):
            entry.run(self)
        elif self._workspace:
            entry.run(self._workspace)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent():
            menu.addAction(str(path).replace("&", "&&"), partial(self.opener.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _list_appearances(self, menu: QMenu) -> None:
        if menu.isEmpty():
            group = QActionGroup(menu)
            for name in theme.APPEARANCES:
                action = group.addAction(menu.addAction(f"&{name}", partial(theme.choose, name)))
                action.setCheckable(True)
                action.setChecked(name == theme.appearance())


def _in_words(keys: QKeySequence) -> str:
    return keys.toString(keys.SequenceFormat.NativeText)


def _shortcuts(keys: Key | str) -> list[QKeySequence]:
    return [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
