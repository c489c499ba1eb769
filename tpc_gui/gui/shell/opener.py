"""Opening data and projects. What was open stays open until the new thing is ready."""

import gc
import importlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.source import Source
from tpc_gui.gui.jobs import Job
from tpc_gui.gui.recent import remember
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.reading_options import ask_reading_options

if TYPE_CHECKING:
    from tpc_gui.analysis.state import Analysis
    from tpc_gui.gui.shell.window import Window
    from tpc_gui.storage.project.open import Project, Restored

LANE = "opening"


def _load_libraries() -> None:
    """Runs in a worker, so that the seconds these imports take do not freeze the window."""
    for module in ("bundle", "apply", "questions"):
        importlib.import_module(f"tpc_gui.storage.exports.{module}")


@cache
def _load_pages() -> None:
    """Never in a worker: defining a Qt subclass there while the window paints crashes PySide."""
    importlib.import_module("tpc_gui.gui.shell.workspace")
    gc.freeze()  # Modules last for good, and walking them makes a full collection a visible stall.


class Opener:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def begin(self, path: Path | None) -> None:
        """Open the path, or use the time that the user takes to choose one."""
        if path:
            self.open(path)
        else:
            QTimer.singleShot(100, self._window, self._warm_up)

    def choose_file(self) -> None:
        if path := dialogs.choose_file(self._window, "Open data or a project"):
            self.open(path)

    def choose_folder(self) -> None:
        if path := dialogs.choose_folder(self._window, "Open a folder of pictures or texts"):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".tpc":
            self._start(path.name, lambda _: None, lambda _: self._open_project(path), self._refuse)
        else:
            self.read(Source(path=str(path.absolute())))

    def read(self, source: Source) -> None:
        def work(progress: Progress) -> "Analysis":
            from tpc_gui.analysis.state import Analysis
            from tpc_gui.data.load import load

            return Analysis(load(source, progress))

        def done(analysis: "Analysis") -> None:
            from tpc_gui.analysis.pipeline import Pipeline
            from tpc_gui.storage.project.open import Project

            self._window.notice.hide()
            if not self._window.may_leave():
                return
            try:
                project = Project.create(analysis)
            except InputError as error:
                self._refuse(error)
                return
            if source.path:
                remember(Path(source.path))
            self._window.adopt(Pipeline(), project, analysis)

        def failed(error: InputError) -> None:
            self.offer_options(source, str(error), self.read)

        self._start(Path(source.path).name if source.path else "the sample", work, done, failed)

    def offer_options(self, source: Source, problem: str, read: Callable[[Source], None]) -> None:
        """Say why a file could not be read, with a way to overrule the guesses."""
        action = ("Reading options…", lambda: ask_reading_options(self._window, source, read))
        readable = source.path and Path(source.path).is_file()
        self._window.notice.say("problem", problem, action if readable else None)

    def _open_project(self, path: Path, data: Path | None = None) -> None:
        from tpc_gui.analysis.pipeline import Pipeline
        from tpc_gui.storage.project.open import DataMoved, Project

        window = self._window
        if (
            window.workspace
            and window.workspace.controller.project.path.resolve() == path.resolve()
        ):
            window.notice.say("good", f"{path.name} is the project that you have open.")
            return
        try:
            project = Project.open(path)
        except InputError as error:
            self._refuse(error)
            return
        pipeline = Pipeline()
        source = replace(project.source, path=str(data)) if data else None

        def done(restored: "Restored") -> None:
            if not window.may_leave():
                cancelled()
                return
            if project.named:
                remember(path)
            window.adopt(pipeline, project, restored.analysis)
            window.notice.say("warning", " ".join(restored.notes))

        def failed(error: InputError) -> None:
            project.close()
            moved = isinstance(error, DataMoved) or data is not None
            locate = ("Locate the data…", lambda: self._locate(path, project))
            window.notice.say("problem", str(error), locate if moved else None)

        def work(progress: Progress) -> "Restored":
            return project.restore(pipeline, progress, source)

        def cancelled() -> None:
            project.close()
            window.notice.hide()

        window.jobs.start(
            LANE, Job(f"Opening {path.name}", work, self._when_free(done), failed, cancelled)
        )

    def _locate(self, path: Path, project: "Project") -> None:
        old = Path(project.source.path or "")
        title = f"Where is {old.name} now?"
        was_folder = not old.suffix and dialogs.confirm(
            self._window, f"Is {old.name} a folder? Cancel to look for a file.", "Choose a folder"
        )
        choose = dialogs.choose_folder if was_folder else dialogs.choose_file
        if data := choose(self._window, title):
            self._open_project(path, data)

    def _start(
        self,
        name: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[InputError], None],
    ) -> None:
        def with_libraries(progress: Progress) -> Any:
            _load_libraries()
            return work(progress)

        notice = self._window.notice
        self._window.jobs.start(
            LANE, Job(f"Opening {name}", with_libraries, self._when_free(done), failed, notice.hide)
        )
        notice.say("info", f"Opening {name}…")

    def _when_free(self, done: Callable[[Any], None]) -> Callable[[Any], None]:
        """A dialog may be at work on the open document, so that one stays until it has closed."""

        def attempt(value: Any) -> None:
            if QApplication.activeModalWidget():
                QTimer.singleShot(100, self._window, lambda: attempt(value))
            else:
                _load_pages()
                done(value)

        return attempt

    def _warm_up(self) -> None:
        if not self._window.jobs.running and self._window.isVisible():
            job = Job(
                "Getting ready", lambda _: _load_libraries(), lambda _: _load_pages(), self._refuse
            )
            self._window.jobs.start(LANE, replace(job, requested=False))

    def _refuse(self, error: InputError) -> None:
        self._window.notice.say("problem", str(error))
