"""Long work cut into pieces, so that it uses every core and can be cancelled."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ContextDecorator, ExitStack, closing, contextmanager
from functools import cached_property
from typing import TypeVar

import numpy  # noqa: F401  (loads the BLAS library, which must be there to be limited)
from threadpoolctl import ThreadpoolController

from tpc_gui.core.progress import Progress, silent

Piece = TypeVar("Piece")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)


class _OneBlasThread(ContextDecorator):
    """Keeps BLAS to one thread from the first entry to the last exit, by any threads.

    BLAS's own threads spin while they wait for each other, which makes small products several
    times slower when a core is busy, and their number changes the rounding. The limit is
    process-wide, so a program holds it for its whole life: then no result depends on timing.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(self._libraries.limit(limits=1, user_api="blas"))
            self._holders += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.close()


one_blas_thread = _OneBlasThread()


def in_parallel(
    work: Callable[[Piece], Result], pieces: Iterable[Piece]
) -> Generator[Result, None, None]:
    """The results in order. Leaving the loop early drops the pieces that have not started.

    Callers cut their pieces by size alone, so results depend on neither timing nor the core count.
    """
    pieces = list(pieces)
    with one_blas_thread:
        if len(pieces) == 1:
            yield work(pieces[0])
            return
        pool = ThreadPoolExecutor(WORKERS)
        try:
            # Only a few are begun ahead, so that all stand still soon after the caller does.
            begun = deque(pool.submit(work, piece) for piece in pieces[:WORKERS])
            for piece in pieces[WORKERS:]:
                begun.append(pool.submit(work, piece))
                yield begun.popleft().result()
            while begun:
                yield begun.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def run_all(
    work: Callable[[Piece], Result],
    pieces: Iterable[Piece],
    progress: Progress = silent,
    step: str = "",
) -> list[Result]:
    """`in_parallel` to the end, reporting from the calling thread after each piece."""
    pieces = list(pieces)
    results = []
    with closing(in_parallel(work, pieces)) as running:
        for result in running:
            results.append(result)
            progress(step, len(results) / len(pieces))
    return results


def slices(length: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_turn(length: int, size: int, progress: Progress, step: str) -> Iterator[slice]:
    """`slices`, reporting before each."""
    for part in slices(length, size):
        progress(step, part.start / length)
        yield part


@contextmanager
def holding(lock: "threading.Lock", progress: Progress, step: str = "") -> Iterator[None]:
    """Like `with lock`, but the wait for it can be cancelled."""
    while not lock.acquire(timeout=0.05):
        progress(step, 0.0)
    try:
        yield
    finally:
        lock.release()


def watched(work: Callable[[], Result], tick: Callable[[], None]) -> Result:
    """Ticks until `work` ends. If a tick raises, the work runs out unseen, so it must only read."""
    pool = ThreadPoolExecutor(1)
    result = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([result], timeout=0.1).done:
        tick()
    return result.result()
