"""Changing the shape of the tree. Each function adds one act, and moves no row unasked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.view import NEW, Chosen, View
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.forms import renumbered
from tpc_gui.analysis.document.groups import Groups, name_problem
from tpc_gui.analysis.document.members import Members, spread
from tpc_gui.analysis.document.statements import Correction, Seen, Share, Statement, Within
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.inside import part_of, positions_within, with_part
from tpc_gui.analysis.subgroups.tree import Division, Tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet

ANCHORS = 24
"""More than for other corrections, since no answer on its new level speaks of the group yet."""
REST = "Other"


def divide(analysis: Analysis, shown: Groups, id_: int) -> Analysis:
    view = View(analysis, shown)
    group = view.group(id_)
    if analysis.dataset.excerpt:
        raise InputError("There are only two levels. Promote this subgroup, and then split it.")
    if group.size < 2:
        raise InputError(f"{group.title} has too few rows to be divided. Put more rows in it.")
    return analysis if group.divided else view.saying(said.Divide(view.seen(id_)))


def undivide(analysis: Analysis, shown: Groups, id_: int) -> Analysis:
    """All that was said inside is taken back."""
    view, log = View(analysis, shown), analysis.log
    inside = (at for at in positions_within(log, id_) if isinstance(log.statements[at], Within))
    counting = tuple(at for at in inside if at not in log.taken_back)
    retraction = [said.Retract(counting)] if counting else []
    after = view.saying(*retraction, said.Divide(view.seen(id_), divided=False))
    return replace(after, parts=tuple(part for part in after.parts if part.id != id_))


def put_under(analysis: Analysis, shown: Tree, id_: int, parent_id: int) -> Analysis:
    """The group becomes a subgroup of another. If that had none, its own rows become one too."""
    view = View(analysis, shown.groups)
    child, parent = view.group(id_), view.group(parent_id)
    if child.divided:
        raise InputError(
            f"{child.title} has subgroups, and there are only two levels. Merge it with "
            f"{parent.title} to bring them along."
        )
    division = shown.under(parent_id)
    siblings = division.groups.listed if division else ()
    if child.name and (problem := name_problem(child.name, siblings)):
        raise InputError(f"Under {parent.title}, {problem}")
    part = part_of(analysis, parent_id)
    roster = division.analysis.roster if division else part.roster
    shares = shares_of(division) if division else []
    newcomers = [(child, child.name)]
    if parent.size and not division:
        newcomers.insert(0, (parent, "" if child.name.casefold() == REST.casefold() else REST))
    founded, last_number = list[Correction](), max((x.number for x in siblings), default=0)
    for count, (group, name) in enumerate(newcomers, 1):
        colour = None if any(x.colour == group.colour for x in siblings) else group.colour
        seen = Seen(roster.last_id + count, number=last_number + count, colour=colour)
        founded.append(said.Found(seen, name))
        anchors = _anchors(analysis, shown.groups, group.id)
        shares.append(Share(replace(seen, members=anchors), view.rows([group.id])))
    inner = (Within(parent_id, x) for x in (*founded, said.Regroup(tuple(shares))))
    merge = _added(analysis, corrections.merge(analysis, shown.groups, [parent_id, id_]))
    unnamed = [said.Rename(view.seen(parent_id), "")] if child.name and not parent.name else []
    after = view.saying(*inner, said.Divide(view.seen(parent_id)), *merge, *unnamed)
    return _reshaped(after, parent_id, division, roster.last_id + len(newcomers))


def promote(analysis: Analysis, shown: Tree, id_: int) -> Analysis:
    """The subgroup leaves its parent, and becomes a group like any other."""
    division, view = _division_of(shown, id_), View(analysis, shown.groups)
    inner, parent = View(division.analysis, division.groups), division.parent
    child, rows = inner.group(id_), RowSet.of(division.rows[inner.rows([id_]).array])
    if len(rows) in (0, parent.size):
        some = "all the rows" if rows else "none of the rows"
        raise InputError(f"{child.title} has {some} of {parent.title}, so nothing would change.")

    def anchors(ids: list[int]) -> tuple[int, ...]:
        each = (_anchors(division.analysis, division.groups, x) for x in ids)
        return tuple(division.rows[[row for some in each for row in some]].tolist())

    founding, seen, _ = view.destination(child.name)
    staying = [x.id for x in division.groups.clusters if x.id != id_]
    shares = (
        Share(replace(seen, members=anchors([id_])), rows),
        Share(
            replace(view.seen(parent.id), members=anchors(staying)), view.rows([parent.id]) - rows
        ),
    )
    supersedes = view.contradicted(rows, view.labels(rows, NEW))
    rest = said.Regroup(tuple(x for x in shares_of(division) if x.group.id != id_))
    # Without its name, a group that has no rows is no longer listed.
    unnamed: list[Correction] = [said.Rename(Seen(id_), "")] if child.name else []
    inside = (Within(parent.id, x) for x in (*unnamed, rest))
    after = view.saying(*inside, *founding, said.Regroup(shares, supersedes=supersedes))
    return _reshaped(after, parent.id, division)


def move(
    analysis: Analysis, shown: Tree, chosen: Chosen, target: int, twins: np.ndarray | None = None
) -> Analysis:
    """Put rows in a subgroup. Those from other groups join its parent."""
    division, view = _division_of(shown, target), View(analysis, shown.groups)
    parent, rows = division.parent.id, view.with_twins(chosen, twins)
    outsiders, row_of = rows - view.rows([parent]), np.searchsorted(division.rows, rows.array)
    if not outsiders:
        moved = corrections.move(division.analysis, division.groups, row_of, target)
        return division.inside.into(analysis, moved)
    seen = renumbered(View(division.analysis, division.groups).seen(target), division.rows)
    inner: list[Correction] = [said.Regroup(tuple(shares_of(division))), said.Place(seen, rows)]
    joining = _added(analysis, corrections.move(analysis, shown.groups, outsiders.array, parent))
    return _reshaped(view.saying(*joining, *(Within(parent, x) for x in inner)), parent, division)


def among_siblings(
    analysis: Analysis, shown: Tree, id_: int, change: Callable[[Analysis, Groups], Analysis]
) -> Analysis:
    """Any correction, made inside the parent of this subgroup."""
    division = _division_of(shown, id_)
    changed = change(division.analysis, division.groups)
    return analysis if changed is division.analysis else division.inside.into(analysis, changed)


def shares_of(division: Division) -> list[Share]:
    """The subgroups as they stand, in the rows of the whole data."""
    labels = division.groups.clustering.labels
    return [
        Share(Seen(group.id), RowSet.of(division.rows[labels == cluster]))
        for cluster, group in enumerate(division.groups.clusters)
    ]


def _anchors(analysis: Analysis, groups: Groups, id_: int) -> tuple[int, ...]:
    if (cluster := groups.cluster(id_)) is None:
        return ()
    answered = Members(analysis.log.evidence.answers, groups.clustering).answered(cluster)
    typical = spread(groups.clustering, cluster, ANCHORS // 2).tolist()
    return tuple(dict.fromkeys([*answered[: ANCHORS // 2], *typical]))


def _added(before: Analysis, after: Analysis) -> tuple[Statement, ...]:
    return after.log.statements[len(before.log.statements) :]


def _division_of(shown: Tree, id_: int) -> Division:
    if (division := shown.holding(id_)) is None:
        raise InputError("That subgroup is no longer there. Choose one from the list again.")
    return division


def _reshaped(whole: Analysis, id_: int, division: Division | None, last_id: int = 0) -> Analysis:
    """The subgroups keep their colours, and a number of them that was fixed no longer is."""
    part = part_of(whole, id_)
    roster = renumbered(division.analysis.roster, division.rows) if division else part.roster
    roster = replace(roster, last_id=max(roster.last_id, last_id))
    settings = replace(part.settings, clusters=None)
    return with_part(whole, replace(part, settings=settings, roster=roster))
