"""The result that both methods give."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from tpc_gui.core.accuracy.belief import Accuracy
from tpc_gui.core.accuracy.signs import Signs
from tpc_gui.core.answers import Pair
from tpc_gui.core.evidence import NO_GROUP, Evidence
from tpc_gui.core.features import Features

ASIDE = -1
"""The label of a row that was set aside."""
MOST_CONFIDENT = 0.99
"""For a row that nobody placed or answered about."""


class Predictor(Protocol):
    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """The cluster and the confidence of each new row."""


@dataclass(frozen=True, eq=False)
class Relabelled:
    """A predictor whose clusters have since been merged, dropped or put in another order."""

    predictor: Predictor
    into: np.ndarray

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        labels, confidence = self.predictor.predict(features)
        return self.into[labels], confidence * (self.into[labels] != ASIDE)


@dataclass(frozen=True, eq=False)
class Extended:
    """What a fit to some rows says of every row, those included."""

    confidence: np.ndarray
    factor: np.ndarray
    predictor: Predictor


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: np.ndarray
    """Each row's cluster, from 0 with no gaps, or `ASIDE`."""
    confidence: np.ndarray
    """Each row's chance of being rightly placed. The estimate of accuracy sets their level."""
    factor: np.ndarray
    """F, with Z′ = FFᵀ: a column for each cluster."""
    sample: np.ndarray
    """The m rows that Ẑ covers. Ẑ is the block matrix of their labels."""
    s: int
    """The number of eigenvectors used."""
    predictor: Predictor
    ids: np.ndarray
    """For each cluster, the id of the kept group that it is, or `NO_GROUP` if it is tentative."""
    completion: str
    """How Ẑ was completed, in a sentence."""
    kernel: str
    """The kernel used or learned, in plain words."""
    overruled: tuple[int, ...] = ()
    """Positions of the replies that the clusters go against."""
    error_rate: float = 0.0
    """The estimated share of wrong answers."""
    open_pairs: tuple[Pair, ...] = ()
    """Pairs of clusters that no "different" answer separates, unless both are kept."""
    provisional: bool = False
    """Whether some clusters are a guess from the data, with no answer behind them."""
    column_weights: dict[str, float] = field(default_factory=dict)
    """How well each column tells the answered groups apart; the largest is 1."""
    signs: Signs | None = None
    """What the method knows of how well it did."""
    edition: int = 0
    """A checksum of the labels, but for the rows that a check has moved."""
    accuracy: Accuracy | None = None
    """None while there is too little evidence."""

    @property
    def count(self) -> int:
        return self.factor.shape[1]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    @property
    def mean_confidence(self) -> float:
        """Of the rows that are not set aside."""
        return float(self.confidence[self.labels != ASIDE].mean())


def against(
    evidence: Evidence, labels: np.ndarray, ids: np.ndarray
) -> tuple[tuple[int, ...], tuple[Pair, ...]]:
    """A clustering's `overruled` and `open_pairs`."""
    answers = zip(evidence.sources, evidence.answers, strict=True)
    firm = ((at, x.a, x.b, x.same) for at, x in answers if x.same is not None)
    table = np.fromiter(firm, dtype=(np.intp, 4))
    table = table[(labels[table[:, 1:3]] != ASIDE).all(axis=1)]
    first, second, same = labels[table[:, 1]], labels[table[:, 2]], table[:, 3] == 1
    parted = np.outer(ids != NO_GROUP, ids != NO_GROUP)
    parted[first[~same], second[~same]] = True
    still_open = np.argwhere(np.triu(~(parted | parted.T), 1)).tolist()
    overruled = np.unique(table[(first == second) != same, 0]).tolist()
    return tuple(overruled), tuple((a, b) for a, b in still_open)
