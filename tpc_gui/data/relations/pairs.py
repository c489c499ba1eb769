"""A list of pairs, each with its distance or similarity, as a matrix."""

import re
from dataclasses import replace

import numpy as np
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.dataset import Dataset, id_column
from tpc_gui.data.inference.numbers import NUMBER_MARKS, looks_like_number
from tpc_gui.data.inference.reading import read_columns
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.relations import edges, square
from tpc_gui.data.source import Source
from tpc_gui.data.wording import count, quote

_VALUE = {
    "distance": re.compile(rf".*({edges.DISTANCE.pattern}|dissim).*|length", re.I),
    "similarity": re.compile(r"(?!dis).*(sim|ident|score|weight|corr|jaccard|cos).*|ani", re.I),
}
_ROWS_JUDGED = 5000


def pair_ends(contents: Contents) -> tuple[int, int] | None:
    """The two columns that name the items, if this is a list of pairs with a number each."""
    width = len(contents.columns)
    if contents.matrix is not None or width < 3:
        return None
    rows = np.arange(0, contents.n, max(1, contents.n // _ROWS_JUDGED))
    named = edges.named_ends(contents)
    # Row numbers may come first, as R and pandas write them.
    numbered = width > 3 and contents.headers and not contents.headers[0].strip()
    ends = named or ((1, 2) if numbered else (0, 1))
    a, b = (contents.cells(j).take(rows).to_pylist() for j in ends)
    in_words = not all(looks_like_number(cell) or cell.strip() in NUMBER_MARKS for cell in b)
    # Where the items are numbered, the shape must rule out a matrix, or a table of counts.
    narrow = width == ends[1] + 2 and width - contents.n not in (0, 1, 2)
    paired = not set(a).isdisjoint(b) and (in_words or edges.could_be_edges(contents, ends))
    return ends if (in_words or named or narrow) and paired and _values(contents, ends) else None


def as_pairs(
    contents: Contents, ends: tuple[int, int], source: Source, progress: Progress
) -> Dataset:
    name, kind = contents.name, source.kind
    assert kind in ("distance", "similarity")
    headers = contents.headers or [f"Column {j + 1}" for j in range(len(contents.columns))]
    j = min(_values(contents, ends), key=lambda j: not _VALUE[kind].fullmatch(headers[j].strip()))
    chosen = Contents(
        name, contents.understood, [contents.columns[j]], [headers[j]], types={0: "number"}
    )
    chosen.spelled = {0} if j in contents.spelled else set()
    (column,), understood, notes = read_columns(chosen, source, progress)
    values = column.values.astype(float)
    if kind == "distance" and (values < 0).any():
        row = int(np.argmax(values < 0))
        raise InputError(
            f"{name}, row {row + 1:,}: a distance cannot be negative ({values[row]:g}). Correct "
            "it, or read the pairs as similarities."
        )
    ids, a, b = edges.nodes(contents, ends, progress)
    notes.insert(
        0,
        f"Read as {count(contents.n, 'pair')} of {count(len(ids), 'item')}, with the {kind} in "
        f"{quote(column.name)}.",
    )
    known = ~np.isnan(values)
    matrix = _matrix(name, len(ids), a[known], b[known], values[known], kind == "similarity", notes)
    similarity, mending = square.as_similarity(name, matrix, kind, progress)
    return Dataset(
        name,
        len(ids),
        (id_column(ids),),
        source,
        replace(understood, kind=kind),
        contents.parts,
        similarity=similarity,
        notes=(*contents.notes, *notes, *mending),
    )


def _matrix(
    name: str,
    n: int,
    a: np.ndarray,
    b: np.ndarray,
    values: np.ndarray,
    alike: bool,
    notes: list[str],
) -> Matrix:
    """Dense, with NaN for the gaps, if nearly all pairs are listed: it is then a whole matrix.

    `alike` is whether the values are similarities.
    """
    places, pair = np.unique(a.astype(np.int64) * n + b, return_inverse=True)
    if repeats := len(values) - len(places):
        notes.append(f"{count(repeats, 'repeated pair')}: the mean is used.")
    values = np.bincount(pair, values) / np.bincount(pair)
    a, b = np.divmod(places, n)
    apart = a != b
    listed = len(np.unique((np.minimum(a, b) * n + np.maximum(a, b))[apart]))
    share = listed / max(n * (n - 1) / 2, 1)
    if share < 0.9 and not (
        alike and listed and square.are_cut_off(values.min(), values.max(), share)
    ):
        return sparse.csr_array((values[apart], (a[apart], b[apart])), shape=(n, n))
    limits.require_dense_square(name, n)
    matrix = np.full((n, n), np.nan)
    matrix[b, a] = values
    matrix[a, b] = values
    return matrix


def _values(contents: Contents, ends: tuple[int, int]) -> list[int]:
    """The columns of numbers, those that follow the items first."""
    rows = np.arange(min(contents.n, 50))
    others = [j for j in range(min(len(contents.columns), 50)) if j not in ends]
    return [
        j
        for j in sorted(others, key=lambda j: j < ends[0])
        if any(map(looks_like_number, contents.cells(j).take(rows).to_pylist()))
    ]
