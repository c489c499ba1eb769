"""Lengths of time, as seconds."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted
from tpc_gui.data.encoding.scaling import fit_measured
from tpc_gui.data.inference import durations, numbers
from tpc_gui.data.inference.columns import Parser, RawColumn
from tpc_gui.data.kinds.aspects import Amount
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote

_JUDGED = 50


class Duration(ColumnKind):
    name = "duration"
    coded = False

    @property
    def family(self) -> str:
        return "number"

    def detect(self, raw: RawColumn) -> Column | None:
        if not raw.declared and (raw.habits.first_edition or not raw.is_worded):
            return None
        return raw.measured(self.name, raw.values("duration", _duration_parser))

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        how = "Durations count in seconds, each column scaled to the same spread."
        return [fit_measured(dataset, self.features(dataset), how, notes, progress)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        values, subject = column.values[sample.rows], f"{quote(column.name)} is"
        return Amount(sample, values, column.name, subject, True, ("long", "short"), _both)

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        (value,) = _seconds(pa.array([text]), source.decimal or ".").tolist()
        return (value, value) if np.isfinite(value) else None

    def label(self, value: float) -> str:
        return durations.spell(value)


DURATION = Duration()


def _duration_parser(raw: RawColumn, notes: list[str]) -> Parser | None:
    sample = raw.sample
    if not raw.declared:
        first = sample[:_JUDGED]
        if 2 * pc.match_substring_regex(first, r"(?i)\d ?[:a-z]").true_count <= len(first):
            return None
        # A seat is "12D", and "3M" is millions or months.
        codes = pc.match_substring_regex(first, r"^\s*[\d.,]+[A-Z]\s*$")
        if 2 * np.isfinite(durations.parse(first.filter(pc.invert(codes)))).sum() <= len(first):
            return None
        # With one unit throughout they are numbers, and "5 m" may be metres.
        unit = numbers.shared_unit(sample)
        in_words = np.isfinite(durations.parse(sample))
        if unit and np.isfinite(numbers.parse(sample.filter(in_words), ".", unit)).all():
            return None
    if pc.match_substring_regex(sample, durations.SHORT_CLOCK).true_count == len(sample):
        notes.append(
            f"In {quote(raw.name)}, {quote(sample[0].as_py())} is read as minutes and seconds. If "
            "it is hours and minutes, the groups come out the same."
        )
    return lambda text: _seconds(text, raw.habits.decimal)


def _seconds(text: pa.Array, decimal: str) -> np.ndarray:
    """A bare number is in seconds already."""
    values = durations.parse(text)
    left = np.flatnonzero(np.isnan(values))
    values[left] = numbers.parse(text.take(left), decimal)
    return values


def _both(here: float, there: float) -> tuple[str, str]:
    return durations.spell(here), durations.spell(there)
