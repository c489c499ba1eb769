"""Values that are computed in the background when a page wants them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.gui.jobs import Job, Jobs, Task

T = TypeVar("T")


@dataclass(frozen=True)
class Derived(Key[T], Task[T]):
    """Both a value's key in the cache and the task of computing it. A subclass gives the title."""

    requested = False

    scope: Hashable
    version: Hashable = None
    """Until this version is there, the last one of the same scope stands in for it."""
    series: Hashable = field(default=None, compare=False)
    """A job of the same series is left to finish, or quick answers would keep any from ending."""

    def continues(self, other: Task[T]) -> bool:
        if self.series is None or not isinstance(other, Derived):
            return self == other
        return (self.scope, self.series) == (other.scope, other.series)


Kind = type[Derived[Any]]


class Derivations:
    """Starts the jobs, and knows which have failed or been stopped. The cache has the values."""

    def __init__(self, jobs: Jobs, cache: Cache, changed: Callable[[], None]) -> None:
        self._jobs = jobs
        self._cache = cache
        self._changed = changed
        self._wanted: dict[Kind, Derived[Any]] = {}
        self._problems: dict[Kind, str] = {}
        self._stopped: set[Kind] = set()

    def derive(
        self, task: Derived[T], work: Callable[[Progress], T], land: Callable[[T], T] = lambda x: x
    ) -> T | None:
        """The value, or else what stands in for it while `work` makes it.

        `land` puts the last touch to it, on the GUI thread.
        """
        kind = type(task)
        if self._wanted.get(kind) != task:
            self._wanted[kind] = task
            self._problems.pop(kind, None)
            self._stopped.discard(kind)
        if (value := self._cache.peek(task)) is not None:
            self._jobs.cancel(task.lane)
            return self._keep(task, value)  # Only an export may have been holding on to it.
        under_way = any(task.continues(job.task) for job in self._jobs.of(kind))
        if not (under_way or kind in self._problems or kind in self._stopped):
            self._start(task, work, land)
        return self.latest(kind, task.scope)

    def latest(self, kind: type[Derived[T]], scope: Hashable) -> T | None:
        """The last value within a scope. This starts nothing."""
        task, value = self._cache.latest(kind) or (None, None)
        fits = isinstance(task, Derived) and task.scope == scope and kind not in self._problems
        return value if fits else None

    def current(self, kind: Kind) -> bool:
        """Whether the value last asked for is there, and no stand-in."""
        return kind in self._wanted and self._cache.peek(self._wanted[kind]) is not None

    def problem(self, *kinds: Kind) -> str | None:
        return next((self._problems[kind] for kind in kinds if kind in self._problems), None)

    @property
    def stopped(self) -> bool:
        return bool(self._stopped)

    def stop(self) -> None:
        """Cancel the work, and leave it undone until its inputs change or `resume` is called."""
        for kind, task in self._wanted.items():
            if task.lane in self._jobs.running:
                self._jobs.cancel(task.lane)
                self._stopped.add(kind)
        self._changed()

    def resume(self) -> None:
        self._stopped.clear()
        self._changed()

    def _keep(self, task: Derived[T], value: T) -> T:
        return self._cache.get(task, lambda: value, silent)

    def _start(
        self, task: Derived[T], work: Callable[[Progress], T], land: Callable[[T], T]
    ) -> None:
        def done(value: T) -> None:
            # Not from the worker: a cancelled job that ends late would displace what is on screen.
            self._keep(task, land(value))
            self._changed()

        def failed(error: InputError) -> None:
            if task == self._wanted[type(task)]:
                self._problems[type(task)] = str(error)
            self._changed()

        self._jobs.start(Job(task, work, done, failed))
