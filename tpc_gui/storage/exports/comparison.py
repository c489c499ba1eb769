"""A comparison as files: the runs in runs.csv, and its verdict, table and curves in a PDF."""

import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from matplotlib.backends.backend_pdf import PdfPages

from tpc_gui.analysis.compare import charts, words
from tpc_gui.analysis.compare.summary import Comparison
from tpc_gui.core.parallel import slices
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.wording import shortened
from tpc_gui.storage.exports import sheets
from tpc_gui.storage.exports.bundle import check_folder
from tpc_gui.storage.exports.figures import Sheet, Style
from tpc_gui.storage.exports.figures.curve import draw_curve
from tpc_gui.storage.files import make_folder, written_whole

FILES = ("runs.csv", "compare.pdf")
RESULTS = ("seed", "answers", "clusters", "ari", "nmi", "pair_error")
PAGE = Style((11, 6.5))
LINES_A_PAGE = 24
LINE_HEIGHT = 0.03
LINE_LENGTH = 150


def export_comparison(
    comparison: Comparison, folder: Path, progress: Progress = silent
) -> list[Path]:
    """Neither file replaces an old one until both are complete."""
    analysis, paths = comparison.study.analysis, [folder / name for name in FILES]
    check_folder(folder, analysis, FILES)
    make_folder(folder)
    with written_whole(paths[0], analysis) as runs, written_whole(paths[1], analysis) as pdf:
        _write_runs(comparison, runs)
        drawings = list(_pages(comparison))
        with PdfPages(pdf, metadata={"CreationDate": None}) as pages:
            for done, draw in enumerate(drawings):
                progress("Drawing the comparison", done / len(drawings))
                draw(sheet := Sheet(PAGE))
                sheet.set_in_type()
                pages.savefig(sheet)
    return paths


def _write_runs(comparison: Comparison, path: Path) -> None:
    runs = comparison.runs
    columns = {name: [getattr(run.setting, name) for run in runs] for name in words.FIELDS}
    columns["kernel"] = [kernel or "auto" for kernel in columns["kernel"]]
    if any(run.setting.picks for run in runs):
        columns["ask"] = ["groups" if run.setting.picks else "pairs" for run in runs]
    columns |= {name: [getattr(run, name) for run in runs] for name in RESULTS}
    cells = [["" if cell is None else str(cell) for cell in each] for each in columns.values()]
    with path.open("wb") as file:
        sheets.write_csv_header(file, list(columns))
        sheets.write_csv_rows(file, list(map(pa.array, cells)))


def _pages(comparison: Comparison) -> Iterator[partial[None]]:
    headers, lines = words.table(comparison)
    for part in slices(len(lines), LINES_A_PAGE):
        yield partial(_draw_table, comparison, [headers, *lines[part]])
    measure, focus = comparison.measures[0], comparison.entries[0].setting
    for axis in charts.axes(comparison):
        yield partial(draw_curve, charts.chart(comparison, axis, measure, focus)[0])


def _draw_table(comparison: Comparison, lines: list[list[str]], sheet: Sheet) -> None:
    study, colours = comparison.study, sheet.colours
    fields = words.FIELDS if study.simulated else words.FIELDS[:3]
    same = [name for name in fields if name not in words.varying(study.settings) and name != "m"]
    title = shortened(study.analysis.dataset.name, 60)
    title += f": {words.describe(study.settings[0], same)}" if same else ""
    sheet.text(0.03, 0.95, title, weight="bold", color=colours.text)
    account = (words.verdict(comparison), words.grounds(comparison))
    text = "\n".join(textwrap.fill(sentences, LINE_LENGTH) for sentences in account)
    sheet.text(0.03, 0.93, text, va="top", color=colours.text, linespacing=1.5)
    sheet.set_layout_engine("none")
    axes = sheet.add_axes((0.03, 0.8 - LINE_HEIGHT * len(lines), 0.94, LINE_HEIGHT * len(lines)))
    axes.set_axis_off()
    widths = [max(map(len, column)) + 3 for column in zip(*lines, strict=True)]
    table = axes.table(lines, cellLoc="left", colWidths=widths, bbox=(0, 0, 1, 1), edges="B")  # type: ignore[arg-type]
    table.auto_set_font_size(False)
    table.set_fontsize(min(PAGE.font_size, 1350 / sum(widths)))
    for (line, _), cell in table.get_celld().items():
        cell.set_edgecolor(colours.line)
        cell.get_text().set_color(colours.text if line else colours.muted)
        cell.PAD = 0
