"""Where the groups' names stand on the map, on screen and in a file."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.core.clustering import ASIDE
from tpc_gui.data.wording import shortened

SAMPLED_ROWS = 10_000
SAMPLED_MEMBERS = 128
MOST_NAMES = 60
LONGEST = 32
BANDWIDTH = 0.07
"""As a share of the width or height of the rows in sight."""
SHIFTS = 8
LINES = (-0.8, 0.8, -1.9)
"""Where a name may stand, in lines below its place. Right on it, it would hide a small group."""
COVERED = 0.2
"""The share of the map that names may hide. The rest come out as one zooms in."""
OPACITY = 0.9
"""Of the plate behind a name."""


class MapName(NamedTuple):
    text: str
    colour: str
    suggested: bool
    x: float
    y: float


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


def map_names(
    groups: Groups,
    suggestions: Suggestions,
    points: np.ndarray,
    rows: np.ndarray,
    selection: np.ndarray | None = None,
) -> list[MapName]:
    """Each group among the `rows` in sight, where it is densest. Selected and large ones lead."""
    if not len(rows):
        return []
    rows = np.random.default_rng(0).choice(rows, min(len(rows), SAMPLED_ROWS), replace=False)
    places, labels = points[rows].astype(float), groups.clustering.labels[rows]
    bandwidth = BANDWIDTH * np.ptp(places, axis=0).max() or 1
    sizes, names = np.bincount(labels[labels != ASIDE]), []
    chosen = labels[:0] if selection is None else labels[selection[rows] & (labels != ASIDE)]
    order = np.lexsort((-sizes, -np.bincount(chosen, minlength=len(sizes))))
    for cluster in order[: min(np.count_nonzero(sizes), MOST_NAMES)]:
        group = groups.clusters[cluster]
        x, y = bandwidth * _mode(places[labels == cluster][:SAMPLED_MEMBERS] / bandwidth)
        text = shortened(suggestions.title(group), LONGEST)
        names.append(MapName(text, group.colour, bool(suggestions.of(group)), x, y))
    return names


def laid_out(
    names: Sequence[MapName],
    box_of: Callable[[MapName], Box],
    width: float,
    height: float,
    marks: Sequence[Box] = (),
) -> list[tuple[MapName, Box]]:
    """Each just above its place, or nearby. One that still covers a name or a mark is left out.

    `box_of` gives a name's centre and size. The boxes returned go by their corners.
    """
    placed: list[tuple[MapName, Box]] = []
    room = COVERED * min(width, height) ** 2
    for name in names:
        x, y, wide, high = box_of(name)
        if room <= 0:
            break
        if wide > width or not (0 <= x <= width and 0 <= y <= height):
            continue
        left = min(max(x - wide / 2, 0), width - wide)
        for lines in LINES:
            box = Box(left, min(max(y + (lines - 0.5) * high, 0), height - high), wide, high)
            if not any(map(box.overlaps, (*marks, *(other for _, other in placed)))):
                placed.append((name, box))
                room -= wide * high
                break
    return placed


def _mode(places: np.ndarray) -> np.ndarray:
    """By mean shift from the densest of them. The mean of two islands would lie in the sea."""

    def nearness(centres: np.ndarray) -> np.ndarray:
        return np.exp(-cdist(centres, places, "sqeuclidean") / 2)

    centre = places[[nearness(places).sum(axis=1).argmax()]]
    for _ in range(SHIFTS):
        weights = nearness(centre)
        centre = weights @ places / weights.sum()
    return centre[0]
