"""A few rows of each group around a question, for what shows a group as a whole."""

from collections.abc import Sequence

import numpy as np

from tpc_gui.analysis.presentation.outcome import Outcome
from tpc_gui.core.clustering import ASIDE

MEMBERS = 80
FEWEST_GROUPS, MOST_GROUPS = 3, 4


def some_of(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(np.intp)]


def members(outcome: Outcome | None, examples: Sequence[int]) -> np.ndarray:
    """These rows and, where single cells are too noisy to stand for it, more of their group."""
    rows = np.array(examples, np.intp)
    if outcome is None or not (len(rows) and outcome.analysis.dataset.genes):
        return rows
    labels = outcome.clustering.labels
    return np.union1d(rows, some_of(np.flatnonzero(labels == labels[rows[0]]), MEMBERS))


def companies(outcome: Outcome | None, offered: Sequence[Sequence[int]]) -> list[np.ndarray]:
    """The `members` for each group's examples, if those alone lie in their cluster.

    The clusters may lag the answers, and then a new group's examples still lie in an old one.
    """
    if outcome is None or not outcome.analysis.dataset.genes:
        return [members(None, examples) for examples in offered]
    labels = outcome.clustering.labels
    homes = [labels[rows[0]] if len(rows) else ASIDE for rows in offered]
    known = [len(rows) and rows[0] in outcome.clustering.sample for rows in offered]
    return [
        members(outcome if home != ASIDE and (old or homes.count(home) == 1) else None, rows)
        for rows, home, old in zip(offered, homes, known, strict=True)
    ]


def groups_around(outcome: Outcome | None, rows: Sequence[int]) -> list[np.ndarray]:
    """The `members` of the first few groups that these rows are in, or else nearly in."""
    if outcome is None:
        return [np.array([row]) for row in rows[:MOST_GROUPS]]
    labels, firsts = outcome.clustering.labels, dict[int, int]()
    for row in rows:
        firsts.setdefault(int(labels[row]), row)
    if outcome.analysis.dataset.genes:
        for label in np.argsort(-outcome.clustering.factor[rows[0]])[:FEWEST_GROUPS].tolist():
            firsts.setdefault(label, int(np.argmax(labels == label)))
    return [
        members(None if label == ASIDE else outcome, [row])
        for label, row in list(firsts.items())[:MOST_GROUPS]
    ]
