"""For each cluster: its size, typical and doubtful members, what sets it apart, and a name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.document.members import most_doubtful, most_typical
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.suggestions import Name, Suggestions, suggest
from tpc_gui.analysis.presentation.traits import find_traits, sample_of
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.kinds.traits import DESCRIBING, Term

MEMBERS = 8
CONFIDENT = 0.9
SAMPLED_ROWS = 20_000
LEAST_SAMPLED = 50
PORTRAYED_ROWS = 500


@dataclass(frozen=True, eq=False)
class Description:
    size: int
    typical: np.ndarray
    doubtful: np.ndarray
    """The least confident rows; none if the whole cluster is confident."""
    traits: tuple[str, ...]
    """In plain words, the most telling first. Each compares the cluster with all other rows."""
    terms: tuple[Term, ...]
    suggestion: str
    """A name such as "atm, cash", unlike the other clusters'. Empty if nothing is telling."""
    portrait: Any = None
    """The group as a whole, if its kind of item can be drawn so."""


@dataclass(frozen=True)
class Suggested(Key[dict[int, Name]]):
    """The names last suggested, by group id."""

    names: tuple[tuple[int, Name], ...]


def describe(
    dataset: Dataset, clustering: Clustering, progress: Progress = silent
) -> tuple[Description, ...]:
    progress(DESCRIBING, 0.0)
    sizes = clustering.sizes
    labels = clustering.labels.astype(np.min_scalar_type(-len(sizes)))  # Small ones sort quickly.
    grouped = np.argsort(labels, kind="stable")[-sizes.sum() :]  # Less those set aside.
    clusters = np.split(grouped, np.cumsum(sizes)[:-1])
    # In proportion to each cluster's size, but enough from the small ones.
    sample = sample_of(clusters, np.maximum(LEAST_SAMPLED, sizes * SAMPLED_ROWS // dataset.n))
    traits = find_traits(dataset, sample, progress)
    names = suggest([found.terms for found in traits])
    descriptions = []
    shuffled = np.random.default_rng(0).permutation(len(sample.rows))
    for cluster, (rows, found, name) in enumerate(zip(clusters, traits, names, strict=True)):
        progress(DESCRIBING, 1.0)
        most = min(MEMBERS, (len(rows) + 1) // 2)
        typical = most_typical(clustering, _with_text(dataset, rows), most)
        progress(DESCRIBING, 1.0)
        doubtful = most_doubtful(clustering, rows, MEMBERS)
        doubtful = doubtful[
            (clustering.confidence[doubtful] < CONFIDENT) & ~np.isin(doubtful, typical)
        ]
        inside = sample.labels[shuffled] == cluster
        sides = (sample.rows[shuffled[side][:PORTRAYED_ROWS]] for side in (inside, ~inside))
        whole = cards.portrait(dataset, *sides) if len(rows) else None
        descriptions.append(
            Description(len(rows), typical, doubtful, *found, ", ".join(name), whole)
        )
    return tuple(descriptions)


def describe_groups(
    cache: Cache, dataset: Dataset, groups: Groups, progress: Progress = silent
) -> tuple[Description, ...]:
    """As `describe`, but only unnamed groups get a suggestion, and none that is a name already.

    `cache` is that of their pipeline. It remembers the suggestions, so that they hold still
    while a person answers, and so that an export has those that the window shows.
    """
    descriptions, clusters = describe(dataset, groups.clustering, progress), groups.clusters
    _, earlier = cache.latest(Suggested) or (None, {})
    names = suggest(
        [() if group.name else x.terms for group, x in zip(clusters, descriptions, strict=True)],
        [earlier.get(group.id, ()) for group in clusters],
        [group.name for group in groups.listed if group.name],
    )
    now = earlier | {group.id: name for group, name in zip(clusters, names, strict=True) if name}
    cache.get(Suggested(tuple(now.items())), lambda: now, silent)
    return tuple(
        replace(description, suggestion=", ".join(name))
        for description, name in zip(descriptions, names, strict=True)
    )


def suggestions_in(groups: Groups, descriptions: Sequence[Description]) -> Suggestions:
    described = zip(groups.clusters, descriptions, strict=True)
    return Suggestions({group.id: x.suggestion for group, x in described})


def _with_text(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    """An empty text lies amid the others, which does not make it a good example of them."""
    filled = [column.values[rows] >= 0 for column in TEXT.shown(dataset)]
    return rows[np.any(filled, axis=0)] if np.any(filled) else rows
