"""Principal components of wide blocks, dense or sparse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import Block, Fitted, Reader, chunks, sample_rows, side_by_side

STEP = "Finding the main directions"
WIDEST = 300
MOST_CELLS = 100_000_000
COMPONENTS = 50
SPARE_COMPONENTS = 20
ITERATIONS = 5

# A dense product's rounding depends on where a row lies in the batch. With both factors on these
# grids every float64 sum is exact, so equal rows give equal points in any batch and on any machine.
VALUE_GRID = 2.0**-16
AXIS_GRID = 2.0**-20


@dataclass(frozen=True, eq=False)
class Projection:
    axes: np.ndarray
    """A unit column for each component."""
    centre: np.ndarray
    gain: float
    by_direction: bool
    """Whether every row is brought to one length, so that only its direction counts."""

    @property
    def width(self) -> int:
        return self.axes.shape[1]

    def apply(self, values: Matrix) -> np.ndarray:
        if isinstance(values, np.ndarray):
            values = _snapped(values.astype(np.float64), VALUE_GRID)
        scores = values @ self.axes - self.centre
        if self.by_direction:
            scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(min=1e-6)
        return (scores * self.gain).astype(np.float32)


def fit_projection(
    sample: Matrix,
    count: int,
    progress: Progress,
    variance: float | None = None,
    by_direction: bool = False,
) -> Projection:
    """Up to `count` components, scaled to a total `variance` if one is given.

    This is a randomised SVD. Unlike scikit-learn's, it centres sparse rows without filling them
    in and can be cancelled between products.
    """
    n, width = sample.shape
    mean = np.asarray(sample.mean(axis=0, dtype=np.float64), np.float32)
    size = min(count + SPARE_COMPONENTS, n, width)
    stored = sample.size // n
    parts = [sample[rows] for rows in chunks(n, stored // 2)]

    def covariance_times(basis: np.ndarray, done: float) -> np.ndarray:
        total, shift, sums = np.zeros_like(basis), mean @ basis, np.zeros(basis.shape[1])
        for part in parts:
            progress(STEP, done)
            scores = part @ basis - shift
            total += part.T @ scores
            sums += scores.sum(axis=0)
        progress(STEP, done)
        return (total - np.outer(mean, sums.astype(np.float32))) / n

    image = np.random.default_rng(0).standard_normal((width, size), np.float32)
    for iteration in range(ITERATIONS):
        basis = _orthonormal(image)
        image = covariance_times(basis, iteration / ITERATIONS)
    variances, rotation = np.linalg.eigh((basis.T @ image).astype(np.float64))
    # What is left below this is rounding error, which scaling must not pass off as signal.
    floor = max(1e-6 * variances.max(initial=0), 1e-10 * float(mean @ mean))
    top = np.flatnonzero(variances > floor)[::-1][:count]
    axes = _snapped(basis @ rotation[:, top], AXIS_GRID).astype(np.float32, order="C")
    found = 1.0 if by_direction else variances[top].sum()
    gain = np.sqrt(variance / found) if variance and len(top) else 1.0
    return Projection(axes, mean @ axes, float(gain), by_direction)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis for their span, in a tenth of the time of a QR decomposition."""
    precise = columns.astype(np.float64)
    squares, rotation = np.linalg.eigh(precise.T @ precise)
    kept = squares > 1e-13 * squares.max(initial=0)
    return (precise @ (rotation[:, kept] / np.sqrt(squares[kept]))).astype(np.float32)


def _snapped(values: np.ndarray, grid: float) -> np.ndarray:
    return np.rint(values / grid) * grid


@dataclass(frozen=True, eq=False)
class Reduced:
    """The principal components of several blocks."""

    blocks: tuple[Block, ...]
    projection: Projection

    @property
    def origins(self) -> tuple[str, ...]:
        return ("",) * self.projection.width

    def reader(self, dataset: Dataset, progress: Progress) -> Reader:
        read = side_by_side([block.reader(dataset, progress) for block in self.blocks])
        return lambda rows: self.projection.apply(read(rows))


def narrowed(
    dataset: Dataset, parts: Sequence[Fitted], notes: list[str], progress: Progress
) -> list[Fitted]:
    """`parts` as they are, or as their principal components if they are too wide together."""
    width = sum(len(part.block.origins) for part in parts)
    if width <= COMPONENTS or (width <= WIDEST and dataset.n * width <= MOST_CELLS):
        return list(parts)
    read, rows = side_by_side([part.read for part in parts]), sample_rows(dataset.n, width)
    sample = np.empty((len(rows), width), np.float32)
    for chunk in chunks(len(rows), width):
        progress(STEP, 0.0)
        sample[chunk] = read(rows[chunk])
    projection = fit_projection(sample, COMPONENTS, progress)
    notes.append(
        f"{width:,} dimensions are reduced to their {projection.width} main directions "
        "(principal components)."
    )
    block = Reduced(tuple(part.block for part in parts), projection)
    return [Fitted(block, lambda rows: projection.apply(read(rows)))]
