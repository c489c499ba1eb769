"""How slow steps report, and how they are stopped."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes a step's name and the share of it that is done. May raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the step that called it."""


def silent(step: str, done: float) -> None:
    """The progress callback of a caller that neither watches nor cancels."""
