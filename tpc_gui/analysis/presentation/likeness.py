"""The rows in order of their likeness to some of them, or to a phrase."""

import numpy as np
from scipy import sparse

from tpc_gui.analysis.presentation.search import Found
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import RICH_VARIANCE, chunks
from tpc_gui.data.encoding.encoder import Encoder
from tpc_gui.data.kinds.text import TEXT, Sentences, Words

STEP = "Looking for rows like it"
MOST_EXAMPLES = 32


def like_rows(
    dataset: Dataset, features: Features, rows: np.ndarray, progress: Progress = silent
) -> Found:
    """The rows themselves come first, and each other one goes by the nearest of them."""
    some = np.random.default_rng(0).choice(rows, min(len(rows), MOST_EXAMPLES), replace=False)
    points, similarity = features.points, features.similarity
    if points is None or isinstance(similarity, np.ndarray):
        assert similarity is not None
        closest = similarity[some].max(axis=0)
        likeness = (closest.toarray() if sparse.issparse(closest) else closest).astype(float)
    else:
        likeness, examples = np.empty(dataset.n), points[some].astype(float)
        for part in chunks(*points.shape):
            progress(STEP, part.start / dataset.n)
            block = points[part].astype(float)
            gaps = np.square(examples).sum(axis=1) - 2 * block @ examples.T
            likeness[part] = -gaps.min(axis=1) - np.square(block).sum(axis=1)
        # An empty text lies amid the others, and so would pass for being like any of them.
        for column in TEXT.features(dataset):
            if (column.values[some] >= 0).all():
                likeness[column.values < 0] -= RICH_VARIANCE
    likeness[rows] = np.inf
    return _ranked(likeness, np.isin(features.twins, features.twins[rows]))


def like_phrase(
    encoder: Encoder, features: Features, phrase: str, progress: Progress = silent
) -> Found:
    """The phrase is placed as the texts were. With several text columns, the closest counts."""
    blocks = [block for block in encoder.blocks if isinstance(block, Words | Sentences)]
    if not blocks or features.points is None:
        raise InputError("No column of text is compared, so no row is like a phrase.")
    cosines = []
    for block in blocks:
        progress(STEP, 0.0)
        if (place := block.place(phrase, progress)) is not None:
            first = features.origins.index(block.name)
            cosines.append(features.points[:, first : first + len(place)] @ place)
    if not cosines:
        return Found(np.empty(0, np.intp))
    return _ranked(np.max(cosines, axis=0), np.zeros(features.n, bool))


def _ranked(likeness: np.ndarray, given: np.ndarray) -> Found:
    """The cut is halfway from the best of the rows that are not `given` to an ordinary one."""
    others, order = likeness[~given], np.argsort(-likeness, kind="stable")
    halfway = (others.max() + np.median(others)) / 2 if len(others) else np.inf
    return Found(order, int(np.count_nonzero(given | (likeness > halfway))) or 1)
