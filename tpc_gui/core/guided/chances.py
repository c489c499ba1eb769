"""From scores to chances, and from chances to a confidence that means what it says."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from tpc_gui.core.clustering import MOST_CONFIDENT
from tpc_gui.core.guided.tuning import TUNING


def sharpness(groups: int) -> float:
    """Log-odds per unit of score. With many groups, the right one's score has more to beat."""
    return max(TUNING.least_sharpness, TUNING.sharpness_growth * float(np.log(groups)))


def shares(scores: np.ndarray) -> np.ndarray:
    return softmax(scores * sharpness(scores.shape[-1]), axis=-1)


def chances(scores: np.ndarray) -> np.ndarray:
    """B: the chance of each group, never quite sure. A score of −∞ rules a group out."""
    possible = np.isfinite(scores)
    best = scores.max(axis=-1, keepdims=True, initial=-9)
    odds = np.exp((scores - best) * sharpness(scores.shape[-1]))
    odds *= (1 - TUNING.chance_floor) / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-30)
    floor = TUNING.chance_floor / np.maximum(possible.sum(axis=-1, keepdims=True), 1)
    return odds + possible * floor.astype(odds.dtype)


@dataclass(frozen=True)
class Calibration:
    """A logistic model of whether a row is rightly placed.

    The sample is the hardest rows, too few and too biased to fit the model to. So its coefficients
    are fixed, from simulations on public tables, and only its inputs come from this analysis.
    """

    offset: float

    @classmethod
    def of(cls, left_out: np.ndarray, groups: np.ndarray, pool: np.ndarray) -> "Calibration":
        """From the members' left-out scores and their groups, and the scores of the pool."""
        shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
        hits = np.count_nonzero(
            left_out[shared, groups[shared]] == left_out[shared].max(1, initial=-9)
        )
        agreement = logit((hits + 1) / (len(shared) + 2))
        count = pool.shape[1]
        # One cluster is clear only for want of a rival, and one with no member is only a guess.
        clarity = shares(pool).max(axis=1).mean() if count > 1 else TUNING.single_clarity
        guessed = 1 - left_out.shape[1] / count
        support = TUNING.agreement_weight * agreement + TUNING.clarity_weight * clarity
        rivals = TUNING.count_weight * np.log(count)
        return cls(float(support - rivals - guessed - TUNING.confidence_offset))

    def confidence(self, top_shares: np.ndarray) -> np.ndarray:
        chance = expit(TUNING.share_weight * logit(np.minimum(top_shares, 0.999)) + self.offset)
        return np.minimum(chance, MOST_CONFIDENT)
