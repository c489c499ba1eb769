"""The order of a column's answers: by their words, the numbers that they carry, or their bands."""

import math
import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tpc_gui.data.inference.bands import Bands, are_bands
from tpc_gui.data.inference.ladders import grading_words, ladders_for
from tpc_gui.data.inference.phrases import fold

MOST_STEPS = 30
_NUMBERED = re.compile(
    r"[(\[]?(?P<before>[-+]?\d\d?)(\.0)?([-–—=:.)\] ]+(?P<after>[^\W\d].*)| \((?P<aside>\D+)\))?"
    r"|(?P<label>\D+?) ?([(\[=:]|[-–—] ) ?(?P<behind>[-+]?\d\d?)[)\]]?"
)
_LABELS = ("after", "aside", "label")
_EITHER_OR = frozenset(fold("low high good bad small large positive negative true false").split())
"""A column of just two of these is a pair of categories."""


class Order(Protocol):
    def rank(self, name: str) -> float | None:
        """Rises along the scale. None for a name that is not on it."""

    def steps(self, names: Sequence[str]) -> tuple[str, ...]:
        """The whole scale, from the lowest. Of two names for one step, the first is kept."""


class Numbered:
    """As in "1 - Poor", "2", "5 = Excellent" and "Agree (4)"."""

    def rank(self, name: str) -> float | None:
        match = _NUMBERED.fullmatch(name)
        return int(match["before"] or match["behind"]) if match else None

    def steps(self, names: Sequence[str]) -> tuple[str, ...]:
        typed = {int(self.rank(name) or 0): name for name in reversed(names)}
        return tuple(typed.get(x, str(x)) for x in range(min(1, *typed), max(typed) + 1))


def find_steps(names: Sequence[str]) -> tuple[str, ...] | None:
    """The scale that the names are on, with the steps that are not among them."""
    if not 2 <= len(names) <= MOST_STEPS or (order := _order_of(names)) is None:
        return None
    ranks = set(map(order.rank, names))
    if len(ranks) < 2 or (len(ranks) == 2 and set(map(fold, names)) <= _EITHER_OR):
        return None
    return order.steps(names)


def plain_order(names: Sequence[str]) -> tuple[str, ...]:
    """For names on no known scale: by the numbers in them, and else by their letters."""

    def key(name: str) -> list[str | float]:
        parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", name.casefold())
        return [float(part) if i % 2 else part for i, part in enumerate(parts)]

    return tuple(sorted({name.casefold(): name for name in reversed(names)}.values(), key=key))


def common_steps(scales: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """One scale for the parts of a file, each of which may show only some of its steps."""
    names = list(dict.fromkeys(step for steps in scales for step in steps))
    return find_steps(names) or plain_order(names)


def positions(names: Sequence[str], steps: Sequence[str]) -> np.ndarray:
    """Each name's value on the scale, or NaN. One that is no step may lie between or beyond."""
    known = {step.casefold(): place for place, step in enumerate(steps, 1)}
    known |= {step: place for place, step in enumerate(steps, 1)}
    values = np.array([known.get(x) or known.get(x.casefold(), math.nan) for x in names], float)
    strange = np.flatnonzero(np.isnan(values)).tolist()
    if strange and 2 <= len(steps) <= MOST_STEPS and (order := _order_of(steps)):
        own = np.array([order.rank(step) for step in steps], float)
        if np.ptp(own):
            values[strange] = _along(np.array([order.rank(names[i]) for i in strange], float), own)
    return values


def _along(ranks: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Values for these ranks, on a scale whose steps have the ranks `own`."""
    order = np.argsort(own)
    beyond = (ranks - ranks.clip(own.min(), own.max())) * (order[-1] - order[0]) / np.ptp(own)
    whole_steps = np.sign(beyond) * np.maximum(1, np.abs(beyond).round())
    return np.interp(ranks, own[order], order + 1) + whole_steps


def _order_of(names: Sequence[str]) -> Order | None:
    if any(re.search(r"\d", name) for name in names):
        if are_bands(names):
            return Bands()
        if _are_numbered(names):
            return Numbered()
    # On the right ladder, the fewest steps go unused.
    return min(ladders_for(names), key=lambda ladder: len(ladder.steps(names)), default=None)


def _are_numbered(names: Sequence[str]) -> bool:
    """Unlike "1 - North" and "2 - South", they speak of degrees or leave some numbers bare."""
    matches = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    if len(matches) < len(names):
        return False
    numbers = [int(match["before"] or match["behind"]) for match in matches]
    labels = [fold("".join(match[part] or "" for part in _LABELS)) for match in matches]
    meanings = {(number, label) for number, label in zip(numbers, labels, strict=True) if label}
    if len(meanings) > len(dict(meanings)) or max(map(abs, numbers)) > 11:
        return False
    graded = sum(not grading_words().isdisjoint(label.split()) for _, label in meanings)
    return "" in labels or 2 * graded >= len(meanings)
