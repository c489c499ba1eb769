"""Projects that have no name yet. They live in the user's data folder, and outlast a crash."""

import json
import secrets
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from tpc_gui.core.errors import InputError
from tpc_gui.storage.database import Database
from tpc_gui.storage.files import PROJECT_SUFFIX, same_file, unwritable
from tpc_gui.storage.locks import ProjectLock


@dataclass(frozen=True)
class Draft:
    path: Path
    name: str
    """Of the data."""
    answers: int
    modified: datetime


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
        with suppress(ValueError, OSError):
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
    with closing(Database.open(path)) as database:
        [(name, answers, names)] = database.query(
            "SELECT json, (SELECT count(*) FROM answers), (SELECT count(*) FROM names) "
            "FROM inputs WHERE key = 'name'"
        )
    if not answers and not names:
        return None
    return Draft(path, json.loads(name), answers, datetime.fromtimestamp(path.stat().st_mtime))
