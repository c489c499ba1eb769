"""Points are made of blocks side by side, one for each kind of column. This is what they share."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset

T = TypeVar("T")

STEP = "Preparing the columns"
THREADS = 2
SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 20_000_000
CHUNK_CELLS = 250_000

Rows = slice | np.ndarray
Reader = Callable[[Rows], np.ndarray]
"""Gives a block's coordinates for some rows. A row's result never depends on the other rows."""


class Block(Protocol):
    """What was learned about some columns, to be saved and applied to new rows."""

    @property
    def origins(self) -> tuple[str, ...]:
        """The column behind each coordinate."""

    def reader(self, dataset: Dataset, progress: Progress) -> Reader: ...


@dataclass(frozen=True)
class Fitted:
    """A block with its reader for the rows it was fitted on, which may have been slow to make."""

    block: Block
    read: Reader


def side_by_side(readers: Sequence[Reader]) -> Reader:
    if len(readers) == 1:
        return readers[0]
    return lambda rows: np.hstack([read(rows) for read in readers], dtype=np.float32)


def sample_rows(n: int, width: int = 1) -> np.ndarray:
    """The rows that statistics are taken from: all of them, or a fixed uniform sample."""
    size = min(SAMPLE_ROWS, max(1000, SAMPLE_CELLS // max(width, 1)))
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, size, replace=False))


def chunks(n: int, width: int) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    size = max(16, CHUNK_CELLS // max(width, 1))
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def in_threads(
    work: Callable[[T], None], items: Sequence[T], progress: Progress, step: str = STEP
) -> None:
    """Do `work` on each item. Progress is reported, and so cancelled, in the calling thread."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        for done, _ in enumerate(pool.map(work, items), 1):
            progress(step, done / len(items))
    finally:
        pool.shutdown(cancel_futures=True)


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names for a sentence: “a”, “b” and 3 more."""
    words = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
