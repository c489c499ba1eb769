"""A batch of questions for someone else to answer in a spreadsheet."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from PIL import Image, ImageOps

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.telling import separations
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure, Pair, ordered
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.storage.exports import sheets, workbooks
from tpc_gui.storage.files import require_suffix, written_whole

COLUMNS = ("a", "b", "answer")
WORDS = {True: "same", False: "different", None: "unsure"}
MAX_QUESTIONS = 5_000
PICTURE_PIXELS = 128


def write_questions(
    pipeline: Pipeline,
    analysis: Analysis,
    count: int,
    path: Path | str,
    progress: Progress = silent,
) -> int:
    """Returns how many were written: fewer than `count` if no more are left to ask."""
    path, dataset = Path(path), analysis.dataset
    suffix = require_suffix(path, ".csv", ".xlsx")
    if not 1 <= count <= MAX_QUESTIONS:
        raise InputError(f"A batch holds from 1 to {MAX_QUESTIONS:,} questions, not {count:,}.")
    pairs = np.array(choose_pairs(pipeline, analysis, count, progress))
    if not len(pairs):
        raise InputError("No questions are left to ask. Export the answers or the clusters.")
    weights = separations(dataset, pipeline.clustering(analysis, progress), progress)
    shown: list[tuple[str, list[str]]] = []
    for name, cells in cards.spelled_out(dataset, pairs.ravel(), weights, progress):
        shown += [(f"a: {name}", cells[::2]), (f"b: {name}", cells[1::2])]
    with written_whole(path, analysis) as temporary:
        if suffix == ".csv":
            _write_csv(temporary, dataset, pairs, shown)
        else:
            _write_xlsx(temporary, dataset, pairs, shown, progress)
    return len(pairs)


def choose_pairs(
    pipeline: Pipeline, analysis: Analysis, count: int, progress: Progress
) -> list[Pair]:
    """None is repeated, answered or implied."""
    closure = Closure(analysis.log.evidence.pairs)
    chosen: dict[Pair, Pair] = {}
    for pair in _candidates(pipeline, analysis, progress):
        progress("Choosing the questions", len(chosen) / count)
        if ordered(*pair) not in closure.asked and closure.implied(*pair) is None:
            chosen.setdefault(ordered(*pair), pair)
        if len(chosen) == count:
            break
    return list(chosen.values())


def _candidates(pipeline: Pipeline, analysis: Analysis, progress: Progress) -> Iterator[Pair]:
    """Each question depends on the answers before it, so the present clusters stand in for them."""
    labels = pipeline.clustering(analysis, progress).labels

    def guess(a: int, b: int) -> Answer:
        return Answer(a, b, bool(labels[a] == labels[b]))

    yield from analysis.plan.pairs if analysis.plan else ()
    evidence = pipeline.evidence(analysis, progress)
    yield from pipeline.method(analysis, progress).batch(evidence, guess, progress)


def _write_csv(
    path: Path, dataset: Dataset, pairs: np.ndarray, shown: list[tuple[str, list[str]]]
) -> None:
    columns = [sheets.escaped_ids(dataset.ids(rows)) for rows in pairs.T]
    columns.append(pa.repeat("", len(pairs)))
    columns += [sheets.defused(pa.array(cells, pa.string())) for _, cells in shown]
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # Without it, Excel garbles every accent.
        sheets.write_csv_header(file, [*COLUMNS, *(header for header, _ in shown)])
        sheets.write_csv_rows(file, columns)


def _write_xlsx(
    path: Path,
    dataset: Dataset,
    pairs: np.ndarray,
    shown: list[tuple[str, list[str]]],
    progress: Progress,
) -> None:
    pictured = ["a: picture", "b: picture"] if cards.has_pictures(dataset) else []
    headers = [*COLUMNS, *pictured, *(header for header, _ in shown)]
    first_shown = len(COLUMNS) + len(pictured)
    ids = [dataset.ids(rows) for rows in pairs.T]
    with workbooks.worksheet(path, "Questions", headers, progress) as sheet:
        choices = {"validate": "list", "source": list(WORDS.values()), "show_error": False}
        sheet.cells.data_validation(1, 2, len(pairs), 2, choices)
        if pictured:
            sheet.cells.set_column_pixels(len(COLUMNS), first_shown - 1, PICTURE_PIXELS + 4)
        for at, pair in enumerate(pairs):
            progress("Writing the questions", at / len(pairs))
            for side, row in enumerate(pair):
                sheet.text(at + 1, side, sheets.doubled_apostrophe(ids[side][at]))
                if pictured and (png := picture(dataset, row)):
                    sheet.cells.set_row_pixels(at + 1, PICTURE_PIXELS + 4)
                    sheet.cells.insert_image(at + 1, len(COLUMNS) + side, "", {"image_data": png})
            for column, (_, cells) in enumerate(shown, first_shown):
                sheet.text(at + 1, column, cells[at])


def picture(dataset: Dataset, row: int) -> io.BytesIO | None:
    pixels = cards.picture(dataset, row, PICTURE_PIXELS)
    if pixels is None:
        return None
    png = io.BytesIO()
    size = (PICTURE_PIXELS, PICTURE_PIXELS)
    ImageOps.contain(Image.fromarray(pixels), size, Image.Resampling.NEAREST).save(png, "PNG")
    return png
