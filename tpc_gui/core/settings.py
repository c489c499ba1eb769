"""The user's choices about the method."""

from dataclasses import dataclass
from typing import Literal

MethodName = Literal["guided", "paper"]


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the method."""

    method: MethodName = "guided"
    kernel: str | None = None
    neighbours: int = 10
    width: float = 1.0
    """The Gaussian kernel's width, as a multiple of the median distance."""
    s: int | None = None
    m: int | None = None
    pair_fraction: float | None = None
    clusters: int | None = None
    seed: int = 0
