"""Independent pieces of NumPy work, spread over the cores."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, ExitStack, closing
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
            yield from pool.map(work, pieces)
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


def steady(progress: Progress, share: float) -> Progress:
    """For a part of a step: it can be cancelled, but does not send the bar back to the start."""
    return lambda step, done: progress(step, share)
