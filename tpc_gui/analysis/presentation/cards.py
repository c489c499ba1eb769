"""A row in its own form, for somebody who has to judge it. The true class is never shown."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from scipy import sparse

from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.image import thumbnail
from tpc_gui.data.wording import quote

LISTED = 12
SNIPPET = 90
COMPARED_TYPES = ("number", "date", "category")


def title(dataset: Dataset, row: int) -> str:
    name = dataset.ids([row])[0]
    ids = dataset.holder("id")
    if ids is None or ids.keys is None:
        return f"Row {row + 1:,}"
    # A file's folder may be its class.
    return PurePath(name).name if _of_type(dataset, "image") or _of_type(dataset, "text") else name


def roll_call(dataset: Dataset, rows: Sequence[int]) -> str:
    """A few rows in brief: the start of their texts, or else their names."""
    for column in _of_type(dataset, "text"):
        return "\n".join(quote(cell, SNIPPET) for cell in column.cells(np.array(rows[:3], np.intp)))
    return ", ".join(
        title(dataset, int(row)).replace("Row ", "Row\N{NO-BREAK SPACE}") for row in rows
    )


def has_pictures(dataset: Dataset) -> bool:
    return dataset.picture_shape is not None or bool(_of_type(dataset, "image"))


def picture(dataset: Dataset, row: int, size: int) -> np.ndarray | None:
    """RGB or grey uint8, or None if the row has no picture that can be read."""
    for column in _of_type(dataset, "image"):
        code = column.values[row]
        if code >= 0 and column.levels is not None:
            return thumbnail(column.levels[int(code)].as_py(), size)
    return dataset.pixels(row) if dataset.picture_shape else None


def text(dataset: Dataset, row: int) -> str:
    """The row's texts in full or, for a row with no columns to show, what it is linked to."""
    texts = _of_type(dataset, "text")
    cells = [(column.name, column.cells(np.array([row]))[0]) for column in texts]
    parts = [cell if len(texts) == 1 else f"{name}: {cell}" for name, cell in cells]
    if dataset.similarity is not None:
        parts.append(_neighbours(dataset, row))
    if dataset.vectors is not None and not (texts or has_pictures(dataset)):
        values = _dense_row(dataset.vectors, row)
        strongest = [i for i in np.argsort(-np.abs(values), kind="stable")[:LISTED] if values[i]]
        plain = (values[strongest] == 1).all()
        listed = ", ".join(
            f"#{i + 1}" if plain else f"#{i + 1} ({values[i]:.3g})" for i in strongest
        )
        parts.append(f"Strongest features: {listed or 'none'}")
    return "\n\n".join(parts)


def relation(dataset: Dataset, a: int, b: int) -> str:
    """What the user's own similarity or vectors say about the pair."""
    parts: list[str] = []
    if dataset.similarity is not None:
        first, second = (_dense_row(dataset.similarity, row) for row in (a, b))
        if sparse.issparse(dataset.similarity):
            both = (first != 0) & (second != 0)
            both[[a, b]] = False
            parts += ["Linked" if first[b] else "Not linked", f"{both.sum():,} links in common"]
        else:
            rank = int((np.delete(first, a) > first[b]).sum()) + 1
            parts.append(f"Similarity {first[b]:.3g}: number {rank:,} of {dataset.n - 1:,}")
    if dataset.vectors is not None and sparse.issparse(dataset.vectors):
        first, second = (_dense_row(dataset.vectors, row) != 0 for row in (a, b))
        parts.append(f"{(first & second).sum():,} of {(first | second).sum():,} features in common")
    return "  ·  ".join(parts)


def comparable(dataset: Dataset, weights: dict[str, float]) -> list[Column]:
    """The columns that can be set side by side, the most telling first. Pixels are left out."""
    pixels = set(dataset.pixel_columns if dataset.picture_shape else ())
    columns = [
        column
        for column in dataset.columns
        if column.type in COMPARED_TYPES
        and column.role in ("feature", "ignored")
        and column.name not in pixels
    ]
    return sorted(columns, key=lambda column: -weights.get(column.name, 0.0))


def _of_type(dataset: Dataset, kind: str) -> list[Column]:
    shown = ("feature", "ignored", "id") if kind == "image" else ("feature", "ignored")
    return [column for column in dataset.columns if column.type == kind and column.role in shown]


def _neighbours(dataset: Dataset, row: int) -> str:
    others = dataset.neighbours(row)
    names = ", ".join(dataset.ids(others[:LISTED]))
    if not sparse.issparse(dataset.similarity):
        return f"Most similar to: {names}"
    more = f" and {len(others) - LISTED:,} more" if len(others) > LISTED else ""
    return f"Linked to: {names}{more}" if names else "No links"


def _dense_row(matrix: np.ndarray | sparse.csr_array, row: int) -> np.ndarray:
    return matrix[row] if isinstance(matrix, np.ndarray) else matrix[[row]].toarray()[0]
