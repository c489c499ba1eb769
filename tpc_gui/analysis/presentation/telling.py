"""How well each column tells the present groups apart, whether or not it is compared one by one."""

import numpy as np

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.traits import sample_of
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.scores import cross_table
from tpc_gui.data.dataset import Dataset

STEP = "Ranking the columns"
SAMPLED_ROWS = 2_000
LEAST_SAMPLED = 20


def separations(
    dataset: Dataset, clustering: Clustering, progress: Progress = silent
) -> dict[str, float]:
    """The share of each column's spread that lies between the groups, less what chance gives."""
    clusters = [np.flatnonzero(clustering.labels == at) for at in range(clustering.count)]
    if len(clusters) < 2:
        return {}
    # Groups count alike, or the columns that mark a small one would never be shown.
    sample = sample_of(clusters, np.array(max(SAMPLED_ROWS // len(clusters), LEAST_SAMPLED)))
    columns, found = cards.comparable(dataset, {}), {}
    for done, column in enumerate(columns):
        progress(STEP, done / len(columns))
        values = column.values[sample.rows]
        known = np.isfinite(values) if column.levels is None else values >= 0
        _, labels, sizes = np.unique(sample.labels[known], return_inverse=True, return_counts=True)
        distinct, codes, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        n, groups = len(labels), len(sizes)
        if len(distinct) < 2 or n <= groups:
            continue
        if column.levels is None:
            ranks = (counts.cumsum() - counts / 2)[codes] - n / 2  # No wild cell sways ranks.
            sums, total = np.bincount(labels, ranks)[:, None], ranks @ ranks
        else:
            sums = cross_table(labels, codes, groups, len(counts)) - np.outer(sizes, counts / n)
            total = n - counts @ counts / n
        within = 1 - (np.square(sums).sum(axis=1) / sizes).sum() / total
        found[column.name] = float(max(1 - within * (n - 1) / (n - groups), 0) * known.mean())
    return found
