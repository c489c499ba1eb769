"""An open project: every change is on the disk before the call that made it returns."""

import os
import threading
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.source import Source
from tpc_gui.storage import drafts
from tpc_gui.storage.database import FORMAT, Closed, Database, Replaced, Unusable
from tpc_gui.storage.files import real
from tpc_gui.storage.locks import ProjectLock
from tpc_gui.storage.project import results, tables
from tpc_gui.storage.project.copies import copy_aside, save_results, write_whole
from tpc_gui.storage.project.identity import file_stamp
from tpc_gui.storage.project.ledger import Ledger, recorded
from tpc_gui.storage.project.saved import DataMoved, Restored, SavedProject, require_file
from tpc_gui.storage.project.tables import Tables

__all__ = ["DataMoved", "Project", "Restored"]


class Project(SavedProject):
    """Usable from any thread, and locked against a second opener. See `create` and `open`."""

    def __init__(
        self, database: Database, written: Tables, lock: ProjectLock, first: Ledger | None = None
    ) -> None:
        self._database, self.tables, self._ledger = database, written, first
        self._written = written
        self._first = first
        """Undo can bring back the reading that the project was created with."""
        self._lock = lock
        self._worked_on = first is not None
        self._changing = threading.RLock()
        self._keeping = threading.Lock()

    @classmethod
    def create(cls, analysis: Analysis, path: Path | None = None) -> "Project":
        """With no path, a draft."""
        path, dataset = real(path or drafts.new_path()), analysis.dataset
        ledger = recorded(analysis, path, Ledger.empty(dataset, file_stamp(dataset)))
        lock = _lock_beside(path)
        with lock.released_on_failure():
            return cls(write_whole(path, ledger.tables, analysis), ledger.tables, lock, ledger)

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
            saved = SavedProject(path)
        return cls(saved._database, saved.tables, lock)

    @property
    def named(self) -> bool:
        return not drafts.is_draft(self.path)

    def restore(
        self, pipeline: Pipeline, progress: Progress = silent, source: Source | None = None
    ) -> Restored:
        """A file of an earlier format is migrated, now that it has proved to open."""
        restored = super().restore(pipeline, progress, source)
        # If the disk refuses, the project opens all the same, and the first commit says so.
        with self._changing, suppress(InputError):
            if self._database.format < FORMAT and not self._database.is_replaced():
                self._rewrite()
        return restored

    def commit(self, analysis: Analysis) -> str | None:
        """Returns a note for the user if another program had replaced the file."""
        with self._changing:
            # Held even if the disk refuses it, so that reading the data again loses no answer.
            self._ledger = self._recorded(analysis, self.path)
            self.tables, self._worked_on = self._ledger.tables, True
            return self._write()

    def prepared(self, analysis: Analysis) -> Analysis:
        """With the slow part of a large commit done already. For a worker thread."""
        ledger = self._recorded(analysis, self.path)
        for block in ledger.tables.blocks["log"]:
            _ = block.packed_ids
        return replace(analysis, saved=ledger)

    def keep_results(
        self, pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
    ) -> None:
        """Save the spectrum and the model, unless they are saved already. For a worker thread."""
        database = self._database
        if database.format == FORMAT:
            saved = self._recorded(analysis, self.path).tables
            with self._keeping, suppress(Closed, Replaced, Unusable):
                save_results(database, saved, pipeline, analysis, progress)

    def save_as(self, path: Path | str, analysis: Analysis) -> str | None:
        """Written from memory, so it works even if the old file is gone or its disk is full."""
        path = real(path)
        with self._changing:
            in_place = path == self.path
            if in_place and path.exists():
                return self.commit(analysis)
            ledger = self._recorded(analysis, path)
            lock = self._lock if in_place else _lock_beside(path)
            with nullcontext() if in_place else lock.released_on_failure():
                database = write_whole(path, ledger.tables, analysis, self._database)
            if not in_place:
                self._leave(delete=not self.named)
            self._database.close()
            self._database, self._lock, self._ledger = database, lock, ledger
            self.tables = self._written = ledger.tables
            self._worked_on = True
            return None

    def close(self) -> None:
        with self._changing:
            if self._worked_on:  # The file may have been replaced since the last commit.
                with suppress(InputError):
                    self._write()
            self._leave(delete=not (self.named or self._written.statements))

    def _recorded(self, analysis: Analysis, path: Path) -> Ledger:
        return recorded(analysis, path, self._ledger, self._first)

    def _write(self) -> str | None:
        try:
            if self._database.format == FORMAT:
                with suppress(Replaced):
                    with self._database.transaction(revising=True) as connection:
                        tables.write(connection, self._written, self.tables)
                    self._written = self.tables
                    return None
            other = copy_aside(self.path) if self._database.is_replaced() else None
        except Unusable as error:
            raise InputError(
                f"{self.path} was changed or damaged while it was open, and has been left as it "
                "is. Save the project somewhere else to keep your work."
            ) from error
        self._rewrite()
        if other is None:
            return None
        return (
            f"Another program replaced {self.path.name} while it was open. Your work is saved "
            f"there again, and the other version is beside it as {other.name}."
        )

    def _rewrite(self) -> None:
        with self._database.turn:  # Or a worker's journal could be applied to the new file.
            database = write_whole(self.path, self.tables, None, self._database)
            self._database.close()
        self._database, self._written = database, self.tables

    def _leave(self, delete: bool) -> None:
        with self._database.turn:
            with suppress(OSError, InputError):
                if delete and not self._database.is_replaced():
                    self.path.unlink()
            self._database.close()
        self._lock.release()

    def _found_spoilt(self) -> None:
        if self._database.format == FORMAT:
            with suppress(Replaced):
                results.forget(self._database)


def _lock_beside(path: Path) -> ProjectLock:
    if not os.path.isdir(path.parent):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise InputError(f"There is no folder {path.parent}. Choose one that exists.")
    return ProjectLock(path)
