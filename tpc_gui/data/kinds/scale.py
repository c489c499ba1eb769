"""Ordered scales: answers in words whose steps are equally far apart."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Block, Fitted, Reader
from tpc_gui.data.encoding.scaling import fit_measured
from tpc_gui.data.inference import scales
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.inference.numbers import NUMBER_MARKS, looks_like_number
from tpc_gui.data.inference.phrases import is_no_answer
from tpc_gui.data.kinds.aspects import TERM_LENGTH, Amount
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample, Term
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, listing, quote, shortened

STRAY_SHARE = 0.02
"""Of a column's cells, how many may be on no step, as slips of typing are."""
_MOST_NAMES = 2 * scales.MOST_STEPS


@dataclass(frozen=True)
class Scale(ColumnKind):
    """`kind_of` gives one with the column's own steps, so that it speaks in their words."""

    steps: tuple[str, ...] = ()

    name = "scale"
    coded = False

    @property
    def family(self) -> str:
        return "number"

    def detect(self, raw: RawColumn) -> Column | None:
        if not raw.declared and not (raw.is_worded and len(pc.unique(raw.sample)) <= _MOST_NAMES):
            return None
        worded = raw.as_words
        assert worded.levels is not None
        if not raw.declared and len(worded.levels) > _MOST_NAMES:
            return None
        names = worded.levels.to_pylist()
        counts = np.bincount(worded.values + 1, minlength=len(names) + 1)[1:]
        answers = np.flatnonzero([_is_answer(name) for name in names])
        answers = answers[np.argsort(-counts[answers], kind="stable")]
        given = [names[i] for i in answers]
        if (steps := _steps(raw, given, counts[answers])) is None:
            return None
        places = np.full(len(names) + 1, np.nan)
        places[answers] = scales.positions(given, steps)
        _note_unplaced(raw, {names[i]: counts[i] for i in np.flatnonzero(np.isnan(places[:-1]))})
        values = places[worded.values]
        missing = int(np.count_nonzero(np.isnan(values)))
        return replace(
            worded, type=self.name, values=values, levels=None, missing=missing, steps=steps
        )

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        apart = "Ordered scales count by their steps, each scaled to the same spread."
        shared = "Ordered scales count by their steps, which are equally far apart."
        fitted = fit_measured(dataset, self.features(dataset), apart, notes, progress, shared)
        if fitted is None:
            return []
        steps = tuple(dataset.column(name).steps for name in fitted.block.origins)
        return [Fitted(Steps(fitted.block, steps), fitted.read)]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        values, own = column.values[sample.rows], Scale(column.steps)
        subject = f"{quote(column.name)} averages"
        return Rating(sample, values, column.name, subject, True, figures=own.contrast)

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        (value,) = scales.positions([text], self.steps).tolist()
        return (value, value) if math.isfinite(value) else None

    def label(self, value: float) -> str:
        """The nearest step, or the two that it is midway between."""
        if not self.steps:
            return super().label(value)
        if not 0.5 < value < len(self.steps) + 0.5:
            return f"below {self.steps[0]}" if value < 1 else f"above {self.steps[-1]}"
        halves = min(max(round(2 * value), 2), 2 * len(self.steps))
        return " / ".join(self.steps[halves // 2 - 1 : (halves + 1) // 2])

    def contrast(self, here: float, there: float) -> tuple[str, str]:
        first, second = self.label(here), self.label(there)
        if first != second:
            return first, second
        sides = ("higher", "lower") if here > there else ("lower", "higher")
        return f"{first} ({sides[0]})", f"{second} ({sides[1]})"


SCALE = Scale()


class Rating(Amount):
    def _in_words(self, side: str, here: float, there: float) -> str:
        return "{} {} against {}".format(self.subject, *self.figures(here, there))

    def _terms(self, side: str, here: float, score: float) -> list[Term]:
        step, _ = self.figures(round(here), math.inf)
        return [Term(": ".join(shortened(x, TERM_LENGTH) for x in (step, self.column)), score)]


@dataclass(frozen=True, eq=False)
class Steps:
    """New rows may show only a part of a scale, so they are put on the fitted steps."""

    measured: Block
    steps: tuple[tuple[str, ...], ...]

    @property
    def origins(self) -> tuple[str, ...]:
        return self.measured.origins

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        columns = tuple(map(on_steps, map(dataset.column, self.origins), self.steps))
        return self.measured.reader(replace(dataset, columns=columns), progress)

    def notes(self, dataset: Dataset) -> list[str]:
        each = map(notes_on_strays, map(dataset.column, self.origins), self.steps)
        return [note for notes in each for note in notes]


def on_steps(column: Column, steps: tuple[str, ...]) -> Column:
    """A scale's column, with the values that its answers have on other steps."""
    if column.steps == steps:
        return column
    places = np.append(np.nan, scales.positions(column.steps, steps))
    own = np.nan_to_num(column.values).round().astype(int)
    values = places[np.where(own < len(places), own, 0).clip(0)]
    return replace(column, values=values, steps=steps, missing=int(np.isnan(values).sum()))


def notes_on_strays(column: Column, steps: tuple[str, ...]) -> list[str]:
    """For the answers of new rows that fit nowhere on these steps."""
    lost = np.isnan(on_steps(column, steps).values) & ~np.isnan(column.values)
    strays = [column.steps[round(value) - 1] for value in np.unique(column.values[lost])]
    if not strays:
        return []
    return [
        f"{quote(column.name)} has {listing(strays)}, on no step of its scale: treated as missing."
    ]


def _is_answer(name: str) -> bool:
    """Among numbers "None" marks a missing cell, but here it is the lowest step."""
    return name.casefold() == "none" or not (name in NUMBER_MARKS or is_no_answer(name))


def _steps(raw: RawColumn, names: list[str], counts: np.ndarray) -> tuple[str, ...] | None:
    """`names` are the column's answers, the commonest first."""
    if raw.steps:
        return tuple(step.strip() for step in raw.steps if not is_no_answer(step))
    # New rows keep every answer, for the fitted steps to judge.
    spare = 0 if raw.declared else STRAY_SHARE * counts.sum()
    for kept in range(len(names), max(1, len(names) - 4), -1):
        bare = all(name in NUMBER_MARKS or looks_like_number(name) for name in names[:kept])
        if counts[kept:].sum() > spare or (bare and not raw.declared):
            break
        if steps := scales.find_steps(names[:kept]):
            return steps
    if not raw.declared:
        return None
    steps = scales.plain_order(names)
    if steps and not raw.habits.new_rows:
        raw.habits.notes.append(
            f"{quote(raw.name)} is on no known scale, so its steps are {listing(steps, 8)}. For "
            "another order, start each answer with its number."
        )
    return steps


def _note_unplaced(raw: RawColumn, unplaced: dict[str, int]) -> None:
    """`unplaced` counts the cells that got no value."""
    notes = raw.habits.notes
    for name in filter(is_no_answer, unplaced):
        if (note := f"On ordered scales, {quote(name)} counts as missing.") not in notes:
            notes.append(note)
    if strays := [name for name in unplaced if _is_answer(name)]:
        notes.append(
            f"{quote(raw.name)} has {count(sum(unplaced[x] for x in strays), 'answer')} on no step "
            f"of its scale, {listing(strays)}: treated as missing."
        )
