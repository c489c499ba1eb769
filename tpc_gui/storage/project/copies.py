"""Whole project files: new ones, exported ones, and those that must not be written over."""

import itertools
import os
import shutil
from contextlib import suppress
from pathlib import Path

from tpc_gui.analysis.batches.familiar import familiar
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.labeller import submodels
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress
from tpc_gui.storage.database import Database
from tpc_gui.storage.files import written_whole
from tpc_gui.storage.project import results, tables
from tpc_gui.storage.project.ledger import recorded
from tpc_gui.storage.project.matching import loses_nothing
from tpc_gui.storage.project.saved import SavedProject, spectrum_inputs
from tpc_gui.storage.project.tables import Tables


def write_whole(
    path: Path, saved: Tables, analysis: Analysis | None, results_from: Database | None = None
) -> Database:
    """Whatever is at `path` stays until the new file is whole and flushed."""
    with written_whole(path, analysis) as temporary:
        new = _filled(temporary, path, saved)
        if results_from:
            results.copy(results_from, new)
        with suppress(OSError):
            shutil.copymode(path, temporary)
        settle(path)
    database = Database(path)
    database.revision = new.revision
    return database


def write_copy(
    pipeline: Pipeline, analysis: Analysis, empty_file: Path, path: Path, progress: Progress
) -> None:
    """A whole project with its results, in a temporary file that is to become `path`."""
    saved = recorded(analysis, path).tables
    save_results(_filled(empty_file, path, saved), saved, pipeline, analysis, progress)


def save_results(
    database: Database, saved: Tables, pipeline: Pipeline, analysis: Analysis, progress: Progress
) -> None:
    data = results.fingerprint(pipeline.features(analysis, progress), progress)
    spectrum = pipeline.spectrum(analysis, progress)
    results.save(database, "spectrum", spectrum_inputs(analysis), data, spectrum, progress)
    model = pipeline.model(analysis, progress)
    names = pipeline.groups(analysis, progress).export_names
    plain, named = saved.digest(), saved.digest(with_roster=True)
    for name, part in (("model", model), ("familiar", familiar(pipeline, analysis, progress))):
        results.save(database, name, plain, data, part, progress)
    inner = submodels(pipeline, analysis, progress)
    for name, value in (("names", names), ("subgroups", inner)):
        results.save(database, name, named, data, value, progress)


def is_spare(path: Path, analysis: Analysis) -> bool:
    """Whether a project of this analysis can take the place of the file with nothing lost."""
    if not path.exists():
        return True
    try:
        with SavedProject(path) as old:
            return loses_nothing(old.tables, recorded(analysis, path))
    except InputError:  # Damaged, foreign or newer: there is no telling what it holds.
        return False


def copy_aside(path: Path) -> Path:
    """Keep a project under a name that is free."""
    SavedProject(path).close()  # One that cannot be read may be still arriving.
    names = (path.with_stem(f"{path.stem} (other version {n})") for n in itertools.count(1))
    other = next(name for name in names if not os.path.lexists(name))
    with written_whole(other) as temporary:
        shutil.copy(path, temporary)
    return other


def settle(path: Path) -> None:
    """Leave no journal of a crashed project at `path`: SQLite would apply it to the next one."""
    journal = path.with_name(f"{path.name}-journal")
    if journal.exists():
        with suppress(InputError):
            Database(path).query("PRAGMA user_version")
        journal.unlink(missing_ok=True)


def _filled(empty_file: Path, path: Path, saved: Tables) -> Database:
    database = Database.create(empty_file, path)
    with database.transaction(revising=True) as connection:
        tables.write(connection, None, saved)
    return database
