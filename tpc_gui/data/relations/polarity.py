"""Whether large numbers in a matrix mean alike or apart, judged by the numbers themselves.

Two items that are alike stand in much the same relation to all the others. So the numbers are
similarities if the larger ones join such items, and distances if the smaller ones do.
"""

import numpy as np
from scipy import sparse

from tpc_gui.core.features import Matrix
from tpc_gui.data.source import Structure

CLEAR, CLEAR_IF_SPARSE = 0.4, 0.2
"""The correlation that settles it. A sparse matrix lists only near pairs, which differ less."""
STANDARD_ERRORS = 5
FEWEST_ITEMS = 8
FEWEST_NEIGHBOURS = 3
"""Of every item, in a sparse matrix of distances. A network nearly always has some with fewer."""
_ITEMS_JUDGED = 200
_LINKS_JUDGED = 50


def judged_kind(matrix: Matrix, guess: Structure) -> Structure:
    """The guess from a matrix's form, unless its numbers plainly say otherwise."""
    if not may_be_either(matrix):
        return guess
    evident = _evident_kind(matrix)
    if evident == "distance" and not _could_be_distances(matrix):
        return guess
    return evident or guess


def may_be_either(matrix: Matrix) -> bool:
    """Not if it only says which items are linked, or has a negative number."""
    values = _some_values(matrix)
    return len(np.unique(values[values != 0])) > 1 and values.min() >= 0


def _could_be_distances(matrix: Matrix) -> bool:
    """Among distances, zeros are few. In a network written out in full, they are the rule."""
    if np.nan_to_num(matrix.diagonal()).any():
        return False
    return not isinstance(matrix, np.ndarray) or (_some_values(matrix) > 0).mean() > 0.55


def _some_values(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, np.ndarray):
        step = len(matrix) // 300 + 1
        values = matrix[::step, ::step]
    else:
        values = matrix.data[:: matrix.nnz // 100_000 + 1]
    return values[np.isfinite(values)]


def _evident_kind(matrix: Matrix) -> Structure | None:
    """None unless the matrix plainly holds similarities, or plainly distances."""
    n = matrix.shape[0]
    if n < FEWEST_ITEMS or matrix.shape != (n, n):
        return None
    picked = np.linspace(0, n - 1, min(n, _ITEMS_JUDGED)).astype(int)
    if isinstance(matrix, np.ndarray):
        rows = _whole_rows(matrix[np.ix_(picked, picked)].astype(float))
        clear = CLEAR
    else:
        rows = _listed_rows(sparse.csr_array(matrix.maximum(matrix.T)), picked)
        clear = max(CLEAR_IF_SPARSE, STANDARD_ERRORS / np.sqrt(matrix.nnz))
    # Within each row, since one item may lie in a denser place than another.
    centred = [row - row.mean(axis=1, keepdims=True) for row in rows if row.size]
    values, likeness = np.hstack([np.empty((2, 0)), *centred])
    spread = np.linalg.norm(values) * np.linalg.norm(likeness)
    correlation = values @ likeness / spread if spread > 0 else 0
    return "similarity" if correlation > clear else "distance" if correlation < -clear else None


def _whole_rows(part: np.ndarray) -> list[np.ndarray]:
    """For each item, the ranks of its numbers, and of how like its row the others' rows are."""
    given = np.isfinite(part) & (part != 0)
    part = np.where(given, part, part.T)  # Only one triangle may be filled in.
    np.fill_diagonal(part, np.nan)
    known, rows = np.isfinite(part), list[np.ndarray]()
    if not known.any():
        return rows
    # Some programs give the largest float for "infinitely far", and sums of those overflow.
    filled = np.where(known, part, part[known].min()).clip(-1e300, 1e300)
    for item, row in enumerate(filled):
        # What the two say of each other is left out, or any numbers would bear themselves out.
        gaps = np.abs(filled - row)
        gaps[:, item] = 0
        np.fill_diagonal(gaps, 0)
        rows.append(_ranks(row[known[item]], -gaps.sum(axis=1)[known[item]]))
    return rows


def _listed_rows(matrix: sparse.csr_array, picked: np.ndarray) -> list[np.ndarray]:
    """Likewise, by how many neighbours the two have in common."""
    if np.diff(matrix.indptr).min() < FEWEST_NEIGHBOURS or not np.isfinite(matrix.data).all():
        return []
    rows = []
    for item in picked:
        own = slice(matrix.indptr[item], matrix.indptr[item + 1])
        neighbours, values = matrix.indices[own], matrix.data[own]
        judged = np.flatnonzero(neighbours != item)[:: len(neighbours) // _LINKS_JUDGED + 1]
        theirs = matrix[neighbours[judged]]
        shared = np.add.reduceat(np.isin(theirs.indices, neighbours), theirs.indptr[:-1], dtype=int)
        rows.append(_ranks(values[judged], shared))
    return rows


def _ranks(*series: np.ndarray) -> np.ndarray:
    """From 0 to 1, and equal for equal values."""
    ranks = [
        sum(np.searchsorted(np.sort(values), values, side) for side in ("left", "right"))
        for values in series
    ]
    return np.array(ranks) / max(2 * len(series[0]), 1)
