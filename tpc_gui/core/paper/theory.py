"""The quantities in the paper's theorems, with the supplement's slips corrected."""

import math
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.features import Features
from tpc_gui.core.paper import extension
from tpc_gui.core.paper.completion import indicator
from tpc_gui.core.spectrum.compute import Spectrum

MEASURED_ROWS = 20_000
FAILURE_CHANCE = 0.05
"""δ in Corollary 2."""
SLACK = 0.5
"""t in Corollary 2, which then promises κ ≤ 2n/m."""
ROWS_PER_VECTOR = 4


@dataclass(frozen=True)
class SampleNeeds:
    coherence: float
    """μ_s: 1 when the eigenvectors are spread evenly, n/s when one sits on a single row."""
    guaranteed: int
    """The m of Corollary 2. It may exceed the number of rows."""
    practical: int
    """An m that usually does: a few rows for each eigenvector, more where they are concentrated."""


@dataclass(frozen=True)
class Conditioning:
    rank: int
    kappa: float | None
    """κ = ‖Û_s†‖₂², or None when Û_s lacks full rank."""


@dataclass(frozen=True)
class CompletionNeeds:
    mu_0: float
    mu_1_squared: float
    answers: int
    """The size of Σ that Theorem 1 asks for."""


@dataclass(frozen=True)
class Residual:
    """How far Z is from the span of U_s."""

    rows: int
    epsilon: float
    z_norm: float
    kernel_error: float
    """‖Z − Z_*‖_F, exactly. The supplement bounds it by ε, which is false."""

    def sampling_error(self, kappa: float) -> float:
        """Theorem 3's bound on ‖Z′ − Z_*‖_F."""
        scaled = kappa * self.epsilon
        return 2 * math.sqrt(scaled * (self.rows - self.epsilon)) + scaled

    def bound(self, kappa: float) -> float:
        """Theorem 3's bound on ‖Z′ − Z‖_F, which assumes that Ẑ is exact."""
        return self.sampling_error(kappa) + self.kernel_error


def sample_needs(spectrum: Spectrum, s: int) -> SampleNeeds:
    return basis_needs(orthonormal(spectrum.vectors[_measured_landmarks(spectrum), :s]))


def basis_needs(basis: np.ndarray) -> SampleNeeds:
    n, s = basis.shape
    leverages = n * np.einsum("ij,ij->i", basis, basis)
    guaranteed = 2 * leverages.max() * math.log(max(s, 1) / FAILURE_CHANCE) / (1 - SLACK) ** 2
    # A group in which every row has leverage ℓ holds 1/ℓ of the rows. Expect two of each in the
    # sample, but let the rarest hundredth of the rows go.
    practical = max(ROWS_PER_VECTOR * s, 2 * np.quantile(leverages, 0.99))
    return SampleNeeds(
        float(leverages.max() / max(s, 1)), math.ceil(guaranteed), min(n, math.ceil(practical))
    )


def measured_vectors(
    features: Features, spectrum: Spectrum, sample: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows to measure on, sample first, and their vectors. All rows, up to 20,000."""
    places = _measured_landmarks(spectrum)
    places = places[~np.isin(spectrum.landmarks[places], sample)]
    sampled = [spectrum.at(features, sample)] if len(sample) else []
    vectors = np.concatenate([*sampled, spectrum.vectors[places]], dtype=float)
    return np.concatenate([sample, spectrum.landmarks[places]]).astype(np.intp), vectors


def orthonormal(vectors: np.ndarray) -> np.ndarray:
    """U_s: the theorems need orthonormal columns, and a graph's vectors are not quite so."""
    vectors = vectors.astype(float, copy=False)
    return vectors @ extension.orthonormaliser(vectors.T @ vectors)


def conditioning(sampled: np.ndarray) -> Conditioning:
    """From Û_s, the sample's rows of an orthonormal basis."""
    singular = np.linalg.svd(sampled, compute_uv=False)
    rank = int(np.count_nonzero(extension.significant(singular)))
    return Conditioning(rank, float(singular[-1] ** -2) if rank == sampled.shape[1] > 0 else None)


def completion_needs(sample_labels: np.ndarray) -> CompletionNeeds:
    sizes = np.unique(sample_labels, return_counts=True)[1]
    m, r = len(sample_labels), len(sizes)
    rarest = int(sizes.min()) / m
    mu_1_squared = 1 / (r * rarest**2)
    answers = math.ceil(128 * mu_1_squared * r * m * math.log(2 * m) ** 2)
    return CompletionNeeds(1 / (r * rarest), mu_1_squared, answers)


def residual(basis: np.ndarray, classes: np.ndarray) -> Residual:
    """From an orthonormal basis and the true class of each of its rows."""
    projected = indicator(classes).T @ basis
    gram = projected.T @ projected
    z_squared = float((np.bincount(classes) ** 2).sum())
    return Residual(
        rows=len(classes),
        epsilon=float(np.clip(len(classes) - gram.trace(), 0, len(classes))),
        z_norm=math.sqrt(z_squared),
        kernel_error=math.sqrt(max(0.0, z_squared - (gram**2).sum())),
    )


def _measured_landmarks(spectrum: Spectrum) -> np.ndarray:
    count = len(spectrum.landmarks)
    if count <= MEASURED_ROWS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, MEASURED_ROWS, replace=False))
