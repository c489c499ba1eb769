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
    """The time or wavelength of each point of a channel, or else its number from 1."""
