"""Another copy's names, merges and moves, made again on the groups here.

Ids given after the copies parted mean nothing here, so groups are matched by name or by their rows.
A correction cannot be weighed, so it is taken only where nobody here has decided otherwise since.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.given import name_key
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.log import Log
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.acts import divide
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import NO_GROUP, KeptGroup
from tpc_gui.core.picks import Pick, is_firm
from tpc_gui.core.progress import Progress
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.wording import count, listing, quote

NOT_TAKEN = {
    said.Lock: "locks",
    said.Unlock: "locks",
    said.Recolour: "colours",
    said.Pin: "pinned examples",
    said.Regroup: "moves of groups from one level to the other",
    said.Add: "added files",
}


class Adoption:
    def __init__(
        self,
        pipeline: Pipeline,
        analysis: Analysis,
        ours: Log,
        theirs: Log,
        shared: int,
        name: str,
        progress: Progress,
    ) -> None:
        """The two logs start with `shared` statements alike."""
        self.analysis, self.taken, self.left = analysis, Counter[str](), list[str]()
        self._pipeline, self._name, self._progress = pipeline, name, progress
        self._base, self._theirs = theirs.until(shared).decisions, theirs.decisions
        later = enumerate(theirs.statements[shared:], shared)
        self._said = [x for at, x in later if at not in theirs.retracted]
        # To take back what an earlier merge brought is to decide against it.
        decided = [
            x
            for at, x in enumerate(ours.statements[shared:], shared)
            if (at in ours.retracted) == (x.author == name) and not isinstance(x, said.Within)
        ]
        made = [x for x in decided if isinstance(x, said.Correction)]
        self._our_groups = {seen.id for x in made for seen in said.spoken_of(x)}
        self._refused_names = {
            x.name for x in made if isinstance(x, said.Rename) and x.author == name
        }
        picked = RowSet.of(
            x.row for x in decided if isinstance(x, Pick) and not x.author and is_firm(x)
        )
        self._our_rows = reduce(or_, (getattr(x, "rows", RowSet()) for x in made), picked)
        for group in analysis.log.decisions.kept.values():
            self._our_rows |= group.locked or RowSet()

    def run(self) -> dict[int, int]:
        """Returns the id here of each of their groups in which they worked on subgroups."""
        for merge in (x for x in self._said if isinstance(x, said.Merge)):
            self._merge(merge)
        ids = self._matched()
        for group in self._theirs.kept.values():
            if id_ := self._place(group, ids.get(group.id)):
                ids[group.id] = id_
                self._rename(group.id, id_)
                self._remove(group, id_)
        aside = self._theirs.aside - self._base.aside - self._decisions.aside
        if aside := self._free(aside, "set aside"):
            self._make("setting aside", corrections.set_aside, aside.array)
        if others := dict.fromkeys(NOT_TAKEN[type(x)] for x in self._said if type(x) in NOT_TAKEN):
            self.left.append(f"What a merge never takes: their {', '.join(others)}.")
        return self._divided(ids)

    @property
    def _groups(self) -> Groups:
        return self._pipeline.groups(self.analysis, self._progress)

    @property
    def _decisions(self) -> Decisions:
        return self.analysis.log.decisions

    def _make(self, sort: str, act: Callable[..., Analysis], *arguments: object) -> bool:
        """One of the acts of a person, in the colleague's name."""
        log = self.analysis.log
        try:
            after = act(self.analysis, self._groups, *arguments)
        except InputError as error:
            self.left.append(f"One {sort}, since it cannot be made here: {error}")
            return False
        new = after.log.statements[len(log.statements) :]
        made = [replace(x, author=self._name) for x in new if isinstance(x, said.Correction)]
        self.analysis = replace(after, log=log.added(*made))
        self.taken[sort if sort in ("name", "merge", "move") else "other correction"] += bool(made)
        return True

    def _find(self, id_: int, members: Sequence[int]) -> int | None:
        """The group here that was theirs too when the copies parted, or has most of its rows."""
        groups = self._groups
        heir = self._decisions.merged.get(id_, id_)
        if id_ in self._base.identities and groups.get(heir):
            return heir
        homes = Counter(groups.by_row()[list(members)].tolist())
        most = (id_ for id_, rows in homes.items() if 2 * rows > len(members) and id_ != NO_GROUP)
        return next(most, None)

    def _matched(self) -> dict[int, int]:
        """One to one: by their shared past, then by name, then by the rows that stand for them."""
        named = {name_key(group.name): group.id for group in self._groups.listed if group.name}
        founded = (x for x in self.analysis.log.statements if isinstance(x, said.Found))
        brought = {x.group.id for x in founded if x.author == self._name}
        ids: dict[int, int] = {}
        rules: tuple[Callable[[KeptGroup], int | None], ...] = (
            lambda x: self._find(x.id, ()),
            lambda x: named.get(name_key(self._theirs.identities[x.id].name)),
            lambda x: self._find(x.id, x.anchors),
            # A group of nothing but moved rows is here only if an earlier merge brought it.
            lambda x: (
                id_ if (id_ := self._find(x.id, x.placed.array.tolist())) in brought else None
            ),
        )
        for rule in rules:
            for group in self._theirs.kept.values():
                if group.id not in ids and (id_ := rule(group)) and id_ not in ids.values():
                    ids[group.id] = id_
        return ids

    def _merge(self, merge: said.Merge) -> None:
        found = (self._find(seen.id, seen.members) for seen in said.spoken_of(merge))
        ids = [id_ for id_ in dict.fromkeys(found) if id_]
        groups = [group for id_ in ids if (group := self._groups.get(id_))]
        if len(ids) < 2:
            return
        if self._our_groups.isdisjoint(ids) and not any(group.locked for group in groups):
            self._make("merge", corrections.merge, ids)
        else:
            titles = listing([group.title for group in groups])
            self.left.append(f"The merge of {titles}, since you have worked on them here.")

    def _place(self, group: KeptGroup, id_: int | None) -> int | None:
        """Returns the group's id here, which is new if its rows have founded it."""
        name, rows = self._theirs.identities[group.id].name, group.placed
        for kept in self._base.kept.values():
            if self._theirs.merged.get(kept.id, kept.id) == group.id:
                rows -= kept.placed
        if id_ and id_ in self._decisions.kept:
            rows -= self._decisions.kept[id_].placed
        rows = self._free(rows, f"moved to {quote(name) if name else 'a group'}")
        if id_ and (target := self._groups.get(id_)) and target.locked and rows:
            self.left.append(
                f"The move of {count(len(rows), 'row')} to {quote(target.title)}, which is locked."
            )
        elif rows and self._make("move", corrections.move, rows.array, id_ or name):
            return int(self._groups.by_row()[rows.array[0]])
        elif name and not id_:
            self.left.append(
                f"The group {quote(name)}, whose rows are not a group of their own here."
            )
        return id_

    def _rename(self, their_id: int, id_: int) -> None:
        name, group = self._theirs.identities[their_id].name, self._groups.get(id_)
        before = self._base.identities[their_id].name if their_id in self._base.identities else ""
        if group is None or name_key(name) in ("", name_key(before), name_key(group.name)):
            return
        if group.name == before and name not in self._refused_names:
            self._make("name", corrections.rename, id_, name)
        else:
            self.left.append(f"The name {quote(name)}, for what is {quote(group.title)} here.")

    def _remove(self, group: KeptGroup, id_: int) -> None:
        removals = (x for x in self._said if isinstance(x, said.Exclude))
        rows = reduce(
            or_, (x.rows for x in removals if self._theirs.heir(x.group) == group.id), RowSet()
        )
        rows -= rows - group.barred
        inside = rows.array[self._groups.by_row()[rows.array] == id_]
        if rows := self._free(RowSet.of(inside), "removed"):
            self._make("removal", corrections.remove, rows.array)

    def _free(self, rows: RowSet, done: str) -> RowSet:
        free = rows - self._our_rows
        if lost := len(rows) - len(free):
            self.left.append(
                f"{count(lost, 'row')} that they {done}, and you have decided on here."
            )
        return free

    def _divided(self, ids: dict[int, int]) -> dict[int, int]:
        inner = (x.group for x in self._said if isinstance(x, said.Within))
        busy, divided = Counter(self._theirs.merged.get(id_, id_) for id_ in inner), {}
        for their_id, statements in busy.items():
            id_ = ids.get(their_id)
            undone = their_id in self._base.divided and id_ not in self._decisions.divided
            if id_ and not undone and self._make("division", divide, id_):
                divided[their_id] = id_
            else:
                self.left.append(
                    f"{count(statements, 'statement')} on subgroups that are not here."
                )
        return divided
