"""The result that both methods give."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from tpc_gui.core.answers import Pair
from tpc_gui.core.features import Features


class Predictor(Protocol):
    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """The cluster and the confidence of each new row."""


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: np.ndarray
    """Each row's cluster, from 0 with no gaps, in the order that the answers first mention them."""
    confidence: np.ndarray
    """Each row's chance of being rightly placed."""
    factor: np.ndarray
    """F, with Z′ = FFᵀ: a column for each cluster."""
    sample: np.ndarray
    """The m rows that Ẑ covers. Ẑ is the block matrix of their labels."""
    s: int
    """The number of eigenvectors used."""
    predictor: Predictor
    completion: str
    """How Ẑ was completed, in a sentence."""
    kernel: str
    """The kernel used or learned, in plain words."""
    overruled: tuple[int, ...] = ()
    """Positions of the answers that the clusters go against."""
    error_rate: float = 0.0
    """The estimated share of wrong answers."""
    open_pairs: tuple[Pair, ...] = ()
    """Pairs of clusters that no "different" answer separates."""
    provisional: bool = False
    """Whether some clusters are a guess from the data, with no answer behind them."""
    column_weights: dict[str, float] = field(default_factory=dict)
    """How well each column tells the answered groups apart; the largest is 1."""

    @property
    def count(self) -> int:
        return self.factor.shape[1]
