"""Choosing the kernel by how well it predicts each answered row from the others."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.chances import chances
from tpc_gui.core.guided.kernel import Blend, Inputs, Term, inverse_root
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import View, indicators, telling
from tpc_gui.core.progress import Progress

Part = tuple[str, str]
"""A view and a kernel's shape, or "spectrum" and one of its weightings."""

SMOOTH, ROUGH = ("spectrum", "smooth"), ("spectrum", "rough")
CANDIDATES: list[tuple[Part, ...]] = [
    (SMOOTH, ("shared", "laplace")),
    (SMOOTH,),
    (ROUGH,),
    (SMOOTH, ("plain", "gaussian")),
    (("shared", "gaussian"),),
    (("plain", "gaussian"),),
    (("plain", "linear"),),
    (("telling", "gaussian"),),
]
"""Each is an even mixture. The first is where the method starts."""
FOLDS = 5
MOST_ROWS = 300
CENTRING_ROWS = 100


def first_blend(space: Space) -> Blend:
    parts = CANDIDATES[0] if space.views else (SMOOTH,)
    return _blend(space, space.views, dict.fromkeys(parts, 1.0), TUNING.first_ridge)


def learn_blend(
    space: Space,
    rows: Inputs,
    groups: np.ndarray,
    pool: np.ndarray,
    guesses: np.ndarray,
    progress: Progress,
) -> Blend:
    """The average of the candidates, each weighted by its tempered likelihood, and a whitened view.

    That view is fitted to the pool's guessed groups, so leaving a member out could not judge it.
    """
    if np.count_nonzero(np.bincount(groups) > 1) < 2:
        return first_blend(space)
    kept = np.random.default_rng(space.seed).permutation(len(groups))[:MOST_ROWS]
    trial = _Trial(space, rows, groups, kept)
    candidates = [c for c in CANDIDATES if space.views or c in ((SMOOTH,), (ROUGH,))]
    table = np.empty((len(candidates), len(_ridges())))
    for position, parts in enumerate(candidates):
        progress("Learning the kernel", position / len(candidates))
        table[position] = trial.log_likelihoods(parts) / TUNING.temperature
    table[0] += TUNING.first_kernel_prior
    belief = softmax(table)
    weights: defaultdict[Part, float] = defaultdict(float)
    for parts, share in zip(candidates, belief.sum(axis=1), strict=True):
        for part in parts:
            weights[part] += float(share) / len(parts)
    views = space.views and space.views | {"telling": _telling_view(space, rows.points, groups)}
    kept_weights = {
        part: weight for part, weight in weights.items() if weight >= TUNING.least_kernel_share
    }
    if views:
        views["whitened"] = views["shared"].whitened(space.points(pool), guesses)
        share = TUNING.whitened_share * sum(kept_weights.values())
        kept_weights["whitened", "laplace"] = share + kept_weights.pop(("shared", "laplace"), 0)
    return _blend(space, views, kept_weights, float(np.exp(belief.sum(axis=0) @ np.log(_ridges()))))


def _ridges() -> tuple[float, ...]:
    return TUNING.first_ridge, TUNING.low_ridge, TUNING.high_ridge


def _telling_view(space: Space, points: np.ndarray, groups: np.ndarray) -> View:
    tamed = space.views["tamed"]
    ratios = telling(tamed(points), groups)
    weights = ratios + TUNING.telling_floor * ratios.mean() + 1e-9
    return tamed.weighted(weights, space.reference.points[:CENTRING_ROWS])


def _blend(space: Space, views: dict[str, View], weights: dict[Part, float], noise: float) -> Blend:
    points = space.reference.points[:CENTRING_ROWS]
    shares: defaultdict[str, float] = defaultdict(float)
    power, terms = np.zeros(space.s, np.float32), []
    for (name, shape), weight in weights.items():
        share = weight / sum(weights.values())
        shares[name] += share
        if name == "spectrum":
            power += share * space.gains[shape] ** 2
        else:
            gram = Term(views[name], shape).between(points, views[name](points))
            terms.append(Term(views[name], shape, share / _variance(gram)))
    return Blend(np.sqrt(power), tuple(terms), noise, dict(shares))


def _variance(gram: np.ndarray) -> float:
    """The mean squared length of the centred features."""
    return max(float(gram.diagonal().mean() - gram.mean()), 0.01)


def _inverse(gram: np.ndarray, noise: float) -> np.ndarray:
    root = inverse_root(gram, noise + 1e-3 * gram.diagonal())
    return root @ root.T


@dataclass(frozen=True, eq=False)
class _Trial:
    """Leave-one-out fits to the `kept` members of the sample."""

    space: Space
    rows: Inputs
    groups: np.ndarray
    kept: np.ndarray

    def log_likelihoods(self, parts: tuple[Part, ...]) -> np.ndarray:
        """For each σ², the summed log-chance of each member's group when it is left out."""
        if all(name != "telling" for name, _ in parts):
            return self._fit(parts, self.space.views, np.arange(len(self.kept)))
        # Weights fitted to a row would flatter it, so each fold gets weights from the others.
        total = np.zeros(len(_ridges()))
        for fold in range(FOLDS):
            out = np.arange(fold, len(self.kept), FOLDS)
            others = np.delete(np.arange(len(self.groups)), self.kept[out])
            view = _telling_view(self.space, self.rows.points[others], self.groups[others])
            total += self._fit(parts, self.space.views | {"telling": view}, out)
        return total

    def _fit(self, parts: tuple[Part, ...], views: dict[str, View], out: np.ndarray) -> np.ndarray:
        gram = np.mean([self._gram(part, views) for part in parts], axis=0) + TUNING.intercept**2
        _, groups, sizes = np.unique(
            self.groups[self.kept], return_inverse=True, return_counts=True
        )
        targets, out = indicators(groups), out[sizes[groups[out]] > 1]
        inverses = np.array([_inverse(gram, noise) for noise in _ridges()])
        scores = targets[out] - inverses[:, out] @ targets / inverses[:, out, out, None]
        return np.log(chances(scores)[:, np.arange(len(out)), groups[out]]).sum(axis=1)

    def _gram(self, part: Part, views: dict[str, View]) -> np.ndarray:
        name, shape = part
        rows, reference, m = self.rows[self.kept], self.space.reference, len(self.kept)
        if name == "spectrum":
            scaled = (rows.vectors - reference.vectors.mean(axis=0)) * self.space.gains[shape]
            return scaled @ scaled.T
        points = np.vstack([rows.points, reference.points[:CENTRING_ROWS]])
        gram = Term(views[name], shape).between(points, views[name](points))
        means = gram[:m, m:].mean(axis=1)
        centred = gram[:m, :m] - means - means[:, None] + gram[m:, m:].mean()
        return centred / _variance(gram[m:, m:])
