"""What sets each cluster apart from the rest, in plain words. The true class is never used."""

from typing import NamedTuple

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.aspects import TERMS
from tpc_gui.data.kinds.registry import KINDS
from tpc_gui.data.kinds.traits import GroupSample, Term, Trait

TRAITS = 4


class Traits(NamedTuple):
    sentences: tuple[str, ...]
    terms: tuple[Term, ...]
    """What a name could be made of, the most telling first."""


def find_traits(dataset: Dataset, sample: GroupSample, progress: Progress) -> list[Traits]:
    said: list[list[Trait]] = [[] for _ in sample.weights]
    named: list[list[Trait]] = [[] for _ in sample.weights]
    for kind in KINDS if len(said) > 1 else ():
        for trait in kind.describe(dataset, sample, progress):
            _rank(trait, said[trait.cluster], TRAITS)
            if trait.terms:
                _rank(trait, named[trait.cluster], TERMS)
    return [
        Traits(tuple(trait.words() for trait in best), _terms(nameable))
        for best, nameable in zip(said, named, strict=True)
    ]


def sample_of(clusters: list[np.ndarray], counts: np.ndarray) -> GroupSample:
    """At most so many rows of each cluster."""
    random = np.random.default_rng(0)
    sizes = np.array([len(rows) for rows in clusters])
    counts = np.minimum(sizes, counts)
    drawn = [
        random.choice(rows, k, replace=False) for rows, k in zip(clusters, counts, strict=True)
    ]
    labels = np.repeat(np.arange(len(clusters)), counts)
    rows = np.concatenate(drawn)
    order = np.argsort(rows)
    return GroupSample(rows[order], labels[order], sizes / counts.clip(min=1))


def _rank(trait: Trait, best: list[Trait], most: int) -> None:
    if len(best) < most or trait.score >= best[-1].score:
        best.append(trait)
        best.sort(key=lambda trait: (-trait.score, trait.position))
        del best[most:]


def _terms(traits: list[Trait]) -> tuple[Term, ...]:
    terms = (term for trait in traits if trait.terms for term in trait.terms())
    return tuple(sorted(terms, key=lambda term: -term.score)[:TERMS])
