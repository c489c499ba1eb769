"""Fitting the scores to a sample's groups, with a say for the rows that nobody answered about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.kernel import Basis
from tpc_gui.core.guided.likelihood import BACKGROUND, Pairs
from tpc_gui.core.guided.provisional import gather, seed_groups
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.state import State
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import indicators
from tpc_gui.core.progress import Progress

ROUNDS = 3
MOST_PAIRS = 5_000
"""The scores are fitted to so many pairs at most. Each of the rest still places its own rows."""


@dataclass(frozen=True, eq=False)
class Start:
    """Â for the groups, and then for the provisional clusters."""

    coefficients: np.ndarray
    seeds: list[int]
    """A row of the pool for each provisional cluster."""

    @property
    def count(self) -> int:
        return self.coefficients.shape[1]

    def united(self, pairs: Pairs) -> "Start":
        """Â is linear in its targets, so the column of a union is the sum of its parts'."""
        groups = self.count - len(self.seeds)
        leaders, unions = np.unique(pairs.leaders(self.coefficients, groups), return_inverse=True)
        seeds = [self.seeds[leader - groups] for leader in leaders[groups:]]
        return Start(self.coefficients @ indicators(unions), seeds)


@dataclass(frozen=True, eq=False)
class Training:
    """Rows of known groups, and a pool that stands for all the others."""

    state: State
    rows: np.ndarray
    groups: np.ndarray
    pool: np.ndarray

    @cached_property
    def targets(self) -> np.ndarray:
        return indicators(self.groups)

    @property
    def count(self) -> int:
        return self.targets.shape[1]

    @property
    def basis(self) -> Basis:
        return self._regression[0]

    @property
    def ridge(self) -> Ridge:
        return self._regression[1]

    @cached_property
    def eligible(self) -> np.ndarray:
        """Which rows of the pool may found a provisional cluster: not those that are placed."""
        twins, settled = self.state.space.features.twins, self.state.evidence.placements.settled
        eligible = np.zeros(len(self.pool), bool)
        eligible[np.unique(twins[self.pool], return_index=True)[1]] = True
        eligible &= ~np.isin(twins[self.pool], twins[self.rows])
        free = eligible & ~settled.holds(self.pool)
        # There must be a cluster, even if the whole pool is set aside.
        return free if free.any() or self.count else eligible

    def seeds(self, count: int | None, progress: Progress) -> list[int]:
        return seed_groups(self.ridge, self.targets, self.eligible, count, progress)

    def pairs(self, links: np.ndarray) -> Pairs:
        everything, random = self.state.fit.everything, np.random.default_rng(self.state.space.seed)
        links = random.permutation(links, axis=1)[:, :MOST_PAIRS]
        members, ends = np.unique(links[:2], return_inverse=True)
        features, _ = self.basis(self.state.space.at(everything.rows[members]))
        features = np.vstack([features, self.ridge.pool[:BACKGROUND]])
        groups = np.append(self.groups, -1)[everything.numbers_among(self.rows)[members]]
        return Pairs(np.vstack([ends.reshape(2, -1), links[2]]), features, groups)

    def start(self, seeds: list[int]) -> Start:
        if not seeds:
            return Start(self.ridge.coefficients(self.targets), seeds)
        guesses = gather(self.ridge, self.targets, seeds)
        return Start(self._fitted(indicators(guesses, self.count + len(seeds))), seeds)

    def trained(self, start: Start, pairs: Pairs | None) -> np.ndarray:
        """Â, after the pool has taken its own scores for targets a few times.

        That moves the borders to where rows are scarce. The pool leans away from clusters that are
        large already, since least squares favours them.
        """
        coefficients = start.coefficients
        # Provisional clusters were gathered on the pool already.
        for _ in range(ROUNDS if pairs or not start.seeds else 0):
            scores = TUNING.pool_sharpness * self.ridge.pool @ coefficients
            log_sizes = np.log(softmax(scores, axis=1).mean(axis=0) + 1e-3)
            coefficients = self._fitted(softmax(scores - TUNING.balance * log_sizes, axis=1))
            if pairs:
                coefficients = pairs.corrected(coefficients, self._leeway)
        return coefficients

    def _fitted(self, guesses: np.ndarray) -> np.ndarray:
        targets = np.pad(self.targets, ((0, 0), (0, guesses.shape[1] - self.count)))
        return self._solver @ np.vstack([targets, guesses])

    @cached_property
    def _regression(self) -> tuple[Basis, Ridge]:
        space, blend = self.state.space, self.state.fit.basis.blend
        # With every member an inducing point the fit is exact, but each costs a pass over the rows.
        inducing = int(np.clip(3e8 // space.features.n, 300, 1000))
        return space.regression(blend, space.at(self.rows), self.pool, inducing)

    @cached_property
    def _solver(self) -> np.ndarray:
        """From the targets of the members and of the pool to Â."""
        precision, weighted = self.ridge.with_pool(TUNING.pool_weight)
        return np.linalg.solve(precision, weighted).astype(np.float32)

    @cached_property
    def _leeway(self) -> np.ndarray:
        """A root of Â's covariance: how far, and which way, pairs may move it."""
        precision, _ = self.ridge.with_pool(TUNING.pool_weight_against_pairs)
        return np.linalg.inv(np.linalg.cholesky(precision)).T.astype(np.float32)
