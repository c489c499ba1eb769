"""Every word, level and column in which a cluster differs from the rest, or from one other."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.presentation.traits import sample_of
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import KINDS
from tpc_gui.data.kinds.traits import Difference

SAMPLED_ROWS = 20_000
"""On each side."""


@dataclass(frozen=True, eq=False)
class Differences:
    lines: tuple[Difference, ...]
    """The raised ones and then the lowered ones, each from the strongest."""
    sizes: tuple[int, int]
    """The numbers of rows here and there."""

    @property
    def sampled(self) -> bool:
        return max(self.sizes) > SAMPLED_ROWS


def differences(
    dataset: Dataset,
    clustering: Clustering,
    cluster: int,
    against: int | None = None,
    progress: Progress = silent,
) -> Differences:
    """By default against all the other rows, but for those that are set aside."""
    labels = clustering.labels
    others = (labels != ASIDE) if against is None else (labels == against)
    here, there = np.flatnonzero(labels == cluster), np.flatnonzero(others & (labels != cluster))
    lines: list[Difference] = []
    if len(here) and len(there):
        sample = sample_of([here, there], np.array(SAMPLED_ROWS))
        for kind in KINDS:
            for aspect in kind.aspects(dataset, sample, progress):
                lines += aspect.differences()
    lines.sort(key=lambda line: (line.score < 0, -abs(line.score)))
    return Differences(tuple(lines), (len(here), len(there)))
