"""How likely each member of the sample is to be in each group, given answers and features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from tpc_gui.core.evidence import NO_GROUP, held, ids_of
from tpc_gui.core.guided.chances import chances
from tpc_gui.core.guided.constraints import Constraints
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.paper.completion import renumbered

NOVELTIES = np.geomspace(0.01, 0.6, 12)
"""The values of ν that are weighed against each other."""
CERTAIN = 1e4
"""Log-odds that no number of answers outweighs."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """A partition of the sample, and how far each member's place in it can be believed."""

    constraints: Constraints
    ridge: Ridge
    groups: np.ndarray
    """Numbered by first mention."""
    error_rate: float
    joining_prior: float = 1.0
    """A factor on the odds against a member's being alone."""

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups)

    @cached_property
    def ids(self) -> np.ndarray:
        """For each group, the id of the kept group that it is, or `NO_GROUP`."""
        return ids_of(self.groups, self.constraints.homes, len(self.sizes))

    @cached_property
    def forbidden(self) -> np.ndarray:
        """For each member and group, whether a correction rules it out."""
        return self.constraints.placements.forbidden(self.constraints.rows, self.ids)

    @cached_property
    def unmergeable(self) -> np.ndarray:
        """For each two groups, whether each has a member that may not be in the other."""
        barred = np.zeros((len(self.sizes),) * 2, bool)
        members, groups = np.nonzero(self.forbidden)
        barred[self.groups[members], groups] = True
        return barred & barred.T

    @cached_property
    def lone(self) -> np.ndarray:
        return self.sizes[self.groups] == 1

    @cached_property
    def remote(self) -> np.ndarray:
        """Members so far from all the others that their scores are mere extrapolation."""
        variances = self.ridge.noise / (1 - self.ridge.leverage)
        return variances > TUNING.remote_variance * np.median(variances)

    @cached_property
    def scores(self) -> np.ndarray:
        """L: each member's scores when it is left out, which empties a lone member's group."""
        scores = self.ridge.left_out(indicators(self.groups))
        scores[self.remote] = 0
        scores[self.lone, self.groups[self.lone]] = -np.inf
        return scores

    @cached_property
    def chances(self) -> np.ndarray:
        """B: each member's chance of each group, going by the features alone."""
        return chances(self.scores)

    @cached_property
    def net(self) -> np.ndarray:
        """For each member and group, the "same" answers less the "different" ones."""
        return self.constraints.net(np.arange(self.constraints.m), self.groups).astype(np.float32)

    @cached_property
    def novelty(self) -> float:
        """ν: the chance that a row is the first of its group, from how lately that happened."""
        m, r = self.chances.shape
        firsts = np.unique(self.groups, return_index=True)[1]
        earlier = self.chances * (firsts < np.arange(m)[:, None])
        # How much likelier each member's answers are if it is of an earlier group than if not.
        ratios = (earlier * np.exp(self.answer_weight * np.clip(self.net, -3, 3))).sum(axis=1)[1:]
        ratios /= earlier.sum(axis=1)[1:]
        recency = (1 - 1 / max(TUNING.novelty_memory, r)) ** np.arange(m - 1)[::-1]
        fit = recency @ np.log(ratios[:, None] * (1 - NOVELTIES) + NOVELTIES)
        belief = softmax(fit + np.log1p(-NOVELTIES))
        # Where the features say little, every refusal looks like a new group, without end.
        concentration = TUNING.concentration * self._breadth
        return min(float(belief @ NOVELTIES), concentration / (concentration + m))

    @property
    def answer_weight(self) -> float:
        """The log-odds that one answer is worth."""
        return float(np.log(1 / self.error_rate - 1))

    @cached_property
    def prior(self) -> np.ndarray:
        """Log-odds of each group against being alone, before the member's own answers."""
        # A row that resembles no group is likelier to be new; one that long stayed alone, less so.
        best = np.clip(self.scores.max(axis=1), TUNING.least_resemblance, TUNING.most_resemblance)
        resemblance = TUNING.resemblance_weight * (best - TUNING.neutral_resemblance)
        later = np.arange(self.constraints.m)[::-1]
        age = np.minimum(later / (TUNING.age_scale * self._breadth), TUNING.most_age)
        if self.constraints.redundant:  # Then the answers can say by themselves.
            age[:] = 0
        joining = np.exp(resemblance + ~self.remote * (age + np.log(self.joining_prior)))
        odds = self.chances * (joining * (1 / self.novelty - 1)).astype(np.float32)[:, None]
        odds[self.lone, self.groups[self.lone]] = 1
        prior, homed = np.log(odds), self.constraints.homes != NO_GROUP
        prior[self.forbidden] = -CERTAIN
        prior[homed, self.groups[homed]] = CERTAIN
        return prior

    @cached_property
    def odds(self) -> np.ndarray:
        """The same, after its answers."""
        return self.prior + self.answer_weight * self.net

    @cached_property
    def beliefs(self) -> np.ndarray:
        """P: each member's chance of each group. What is missing from 1 is that of a new group."""
        top = np.maximum(self.odds.max(axis=1), 0)
        weights = np.exp(self.odds - top[:, None])
        return weights / (weights.sum(axis=1) + np.exp(-top) * ~self.lone)[:, None]

    @property
    def _breadth(self) -> float:
        """Above 1 where there are so many groups that finding them all takes a long sample."""
        return max(1.0, len(self.sizes) / TUNING.many_groups) ** 3

    def regrouped(self, groups: np.ndarray) -> "Grouping":
        return replace(self, groups=renumbered(held(groups, self.constraints.homes)))


def assumed_error_rate(constraints: Constraints, groups: np.ndarray) -> float:
    """e, for weighing the answers: never 0, so that a first mistake can still come to light."""
    violated = 0 if constraints.consistent else np.count_nonzero(constraints.violated(groups))
    errors = TUNING.prior_errors + TUNING.errors_per_violation * violated
    return min(TUNING.most_error_rate, errors / (TUNING.prior_answers + constraints.links.shape[1]))


def wrong_share(constraints: Constraints, groups: np.ndarray) -> float:
    """The estimate to report. The fewer answers a row has, the more mistakes stay hidden."""
    if constraints.consistent or not constraints.links.size:
        return 0.0
    count = constraints.links.shape[1]
    return min(
        0.5, float(constraints.violated(groups).mean()) * (1 + min(constraints.m / count, 1))
    )
