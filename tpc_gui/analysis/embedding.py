"""Maps of the rows in two dimensions: a projection at once, and t-SNE after a while."""

import numpy as np

from tpc_gui.core.features import Features
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum import Spectrum

STEP = "Drawing the map"
LANDMARKS = 3_000
PERPLEXITY = 30
CHUNK = 4_000
GUIDES = 6


def quick_map(features: Features, spectrum: Spectrum, progress: Progress = silent) -> np.ndarray:
    """The two principal components. Data in two dimensions is its own map."""
    if _is_flat(features):
        return np.array(features.points, np.float32)
    points = _coordinates(features, spectrum, progress)
    random = np.random.default_rng(0)
    sample = points[random.choice(len(points), min(len(points), LANDMARKS), replace=False)]
    axes = _principal_axes(sample, 2)
    flat = np.zeros((len(points), 2), np.float32)
    for start in range(0, len(points), 25 * CHUNK):
        progress(STEP, start / len(points))
        part = slice(start, start + 25 * CHUNK)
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
    neighbours, distances = _neighbours(landmarks, min(3 * PERPLEXITY, len(rows) // 4), progress)
    layout = _tsne(landmarks, neighbours, distances, seed, progress)
    flat = np.empty((features.n, 2), np.float32)
    if len(rows) < features.n:
        _place(flat, points, landmarks, neighbours, layout, random, progress)
    flat[rows] = layout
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


def _neighbours(
    points: np.ndarray, count: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest others, in order, and their distances."""
    points = points.astype(float)
    squares = np.square(points).sum(axis=1)
    neighbours, distances = [], []
    for rows in np.array_split(np.arange(len(points)), len(points) // 300 + 1):
        progress(STEP, 0.0)
        gaps = squares[rows, None] + squares - 2 * points[rows] @ points.T
        gaps[np.arange(len(rows)), rows] = np.inf
        neighbours.append(np.argsort(gaps, axis=1)[:, :count].copy())
        distances.append(np.sqrt(np.take_along_axis(gaps, neighbours[-1], 1).clip(min=0)))
    return np.concatenate(neighbours), np.concatenate(distances)


def _tsne(
    points: np.ndarray, neighbours: np.ndarray, distances: np.ndarray, seed: int, progress: Progress
) -> np.ndarray:
    # Unlike scikit-learn's t-SNE, this one calls back between iterations, so it can be cancelled.
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    index = PrecomputedNeighbors(neighbours, distances / (distances.mean() or 1))
    affinities = PerplexityBasedNN(perplexity=max(1.0, neighbours.shape[1] / 3), knn_index=index)
    start = (points @ _principal_axes(points, 2)).astype(float)
    start *= 1e-4 / start[:, 0].std()
    layout = TSNEEmbedding(start, affinities, random_state=seed, negative_gradient_method="bh")
    for exaggeration, steps, done, share in ((12, 100, 0.05, 0.2), (1, 300, 0.25, 0.6)):
        layout.optimize(
            steps,
            exaggeration=exaggeration,
            inplace=True,
            callbacks=lambda step, *_, a=done, b=share / steps: progress(STEP, a + b * step),
            callbacks_every_iters=3,
        )
    return np.array(layout, np.float32)


def _place(
    flat: np.ndarray,
    points: np.ndarray,
    landmarks: np.ndarray,
    neighbours: np.ndarray,
    layout: np.ndarray,
    random: np.random.Generator,
    progress: Progress,
) -> None:
    """Put each row by its nearest landmark, drawn towards that landmark's neighbours."""
    guides = np.column_stack([np.arange(len(layout)), neighbours[:, :GUIDES]])
    on_map = _neighbours(layout, GUIDES, progress)[1]
    spacing = np.minimum(on_map[:, -1], 2 * np.median(on_map[:, -1])).astype(np.float32)
    # A guide far off on the map would pull the row into the empty space between two clusters.
    offsets = layout[guides] - layout[:, None]
    near = np.linalg.norm(offsets, axis=2) <= 3 * spacing[:, None]
    half_squares = np.square(landmarks).sum(axis=1) / 2
    for start in range(0, len(points), CHUNK):
        progress(STEP, 0.85 + 0.15 * start / len(points))
        scores = points[start : start + CHUNK] @ landmarks.T
        scores -= half_squares
        nearest = scores.argmax(axis=1)
        scores = np.take_along_axis(scores, guides[nearest], 1)
        behind = scores[:, :1] - scores
        weights = near[nearest] * np.exp(-behind / (behind.mean(axis=1, keepdims=True) + 1e-20))
        pull = np.einsum("ng,ngd->nd", weights, offsets[nearest]) / weights.sum(axis=1)[:, None]
        scatter = random.standard_normal(pull.shape) * spacing[nearest, None] / 3
        flat[start : start + CHUNK] = layout[nearest] + pull + scatter
