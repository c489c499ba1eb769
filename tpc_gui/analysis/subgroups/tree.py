"""Both levels at once: each divided group with its subgroups."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tpc_gui.analysis.cache import Key
from tpc_gui.analysis.document.groups import Group, Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.inside import Inside
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.subset import subset


@dataclass(frozen=True)
class SubsetKey(Key[Dataset]):
    dataset: Dataset
    rows: RowSet


@dataclass(frozen=True, eq=False)
class Subclusters:
    labels: np.ndarray
    """Positions among the names, or `ASIDE`."""
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Division:
    """Its analysis and pipeline serve for all that can be asked of the whole data."""

    parent: Group
    inside: Inside
    analysis: Analysis
    pipeline: Pipeline
    groups: Groups

    @property
    def rows(self) -> np.ndarray:
        """Where each of its rows lies in the whole data."""
        return self.inside.rows


@dataclass(frozen=True, eq=False)
class Tree:
    groups: Groups
    divisions: tuple[Division, ...] = ()
    """By the numbers of their parents."""

    def under(self, id_: int) -> Division | None:
        return next((x for x in self.divisions if x.parent.id == id_), None)

    def holding(self, id_: int) -> Division | None:
        """The division that has this subgroup. A merge that was taken back can leave a namesake."""
        sizes = {x: group.size for x in self.divisions if (group := x.groups.get(id_))}
        return max(sizes, key=sizes.__getitem__, default=None)

    def outline(self) -> list[Group]:
        """Each group and then its subgroups, which are named with their parent."""
        lines = []
        for group in self.groups.listed:
            subgroups = division.groups.listed if (division := self.under(group.id)) else ()
            lines += [group, *(replace(x, name=f"{group.title} › {x.title}") for x in subgroups)]
        return lines

    def mask(self, ids: Sequence[int]) -> np.ndarray:
        """The rows of these groups and subgroups. `NO_GROUP` stands for those set aside."""
        mask = self.groups.mask(ids)
        if self.divisions:
            mask |= np.isin(self.by_row(), [id_ for id_ in ids if id_ != NO_GROUP])
        return mask

    @cached_property
    def labels(self) -> np.ndarray:
        """Each row's subcluster, counted through all the divisions, or `ASIDE` if it has none."""
        labels, first = np.full(len(self.groups.clustering.labels), ASIDE), 0
        for division in self.divisions:
            own = division.groups.clustering.labels
            labels[division.rows] = np.where(own == ASIDE, ASIDE, first + own)
            first += division.groups.clustering.count
        return labels

    @property
    def subgroups(self) -> list[Group]:
        """The group that each of the `labels` stands for."""
        return [group for x in self.divisions for group in x.groups.clusters]

    @property
    def subclusters(self) -> Subclusters | None:
        """For the exports. None while no group is divided."""
        names = tuple(name for x in self.divisions for name in x.groups.export_names)
        return Subclusters(self.labels, names) if self.divisions else None

    def by_row(self) -> np.ndarray:
        """The id of each row's subgroup, or `NO_GROUP`."""
        return np.array([*(group.id for group in self.subgroups), NO_GROUP])[self.labels]


def tree(
    pipeline: Pipeline,
    analysis: Analysis,
    progress: Progress = silent,
    groups: Groups | None = None,
) -> Tree:
    """`groups` are those of the analysis, if they are at hand."""
    groups = groups or pipeline.groups(analysis, progress)
    return Tree(groups, tuple(_divisions(pipeline, analysis, groups, progress)))


def opened(
    pipeline: Pipeline, analysis: Analysis, groups: Groups, id_: int, progress: Progress = silent
) -> Inside:
    group, dataset = groups.get(id_), analysis.dataset
    if group is None:
        raise InputError("That group is no longer there. Choose one from the list again.")
    if group.size < 2:
        raise InputError(f"{group.title} has too few rows to be divided. Put more rows in it.")
    key = SubsetKey(dataset, RowSet.of(groups.by_row() == id_))
    part = pipeline.within(id_).cache.get(key, lambda: subset(dataset, key.rows.array), progress)
    if truth := part.holder("truth"):  # Those classes would call every division wrong.
        part = part.with_role(truth.name, "ignored")
    return Inside(id_, replace(part, name=f"{group.title} in {dataset.name}"))


def _divisions(
    pipeline: Pipeline, analysis: Analysis, groups: Groups, progress: Progress
) -> Iterator[Division]:
    for parent in (group for group in groups.listed if group.divided):
        # One that has lost its rows, or all that told them apart, has no subgroups for now.
        with suppress(InputError):
            inside = opened(pipeline, analysis, groups, parent.id, progress)
            own, inner = pipeline.within(parent.id), inside.of(analysis)
            found = own.groups(inner, progress)
            yield Division(parent, inside, replace(inner, roster=found.roster), own, found)
