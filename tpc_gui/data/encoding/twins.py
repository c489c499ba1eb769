"""Rows that nothing tells apart."""

import numpy as np

from tpc_gui.core.features import Matrix
from tpc_gui.core.parallel import run_all
from tpc_gui.core.progress import Progress
from tpc_gui.data.encoding.blocks import chunks

STEP = "Looking for identical rows"


def find_twins(
    points: np.ndarray | None, similarity: Matrix | None, progress: Progress
) -> np.ndarray:
    """For each row, the first row that is identical to it."""
    if similarity is None:
        assert points is not None
        return _first_equal(_fingerprints(points, progress))
    n = similarity.shape[0]
    # Two nodes with the same links, or with none, are still two things.
    if not isinstance(similarity, np.ndarray) or similarity.shape[1] != n:
        return np.arange(n)
    keys = _fingerprints(similarity, progress)
    if points is not None:
        keys += _fingerprints(points, progress)
    # The same goes for a network held densely. A true copy is as similar as the row itself.
    diagonal = similarity.diagonal()
    may_have_copies = (diagonal != 0) & (diagonal >= similarity.max(axis=1))
    return np.where(may_have_copies, _first_equal(keys), np.arange(n))


def _fingerprints(values: np.ndarray, progress: Progress) -> np.ndarray:
    """A random linear hash of each row's bits. A million rows collide about once in 10⁷ tables."""
    n, width = values.shape
    words = width * values.itemsize // 4
    multipliers = np.random.default_rng(0).integers(2**64, size=words, dtype=np.uint64)
    keys = np.empty(n, np.uint64)

    def work(rows: slice) -> None:
        bits = np.add(values[rows], 0, order="C").view(np.uint32)  # Adding turns −0 into 0.
        # Round numbers differ only in their high bits, most of which a product would push out.
        bits ^= bits >> 16
        bits ^= bits >> 8
        keys[rows] = np.einsum("ij,j->i", bits, multipliers)

    run_all(work, chunks(n, width), progress, STEP)
    return keys


def _first_equal(keys: np.ndarray) -> np.ndarray:
    ordered = np.sort(keys)
    starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
    first = np.arange(len(keys))
    if len(starts) < len(keys):  # Sorting the positions too takes several times as long.
        order = np.argsort(keys)
        first[order] = np.repeat(
            np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys))
        )
    return first
