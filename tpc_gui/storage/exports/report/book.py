"""The report's tables as a workbook, with a sheet for each and a line for every group."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.report import words
from tpc_gui.analysis.report.breakdowns import Breakdown
from tpc_gui.analysis.report.contents import Report, report
from tpc_gui.analysis.report.outline import Line
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import Progress
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.wording import shortened
from tpc_gui.storage.exports import workbooks
from tpc_gui.storage.exports.report.appendix import settings_in_words
from tpc_gui.storage.exports.safe_names import Names, clipped

STEP = "Writing the report"
SHEET_NAME_BYTES = 25
"""Of the 31 characters that Excel allows, some are left for a number."""
LONGEST_TEXT = 2_000
NAMES = {"Group": 28, "Subgroup": 34}
FIGURE = 14
"""The width of a column of numbers, in characters."""
LINE_POINTS, MOST_LINES = 15, 20
_HEADER = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": "#eef1f5"}
_RIGHT = {"align": "right", "indent": 1}
STYLES: dict[str, dict[str, Any]] = {
    "text": {"text_wrap": True},
    "bold": {"text_wrap": True, "bold": True},
    "header": _HEADER,
    "figures' header": _HEADER | _RIGHT,
    "note": {"font_color": "#5b6370"},
    "count": {"num_format": "#,##0", **_RIGHT},
    "share": {"num_format": "0.0%", **_RIGHT},
    "date": {"num_format": "d mmm yyyy", **_RIGHT},
    "number": _RIGHT,
}


class Styled(NamedTuple):
    value: str | float
    style: str


class Typed(NamedTuple):
    """A cell of the data that was read as a number."""

    text: str
    value: float


Cell = str | int | date | Styled | Typed | None
Styles = Callable[[str], Any]


class Table(NamedTuple):
    name: str
    widths: Sequence[int]
    rows: Iterable[Sequence[Cell]]
    headers: Sequence[str] = ()
    notes: Sequence[str] = ()


def write_book(pipeline: Pipeline, analysis: Analysis, path: Path, progress: Progress) -> None:
    found, names = report(pipeline, analysis, progress), Names()
    tables = [
        Table("Summary", [110], _summary(found)),
        _groups(found),
        *(_breakdown(found, each) for each in found.breakdowns),
        _examples(found),
        *([_authors(found)] if found.authors else []),
        _appendix(found, pipeline.notes(analysis, progress)),
    ]
    with workbooks.workbook(path, progress) as book:
        styles = cache(lambda name: book.add_format({"valign": "top", **STYLES[name]}))
        for done, table in enumerate(tables):
            plain = clipped(re.sub(r"[][:*?/\\']", "_", table.name), SHEET_NAME_BYTES)
            sheet = workbooks.Sheet(book, names.claim(plain))
            _fill(sheet, table, styles, partial(progress, STEP, done / len(tables)))


def _fill(sheet: workbooks.Sheet, table: Table, styles: Styles, tick: Callable[[], None]) -> None:
    for column, width in enumerate(table.widths):
        sheet.cells.set_column(column, column, width)
    heading = [
        Styled(header, "figures' header" if width == FIGURE else "header")
        for header, width in zip(table.headers, table.widths, strict=False)
    ]
    if heading:
        sheet.cells.freeze_panes(1, len(NAMES) if table.headers[0] in NAMES else 0)
    notes = [[], *([Styled(note, "note")] for note in table.notes)]
    for row, cells in enumerate(chain([heading] * bool(heading), table.rows, notes)):
        tick()
        # Not every program makes a row as high as its wrapped text.
        lines = max(map(_lines, cells, table.widths), default=1)
        sheet.cells.set_row(row, LINE_POINTS * min(lines, MOST_LINES))
        for column, cell in enumerate(cells):
            _write(sheet, row, column, cell, styles)


def _lines(cell: Cell, width: int) -> int:
    text = cell.value if isinstance(cell, Styled) and cell.style != "note" else cell
    wrapped = textwrap.wrap(text[:LONGEST_TEXT], width - 1) if isinstance(text, str) else ()
    return max(len(wrapped), 1)


def _write(sheet: workbooks.Sheet, row: int, column: int, cell: Cell, styles: Styles) -> None:
    match cell:
        case Typed(text, value):
            sheet.number(row, column, text, value)
        case Styled(str(text), style):
            sheet.text(row, column, shortened(text, LONGEST_TEXT), styles(style))
        case Styled(value, style):
            sheet.cells.write_number(row, column, value, styles(style))
        case date() if cell.year > 1900:  # Excel's calendar is wrong or missing before that.
            sheet.cells.write_datetime(row, column, cell, styles("date"))
        case int():
            sheet.cells.write_number(row, column, cell, styles("count"))
        case str() | date():
            _write(sheet, row, column, Styled(str(cell), "text"), styles)


def _summary(found: Report) -> Iterator[Sequence[Cell]]:
    yield from ([Styled(found.title, "bold")], [" ".join(found.summary)])
    for trust in found.trust:
        yield from ([], [Styled(trust.verdict, "bold")])
        yield from ([text] for text in (*trust.evidence, *trust.warnings))
    yield from ([], *([reason] for reason in found.left_out))


def _groups(found: Report) -> Table:
    def cells(line: Line) -> list[Cell]:
        estimates: list[Cell] = [
            Styled(words.NO_INTERVALS if line.share else "", "note"),
            *[None] * 7,
        ]
        if figures := line.figures:
            ends = (end for x in (figures.share, figures.right) for end in (x.value, x.low, x.high))
            estimates = [*map(_share, ends), figures.checked.judged, figures.checked.right]
        described = line.suggestion, "; ".join(line.traits)
        return [*_names(line), line.size, _share(line.share), *estimates, *described]

    ranged = (
        f"{x}{end}" for x in ("True share", "Rightly placed") for end in ("", ": from", ": to")
    )
    figures = ["Rows", "Share", *ranged, "Checked", "Right in the check"]
    columns = (
        NAMES | dict.fromkeys(figures, FIGURE) | {"Suggested name": 24, "What sets it apart": 80}
    )
    notes = [words.TRUE_SHARE, *[words.SUBGROUP_SHARE] * bool(found.tree.divisions)]
    notes += [f"Named, but with no rows: {name}." for name in found.empty]
    rows = map(cells, found.outline.lines)
    return Table("Groups", list(columns.values()), rows, list(columns), notes)


def _breakdown(found: Report, table: Breakdown) -> Table:
    """The counts, and beside them each as a share of its line."""

    def cells(names: Sequence[Cell], counts: list[int]) -> list[Cell]:
        size = sum(counts)
        return [*names, size, *counts, *(_share(count / size) for count in counts)]

    labels, spans = list(table.labels), list[list[Cell]]()
    if timeline := table.timeline:
        labels[: len(timeline)] = (
            label + "*" * part for label, part in zip(labels, timeline.partial, strict=False)
        )
        ends = [min(day - timedelta(1), timeline.last) for day in timeline.bounds[1:]]
        starts = [max(day, timeline.first) for day in timeline.bounds[:-1]]
        spans = [["First day", None, None, *starts], ["Last day", None, None, *ends]]
    lines = map(cells, map(_names, found.outline.lines), table.counts.tolist())
    rows = [*spans, cells([Styled("All rows", "bold"), None], table.totals.tolist()), *lines]
    headers = [*NAMES, "Rows", *labels, *(f"Share: {label}" for label in labels)]
    widths = [*NAMES.values(), *[FIGURE] * (1 + 2 * len(labels))]
    return Table(table.title, widths, rows, headers, [*table.highlights, *table.notes])


def _examples(found: Report) -> Table:
    columns, shown = found.examples.columns, found.examples.of
    texts = any(example.text for each in shown.values() for example in each)
    rows: list[list[Cell]] = [
        [*_names(line), example.title, "yes" if example.pinned else None]
        + [example.text] * texts
        + [
            Typed(cell, float(column.values[example.row])) if kind_of(column).numeric else cell
            for column, cell in zip(columns, example.cells, strict=True)
        ]
        for line, each in shown.items()
        for example in each
    ]
    headers = [*NAMES, "Row", "Chosen", *["Text"] * texts, *(column.name for column in columns)]
    widths = [*NAMES.values(), 16, 9, *[80] * texts, *[16] * len(columns)]
    return Table("Examples", widths, rows, headers)


def _authors(found: Report) -> Table:
    headers, *lines = found.authors
    rows: list[list[Cell]] = [
        [name, *(int(cell.replace(",", "")) for cell in counts), error]
        for name, *counts, error in lines
    ]
    return Table("Who answered", [28, FIGURE, FIGURE, 28], rows, headers)


def _appendix(found: Report, notes: Sequence[str]) -> Table:
    rows: list[list[Cell]] = []
    for each in found.diagnostics.quantities:
        style = "share" if each.text.endswith("%") else "number"
        worded = each.value is None or each.text.isalpha()  # Such as "yes", or "inf".
        value = each.text if worded else Styled(each.value or 0, style)
        label = ", ".join(filter(None, (each.label, each.symbol)))
        rows.append([each.section, label, value, each.meaning])
    rows += (["Settings", label, None, text] for label, text in settings_in_words(found).items())
    rows += (["What was done with the data", None, None, note] for note in notes)
    return Table("Appendix", [28, 34, FIGURE, 100], rows, ["Section", "Figure", "Value", "Meaning"])


def _names(line: Line) -> tuple[Cell, Cell]:
    return (line.parent.title, line.title) if line.parent else (Styled(line.title, "bold"), None)


def _share(value: float | None) -> Cell:
    return None if value is None else Styled(value, "share")
