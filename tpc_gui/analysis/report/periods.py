"""Dates as a run of days, weeks, months, quarters or years, with none left out."""

from dataclasses import dataclass
from datetime import date
from typing import get_args

import numpy as np

from tpc_gui.analysis.report.columns import Levels
from tpc_gui.analysis.state import Period

PERIODS: tuple[Period, ...] = get_args(Period)
USUAL_PERIODS = 36
MOST_PERIODS = 400
STRAYS = 0.01
"""The share of the dates, at each end, that may lie too far off to be on the axis."""
DAY = 86_400
MEAN_YEAR = 365.2425 * DAY
OUTSIDE = ("Earlier", "Later", "No date")
# Not by strftime, which follows the locale once Qt has set it.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_EPOCH = date(1970, 1, 1).toordinal()
_FIRST_DAY, _LAST_DAY = (date(year, 1, 1).toordinal() - _EPOCH for year in (2, 9998))


@dataclass(frozen=True)
class Timeline:
    period: Period
    bounds: tuple[date, ...]
    """The first day of each period, and of the one after the last."""
    first: date
    last: date
    """The days that the data covers."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def partial(self) -> list[bool]:
        """For each period, whether the data covers only some of it."""
        partial = [False] * len(self)
        partial[0] = self.first > self.bounds[0]
        partial[-1] |= (self.bounds[-1] - self.last).days > 1
        return partial

    def labels(self, year: bool = True) -> list[str]:
        """A week goes by its Monday."""
        form = {
            "month": lambda x: f"{MONTHS[x.month - 1]} {x.year}",
            "quarter": lambda x: f"Q{(x.month + 2) // 3} {x.year}",
            "year": lambda x: str(x.year),
        }.get(self.period, lambda x: spelled(x, year))
        return list(map(form, self.bounds[:-1]))


def spelled(day: date, year: bool = True) -> str:
    return f"{day.day} {MONTHS[day.month - 1]}" + f" {day.year}" * year


def over_time(seconds: np.ndarray, wanted: Period | None) -> tuple[Timeline, Levels]:
    """Some dates must be known. After the periods come those of `OUTSIDE` that have rows.

    A longer period is taken if the wanted one would give more than `MOST_PERIODS`.
    """
    known = ~np.isnan(seconds)
    days = _days(seconds[known])
    bulk = _without_strays(np.sort(days))
    grain = _grain(np.unique(bulk))
    offered = PERIODS[PERIODS.index(wanted or grain) :]
    most = MOST_PERIODS if wanted else USUAL_PERIODS
    fitting = (x for x in offered if np.ptp(_numbers(bulk[[0, -1]], x)) < most)
    period = next(fitting, PERIODS[-1])
    low, high = _numbers(bulk[[0, -1]], period)
    starts = _starts(np.arange(max(low, high - MOST_PERIODS + 1), high + 2), period)
    # Dates that only name a month stand for all of it.
    last = _starts(_numbers(bulk[-1:], grain) + 1, grain)[0] - 1
    ends = max(bulk[0], starts[0]), last
    timeline = Timeline(period, tuple(map(_date, starts)), *map(_date, ends))

    count = len(timeline)
    codes = np.full(len(seconds), count + 2)
    places = np.searchsorted(starts, days, side="right") - 1
    codes[known] = np.select([places < 0, places == count], [count, count + 1], places)
    kept = np.bincount(codes, minlength=count + len(OUTSIDE)) > 0
    kept[:count] = True
    labels = [x for x, keep in zip((*timeline.labels(), *OUTSIDE), kept, strict=True) if keep]
    return timeline, Levels((kept.cumsum() - 1)[codes], labels)


def _days(seconds: np.ndarray) -> np.ndarray:
    seconds = seconds.clip(DAY * _FIRST_DAY, DAY * _LAST_DAY)
    years = seconds / MEAN_YEAR
    if np.allclose(years, years.round(), rtol=0, atol=1e-10):
        # Bare years are read as years of mean length, which can start on 31 December.
        return _starts(years.round().astype(np.int64), "year")
    return (seconds // DAY).astype(np.int64)


def _without_strays(days: np.ndarray) -> np.ndarray:
    """A slip such as 1900 for a missing date must not squeeze the others into one period."""
    spared = int(STRAYS * len(days))
    low, high = days[spared], days[-1 - spared]
    reach = max(high - low, 366)
    return days[(days >= low - reach) & (days <= high + reach)]


def _grain(days: np.ndarray) -> Period:
    """The longest period that every date is the start of."""
    aligned = (x for x in PERIODS[::-1] if (_starts(_numbers(days, x), x) == days).all())
    return next(aligned) if len(days) > 1 else "day"


def _numbers(days: np.ndarray, period: Period) -> np.ndarray:
    """The period that each day is in, counted from 1970, which began on a Thursday."""
    if period not in _MONTHS_IN:
        return (days + 3) // 7 if period == "week" else days
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return months // _MONTHS_IN[period]


def _starts(numbers: np.ndarray, period: Period) -> np.ndarray:
    if period not in _MONTHS_IN:
        return 7 * numbers - 3 if period == "week" else numbers
    months = (numbers * _MONTHS_IN[period]).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(np.int64)


def _date(day: int) -> date:
    return date.fromordinal(int(day) + _EPOCH)
