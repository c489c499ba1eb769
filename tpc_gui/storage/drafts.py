"""Projects that have no name yet. They live in the user's data folder, and outlast a crash."""

import json
import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from tpc_gui.core.errors import InputError
from tpc_gui.data.wording import count
from tpc_gui.storage.database import Database
from tpc_gui.storage.files import PROJECT_SUFFIX, same_file, unwritable
from tpc_gui.storage.locks import ProjectLock

REPLIES = ("pair", "pick")
NO_CORRECTIONS = ("retract", "pin", "add", "switch")


@dataclass(frozen=True)
class Draft:
    path: Path
    name: str
    """Of the data."""
    answers: int
    corrections: int
    modified: datetime

    @property
    def work(self) -> str:
        corrections = f" and {count(self.corrections, 'correction')}" if self.corrections else ""
        return count(self.answers, "answer") + corrections


def folder() -> Path:
    return platformdirs.user_data_path("tpc-gui", appauthor=False) / "drafts"


def new_path() -> Path:
    try:
        folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder(), error) from error
    return folder() / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}{PROJECT_SUFFIX}"


def is_draft(path: Path) -> bool:
    return same_file(path.parent, folder())


def drafts() -> list[Draft]:
    """Those that can be resumed, latest first. Any that a crash left empty are cleared away."""
    found = []
    for path in folder().glob(f"[!.]*{PROJECT_SUFFIX}"):
        # One that is open elsewhere, damaged or from a newer release is left alone.
        with suppress(LookupError, OSError, TypeError, ValueError):
            lock = ProjectLock(path)
            try:
                if draft := _read(path):
                    found.append(draft)
                else:
                    path.unlink()
            finally:
                lock.release()
    return sorted(found, key=lambda draft: draft.modified, reverse=True)


def discard(path: Path) -> None:
    if not is_draft(path):
        raise InputError(f"{path} is a saved project, not a draft, so it has been left alone.")
    lock = ProjectLock(path)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        lock.release()


def _read(path: Path) -> Draft | None:
    database = Database(path)
    with database.opening() as connection:
        [(name,)] = connection.execute("SELECT json FROM inputs WHERE key = 'name'")
        counts = _count_format_1(connection) if database.format == 1 else _count(connection)
    if counts is None:
        return None
    return Draft(path, json.loads(name), *counts, datetime.fromtimestamp(path.stat().st_mtime))


def _count(connection: sqlite3.Connection) -> tuple[int, int] | None:
    """The answers and the corrections that stand, or None if nothing was ever said."""
    said = connection.execute("SELECT position, act, kind FROM statements").fetchall()
    retractions = connection.execute("SELECT json FROM statements WHERE kind = 'retract'")
    retracted = {at for (text,) in retractions for at in json.loads(text)["positions"]}
    standing = [(act, kind) for at, act, kind in said if at not in retracted]
    answers = [act for act, kind in standing if kind in REPLIES]
    corrections = {act for act, kind in standing if kind not in NO_CORRECTIONS}.difference(answers)
    return (len(answers), len(corrections)) if said else None


def _count_format_1(connection: sqlite3.Connection) -> tuple[int, int] | None:
    [counts] = connection.execute(
        "SELECT (SELECT count(*) FROM answers), (SELECT count(*) FROM names)"
    )
    return counts if any(counts) else None
