"""Independent pieces of NumPy work, spread over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)


def in_parallel(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """The results in order. Leaving the loop early drops the pieces that have not started.

    Callers cut their pieces by size alone, so results depend on neither timing nor the core count.
    """
    pieces = list(pieces)
    if len(pieces) == 1:
        yield work(pieces[0])
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        yield from pool.map(work, pieces)


def slices(length: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
