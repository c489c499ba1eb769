"""The workbook: what to do, the rows to judge, the groups by their examples, and the key."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui.analysis.acts.given import distinct_names, name_key
from tpc_gui.analysis.colleagues.authors import Names
from tpc_gui.analysis.colleagues.dealing import Batch, deal
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.descriptions import describe_groups, suggestions_in
from tpc_gui.analysis.presentation.telling import separations
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.wording import count
from tpc_gui.storage.exports import workbooks
from tpc_gui.storage.exports.handouts.key import (
    ANSWER,
    MARK,
    NAME,
    NONE,
    NUMBER,
    SUGGESTED,
    UNSURE,
    Key,
)
from tpc_gui.storage.exports.questions import PICTURE_PIXELS, picture
from tpc_gui.storage.exports.workbooks import Sheet
from tpc_gui.storage.files import written_whole

STEP = "Writing the batches"
RESERVED = {name_key(header) for header in (NUMBER, ANSWER, "by")}
WIDEST, LINE_PIXELS, MOST_LINES = 80, 20, 20
INSTRUCTIONS = (
    "1. Look at the sheet “Groups”. It shows each group by a few examples.",
    f"2. On the sheet “Rows”, choose each row's group from the list under “{ANSWER}”.",
    f"3. Choose “{NONE}” if it belongs in no group of the list, and “{UNSURE}” if you cannot tell.",
    "4. Save this workbook and send it back. Rows that you leave blank are passed over.",
    "Please answer on your own: some rows go to several people, to see how well they agree.",
)
ON_SUGGESTIONS = (
    "Words in brackets after a group's number are a guess by software. Go by the examples."
)
PLAIN = {"valign": "top", "align": "left", "text_wrap": True}
TO_FILL = PLAIN | {"bg_color": "#FFF8DC", "border": 1, "border_color": "#D9D9D9", "num_format": "@"}


def file_names(dataset: Dataset, names: Sequence[str]) -> list[str]:
    """One for each person, safe on any system, and no two alike."""
    whole = dataset.whole
    group = dataset.name.removesuffix(f" in {whole.name}") if dataset.excerpt else ""
    files: dict[str, str] = {}
    for at, name in enumerate(names, 1):
        stem = "-".join(filter(None, map(_plain, (Path(whole.name).stem, group, "for", name))))
        while name_key(stem) in files:
            stem += f"-{at}"
        files[name_key(stem)] = f"{stem}.xlsx"
    return list(files.values())


def write_handouts(
    pipeline: Pipeline,
    analysis: Analysis,
    names: Sequence[str],
    size: int,
    folder: Path,
    progress: Progress = silent,
) -> dict[Path, Batch]:
    """A workbook for each distinct name."""
    if not (names := distinct_names(names)):
        raise InputError("Give the name of at least one colleague.")
    paths = [folder / name for name in file_names(analysis.dataset, names)]
    batches = deal(pipeline, analysis, list(map(Names(analysis.log), names)), size, progress)
    dataset, groups = analysis.dataset, pipeline.groups(analysis, progress)
    weights = separations(dataset, groups.clustering, progress)
    suggested = suggestions_in(groups, describe_groups(pipeline.cache, dataset, groups, progress))
    titles = {x.id: suggested.mention(x) for x in groups.clusters if suggested.of(x)}
    for path, batch in zip(paths, batches, strict=True):
        with written_whole(path, analysis) as temporary:
            _write(temporary, dataset, _titled(batch, titles), weights, progress)
    return dict(zip(paths, batches, strict=True))


def _plain(text: str) -> str:
    return "-".join("".join(x if x.isalnum() else " " for x in text[:40]).split())


def _titled(batch: Batch, titles: dict[int, str]) -> Batch:
    """With these `titles` by id. A group may bear the name of one of the other two choices."""
    taken, options = {name_key(NONE), name_key(UNSURE)}, []
    for option in batch.options:
        title = titles.get(option.id, option.title)
        while name_key(title) in taken:
            title += " (group)"
        taken.add(name_key(title))
        options.append(replace(option, title=title))
    return replace(batch, options=tuple(options))


def _write(
    path: Path, dataset: Dataset, batch: Batch, weights: dict[str, float], progress: Progress
) -> None:
    choices = [*(option.title for option in batch.options), NONE, UNSURE]
    width = min(max(map(len, choices)) + 4, 40)
    with workbooks.workbook(path, progress) as book:
        _instruct(Sheet(book, "Start here"), dataset, batch)
        rows = _Rows(dataset, [item.row for item in batch.items], weights, progress)
        _ask(rows.sheet(book, "Rows", {NUMBER: 7, ANSWER: width}), rows, len(choices))
        examples = _Rows(dataset, [y for x in batch.options for y in x.examples], weights, progress)
        _show(examples.sheet(book, "Groups", {"Group": width}), examples, batch)
        hidden, key = Sheet(book, "Key"), [MARK, *Key.of(batch, dataset).cells()]
        for line, cells in enumerate(zip_longest(key, choices, fillvalue="")):
            for column, cell in enumerate(cells):
                hidden.text(line, column, cell)
        hidden.cells.hide()


def _instruct(sheet: Sheet, dataset: Dataset, batch: Batch) -> None:
    style = sheet.book.add_format
    sheet.cells.hide_gridlines(2)
    sheet.cells.set_column(0, 0, 12)
    sheet.cells.set_column(1, 1, 32)
    sheet.text(0, 0, "Which group is each row in?", style({"bold": True, "font_size": 16}))
    rows, groups = count(len(batch.items), "row"), count(len(batch.options), "group")
    sheet.text(1, 0, f"{rows} of {dataset.name}, and {groups} to choose from.")
    sheet.text(3, 0, NAME, style({"bold": True}))
    sheet.text(3, 1, batch.author, style(TO_FILL))
    suggests = any(SUGGESTED.fullmatch(option.title) for option in batch.options)
    for line, words in enumerate((*INSTRUCTIONS, *[ON_SUGGESTIONS] * suggests), 5):
        sheet.text(line, 0, words)


def _ask(sheet: Sheet, rows: "_Rows", choices: int) -> None:
    plain, blank, last = (
        sheet.book.add_format(PLAIN),
        sheet.book.add_format(TO_FILL),
        len(rows.rows),
    )
    for line in range(1, last + 1):
        rows.write(sheet, line, 2, plain)
        sheet.cells.write_number(line, 0, line, plain)
        sheet.cells.write_blank(line, 1, None, blank)
    listed = {"validate": "list", "source": f"=Key!$B$1:$B${choices}", "error_type": "warning"}
    sheet.cells.data_validation(1, 1, last, 1, listed)
    sheet.cells.autofilter(0, 0, last, 1 + len(rows.widths))
    sheet.cells.freeze_panes(1, 2)


def _show(sheet: Sheet, examples: "_Rows", batch: Batch) -> None:
    styles = PLAIN, PLAIN | {"top": 1}, PLAIN | {"top": 1, "bold": True}
    (plain, ruled, heading), line = map(sheet.book.add_format, styles), 1
    for option in batch.options:
        sheet.text(line, 0, option.title, heading)
        for at in range(len(option.examples)):
            examples.write(sheet, line + at, 1, plain if at else ruled)
        line += len(option.examples)
    sheet.cells.freeze_panes(1, 1)


class _Rows:
    """Rows as a person can judge them: their pictures, then their most telling columns."""

    def __init__(
        self, dataset: Dataset, rows: list[int], weights: dict[str, float], progress: Progress
    ) -> None:
        self.rows, self._dataset, self._progress = rows, dataset, progress
        self._pictured = cards.has_pictures(dataset)
        shown = cards.spelled_out(dataset, np.array(rows), weights, progress)
        if self._pictured:
            # It stands for its pixels and for its path, whose folder may be the class.
            drawn = dataset.drawn | {
                x.name for x in dataset.columns if kind_of(x).form == "picture"
            }
            shown = [("Picture", [""] * len(rows)), *(x for x in shown if x[0] not in drawn)]
        shown.append(("Row", [cards.title(dataset, row) for row in rows]))
        self._headers = [f"{x} (data)" if name_key(x) in RESERVED else x for x, _ in shown]
        self._columns = [cells for _, cells in shown]
        longest = (max(len(name) + 3, *map(len, cells)) for name, cells in shown)
        self.widths = [min(length + 2, WIDEST) for length in longest]

    def sheet(self, book: Any, title: str, leading: dict[str, int]) -> Sheet:
        """`leading` gives the widths of the columns before theirs, by header."""
        sheet = Sheet(book, title, [*leading, *self._headers])
        for column, width in enumerate([*leading.values(), *self.widths]):
            sheet.cells.set_column(column, column, width)
        if self._pictured:
            sheet.cells.set_column_pixels(len(leading), len(leading), PICTURE_PIXELS + 8)
        return sheet

    def write(self, sheet: Sheet, line: int, first: int, style: Any) -> None:
        self._progress(STEP, line / len(self.rows))
        cells = [column[line - 1] for column in self._columns]
        lines = max(len(cell) // WIDEST + 1 + cell.count("\n") for cell in cells)
        height = LINE_PIXELS * min(lines, MOST_LINES) + 4
        if self._pictured and (png := picture(self._dataset, self.rows[line - 1])):
            height = max(height, PICTURE_PIXELS + 8)
            # Wholly inside its cell and tied to it, a picture stays with its line in a sort.
            placed = {"image_data": png, "x_offset": 4, "y_offset": 4, "object_position": 1}
            sheet.cells.insert_image(line, first, "", placed)
        sheet.cells.set_row_pixels(line, height)
        for column, cell in enumerate(cells, first):
            sheet.text(line, column, cell, style)
