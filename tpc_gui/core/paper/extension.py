"""The paper's second step: from the sample's groups to every row, by least squares."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import expit

from tpc_gui.core.clustering import MOST_CONFIDENT
from tpc_gui.core.features import Features
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum.compute import Spectrum

RANK_TOLERANCE = 1e-3
"""Singular values of Û_s below this share of the largest are the eigensolver's noise."""
PRIOR_CALIBRATION = np.array([-0.5, 4.0])
ROWS_AT_ONCE = 32_768


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: np.ndarray
    """Â, in terms of the spectrum's vectors: F = vectors · coefficients."""
    held_out: np.ndarray
    """Each sampled row's row of F, as it would be if the fit had not seen that row."""


@dataclass(frozen=True)
class Calibration:
    """The chance that a row is rightly placed, given its margin."""

    intercept: float
    slope: float
    ceiling: float

    def chance(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.intercept + self.slope * margins(scores)).clip(max=self.ceiling)


def orthonormaliser(gram: np.ndarray) -> np.ndarray:
    """T such that V T has orthonormal columns and V's span, given the Gram matrix VᵀV."""
    values, rotation = np.linalg.eigh(gram)
    kept = values > 1e-12 * values.max(initial=0)
    return rotation[:, kept] / np.sqrt(values[kept])


def significant(singular_values: np.ndarray) -> np.ndarray:
    """Which singular values of Û_s count towards its rank."""
    return singular_values > RANK_TOLERANCE * singular_values.max(initial=0)


def fit(sampled: np.ndarray, gram: np.ndarray, targets: np.ndarray) -> Fit:
    """Â = Û_s† Ĝ, from s vectors on the sample and their Gram matrix over all rows."""
    to_basis = orthonormaliser(gram)
    left, singular, right = np.linalg.svd(sampled @ to_basis, full_matrices=False)
    kept = significant(singular)
    left, singular, right = left[:, kept], singular[kept], right[kept]
    projected = left.T @ targets
    coefficients = to_basis @ (right.T / singular) @ projected

    # A row that the fit passes through has no residual to scale up. Its held-out residual is
    # that of the least-norm fit, (K†Ĝ)_i / K†_ii with K = Û_sÛ_sᵀ.
    slack = 1 - (left**2).sum(axis=1)
    passed = slack < 1e-9
    residuals = targets - left @ projected
    inverse = left[passed] / singular**2
    residuals[passed], slack[passed] = inverse @ projected, (inverse * left[passed]).sum(axis=1)
    return Fit(coefficients, targets - residuals / slack[:, None])


def choose_s(sampled: np.ndarray, gram: np.ndarray, targets: np.ndarray, progress: Progress) -> int:
    """The s that best predicts each sampled row's group from the others."""
    candidates = candidates_for_s(targets, len(gram))
    losses = []
    for done, s in enumerate(candidates):
        progress("Choosing s", done / len(candidates))
        held_out = fit(sampled[:, :s], gram[:s, :s], targets).held_out
        losses.append(squared_errors(held_out, targets).sum())
    return int(candidates[np.argmin(np.round(losses, 6))])


def candidates_for_s(targets: np.ndarray, available: int) -> np.ndarray:
    m, groups = targets.shape
    most = min(available, max(groups, m // 2))
    return np.unique(np.geomspace(min(groups, most), most, 20).round().astype(int))


def squared_errors(held_out: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each row. Overshooting 0 or 1 is no fault."""
    return ((held_out.clip(0, 1) - targets) ** 2).sum(axis=1)


def margins(scores: np.ndarray) -> np.ndarray:
    """The lead of each row's best cluster, cut down where the fit overshoots 1."""
    if scores.shape[1] == 1:
        return np.zeros(len(scores))
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return (best - second.clip(min=0)).clip(min=0) / np.maximum(best, 1) ** 2


def calibrate(held_out: np.ndarray, groups: np.ndarray) -> Calibration:
    """A logistic fit of which held-out rows are right, drawn towards a prior.

    The ceiling is the rule of succession: the next row may be of a kind that the sample lacks.
    """
    inputs = np.column_stack([np.ones(len(groups)), margins(held_out)])
    right = held_out.argmax(axis=1) == groups
    precision = np.diag([0.7, 0.25])
    # This bound on the curvature makes every step an improvement.
    step = np.linalg.inv(inputs.T @ inputs / 4 + precision)
    line = PRIOR_CALIBRATION.copy()
    for _ in range(200):
        line += step @ (
            inputs.T @ (right - expit(inputs @ line)) - precision @ (line - PRIOR_CALIBRATION)
        )
    ceiling = min((len(groups) + 1) / (len(groups) + 2), MOST_CONFIDENT)
    return Calibration(float(line[0]), float(line[1]), ceiling)


def assign(
    factor: np.ndarray, calibration: Calibration, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cluster and confidence, from its row of F."""
    labels, confidence = np.empty(len(factor), dtype=np.intp), np.empty(len(factor))
    for rows in in_turn(len(factor), ROWS_AT_ONCE, progress, "Assigning rows"):
        labels[rows] = factor[rows].argmax(axis=1)
        confidence[rows] = calibration.chance(factor[rows])
    return labels, confidence


@dataclass(frozen=True, eq=False)
class Extension:
    """Assigns new rows. One that equals a sampled row gets that row's cluster, as twins do."""

    spectrum: Spectrum
    coefficients: np.ndarray
    calibration: Calibration
    sample_points: np.ndarray | None
    sample_labels: np.ndarray
    sample_confidence: np.ndarray

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        vectors = self.spectrum.embed(features)[:, : len(self.coefficients)]
        labels, confidence = assign(vectors @ self.coefficients, self.calibration, silent)
        if self.sample_points is not None and features.points is not None:
            tree = cKDTree(self.sample_points)
            distances, nearest = tree.query(features.points, distance_upper_bound=1e-6)
            known = np.isfinite(distances)
            labels[known] = self.sample_labels[nearest[known]]
            confidence[known] = self.sample_confidence[nearest[known]]
        return labels, confidence
