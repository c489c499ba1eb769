"""Where in a dataset its curves lie."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class CurveLayout:
    columns: tuple[str, ...]
    """One channel after another. Empty if the dataset's vectors hold the points, in that order."""
    channels: tuple[str, ...]
    """Their names. A single one may be blank."""
    positions: np.ndarray
    """The time or wavelength of each point of a channel, or else its number from 1. Ascending."""
    labels: tuple[str, ...] = ()
    """The points' names, where they are no plain numbers: dates, months or times of day."""

    @classmethod
    def numbered(cls, channels: int, length: int, columns: tuple[str, ...] = ()) -> "CurveLayout":
        names = tuple(f"channel {number + 1}" for number in range(channels))
        return cls(columns, names if channels > 1 else ("",), np.arange(1.0, length + 1))

    def label(self, point: int) -> str:
        return self.labels[point] if self.labels else f"{self.positions[point]:g}"
