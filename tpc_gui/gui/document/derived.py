"""A value that is computed in the background when somebody wants it."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.gui.jobs import Job, Jobs

T = TypeVar("T")


class Derived(Generic[T]):
    def __init__(self, jobs: Jobs, title: str, changed: Callable[[], None]) -> None:
        self._jobs = jobs
        self._title = title
        self._changed = changed
        self._value: tuple[Hashable, T] | None = None
        self._settled: Hashable = None
        self._running: Hashable = None
        self._error: str | None = None
        self._wanted: Hashable = None
        self.stopped = False

    def get(
        self, scope: Hashable, key: Hashable, work: Callable[[Progress], T], series: Hashable = None
    ) -> T | None:
        """The latest value within `scope`; if it is not that of `key`, `work` is started.

        A job under way is left to finish if it is of the same `series`. Otherwise answers that
        come faster than the clusters would keep the map from ever changing.
        """
        self._wanted = wanted = (scope, key)
        running = (scope, key if series is None else series)
        if wanted == self._settled:
            self._jobs.cancel(self._title)
        elif running != self._running:
            self._start(scope, wanted, running, work)
        if self.problem or self._value is None or self._value[0] != scope:
            return None
        return self._value[1]

    @property
    def current(self) -> bool:
        """Whether the value is that of the key last asked for."""
        return self._wanted == self._settled and not self._error and not self.stopped

    @property
    def problem(self) -> str | None:
        return self._error if self._wanted == self._settled else None

    def stop(self) -> None:
        """Cancel the work, and leave it undone until the key changes or `resume` is called."""
        if self._running is not None:
            self._jobs.cancel(self._title)
            self._settled, self._error, self.stopped = self._wanted, None, True

    def resume(self) -> None:
        if self.stopped:
            self._settled, self.stopped = None, False

    def _start(
        self, scope: Hashable, wanted: Hashable, running: Hashable, work: Callable[[Progress], T]
    ) -> None:
        def settle(value: tuple[Hashable, T] | None, error: str | None) -> None:
            self._value, self._error = value, error
            self._settled, self._running = wanted, None
            self._changed()

        def done(value: T) -> None:
            settle((scope, value), None)

        def failed(error: InputError) -> None:
            settle(None, str(error))

        def cancelled() -> None:
            self._running = None

        if self.stopped:
            self.resume()
        self._jobs.start(self._title, Job(self._title, work, done, failed, cancelled, False))
        self._running = running
