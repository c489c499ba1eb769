"""The paper's first step: from answers on some pairs of the sample to its label matrix Ẑ."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tpc_gui.core.paper import nuclear
from tpc_gui.core.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Completion:
    groups: np.ndarray
    """Each sampled row's group, numbered by first row. Ẑ is 1 within a group, else 0."""
    consistent: bool
    """Whether the answers agree with each other, so that the shortcut was taken."""
    determined: bool
    """The certificate: the answers agree, and a "different" lies between every two groups."""


def complete(
    m: int,
    first: np.ndarray,
    second: np.ndarray,
    same: np.ndarray,
    progress: Progress = silent,
    weights: np.ndarray | float = 1.0,
) -> Completion:
    """Complete Ẑ from the answers `same[k]` on the sampled rows `first[k]` and `second[k]`.

    Only "same" answers ever join rows here, so a row that has none is a group of its own.
    """
    first, second = np.asarray(first, dtype=np.intp), np.asarray(second, dtype=np.intp)
    same = np.asarray(same, dtype=bool)
    count, chains = connected_components(
        tally(m, first[same], second[same], same[same]), directed=False
    )
    ends = np.sort([chains[first[~same]], chains[second[~same]]], axis=0)
    torn = np.unique(ends[0][ends[0] == ends[1]])
    if not len(torn):
        separated = len(np.unique(ends[0].astype(np.int64) * count + ends[1]))
        return Completion(renumbered(chains), True, separated == count * (count - 1) // 2)

    # Zeroing X between two chains breaks no answer and cannot raise ‖X‖_*, so the problem falls
    # apart by chain, and only a chain with a "different" inside it needs the solver.
    votes = tally(m, first, second, same, weights)
    groups = chains.astype(np.intp)
    for chain in torn:
        rows = np.flatnonzero(chains == chain)
        groups[rows] = groups.max() + 1 + _untangled(votes[rows][:, rows], progress)
    return Completion(renumbered(groups), consistent=False, determined=False)


def tally(
    m: int,
    first: np.ndarray,
    second: np.ndarray,
    same: np.ndarray,
    weights: np.ndarray | float = 1.0,
) -> sparse.csr_array:
    """For each pair of distinct rows, its "same" answers less its "different" ones."""
    signs = np.where(same, weights, -weights) * (first != second)
    votes = sparse.csr_array((signs, (first, second)), shape=(m, m))
    return votes + votes.T


def indicator(groups: np.ndarray) -> sparse.csr_array:
    """G: a row for each row, with a 1 in the column of its group."""
    shape = (len(groups), groups.max(initial=-1) + 1)
    return sparse.csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)), shape=shape)


def renumbered(groups: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0 in the order of their first rows."""
    _, firsts, codes = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


def _untangled(votes: sparse.csr_array, progress: Progress) -> np.ndarray:
    solution = nuclear.solve(votes, progress)
    return _polished(_rounded(solution), votes, progress)


def _rounded(solution: nuclear.Solution) -> np.ndarray:
    """Groups whose block matrix is near X. The rows most like others gather theirs first."""
    factor = solution.vectors * np.sqrt(solution.values.clip(min=0))
    groups = np.full(len(factor), -1)
    for pivot in np.argsort(-factor @ factor.sum(axis=0), kind="stable"):
        if groups[pivot] < 0:
            groups[(groups < 0) & (factor @ factor[pivot] > 0.5)] = pivot
            groups[pivot] = pivot
    return renumbered(groups)


def _polished(groups: np.ndarray, votes: sparse.csr_array, progress: Progress) -> np.ndarray:
    """Move rows and merge groups while that overrules fewer answers.

    With few answers a row, X is not a block matrix, and rounding leaves such gains behind.
    """
    while True:
        moved = _move_rows(groups, votes, progress)
        merged = _merge_groups(groups, votes)
        groups = renumbered(groups)
        if not (moved or merged):
            return groups


def _move_rows(groups: np.ndarray, votes: sparse.csr_array, progress: Progress) -> bool:
    moved = False
    unused = groups.max() + 1
    for row in range(len(groups)):
        progress("Settling the groups", row / len(groups))
        answered = slice(votes.indptr[row], votes.indptr[row + 1])
        support = np.bincount(groups[votes.indices[answered]], votes.data[answered], unused + 1)
        if support.max() > support[groups[row]]:
            groups[row] = support.argmax() if support.max() > 0 else unused
            unused = max(unused, groups[row] + 1)
            moved = True
    return moved


def _merge_groups(groups: np.ndarray, votes: sparse.csr_array) -> bool:
    members = indicator(groups)
    between = sparse.triu(members.T @ votes @ members, 1, format="coo")
    touched: set[int] = set()
    for place in np.argsort(-between.data, kind="stable")[: np.count_nonzero(between.data > 0)]:
        a, b = between.row[place], between.col[place]
        if touched.isdisjoint((a, b)):
            touched.update((a, b))
            groups[groups == b] = a
    return bool(touched)
