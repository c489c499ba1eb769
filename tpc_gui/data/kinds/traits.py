"""Scores for what sets a group apart from the other rows.

Numbers, categories and words are scored on one scale, so that they can be ranked together: the
gap between the cluster's mean and the others', over the root of their summed variances.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

DESCRIBING = "Describing the clusters"
WORDS = 6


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


class Trait(NamedTuple):
    cluster: int
    score: float
    words: Callable[[], str]
    """Called only for the few traits that are shown."""
    position: int = -1
    """Of its column. Among equal scores the earlier column wins."""


def of_numbers(
    values: np.ndarray, phrase: Callable[[float, float], str], sample: GroupSample
) -> Iterator[Trait]:
    known = np.isfinite(values)
    values, labels = values[known].astype(float), sample.labels[known]
    if not len(values) or not (span := np.ptp(values)):
        return
    origin = values.min()
    values = (values - origin) / span
    moments = [np.bincount(labels, values**power, len(sample.weights)) for power in range(3)]
    inside = np.array(moments) * sample.weights
    both = np.stack([inside, inside.sum(axis=1, keepdims=True) - inside], axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):  # A side with no value scores NaN.
        means, squares = both[1:] / both[0]
        variance = (squares - means**2).sum(axis=0) + 0.2 * values.var()
        scores = np.abs(means[0] - means[1]) / np.sqrt(variance)
    for cluster in np.flatnonzero(scores >= sample.least_score).tolist():
        yield Trait(cluster, scores[cluster], partial(phrase, *(origin + span * means[:, cluster])))


def of_terms(
    title: str, present: sparse.csr_array, name: Callable[[int], str], sample: GroupSample
) -> Iterator[Trait]:
    def phrase(terms: np.ndarray) -> str:
        return f"{title}: {', '.join(map(name, terms))}"

    for cluster, terms, inside, outside, scores in commoner(present, sample):
        count = sample.counts[cluster]
        telling = (inside >= 2 * outside) & (inside * count > min(count, 2) - 0.5)
        if telling.any():
            shown = np.flatnonzero(telling)[:WORDS]
            yield Trait(cluster, math.hypot(*scores[shown]), partial(phrase, terms[shown]))


def commoner(
    present: sparse.csr_array, sample: GroupSample
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Each cluster's marks, best first, with their shares inside and outside, and their scores."""
    weights, count = sample.weights[sample.labels], len(sample.labels)
    totals = sparse.csr_array((weights, (sample.labels, np.arange(count)))) @ present
    overall, sizes = totals.sum(axis=0), sample.weights * sample.counts
    for cluster in np.flatnonzero(np.diff(totals.indptr)).tolist():
        part = slice(*totals.indptr[cluster : cluster + 2])
        marks, here = totals.indices[part], totals.data[part]
        inside = here / sizes[cluster]
        outside = (overall[marks] - here).clip(min=0) / (sizes.sum() - sizes[cluster])
        scores = (inside - outside) / np.sqrt(
            inside * (1 - inside) + outside * (1 - outside) + 0.05
        )
        order = np.lexsort((marks, -scores))
        yield cluster, marks[order], inside[order], outside[order], scores[order]


def number_phrase(subject: str, inside: float, outside: float) -> str:
    here, there = figures(inside, outside)
    return f"{subject} {'high' if inside > outside else 'low'}: {here} against {there}"


def figures(a: float, b: float) -> tuple[str, str]:
    """Three significant digits, or as many as it takes to tell the two apart."""
    size = max(abs(a), abs(b)) or 1.0
    gap = abs(a - b) or size
    decimals = max(2 - math.floor(math.log10(size)), -math.floor(math.log10(gap)))
    if not 1e-5 < size < 1e15:
        return f"{a:.3g}", f"{b:.3g}"
    first, second = (f"{round(x, decimals):z,.{max(decimals, 0)}f}" for x in (a, b))
    return first, second
