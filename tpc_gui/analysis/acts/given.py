"""What a person knows in advance, as statements: tags on rows, and the names of groups.

Each function adds one act, or none if the log has it all already. It needs no clusters: a name
that a group bears means that group, and any other founds one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from unicodedata import normalize

import numpy as np

from tpc_gui.analysis.document.decisions import Decisions
from tpc_gui.analysis.document.groups import SET_ASIDE
from tpc_gui.analysis.document.statements import Found, Place, Seen
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.inference.numbers import is_mark
from tpc_gui.data.kinds.registry import blanks
from tpc_gui.data.wording import quote

MOST_GROUPS = 1_000

Tags = Mapping[int, str]
"""The name for each tagged row."""


def name_key(name: str) -> str:
    """Equal for two ways of typing one name."""
    return normalize("NFC", _tidied(name)).casefold()


def distinct_names(names: Iterable[str]) -> list[str]:
    """Each as it was first typed, without blanks and repeats."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(name_key(name), _tidied(name))
    return [name for name in spellings.values() if name]


def named_groups(decisions: Decisions) -> dict[str, int]:
    """The id of each group that has a name, by the name's key."""
    names = ((decisions.identities[id_].name, id_) for id_ in decisions.kept)
    return {name_key(name): id_ for name, id_ in names if name}


def require_few(names: int, source: str) -> None:
    if names > MOST_GROUPS:
        raise InputError(
            f"{source} has {names:,} different names, and at most {MOST_GROUPS:,} groups can be "
            "given. Check that these are the names of groups, and not of single rows."
        )


def tag(analysis: Analysis, tags: Tags, source: str) -> Analysis:
    """A tag outweighs whatever was said of its row before, as a move by hand does."""
    names = distinct_names(tags.values())
    require_few(len(names), quote(source))
    keys, rows = {name: name_key(name) for name in set(tags.values())}, defaultdict(list)
    for row, name in tags.items():
        rows[keys[name]].append(row)
    kept = analysis.log.decisions.kept
    founded, placed = [], []
    for name, id_ in _ids(analysis, names).items():
        new = RowSet.of(rows[name_key(name)])
        if id_ in kept:
            new -= kept[id_].placed
        else:
            founded.append(Found(Seen(id_), name, origin="imported"))
        if new:
            placed.append(Place(Seen(id_), new, source=source, origin="imported"))
    return _saying(analysis, [*founded, *placed])


def filled_rows(column: Column) -> np.ndarray:
    if column.levels is not None:
        return np.flatnonzero(~blanks(column))
    # Among numbers a word counts as missing, but it is as good a name as they are.
    return np.flatnonzero(~is_mark(column.typed(0, len(column.values))))


def column_tags(dataset: Dataset, name: str) -> Tags:
    column, subject = dataset.column(name), f"The column {quote(name)} of {dataset.name}"
    if column.role == "id":
        raise InputError(f"{subject} names the rows. Choose one that names their groups.")
    if not len(rows := filled_rows(column)):
        raise InputError(f"{subject} is empty. Choose one that names the groups of some rows.")
    return dict(zip(rows.tolist(), column.cells(rows), strict=True))


def tag_from_column(analysis: Analysis, name: str, tags: Tags) -> Analysis:
    """The column is then ignored: as a feature or as the true class it would flatter the result."""
    if analysis.dataset.column(name).role != "ignored":
        analysis = replace(analysis, dataset=analysis.dataset.with_role(name, "ignored"))
    return tag(analysis, tags, name)


def add_names(analysis: Analysis, anchors: Mapping[str, tuple[int, ...]]) -> Analysis:
    """Each name comes with the rows that it suggests, if any. A group that has rows takes none."""
    decisions, founded = analysis.log.decisions, []
    for name, id_ in _ids(analysis, anchors).items():
        seen = Seen(id_, anchors[name])
        if id_ not in decisions.kept:
            founded.append(Found(seen, name, origin="imported"))
        elif seen.members and not decisions.kept[id_].rows:
            founded.append(Found(seen, decisions.identities[id_].name, origin="imported"))
    return _saying(analysis, founded)


def _tidied(name: str) -> str:
    return " ".join(name.split())


def _ids(analysis: Analysis, names: Collection[str]) -> dict[str, int]:
    if name_key(SET_ASIDE) in map(name_key, names):
        raise InputError(
            f"No group can be called {quote(SET_ASIDE)}, which marks the rows that are in none. "
            "Use another name, or leave those rows untagged."
        )
    decisions = analysis.log.decisions
    known = named_groups(decisions)
    fresh = count(max([analysis.roster.last_id, *decisions.identities]) + 1)
    return {name: known.get(name_key(name)) or next(fresh) for name in names}


def _saying(analysis: Analysis, statements: Sequence[Found | Place]) -> Analysis:
    if not statements:
        return analysis
    # Clusters from before this act may yet be shown, and must not be given the new ids.
    last_id = max(analysis.roster.last_id, *(x.group.id for x in statements))
    return replace(analysis, roster=replace(analysis.roster, last_id=last_id)).saying(*statements)
