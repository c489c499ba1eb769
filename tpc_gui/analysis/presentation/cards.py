"""A row in its own form, for somebody who has to judge it. The true class is never shown."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.genes import GENES
from tpc_gui.data.kinds.kind import Kind
from tpc_gui.data.kinds.registry import KINDS, ROW_KINDS, kind_of
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.kinds.traces import drawn
from tpc_gui.data.kinds.vectors import VECTORS
from tpc_gui.data.wording import quote

DRAWN = ("picture", "curve")
FEW_COLUMNS = 2
UNTICKED = "–"
SNIPPET = 90
SHOWN_COLUMNS = 60
SHOWN_CHARACTERS = 30_000
SHOWN_LINKS = 10

_cells_shown = WeakKeyDictionary[Column, dict[int, str]]()
_kinds_shown = WeakKeyDictionary[Dataset, list[Kind]]()


def title(dataset: Dataset, row: int) -> str:
    if dataset.excerpt:
        return title(dataset.excerpt.whole, int(dataset.excerpt.rows[row]))
    ids = dataset.holder("id")
    if ids is None or ids.keys is None:
        return f"Row {row + 1:,}"
    (name,) = dataset.ids([row])
    if not ids.names_files:
        return name
    # A file's folder may be its class, so it is the row that tells namesakes apart.
    return PurePath(name).name + f" (row {row + 1:,})" * ids.repeats_file_names


def mention(dataset: Dataset, row: int) -> str:
    """For a sentence. A person remembers a message by its words, and not by its id."""
    texts = (column.cells(np.array([row]))[0] for column in TEXT.shown(dataset))
    start = "" if is_tabular(dataset) else next(texts, "")
    return quote(start) if start.strip() else title(dataset, row)


def previews(dataset: Dataset, row: int, size: int) -> dict[str, Any]:
    """The row in each form that the dataset has. Pictures are at most `size` pixels wide."""
    forms = {kind.form for kind in _shown(dataset) if kind.form}
    return {form: _preview(dataset, row, form, size) for form in forms}


def text(dataset: Dataset, row: int) -> str:
    """The row's texts in full, or what else can be said in words: its links or its genes."""
    return "\n\n".join(part for kind in _shown(dataset) for part in kind.summary(dataset, row))


def picture(dataset: Dataset, row: int, size: int) -> np.ndarray | None:
    """Grey, RGB or RGBA uint8, or None if the row has no picture that can be read."""
    if drawn_form(dataset) == "curve":
        return drawn(_preview(dataset, row, "curve"), size)
    return _preview(dataset, row, "picture", size)


def has_pictures(dataset: Dataset) -> bool:
    return drawn_form(dataset) is not None


def is_tabular(dataset: Dataset) -> bool:
    """Whether rows are judged by their columns, and any text is a remark beside those."""
    forms = {kind.form for kind in _shown(dataset) if kind.form}
    plain = sum(not kind_of(column).rich for column in dataset.features)
    return not forms or (forms == {"text"} and plain > FEW_COLUMNS)


def drawn_form(dataset: Dataset) -> str | None:
    """That in which each row can be shown as a thumbnail, if there is one."""
    return next((x.form for x in KINDS if x.form in DRAWN and x.is_in(dataset)), None)


def portrait(dataset: Dataset, rows: np.ndarray, others: np.ndarray) -> Any:
    """A group as a whole, if its kind of item can be drawn so."""
    portraits = (kind.portrait(dataset, rows, others) for kind in _shown(dataset))
    return next((each for each in portraits if each is not None), None)


def relation(dataset: Dataset, a: int, b: int) -> str:
    """What the user's own similarity or vectors say about the pair."""
    kinds = [kind for kind in ROW_KINDS if kind.is_in(dataset)]
    return "  ·  ".join(part for kind in kinds for part in kind.relation(dataset, a, b))


def roll_call(dataset: Dataset, rows: Sequence[int]) -> str:
    """A few rows in brief: the start of their texts, or else their names."""
    for column in TEXT.shown(dataset):
        return "\n".join(quote(cell, SNIPPET) for cell in column.cells(np.array(rows[:3], np.intp)))
    return ", ".join(
        title(dataset, int(row)).replace("Row ", "Row\N{NO-BREAK SPACE}") for row in rows
    )


def comparable(dataset: Dataset, weights: dict[str, float]) -> list[Column]:
    """The columns that can be set side by side, the most telling first. Not pixels or points."""
    truth = dataset.whole.holder("truth")  # Inside a group it is merely ignored.
    columns = [
        column
        for column in dataset.columns
        if not kind_of(column).rich
        and not (truth and (column.name, column.role) == (truth.name, "ignored"))
        and column.role not in ("id", "truth")
        and column.name not in dataset.drawn
    ]
    return sorted(columns, key=lambda column: -weights.get(column.name, 0.0))


def cells(column: Column, rows: np.ndarray) -> list[str]:
    """As typed, but a box that was left blank is no missing cell."""
    typed = column.cells(rows)
    return [cell.strip() or UNTICKED for cell in typed] if kind_of(column) is TICK else typed


def cell(column: Column, row: int) -> str:
    """Remembered, since the same examples come up in question after question."""
    known = _cells_shown.setdefault(column, {})
    if row not in known:
        (known[row],) = cells(column, np.array([row]))
    return known[row]


def spelled_out(
    dataset: Dataset, rows: np.ndarray, weights: dict[str, float], progress: Progress
) -> list[tuple[str, list[str]]]:
    """The rows as named columns of plain text for a spreadsheet, the most telling first."""

    def rank(column: Column) -> tuple[bool, bool, float]:
        return not kind_of(column).rich, column.role != "feature", -weights.get(column.name, 0.0)

    # With embeddings of the user's own, the texts or pictures are no features, yet say the most.
    columns = [
        column
        for column in dataset.columns
        if column.role in ("feature", "describing")
        or (column.role == "ignored" and kind_of(column).rich)
    ]
    views = []
    if dataset.genes:
        views.append(("raised genes", [GENES.raised(dataset, row) for row in rows.tolist()]))
    for done, column in enumerate(sorted(columns, key=rank)[:SHOWN_COLUMNS]):
        progress("Writing the questions", done / SHOWN_COLUMNS)
        views.append(
            (
                column.wording or column.name,
                [cell[:SHOWN_CHARACTERS] for cell in column.cells(rows)],
            )
        )
    if dataset.similarity is not None:
        links = []
        for done, row in enumerate(rows):
            progress("Writing the questions", done / len(rows))
            links.append(", ".join(dataset.ids(dataset.neighbours(row)[:SHOWN_LINKS])))
        views.append(("closest to", links))
    return views


def _shown(dataset: Dataset) -> list[Kind]:
    if dataset not in _kinds_shown:
        kinds = [kind for kind in KINDS if (kind.form or kind in ROW_KINDS) and kind.is_in(dataset)]
        # Bare vectors say little to a person, so they are a last resort.
        rich = any(kind.rich for kind in kinds)
        _kinds_shown[dataset] = [kind for kind in kinds if not (rich and kind is VECTORS)]
    return _kinds_shown[dataset]


def _preview(dataset: Dataset, row: int, form: str, size: int = 0) -> Any:
    """Texts follow one another. Of any other form, the first stands for the row."""
    kinds = [kind for kind in _shown(dataset) if kind.form == form]
    parts = (part for kind in kinds for part in kind.preview(dataset, row, size))
    return "\n\n".join(parts) if form == "text" else next(parts, None)
