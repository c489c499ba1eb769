"""Maps of the rows in two dimensions: a projection at once, and t-SNE after a while."""

import numpy as np

from tpc_gui.analysis.presentation.tsne import tsne
from tpc_gui.core.features import Features
from tpc_gui.core.parallel import in_turn, slices
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.core.spectrum.neighbours import build_index

STEP = "Drawing the map"
LANDMARKS = 3_000
PERPLEXITY = 30
CHUNK = 2_000
PATCHES = 400
GUIDES = 16
PULLS = np.array([3.0, 2.0, 1.0])
"""The weights of the landmarks nearest to a row."""


def quick_map(features: Features, spectrum: Spectrum, progress: Progress = silent) -> np.ndarray:
    """The two principal components. Data in two dimensions is its own map."""
    if _is_flat(features):
        return np.array(features.points, np.float32)
    points = _coordinates(features, spectrum, progress)
    random = np.random.default_rng(0)
    sample = points[random.choice(len(points), min(len(points), LANDMARKS), replace=False)]
    axes = _principal_axes(sample, 2)
    flat = np.zeros((len(points), 2), np.float32)
    for part in in_turn(len(points), 50 * CHUNK, progress, STEP):
        flat[part, : axes.shape[1]] = points[part] @ axes
    if points.shape[1] == 1:  # A strip shows where the rows are dense, and a line does not.
        flat[:, 1] = random.uniform(-0.5, 0.5, len(flat)) * flat[:, 0].std()
    return flat


def fine_map(
    features: Features, spectrum: Spectrum, seed: int, progress: Progress = silent
) -> np.ndarray:
    """t-SNE of up to 3,000 rows, with the others placed among their nearest."""
    distinct = np.flatnonzero(features.twins == np.arange(features.n))
    if _is_flat(features) or len(distinct) < 10:
        return quick_map(features, spectrum, progress)
    points = _coordinates(features, spectrum, progress)
    if points.shape[1] == 1:
        return quick_map(features, spectrum, progress)
    random = np.random.default_rng(seed)
    rows = random.choice(distinct, min(len(distinct), LANDMARKS), replace=False)
    landmarks = points[rows]
    # Rows that coincide, as a component's do in the spectrum, would all pick the same neighbours.
    landmarks += random.normal(0, 1e-3 * landmarks.std() + 1e-9, landmarks.shape)
    layout = _tsne(landmarks, random, progress)
    flat = np.empty((features.n, 2), np.float32)
    if len(rows) < len(distinct):
        flat = _place(points, landmarks, layout, random, progress)
    flat[rows] = layout
    # Identical rows form a small cloud, since one dot would hide how many they are.
    copies = np.flatnonzero(features.twins != np.arange(features.n))
    spread = np.ptp(layout) / 400
    flat[copies] = flat[features.twins[copies]] + random.normal(0, spread, (len(copies), 2))
    return flat


def _is_flat(features: Features) -> bool:
    return (
        features.similarity is None
        and features.points is not None
        and features.points.shape[1] == 2
    )


def _coordinates(features: Features, spectrum: Spectrum, progress: Progress) -> np.ndarray:
    """The points; or where the user brought a similarity, each row's direction in its spectrum."""
    if features.points is not None and spectrum.kernel.name != "precomputed":
        return features.points
    values = spectrum.values[:30].clip(min=0)
    # Eight steps of a random walk fade the eigenvectors that describe no group.
    weights = values**8 if spectrum.normalised else np.sqrt(values)
    points = spectrum.times(features, np.diag(weights), progress).astype(np.float32)
    if spectrum.normalised:
        points /= np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-20)
    return points


def _principal_axes(points: np.ndarray, count: int) -> np.ndarray:
    centred = points - points.mean(axis=0, dtype=float)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return (axes * signs).astype(np.float32)


def _tsne(points: np.ndarray, random: np.random.Generator, progress: Progress) -> np.ndarray:
    count, searching = min(3 * PERPLEXITY, len(points) // 4) + 1, steady(progress, 0.0, STEP)
    found, squares = build_index(points, count, random, searching).nearest(points, count, searching)
    start = points @ _principal_axes(points, 2)
    # Each point is its own nearest.
    return tsne(found[:, 1:], squares[:, 1:], start, lambda done: progress(STEP, 0.85 * done))


def _place(
    points: np.ndarray,
    landmarks: np.ndarray,
    layout: np.ndarray,
    random: np.random.Generator,
    progress: Progress,
) -> np.ndarray:
    """Put each row in the patch of the map that it is most like, by its nearest landmarks there.

    Going by patches is far quicker than searching all landmarks, and leaves no row halfway
    between two clusters.
    """
    gaps = _patch_distances(layout)
    patch_of = gaps.argmin(axis=0)
    centres = np.array([landmarks[patch_of == patch].mean(axis=0) for patch in range(len(gaps))])
    guides = np.argsort(gaps, axis=1, kind="stable")[:, :GUIDES]
    radius = gaps.min(axis=0).max()
    half_squares = np.square(landmarks).sum(axis=1)[guides] / 2
    half_squares[np.take_along_axis(gaps, guides, 1) > 2.5 * radius] = np.inf
    flat = np.empty((len(points), 2), np.float32)
    for part in slices(len(points), CHUNK):
        progress(STEP, 0.85 + 0.15 * part.start / len(points))
        rows = points[part]
        patches = (rows @ centres.T - np.square(centres).sum(axis=1) / 2).argmax(axis=1)
        nearby = guides[patches]
        remoteness = half_squares[patches] - (landmarks[nearby] @ rows[:, :, None])[:, :, 0]
        nearest = np.argsort(remoteness, axis=1)[:, : len(PULLS)]
        pulls = PULLS * np.isfinite(np.take_along_axis(remoteness, nearest, 1))
        places = layout[np.take_along_axis(nearby, nearest, 1)]
        middle = np.einsum("ng,ngd->nd", pulls / pulls.sum(axis=1, keepdims=True), places)
        flat[part] = middle + random.normal(0, radius / 3, middle.shape)
    return flat


def _patch_distances(layout: np.ndarray) -> np.ndarray:
    """From evenly spread landmarks to all. Each is the farthest from those before it."""
    gaps: list[np.ndarray] = []
    nearest = np.full(len(layout), np.inf)
    while len(gaps) < PATCHES and nearest.max() > 0:
        gaps.append(np.linalg.norm(layout - layout[nearest.argmax()], axis=1))
        nearest = np.minimum(nearest, gaps[-1])
    return np.array(gaps)
