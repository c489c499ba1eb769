"""The clusters as the groups that a person knows: each with its id, number, name and colour."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from tpc_gui.analysis.document.decisions import Decisions, Identity
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Seen
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.evidence import NO_GROUP
from tpc_gui.data.wording import quote
from tpc_gui.palette import NEUTRAL, colours

WITNESSES = 12
DRAWN_ROWS = 5_000
SET_ASIDE = "Set aside"
NUMBERED = re.compile(r"(?:group )?([1-9][0-9]{0,8})", re.IGNORECASE)


@dataclass(frozen=True)
class Group:
    id: int
    number: int
    colour: str
    size: int
    name: str = ""
    kept: bool = False
    locked: bool = False
    divided: bool = False

    @property
    def title(self) -> str:
        return self.name or f"Group {self.number}"


@dataclass(frozen=True, eq=False)
class Groups:
    clustering: Clustering
    clusters: tuple[Group, ...]
    """The group that each cluster is."""
    empty: tuple[Group, ...]
    """Groups that have a name but no rows."""
    roster: Roster
    """These groups, for their successors to be known by."""

    @cached_property
    def listed(self) -> tuple[Group, ...]:
        """All of them, by number."""
        return tuple(sorted(self.clusters + self.empty, key=lambda group: group.number))

    @cached_property
    def order(self) -> list[int]:
        """The clusters, by number."""
        return sorted(range(len(self.clusters)), key=lambda cluster: self.clusters[cluster].number)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each cluster's name, or "Group 3". No two are alike."""
        return _distinct(self.clusters, "Group ")

    @cached_property
    def export_names(self) -> tuple[str, ...]:
        """Each cluster's name, or "3". No two are alike."""
        return _distinct(self.clusters, "")

    @property
    def factor(self) -> np.ndarray:
        """F, with its columns by number."""
        factor = self.clustering.factor
        return factor if self.order == sorted(self.order) else factor[:, self.order]

    @property
    def colours(self) -> list[str]:
        return [group.colour for group in self.clusters]

    @property
    def aside(self) -> int:
        """The number of rows that are set aside."""
        return len(self.clustering.labels) - int(self.clustering.sizes.sum())

    def name_of(self, label: int) -> str:
        return SET_ASIDE if label == ASIDE else self.names[label]

    def colour_of(self, label: int) -> str:
        return NEUTRAL if label == ASIDE else self.clusters[label].colour

    def get(self, id_: int) -> Group | None:
        return next((group for group in self.listed if group.id == id_), None)

    def cluster(self, id_: int) -> int | None:
        """None for a group with no rows."""
        return next((at for at, group in enumerate(self.clusters) if group.id == id_), None)

    def mask(self, ids: Sequence[int]) -> np.ndarray:
        """The rows of these groups. `NO_GROUP` stands for those set aside."""
        chosen = np.isin([*(group.id for group in self.clusters), NO_GROUP], ids)
        return chosen[self.clustering.labels]

    def by_row(self) -> np.ndarray:
        """The id of each row's group, or `NO_GROUP` if it is set aside."""
        return np.array([*(group.id for group in self.clusters), NO_GROUP])[self.clustering.labels]


def name_problem(name: str, others: Iterable[Group]) -> str | None:
    """Why a group cannot have this name beside the others."""
    taken = {title.casefold() for x in others for title in (x.title, x.name or str(x.number))}
    if " ".join(name.split()).casefold() in {*taken, SET_ASIDE.casefold()}:
        return f"{quote(name.strip())} is taken. Choose another name, or merge the two groups."
    return None


def numbers_in(names: Iterable[str]) -> set[int]:
    """The numbers under which an unnamed group would be taken for one of these."""
    return {int(match[1]) for name in names if (match := NUMBERED.fullmatch(name))}


def identify(clustering: Clustering, decisions: Decisions, roster: Roster) -> Groups:
    """A kept group is known by its id. A tentative one continues the one that it overlaps most.

    Until the first correction the groups are numbered in order, as they are without a roster, so
    that the exported answers alone give the same numbers again.
    """
    shown = {seen.id: seen for seen in roster.groups}
    heirs = _heirs(clustering, [x for x in roster.groups if x.id not in decisions.identities])
    fresh = count(max([roster.last_id, *decisions.identities]) + 1)
    ids = [int(id_) or heirs.get(at) or next(fresh) for at, id_ in enumerate(clustering.ids)]
    ids += [id_ for id_ in decisions.kept if id_ not in ids and decisions.identities[id_].name]

    known = {id_: shown.get(id_, Seen(id_)) for id_ in ids}
    known |= {id_: x.seen for id_, x in decisions.identities.items() if x.seen.number}
    numbers = {id_: at + 1 for at, id_ in enumerate(ids)}
    if decisions.identities or decisions.aside:
        numbers = _numbers(ids, known, decisions)
    taken = {known[id_].colour for id_ in ids} | {x.colour for x in decisions.identities.values()}
    spare = colours(besides=taken)

    groups, entries = list[Group](), list[Seen]()
    for id_, members in zip(ids, _witnesses(clustering), strict=False):
        seen = replace(known[id_], number=numbers[id_], colour=known[id_].colour or next(spare))
        size = int(clustering.sizes[len(groups)]) if members else 0
        entries.append(replace(seen, members=members, size=size))
        groups.append(_group(entries[-1], decisions))
    roster = Roster(last_id=max([roster.last_id, *decisions.identities])).including(entries)
    present = clustering.count
    return Groups(clustering, tuple(groups[:present]), tuple(groups[present:]), roster)


def _group(seen: Seen, decisions: Decisions) -> Group:
    identity, kept = decisions.identities.get(seen.id, Identity(seen)), decisions.kept.get(seen.id)
    assert seen.number and seen.colour
    return Group(
        seen.id,
        seen.number,
        identity.colour or seen.colour,
        seen.size,
        identity.name,
        kept=kept is not None,
        locked=kept is not None and kept.locked is not None,
        divided=seen.id in decisions.divided,
    )


def _heirs(clustering: Clustering, earlier: list[Seen]) -> dict[int, int]:
    """For each tentative cluster that continues an earlier group, the id of that group."""
    shared = np.zeros((len(earlier), clustering.count + 1))  # The last is for rows set aside.
    for at, seen in enumerate(earlier):
        labels = clustering.labels[list(seen.members)]
        np.add.at(shared[at], labels, seen.size / max(len(labels), 1))
    tentative = np.flatnonzero(clustering.ids == NO_GROUP)
    pairs = zip(*linear_sum_assignment(shared[:, tentative], maximize=True), strict=True)
    return {int(tentative[b]): earlier[a].id for a, b in pairs if shared[a, tentative[b]] > 0}


def _numbers(ids: list[int], known: dict[int, Seen], decisions: Decisions) -> dict[int, int]:
    """Each keeps its number, kept groups first. A new one takes the lowest that is free.

    Classes are often tagged by number, so an unnamed group passes over any that is a name.
    """
    numbers: dict[int, int] = {}
    for id_ in dict.fromkeys([*decisions.identities, *ids]):
        if id_ in known and (number := known[id_].number) and number not in numbers.values():
            numbers[id_] = number
    names = {id_: x.name for id_, x in decisions.identities.items() if x.name and id_ in ids}
    used, spelt = set(numbers.values()), numbers_in(names.values())
    for id_ in ids:
        if id_ not in numbers:
            taken = used if id_ in names else used | spelt
            numbers[id_] = next(number for number in count(1) if number not in taken)
            used.add(numbers[id_])
    return {id_: numbers[id_] for id_ in ids}


def _witnesses(clustering: Clustering) -> Iterator[tuple[int, ...]]:
    """A few rows of each cluster, from one fixed draw so that they seldom change. Then none."""
    labels = clustering.labels
    drawn = np.random.default_rng(0).choice(len(labels), min(len(labels), DRAWN_ROWS), False)
    for cluster in range(clustering.count):
        rows = drawn[labels[drawn] == cluster]
        yield tuple((rows if len(rows) else np.flatnonzero(labels == cluster))[:WITNESSES].tolist())
    while True:
        yield ()


def _distinct(groups: tuple[Group, ...], prefix: str) -> tuple[str, ...]:
    names = [group.name or f"{prefix}{group.number}" for group in groups]
    taken: set[str] = set()
    # Given names go first, so that it is a number that gives way.
    for at in sorted(range(len(groups)), key=lambda at: (not groups[at].name, groups[at].id)):
        wanted, copy = names[at], 1
        while names[at] in taken:
            copy += 1
            names[at] = f"{wanted} ({copy})"
        taken.add(names[at])
    return tuple(names)
