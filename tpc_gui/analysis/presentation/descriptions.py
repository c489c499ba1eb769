"""For each cluster: its size, typical and doubtful members, and what sets it apart."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.document.members import most_doubtful, most_typical
from tpc_gui.analysis.presentation.traits import find_traits
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.traits import GroupSample

MEMBERS = 8
CONFIDENT = 0.9
SAMPLED_ROWS = 20_000
LEAST_SAMPLED = 50


@dataclass(frozen=True, eq=False)
class Description:
    size: int
    typical: np.ndarray
    doubtful: np.ndarray
    """The least confident rows; none if the whole cluster is confident."""
    traits: tuple[str, ...]
    """In plain words, the most telling first. Each compares the cluster with all other rows."""


def describe(
    dataset: Dataset, clustering: Clustering, progress: Progress = silent
) -> tuple[Description, ...]:
    progress("Describing the clusters", 0.0)
    sizes = clustering.sizes
    grouped = np.argsort(clustering.labels, kind="stable")[-sizes.sum() :]  # Less those set aside.
    clusters = np.split(grouped, np.cumsum(sizes)[:-1])
    traits = find_traits(dataset, _sample(clusters, dataset.n), progress)
    descriptions = []
    for rows, found in zip(clusters, traits, strict=True):
        progress("Describing the clusters", 1.0)
        typical = most_typical(clustering, rows, min(MEMBERS, (len(rows) + 1) // 2))
        doubtful = most_doubtful(clustering, rows, MEMBERS)
        doubtful = doubtful[
            (clustering.confidence[doubtful] < CONFIDENT) & ~np.isin(doubtful, typical)
        ]
        descriptions.append(Description(len(rows), typical, doubtful, found))
    return tuple(descriptions)


def _sample(clusters: list[np.ndarray], n: int) -> GroupSample:
    """Rows in proportion to each cluster's size, but enough from the small ones."""
    random = np.random.default_rng(0)
    sizes = np.array([len(rows) for rows in clusters])
    counts = np.minimum(sizes, np.maximum(LEAST_SAMPLED, sizes * SAMPLED_ROWS // n))
    drawn = [
        random.choice(rows, k, replace=False) for rows, k in zip(clusters, counts, strict=True)
    ]
    labels = np.repeat(np.arange(len(clusters)), counts)
    rows = np.concatenate(drawn)
    order = np.argsort(rows)
    return GroupSample(rows[order], labels[order], sizes / counts.clip(min=1))
