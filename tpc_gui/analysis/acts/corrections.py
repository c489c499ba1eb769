"""What a person does, as statements. Each function adds one act to the log.

`shown` is what the person was looking at, and groups are given by their ids. Where a function
takes `twins` (see `Features.twins`), identical rows of one group are corrected together.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from tpc_gui.analysis.acts.view import NEW, Chosen, View
from tpc_gui.analysis.document import statements as said
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet


def record(analysis: Analysis, answer: Answer) -> Analysis:
    """Add an answer, and retract its author's earlier ones on the same pair."""
    standing, pair = analysis.log.standing, answer.pair
    replies = zip(standing.positions, standing.replies, strict=True)
    earlier = ((at, x) for at, x in replies if x.author == answer.author)
    replaced = tuple(at for at, x in earlier if isinstance(x, Answer) and x.pair == pair)
    return analysis.saying(*([said.Retract(replaced)] if replaced else []), answer)


def flip(analysis: Analysis, positions: Iterable[int]) -> Analysis:
    """Answer the opposite. "Not sure" has none, and neither has a correction."""
    chosen = {at: analysis.log.statements[at] for at in sorted(positions)}
    firm = {at: x for at, x in chosen.items() if isinstance(x, Answer) and x.same is not None}
    opposites = [Answer(x.a, x.b, not x.same) for x in firm.values()]
    return analysis.saying(said.Retract(tuple(firm)), *opposites) if firm else analysis


def retract(analysis: Analysis, positions: Iterable[int]) -> Analysis:
    """A correction goes as a whole, though it took several statements."""
    log, chosen = analysis.log, set(positions)
    for act in set(map(log.act, chosen)):
        if any(isinstance(x, said.Correction) for x in log.statements[act.start : act.stop]):
            chosen.update(act)
    if any(isinstance(said.bare(log.statements[at]), said.Add) for at in chosen):
        raise InputError("Only Undo takes added rows out again. You can also set them aside.")
    counting = tuple(sorted(chosen - log.retracted))
    return analysis.saying(said.Retract(counting)) if counting else analysis


def clear_simulated(analysis: Analysis) -> Analysis:
    statements = enumerate(analysis.log.statements)
    return retract(analysis, (at for at, x in statements if x.origin == "simulated"))


def rename(analysis: Analysis, shown: Groups, id_: int, name: str) -> Analysis:
    """A blank name gives the group back its number."""
    view = View(analysis, shown)
    name = view.free_name(name, id_)
    if name == view.group(id_).name:
        return analysis
    return view.saying(said.Rename(view.seen(id_), name))


def recolour(analysis: Analysis, shown: Groups, id_: int, colour: str) -> Analysis:
    view = View(analysis, shown)
    return view.saying(said.Recolour(view.seen(id_), colour))


def lock(analysis: Analysis, shown: Groups, ids: Sequence[int]) -> Analysis:
    view = View(analysis, shown)
    wanted = (id_ for id_ in ids if not view.group(id_).locked)
    return view.saying(*(said.Lock(view.seen(id_), view.rows([id_])) for id_ in wanted))


def unlock(analysis: Analysis, shown: Groups, ids: Sequence[int]) -> Analysis:
    view = View(analysis, shown)
    return view.saying(*(said.Unlock(view.seen(id_)) for id_ in ids if view.group(id_).locked))


def merge(analysis: Analysis, shown: Groups, ids: Sequence[int]) -> Analysis:
    """The first group takes in the others. The union is locked if any of them was."""
    view, ids = View(analysis, shown), list(dict.fromkeys(ids))
    if len(ids) < 2:
        return analysis
    first, *others = map(view.seen, ids)
    union, kept = view.rows(ids), analysis.log.decisions.kept
    barred = RowSet.of(row for id_ in ids if id_ in kept for row in kept[id_].barred.array)
    # Every "different" within the union goes, also one inside a single group that was overruled.
    supersedes = view.contradicted(union, view.labels(union, NEW), both=True)
    merged = said.Merge(first, tuple(others), barred - (barred - union), supersedes=supersedes)
    locked = any(view.group(id_).locked for id_ in ids)
    return view.saying(merged, *([said.Lock(first, union)] if locked else []))


def move(
    analysis: Analysis,
    shown: Groups,
    chosen: Chosen,
    target: int | str,
    twins: np.ndarray | None = None,
) -> Analysis:
    """Put rows in the group with this id, or in a new group with this name, which may be blank."""
    view = View(analysis, shown)
    rows = view.with_twins(chosen, twins)
    founding, group, cluster = view.destination(target)
    supersedes = view.contradicted(rows, view.labels(rows, cluster))
    left = tuple(seen for seen in view.left_by(rows) if seen.id != group.id)
    return view.saying(*founding, said.Place(group, rows, left, supersedes=supersedes))


def remove(
    analysis: Analysis, shown: Groups, chosen: Chosen, twins: np.ndarray | None = None
) -> Analysis:
    """Take rows out of their groups. Each goes to the likeliest of the others."""
    view = View(analysis, shown)
    rows, excluded = view.with_twins(chosen, twins), []
    for seen in view.left_by(rows):
        if not seen.members:
            raise InputError(
                f"That would remove every row of {view.group(seen.id).title}. "
                "Merge it with another group, move its rows there, or set them aside."
            )
        own = rows - (rows - view.rows([seen.id]))
        supersedes = view.tying(own, view.rows([seen.id]) - own)
        excluded.append(said.Exclude(seen, own, supersedes=supersedes))
    if not excluded:
        raise InputError("These rows are set aside, so they are in no group already.")
    return view.saying(*excluded)


def set_aside(
    analysis: Analysis, shown: Groups, chosen: Chosen, twins: np.ndarray | None = None
) -> Analysis:
    view = View(analysis, shown)
    rows = view.with_twins(chosen, twins) - analysis.log.decisions.aside
    if not rows:
        raise InputError("These rows are set aside already.")
    if len(rows) + shown.aside >= analysis.dataset.n:
        raise InputError("That would set every row aside. Leave some to be grouped.")
    # A row's "same" answers stay, since they tie other rows to each other.
    supersedes = view.contradicted(rows, np.zeros(analysis.dataset.n, int))
    return view.saying(said.SetAside(rows, view.left_by(rows), supersedes=supersedes))
