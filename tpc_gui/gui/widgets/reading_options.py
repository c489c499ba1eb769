"""The guesses made in reading a file, each of which the user can overrule."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from tpc_gui.data.source import Source
from tpc_gui.gui.widgets.basics import Choice, button, column, explained, form, label, row
from tpc_gui.gui.widgets.dialogs import panel

OPTIONS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "kind": (
        "Read as",
        "What the rows and columns of the file stand for.",
        {
            "table": "a table",
            "similarity": "a network or similarities",
            "distance": "distances",
            "edges": "a list of links",
            "curves": "curves",
        },
    ),
    "part": ("Sheet or variable", "Which part of the file holds the data.", {}),
    "separator": (
        "Separator",
        "What stands between the cells of a line.",
        {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"},
    ),
    "encoding": (
        "Encoding",
        "Change this if accented letters look wrong.",
        {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "mac-roman": "Mac Roman",
            "cp932": "Japanese",
            "gb18030": "Simplified Chinese",
            "big5": "Traditional Chinese",
            "cp949": "Korean",
        },
    ),
    "decimal": (
        "Decimal mark",
        "How one and a half is written.",
        {".": "point, as in 1.5", ",": "comma, as in 1,5"},
    ),
    "day_first": (
        "Dates",
        "Whether 01/02 is the first of February or the second of January.",
        {True: "day first", False: "month first"},
    ),
    "skip_rows": (
        "Lines to skip",
        "Titles and remarks above the table.",
        {count: str(count) for count in range(51)},
    ),
    "header": (
        "First line",
        "Whether the table starts with the names of its columns.",
        {True: "column names", False: "data"},
    ),
}
USUAL = ("kind", "part")


class ReadingOptions(QWidget):
    def __init__(self, changed: Callable[[], None] = lambda: None, folded: bool = False) -> None:
        """While it is `folded`, it has only the usual options and those that were chosen."""
        super().__init__()
        self.choices = {
            field: Choice(name, tip, {}, lambda _: changed())
            for field, (name, tip, _) in OPTIONS.items()
        }
        tip = "Choose columns if the file has one for each item, as with genes by cells."
        sides = {False: "rows", True: "columns"}
        self.transpose = Choice("Items are in", tip, sides, lambda _: changed())
        self.missing = QLineEdit(placeholderText="such as -99; refused")
        tip = "More codes that mean “no answer”, with semicolons between them."
        explained(self.missing, "Also missing", tip).editingFinished.connect(changed)
        self._codes: tuple[str, ...] = ()
        self._form = form(*self.choices.values(), self.transpose, self.missing)
        self._offered: dict[QWidget, bool] = {}
        """Those that apply, and whether each is shown even when folded."""
        self._folded = folded
        self._fold = button("", "The separator, encoding, header and so on", self._turn, "link")
        self._foldable = folded
        self.setLayout(column(self._form, row(self._fold, None), spacing=2))

    def show_source(
        self, source: Source, understood: Source | None = None, parts: tuple[str, ...] = ()
    ) -> None:
        """With `understood`, show the guesses too, and only the options that apply."""
        self._offered = {}
        for field, choice in self.choices.items():
            options: dict[Any, str] = OPTIONS[field][2] or {part: part for part in parts}
            chosen, guess = getattr(source, field), getattr(understood, field, None)
            guessed = guess is not None and chosen is None
            automatic = f"{options.get(guess, guess)} (guessed)" if guessed else "automatic"
            choice.offer({None: automatic, **options})
            choice.show_value(chosen)
            applies = understood is None or guess is not None or chosen is not None
            if len(parts) > 1 if field == "part" else applies:
                self._offered[choice] = field in USUAL or chosen is not None
        self.transpose.show_value(source.transpose)
        if source.missing != self._codes:  # Or a refresh would take away what is being typed.
            self._codes = source.missing
            self.missing.setText("; ".join(source.missing))
        is_table = understood is None or understood.kind in ("table", "curves")
        if source.path and Path(source.path).is_dir():
            self._offered.pop(self.choices["kind"], None)
        elif source.path and (is_table or source.transpose):
            self._offered |= {self.transpose: source.transpose, self.missing: bool(source.missing)}
        self._lay_out()

    def _turn(self) -> None:
        self._folded = not self._folded
        self._lay_out()

    def _lay_out(self) -> None:
        for field in (*self.choices.values(), self.transpose, self.missing):
            shown = field in self._offered and (self._offered[field] or not self._folded)
            self._form.setRowVisible(field, shown)
        self._fold.setText("More reading options" if self._folded else "Fewer reading options")
        self._fold.setAccessibleName(self._fold.text())
        self._fold.setVisible(self._foldable and not all(self._offered.values()))

    def applied_to(self, source: Source) -> Source:
        chosen = {field: choice.value for field, choice in self.choices.items()}
        codes = tuple(filter(None, map(str.strip, re.split(r";|,\s", self.missing.text()))))
        return replace(source, transpose=self.transpose.value, missing=codes, **chosen)


def ask_reading_options(parent: QWidget, source: Source, read: Callable[[Source], None]) -> None:
    options = ReadingOptions()
    options.show_source(source)
    advice = label("Set what you know about the file, and leave the rest automatic.", wrap=True)
    dialog = panel(parent, "Reading options", advice, options, accept="Read again")
    dialog.accepted.connect(lambda: read(options.applied_to(source)))
    dialog.open()
