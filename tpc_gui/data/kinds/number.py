"""Numbers: measurements, counts and durations."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted
from tpc_gui.data.encoding.scaling import fit_measured
from tpc_gui.data.inference import numbers
from tpc_gui.data.inference.columns import Parser, RawColumn
from tpc_gui.data.kinds.aspects import Amount
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote

_NAMELESS = re.compile(r"(Column )?\d+")


class Number(ColumnKind):
    name = "number"
    coded = False
    numeric = True

    def detect(self, raw: RawColumn) -> Column | None:
        if isinstance(raw.given, np.ndarray):
            return raw.measured(self.name, raw.given)
        if raw.stores_moments and not raw.declared:
            return None
        return raw.measured(self.name, raw.values("number", number_parser))

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        apart = "Each number column is scaled to the same spread, so units do not matter."
        shared = "The number columns have similar ranges, so they keep one common scale."
        return [fit_measured(dataset, self.features(dataset), apart, notes, progress, shared)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        values, subject = column.values[sample.rows], f"{quote(column.name)} is"
        return Amount(sample, values, column.name, subject, not _NAMELESS.fullmatch(column.name))

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        (value,) = numbers.parse(pa.array([text]), source.decimal or ".").tolist()
        return (value, value) if np.isfinite(value) else None


NUMBER = Number()


def number_parser(raw: RawColumn, notes: list[str]) -> Parser | None:
    sample, habits, wanted = raw.sample, raw.habits, raw.declared == NUMBER.name
    values = numbers.plain(sample) if habits.decimal == "." else None
    decimal, unit = habits.decimal, ""
    if values is None:
        if not wanted and not pc.match_substring_regex(sample, r"\pN").true_count:
            return None
        shown = None if habits.insist else numbers.decimal_shown(sample)
        decimal, unit = shown or decimal, numbers.shared_unit(sample)
        values = numbers.parse(sample, decimal, unit)
    mostly = 2 * np.count_nonzero(~np.isnan(values)) >= len(values)
    if not wanted and (not mostly or numbers.are_codes(sample, values)):
        return None
    if decimal != habits.decimal:
        notes.append(f"{quote(raw.name)} is read with “{decimal}” as its decimal mark.")

    def parse(text: pa.Array) -> np.ndarray:
        values = numbers.plain(text) if decimal == "." else None
        return numbers.parse(text, decimal, unit) if values is None else values

    return parse
