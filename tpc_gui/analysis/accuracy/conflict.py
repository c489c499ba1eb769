"""Whether the person has changed their mind about what makes a group."""

from dataclasses import dataclass
from math import ceil, log

import numpy as np

from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.picks import is_check, stated

LEAST_SLIPS = 0.03
FALSE_ALARMS = 0.05


@dataclass(frozen=True)
class Conflict:
    clusters: tuple[int, int]
    """Two that the latest answers join, or twice the one that they divide."""
    answers: int
    """How many in a row have said so."""

    @property
    def joins(self) -> bool:
        return self.clusters[0] != self.clusters[1]


def latest_conflict(evidence: Evidence, clustering: Clustering) -> Conflict | None:
    """The last answers between two clusters, or within one, all go against it and earlier ones.

    It takes more of them than slips would explain.
    """
    # A check sets out to find misplaced rows, which is no change of mind.
    said = (x for reply in evidence.replies if not is_check(reply) for x in stated(reply))
    firm = (x[:3] for x in said if x.same is not None and x.origin != "correction")
    table = np.fromiter(firm, (np.intp, 3))
    ends = np.sort(clustering.labels[table[:, :2]], axis=1)
    grouped = ends[:, 0] != ASIDE
    ends, against = ends[grouped], ((ends[:, 0] == ends[:, 1]) != table[:, 2])[grouped]
    if not against.any():
        return None
    places, place = np.unique(ends[:, 0] * clustering.count + ends[:, 1], return_inverse=True)
    when, upheld = np.arange(len(place)), np.full(len(places), -1)
    np.maximum.at(upheld, place[~against], when[~against])
    since = against & (when > upheld[place]) & (upheld[place] >= 0)
    runs = np.bincount(place[since], minlength=len(places))
    slips = min(max(clustering.error_rate, LEAST_SLIPS), 0.5)
    if runs.max() < max(2, ceil(log(FALSE_ALARMS / len(places)) / log(slips))):
        return None
    return Conflict(divmod(int(places[runs.argmax()]), clustering.count), int(runs.max()))
