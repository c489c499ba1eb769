"""From the signs and the probes to a belief. `benchmarks/accuracy.py` fits the coefficients."""

import numpy as np
from scipy.special import expit, logit

from tpc_gui.core.accuracy.belief import EDGES, FLAT, SHARES, likelihood
from tpc_gui.core.accuracy.coefficients import COEFFICIENTS
from tpc_gui.core.accuracy.signs import SIGNS, Signs

SPREAD_SIGNS = 3
"""The first so many signs also give the logarithm of the spread."""
ANSWERS_HELP = 0.8
"""The share of the answered rows that are right for that reason alone."""
NEAR_CHANCE, NOISE_ODDS = 0.1, 4.0
"""Signs that point so near to chance are this much more often those of mere noise."""


def belief_from(signs: Signs | None, slips: float, chance: float) -> np.ndarray:
    """About the rows that nobody placed."""
    if signs is None:
        return FLAT
    belief = prior(signs.values, np.array(COEFFICIENTS[signs.sample]))
    # If the data holds nothing of the groups, the share is that of chance and no other.
    above = SHARES - chance
    noise = (above >= 0) & (above < NEAR_CHANCE / 3)
    belief += NOISE_ODDS * belief[(above >= 0) & (above < NEAR_CHANCE)].sum() * noise / noise.sum()
    below = np.append(0, np.cumsum(belief * probed(signs, slips)))
    return np.diff(np.interp(EDGES / signs.ceiling, EDGES, below)) + 1e-300


def prior(values: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """A logistic law on the log-odds of the share. With rows of both, a belief for each."""
    centre = (values * coefficients[..., : len(SIGNS)]).sum(axis=-1, keepdims=True)
    spread = (values[..., :SPREAD_SIGNS] * coefficients[..., len(SIGNS) :]).sum(
        axis=-1, keepdims=True
    )
    return np.diff(expit((logit(EDGES) - centre) / np.exp(spread))) + 1e-12


def probed(signs: Signs, slips: float) -> np.ndarray:
    """The likelihood of the probes. They are drawn from the rows that no answer mentions."""
    unhelped = 1 - ANSWERS_HELP * signs.values[SIGNS.index("answered")]
    right = sum(signs.probes)
    shares = (1 - (1 - SHARES) / unhelped).clip(min=SHARES[0])
    return likelihood(right, len(signs.probes) - right, 0, slips, shares)
