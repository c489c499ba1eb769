"""A similarity or a network. Its nodes borrow from their neighbours, so points carry the links."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import chunks
from tpc_gui.data.kinds.kind import LISTED, RowKind, dense_row
from tpc_gui.data.kinds.traits import DESCRIBING, GroupSample, Trait, figures

STEP = "Combining the columns with the links"
ROUNDS = 4
KEPT = 0.2
"""The share of its own point that a node takes back each round, so that no node is washed out."""


class Links(RowKind):
    form = "text"

    def is_in(self, dataset: Dataset) -> bool:
        return dataset.similarity is not None

    def describe(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Trait]:
        if (similarity := dataset.similarity) is None:
            return
        count = len(sample.weights)
        members = sparse.csr_array(
            (sample.weights[sample.labels], (sample.rows, sample.labels)),
            shape=(similarity.shape[0], count),
        )
        own, total = np.zeros(count), np.zeros(count)
        for part in np.array_split(np.arange(len(sample.rows)), len(sample.rows) // 200 + 1):
            progress(DESCRIBING, 0.0)
            rows, labels = sample.rows[part], sample.labels[part]
            sums = sparse.csr_array(similarity[rows] @ members).toarray()
            itself = similarity[rows, rows] * sample.weights[labels]
            own += np.bincount(labels, sums[np.arange(len(rows)), labels] - itself, count)
            total += np.bincount(labels, sums.sum(axis=1) - itself, count)
        sizes = sample.weights * sample.counts
        for cluster in np.flatnonzero(sample.counts > 1).tolist():
            if not sparse.issparse(similarity):
                inside = own[cluster] / (sizes[cluster] - sample.weights[cluster])
                outside = (total[cluster] - own[cluster]) / (sizes.sum() - sizes[cluster])
                pair = figures(inside / sample.counts[cluster], outside / sample.counts[cluster])
                text = "mean similarity {} among its rows, against {} to the others".format(*pair)
            elif total[cluster] > 0:
                text = f"{own[cluster] / total[cluster]:.0%} of its links stay within it"
            else:
                text = "no links"
            yield Trait(cluster, math.inf, partial(str, text))

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[str]:
        others = dataset.neighbours(row)
        names = ", ".join(dataset.ids(others[:LISTED]))
        more = f" and {len(others) - LISTED:,} more" if len(others) > LISTED else ""
        if sparse.issparse(dataset.similarity):
            yield f"Linked to: {names}{more}" if names else "No links"
        else:
            yield f"Most similar to: {names}"

    def relation(self, dataset: Dataset, a: int, b: int) -> Iterator[str]:
        first, second = (dense_row(dataset.similarity, row) for row in (a, b))
        if sparse.issparse(dataset.similarity):
            both = (first != 0) & (second != 0)
            both[[a, b]] = False
            yield "Linked" if first[b] else "Not linked"
            yield f"{both.sum():,} links in common"
        else:
            rank = int((np.delete(first, a) > first[b]).sum()) + 1
            yield f"Similarity {first[b]:.3g}: number {rank:,} of {dataset.n - 1:,}"


LINKS = Links()


def smoothed(points: np.ndarray, links: sparse.csr_array, progress: Progress) -> np.ndarray:
    """Each point averaged with those a few links away. A node with no links stays put."""
    weights = links.maximum(0).astype(np.float64)
    strongest = weights.max(axis=1).toarray()
    weights += sparse.diags_array(np.where(strongest > 0, strongest, 1))
    average = (sparse.diags_array(1 / weights.sum(axis=1)) @ weights).astype(np.float32).tocsr()
    current = points
    for done in range(ROUNDS):
        following = np.empty_like(points)
        for rows in chunks(*points.shape):
            progress(STEP, done / ROUNDS)
            following[rows] = KEPT * points[rows] + (1 - KEPT) * (average[rows] @ current)
        current = following
    return current
