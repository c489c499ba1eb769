"""The clusters' colours, shared by the window and the report."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import cycle, product

import numpy as np

NEUTRAL = "#8a919e"
"""For rows that are in no group, or that lack a value."""

# Okabe and Ito's colour-blind-safe set, less its yellow and black, which vanish on white or dark.
_SAFE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_COLOURS = 240
_NEAREST = 16
_LEVELS = (0, 48, 80, 104, 128, 152, 176, 200, 228, 255)
_DARKEST, _LIGHTEST = 0.12, 0.47  # Luminances with a contrast of 2 or more on both backgrounds.
_GREY, _NEON = 0.05, 0.19  # Less chroma could pass for a greyed-out row, and more glares.
# Ottosson's Oklab, in which distance follows how different two colours look.
_TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
_TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def colour(index: int) -> str:
    """The colour of a cluster, as "#rrggbb". Colours repeat after 240 clusters."""
    return _palette()[index % _COLOURS]


def colours(besides: Collection[str | None] = ()) -> Iterator[str]:
    """Those not yet taken, the most distinct first, and then all of them over again."""
    yield from (code for code in _palette() if code not in besides)
    yield from cycle(_palette())


@cache
def _palette() -> list[str]:
    """After the safe ones, each is the legible colour that looks least like all before it."""
    safe = [tuple(bytes.fromhex(code[1:])) for code in _SAFE]
    grid = np.array([*safe, *product(_LEVELS, repeat=3)], np.uint8)
    shares = grid / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    looks = np.cbrt(linear @ np.transpose(_TO_CONES)) @ np.transpose(_TO_OKLAB)
    luminance, chroma = linear @ [0.2126, 0.7152, 0.0722], np.hypot(looks[:, 1], looks[:, 2])
    legible = (luminance >= _DARKEST) & (luminance <= _LIGHTEST)
    gaps = np.where(legible & (chroma > _GREY) & (chroma < _NEON), np.inf, 0)
    chosen: list[str] = []
    for index in range(_COLOURS):
        best = index if index < len(safe) else int(gaps.argmax())
        chosen.append(f"#{grid[best].tobytes().hex()}")
        gaps = np.minimum(gaps, np.linalg.norm(looks - looks[best], axis=1))
        gaps[np.abs(grid - grid[best].astype(int)).max(axis=1) < _NEAREST] = 0
    return chosen
