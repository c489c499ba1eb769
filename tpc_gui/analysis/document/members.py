"""Which rows can stand for a cluster, which are in doubt, and which clusters lie close."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.clustering import Clustering

SAMPLED_ROWS = 500
HUB_LINKS = 2


class Members:
    """The rows of a clustering, seen through the answers that it agrees with."""

    def __init__(self, answers: Sequence[Answer], clustering: Clustering) -> None:
        self._clustering = clustering
        labels = clustering.labels
        upheld = [x for x in answers if x.same == bool(labels[x.a] == labels[x.b])]
        self.closure = Closure(upheld)
        self._links = links = Counter(
            row for answer in upheld if answer.same for row in answer.pair
        )
        rows = dict.fromkeys(row for x in answers if x.same is not None for row in x.pair)
        chain_sizes = Counter(map(self.closure.chain, rows))

        def firmness(row: int) -> tuple[float, ...]:
            return chain_sizes[self.closure.chain(row)], links[row], clustering.confidence[row]

        self._rows: dict[int, np.ndarray] = {}
        self._answered: dict[int, list[int]] = {}
        for row in sorted(rows, key=firmness, reverse=True):
            self._answered.setdefault(int(labels[row]), []).append(row)

    def rows(self, cluster: int) -> np.ndarray:
        if cluster not in self._rows:
            self._rows[cluster] = np.flatnonzero(self._clustering.labels == cluster)
        return self._rows[cluster]

    def answered(self, cluster: int) -> list[int]:
        """The members that answers mention: the longest chain of "same" first, from its hub."""
        return self._answered.get(cluster, [])

    def firm(self, cluster: int, count: int = 1, without: np.ndarray | None = None) -> list[int]:
        """The members most likely to stay: answered rows first, then the most typical.

        `without` is a mask of rows to pass over.
        """
        answered = [row for row in self.answered(cluster) if without is None or not without[row]]
        if len(answered) >= count:
            return answered[:count]
        rows = self.rows(cluster)
        rows = rows if without is None else rows[~without[rows]]
        typical = most_typical(self._clustering, rows, count).tolist()
        return list(dict.fromkeys(answered + typical))[:count]

    def representative(self, cluster: int, count: int, without: np.ndarray) -> list[int]:
        """Members that stand for most of a cluster: hubs of its answers, then its most typical.

        A row that a single answer put there may be an oddity, or a slip.
        """
        answered = self.answered(cluster)
        hubs = [row for row in answered if self._links[row] >= HUB_LINKS and not without[row]]
        rows = self.rows(cluster)
        rows = rows[~without[rows]]
        unasked = rows[~np.isin(rows, answered)]
        typical = most_typical(self._clustering, unasked, count).tolist()
        return list(dict.fromkeys(hubs + typical + self.firm(cluster, count, without)))[:count]

    def anchors(self, cluster: int, count: int, without: np.ndarray) -> list[int]:
        """Rows to know a cluster by: the answered ones that it rests on, if it has any.

        Any others join the method's sample, and so would shift the cluster's borders.
        """
        answered = [row for row in self.answered(cluster) if not without[row]]
        chain = self.closure.chain
        chained = [row for row in answered if chain(row) == chain(answered[0])]
        return chained[:count] or spread(self._clustering, cluster, count, without).tolist()

    def nearest(self, cluster: int, among: Iterable[int]) -> list[int]:
        """Other clusters, starting with the one that this cluster's rows lean towards most."""
        rows = self.rows(cluster)
        leaning = self._clustering.factor[rows[:: len(rows) // SAMPLED_ROWS + 1]]
        likeness = np.square(leaning.clip(min=0)).sum(axis=0)
        return sorted((c for c in among if c != cluster), key=lambda c: -likeness[c])


def spread(
    clustering: Clustering, cluster: int, count: int, without: np.ndarray | None = None
) -> np.ndarray:
    """At most `count` members, at even steps through the more typical two thirds of a cluster."""
    inside = clustering.labels == cluster
    rows = np.flatnonzero(inside if without is None else inside & ~without)
    rows = rows[:: len(rows) // SAMPLED_ROWS + 1]
    typical = most_typical(clustering, rows, (2 * len(rows) + 2) // 3)
    return typical[:: -(-len(typical) // count) or 1]


def most_typical(clustering: Clustering, rows: np.ndarray, count: int) -> np.ndarray:
    return rows[_smallest(-_typicality(clustering, rows), count)]


def most_doubtful(clustering: Clustering, rows: np.ndarray, count: int) -> np.ndarray:
    return rows[_smallest(_typicality(clustering, rows), count)]


def _typicality(clustering: Clustering, rows: np.ndarray) -> np.ndarray:
    # Confidence saturates, so ties go to the row whose own entry of F is nearest the ideal 1.
    own = clustering.factor[rows, clustering.labels[rows]]
    return clustering.confidence[rows].astype(float) - 1e-3 * np.abs(own - 1)


def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    few = np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    return few[np.lexsort((few, values[few]))]
