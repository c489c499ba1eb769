"""How the map's dots are drawn, on screen and in a file."""

import math

MOST_DOTS = 40_000
MOST_NAMES = 80
NAME_LENGTH = 24
SOLID, GREYED = 235, 60
"""Opacities, out of 255."""


def dot_radius(area: float, count: int) -> float:
    """In logical pixels. Dots shrink as they crowd, which also bounds the pixels to be written."""
    return min(max(0.2 * math.sqrt(area / max(min(count, MOST_DOTS), 1)), 0.7), 4)
