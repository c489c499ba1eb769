"""The estimate of the share rightly placed, and the rows' confidence made to agree with it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from tpc_gui.analysis.accuracy.check import CHECKED_ROWS, Check, Count, ends, last_check, slip_rate
from tpc_gui.analysis.document.log import Log
from tpc_gui.core.accuracy.belief import FLAT, SHARES, Accuracy, likelihood, mapped
from tpc_gui.core.accuracy.prior import belief_from
from tpc_gui.core.clustering import ASIDE, MOST_CONFIDENT, Clustering, Predictor
from tpc_gui.core.features import Features
from tpc_gui.core.picks import Pick, is_check, is_firm, is_surprise

FEWEST_ANSWERS = 15
WIDEST = 0.6
"""With fewer answers and tags, or a wider interval, there is too little evidence for a figure."""
OPEN_MIND = 0.1
"""The chance that the method's signs mislead, as far as a whole check can show it."""
STALE_WEIGHT = 0.5
"""What a pick about earlier clusters is worth at most. It fades as the answers grow."""
DISPUTED = 0.1
"""The confidence of a row that a check found misplaced, and that could not be moved."""
FITTED_ROWS = 20_000
MOST_SHIFT = 20.0


@dataclass(frozen=True, eq=False)
class Shifted:
    """A predictor whose confidence is shifted as that of the fitted rows was."""

    predictor: Predictor
    shift: float

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        labels, confidence = self.predictor.predict(features)
        return labels, _shifted(confidence, self.shift) * (labels != ASIDE)


def judged(clustering: Clustering, log: Log) -> Clustering:
    """With its `accuracy`, and a mean confidence that equals the estimate."""
    grouped, placed = clustering.labels != ASIDE, np.zeros(len(clustering.labels), bool)
    for group in log.decisions.placements.groups:
        placed[group.placed.array] = True
    check = last_check(log, clustering)
    picks = [pick for pick in check.picks if is_firm(pick)] if check and not check.stale else []
    rows = np.array([pick.row for pick in picks], np.intp)
    picked = np.array([ends(clustering, pick)[1] for pick in picks], np.intp)
    honoured, surprises = (
        clustering.labels[rows] == picked,
        np.fromiter(map(is_surprise, picks), bool),
    )

    shares = clustering.sizes / grouped.sum()
    chance = min(float(shares @ shares), 0.5)
    belief = belief_from(clustering.signs, clustering.error_rate, chance)
    belief = mapped(belief, placed.sum() / grouped.sum())
    if check:
        belief = _checked(belief, clustering, log, check)
        # The rows that the check found misplaced have been moved since.
        belief = _raised(belief, (honoured & surprises).sum() / grouped.sum())
    accuracy = Accuracy.of(belief, chance)

    confidence = clustering.confidence.copy()
    confidence[rows] = np.where(honoured, confidence[rows].clip(min=MOST_CONFIDENT), DISPUTED)
    # Rows that were placed in bulk are sure only until one of them proves wrong.
    free = grouped if placed[rows[surprises]].any() else grouped & ~placed
    wanted = 1 - (1 - accuracy.share) * grouped.sum() / max(free.sum(), 1)
    shift = _shift(confidence[free], wanted)
    confidence[free] = _shifted(confidence[free], shift)
    return replace(
        clustering,
        confidence=confidence,
        predictor=Shifted(clustering.predictor, shift),
        accuracy=accuracy if _is_known(accuracy, clustering, log) else None,
    )


def _checked(belief: np.ndarray, clustering: Clustering, log: Log, check: Check) -> np.ndarray:
    slips, count = slip_rate(clustering), Count() if check.stale else check.count
    right = wrong = 0.0
    for position, reply in enumerate(log.replies, 1):
        if is_check(reply) and is_firm(reply) and _is_stale(reply, clustering):
            # If the two groups have been merged since, the row was in the right one after all.
            own, picked = ends(clustering, reply)
            weight = STALE_WEIGHT * position / len(log.replies)
            right, wrong = right + weight * (own == picked), wrong + weight * (own != picked)
    # The clusters may have got worse since, so picks about earlier ones can only warn.
    if right >= (right + wrong) * (belief @ SHARES) / belief.sum():
        right = wrong = 0.0
    doubt = OPEN_MIND * min((count.judged + right + wrong) / CHECKED_ROWS, 1)
    belief = (1 - doubt) * belief + doubt * FLAT
    return (
        belief * likelihood(count.right + right, count.wrong + wrong, count.unsure, slips) + 1e-300
    )


def _is_stale(pick: Pick, clustering: Clustering) -> bool:
    return pick.foretold is not None and pick.foretold.edition != clustering.edition


def _raised(belief: np.ndarray, share: float) -> np.ndarray:
    places = np.arange(len(belief)) + round(share * len(belief))
    return np.bincount(places.clip(max=len(belief) - 1), belief, len(belief))


def _is_known(accuracy: Accuracy, clustering: Clustering, log: Log) -> bool:
    evidence = sum(map(is_firm, log.replies)) + log.tags
    enough = evidence >= min(FEWEST_ANSWERS, len(clustering.labels) - 1) and evidence > 0
    return enough and accuracy.high - accuracy.low <= WIDEST


def _shift(confidence: np.ndarray, mean: float) -> float:
    """What to add to the rows' log-odds for this mean, or to come as near to it as can be."""
    some = confidence[:: len(confidence) // FITTED_ROWS + 1].astype(float)

    def excess(shift: float) -> float:
        return float(_shifted(some, shift).mean()) - mean

    if not len(some):
        return 0.0
    # Aiming short of the ceiling keeps the rows' order, which would be lost in ties there.
    mean = float(np.clip(mean, 0.01, 0.995 * _shifted(some, MOST_SHIFT).mean()))
    return float(brentq(excess, -MOST_SHIFT, MOST_SHIFT, xtol=1e-4))


def _shifted(confidence: np.ndarray, shift: float) -> np.ndarray:
    """No row passes the ceiling for unanswered ones, unless it was above it already."""
    shifted = expit(logit(confidence.clip(1e-4, 1 - 1e-4)) + shift)
    return np.minimum(shifted, confidence.clip(min=MOST_CONFIDENT))
