"""From scores to chances."""

import numpy as np

TEMPERATURE = 0.15
FLOOR = 0.1


def chances(scores: np.ndarray) -> np.ndarray:
    """B: the chance of each group, never quite sure. A score of −∞ rules a group out."""
    possible = np.isfinite(scores)
    odds = np.exp((scores - scores.max(axis=-1, keepdims=True, initial=-9)) / TEMPERATURE)
    odds *= (1 - FLOOR) / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-30)
    return odds + possible * (FLOOR / np.maximum(possible.sum(axis=-1, keepdims=True), 1))
