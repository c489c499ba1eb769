"""The tree as the lines of a table: each group and then its subgroups, the largest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from tpc_gui.analysis.accuracy.shares import GroupFigures, shares
from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.analysis.document.members import spread
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.descriptions import describe_groups
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.tree import Tree
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.progress import Progress
from tpc_gui.core.scores import cross_table
from tpc_gui.data.wording import shortened
from tpc_gui.palette import NEUTRAL

NAME_LENGTH = 120


@dataclass(frozen=True, eq=False)
class Line:
    """A group, a subgroup, or the rows that either level has set aside."""

    code: int
    """What its rows have in `Outline.codes`."""
    title: str
    colour: str
    size: int
    parent: "Line | None"
    share: float | None = None
    """Of the grouped rows of its level. None for those set aside."""
    figures: GroupFigures | None = None
    """None while there is too little evidence."""
    suggestion: str = ""
    traits: tuple[str, ...] = ()
    typical: Sequence[int] = ()
    doubtful: Sequence[int] = ()
    varied: Callable[[int], list[int]] = lambda count: []
    """So many rows, from across its more typical third. All rows are those of the whole data."""
    portrait: Any = None

    @property
    def caption(self) -> str:
        return f"{self.parent.title} › {self.title}" if self.parent else self.title


@dataclass(frozen=True, eq=False)
class Outline:
    lines: list[Line]
    codes: np.ndarray
    """For each row, the code of the finest line that has it."""

    def under(self, parent: Line | None) -> list[Line]:
        return [line for line in self.lines if line.parent is parent]

    def counts(self, levels: np.ndarray, count: int) -> np.ndarray:
        """Each line's rows at each level."""
        table = cross_table(self.codes, levels, max(x.code for x in self.lines) + 1, count)
        for line in self.lines:
            if line.parent:
                table[line.parent.code] += table[line.code]
        return table[[line.code for line in self.lines]]


def outline(pipeline: Pipeline, analysis: Analysis, tree: Tree, progress: Progress) -> Outline:
    lines, codes = list[Line](), _codes(tree.groups, 0)
    count = len(tree.groups.clusters)
    parents, first = {group.id: at for at, group in enumerate(tree.groups.clusters)}, count + 1
    divisions = {parents[division.parent.id]: division for division in tree.divisions}
    for line in _level(pipeline, analysis, tree.groups, 0, None, progress):
        lines.append(line)
        if inner := divisions.get(line.code):
            lines += _level(inner.pipeline, inner.analysis, inner.groups, first, line, progress)
            codes[inner.rows] = _codes(inner.groups, first)
            first += len(inner.groups.clusters) + 1
    return Outline(lines, codes)


def _codes(groups: Groups, first: int) -> np.ndarray:
    labels = groups.clustering.labels.astype(np.int64)
    return first + np.where(labels == ASIDE, len(groups.clusters), labels)


def _level(
    pipeline: Pipeline,
    analysis: Analysis,
    groups: Groups,
    first: int,
    parent: Line | None,
    progress: Progress,
) -> Iterator[Line]:
    dataset, sizes = analysis.dataset, groups.clustering.sizes
    descriptions = describe_groups(pipeline.cache, dataset, groups, progress)
    estimated = shares(groups.clustering, analysis.log)

    def in_whole(rows: np.ndarray) -> list[int]:
        return dataset.in_whole(rows).tolist()

    def varied(cluster: int, count: int) -> list[int]:
        return in_whole(spread(groups.clustering, cluster, 2 * count)[:count])

    for cluster in sorted(groups.order, key=lambda cluster: -sizes[cluster]):
        described = descriptions[cluster]
        yield Line(
            first + cluster,
            shortened(groups.names[cluster], NAME_LENGTH),
            groups.colours[cluster],
            int(sizes[cluster]),
            parent,
            float(sizes[cluster] / sizes.sum()),
            estimated.groups[cluster] if estimated else None,
            described.suggestion,
            described.traits,
            in_whole(described.typical),
            in_whole(described.doubtful),
            partial(varied, cluster),
            described.portrait,
        )
    if groups.aside:
        title = "In no subgroup" if parent else SET_ASIDE
        yield Line(first + len(groups.clusters), title, NEUTRAL, groups.aside, parent)
