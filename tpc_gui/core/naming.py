"""Which texts the name of a group suggests: spherical k-means, guided by the names."""

import numpy as np

from tpc_gui.core.progress import Progress

ROUNDS = 10
NAME_WEIGHT = 0.5
"""Of a name in its centre, beside the unit mean of its texts."""
ALIKE = 1 / 3
"""The least cosine at which a text has to do with a name. The names may not cover all texts."""
PRIOR_NAMES = 3
"""The texts' mean counts as this many names in theirs, or a lone name would be centred away."""


def suggested(
    texts: np.ndarray, names: np.ndarray, known: list[np.ndarray], progress: Progress
) -> list[np.ndarray]:
    """For each name, the positions of the texts that it suggests, the surest first.

    Both are embeddings by one model. `known` has the positions of the texts of each group that
    is there already. Those groups compete with the names for the texts.
    """
    mean = texts.mean(axis=0)
    # What names have in common, such as being short, says nothing about any one of them.
    usual = (names.sum(axis=0) + PRIOR_NAMES * mean) / (len(names) + PRIOR_NAMES)
    texts = _unit(texts - mean)
    guides = _unit(np.vstack([names - usual, *(texts[rows].mean(axis=0) for rows in known)]))
    scores = likeness = texts @ guides.T
    for done in range(ROUNDS):
        progress("Matching the names", done / ROUNDS)
        near = scores.max(axis=1) >= ALIKE
        members = np.eye(len(guides), dtype=texts.dtype)[scores[near].argmax(axis=1)]
        scores = texts @ _unit(_unit(members.T @ texts[near]) + NAME_WEIGHT * guides).T
    labels, found = scores.argmax(axis=1), []
    for name in range(len(names)):
        rows = np.flatnonzero((labels == name) & (likeness[:, name] >= ALIKE))
        found.append(rows[np.argsort(-scores[rows, name] - likeness[rows, name], kind="stable")])
    return found


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
