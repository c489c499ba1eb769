"""Ordering rows by a column. The work is done in Arrow and NumPy, which release the GIL."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column

CHUNK = 25_000
DIGITS = 12


def sort_order(column: Column, progress: Progress = silent) -> np.ndarray:
    """The rows in ascending order, missing cells last. Case is ignored, and a2 precedes a10."""
    progress("Sorting", 0.0)
    if column.levels is None:
        return np.argsort(column.values, kind="stable")
    keys = []
    for part in slices(len(column.levels), CHUNK):
        progress("Sorting", 0.7 * part.start / len(column.levels))
        keys.append(_sort_keys(column.levels[part]))
    # One more place, for the code −1 of a missing cell.
    ranks = np.arange(len(column.levels) + 1)
    if keys:
        ranks[_ascending(pa.concat_arrays(keys), progress)] = np.arange(len(column.levels))
    return np.argsort(ranks[column.values], kind="stable")


def _ascending(keys: pa.Array, progress: Progress) -> np.ndarray:
    """Long arrays are split about a middle key, since Arrow's own sort cannot be cancelled."""
    progress("Sorting", 0.8)
    if len(keys) > 4 * CHUNK:
        some = keys[:: len(keys) // 100].sort()
        low = pc.less(keys, some[len(some) // 2]).to_numpy(zero_copy_only=False)
        if low.any():
            sides = np.flatnonzero(low), np.flatnonzero(~low)
            return np.concatenate([side[_ascending(keys.take(side), progress)] for side in sides])
    return pc.sort_indices(keys).to_numpy()


def _sort_keys(texts: pa.Array) -> pa.Array:
    """Lower case, with each run of digits padded to one length."""
    padded = pc.replace_substring_regex(pc.utf8_lower(texts), r"\d+", "0" * DIGITS + r"\0")
    return pc.replace_substring_regex(padded, rf"0*(\d{{{DIGITS},}})", r"\1")
