"""One writer for each project. The system lifts the lock when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tpc_gui.core.errors import InputError


class AlreadyOpen(InputError):
    """Another window or command holds the project."""


class ProjectLock:
    """Held on a hidden file beside the project, so that readers of the project are not shut out."""

    def __init__(self, project: Path) -> None:
        from filelock import FileLock, Timeout  # Only now: the start page imports this.

        self._path = project.with_name(f".{project.name}.lock")
        self._lock = FileLock(self._path, blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise AlreadyOpen(
                f"{project} is already open, in this window or another. Close it there first, "
                "or use another file."
            ) from None
        except OSError as error:
            raise InputError(
                f"{project} cannot be written to: {error.strerror}. Answers are saved as they "
                "are given, so keep the project in a folder that you may write to."
            ) from error

    def release(self) -> None:
        if self._lock.is_locked:
            # Removed while it is still held, or it might be the next opener's lock that goes.
            with suppress(OSError):
                self._path.unlink()
            self._lock.release()

    @contextmanager
    def released_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.release()
            raise
