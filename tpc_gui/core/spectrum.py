"""A kernel's top eigenvectors, U_s, at the fitted rows and at new ones."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.core import kernels
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent

KERNELS = ("graph", "gaussian", "cosine", "linear", "precomputed")
LANDMARKS = 20_000


@dataclass(frozen=True)
class Kernel:
    name: str
    neighbours: int = 10
    width: float = 1.0
    """The Gaussian kernel has γ = 1 / (width² × the median squared distance)."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    kernel: Kernel
    values: np.ndarray
    """Descending."""
    normalised: bool
    """Whether these are a degree-normalised graph's eigenvalues, at most 1."""
    landmarks: np.ndarray
    """The sorted positions of the rows that the eigenproblem was solved on."""
    vectors: np.ndarray
    """A row for each landmark and a unit column for each value."""
    notes: tuple[str, ...]
    placer: kernels.Placer
    basis: np.ndarray

    def at(self, features: Features, rows: np.ndarray) -> np.ndarray:
        """The vectors at any fitted rows."""
        if len(self.landmarks) == features.n:
            return self.vectors[rows]
        return self.placer.loadings(features.points[rows]) @ self.basis

    def times(
        self, features: Features, coefficients: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        """The leading vectors at all fitted rows, times a matrix with a row for each vector."""
        s = len(coefficients)
        if len(self.landmarks) == features.n:
            return self.vectors[:, :s] @ coefficients
        weights = (self.basis[:, :s] @ coefficients).astype(np.float32)
        parts = slices(features.n, 20_000)
        return np.concatenate([self.placer.loadings(features.points[p]) @ weights for p in parts])

    def embed(self, new: Features) -> np.ndarray:
        """The vectors at new rows. A fitted row gets its own vectors back."""
        return self.placer.loadings(_input(new, self.kernel)) @ self.basis


def default_kernel(features: Features) -> str:
    return "graph" if features.similarity is None else "precomputed"


def compute_spectrum(
    features: Features, kernel: Kernel, count: int, seed: int, progress: Progress = silent
) -> Spectrum:
    """The top `count` eigenpairs, or as many as there are."""
    rng = np.random.default_rng(seed)
    data = _input(features, kernel)
    landmarks = np.arange(features.n)
    if kernel.name != "precomputed" and features.n > LANDMARKS:
        landmarks = np.sort(rng.choice(features.n, LANDMARKS, replace=False))
        data = data[landmarks]
    if kernel.name == "precomputed":
        solution = kernels.precomputed(data, count, rng, progress)
    elif kernel.name == "graph":
        twins = features.twins[landmarks]
        solution = kernels.graph(data, twins, kernel.neighbours, count, rng, progress)
    elif kernel.name == "gaussian":
        solution = kernels.gaussian(data, kernel.width, count, rng, progress)
    else:
        solution = kernels.linear(data, kernel.name == "cosine", count, progress)
    (values, vectors, _), placer, basis, normalised, notes = solution
    peaks = vectors[abs(vectors).argmax(axis=0), np.arange(len(values))]
    scale = np.sign(peaks) / np.linalg.norm(vectors, axis=0)
    return Spectrum(
        kernel, values, normalised, landmarks, vectors * scale, tuple(notes), placer, basis * scale
    )


def _input(features: Features, kernel: Kernel) -> kernels.Matrix:
    data = features.similarity if kernel.name == "precomputed" else features.points
    if data is None:
        raise InputError(f"The {kernel.name} kernel does not apply to this data.")
    return data
