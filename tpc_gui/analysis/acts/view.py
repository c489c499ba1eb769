"""From the groups on the screen to what a statement records of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.decisions import ANCHORS
from tpc_gui.analysis.document.groups import Group, Groups, name_problem, numbers_in
from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.document.statements import Seen
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import ASIDE
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet
from tpc_gui.palette import colours

Chosen = Iterable[int] | np.ndarray
"""Row positions, or a mask."""
NEW = -2
"""A label that no row has."""


class View:
    def __init__(self, analysis: Analysis, shown: Groups) -> None:
        self._analysis, self._shown, self._labels = analysis, shown, shown.clustering.labels
        self._members = Members(analysis.log.evidence.answers, shown.clustering)

    def saying(self, *statements: said.Statement) -> Analysis:
        if not statements:
            return self._analysis
        last_id = max(self._analysis.roster.last_id, self._shown.roster.last_id)
        # The rows that the roster knows a group by may be the very ones that leave it.
        left = [seen for x in statements for seen in getattr(x, "left", ()) if seen.members]
        tentative = [seen for seen in left if not self.group(seen.id).kept]
        roster = replace(self._shown.roster, last_id=last_id).including(tentative)
        return replace(self._analysis, roster=roster).saying(*statements)

    def group(self, id_: int) -> Group:
        if (group := self._shown.get(id_)) is None:
            raise InputError("That group is no longer there. Choose one from the list again.")
        return group

    def rows(self, ids: Sequence[int]) -> RowSet:
        return RowSet.of(self._shown.mask(ids))

    def seen(self, id_: int, leaving: RowSet = RowSet()) -> Seen:
        """Known by firm members that stay, if possible by ones that no correction brought in."""
        group, cluster, members = self.group(id_), self._shown.cluster(id_), []
        if cluster is not None:
            gone = np.zeros(len(self._labels), bool)
            gone[leaving.array] = True
            moved = gone.copy()
            for kept in self._analysis.log.decisions.kept.values():
                moved[kept.placed.array] = moved[kept.barred.array] = True
            members = self._members.anchors(cluster, ANCHORS, moved)
            members = members or self._members.anchors(cluster, ANCHORS, gone)
        return Seen(id_, tuple(members), group.size, group.number, group.colour)

    def left_by(self, rows: RowSet) -> tuple[Seen, ...]:
        clusters = np.unique(self._labels[rows.array])
        return tuple(self.seen(self._shown.clusters[at].id, rows) for at in clusters if at != ASIDE)

    def newcomer(self) -> Seen:
        analysis, listed = self._analysis, self._shown.listed
        identities = analysis.log.decisions.identities
        id_ = max([analysis.roster.last_id, self._shown.roster.last_id, *identities]) + 1
        numbers = {group.number for group in listed} | {x.seen.number for x in identities.values()}
        numbers |= numbers_in(group.name for group in listed)
        used = {group.colour for group in listed} | {x.seen.colour for x in identities.values()}
        colour = next(colours(besides=used))
        return Seen(id_, (), 0, next(k for k in count(1) if k not in numbers), colour)

    def destination(self, target: int | str) -> tuple[list[said.Found], Seen, int]:
        """For an id or a new name: what founds the group if need be, the group, and its label."""
        if isinstance(target, str):
            group = self.newcomer()
            return [said.Found(group, self.free_name(target))], group, NEW
        cluster = self._shown.cluster(target)
        return [], self.seen(target), NEW if cluster is None else cluster

    def free_name(self, name: str, own: int | None = None) -> str:
        if problem := name_problem(name, (x for x in self._shown.listed if x.id != own)):
            raise InputError(problem)
        return " ".join(name.split())

    def with_twins(self, chosen: Chosen, twins: np.ndarray | None) -> RowSet:
        rows = RowSet.of(chosen)
        if not rows:
            raise InputError("No rows are selected.")
        if twins is None:
            return rows
        families = np.zeros(len(twins), bool)
        families[twins[rows.array]] = True
        kin = np.flatnonzero(families[twins])
        kinds = twins[kin].astype(np.int64) * (len(self._shown.clusters) + 1) + self._labels[kin]
        return RowSet.of(kin[np.isin(kinds, kinds[rows.holds(kin)])])

    def labels(self, rows: RowSet, cluster: int) -> np.ndarray:
        """The labels once these rows are in that cluster."""
        labels = self._labels.copy()
        labels[rows.array] = cluster
        return labels

    def contradicted(self, rows: RowSet, labels: np.ndarray, both: bool = False) -> tuple[int, ...]:
        """The answers on these rows that the labels go against."""
        positions, a, b, same = self._firm()
        about = (np.logical_and if both else np.logical_or)(rows.holds(a), rows.holds(b))
        return tuple(np.unique(positions[about & ((labels[a] == labels[b]) != same)]).tolist())

    def tying(self, rows: RowSet, others: RowSet) -> tuple[int, ...]:
        """The "same" answers between two sets of rows."""
        positions, a, b, same = self._firm()
        across = (rows.holds(a) & others.holds(b)) | (rows.holds(b) & others.holds(a))
        return tuple(positions[across & (same == 1)].tolist())

    def _firm(self) -> np.ndarray:
        log = self._analysis.log
        answers = zip(log.answer_positions, log.evidence.answers, strict=True)
        firm = ((at, x.a, x.b, x.same) for at, x in answers if x.same is not None)
        return np.fromiter(firm, (np.intp, 4)).T
