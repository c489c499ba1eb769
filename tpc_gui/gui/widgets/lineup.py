"""What rows and groups are set side by side on: columns, and for single cells marker genes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.profiles import Profile, of_numbers
from tpc_gui.data.dataset import Column
from tpc_gui.data.expression import Expression
from tpc_gui.data.kinds.markers import dot_plot
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.gui.widgets.comparison import Line
from tpc_gui.gui.widgets.strips import Strip, dots, strips

NAMED_BARS = 5
SHARED_WORDS, CODE_LENGTH = 3, 6


@dataclass(frozen=True, eq=False)
class Lineup:
    columns: list[Column]
    profiles: Mapping[str, Profile]
    genes: list[str]
    expression: Expression | None

    @property
    def headings(self) -> list[str]:
        return [*self.genes, *_captions(self.columns)]

    @property
    def stems(self) -> list[str]:
        """The starts of questions that the headings leave out."""
        stems = (" ".join(_stem(column, self.columns)) for column in self.columns)
        return [f"{stem}…" for stem in dict.fromkeys(stems) if stem]

    def of_rows(self, judged: Sequence[int], examples: Sequence[int] = ()) -> list[Strip]:
        return self._dots(np.array(judged)) + strips(self.columns, self.profiles, examples, judged)

    def of_group(
        self, examples: Sequence[int], members: np.ndarray, judged: Sequence[int] = ()
    ) -> list[Strip]:
        shown = strips(self.columns, self.profiles, examples, judged, of_examples=True)
        return self._dots(members) + shown

    def of_pair(self, rows: np.ndarray) -> list[Line]:
        lines = []
        if (expression := self.expression) and self.genes:
            places = [expression.places[gene] for gene in self.genes]
            pair, usual = (
                x[:, places].toarray().T for x in (expression.levels[rows], expression.sample)
            )
            for gene, own, levels in zip(self.genes, pair, usual, strict=True):
                profile = of_numbers(levels.astype(float))
                # Most cells have none of a gene, and their bar would dwarf all the others.
                bars = (profile.counts / profile.counts[1:].max(initial=1)).clip(max=1)
                cells = [f"{level:.1f}" if level else "0" for level in own]
                lines.append(Line(gene, cells, list(map(profile.place, own)), bars, []))
        for column, caption in zip(self.columns, _captions(self.columns), strict=True):
            profile = self.profiles[column.name]
            marks = [profile.place(value) for value in column.values[rows]]
            names = _bar_names(column, profile)
            lines.append(Line(caption, cards.cells(column, rows), marks, profile.histogram, names))
        return lines

    def _dots(self, rows: np.ndarray) -> list[Strip]:
        if not (self.expression and self.genes):
            return []
        return dots(dot_plot(self.expression, [rows], self.genes), 0, single=len(rows) == 1)


def _captions(columns: list[Column]) -> list[str]:
    """A question says more than "Q1". A start that the questions share says nothing."""
    captions = []
    for column in columns:
        shared = _stem(column, columns)
        rest = "…" * bool(shared) + " ".join(column.wording.split()[len(shared) :])
        coded = len(column.name) <= CODE_LENGTH  # Descriptions and names go by such a code.
        captions.append(f"{column.name} {rest}".strip() if coded or not rest else rest)
    return captions


def _stem(column: Column, columns: list[Column]) -> list[str]:
    words = column.wording.split()
    others = (x.wording.split() for x in columns if x.wording != column.wording)
    shared = max((_in_common(words[:-1], other) for other in others), default=0)
    return words[:shared] if shared >= SHARED_WORDS else []


def _in_common(first: list[str], second: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _bar_names(column: Column, profile: Profile) -> list[str]:
    if column.steps and profile.edges is not None and len(profile.counts) <= NAMED_BARS:
        return list(map(kind_of(column).label, (profile.edges[:-1] + profile.edges[1:]) / 2))
    if column.levels is None or profile.bars is None or not 0 < len(column.levels) <= NAMED_BARS:
        return []
    return column.levels.take(np.argsort(profile.bars)[: len(column.levels)]).to_pylist()
