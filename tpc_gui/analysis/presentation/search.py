"""The rows that meet a query. The work is done in Arrow and NumPy, which release the GIL."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.analysis.presentation.query import Condition, parse
from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.genes import GENE
from tpc_gui.data.kinds.kind import ColumnKind
from tpc_gui.data.kinds.registry import blanks, kind_of
from tpc_gui.data.wording import listing, quote

CHUNK = 25_000
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""Scripts in which a word may start anywhere."""
EDGE = rf"[^\pL\pN\pM]|[{UNSPACED}]"
# A point or comma between digits is part of the number: 2 is not in 2.5.
NUMBER_START = rf"[^\pL\pN\pM.,]|(?:^|\D)[.,]|[{UNSPACED}]"
NUMBER_END = rf"[^\pL\pN\pM.,]|[.,](?:$|\D)|[{UNSPACED}]"
BETWEEN_WORDS = r"[\s[:punct:]\x{2010}-\x{2027}]+"
SPELLINGS = {"ß": "ss", "ς": "σ", "ø": "o", "ł": "l", "ı": "i", "[‘’]": "'", "[“”„]": '"'}


@dataclass(frozen=True, eq=False)
class Found:
    rows: np.ndarray
    cut: int | None = None
    """If the rows are ranked, the best first: how many of them are worth a look."""
    remark: str = ""


def search(
    dataset: Dataset, query: str, within: str | None = None, progress: Progress = silent
) -> Found:
    """A last word that no row has is taken for the start of one, so rows appear as it is typed."""
    found, remark = np.ones(dataset.n, bool), ""
    names = [column.name for column in dataset.columns]
    if dataset.genes:
        typed = query.casefold()
        names = [GENE, *(gene for gene in dataset.genes if gene.casefold() in typed), *names]
    for condition in parse(query, names, within):
        met = found & _Matcher(dataset, condition).rows(progress)
        if condition.unfinished and not met.any():
            met = found & _Matcher(dataset, condition._replace(open_end=True)).rows(progress)
            remark = f"Words starting {quote(condition.text)}" * bool(met.any())
        found = met
    return Found(np.flatnonzero(found), remark=remark)


class _Matcher:
    def __init__(self, dataset: Dataset, condition: Condition) -> None:
        self._dataset, self._condition = dataset, condition
        self._words = _folded(pa.array([condition.text]))[0].as_py().split()
        self._spans: dict[ColumnKind, tuple[float, float] | None] = {}

    def rows(self, progress: Progress) -> np.ndarray:
        dataset, name = self._dataset, self._condition.column
        met, columns = np.zeros(dataset.n, bool), dataset.columns
        if dataset.genes and name in (None, GENE):
            for gene in dataset.genes:
                if gene.casefold() == self._condition.text.casefold():
                    met |= dataset.column(gene).values > 0
            columns = tuple(column for column in columns if name in (None, column.name))
        elif name:
            columns = (dataset.column(name),)
        for index, column in enumerate(columns):
            tick = partial(progress, "Searching", index / len(columns))
            tick()
            met |= self._in(column, tick)
        return met ^ self._condition.negated

    def _in(self, column: Column, tick: Callable[[], None]) -> np.ndarray:
        condition, kind, values = self._condition, kind_of(column), column.values
        if not condition.text:
            return blanks(column)
        if kind not in self._spans:
            self._spans[kind] = kind.span(condition.text, self._dataset.understood)
        span, operator = self._spans[kind], condition.operator
        if operator in (":", "="):
            met = _compared(values, "=", *span) if span else np.zeros(len(values), bool)
            # Spelling out every number is slow, and only part of a number needs it.
            partly = span and (condition.open_start or condition.open_end)
            return met | self._spelt_in(column, tick) if partly or not kind.numeric else met
        if kind.coded:
            raise InputError(f"{quote(column.name)} holds no numbers or dates to compare.")
        if span is None and column.steps:
            raise InputError(f"{quote(condition.text)} is not one of {listing(column.steps, 11)}.")
        if span is None:
            raise InputError(f"{quote(condition.text)} is not a {kind.name}.")
        return _compared(values, operator, *span)

    def _spelt_in(self, column: Column, tick: Callable[[], None]) -> np.ndarray:
        met = np.zeros(len(column.values), bool)
        for part in slices(len(met), CHUNK) if self._words else ():
            tick()
            cells = column.typed(part.start, part.stop).dictionary_encode()
            texts = _folded(cells.dictionary)
            # The pattern is slow to compile and to run, so a plain look comes first.
            hits = _mask(pc.match_substring(texts, max(self._words, key=len)))
            if hits.any():
                hits[hits] = _mask(pc.match_substring_regex(texts.filter(hits), self._pattern))
                met[part] = hits[cells.indices.to_numpy()]
        return met

    @cached_property
    def _pattern(self) -> str:
        condition, words = self._condition, self._words
        literal = ["".join(rf"\x{{{ord(letter):x}}}" for letter in word) for word in words]
        if condition.operator == "=":
            return r"^\s*{}\s*$".format(r"\s+".join(literal))
        start = "" if condition.open_start else _edge(words[0][0], "^", NUMBER_START)
        end = "" if condition.open_end else _edge(words[-1][-1], "$", NUMBER_END)
        return start + BETWEEN_WORDS.join(literal) + end


def _edge(letter: str, limit: str, of_number: str) -> str:
    """What may stand next to this first or last letter of a whole word."""
    if pc.match_substring_regex(letter, EDGE).as_py():
        return ""
    return f"(?:{limit}|{of_number if re.match('[0-9]', letter) else EDGE})"


def _folded(texts: pa.Array) -> pa.Array:
    """Without case or accents."""
    foreign, texts = pc.invert(pc.string_is_ascii(texts)), pc.ascii_lower(texts)
    if not foreign.true_count:
        return texts
    some = pc.utf8_lower(pc.utf8_normalize(texts.filter(foreign), "NFKD"))
    for pattern, plain in {r"[\x{300}-\x{36f}]": "", **SPELLINGS}.items():
        some = pc.replace_substring_regex(some, pattern, plain)
    return pc.replace_with_mask(texts, foreign, some)


def _compared(values: np.ndarray, operator: str, low: float, high: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        if operator in ("<", ">"):
            return values < low if operator == "<" else values > high
        from_low, to_high = values >= low, values <= high
    return {">=": from_low, "<=": to_high, "=": from_low & to_high}[operator]


def _mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False, writable=True)
