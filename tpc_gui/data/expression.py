"""How strongly each cell expresses each gene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

USUAL_CELLS = 1_000


class Moments(NamedTuple):
    mean: np.ndarray
    variance: np.ndarray


def moments(levels: sparse.csr_array) -> Moments:
    """Of each gene."""
    (n, genes), values = levels.shape, levels.data.astype(float)
    mean, square = (np.bincount(levels.indices, values**power, genes) / n for power in (1, 2))
    return Moments(mean, (square - mean**2).clip(min=0))


@dataclass(frozen=True, eq=False)
class Expression:
    genes: tuple[str, ...]
    levels: sparse.csr_array
    """A row for each cell, on a logarithmic scale."""
    embedding: np.ndarray | None = None
    """The file's own coordinates, if the cells are compared by those."""

    @cached_property
    def places(self) -> dict[str, int]:
        return {gene: at for at, gene in enumerate(self.genes)}

    @cached_property
    def sample(self) -> sparse.csr_array:
        """The cells that one cell or group is seen against."""
        n = self.levels.shape[0]
        return self.levels[np.sort(np.random.default_rng(0).permutation(n)[:USUAL_CELLS])]

    @cached_property
    def usual(self) -> Moments:
        return moments(self.sample)

    @cached_property
    def peaks(self) -> np.ndarray:
        """For each gene, the level that counts as high: its cells' mean, and half as much again."""
        cells = np.bincount(self.sample.indices, minlength=len(self.genes))
        typical = self.usual.mean * self.sample.shape[0] / cells.clip(min=1)
        return 1.5 * np.where(cells, typical, 1)

    def of_gene(self, gene: str) -> np.ndarray:
        return self.levels[:, [self.places[gene]]].toarray()[:, 0]

    def followed_by(self, others: Sequence["Expression | None"]) -> "Expression":
        """Genes go by name. Those that only the later cells have are left out."""
        pieces = [self.levels]
        for other in filter(None, others):
            pairs = [(other.places[x], at) for x, at in self.places.items() if x in other.places]
            shape, ones = (len(other.genes), len(self.genes)), np.ones(len(pairs), np.float32)
            places = np.array(pairs, np.intp).reshape(-1, 2).T
            pieces.append(other.levels @ sparse.csr_array((ones, tuple(places)), shape))
        return Expression(self.genes, sparse.vstack(pieces, format="csr"))

    def of_cells(self, rows: np.ndarray) -> "Expression":
        embedding = None if self.embedding is None else self.embedding[rows]
        return replace(self, levels=self.levels[rows], embedding=embedding)
