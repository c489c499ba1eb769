"""Each author's error rate, after Dawid and Skene (1979), with one rate for each person.

An author gives a question's true option with chance 1 − e, and otherwise any other alike. The true
option follows the chances that the clusters foretell, except in an unknown share of the questions,
where those say nothing. A Gibbs sampler draws the rates and that share, each on a grid.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, softmax

from tpc_gui.core.progress import Progress

EDGES = np.linspace(0, 0.95, 61) ** 2
RATES = (EDGES[:-1] + EDGES[1:]) / 2
PRIOR = np.diff(betainc(0.5, 4, EDGES))
"""Before any evidence, half of all people are wrong under 6% of the time, and few over 35%."""
BLIND_SHARES = np.linspace(0.025, 1, 20)
DRAWS, FEWEST_SWEEPS, MOST_SWEEPS = 2_000, 20, 200
MOST_VOTES = 500
"""So many of an author's votes are enough to judge them by."""


@dataclass(frozen=True)
class ErrorRate:
    """The median of the posterior, and its central 95%."""

    rate: float
    low: float
    high: float

    @classmethod
    def of(cls, weights: np.ndarray) -> "ErrorRate":
        below = np.append(0, np.cumsum(weights)) / weights.sum()
        return cls(*np.interp([0.5, 0.025, 0.975], below, EDGES).tolist())


UNKNOWN = ErrorRate.of(PRIOR)


@dataclass(frozen=True, eq=False)
class Votes:
    """All questions' options lie end to end, and a vote names one by its place there."""

    options: np.ndarray
    """How many each question has."""
    foretold: np.ndarray
    """Each option's chance, going by the clusters alone."""
    ruled_out: np.ndarray
    """For each option, whether it is known to be wrong."""
    authors: np.ndarray
    chosen: np.ndarray

    @property
    def question(self) -> np.ndarray:
        """That of each option."""
        return np.repeat(np.arange(len(self.options)), self.options)

    @property
    def starts(self) -> np.ndarray:
        """The place of each question's first option."""
        return np.cumsum(self.options) - self.options

    def support(self, rates: np.ndarray) -> np.ndarray:
        """For each option, the sum of its voters' log-odds."""
        worth = log_odds(rates[self.authors], self.options[self.question[self.chosen]])
        return np.bincount(self.chosen, worth, len(self.foretold))

    def prior(self, blind: float | np.ndarray) -> np.ndarray:
        return (1 - blind) * self.foretold + blind / self.options[self.question]

    def sample(self) -> "Votes":
        """With enough questions for each author, those that most people answered first."""
        asked = self.question[self.chosen]
        order = np.argsort(-np.bincount(asked)[asked], kind="stable")
        kept = np.zeros(len(self.options), bool)
        for author in np.unique(self.authors):
            kept[asked[order[self.authors[order] == author][:MOST_VOTES]]] = True
        places, votes = kept[self.question], kept[asked]
        chosen = (np.cumsum(places) - 1)[self.chosen[votes]]
        parts = self.options[kept], self.foretold[places], self.ruled_out[places]
        return Votes(*parts, self.authors[votes], chosen)


def log_odds(rate: float | np.ndarray, options: int | np.ndarray) -> np.ndarray:
    """What a vote says for its option against any other. Nobody does worse than chance."""
    return np.maximum(np.log((1 - rate) / rate * (options - 1)), 0)


def estimate(votes: Votes, progress: Progress) -> tuple[list[ErrorRate], float]:
    """Each author's rate, and the share of the questions on which the clusters say nothing."""
    votes, random = votes.sample(), np.random.default_rng(0)
    count, question = votes.authors.max() + 1, votes.question
    own = [_Author(votes, author) for author in range(count)]
    rates, blind = np.full(count, UNKNOWN.rate), 0.5
    support, starts = votes.support(rates), votes.starts
    beliefs, blindness = np.zeros((count, len(RATES))), np.zeros(len(BLIND_SHARES))
    sweeps = int(np.clip(DRAWS // count, FEWEST_SWEEPS, MOST_SWEEPS))
    for sweep in range(sweeps):
        progress("Weighing each person's answers", sweep / sweeps)
        settled = sweep >= sweeps // 5
        log_prior = np.where(votes.ruled_out, -np.inf, np.log(votes.prior(blind)))
        for at, author in enumerate(own):
            support[author.chosen] -= log_odds(rates[at], author.options)
            belief = author.belief(log_prior, support)
            rates[at] = random.choice(RATES, p=belief)
            support[author.chosen] += log_odds(rates[at], author.options)
            beliefs[at] += settled * belief
        said = _shares(np.where(votes.ruled_out, -np.inf, support), starts, question)
        foreseen = np.add.reduceat(said * votes.foretold, starts)[:, None]
        chances = (1 - BLIND_SHARES) * foreseen + BLIND_SHARES / votes.options[:, None]
        belief = softmax(np.log(chances).sum(axis=0))
        blind = random.choice(BLIND_SHARES, p=belief)
        blindness += settled * belief
    return [*map(ErrorRate.of, beliefs)], float(blindness @ BLIND_SHARES / blindness.sum())


class _Author:
    """One person's votes, and the options of the questions that they were cast on."""

    def __init__(self, votes: Votes, author: int) -> None:
        self.chosen, question = np.sort(votes.chosen[votes.authors == author]), votes.question
        self.options = options = votes.options[question[self.chosen]]
        self._places = np.flatnonzero(np.isin(question, question[self.chosen]))
        self._own = np.searchsorted(self._places, self.chosen)
        self._starts = np.cumsum(options) - options
        self._question = np.repeat(np.arange(len(options)), options)
        rates = np.minimum(RATES, 1 - 1 / options[:, None])
        self._if_right, self._if_wrong = 1 - rates, rates / (options[:, None] - 1)

    def belief(self, log_prior: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Over the grid of rates, given what everyone else said."""
        log_chances = log_prior[self._places] + others[self._places]
        right = _shares(log_chances, self._starts, self._question)[self._own, None]
        chances = right * self._if_right + (1 - right) * self._if_wrong
        return softmax(np.log(PRIOR) + np.log(chances).sum(axis=0))


def _shares(log_weights: np.ndarray, starts: np.ndarray, question: np.ndarray) -> np.ndarray:
    """A softmax within each question."""
    weights = np.exp(log_weights - np.maximum.reduceat(log_weights, starts)[question])
    return weights / np.add.reduceat(weights, starts)[question]
