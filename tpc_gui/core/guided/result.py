"""Extension: from the sample's groups to every row."""

import numpy as np

from tpc_gui.core.clustering import Clustering
from tpc_gui.core.guided.learning import chances
from tpc_gui.core.guided.predictor import GuidedPredictor
from tpc_gui.core.guided.state import State
from tpc_gui.core.progress import Progress, silent

CHUNK = 4096


def cluster(state: State, clusters: int | None, progress: Progress = silent) -> Clustering:
    space, fit = state.space, state.fit
    features, sample = space.features, fit.sample
    if sample.m:
        coefficients = fit.ridge.coefficients(fit.grouping.beliefs)
    else:
        coefficients = np.zeros((fit.ridge.pool.shape[1], 1), np.float32)
    scorer = fit.basis.scorer(coefficients)
    factor = space.spectrum.times(features, scorer.on_vectors, progress).astype(np.float32)
    for begin in range(0, features.n, CHUNK):
        progress("Extending", begin / features.n)
        rows = slice(begin, begin + CHUNK)
        factor[rows] += scorer.from_points(space.points(rows))
    labels = factor.argmax(axis=1)
    labels[sample.rows] = fit.groups
    return Clustering(
        labels,
        chances(factor).max(axis=1),
        factor,
        sample.rows,
        space.s,
        GuidedPredictor(space.spectrum, scorer),
        "Ẑ holds the likeliest groups given the answers and the kernel.",
        ", ".join(fit.basis.blend.shares),
        error_rate=fit.error_rate,
    )
