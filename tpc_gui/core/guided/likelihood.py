"""The likelihood of pairs: two rows are said to be the same as often as they share a cluster."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.progress import Progress

STEP = "Weighing the pairs"
ITERATIONS = 20
SWEEPS = 15


@dataclass(frozen=True, eq=False)
class Pairs:
    """Answers about some rows, with what else is known of those."""

    links: np.ndarray
    """A column for each pair: two rows, by their places here, then +1 or −1."""
    features: np.ndarray
    groups: np.ndarray
    """The cluster of each row whose cluster is settled, else −1."""

    def __len__(self) -> int:
        return self.links.shape[1]

    def log_likelihood(self, coefficients: np.ndarray) -> float:
        logits = TUNING.least_sharpness * self.features @ coefficients
        return float(np.log(self._chances(self._shares(logits))).sum())

    def corrected(self, coefficients: np.ndarray, root: np.ndarray) -> np.ndarray:
        """The likeliest coefficients, under a normal prior around these, of covariance RRᵀ."""
        scores, whitened = self.features @ coefficients, self.features @ root

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            change = flat.reshape(coefficients.shape).astype(np.float32)
            shares = self._shares(TUNING.loose_sharpness * (scores + whitened @ change))
            chances = self._chances(shares)
            first, second, sign = self.links
            slopes = sign * (1 - 2 * TUNING.loose_error_rate) / chances
            pull = sparse.coo_array((slopes, (first, second)), (len(shares),) * 2)
            on_shares = pull @ shares + pull.T @ shares
            on_scores = shares * (on_shares - (shares * on_shares).sum(axis=1, keepdims=True))
            gain = TUNING.loose_sharpness * whitened.T @ on_scores.astype(np.float32)
            value = TUNING.loose_penalty / 2 * flat @ flat - np.log(chances).sum()
            return value, TUNING.loose_penalty * flat - gain.ravel()

        start, options = np.zeros(coefficients.size), {"maxiter": ITERATIONS}
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        return coefficients + root @ best.reshape(coefficients.shape).astype(np.float32)

    def _shares(self, logits: np.ndarray) -> np.ndarray:
        shares = softmax(logits.astype(float), axis=1)
        settled = np.flatnonzero(self.groups >= 0)
        shares[settled] = 0
        shares[settled, self.groups[settled]] = 1
        return shares

    def _chances(self, shares: np.ndarray) -> np.ndarray:
        """Of each answer."""
        first, second, sign = self.links
        return _heard(
            np.einsum("ij,ij->i", shares[first], shares[second]), sign, TUNING.loose_error_rate
        )


def propagate(
    log_priors: np.ndarray, links: np.ndarray, error_rate: float, progress: Progress
) -> np.ndarray:
    """Each row's chance of each cluster given the answers too, by belief propagation."""
    count = links.shape[1]
    sender, receiver, sign = np.hstack([links, links[[1, 0, 2]]])
    arrivals = np.ones(2 * count, np.float32), (receiver, np.arange(2 * count))
    inbox = sparse.csr_array(arrivals, (len(log_priors), 2 * count))
    messages = np.zeros((2 * count, log_priors.shape[1]), np.float32)
    for sweep in range(SWEEPS):
        progress(STEP, sweep / SWEEPS)
        # A row tells another what it believes apart from that other's own word.
        others = (log_priors + inbox @ messages)[sender] - np.roll(messages, count, axis=0)
        said = _heard(softmax(others, axis=1), sign[:, None].astype(np.float32), error_rate)
        messages = (messages + np.log(said)) / 2
    return softmax(log_priors + inbox @ messages, axis=1)


def _heard(together: np.ndarray, sign: np.ndarray, error_rate: float) -> np.ndarray:
    """The chance of an answer, from the chance that its rows share a cluster."""
    return 0.5 + sign * (1 - 2 * error_rate) * (together - 0.5)
