"""A command's dealings with its process: the standard streams, and the signals that stop it."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tpc_gui.signals import stopping_signals


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def stoppable() -> Iterator[None]:
    """A signal raises `Stopped`, as Ctrl+C does, so that unfinished files are cleared away."""

    def stop(number: int, _: object) -> None:
        raise Stopped(number)

    numbers = stopping_signals() if threading.current_thread() is threading.main_thread() else []
    earlier = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def any_streams() -> Iterator[None]:
    """The streams may be closed from the start, or lose their reader or their room on the way."""
    # In this order each gets its usual descriptor, which a result file would otherwise take.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # File names may be in any script.
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try once more as it exits, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
