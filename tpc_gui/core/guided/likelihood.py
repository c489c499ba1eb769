"""The likelihood of pairs: two rows are said to be the same as often as they share a cluster."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import logit, softmax

from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress

STEP = "Weighing the pairs"
ITERATIONS = 20
SWEEPS = 15
BACKGROUND = 500
LEAST_GAIN = 1e-6


@dataclass(frozen=True, eq=False)
class Pairs:
    """Answers about some rows, with what else is known of those."""

    links: np.ndarray
    """A column for each pair: two rows, by their places here, then +1 or −1."""
    features: np.ndarray
    """Of those rows, then of `BACKGROUND` rows or fewer that stand for all the data."""
    groups: np.ndarray
    """For each of the first, its cluster if that is settled, else −1."""

    def __len__(self) -> int:
        return self.links.shape[1]

    @property
    def one_sided(self) -> bool:
        """Whether the pairs seem to be listed for their answer, and so cannot count the groups."""
        return not 0 < np.count_nonzero(self.links[2] > 0) < 0.8 * len(self)

    def log_likelihood(self, coefficients: np.ndarray) -> float:
        return self.gain(TUNING.least_sharpness * self.features @ coefficients)[0]

    def leaders(self, coefficients: np.ndarray, groups: int) -> np.ndarray:
        """For each cluster, the first of its union, when those that most pairs call one are united.

        The first `groups` clusters are known to differ.
        """
        clusters = (self.features[: len(self.groups)] @ coefficients).argmax(axis=1)
        ends = np.where(self.groups >= 0, self.groups, clusters)[self.links[:2]]
        leaders = np.arange(count := coefficients.shape[1])
        while True:
            votes = sparse.coo_array(
                (self.links[2], np.sort(leaders[ends], axis=0)), (count, count)
            )
            votes = np.triu(votes.toarray(), 1) * (np.arange(count) >= groups)
            if votes.max() <= 0:
                return leaders
            leader, follower = divmod(votes.argmax(), count)
            leaders[leaders == follower] = leader

    def corrected(self, coefficients: np.ndarray, root: np.ndarray) -> np.ndarray:
        """The best coefficients, under a normal prior around these, of covariance RRᵀ."""
        scores, whitened = self.features @ coefficients, self.features @ root

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            change = flat.reshape(coefficients.shape).astype(np.float32)
            gain, slope = self.gain(TUNING.loose_sharpness * (scores + whitened @ change))
            slope = TUNING.loose_sharpness * whitened.T @ slope.astype(np.float32)
            penalty = TUNING.loose_penalty * flat
            return penalty @ flat / 2 - gain, penalty - slope.ravel()

        start, options = np.zeros(coefficients.size), {"maxiter": ITERATIONS}
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        return coefficients + root @ best.reshape(coefficients.shape).astype(np.float32)

    def gain(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        """The log-likelihood, and its gradient.

        People may list only pairs that are the same, which one large cluster would explain best.
        So each "same" beyond half of the list counts only as far as it beats two random rows.
        """
        shares, (first, second, sign) = softmax(logits.astype(float), axis=1), self.links
        settled, background = np.flatnonzero(self.groups >= 0), slice(len(self.groups), None)
        shares[settled] = np.eye(shares.shape[1])[self.groups[settled]]
        error_rate, sizes = TUNING.loose_error_rate, shares[background].mean(axis=0)
        chances = _heard(np.einsum("ij,ij->i", shares[first], shares[second]), sign, error_rate)
        surplus, by_chance = max(sign.sum(), 0), sizes @ sizes

        pull = (sign * (1 - 2 * error_rate) / chances, (first, second))
        pulls = sparse.coo_array(pull, (len(shares),) * 2)
        slope = pulls @ shares + pulls.T @ shares
        slope[background] = -2 * surplus / by_chance * sizes / len(shares[background])
        slope -= (shares * slope).sum(axis=1, keepdims=True)
        return float(np.log(chances).sum() - surplus * np.log(by_chance)), shares * slope


def propagate(
    log_priors: np.ndarray, links: np.ndarray, error_rate: float | np.ndarray, progress: Progress
) -> np.ndarray:
    """Each row's chance of each cluster given the answers too, by belief propagation."""
    count = links.shape[1]
    rates = np.tile(np.broadcast_to(error_rate, count), 2)[:, None]
    sender, receiver, sign = np.hstack([links, links[[1, 0, 2]]])
    arrivals = np.ones(2 * count, np.float32), (receiver, np.arange(2 * count))
    inbox = sparse.csr_array(arrivals, (len(log_priors), 2 * count))
    messages = np.zeros((2 * count, log_priors.shape[1]), np.float32)
    for sweep in range(SWEEPS):
        progress(STEP, sweep / SWEEPS)
        # A row tells another what it believes apart from that other's own word.
        others = (log_priors + inbox @ messages)[sender] - np.roll(messages, count, axis=0)
        said = _heard(softmax(others, axis=1), sign[:, None], rates)
        messages = (messages + np.log(said)) / 2
    return softmax(log_priors + inbox @ messages, axis=1)


def settled(
    log_priors: np.ndarray, links: np.ndarray, error_rates: np.ndarray, clusters: np.ndarray
) -> np.ndarray:
    """The clusters, after moving single rows while that makes them likelier as a whole.

    Each row's own likeliest cluster may not suit the others', and so overrule the firmest answer.
    """
    (first, second, sign), clusters = links, clusters.copy()
    ends = np.append(first, second), np.append(second, first)
    pulls = sparse.csr_array((np.tile(-sign * logit(error_rates), 2), ends), (len(clusters),) * 2)
    while True:
        odds = log_priors + pulls @ indicators(clusters, log_priors.shape[1])
        gains = odds.max(axis=1) - odds[np.arange(len(odds)), clusters]
        # Two rows of one answer must not move at once.
        rank = gains.argsort().argsort()
        moving = gains > LEAST_GAIN
        moving[ends[0][rank[ends[0]] < rank[ends[1]]]] = False
        if not moving.any():
            return clusters
        clusters[moving] = odds[moving].argmax(axis=1)


def _heard(together: np.ndarray, sign: np.ndarray, error_rate: float | np.ndarray) -> np.ndarray:
    """The chance of an answer, from the chance that its rows share a cluster."""
    floor, slope = (np.asarray(x, together.dtype) for x in (error_rate, 1 - 2 * error_rate))
    return floor + slope * np.where(sign > 0, together, 1 - together)
