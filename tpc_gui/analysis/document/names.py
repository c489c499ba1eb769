"""What the clusters are called."""

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering


def cluster_names(analysis: Analysis, clustering: Clustering) -> tuple[str, ...]:
    """The user's name for each cluster, or "Group 3". No two are alike."""
    return _distinct(given_names(analysis, clustering), clustering.count, "Group ")


def export_names(analysis: Analysis, clustering: Clustering) -> tuple[str, ...]:
    """The user's name for each cluster, or "3". No two are alike."""
    return _distinct(given_names(analysis, clustering), clustering.count, "")


def given_names(analysis: Analysis, clustering: Clustering) -> dict[int, str]:
    """The clusters that the user named. Where named clusters have joined, the latest name wins."""
    return {int(clustering.labels[row]): name for row, name in analysis.names}


def _distinct(given: dict[int, str], count: int, prefix: str) -> tuple[str, ...]:
    names = [given.get(cluster, f"{prefix}{cluster + 1}") for cluster in range(count)]
    taken: set[str] = set()
    # The user's names go first, so that it is a default name that gives way.
    for cluster in dict.fromkeys([*given, *range(count)]):
        wanted, copy = names[cluster], 1
        while names[cluster] in taken:
            copy += 1
            names[cluster] = f"{wanted} ({copy})"
        taken.add(names[cluster])
    return tuple(names)
