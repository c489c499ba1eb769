"""Slow work, off the GUI thread. A job ends exactly once: done, failed or cancelled."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, Progress

QUESTION = "Choosing a question"
"""The one lane that the user waits for."""


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere this would lower the whole process, not one thread.
        os.nice(5)  # Only a little, or other busy programs would starve these threads.


@dataclass(eq=False)
class Job:
    """`work` runs in a worker and touches no widget. The callbacks run on the GUI thread."""

    title: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]
    cancelled: Callable[[], None] = lambda: None
    requested: bool = True
    """Whether the user asked for it, rather than a page that wants something to show."""
    step: str = ""
    share: float = 0.0
    ended: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, step: str, share: float) -> None:
        if self.ended:
            raise Cancelled
        self.step, self.share = step, share


class Jobs(QObject):
    """Each lane has one thread and one job, so a long job never delays another lane's."""

    changed = Signal()
    _returned = Signal(str, object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def start(self, lane: str, job: Job) -> None:
        """Start the job, cancelling the one that its lane had."""
        self.cancel(lane)
        if lane not in self._threads:
            self._threads[lane] = ThreadPoolExecutor(
                1, f"tpc-{lane}", None if lane == QUESTION else _give_way
            )
        self.running[lane] = job
        self._threads[lane].submit(self._run, lane, job)
        self.changed.emit()

    def cancel(self, lane: str) -> None:
        """End the job now. Its thread stops at the next report, and what it returns is dropped."""
        if job := self.running.pop(lane, None):
            job.ended = True
            job.cancelled()
            self.changed.emit()

    def cancel_all(self) -> None:
        for lane in list(self.running):
            self.cancel(lane)

    def shut_down(self) -> None:
        self.cancel_all()
        while self._threads:
            self._threads.popitem()[1].shutdown()

    def _run(self, lane: str, job: Job) -> None:
        try:
            job.report("", 0.0)
            self._returned.emit(lane, job, [job.work(job.report)], None)
        except Cancelled:
            pass
        except BaseException as error:
            self._returned.emit(lane, job, None, error)

    def _finish(self, lane: str, job: Job, value: list[Any], error: BaseException | None) -> None:
        if job.ended:
            return
        job.ended = True
        del self.running[lane]
        self.changed.emit()
        if error is None:
            job.done(value[0])
        elif isinstance(error, InputError):
            job.failed(error)
        elif isinstance(error, MemoryError):
            job.failed(
                InputError(f"{job.title} ran out of memory. Close other programs and retry.")
            )
        else:
            job.failed(InputError(f"{job.title} failed unexpectedly. Your answers are safe."))
            sys.excepthook(type(error), error, error.__traceback__)
