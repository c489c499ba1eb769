"""Finds runs of headers that name places on one axis: t1…t50, 400nm…700nm, dates, x_1…y_50."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tpc_gui.data.curve_layout import CurveLayout

_LONGEST_NAME = 500
_NUMBER = re.compile(r"(?:(?<![^\s_=(])-)?\d+(?:[.,]\d+)?(?:e[-+]\d+)?")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_MOMENT = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T]\d\d?:[\d:.]+Z?)?|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|(?:19|20)\d\d(?:[-/]|[-_ ]?[qmw])\d\d?(?!\d)|q[1-4][-_ ]?\d{4}|\d\d?/\d{4}"
    rf"|(?<![a-z])(?:\d+[-. ]+)?{_MONTH}(?![a-z])(?:[-.,_ ]*\d+)*",
    re.I,
)
_OF_AN_AXIS = re.compile(
    r"t|time|timestep|step|frame|ms|sec|second|min|minute|h|hr|hour|day|week|wk|month|year|yr"
    r"|nm|wl|wavelength|wavenumber|hz|khz|freq|frequency|ppm"
)
_OF_A_LIST = re.compile(r"q|question|item|frage|pixel|px|pc|emb|embedding|gene|topic")


class Axis(NamedTuple):
    layout: CurveLayout
    evident: bool
    """Whether the headers speak of time or wavelength, and do not merely count."""
    listed: bool
    """Whether they count things that are known to lie on no axis, such as questions."""


class _Place(NamedTuple):
    stem: str
    """The header without the part that varies."""
    at: float | str


def find_axis(names: Sequence[str]) -> Axis | None:
    """The longest run, with any others that have the same places as further channels."""
    names = [name for name in names if len(name) <= _LONGEST_NAME]
    ways = (_moment, partial(_number, which=-1), partial(_number, which=0))
    found = filter(None, (_axis(names, way) for way in ways))
    return max(found, key=lambda axis: len(axis.layout.positions), default=None)


def _axis(names: Sequence[str], place_of: Callable[[str], _Place | None]) -> Axis | None:
    runs: dict[str, dict[float | str, str]] = {}
    for name in names:
        if place := place_of(name):
            runs.setdefault(place.stem, {}).setdefault(place.at, name)
    if not runs:
        return None
    longest = max(runs.values(), key=len)
    runs = {stem: run for stem, run in runs.items() if run.keys() == longest.keys()}
    labels = tuple(at for at in longest if isinstance(at, str))
    places = labels or sorted(longest)
    positions = np.arange(1.0, len(labels) + 1) if labels else np.array(places)
    columns = tuple(run[at] for run in runs.values() for at in places)
    channels = tuple(stem.strip("_-.:[]() ") or "value" for stem in runs)
    layout = CurveLayout(columns, channels if len(runs) > 1 else ("",), positions, labels)
    words = re.findall(r"[^\W\d_]+", " ".join(runs).lower())
    evident = bool(labels) or any(map(_OF_AN_AXIS.fullmatch, words))
    evident |= words in ([], ["x"]) and _is_a_scale(positions)  # R puts an X before a number.
    return Axis(layout, evident, any(map(_OF_A_LIST.fullmatch, words)))


def _moment(name: str) -> _Place | None:
    found = _MOMENT.search(name)
    return _Place(_MOMENT.sub("", name, 1), found[0]) if found else None


def _number(name: str, which: int) -> _Place | None:
    if not (found := list(_NUMBER.finditer(name))):
        return None
    number = found[which]
    # The World Bank repeats it: "1960 [YR1960]".
    after = name[number.end() :].replace(f"YR{number[0]}", "yr")
    return _Place(name[: number.start()] + after, float(number[0].replace(",", ".")))


def _is_a_scale(positions: np.ndarray) -> bool:
    """Years and wavelengths advance steadily, as codes do not, and are no count from 0 or 1."""
    steps = np.diff(positions)
    if not len(steps) or (positions[0] in (0, 1, 2) and np.median(steps) == 1):
        return False
    return bool(np.quantile(steps, 0.9) <= 3 * np.quantile(steps, 0.1))
