"""Keeps a long library call open to cancelling."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


def watched(work: Callable[[], T], tick: Callable[[], None]) -> T:
    """Ticks until `work` ends. If a tick raises, the work runs out unseen, so it must only read."""
    pool = ThreadPoolExecutor(1)
    result = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([result], timeout=0.1).done:
        tick()
    return result.result()
