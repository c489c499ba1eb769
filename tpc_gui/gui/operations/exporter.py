"""What every export does: ask where, write in a job, and say how it went."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.progress import Progress
from tpc_gui.gui.document.controller import Controller
from tpc_gui.gui.jobs import Job, Writing
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.notice import Notice

T = TypeVar("T")
Write = Callable[[Pipeline, Path, Progress], T]
SHEETS = {".csv": "CSV", ".xlsx": "Excel workbook"}


class Exporter:
    """Each `Write` is given a fork of this controller's pipeline."""

    def __init__(self, parent: QWidget, controller: Controller, notice: Notice) -> None:
        self._parent, self._controller, self._notice = parent, controller, notice

    def target(self, title: str, what: str, kinds: dict[str, str]) -> Path | None:
        """Asks for a file, and suggests the data's name followed by `what`."""
        stem = Path(self._controller.whole.analysis.dataset.name).stem
        return dialogs.choose_target(self._parent, title, f"{stem}-{what}".rstrip("-"), kinds)

    def to_file(
        self, path: Path | None, write: Write[object], notes: Sequence[str] = (), also: str = ""
    ) -> None:
        """`write` may add to the `notes`."""
        if path:
            self.start(path, write, lambda _: self.tell(f"Wrote {path}{also}.", path.parent, notes))

    def folder(self, title: str, names: Sequence[str]) -> Path | None:
        """Asks for a folder, and for leave to replace any of these files in it."""
        folder = dialogs.choose_folder(self._parent, title)
        there = [name for name in names if folder and (folder / name).exists()]
        question = f"{folder} already holds {', '.join(there)}."
        return None if there and not dialogs.confirm(self._parent, question, "Replace") else folder

    def to_folder(
        self, names: Sequence[str], write: Write[list[Path]], notes: Sequence[str] = ()
    ) -> None:
        if (folder := self.folder("Export to a folder", names)) is None:
            return

        def done(paths: list[Path]) -> None:
            self.tell(f"Wrote {', '.join(path.name for path in paths)} to {folder}.", folder, notes)

        self.start(folder, write, done)

    def start(self, path: Path, write: Write[T], done: Callable[[T], None]) -> None:
        """The outcome goes straight to the window's notice, which outlives the document."""
        work, notice = partial(write, self._controller.pipeline.fork(), path), self._notice
        self._controller.start(
            Job(Writing(path), work, done, lambda error: notice.say("problem", str(error)))
        )

    def tell(self, outcome: str, folder: Path, notes: Sequence[str] = ()) -> None:
        url = QUrl.fromLocalFile(folder)
        show = "Show", lambda: QDesktopServices.openUrl(url)
        self._notice.say("warning" if notes else "good", " ".join((outcome, *notes)), show)
