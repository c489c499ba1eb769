"""Slow work, off the GUI thread. A job ends exactly once: done, failed or cancelled."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, Progress

T = TypeVar("T")

DIALOG_POLL_MS = 100
STANDSTILL_SECONDS = 0.02
HUSH_SECONDS = 0.04
AFTER_PAINTING_MS = 1
"""A timer of 0 may fire before what is waiting to be painted."""


class Task(Generic[T]):
    """What identifies a job, which returns a T. Each sort of job is a subclass."""

    title: str
    requested: ClassVar[bool] = True
    """Whether the user asked for it, rather than a page that wants something to show."""
    urgent: ClassVar[bool] = False
    """Whether the other jobs give way to it."""
    awaited: ClassVar[bool] = True
    """Whether anyone waits for it, and so wants to see its progress."""
    edits: ClassVar[bool] = False
    """Whether it ends by changing the document, which must not happen under a dialog or menu."""

    @property
    def lane(self) -> object:
        """A job cancels the one before it in its lane."""
        return type(self)


class Writing(Task[T]):
    """An export. It works on a snapshot, so it outlives its document."""

    def __init__(self, path: Path) -> None:
        self.path, self.title = path, f"Writing {path.name or path}"

    @property
    def lane(self) -> object:
        return Writing, self.path  # One export never cancels another.


@dataclass(eq=False)
class Job(Generic[T]):
    """`work` runs in a worker and touches no widget. The callbacks run on the GUI thread."""

    task: Task[T]
    work: Callable[[Progress], T]
    done: Callable[[T], object]
    failed: Callable[[InputError], object]
    cancelled: Callable[[], object] = lambda: None
    step: str = ""
    share: float = 0.0
    returned: bool = False
    """The worker is through with it, though its result may yet wait for a dialog to close."""
    ended: bool = False
    succeeded: bool = False
    started: float = field(default_factory=time.monotonic)
    hushed_until: float = 0.0

    def report(self, step: str, share: float) -> None:
        if (rest := self.hushed_until - time.monotonic()) > 0:
            time.sleep(rest)
        if self.ended:
            raise Cancelled
        self.step, self.share = step, share


class Jobs(QObject):
    """Each lane has one thread and one job, so no job queues behind another lane's."""

    changed = Signal()
    _returned = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[object, Job[Any]] = {}
        self._threads: dict[object, ThreadPoolExecutor] = {}
        self._last_request: dict[object, Job[Any]] = {}
        self._returned.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def of(self, *kinds: type[Task[Any]]) -> list[Job[Any]]:
        return [job for job in self.running.values() if isinstance(job.task, kinds)]

    def after(self, lane: object, progress: Progress) -> Progress:
        """For a job that is to stand still whenever that lane is busy."""

        def report(step: str, share: float) -> None:
            progress(step, share)
            while lane in self.running:
                time.sleep(STANDSTILL_SECONDS)
                progress(step, share)

        return report

    def hush(self, seconds: float = HUSH_SECONDS) -> None:
        """The jobs under way leave the interpreter and the cores to the window, for a moment."""
        for job in self.running.values():
            if not job.task.urgent:
                job.hushed_until = max(job.hushed_until, time.monotonic() + seconds)

    def start(self, job: Job[T]) -> None:
        task, lane = job.task, job.task.lane
        self.cancel(lane)
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(
                1, f"tpc-{type(task).__name__}", None if task.urgent else _give_way
            )
        if task.requested or lane in self._last_request:
            self._last_request[lane] = job
        self.running[lane] = job
        self._threads[lane].submit(self._run, job)
        self.changed.emit()

    def cancel(self, lane: object) -> None:
        """End the job now. Its thread stops at the next report, and what it returns is dropped."""
        if job := self.running.pop(lane, None):
            job.ended = True
            job.cancelled()
            self.changed.emit()

    def cancel_all(self, sparing: tuple[type[Task[Any]], ...] = ()) -> None:
        for lane, job in list(self.running.items()):
            if not isinstance(job.task, sparing):
                self.cancel(lane)

    def shut_down(self) -> None:
        self.cancel_all()
        self._last_request.clear()
        while self._threads:
            self._threads.popitem()[1].shutdown()

    def _run(self, job: Job[T]) -> None:
        try:
            job.report("", 0.0)
            self._returned.emit(job, [job.work(job.report)], None)
        except BaseException as error:
            self._returned.emit(job, None, error)

    def _receive(self, job: Job[T], value: list[T], error: BaseException | None) -> None:
        job.returned = True
        # A page's lanes are few and in constant use. Those of the user's requests are neither.
        if self._last_request.get(lane := job.task.lane) is job:
            del self._last_request[lane]
            self._threads.pop(lane).shutdown()
        self._finish(job, value, error)

    def _finish(self, job: Job[T], value: list[T], error: BaseException | None) -> None:
        if job.ended:
            return
        if job.task.edits and error is None and _user_is_choosing():
            QTimer.singleShot(DIALOG_POLL_MS, self, lambda: self._finish(job, value, error))
            return
        job.ended, job.succeeded = True, error is None
        del self.running[job.task.lane]
        title = job.task.title
        if error is None:
            job.done(value[0])
        elif isinstance(error, InputError):
            job.failed(error)
        elif isinstance(error, MemoryError):
            job.failed(InputError(f"{title} ran out of memory. Close other programs and retry."))
        else:
            job.failed(InputError(f"{title} failed unexpectedly. Your answers are safe."))
            sys.excepthook(type(error), error, error.__traceback__)
        self.changed.emit()


def _user_is_choosing() -> bool:
    return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere this would lower the whole process, not one thread.
        os.nice(5)  # Only a little, or other busy programs would starve these threads.
