"""A kernel's top eigenvectors, U_s, at the fitted rows and at new ones."""

import threading
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features, Matrix
from tpc_gui.core.parallel import holding, in_turn, one_blas_thread, run_all, slices
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.spectrum import eigen, kernels, precomputed
from tpc_gui.core.spectrum.kernels import Averaging, Placer, Solution

KERNELS = ("graph", "gaussian", "cosine", "linear", "precomputed")
LANDMARKS = 20_000
LARGE_SLACK = 6.0
"""Past that many rows graphs are solved less finely: the last digits do not change the clusters."""
MAX_EIGENPAIRS = 500
MAX_NEIGHBOURS = 200
WIDTHS = (0.01, 100.0)
PLACED_AT_ONCE = 100_000
PLACING = "Placing the rows"


@dataclass(frozen=True)
class Kernel:
    name: str
    neighbours: int = 10
    width: float = 1.0
    """The Gaussian kernel has γ = 1 / (width² × the median squared distance)."""


class _Placement:
    """The fitted rows' nearest landmarks, found on first use. A cancelled search resumes."""

    def __init__(self) -> None:
        self._found: dict[int, sparse.csr_array] = {}
        self._searching = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Placement, ()  # A copy starts empty.

    def loadings(
        self, placer: Averaging, points: np.ndarray, rows: slice, progress: Progress
    ) -> sparse.csr_array:
        with holding(self._searching, progress, PLACING):
            if rows.start not in self._found:
                self._found[rows.start] = placer.loadings(points[rows], progress)
            return self._found[rows.start]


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
    exhausted: bool
    """Whether there are fewer values than were asked for, because no more exist."""
    placer: Placer
    basis: np.ndarray
    offset: np.ndarray
    """Any row's vectors are `placer.loadings(row) @ basis + offset`."""
    _placement: _Placement = field(default_factory=_Placement, init=False, repr=False)

    def at(self, features: Features, rows: np.ndarray) -> np.ndarray:
        """The vectors at any fitted rows."""
        if len(self.landmarks) == features.n:
            return self.vectors[rows]
        distinct, copies = np.unique(features.twins[rows], return_inverse=True)
        data = _input(features, self.kernel)[distinct]
        return self._place(data, self.basis, self.offset)[copies]

    def embed(self, new: Features) -> np.ndarray:
        """The vectors at new rows. A fitted row gets its own vectors back."""
        data = _input(new, self.kernel)
        if self.kernel.name == "precomputed" and data.shape[1] != len(self.landmarks):
            raise InputError(
                f"The similarity of the new rows has {data.shape[1]:,} columns. Give one column "
                f"for each of the {len(self.landmarks):,} rows that were clustered, in their order."
            )
        return self._place(data, self.basis, self.offset)

    @one_blas_thread
    def times(
        self, features: Features, coefficients: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        """The leading vectors at all fitted rows, times a matrix with a row for each vector."""
        s, n = len(coefficients), features.n
        if len(self.landmarks) == n:
            parts = run_all(
                lambda rows: self.vectors[rows, :s] @ coefficients,
                slices(n, 20_000),
                progress,
                PLACING,
            )
            result = np.concatenate(parts)
        else:
            result = self._times_beyond_landmarks(features, coefficients, progress)
        # A product's rounding depends on a row's position, and identical rows must never part.
        later = np.flatnonzero(features.twins != np.arange(n))
        for part in slices(len(later), 50_000):
            result[later[part]] = result[features.twins[later[part]]]
        return result

    def _times_beyond_landmarks(
        self, features: Features, coefficients: np.ndarray, progress: Progress
    ) -> np.ndarray:
        s, n, points = len(coefficients), features.n, _input(features, self.kernel)
        basis = (self.basis[:, :s] @ coefficients).astype(np.float32)
        offset = self.offset[:s] @ coefficients
        result = np.empty((n, *basis.shape[1:]), np.float32)
        for rows in in_turn(n, PLACED_AT_ONCE, progress, PLACING):
            report = steady(progress, rows.start / n, PLACING)
            if isinstance(self.placer, Averaging):
                result[rows] = self._placement.loadings(self.placer, points, rows, report) @ basis
            else:
                result[rows] = self._place(points[rows], basis, offset, report)
        return result

    def _place(
        self, data: Matrix, basis: np.ndarray, offset: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        result = np.empty((data.shape[0], *basis.shape[1:]), basis.dtype)

        def place(rows: slice) -> None:
            result[rows] = self.placer.loadings(data[rows]) @ basis + offset

        if isinstance(self.placer, Averaging):
            # The search is parallel itself, and quicker the more rows it has at once.
            for rows in slices(len(result), PLACED_AT_ONCE):
                place(rows)
        else:
            size = 20_000 if sparse.issparse(data) else 500
            run_all(place, slices(len(result), size), progress, PLACING)
        return result


def default_kernel(features: Features) -> str:
    return "graph" if features.similarity is None else "precomputed"


@one_blas_thread
def compute_spectrum(
    features: Features, kernel: Kernel, count: int, seed: int, progress: Progress = silent
) -> Spectrum:
    """The top `count` eigenpairs, or as many as there are."""
    check_kernel(features, kernel, count)
    rng = np.random.default_rng(seed)
    data, landmarks = _input(features, kernel), np.arange(features.n)
    if kernel.name != "precomputed" and features.n > LANDMARKS:
        landmarks = np.sort(rng.choice(features.n, LANDMARKS, replace=False))
        data = data[landmarks]
    slack = LARGE_SLACK if features.n > LANDMARKS else 1.0
    solution = _solve(data, kernel, count, rng, progress, slack)
    _normalise(solution, features.twins[landmarks], progress)
    pairs, notes = solution.pairs, solution.notes
    if not pairs.converged:
        notes.append(
            "The eigensolver did not converge, so the later patterns (eigenvectors) are rough. "
            "This happens when many are almost equally strong, as in a long thin chain of rows."
        )
    if len(landmarks) < features.n:
        notes.append(
            f"The spectrum is that of {len(landmarks):,} landmark rows, drawn at random. "
            f"The other {features.n - len(landmarks):,} are placed among them."
        )
    return Spectrum(
        kernel=kernel,
        values=pairs.values,
        normalised=solution.normalised,
        landmarks=landmarks,
        vectors=pairs.vectors,
        notes=tuple(notes),
        exhausted=len(pairs.values) < count,
        placer=solution.placer,
        basis=solution.basis,
        offset=solution.offset,
    )


def _normalise(solution: Solution, twins: np.ndarray, progress: Progress) -> None:
    """In place: identical rows get identical vectors, of unit length and largest entry positive."""
    vectors = solution.pairs.vectors
    _, first, copies = np.unique(twins, return_index=True, return_inverse=True)
    later = np.flatnonzero(first[copies] != np.arange(len(twins)))
    vectors[later] = vectors[first[copies[later]]]
    progress(eigen.STEP, 1.0)
    signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1)
    progress(eigen.STEP, 1.0)
    scale = signs / np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
    for array in (vectors, solution.basis, solution.offset):
        progress(eigen.STEP, 1.0)
        array *= scale.astype(array.dtype)


def _solve(
    data: Matrix,
    kernel: Kernel,
    count: int,
    rng: np.random.Generator,
    progress: Progress,
    slack: float,
) -> Solution:
    match kernel.name:
        case "precomputed":
            return precomputed.solve(data, count, rng, progress, slack)
        case "graph":
            return kernels.graph(data, kernel.neighbours, count, rng, progress, slack)
        case "gaussian":
            return kernels.gaussian(data, kernel.width, count, rng, progress)
    return kernels.linear(data, kernel.name == "cosine", count, progress)


def check_kernel(features: Features, kernel: Kernel, count: int) -> None:
    """Refuse what `compute_spectrum` could not do."""
    if kernel.name not in KERNELS:
        raise InputError(f"There is no kernel “{kernel.name}”. Choose from {', '.join(KERNELS)}.")
    if not features.n:
        raise InputError("There are no rows to cluster. Open data with at least two.")
    if not 1 <= min(count, features.n) <= MAX_EIGENPAIRS:
        raise InputError(
            f"The number of patterns, s, is {count:,}. Set it from 1 to {MAX_EIGENPAIRS}."
        )
    if not 1 <= kernel.neighbours <= MAX_NEIGHBOURS:
        raise InputError(
            f"The number of neighbours is {kernel.neighbours:,}. Set it from 1 to {MAX_NEIGHBOURS}."
        )
    if not WIDTHS[0] <= kernel.width <= WIDTHS[1]:
        raise InputError(
            f"The kernel's width is {kernel.width:g}. Set it from {WIDTHS[0]:g} to {WIDTHS[1]:g}."
        )
    _input(features, kernel)


def _input(features: Features, kernel: Kernel) -> Matrix:
    data = features.similarity if kernel.name == "precomputed" else features.points
    if data is not None:
        return data
    if kernel.name == "precomputed":
        raise InputError(
            "The precomputed kernel needs a similarity, distances or a network, and this data is "
            "a table. Choose another kernel, or read the file as one of those."
        )
    raise InputError(
        f"The {kernel.name} kernel needs feature columns, and this data has only a similarity. "
        "Choose the precomputed kernel, or attach a table that describes the items."
    )
