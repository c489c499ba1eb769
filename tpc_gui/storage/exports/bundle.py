"""The files that a user takes away. Each is written whole or not at all."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset, id_column
from tpc_gui.data.limits import size
from tpc_gui.data.subset import subset
from tpc_gui.storage import exports
from tpc_gui.storage.exports import sheets, workbooks
from tpc_gui.storage.exports.answer_files import write_answer_rows
from tpc_gui.storage.exports.assignments import Assignments
from tpc_gui.storage.exports.cells import write_cells
from tpc_gui.storage.exports.counts import write_counts
from tpc_gui.storage.exports.report.book import write_book
from tpc_gui.storage.exports.summary import summary, write_summary
from tpc_gui.storage.files import (
    make_folder,
    real,
    refuse_data,
    require_suffix,
    same_file,
    written_whole,
)
from tpc_gui.storage.locks import AlreadyOpen, ProjectLock
from tpc_gui.storage.project.copies import is_spare, settle, write_copy

RESULT_FILES = ("clusters.csv", "answers.csv", "z_factor.npy", "report.json", "report.html")
COUNTS_FILE = "counts.csv"
CELLS_FILE = "clusters.h5ad"
PROJECT_FILE = "project.tpc"
MAX_DENSE_ROWS = 30_000
DENSE_BLOCK_CELLS = 2**19
DENSE_DECIMALS = 4


def export_all(
    pipeline: Pipeline,
    analysis: Analysis,
    folder: Path | str,
    progress: Progress = silent,
    *,
    points: np.ndarray | None = None,
    read_from: Path | None = None,
    count_by: Sequence[Column] = (),
    scores: dict[str, float | None] | None = None,
) -> list[Path]:
    """The result files and then the project. None replaces an old one until all are complete.

    `points` is the map for the report. `read_from` is an input project, which stays as it is.
    With columns to `count_by`, the counts are among the result files. `scores` take the place of
    those in report.json.
    """
    folder, names = Path(folder), result_files(analysis.dataset, bool(count_by))
    check_folder(folder, analysis, names)
    groups = pipeline.groups(analysis, progress)
    make_folder(folder)
    with ExitStack() as stack:
        project, lock = _place_for_project(folder, analysis, read_from)
        stack.callback(lock.release)
        paths = [*(folder / name for name in names), project]

        def staged(position: int) -> Path:
            return stack.enter_context(written_whole(paths[position], analysis))

        assignments = _assignments(pipeline, analysis, progress)
        assignments.write_csv(staged(0), progress)
        write_answer_rows(analysis, staged(1))
        np.save(staged(2), groups.factor)
        write_summary(summary(pipeline, analysis, progress) | (scores or {}), staged(3))
        report = exports.render_report(pipeline, analysis, progress, points)
        staged(4).write_text(report, encoding="utf-8")
        if count_by:
            write_counts(groups, count_by, staged(5), progress)
        if CELLS_FILE in names:
            write_cells(assignments, staged(-2), progress)
        write_copy(pipeline, analysis, staged(-1), real(project), progress)
        settle(real(project))
    return paths


def result_files(dataset: Dataset, counts: bool = False) -> tuple[str, ...]:
    return (*RESULT_FILES, *[COUNTS_FILE] * counts, *[CELLS_FILE] * bool(dataset.expression))


def check_folder(folder: Path, analysis: Analysis, names: Sequence[str] = RESULT_FILES) -> None:
    """Refuse, before the work, a file or a folder where a result would replace the data."""
    for place in (folder, *folder.parents):
        if os.path.isfile(place):  # noqa: PTH113 - unlike Path.is_file, it never raises
            raise InputError(f"{place} is a file. Give a folder for the results.")
    for name in names:
        refuse_data(folder / name, analysis.dataset)


def write_assignments(
    pipeline: Pipeline,
    analysis: Analysis,
    path: Path | str,
    progress: Progress = silent,
    rows: np.ndarray | None = None,
) -> None:
    """Of these rows, which ascend, or else of all."""
    path, dataset = Path(path), analysis.dataset
    writers: dict[str, Callable[[Assignments, Path, Progress], None]]
    writers = {".csv": Assignments.write_csv, ".xlsx": Assignments.write_xlsx}
    writers |= {".h5ad": write_cells} if dataset.expression and rows is None else {}
    if (suffix := require_suffix(path, *writers)) == ".xlsx":
        count = dataset.n if rows is None else len(rows)
        workbooks.require_sheet(path, count, len(dataset.columns) + 3)
    with written_whole(path, analysis) as temporary:
        assignments = _assignments(pipeline, analysis, progress)
        assignments = assignments if rows is None else _selected(assignments, rows)
        writers[suffix](assignments, temporary, progress)


def write_report(
    pipeline: Pipeline,
    analysis: Analysis,
    path: Path | str,
    progress: Progress = silent,
    points: np.ndarray | None = None,
) -> None:
    """A page or a workbook. `points` is the page's map, if a fine one is at hand."""
    workbook = require_suffix(Path(path), ".html", ".xlsx") == ".xlsx"
    with written_whole(path, analysis) as temporary:
        if workbook:
            write_book(pipeline, analysis, temporary, progress)
        else:
            page = exports.render_report(pipeline, analysis, progress, points)
            temporary.write_text(page, encoding="utf-8")


def dense_z_size(n_rows: int, suffix: str) -> int:
    """In bytes: exact for .npy but for its header, and about right for .csv."""
    return n_rows * n_rows * (4 if suffix.lower() == ".npy" else DENSE_DECIMALS + 3)


def write_dense_z(
    pipeline: Pipeline,
    analysis: Analysis,
    rows: Sequence[int] | np.ndarray,
    path: Path | str,
    progress: Progress = silent,
) -> None:
    """Z′ among these rows, in their order. A CSV has their ids along both edges."""
    path, rows = Path(path), np.asarray(rows, dtype=np.int64)
    suffix = require_suffix(path, ".csv", ".npy")
    if not 0 < len(rows) <= MAX_DENSE_ROWS:
        raise InputError(
            f"Z′ for {len(rows):,} rows would take {size(dense_z_size(len(rows), suffix))}. Select "
            f"from 1 to {MAX_DENSE_ROWS:,} rows, or use z_factor.npy: it holds F, with Z′ = FFᵀ."
        )
    factor = pipeline.clustering(analysis, progress).factor[rows].astype(float)
    with written_whole(path, analysis) as temporary, temporary.open("wb") as file:
        if suffix == ".npy":
            header = {"descr": "<f4", "fortran_order": False, "shape": (len(rows), len(rows))}
            np.lib.format.write_array_header_1_0(file, header)
            for _, block in _blocks(factor, progress):
                file.write(block.astype("<f4").tobytes())
            return
        ids = analysis.dataset.ids(rows)
        sheets.write_csv_header(file, ["id", *ids])
        for part, block in _blocks(factor, progress):
            labels = sheets.defused(pa.array(ids[part], pa.string()))
            sheets.write_csv_matrix(file, labels, block.round(DENSE_DECIMALS) + 0.0)


def _blocks(factor: np.ndarray, progress: Progress) -> Iterator[tuple[slice, np.ndarray]]:
    for part in in_turn(len(factor), DENSE_BLOCK_CELLS // len(factor), progress, "Writing Z′"):
        yield part, factor[part] @ factor.T


def _assignments(pipeline: Pipeline, analysis: Analysis, progress: Progress) -> Assignments:
    found = tree(pipeline, analysis, progress)
    clustering, names = found.groups.clustering, found.groups.export_names
    return Assignments(
        analysis.dataset, clustering.labels, clustering.confidence, names, found.subclusters
    )


def _selected(whole: Assignments, rows: np.ndarray) -> Assignments:
    dataset = subset(replace(whole.dataset, vectors=None, similarity=None, expression=None), rows)
    if not (dataset.features or dataset.holder("id")):  # Nothing else would tell which they are.
        numbers = id_column(pa.array(whole.dataset.ids(rows), pa.string()))
        dataset = replace(dataset, columns=(numbers, *dataset.columns))
    inner = whole.subclusters
    return replace(
        whole,
        dataset=dataset,
        labels=whole.labels[rows],
        confidence=whole.confidence[rows],
        subclusters=inner and replace(inner, labels=inner.labels[rows]),
    )


def _place_for_project(
    folder: Path, analysis: Analysis, read_from: Path | None
) -> tuple[Path, ProjectLock]:
    """project.tpc, or else project-2.tpc and so on: the first whose replacing loses nothing."""
    for copy in itertools.count(1):
        path = folder / (PROJECT_FILE if copy == 1 else f"project-{copy}.tpc")
        with suppress(AlreadyOpen):
            lock = ProjectLock(real(path))
            with lock.released_on_failure():
                if not (read_from and same_file(path, read_from)) and is_spare(path, analysis):
                    return path, lock
            lock.release()
    raise AssertionError
