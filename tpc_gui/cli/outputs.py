"""What a run writes: the usual files, and those of --by and --folders."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.report.columns import refusal
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column
from tpc_gui.data.load import find_column
from tpc_gui.storage.exports.bundle import (
    COUNTS_FILE,
    RESULT_FILES,
    check_folder,
    export_all,
    result_files,
)
from tpc_gui.storage.exports.folders.copying import GROUPS_FOLDER, copy_files
from tpc_gui.storage.exports.folders.originals import refuse_place
from tpc_gui.storage.exports.folders.record import RECORD_FILE
from tpc_gui.storage.files import refuse_inputs


def check_outputs(analysis: Analysis, options: Namespace) -> None:
    """Refuse before the work what could not be written after it."""
    check_folder(
        options.out, analysis, result_files(analysis.dataset, bool(_counted_by(analysis, options)))
    )
    if options.folders:
        refuse_place(options.out / GROUPS_FOLDER, analysis.dataset)


def spared(path: Path, options: Namespace) -> Path:
    """An input file, unless one of this run's results would replace it."""
    for name in (*RESULT_FILES, *[COUNTS_FILE] * bool(options.by)):
        refuse_inputs(options.out / name, path)
    return path


def write_outputs(
    pipeline: Pipeline,
    analysis: Analysis,
    options: Namespace,
    scores: dict[str, float | None],
    notes: list[str],
    progress: Progress,
) -> tuple[list[Path], str]:
    """The files, and what was copied, in words."""
    out, by = options.out, _counted_by(analysis, options)
    if by:
        names = tuple(column.name for column in by)
        analysis = replace(analysis, report=replace(analysis.report, columns=names))
    paths = export_all(
        pipeline, analysis, out, progress, read_from=options.data, count_by=by, scores=scores
    )
    if not by and (out / COUNTS_FILE).exists():
        notes.append(_outdated(out / COUNTS_FILE, "--by"))
    if options.folders:
        copied = copy_files(pipeline, analysis, out, progress)
        notes += copied.notes
        return paths, copied.outcome
    if (out / RECORD_FILE).exists() and (out / GROUPS_FOLDER).exists():
        notes.append(_outdated(out / GROUPS_FOLDER, "--folders"))
    return paths, ""


def _counted_by(analysis: Analysis, options: Namespace) -> list[Column]:
    columns = list(dict.fromkeys(find_column(analysis.dataset, x) for x in options.by or ()))
    for problem in filter(None, map(refusal, columns)):
        raise InputError(f"--by: {problem} Choose a category, a number or a date.")
    return columns


def _outdated(path: Path, flag: str) -> str:
    return f"{path} was left as it is. Give {flag} to bring it up to date."
