"""The genes that tell groups of cells apart, and the dot plot that shows them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tpc_gui.data.expression import Expression, Moments, moments

PADDING = 0.25
"""Added to the variances, or a faint gene that never varies would outrank a strong one."""


class DotPlot(NamedTuple):
    """Each array has a line for each group of cells, and a column for each gene."""

    genes: list[str]
    means: np.ndarray
    shares: np.ndarray
    """Of the cells that express it."""
    strengths: np.ndarray
    """The mean in those cells, from 0 to 1 for a level that is high for this gene."""


def marker_genes(expression: Expression, groups: Sequence[np.ndarray], most: int) -> list[str]:
    """Group by group. Each has its turn against all cells, and then against its nearest rival."""
    own = [moments(expression.levels[rows]) for rows in groups]
    turns = []
    for group in own:
        rivals = [other for other in own if other is not group] or [expression.usual]
        rival = min(rivals, key=lambda other: np.square(other.mean - group.mean).sum())
        turns.append([_raised(group, other, most) for other in (expression.usual, rival)])
    owners: dict[int, int] = {}
    for turn in range(most):
        for owner, rankings in enumerate(turns):
            gene = next((gene for gene in rankings[turn % 2] if gene not in owners), None)
            if gene is not None and len(owners) < most:
                owners[gene] = owner
    return [expression.genes[gene] for gene in sorted(owners, key=owners.__getitem__)]


def dot_plot(expression: Expression, groups: Sequence[np.ndarray], genes: list[str]) -> DotPlot:
    places = np.array([expression.places[gene] for gene in genes], np.intp)
    means, shares = np.zeros((2, len(groups), len(genes)))
    for at, rows in enumerate(groups):
        if len(rows):
            levels = expression.levels[rows][:, places].toarray()
            means[at], shares[at] = levels.mean(axis=0), (levels > 0).mean(axis=0)
    strengths = means / shares.clip(min=1e-9) / expression.peaks[places]
    return DotPlot(genes, means, shares, strengths.clip(0, 1))


def _raised(here: Moments, there: Moments, most: int) -> list[int]:
    scores = (here.mean - there.mean) / np.sqrt(here.variance + there.variance + PADDING)
    best = np.argpartition(-scores, min(most, len(scores) - 1))[: most + 1]
    return [gene for gene in best[np.lexsort((best, -scores[best]))].tolist() if scores[gene] > 0]
