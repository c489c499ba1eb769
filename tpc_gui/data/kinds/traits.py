"""Scores for what sets a group apart from the other rows.

Numbers, categories and words are scored on one scale, so that they can be ranked together: the
gap between the cluster's mean and the others', over the root of their summed variances. Each
variance is padded a little, or a tiny gap between two constants would outrank everything.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

DESCRIBING = "Describing the clusters"
STANDARD_ERRORS = 2


@dataclass(frozen=True, eq=False)
class GroupSample:
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    """For each cluster, the number of its rows that a sampled one stands for."""

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=len(self.weights))

    @cached_property
    def least_score(self) -> np.ndarray:
        """Below this a gap is too slight to mention, or in a small cluster may well be chance."""
        return np.maximum(0.3, 2 / np.sqrt(self.counts.clip(min=1)))


class Term(NamedTuple):
    """A piece of a suggested name, such as "atm" or "high body_mass_g"."""

    text: str
    score: float


class Trait(NamedTuple):
    cluster: int
    score: float
    words: Callable[[], str]
    """Called only for the few traits that are shown."""
    terms: Callable[[], list[Term]] | None = None
    """None if it would mean nothing in a name."""
    position: int = -1
    """Of its column. Among equal scores the earlier column wins."""


class Difference(NamedTuple):
    """One word, level or column, in a group and in the rows that it is compared with."""

    column: str
    what: str
    """The word or level, or else a description such as "mean"."""
    here: float
    there: float
    score: float
    """Above 0 if it is raised here."""
    figures: tuple[str, str]
    """`here` and `there` for a reader."""
    sort: Literal["word", "level", "other"] = "other"


class Aspect(ABC):
    """Something that every row of a sample has: a number, a level or a set of words."""

    position = -1
    incidental = False
    """Whether it only describes the rows, which were not compared by it."""

    @abstractmethod
    def traits(self) -> Iterator[Trait]:
        """For each cluster that it sets well apart from the other rows."""

    @abstractmethod
    def differences(self) -> Iterator[Difference]:
        """Those between the first cluster and the other rows that chance would hardly give."""


def scored(
    means: np.ndarray, variances: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The scores, and which are beyond chance. Each argument has a line for here, and for there."""
    gaps = means[0] - means[1]
    errors = np.sqrt((variances / counts).sum(axis=0))
    return gaps / np.sqrt(variances.sum(axis=0)), np.abs(gaps) >= STANDARD_ERRORS * errors


def figures(a: float, b: float) -> tuple[str, str]:
    """Three significant digits, or as many as it takes to tell the two apart."""
    size = max(abs(a), abs(b)) or 1.0
    gap = abs(a - b) or size
    decimals = max(2 - math.floor(math.log10(size)), -math.floor(math.log10(gap)))
    if not 1e-5 < size < 1e15:
        return f"{a:.3g}", f"{b:.3g}"
    first, second = (f"{round(x, decimals):z,.{max(decimals, 0)}f}" for x in (a, b))
    return first, second
