"""Dates and times, as seconds since 1970."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa

from tpc_gui.core.progress import Progress
from tpc_gui.data.cells import as_text
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted
from tpc_gui.data.encoding.scaling import fit_measured
from tpc_gui.data.inference import dates
from tpc_gui.data.inference.columns import Parser, RawColumn
from tpc_gui.data.kinds.aspects import Amount
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.number import number_parser
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote


class Date(ColumnKind):
    name = "date"
    coded = False

    def detect(self, raw: RawColumn) -> Column | None:
        called_dates = raw.declared and not raw.stores_moments
        if called_dates and (values := raw.values("number", number_parser)) is not None:
            return raw.measured(self.name, dates.from_numbers(values))
        return raw.measured(self.name, raw.values("date", _date_parser))

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        how = "Dates count as points in time, each column scaled to the same spread."
        return [fit_measured(dataset, self.features(dataset), how, notes, progress)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        values, subject = column.values[sample.rows], f"{quote(column.name)} is"
        return Amount(sample, values, column.name, subject, True, ("late", "early"), _moments)

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        """A year, a month or a day stands for all its moments."""
        period = re.fullmatch(r"\d{4}(-\d\d?)?", text, re.ASCII)
        first_day = text + "-01" * (2 - text.count("-")) if period else text
        (start,) = dates.parse(pa.array([first_day]), source.day_first is not False).tolist()
        if not np.isfinite(start):
            return None
        unit = ("M" if period[1] else "Y") if period else "s" if ":" in text else "D"
        first = np.datetime64(int(start), "s").astype(f"datetime64[{unit}]")
        following = first + np.array(1, f"timedelta64[{unit}]")
        return start, following.astype("datetime64[s]").astype(float) - 1e-3

    def label(self, value: float) -> str:
        return str(np.datetime64(int(value), "s"))[:10]


DATE = Date()


def _date_parser(raw: RawColumn, notes: list[str]) -> Parser | None:
    sample, habits = raw.sample, raw.habits
    first = sample[:20].to_pylist()
    # A saved project may have long dates as its id, and keeps that.
    long = not habits.first_edition
    if not raw.declared and not any(_has_year(cell, long) for cell in first):
        return None
    readable = np.isfinite(dates.parse(sample, True)) | np.isfinite(dates.parse(sample, False))
    if not raw.declared and readable.mean() < 0.5:
        return None
    order = habits.day_first
    year_last = (dates.year_last(as_text(run)) for _, run in raw.runs())
    if unclear := next(filter(len, year_last), None):
        shown = (dates.day_first_shown(as_text(run)) for _, run in raw.runs())
        if order is None:
            order = next((first for first in shown if first is not None), None)
        if order is None:
            order = habits.usual_day_first is not False
            notes.append(
                f"Dates in {quote(raw.name)}, such as {quote(unclear[0].as_py())}, could have the "
                f"day or the month first. The {'day' if order else 'month'} is taken to be "
                "first: if it is not, change the date order, or write them as 2024-01-31."
            )
        habits.usual_day_first = order
    return lambda text: dates.parse(text, bool(order))


def _has_year(cell: str, long: bool) -> bool:
    return dates.looks_like_date(cell, long) or dates.looks_like_date(cell + "-01", False)


def _moments(inside: float, outside: float) -> tuple[str, str]:
    unit = "D" if abs(inside - outside) > 2 * 86_400 else "s"
    times = np.array([inside, outside]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
    here, there = (str(time).replace("T", " ") for time in times)
    return here, there
