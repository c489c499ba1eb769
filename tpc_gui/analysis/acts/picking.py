"""Replies to a pick that also speak of a group."""

from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.view import View
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Pick
from tpc_gui.core.rowset import RowSet


def named(analysis: Analysis, shown: Groups, choices: Choices, target: int | str) -> Analysis:
    """The row is in the group with this id, or in a new one with this name.

    That says nothing against the groups shown: one of them may be the same group, as yet unnamed.
    If the question was about the row's whole group, all of that joins the other.
    """
    own, reply = int(shown.by_row()[choices.row]), Pick(choices.row, (), NONE_OF_THESE)
    if choices.peers and isinstance(target, int) and own not in (target, NO_GROUP):
        return _merged(analysis, shown, [target, own], reply)
    view, rows = View(analysis, shown), RowSet.of([choices.row, *choices.peers])
    founding, group, cluster = view.destination(target)
    supersedes = view.contradicted(rows, view.labels(rows, cluster)) if not founding else ()
    place = said.Place(group, rows, supersedes=supersedes)
    return view.saying(*founding, place, reply)


def may_merge(analysis: Analysis, pick: Pick) -> bool:
    """Whether a pick for the row's whole group could join two kept groups."""
    return len(analysis.log.decisions.kept) > 1 and any(answer.same for answer in pick.firm())


def compared(analysis: Analysis, shown: Groups, pick: Pick) -> Analysis:
    """A pick for the row's whole group. Two kept groups take a merge, which no method may make."""
    ids = shown.by_row()
    for answer in pick.firm():
        groups = [shown.get(ids[row]) for row in (answer.b, answer.a)]
        kept = list(dict.fromkeys(group.id for group in groups if group and group.kept))
        if answer.same and len(kept) == 2:
            return _merged(analysis, shown, kept, pick)
    return analysis.answered(pick)


def _merged(analysis: Analysis, shown: Groups, ids: list[int], reply: Pick) -> Analysis:
    """The merge and the reply, as one act."""
    merge = corrections.merge(analysis, shown, ids).log.statements[len(analysis.log.statements) :]
    return View(analysis, shown).saying(*merge, reply)
