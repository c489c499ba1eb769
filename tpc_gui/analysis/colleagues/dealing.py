"""Choosing the rows that colleagues are to judge, and the rows that show each group to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.members import Members, most_typical, spread
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import MOST_CHOICES, NONE_OF_THESE, Examples, Pick, asked_about
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.rowset import Row

MOST_PEOPLE = 20
MOST_ROWS = 1_000
MOST_GROUPS = 200
EXAMPLES, FIRM = 5, 2
FEWEST_SHARED = 10
GUIDED_STEPS = 400
"""Each of the method's picks rests on guesses at those before. Later rows are drawn at random."""


@dataclass(frozen=True)
class Option:
    id: int
    title: str
    examples: Examples


@dataclass(frozen=True)
class Item:
    row: Row
    likeliest: tuple[int, ...]
    """Positions among the options: those that the window would have shown, in its order."""


@dataclass(frozen=True)
class Batch:
    author: str
    options: tuple[Option, ...]
    items: tuple[Item, ...]

    def pick(self, item: Item, choice: int | None, author: str) -> Pick:
        """`choice` is a position among the options. No option is passed over but the likeliest."""
        chosen = () if choice is None or choice == NONE_OF_THESE else (choice,)
        order = list(dict.fromkeys(chain(item.likeliest, chosen, range(len(self.options)))))
        groups = tuple(self.options[at].examples for at in order)
        return Pick(
            item.row, groups, order.index(*chosen) if chosen else choice, "imported", author
        )


def overlap(people: int, size: int) -> int:
    """How many rows are in every batch: a fifth, but enough to show who is often wrong."""
    return min(max(size // 5, FEWEST_SHARED), size // 2) if people > 1 else 0


def deal(
    pipeline: Pipeline, analysis: Analysis, names: list[str], size: int, progress: Progress = silent
) -> list[Batch]:
    """A batch for each name. They are smaller than `size` if the rows run out."""
    if not (1 <= len(names) <= MOST_PEOPLE and 1 <= size <= MOST_ROWS):
        raise InputError(
            f"Batches go to 1 to {MOST_PEOPLE} people at a time, with 1 to {MOST_ROWS:,} rows each."
        )
    groups = pipeline.groups(analysis, progress)
    clusters = [at for at in groups.order if not groups.clusters[at].locked]
    if not 1 <= len(clusters) <= MOST_GROUPS:
        raise InputError(
            f"A batch lists from 1 to {MOST_GROUPS} groups that are not locked, and there are "
            f"{len(clusters):,}. {'Merge or lock some' if clusters else 'Unlock one'} first."
        )
    members = Members(pipeline.evidence(analysis, progress).answers, groups.clustering)
    options = tuple(_option(analysis, groups, members, cluster) for cluster in clusters)
    shared = overlap(len(names), size)
    wanted = shared + (size - shared) * len(names)
    rows = _rows(pipeline, analysis, groups, options, wanted, progress)
    if len(rows) < len(names):
        raise InputError("Too few rows are left to ask about. Export the clusters instead.")
    nearest = np.argsort(-groups.clustering.factor[np.ix_(rows, clusters)], axis=1, kind="stable")
    items = [
        Item(x, tuple(y[: MOST_CHOICES - 1])) for x, y in zip(rows, nearest.tolist(), strict=True)
    ]
    random = np.random.default_rng(analysis.settings.seed)
    items = [items[at] for at in random.permutation(len(items))]
    shared = round(shared * len(items) / wanted)
    # Those that all share come first, so that even half-filled batches can be compared.
    return [
        Batch(name, options, (*items[:shared], *items[shared + turn :: len(names)]))
        for turn, name in enumerate(names)
    ]


def _option(analysis: Analysis, groups: Groups, members: Members, cluster: int) -> Option:
    """A pick ties its row to the first example, or to the second if that has been moved."""
    group, clustering = groups.clusters[cluster], groups.clustering
    nobody, rows = np.zeros(len(clustering.labels), bool), members.firm(cluster, FIRM)
    if (kept := analysis.log.decisions.kept.get(group.id)) and kept.examples:
        typical = most_typical(clustering, np.array(kept.examples), FIRM).tolist()
        rows = list(dict.fromkeys([*kept.anchors, *typical]))[:FIRM]
    # The most typical rows are much alike, and the others show how far the group reaches.
    rows += spread(clustering, cluster, EXAMPLES)[1:].tolist()
    rows += members.representative(cluster, EXAMPLES, nobody)
    return Option(group.id, groups.names[cluster], tuple(dict.fromkeys(rows))[:EXAMPLES])


def _rows(
    pipeline: Pipeline,
    analysis: Analysis,
    groups: Groups,
    options: tuple[Option, ...],
    wanted: int,
    progress: Progress,
) -> list[int]:
    """Distinct rows that nobody has been asked about, the most instructive first."""
    twins, log = pipeline.features(analysis, progress).twins, analysis.log
    spoken = [row for reply in log.replies for row in asked_about(reply)]
    spoken += [row for option in options for row in option.examples]
    taken = np.zeros(len(twins), bool)
    taken[twins[spoken]] = taken[twins[log.decisions.placements.settled.array]] = True
    at_random = np.random.default_rng(analysis.settings.seed).permutation(len(twins))
    rows: list[int] = []
    for row in chain(_guided(pipeline, analysis, groups, progress), at_random):
        if not taken[twins[row]]:
            progress("Choosing the rows", len(rows) / wanted)
            taken[twins[row]] = True
            rows.append(int(row))
        if len(rows) == wanted:
            break
    return rows


def _guided(
    pipeline: Pipeline, analysis: Analysis, groups: Groups, progress: Progress
) -> Iterator[int]:
    """The rows of the method's next picks, with the present clusters standing in for the person."""
    method, evidence = pipeline.method(analysis, progress), pipeline.evidence(analysis, progress)
    labels = groups.clustering.labels
    for _ in range(0 if method.uniform else GUIDED_STEPS):
        if (choices := method.choices(evidence, progress)) is None:
            return
        yield choices.row
        fitting = (at for at, x in enumerate(choices.groups) if labels[x[0]] == labels[choices.row])
        evidence = evidence.answered(choices.picked(next(fitting, NONE_OF_THESE)))
