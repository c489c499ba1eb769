"""What a fit shows of how well it places the rows that nobody was asked about."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import logit, softmax

Sample = Literal["none", "asked", "tagged", "loose", "dense", "paper"]
"""How the sample came about, which decides what each sign is worth."""
SIGNS = (
    "constant",
    "evidence",
    "steadiness",
    "clarity",
    "lead",
    "left out",
    "pairs foretold",
    "clusters",
    "unevenness",
    "guessed",
    "answered",
    "certainty",
)
POOL, MOST_MEMBERS, HALVES = 400, 600, 8
MOST_EVIDENCE = 1_000
"""The coefficients were fitted up to here."""


@dataclass(frozen=True, eq=False)
class Regression:
    """A linear fit to a sample's groups."""

    members: np.ndarray
    noise: np.ndarray
    groups: np.ndarray
    """The members' features, their σ², and their groups."""
    left_out: np.ndarray
    """Each member's scores from a fit to the others."""
    tested: np.ndarray
    """Which members were not chosen for being typical, which would flatter the fit."""
    pool: np.ndarray
    pool_scores: np.ndarray
    """The features and the final scores of rows drawn at random."""
    pairs_foretold: float = 0.5
    """Of the loose pairs that shared a cluster before the fit saw them, those said to."""


@dataclass(frozen=True, eq=False)
class Signs:
    sample: Sample
    values: np.ndarray
    """In the order of `SIGNS`."""
    probes: tuple[bool, ...] = ()
    """For each row that was drawn at random among the questions, whether it was as foretold."""
    ceiling: float = 1.0
    """What is left of the share once a fixed number of clusters has lumped groups."""


def read_signs(
    fit: Regression, labels: np.ndarray, certainty: np.ndarray, evidence: int
) -> np.ndarray:
    """`certainty` is that of the rows that answers mention, and `evidence` counts what was said."""
    scores, shares = fit.pool_scores[:POOL], np.bincount(labels) / len(labels)
    r, answered = scores.shape[1], len(certainty) / len(labels)
    second, best = np.sort(np.pad(scores, ((0, 0), (int(r == 1), 0))), axis=1)[:, -2:].T
    tested = np.flatnonzero(fit.tested if fit.tested.any() else ~fit.tested)
    own = _chances(fit.left_out[tested])[np.arange(len(tested)), fit.groups[tested]]
    rivalled = r > 1  # One cluster is clear and steady only for want of another.
    values = {
        "constant": 1,
        "evidence": np.log((1 + min(evidence, MOST_EVIDENCE)) / 100),
        "steadiness": rivalled * _log_odds(_steadiness(fit)),
        "clarity": rivalled * _log_odds(_chances(scores).max(axis=1).mean()),
        "lead": rivalled * 4 * (best - second).clip(max=1).mean(),
        "left out": rivalled * _log_odds((own.sum() + 1) / (len(own) + 2)),
        "pairs foretold": _log_odds(fit.pairs_foretold),
        "clusters": np.log(len(shares)),
        "unevenness": np.log(len(shares) * shares @ shares),
        "guessed": 1 - fit.left_out.shape[1] / r,
        "answered": answered,
        "certainty": answered * _log_odds((certainty.sum() + 1) / (len(certainty) + 1)),
    }
    return np.array([values[name] for name in SIGNS], float)


def _steadiness(fit: Regression) -> float:
    """The share of rows that a fit to half of the members puts where a fit to all of them does."""
    random = np.random.default_rng(0)
    kept = random.permutation(len(fit.groups))[:MOST_MEMBERS]
    if len(kept) < 2:
        return 0.5
    members, targets = (
        fit.members[kept].astype(float),
        np.eye(fit.groups.max() + 1)[fit.groups[kept]],
    )
    gram, reach = members @ members.T + np.diag(fit.noise[kept]), fit.pool[:POOL] @ members.T

    def placed(some: np.ndarray) -> np.ndarray:
        return (reach[:, some] @ np.linalg.solve(gram[np.ix_(some, some)], targets[some])).argmax(1)

    whole = placed(np.arange(len(kept)))
    halves = (np.array_split(random.permutation(len(kept)), 2) for _ in range(HALVES // 2))
    return float(np.mean([placed(half) == whole for both in halves for half in both]))


def _chances(scores: np.ndarray) -> np.ndarray:
    return softmax(4 * np.log(scores.shape[1] + 3) * scores, axis=1) if scores.size else scores


def _log_odds(share: float) -> float:
    return float(logit(np.clip(share, 0.005, 0.995)))
