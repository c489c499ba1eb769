"""Opening data and projects. What was open stays open until the new thing is ready."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.source import Source
from tpc_gui.gui.jobs import AFTER_PAINTING_MS, Job, Jobs, Task
from tpc_gui.gui.recent import remember
from tpc_gui.gui.shell.preloading import load_everything, take_turns
from tpc_gui.gui.widgets import dialogs
from tpc_gui.gui.widgets.notice import Notice
from tpc_gui.gui.widgets.reading_options import ask_reading_options

if TYPE_CHECKING:
    from tpc_gui.analysis.pipeline import Pipeline
    from tpc_gui.analysis.state import Analysis
    from tpc_gui.storage.project.open import Project, Restored

T = TypeVar("T")


class Opening(Task[T]):
    edits = True

    def __init__(self, name: str) -> None:
        self.title = f"Opening {name}"


class WarmingUp(Task[None]):
    title = "Getting ready"
    requested = False
    lane = Opening  # So that two threads never import the same libraries.


class Host(Protocol):
    """Where an opened document is shown."""

    jobs: Jobs
    notice: Notice

    def holds(self, path: Path) -> bool: ...

    def adopt(self, pipeline: "Pipeline", project: "Project", analysis: "Analysis") -> bool: ...


class Opener:
    def __init__(self, parent: QWidget, host: Host) -> None:
        self._parent, self._host = parent, host
        self._jobs, self._notice = host.jobs, host.notice
        take_turns(parent)

    def begin(self, path: Path | None) -> None:
        """Open the path, or use the time that the user takes to choose one."""
        if path:
            self.open(path)
        else:
            QTimer.singleShot(100, self._parent, self._warm_up)

    def choose_file(self) -> None:
        if path := dialogs.choose_file(self._parent, "Open data or a project"):
            self.open(path)

    def choose_folder(self) -> None:
        if path := dialogs.choose_folder(self._parent, "Open a folder of pictures or texts"):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".tpc":
            self._start(path.name, lambda _: None, lambda _: self._open_project(path), self._refuse)
        else:
            self.read(Source(path=str(path.absolute())))

    def read(self, source: Source) -> None:
        name = Path(source.path).name if source.path else "the sample"

        def work(progress: Progress) -> "Analysis":
            from tpc_gui.analysis.state import Analysis
            from tpc_gui.data.load import load

            return Analysis(load(source, progress))

        def failed(error: InputError) -> None:
            self.offer_options(source, str(error), self.read)

        self._start(name, work, partial(self._begin_draft, name, source), failed)

    def _begin_draft(self, name: str, source: Source, analysis: "Analysis") -> None:
        from tpc_gui.analysis.pipeline import Pipeline
        from tpc_gui.storage.project.open import Project

        draft: Future[Project] = Future()

        def create(_: Progress) -> Project:
            draft.set_result(Project.create(analysis))
            return draft.result()

        def done(project: Project) -> None:
            if self._adopt(Pipeline(), project, analysis) and source.path:
                QTimer.singleShot(AFTER_PAINTING_MS, partial(remember, Path(source.path)))

        def cancelled() -> None:
            draft.add_done_callback(lambda made: made.result().close())

        self._start(name, create, done, self._refuse, cancelled)

    def offer_options(self, source: Source, problem: str, read: Callable[[Source], None]) -> None:
        """Say why a file could not be read, with a way to overrule the guesses."""
        action = ("Reading options…", lambda: ask_reading_options(self._parent, source, read))
        readable = source.path and Path(source.path).is_file()
        self._notice.say("problem", problem, action if readable else None)

    def _open_project(self, path: Path, data: Path | None = None) -> None:
        from tpc_gui.analysis.pipeline import Pipeline
        from tpc_gui.storage.project.open import DataMoved, Project

        if self._host.holds(path):
            self._notice.say("good", f"{path.name} is the project that you have open.")
            return
        try:
            project = Project.open(path)
        except InputError as error:
            self._refuse(error)
            return
        pipeline = Pipeline()
        source = replace(project.source, path=str(data)) if data else None

        def done(restored: "Restored") -> None:
            if not self._adopt(pipeline, project, restored.analysis):
                return
            if project.named:
                remember(path)
            if restored.notes:
                self._notice.say("warning", " ".join(restored.notes))

        def failed(error: InputError) -> None:
            project.close()
            moved = isinstance(error, DataMoved) or data is not None
            locate = ("Locate the data…", lambda: self._locate(path, project))
            self._notice.say("problem", str(error), locate if moved else None)

        def work(progress: Progress) -> "Restored":
            return project.restore(pipeline, progress, source)

        self._start(path.name, work, done, failed, project.close)

    def _adopt(self, pipeline: "Pipeline", project: "Project", analysis: "Analysis") -> bool:
        adopted = self._host.adopt(pipeline, project, analysis)
        if not adopted:
            project.close()
        return adopted

    def _locate(self, path: Path, project: "Project") -> None:
        old = Path(project.source.path or "")
        title = f"Where is {old.name} now?"
        was_folder = not old.suffix and dialogs.confirm(
            self._parent, f"Is {old.name} a folder? Cancel to look for a file.", "Choose a folder"
        )
        choose = dialogs.choose_folder if was_folder else dialogs.choose_file
        if data := choose(self._parent, title):
            self._open_project(path, data)

    def _start(
        self,
        name: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[InputError], None],
        cancelled: Callable[[], None] = lambda: None,
    ) -> None:
        task = Opening[T](name)
        message = f"{task.title}…"

        def with_libraries(progress: Progress) -> T:
            load_everything(progress)
            return work(progress)

        def opened(value: T) -> None:
            self._notice.withdraw(message)
            done(value)

        def given_up() -> None:
            self._notice.withdraw(message)
            cancelled()

        self._jobs.start(Job(task, with_libraries, opened, failed, given_up))
        self._notice.say("info", message)

    def _warm_up(self) -> None:
        if not self._jobs.running and self._parent.isVisible():
            self._jobs.start(Job(WarmingUp(), load_everything, lambda _: None, self._refuse))

    def _refuse(self, error: InputError) -> None:
        self._notice.say("problem", str(error))
