"""Tick boxes. A cell holds one box, or lists the options that were ticked. Blank means none."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted, Reader, by_level, levels_of
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.inference.words import tidy
from tpc_gui.data.kinds.aspects import TERM_LENGTH, Marks
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.traits import Aspect, GroupSample, Term, Trait
from tpc_gui.data.wording import quote, shortened

UNTICKED = "(not ticked)"
"""The level of a blank cell."""
MOST_OPTIONS = 50
_SEPARATORS = (";", "|", ",")
_NO = frozenset(("0", "0.0", "no", "n", "false", "off", "unchecked", "not selected", UNTICKED))
_LISTED_SHARE = 0.8
"""Of the items in lists, those that recur. The rest are answers to "Other"."""
_JUDGED = 300


class Tick(ColumnKind):
    name = "tick"

    @property
    def family(self) -> str:
        return "category"

    def detect(self, raw: RawColumn) -> Column | None:
        if raw.declared:
            return self.of(raw)
        seen = tidy(pc.unique(raw.sample)[:_JUDGED]).to_pylist()
        if len({cell.casefold() for cell in seen}) <= 1:  # A box may be called "None".
            return self.detect_box(raw)
        return self.of(raw) if not raw.habits.first_edition and _are_lists(seen) else None

    def detect_box(self, raw: RawColumn) -> Column | None:
        """One word or a blank. In a few new rows that may be so by chance."""
        worded = raw.as_words
        if raw.habits.new_rows or not worded.missing:
            return None
        return self.of(raw) if len(pc.unique(pc.utf8_lower(worded.levels))) == 1 else None

    def of(self, raw: RawColumn) -> Column:
        worded = raw.as_words
        if not worded.missing:
            return replace(worded, type=self.name)
        levels = pa.concat_arrays([levels_of(worded).cast(pa.string()), pa.array([UNTICKED])])
        values = np.where(worded.values < 0, np.int32(len(levels) - 1), worded.values)
        return replace(worded, type=self.name, values=values, levels=levels, missing=0)

    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        blocks = [block for column in self.features(dataset) if (block := _fit(column))]
        if blocks:
            notes.append("Each tick box counts as one column, and a blank means not ticked.")
        return [Fitted(block, block.reader(dataset, progress)) for block in blocks]

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        if (boxes := _fit(column)) is None:
            return None
        present = sparse.csr_array(boxes.ticked(column)[column.values[sample.rows]].astype(float))
        names = boxes.options if boxes.separator else ("ticked",)
        return Ticks(sample, present, column.name, names.__getitem__, bool(boxes.separator))


TICK = Tick()


@dataclass(frozen=True, eq=False)
class Boxes:
    name: str
    separator: str
    """Empty for a single box."""
    options: tuple[str, ...]
    shares: np.ndarray

    @property
    def origins(self) -> tuple[str, ...]:
        return (self.name,) * len(self.options)

    def ticked(self, column: Column) -> np.ndarray:
        """A row for each level and then one for missing cells, and a column for each option."""
        levels = levels_of(column).to_pylist()
        found = np.zeros((len(levels) + 1, len(self.options)), bool)
        places = {option.casefold(): j for j, option in enumerate(self.options)}
        for row, level in zip(found, map(str.casefold, levels), strict=False):
            if self.separator:
                row[[places[x] for x in _items(level, self.separator) if x in places]] = True
            else:
                row[0] = level in places or level not in _NO
        return found

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        """Two rows that differ in a box are as far apart as two that differ in a category."""
        column = dataset.column(self.name)
        places = (np.sqrt(2) * (self.ticked(column) - self.shares)).astype(np.float32)
        places[-1] = 0
        return by_level(column, places)


@dataclass(eq=False)
class Ticks(Marks):
    listed: bool
    """Whether the marks are options in one cell."""

    def traits(self) -> Iterator[Trait]:
        for cluster, found in self._commoner():
            for mark, here, there, score, _ in zip(*found, strict=True):
                if score >= self.sample.least_score[cluster]:
                    words = partial(self._in_words, mark, here, there)
                    terms = partial(self._terms, mark, score) if here > 0.5 else None
                    yield Trait(cluster, score, words, terms, self.position)

    def _in_words(self, mark: int, here: float, there: float) -> str:
        what = f"includes {self.name(mark)}" if self.listed else "is ticked"
        return f"{quote(self.column)} {what}: {here:.0%} against {there:.0%}"

    def _terms(self, mark: int, score: float) -> list[Term]:
        return [
            Term(shortened(self.name(mark) if self.listed else self.column, TERM_LENGTH), score)
        ]


def _items(cell: str, separator: str) -> list[str]:
    return [item for part in cell.split(separator) if (item := part.strip())]


def _separator(cells: Sequence[str]) -> str:
    """The one that most cells with any have. An option's own name may hold a comma."""
    counts = {mark: sum(mark in cell for cell in cells) for mark in _SEPARATORS}
    return next((mark for mark, some in counts.items() if 4 * some > max(counts.values())), "")


def _are_lists(cells: Sequence[str]) -> bool:
    """Whether distinct cells are choices, few or many, from one set. "Lyon, France" is not."""
    if not (separator := _separator(cells)):
        return False
    lists = [_items(cell, separator) for cell in cells]
    if any(len(set(items)) < len(items) for items in lists):
        return False
    mentions = Counter(item for items in lists for item in items)
    recurring = [times for times in mentions.values() if times > 1]
    # Options that are sentences get ticked together. After "Hello," comes just one.
    sentences = {item for item in mentions if len(item.split()) > 3}
    if 2 * len(sentences) > len(mentions) and all(len(sentences & {*x}) < 2 for x in lists):
        return False
    # In an address or a sentence, each part keeps to its own place.
    places = {(item, place) for items in lists for place, item in enumerate(items)}
    moving = sum(times > 1 for times in Counter(item for item, _ in places).values())
    return (
        2 <= len(recurring) <= MOST_OPTIONS
        and sum(recurring) >= _LISTED_SHARE * mentions.total()
        and 2 * moving >= len(recurring)
    )


def _fit(column: Column) -> Boxes | None:
    levels = levels_of(column).to_pylist()
    counts = np.bincount(column.values + 1, minlength=len(levels) + 1)[1:]
    rows = {level: n for level, n in zip(levels, counts.tolist(), strict=True) if n}
    filled = sorted(rows.keys() - {UNTICKED})
    yeses = [level for level in filled if level.casefold() not in _NO] or filled
    if len({level.casefold() for level in yeses}) <= 1:
        separator, options = "", yeses[:1]
    else:
        separator, mentions = _separator(filled) or _SEPARATORS[0], Counter[str]()
        spellings: dict[str, str] = {}
        for level in filled:
            items = (spellings.setdefault(x.casefold(), x) for x in _items(level, separator))
            mentions.update(dict.fromkeys(items, rows[level]))
        common = mentions.most_common(MOST_OPTIONS)
        # What one person wrote under "Other" tells no group apart.
        options = sorted([x for x, times in common if times > 1] or dict(common))
    if not options:
        return None
    boxes = Boxes(column.name, separator, tuple(options), np.zeros(len(options)))
    shares = counts @ boxes.ticked(column)[:-1] / counts.sum()
    return replace(boxes, shares=shares) if ((shares > 0) & (shares < 1)).any() else None
