"""The aspects by which clusters are told apart: amounts, levels and words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from scipy import sparse

from tpc_gui.data.kinds.traits import Aspect, Difference, GroupSample, Term, Trait, figures, scored
from tpc_gui.data.wording import quote, shortened

WORDS = 6
TERMS = 12
TERM_LENGTH = 24
AMOUNT_PADDING = 0.1
"""As a share of the variance of all the rows."""
SHARE_PADDING = 0.025


@dataclass(eq=False)
class Amount(Aspect):
    sample: GroupSample
    values: np.ndarray
    column: str
    subject: str
    """With its verb, to start a sentence."""
    nameable: bool = False
    sides: tuple[str, str] = ("high", "low")
    figures: Callable[[float, float], tuple[str, str]] = figures

    def traits(self) -> Iterator[Trait]:
        means, scores, _ = self._compared()
        for cluster in np.flatnonzero(np.abs(scores) >= self.sample.least_score).tolist():
            score, side = abs(scores[cluster]), self.sides[int(scores[cluster] < 0)]
            words = partial(self._in_words, side, *means[:, cluster])
            terms = partial(self._terms, side, means[0, cluster], score) if self.nameable else None
            yield Trait(cluster, score, words, terms, self.position)

    def differences(self) -> Iterator[Difference]:
        means, scores, telling = self._compared()
        if telling[0]:
            here, there = means[:, 0].tolist()
            yield Difference(self.column, "mean", here, there, scores[0], self.figures(here, there))

    def _compared(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cluster: the means here and there, the score, and whether it is telling."""
        known, weights = np.isfinite(self.values), self.sample.weights
        values, labels = self.values[known].astype(float), self.sample.labels[known]
        if not len(values) or not (span := np.ptp(values)):
            return np.zeros((2, len(weights))), 0 * weights, np.zeros(len(weights), bool)
        origin = values.min()
        values = (values - origin) / span
        moments = np.array([np.bincount(labels, values**power, len(weights)) for power in range(3)])
        inside = moments * weights
        both = np.stack([inside, inside.sum(axis=1, keepdims=True) - inside], axis=1)
        counts = np.array([moments[0], len(values) - moments[0]])
        with np.errstate(invalid="ignore", divide="ignore"):  # A side with no value scores NaN.
            means, squares = both[1:] / both[0]
            variances = squares - means**2 + AMOUNT_PADDING * values.var()
            return origin + span * means, *scored(means, variances, counts)

    def _in_words(self, side: str, here: float, there: float) -> str:
        return "{} {}: {} against {}".format(self.subject, side, *self.figures(here, there))

    def _terms(self, side: str, here: float, score: float) -> list[Term]:
        return [Term(f"{side} {shortened(self.column, TERM_LENGTH)}", score)]


class _Shares(NamedTuple):
    """Of some marks, the most raised first."""

    marks: np.ndarray
    here: np.ndarray
    there: np.ndarray
    scores: np.ndarray
    telling: np.ndarray


@dataclass(eq=False)
class Marks(Aspect):
    """Things that a row has or lacks."""

    sample: GroupSample
    present: sparse.csr_array
    """A line for each row of the sample, and a column for each mark."""
    column: str
    name: Callable[[int], str]
    sort: ClassVar[Literal["word", "level", "other"]] = "other"

    def differences(self) -> Iterator[Difference]:
        marks = np.flatnonzero(self._overall)
        found = self._shares(0, marks, self._totals[[0]].toarray()[0, marks])
        for mark, here, there, score in zip(*(x[found.telling] for x in found[:4]), strict=True):
            shown = _percent(here), _percent(there)
            yield Difference(self.column, self.name(mark), here, there, score, shown, self.sort)

    def _commoner(self) -> Iterator[tuple[int, _Shares]]:
        """For each cluster, the marks that its rows have."""
        totals = self._totals
        for cluster in np.flatnonzero(np.diff(totals.indptr)).tolist():
            part = slice(*totals.indptr[cluster : cluster + 2])
            yield cluster, self._shares(cluster, totals.indices[part], totals.data[part])

    def _shares(self, cluster: int, marks: np.ndarray, totals: np.ndarray) -> _Shares:
        counts = self.sample.counts
        sizes = self.sample.weights * counts
        elsewhere = (self._overall[marks] - totals) / (sizes.sum() - sizes[cluster])
        shares = np.array([totals / sizes[cluster], elsewhere]).clip(0, 1)
        both = np.array([[counts[cluster]], [counts.sum() - counts[cluster]]])
        scores, telling = scored(shares, shares * (1 - shares) + SHARE_PADDING, both)
        order = np.lexsort((marks, -scores))
        here, there = shares[:, order]
        return _Shares(marks[order], here, there, scores[order], telling[order])

    @cached_property
    def _totals(self) -> sparse.csr_array:
        labels, weights = self.sample.labels, self.sample.weights
        entries = weights[labels], (labels, np.arange(len(labels)))
        return sparse.csr_array(entries, (len(weights), len(labels))) @ self.present

    @cached_property
    def _overall(self) -> np.ndarray:
        return self._totals.sum(axis=0)


@dataclass(eq=False)
class Level(Marks):
    """A row has one at most."""

    term: Callable[[str], str]
    """A level as a piece of a name."""
    sort = "level"

    def traits(self) -> Iterator[Trait]:
        for cluster, found in self._commoner():
            if (score := found.scores[0]) >= self.sample.least_score[cluster]:
                level = self.name(found.marks[0])
                shares = f"{found.here[0]:.0%} against {found.there[0]:.0%}"
                words = partial(str, f"{quote(self.column)} is {level}: {shares}")
                # A name must be true of most of the rows.
                terms = partial(self._terms, level, score) if found.here[0] > 0.5 else None
                yield Trait(cluster, score, words, terms, self.position)

    def _terms(self, level: str, score: float) -> list[Term]:
        return [Term(self.term(level), score)]


@dataclass(eq=False)
class MarkSet(Marks):
    """A row has any number."""

    title: str

    def traits(self) -> Iterator[Trait]:
        for cluster, found in self._commoner():
            count = self.sample.counts[cluster]
            raised = (found.here >= 2 * found.there) & (found.here * count > min(count, 2) - 0.5)
            if len(shown := np.flatnonzero(raised)[:WORDS]):
                words = partial(self._listed, found.marks[shown])
                best = np.flatnonzero(raised & found.telling)[:TERMS]
                named = partial(self._terms, found.marks[best], found.scores[best])
                terms = named if self.sort == "word" else None
                yield Trait(cluster, math.hypot(*found.scores[shown]), words, terms, self.position)

    def _listed(self, marks: np.ndarray) -> str:
        return f"{self.title}: {', '.join(map(self.name, marks))}"

    def _terms(self, marks: np.ndarray, scores: np.ndarray) -> list[Term]:
        names = (shortened(self.name(mark), TERM_LENGTH) for mark in marks)
        return list(map(Term, names, scores))


class Vocabulary(MarkSet):
    sort = "word"


def _percent(share: float) -> str:
    """With the decimals that keep a few rows from looking like none, or most like all."""
    decimals = sum(
        0 < gap < limit for gap, limit in ((share, 0.1), (share, 1e-3), (round(1 - share, 9), 0.01))
    )
    return f"{share:.{decimals}%}"
