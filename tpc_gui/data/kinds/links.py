"""A similarity or a network. Its nodes borrow from their neighbours, so points carry the links."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.encoding.blocks import chunks
from tpc_gui.data.kinds.kind import LISTED, RowKind, dense_row
from tpc_gui.data.kinds.traits import DESCRIBING, GroupSample, Trait, figures
from tpc_gui.data.readers.networks.graph import NAMES
from tpc_gui.data.wording import count, first_few, shortened

STEP = "Combining the columns with the links"
ROUNDS = 4
KEPT = 0.2
"""The share of its own point that a node takes back each round, so that no node is washed out."""
DRAWN = 8
SHARED = 3
_RANKED = 200


class Ego(NamedTuple):
    """A node amid its strongest neighbours."""

    name: str
    neighbours: tuple[str, ...]
    weights: tuple[float, ...]
    """Of its link to each."""
    links: tuple[tuple[int, int], ...]
    """Among the neighbours, by their positions."""
    more: int
    """How many further neighbours it has."""
    weighted: bool
    """Whether the weights are worth showing as figures."""
    network: bool
    """Whether these are links that the user gave, or else just the most similar items."""

    @property
    def figures(self) -> list[str]:
        """What follows each neighbour's name."""
        return [f" ({_figure(weight)})" if self.weighted else "" for weight in self.weights]


class Links(RowKind):
    form = "network"

    def is_in(self, dataset: Dataset) -> bool:
        return dataset.similarity is not None

    def describe(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Trait]:
        if (similarity := dataset.similarity) is None:
            return
        groups = len(sample.weights)
        members = sparse.csr_array(
            (sample.weights[sample.labels], (sample.rows, sample.labels)),
            shape=(similarity.shape[0], groups),
        )
        own, total = np.zeros(groups), np.zeros(groups)
        for part in np.array_split(np.arange(len(sample.rows)), len(sample.rows) // 200 + 1):
            progress(DESCRIBING, 0.0)
            rows, labels = sample.rows[part], sample.labels[part]
            sums = sparse.csr_array(similarity[rows] @ members).toarray()
            itself = similarity[rows, rows] * sample.weights[labels]
            own += np.bincount(labels, sums[np.arange(len(rows)), labels] - itself, groups)
            total += np.bincount(labels, sums.sum(axis=1) - itself, groups)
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

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[Ego]:
        yield self.ego(dataset, row)

    def summary(self, dataset: Dataset, row: int) -> Iterator[str]:
        ego = self.ego(dataset, row, LISTED)
        shown = [name + figure for name, figure in zip(ego.neighbours, ego.figures, strict=True)]
        if not shown:
            yield "No links"
        elif ego.network:
            degree = len(shown) + ego.more
            yield f"Linked to: {first_few(shown, LISTED, total=degree)} · {count(degree, 'link')}"
        else:
            yield f"Most similar to: {', '.join(shown)}"

    def ego(self, dataset: Dataset, row: int, most: int = DRAWN) -> Ego:
        """Inside a group too, a node is shown with all its neighbours."""
        whole, row = dataset.whole, int(dataset.in_whole(np.array([row]))[0])
        similarity = whole.similarity
        assert similarity is not None
        others, own = whole.neighbours(row), dense_row(similarity, row).astype(float)
        network = _is_network(whole) and whole.understood.kind != "distance"
        if network:
            # Of equally strong links, those within the node's own circle say the most about it.
            near = others[:_RANKED]
            shared = (sparse.csr_array(similarity[near]) != 0) @ (own != 0).astype(float)
            shown = near[np.lexsort((-shared, -own[near]))][:most]
        else:
            shown = others[:most]
        among = sparse.csr_array(similarity[shown][:, shown]).toarray()
        # In a full similarity every pair has a value, so only the high ones count as links.
        joined = among != 0 if _is_network(whole) else among >= own[shown].min(initial=np.inf)
        name, *neighbours = (shortened(n, 100) for n in _names(whole, np.append(row, shown)))
        return Ego(
            name,
            tuple(neighbours),
            tuple(own[shown].tolist()),
            tuple((a, b) for a, b in np.argwhere(np.triu(joined, 1)).tolist()),
            len(others) - len(shown) if network else 0,
            # What distances were turned into is no figure that the user would know.
            whole.understood.kind != "distance" and bool((own[others] != 1).any()),
            network,
        )

    def relation(self, dataset: Dataset, a: int, b: int) -> Iterator[str]:
        whole, (a, b) = dataset.whole, dataset.in_whole(np.array([a, b])).tolist()
        first, second = (dense_row(whole.similarity, row).astype(float) for row in (a, b))
        if not _is_network(whole):
            rank = int((np.delete(first, a) > first[b]).sum()) + 1
            yield f"Similarity {first[b]:.3g}: number {rank:,} of {whole.n - 1:,}"
            return
        if not first[b]:
            yield "Not linked"
        elif first[b] == 1 or whole.understood.kind == "distance":
            yield "Linked"
        else:
            yield f"Linked, with weight {_figure(first[b])}"
        weaker = np.minimum(first, second)
        weaker[[a, b]] = 0
        both = np.flatnonzero(weaker > 0)
        names = _names(whole, both[np.argsort(-weaker[both], kind="stable")[:SHARED]])
        listed = first_few([shortened(name, 24) for name in names], SHARED, total=len(both))
        yield (
            f"{count(len(both), 'neighbour')} in common: {listed}"
            if names
            else "No neighbours in common"
        )


def _is_network(dataset: Dataset) -> bool:
    """Whether some pairs are linked and the others not, even if that is written out in full."""
    similarity = dataset.similarity
    if not isinstance(similarity, np.ndarray):
        return True
    rows = similarity[:: len(similarity) // 50 + 1]
    return not similarity.diagonal().any() and 2 * int(np.count_nonzero(rows)) <= rows.size


def _names(dataset: Dataset, rows: np.ndarray) -> list[str]:
    """The ids, or the names where a few of those repeat. Neither can be the true class."""
    names, id_ = dataset.ids(rows), dataset.holder("id")
    if id_ is not None and id_.names_files:
        return [PurePath(name).name for name in names]  # A file's folder may be its class.
    for column in dataset.columns:
        named = column.name.lower() in NAMES and column.role != "truth"
        if named and column.levels is not None and 2 * len(column.levels) > dataset.n:
            return [cell or name for cell, name in zip(column.cells(rows), names, strict=True)]
    return names


def _figure(weight: float) -> str:
    return f"{weight:,.0f}" if abs(weight) >= 100 else f"{weight:.3g}"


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
