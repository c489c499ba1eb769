"""From scores to chances, and from chances to a confidence."""

import numpy as np
from scipy.special import expit, logit, softmax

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


def confidence(top_shares: np.ndarray) -> np.ndarray:
    """The shares are too sure of themselves. Their level is set later, by the estimate."""
    return expit(TUNING.share_weight * logit(np.minimum(top_shares, 0.999)))
