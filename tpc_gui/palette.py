"""The clusters' colours, shared by the window and the report."""

import math
from functools import cache
from itertools import product

# Okabe and Ito's colour-blind-safe set, less its yellow and black, which vanish on white or dark.
_SAFE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
# Chosen by eye: the search below would reach for neon colours first.
_FIRST = (*_SAFE, "#8561d6", "#9bb02f", "#9a6a48", "#c23b64", "#3cc4b4", "#4f7f2c")
_COLOURS = 240
_LEVELS = (0, 48, 80, 104, 128, 152, 176, 200, 228, 255)
_DARKEST, _LIGHTEST = 0.12, 0.47  # Luminances with a contrast of 2 or more on both backgrounds.
_GREY = 0.05  # Less chroma than this could pass for a row that is greyed out.


def colour(index: int) -> str:
    """The colour of a cluster, as "#rrggbb". Colours repeat after 240 clusters."""
    return _FIRST[index] if 0 <= index < len(_FIRST) else _palette()[index % _COLOURS]


@cache
def _palette() -> list[str]:
    """Each further colour is the legible one that looks least like all those before it."""
    grid = (f"#{r:02x}{g:02x}{b:02x}" for r, g, b in product(_LEVELS, repeat=3))
    legible = {code: _oklab(code) for code in grid if _DARKEST <= _luminance(code) <= _LIGHTEST}
    looks = {code: look for code, look in legible.items() if math.hypot(*look[1:]) > _GREY}
    gaps = dict.fromkeys(looks, math.inf)
    chosen: list[str] = []
    for index in range(_COLOURS):
        chosen.append(_FIRST[index] if index < len(_FIRST) else max(gaps, key=gaps.__getitem__))
        latest = _oklab(chosen[-1])
        gaps = {code: min(gap, math.dist(looks[code], latest)) for code, gap in gaps.items()}
    return chosen


def _linear(code: str) -> list[float]:
    channels = (byte / 255 for byte in bytes.fromhex(code[1:]))
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]


def _luminance(code: str) -> float:
    r, g, b = _linear(code)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def _oklab(code: str) -> tuple[float, float, float]:
    """Ottosson's colour space, in which distance follows how different two colours look."""
    r, g, b = _linear(code)
    long = math.cbrt(0.4122 * r + 0.5363 * g + 0.0514 * b)
    medium = math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b)
    short = math.cbrt(0.0883 * r + 0.2817 * g + 0.6300 * b)
    return (
        0.2105 * long + 0.7936 * medium - 0.0041 * short,
        1.9780 * long - 2.4286 * medium + 0.4506 * short,
        0.0259 * long + 0.7828 * medium - 0.8087 * short,
    )
