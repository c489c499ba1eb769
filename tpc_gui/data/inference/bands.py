"""Ranges of an amount, such as "18-24", "$50,000 to $74,999", "(0, 10]" and "65+"."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_NUMBER = r"(?<![\w.,])(-?\d+(?:[ ,.'’]\d{3}(?!\d))*)(?:[.,](\d+))?(k\b)?"
_END = r"(-?(?:\d{1,15}(?:\.\d+)?(?:e[-+]\d\d)?|[iI]nf))"
_INTERVAL = re.compile(rf"(?!\(.*\))[(\[]{_END}, ?{_END}[)\]]")
"""As pandas and R write them."""
_BETWEEN = re.compile(r"[-–—~,]|\b(to|and|bis|à|a|et|y|e|até|tot|t/m)\b")
_BELOW = re.compile(
    r"[<≤]=?|\b(under|below|less|fewer|younger|up to|unter|weniger|jünger|bis( zu)?|moins|"
    r"jusqu'à|menos|menor|hasta|até|meno|fino a|onder|minder|jonger|tot)\b"
)
_ABOVE = re.compile(
    r"[>≥]=?|\+|\b(over|above|more|older|greater|up|plus|über|mehr|älter|ab|más|mayor|mais|"
    r"acima|più|oltre|boven|meer|ouder)\b"
)
_JOINING = re.compile(r"\b(or|and|than|old|from|between|oder|und|als|ou|et|de|o|y|e|di|of|dan)\b")
_MOST_SKIPPED = 3
_LONGEST = 60


class Band(NamedTuple):
    low: float
    high: float
    unit: str
    """The start of its first other word, so that "year" and "years" are one unit."""


class Bands:
    def rank(self, name: str) -> float | None:
        if (band := read_band(name)) is None:
            return None
        return band.low if math.isfinite(band.low) else band.high - 0.5

    def steps(self, names: Sequence[str]) -> tuple[str, ...]:
        """With a step for each band that nobody is in."""
        bands = _in_order(names)
        steps = [bands[0][1]]
        for (below, _), (above, name) in pairwise(bands):
            starts = np.linspace(below.high + 1, above.low, _skipped(below, above) + 1).round()
            steps += [*(_named(low, following - 1) for low, following in pairwise(starts)), name]
        return tuple(steps)


def are_bands(names: Sequence[str]) -> bool:
    """Whether they are ranges of one amount that do not overlap, and mostly touch."""
    bands = [band for band, _ in _in_order(names)]
    if any(read_band(name) is None for name in names) or all(x.low == x.high for x in bands):
        return False
    if len({band.unit for band in bands} - {""}) > 1:
        return False
    if len(bands) < 2 or any(below.high > above.low for below, above in pairwise(bands)):
        return False
    skipped = [_skipped(below, above) for below, above in pairwise(bands)]
    return max(skipped) <= _MOST_SKIPPED and 2 * skipped.count(0) >= len(skipped)


def read_band(name: str) -> Band | None:
    if interval := _INTERVAL.fullmatch(name):
        low, high = map(float, interval.groups())
        return Band(low, high, "") if low < high else None
    text = re.sub(r"(?<=[\dk])-", "–", " ".join(name.lower().split()))
    if len(text) > _LONGEST:
        return None
    if text == "none":
        return Band(0, 0, "")
    found = list(re.finditer(_NUMBER, text))
    numbers, rest = [_value(*match.groups()) for match in found], re.sub(_NUMBER, " ", text)
    if len(found) == 2 and _BETWEEN.search(text[found[0].end() : found[1].start()]):
        low, high = numbers
        low *= 1000 if found[1][3] and not found[0][3] and low * 1000 < high else 1  # 10-20k
    elif len(found) == 1:
        low = -math.inf if _BELOW.search(rest) else numbers[0]
        high = math.inf if _ABOVE.search(rest) and math.isfinite(low) else numbers[0]
    else:
        return None
    for known in (_BELOW, _ABOVE, _BETWEEN, _JOINING):
        rest = known.sub(" ", rest)
    words = re.findall(r"[^\W\d]+", rest)
    return Band(low, high, words[0][:3] if words else "") if low <= high else None


def _value(whole: str, fraction: str | None, thousands: str | None) -> float:
    return float(re.sub(r"[^-\d]", "", whole) + "." + (fraction or "0")) * (
        1000 if thousands else 1
    )


def _in_order(names: Sequence[str]) -> list[tuple[Band, str]]:
    """Two spellings of a band are one step."""
    named = {band[:2]: (band, name) for name in reversed(names) if (band := read_band(name))}
    return sorted(named.values())


def _skipped(below: Band, above: Band) -> int:
    """How many bands, as wide as these two, would fill the gap between them."""
    widths = [x.high - x.low + 1 for x in (below, above) if math.isfinite(x.high - x.low)]
    gap = above.low - below.high - 1
    return max(0, math.floor(gap / (sum(widths) / len(widths)) + 0.6)) if widths else int(gap > 0)


def _named(low: float, high: float) -> str:
    return f"{low:.0f}–{high:.0f}" if high > low else f"{low:.0f}"
