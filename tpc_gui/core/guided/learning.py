"""Choosing the kernel by how well it predicts each answered row from the others."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tpc_gui.core.guided.kernel import CONSTANT, Blend, Rows, Term
from tpc_gui.core.guided.space import Space
from tpc_gui.core.guided.views import View, indicators, telling
from tpc_gui.core.progress import Progress

NOISES = (0.03, 0.1, 0.5)
FOLDS = 5
MOST_ROWS = 250
CENTRING_ROWS = 100
TEMPER = 3.0
BONUS = 0.05
PRUNE = 0.05

Part = tuple[str, float]
"""A view's name and γ, or "spectrum" and which of its two weightings."""

SMOOTH, ROUGH = ("spectrum", 0), ("spectrum", 1)
CANDIDATES: list[tuple[Part, ...]] = [
    (SMOOTH, ("plain", 1)),
    (SMOOTH,),
    (ROUGH,),
    (("plain", 1),),
    (("plain", 4),),
    (("plain", 0),),
    (ROUGH, ("plain", 4)),
    (SMOOTH, ("plain", 0)),
    (("ranked", 1),),
    (("ranked", 4),),
    (SMOOTH, ("ranked", 1)),
    (("weighted", 1),),
    (("weighted", 4),),
]
NAMES = {
    "spectrum": "the spectrum",
    "plain": "all columns",
    "ranked": "the columns' ranks",
    "weighted": "the most telling columns",
}


def first_blend(space: Space) -> Blend:
    parts = CANDIDATES[0] if space.uses_points else (SMOOTH,)
    views = {"plain": space.plain} if space.uses_points else {}
    return _blend(space, views, {part: 1 / len(parts) for part in parts}, 0.1)


def learn_blend(space: Space, rows: Rows, groups: np.ndarray, progress: Progress) -> Blend:
    shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
    if len(shared) < 6 or len(np.unique(groups[shared])) < 2:
        return first_blend(space)
    views = _views(space, rows.points, groups)
    if len(groups) > MOST_ROWS:
        kept = np.random.default_rng(space.seed).permutation(len(groups))[:MOST_ROWS]
        rows, groups = rows[kept], np.unique(groups[kept], return_inverse=True)[1]
    trial = _Trial(space, rows, groups, views)
    candidates = [
        parts for parts in CANDIDATES if all(name in (*views, "spectrum") for name, _ in parts)
    ]
    fits = []
    for parts in candidates:
        progress("Learning the kernel", len(fits) / len(candidates))
        fits.append(trial.log_likelihoods(parts))
    table = np.array(fits)
    table[0, 1] += BONUS * len(groups)
    belief = softmax(table / TEMPER)
    weights: defaultdict[Part, float] = defaultdict(float)
    for parts, share in zip(candidates, belief.sum(axis=1), strict=True):
        for part in parts:
            weights[part] += share / len(parts)
    return _blend(space, views, weights, float(np.exp(belief.sum(axis=0) @ np.log(NOISES))))


def chances(scores: np.ndarray) -> np.ndarray:
    """B: from scores to the chance of each group, never quite sure. −∞ rules a group out."""
    possible = np.isfinite(scores)
    odds = np.exp((scores - scores.max(axis=-1, keepdims=True, initial=-9)) / 0.15)
    odds *= 0.9 / np.maximum(odds.sum(axis=-1, keepdims=True), 1e-30)
    return odds + possible * (0.1 / np.maximum(possible.sum(axis=-1, keepdims=True), 1))


def _views(space: Space, points: np.ndarray, groups: np.ndarray) -> dict[str, View]:
    if not space.uses_points:
        return {}
    views = {"plain": space.plain, "weighted": _weighted(space, points, groups)}
    return views | ({"ranked": space.ranked} if space.ranked else {})


def _weighted(space: Space, points: np.ndarray, groups: np.ndarray) -> View:
    ratios = telling(points, groups)
    weights = ratios + 0.02 * ratios.mean() + 1e-9
    return space.plain.weighted(weights, space.reference.points[:CENTRING_ROWS])


def _blend(space: Space, views: dict[str, View], weights: dict[Part, float], noise: float) -> Blend:
    weights = {part: weight for part, weight in weights.items() if weight >= PRUNE}
    total = sum(weights.values())
    shares: defaultdict[str, float] = defaultdict(float)
    shapes = defaultdict(list)
    power = np.zeros(space.s, np.float32)
    for (name, gamma), weight in weights.items():
        share = float(weight / total)
        shares[NAMES[name]] += share
        if name == "spectrum":
            power += share * space.gains[int(gamma)] ** 2
        else:
            points = space.reference.points[:CENTRING_ROWS]
            gram = Term(views[name], ((gamma, 1.0),)).between(points, points)
            shapes[name].append((float(gamma), share / _variance(gram)))
    terms = tuple(Term(views[name], tuple(shape)) for name, shape in shapes.items())
    return Blend(np.sqrt(power), terms, noise, dict(shares))


def _variance(gram: np.ndarray) -> float:
    return max(float(gram.diagonal().mean() - gram.mean()), 1e-3)


@dataclass(frozen=True, eq=False)
class _Trial:
    space: Space
    rows: Rows
    groups: np.ndarray
    views: dict[str, View]

    def log_likelihoods(self, parts: tuple[Part, ...]) -> np.ndarray:
        """For each σ², the summed log-chance of each row's group when the row is left out."""
        m = len(self.groups)
        if all(name != "weighted" for name, _ in parts):
            return self._fit(parts, self.views, np.arange(m)).sum(axis=1)
        # Weights fitted to a row would flatter it, so each fold gets weights from the others.
        total = np.zeros(len(NOISES))
        for fold in range(FOLDS):
            out = np.arange(m) % FOLDS == fold
            view = _weighted(self.space, self.rows.points[~out], self.groups[~out])
            total += self._fit(parts, self.views | {"weighted": view}, np.flatnonzero(out)).sum(1)
        return total

    def _fit(self, parts: tuple[Part, ...], views: dict[str, View], out: np.ndarray) -> np.ndarray:
        gram = sum(self._gram(part, views) for part in parts) / len(parts) + CONSTANT**2
        targets = indicators(self.groups)
        out = out[np.bincount(self.groups)[self.groups[out]] > 1]
        inverses = np.linalg.inv(gram + np.multiply.outer(NOISES, np.eye(len(targets))))
        scores = targets[out] - inverses[:, out] @ targets / inverses[:, out, out, None]
        return np.log(chances(scores)[:, np.arange(len(out)), self.groups[out]])

    def _gram(self, part: Part, views: dict[str, View]) -> np.ndarray:
        name, gamma = part
        reference, m = self.space.reference, len(self.groups)
        if name == "spectrum":
            centred = self.rows.vectors - reference.vectors.mean(axis=0)
            scaled = centred * self.space.gains[int(gamma)]
            return scaled @ scaled.T
        points = np.vstack([self.rows.points, reference.points[:CENTRING_ROWS]])
        gram = Term(views[name], ((gamma, 1.0),)).between(points, points)
        means = gram[:m, m:].mean(axis=1)
        centred = gram[:m, :m] - means - means[:, None] + gram[m:, m:].mean()
        return centred / _variance(gram[m:, m:])
