"""What is believed of the share: a weight for each half per cent, updated by Bayes's rule."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from tpc_gui.core.picks import MOST_CHOICES

EDGES = np.linspace(0, 1, 201)
SHARES = (EDGES[1:] + EDGES[:-1]) / 2
FLAT = np.full(len(SHARES), 1 / len(SHARES))
UNSEEN_SLIPS = 0.025
"""Even answers that never conflict may hide some."""
SOUND_SHARE, SOUND_LOW = 0.85, 0.7
POOR_SHARE = 0.6
LEAST_SKILL = 0.25
"""The part of the way from chance to perfection under which clusters are no better than chance."""


@dataclass(frozen=True)
class Accuracy:
    share: float
    low: float
    high: float
    """The 95% interval."""
    chance: float
    """The share if rows fell into clusters of these sizes at random."""

    @classmethod
    def of(cls, belief: np.ndarray, chance: float) -> "Accuracy":
        """The interval is rounded outwards to whole per cents, as it is shown."""
        belief = belief / belief.sum()
        low, high = 100 * np.interp([0.025, 0.975], np.append(0, belief.cumsum()), EDGES)
        return cls(float(belief @ SHARES), int(low) / 100, float(np.ceil(high)) / 100, chance)

    @property
    def sound(self) -> bool:
        return self.share >= SOUND_SHARE and self.low >= SOUND_LOW

    @property
    def poor(self) -> bool:
        return self.share < POOR_SHARE

    @property
    def by_chance(self) -> bool:
        # Where one cluster holds nearly all, even chance is mostly right.
        bar = min(self.chance + LEAST_SKILL * (1 - self.chance), SOUND_LOW)
        return self.share < bar


def mapped(belief: np.ndarray, sure: float) -> np.ndarray:
    """For all the rows, if a `sure` share of them is right and the belief is about the others."""
    before = np.append(0, belief.cumsum()) / belief.sum()
    return np.diff(
        np.interp((EDGES - sure) / max(1 - sure, 1e-9) + 2 * (EDGES == 1), EDGES, before)
    )


def likelihood(
    right: float, wrong: float, unsure: int, slips: float, shares: np.ndarray = SHARES
) -> np.ndarray:
    """Of what a person said of random rows, if they slip about as often as `slips`, or unseen.

    Rows left at "not sure" need be no fair sample, so any number of them may be right.
    """
    quantiles = -np.log(np.linspace(0.95, 0.05, 10))  # Of an exponential law.
    slip = (quantiles * max(slips, UNSEEN_SLIPS)).clip(max=0.5)[:, None, None]
    agreeing = shares * (1 - slip) + (1 - shares) * slip / MOST_CHOICES
    hits = right + np.arange(unsure + 1)[:, None]
    misses = right + wrong + unsure - hits
    logs = hits * np.log(agreeing) + misses * np.log1p(-agreeing)
    logs -= gammaln(hits + 1) + gammaln(misses + 1)
    return np.exp(logs - logs.max()).mean(axis=(0, 1))
