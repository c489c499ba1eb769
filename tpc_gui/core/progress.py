"""How slow steps report, and how they are stopped."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes a step's name and the share of it that is done. May raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the step that called it."""


def silent(step: str, done: float) -> None:
    """The progress callback of a caller that neither watches nor cancels."""


def steady(progress: Progress, share: float, step: str = "") -> Progress:
    """For a part of a step: it can be cancelled, but does not send the bar back to the start."""
    return lambda inner, done: progress(step or inner, share)


def within(progress: Progress, part: slice, length: int, step: str) -> Progress:
    """For the work on a part of `length` items: its progress fills that part of the bar."""
    return lambda _, done: progress(step, (part.start + done * (part.stop - part.start)) / length)
