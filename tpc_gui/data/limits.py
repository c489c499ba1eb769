"""The most that is read. Input past a limit is refused before the work starts."""

import math

import psutil

from tpc_gui.core.errors import InputError

MAX_ROWS = 20_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 500_000_000
MAX_SPARSE_COLUMNS = 50_000_000
MAX_DENSE_SIDE = 30_000
MAX_IMAGE_PIXELS = 150_000_000
MAX_UNPACKED_BYTES = 16 * 10**9
MAX_WORKBOOK_BYTES = 10**9
"""Unpacked. A workbook is read whole, so its limit is lower."""


def require_memory(n_bytes: float, what: str, advice: str) -> None:
    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise InputError(
            f"{what} needs about {size(n_bytes)} of memory, and {size(free)} is free. {advice}"
        )


def require_table(name: str, rows: int, columns: int) -> None:
    """Refuse a table, or a dense array, that is past the limits or the free memory."""
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep fewer "
            "columns, or save the data as a sparse matrix (.npz, .mtx or LIBSVM)."
        )
    row_bytes = 8 * max(columns, 1)
    fitting = min(
        MAX_ROWS, MAX_CELLS // max(columns, 1), psutil.virtual_memory().available // row_bytes
    )
    advice = (
        f"About {fitting:,} rows of this width would fit: cluster a sample of the rows, then "
        "label the rest with “tpc apply”."
    )
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} has about {rows:,} rows of {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows and {MAX_CELLS:,} cells. {advice}"
        )
    require_memory(rows * row_bytes, name, advice)


def require_sparse(name: str, rows: int, columns: int, entries: int) -> None:
    if rows > MAX_ROWS or columns > MAX_SPARSE_COLUMNS or entries > MAX_CELLS:
        raise InputError(
            f"{name} is a {rows:,} × {columns:,} sparse matrix with {entries:,} entries, and the "
            f"limits are {MAX_ROWS:,} × {MAX_SPARSE_COLUMNS:,} with {MAX_CELLS:,}. Keep a part."
        )
    require_memory(24 * entries, name, "Keep fewer rows or entries.")


def require_dense_square(name: str, side: int) -> None:
    advice = "Keep each item's strongest links only, as an edge list or a sparse matrix."
    if side > MAX_DENSE_SIDE:
        raise InputError(
            f"{name} is a dense matrix of {side:,} items, and the limit is {MAX_DENSE_SIDE:,}. "
            + advice
        )
    require_memory(16 * side * side, name, advice)


def require_unpacked(name: str, n_bytes: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if n_bytes > limit:
        raise InputError(
            f"{name} unpacks to about {size(n_bytes)}, and the limit is {size(limit)}. "
            "Save a part of it, as CSV or Parquet."
        )


def size(n_bytes: float) -> str:
    if n_bytes < 1e6:
        return f"{math.ceil(n_bytes / 1e3):,} kB"
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:,.0f} MB"
