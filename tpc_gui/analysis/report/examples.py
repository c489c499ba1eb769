"""The rows that stand for each group: those that were pinned, then typical ones."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.report.outline import Line, Outline
from tpc_gui.core.progress import Progress
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.text import TEXT
from tpc_gui.data.wording import shortened

STEP = "Choosing the examples"
USUAL_ROWS, USUAL_PICTURES = 3, 8
MOST_PINNED = 24
TEXT_LENGTH, CELL_LENGTH = 400, 40
COLUMNS = 7


@dataclass(frozen=True)
class Example:
    row: int
    title: str
    pinned: bool
    text: str
    cells: tuple[str, ...]
    """Under `Examples.columns`."""


@dataclass(frozen=True, eq=False)
class Examples:
    columns: list[Column]
    of: dict[Line, list[Example]]
    unshown: dict[Line, int]
    """The pinned rows that there is no room for."""


def examples(
    dataset: Dataset,
    outline: Outline,
    lines: list[Line],
    pinned: RowSet,
    weights: dict[str, float],
    progress: Progress,
) -> Examples:
    """A pinned row of a divided group goes with its subgroup. `weights` rank the columns."""
    # The report is handed on, and a column may be ignored because it holds names or addresses.
    shown = (column for column in cards.comparable(dataset, weights) if column.role != "ignored")
    ranked = sorted(shown, key=lambda column: column.role != "feature")
    columns = sorted(ranked[:COLUMNS], key=dataset.columns.index)
    chosen, unshown, codes = {}, {}, outline.codes[pinned.array]
    for done, line in enumerate(lines):
        progress(STEP, done / len(lines))
        pins = pinned.array[codes == line.code].tolist()
        chosen[line] = _chosen(dataset, line, pins[:MOST_PINNED], pinned)
        unshown[line] = len(pins[MOST_PINNED:])

    # All at once, since each reading of a long column may go to the disk.
    rows = np.array(sorted({row for own in chosen.values() for row in own}), np.int64)
    table = [[shortened(cell, CELL_LENGTH) for cell in column.cells(rows)] for column in columns]

    def example(row: int, text: str) -> Example:
        at, title = int(np.searchsorted(rows, row)), cards.title(dataset, row)
        cells = tuple(column[at] for column in table)
        return Example(
            row, shortened(title, CELL_LENGTH), row in pinned, shortened(text, TEXT_LENGTH), cells
        )

    found = {line: [example(*entry) for entry in own.items()] for line, own in chosen.items()}
    return Examples(columns, found, unshown)


def _chosen(dataset: Dataset, line: Line, own: list[int], pinned: RowSet) -> dict[int, str]:
    """Rows with their texts. Only a pinned one may say nothing, or the same as another."""
    pictured = cards.has_pictures(dataset)
    wanted = USUAL_PICTURES if pictured else USUAL_ROWS
    shown = {row: cards.text(dataset, row) for row in own}
    # The most typical rows alone would be nearly the same row over again.
    others = np.array([*line.varied(wanted), *line.typical], np.int64)
    textual = TEXT.is_in(dataset) and not pictured
    for row in others[~pinned.holds(others)].tolist():
        if len(shown) >= wanted:
            break
        text = cards.text(dataset, row)
        if not textual or text not in ("", *shown.values()):
            shown[row] = text
    return shown or dict.fromkeys(line.typical[:1], "")
