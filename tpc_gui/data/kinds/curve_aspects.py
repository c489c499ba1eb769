"""What sets a group of curves apart, in words that can be checked on its plot."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.kinds.aspects import TERM_LENGTH, Amount, Level
from tpc_gui.data.kinds.traits import Aspect, Difference, GroupSample, Term, Trait, figures
from tpc_gui.data.wording import quote, shortened

STRETCHES = 8
STEADY = 0.5
"""A curve rises or falls if its correlation with time is beyond this."""
TRENDS = ("falling", "rising")
VISIBLE = 0.01
"""Of a typical curve's range. Levels that differ by less, as those of centred curves, are alike."""


def measure(curves: np.ndarray) -> np.ndarray:
    """Rows × channels × what `channel_aspects` unpacks, with NaN where a channel is empty."""
    known, steps = np.isfinite(curves), np.arange(curves.shape[2])
    with warnings.catch_warnings(action="ignore"):  # Of channels that are empty or flat.
        level = np.nanmean(curves, axis=2)
        span = np.nanmax(curves, axis=2) - np.nanmin(curves, axis=2)
        scaled = (curves - level[..., None]) / span[..., None]
        time = np.where(known, steps, np.nan)
        time -= np.nanmean(time, axis=2, keepdims=True)
        trend = np.nanmean(scaled * time, axis=2) / np.nanstd(scaled, 2) / np.nanstd(time, 2)
        roughness = np.nanmean(np.abs(np.diff(scaled)), axis=2)
        stretches = [np.nanmean(curves[..., part], axis=2) for part in _stretches(len(steps))]
    peak, dip = (
        np.where(span > 0, np.where(known, side * curves, -np.inf).argmax(axis=2), np.nan)
        for side in (1, -1)
    )
    length = (known * (steps + 1)).max(axis=2)
    return np.stack([length, level, span, trend, roughness, peak, dip, *stretches], axis=2)


def length_aspect(sample: GroupSample, measures: np.ndarray) -> Aspect:
    def points(here: float, there: float) -> tuple[str, str]:
        first, second = figures(here, there)
        return f"{first} points", second

    lengths, sides = measures[..., 0].max(axis=1), ("long", "short")
    return _Look(sample, lengths, "length", "the curves are", True, sides, points)


def channel_aspects(
    sample: GroupSample, layout: CurveLayout, channel: str, measures: np.ndarray
) -> Iterator[Aspect]:
    _, level, span, trend, roughness, peak, dip, *stretches = measures.T
    of, prefix = (f" of {quote(channel)}", f"{channel}: ") if channel else ("", "")

    def look(values: np.ndarray, what: str, sides: tuple[str, str], term: str) -> _Look:
        subject = f"the {what}{of} is"
        return _Look(sample, values, prefix + what, subject, True, sides, term=(prefix, term))

    def places(here: float, there: float) -> tuple[str, str]:
        return layout.label(round(here)), layout.label(round(there))

    known = np.isfinite(level)
    if not known.any():
        return
    least = VISIBLE * np.median(span[known])
    level, span = (x if np.ptp(x[known]) > least else np.zeros(len(x)) for x in (level, span))
    overall = look(level, "level", ("high", "low"), " level")
    yield overall
    yield look(span, "range", ("wide", "narrow"), " range")
    jagged = look(100 * roughness, "roughness", ("jagged", "smooth"), "")
    jagged.subject, jagged.figures = f"the line{of} is", _steps
    yield jagged
    timed = bool(layout.labels) or layout.positions[0] <= 1 or 1900 <= layout.positions[0] <= 2100
    for what, values in (("peak", peak), ("dip", dip)):
        sides = ("late", "early") if timed else ("right-hand", "left-hand")
        extreme = look(values, what, sides, f" {what}")
        extreme.subject = f"the {'highest' if what == 'peak' else 'lowest'} point{of} is"
        extreme.figures = places
        yield extreme
    sloped = np.flatnonzero(np.abs(trend) > STEADY)
    entries = np.ones(len(sloped)), (sloped, (trend[sloped] > 0).astype(int))
    present = sparse.csr_array(entries, (len(trend), 2))
    yield Level(sample, present, f"{prefix}trend", TRENDS.__getitem__, lambda way: prefix + way)
    parts = []
    for part, values in zip(_stretches(len(layout.positions)), stretches, strict=True):
        first, middle, last = map(layout.label, part[[0, len(part) // 2, -1]])
        where = f"from {first} to {last}" if len(part) > 1 else f"at {first}"
        parts.append(look(values, f"level {where}", ("high", "low"), f" near {middle}"))
    yield _Stretches(parts, overall)


def _stretches(length: int) -> list[np.ndarray]:
    return np.array_split(np.arange(length), min(STRETCHES, length))


def _steps(here: float, there: float) -> tuple[str, str]:
    first, second = figures(here, there)
    return f"steps of {first}% of its range", f"{second}%"


@dataclass(eq=False)
class _Look(Amount):
    term: tuple[str, str] = ("", "")
    """What stands before and after the side in a name: "x: " and " peak"."""

    @cached_property
    def scores(self) -> np.ndarray:
        return self._compared()[1]

    def _terms(self, side: str, mean: float, score: float) -> list[Term]:
        return [Term(shortened(side.join(self.term), TERM_LENGTH), score)]


@dataclass(eq=False)
class _Stretches(Aspect):
    """Where along the axis a group is highest and lowest, unless it is so all along."""

    parts: list[_Look]
    overall: _Look

    def traits(self) -> Iterator[Trait]:
        for part, telling in zip(self.parts, self._telling(), strict=True):
            yield from (trait for trait in part.traits() if telling[trait.cluster])

    def differences(self) -> Iterator[Difference]:
        for part, telling in zip(self.parts, self._telling(), strict=True):
            yield from part.differences() if telling[0] else ()

    def _telling(self) -> np.ndarray:
        """For each stretch and cluster."""
        scores = np.nan_to_num([part.scores for part in self.parts])
        places = np.arange(len(scores))[:, None]
        highest = (places == scores.argmax(axis=0)) & (scores > 0)
        lowest = (places == scores.argmin(axis=0)) & (scores < 0)
        return (highest | lowest) & (np.abs(scores) > np.abs(np.nan_to_num(self.overall.scores)))
