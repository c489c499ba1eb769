"""An open project: every change is on the disk before the call that made it returns."""

import os
import threading
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from tpc_gui.analysis.document.names import export_names
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.storage import drafts
from tpc_gui.storage.database import Closed, Database
from tpc_gui.storage.files import real, written_whole
from tpc_gui.storage.locks import ProjectLock
from tpc_gui.storage.project import identity, results, tables
from tpc_gui.storage.project.ledger import Ledger
from tpc_gui.storage.project.saved import (
    DataMoved,
    Restored,
    SavedProject,
    require_file,
    spectrum_inputs,
)

__all__ = ["DataMoved", "Project", "Restored"]


class Project(SavedProject):
    """Usable from any thread, and locked against a second opener. See `create` and `open`."""

    def __init__(self, path: Path, lock: ProjectLock) -> None:
        super().__init__(path)
        self._lock = lock
        self._written = self.tables
        self._changing = threading.RLock()
        self._keeping = threading.Lock()

    @classmethod
    def create(cls, analysis: Analysis, path: Path | None = None) -> "Project":
        """With no path, a draft."""
        path = real(path or drafts.new_path())
        ledger = Ledger(reading=identity.reading(analysis.dataset)).recording(analysis, path)
        lock = _lock_beside(path)
        with lock.released_on_failure():
            _write_whole(path, analysis, ledger)
            project = cls(path, lock)
        project._ledger = project._ledger_of[analysis.dataset] = ledger
        return project

    @classmethod
    def open(cls, path: Path | str) -> "Project":
        path = require_file(path)
        if not os.access(path, os.W_OK):
            raise InputError(
                f"{path} is read-only, so answers could not be saved. Open a copy of it in a "
                "folder that you may write to."
            )
        lock = ProjectLock(path)
        with lock.released_on_failure():
            return cls(path, lock)

    @property
    def named(self) -> bool:
        return not drafts.is_draft(self.path)

    def commit(self, analysis: Analysis) -> None:
        with self._changing:
            ledger = self._recording(analysis, self.path)
            # Held even if the disk refuses it, so that reading the data again loses no answer.
            self._ledger = self._ledger_of[analysis.dataset] = ledger
            tables.write(self._database, self._written, ledger.tables)
            self._written = ledger.tables

    def keep_results(
        self, pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
    ) -> None:
        """Save the spectrum and the model, unless they are saved already. For a worker thread."""
        ledger = self._recording(analysis, self.path)
        with self._keeping, suppress(Closed):
            _save_results(self._database, ledger, pipeline, analysis, progress)

    def save_as(self, path: Path | str, analysis: Analysis) -> None:
        """Written from memory, so it works even if the old file is gone or its disk is full."""
        path = real(path)
        with self._changing:
            in_place = path == self.path
            if in_place and path.exists():
                return self.commit(analysis)
            ledger = self._recording(analysis, path)
            lock = self._lock if in_place else _lock_beside(path)
            with nullcontext() if in_place else lock.released_on_failure():
                _write_whole(path, analysis, ledger, self._database)
                database = Database.open(path)
            self._database.close()
            if not in_place:
                self._leave(delete=not self.named)
            self.path, self._lock, self._database = path, lock, database
            self._written = ledger.tables
            self._ledger = self._ledger_of[analysis.dataset] = ledger

    def close(self) -> None:
        with self._changing:
            super().close()
            self._leave(delete=not (self.named or self._written.answers or self._written.names))

    def _recording(self, analysis: Analysis, path: Path) -> Ledger:
        # A dataset not seen before has the same rows in other roles, or no answers at all.
        ledger = self._ledger_of.get(analysis.dataset) or replace(self._ledger, stale=True)
        return ledger.recording(analysis, path)

    def _leave(self, delete: bool) -> None:
        if delete:
            with suppress(OSError):
                self.path.unlink()
        self._lock.release()

    def _found_spoilt(self) -> None:
        results.forget(self._database)


def write_copy(
    pipeline: Pipeline, analysis: Analysis, empty_file: Path, path: Path, progress: Progress
) -> None:
    """A whole project with its results, in a temporary file that is to become `path`."""
    ledger = Ledger().recording(analysis, path)
    with closing(Database.create(empty_file, path)) as database:
        tables.write(database, tables.Tables(), ledger.tables)
        _save_results(database, ledger, pipeline, analysis, progress)


def _save_results(
    database: Database, ledger: Ledger, pipeline: Pipeline, analysis: Analysis, progress: Progress
) -> None:
    data = results.fingerprint(pipeline.features(analysis, progress), progress)
    spectrum = pipeline.spectrum(analysis, progress)
    results.save(database, "spectrum", spectrum_inputs(analysis), data, spectrum, progress)
    model = pipeline.model(analysis, progress)
    names = export_names(analysis, pipeline.clustering(analysis, progress))
    saved = ledger.tables
    results.save(database, "model", saved.digest(), data, model, progress)
    results.save(database, "names", saved.digest(with_names=True), data, names, progress)


def _lock_beside(path: Path) -> ProjectLock:
    if not os.path.isdir(path.parent):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise InputError(f"There is no folder {path.parent}. Choose one that exists.")
    return ProjectLock(path)


def _write_whole(
    path: Path, analysis: Analysis, ledger: Ledger, results_from: Database | None = None
) -> None:
    with written_whole(path, analysis) as temporary:
        with closing(Database.create(temporary, path)) as database:
            tables.write(database, tables.Tables(), ledger.tables)
            if results_from:
                results.copy(results_from, database)
        settle(path)


def settle(path: Path) -> None:
    """Leave no journal of a crashed project at `path`: SQLite would apply it to the next one."""
    journal = path.with_name(f"{path.name}-journal")
    if journal.exists():
        with suppress(InputError):
            Database.open(path).close()
        journal.unlink(missing_ok=True)
