"""The project's SQLite file: its format, and its failures in plain words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tpc_gui.core.errors import InputError

APPLICATION_ID = int.from_bytes(b"TPCg")
FORMAT = 1

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE inputs (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE layouts (key INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE items (key INTEGER PRIMARY KEY, layout INTEGER NOT NULL REFERENCES layouts,
    position INTEGER NOT NULL, id TEXT, content BLOB NOT NULL);
CREATE TABLE answers (key INTEGER PRIMARY KEY, a INTEGER NOT NULL REFERENCES items,
    b INTEGER NOT NULL REFERENCES items, answer TEXT NOT NULL, origin TEXT NOT NULL);
CREATE TABLE names (key INTEGER PRIMARY KEY, item INTEGER NOT NULL REFERENCES items,
    name TEXT NOT NULL);
CREATE TABLE plan (key INTEGER PRIMARY KEY, a INTEGER NOT NULL REFERENCES items,
    b INTEGER NOT NULL REFERENCES items, purpose TEXT NOT NULL);
CREATE TABLE results (name TEXT PRIMARY KEY, inputs TEXT NOT NULL, data TEXT NOT NULL,
    json TEXT NOT NULL, pieces TEXT NOT NULL);
CREATE TABLE pieces (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
"""

_ELSEWHERE = "Earlier answers are safe. Save the project somewhere else to keep the rest."
_FAILURES = {
    sqlite3.SQLITE_FULL: f"could not be saved: the disk is full. {_ELSEWHERE}",
    sqlite3.SQLITE_IOERR: f"could not be saved or read: the disk is full or faulty. {_ELSEWHERE}",
    sqlite3.SQLITE_READONLY: "is read-only, or was moved or deleted while open. "
    "Save or copy the project to a folder that you may write to.",
    sqlite3.SQLITE_CANTOPEN: "could not be opened. Check that it exists, and that you may write "
    "to it and to its folder.",
    sqlite3.SQLITE_BUSY: "is in use by another program. Close that program and try again.",
    sqlite3.SQLITE_NOTADB: "is not a project, or is damaged. Choose a project file (.tpc).",
}


class Closed(InputError):
    """The project was closed or saved elsewhere while a worker still held its file."""


def damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is damaged, and has been left as it is. Open a backup, or open the data again "
        "and import an exported answers.csv."
    )


class Database:
    """One connection, for any thread.

    It keeps a rollback journal rather than a write-ahead log, so that between commits the project
    is a single file that can be copied or sent.
    """

    def __init__(self, path: Path, shown_as: Path | None = None) -> None:
        self.path = path
        self._shown = shown_as or path
        self._turn = threading.Lock()
        self._open = True
        with self._explained():
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=rw",
                uri=True,
                isolation_level=None,
                check_same_thread=False,
            )

    @classmethod
    def create(cls, empty_file: Path, shown_as: Path) -> "Database":
        database = cls(empty_file, shown_as)
        with database.closed_on_failure(), database._explained():
            # Nobody sees this file until it is whole and has been flushed and renamed.
            database._connection.executescript(
                f"PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; {SCHEMA}"
            )
        return database

    @classmethod
    def open(cls, path: Path) -> "Database":
        database = cls(path)
        with database.closed_on_failure():
            if database.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
                raise InputError(f"{path} {_FAILURES[sqlite3.SQLITE_NOTADB]}")
            [(version,)] = database.query("PRAGMA user_version")
            if version > FORMAT:
                raise InputError(
                    f"{path} was saved by a newer release, in format {version}; this one reads "
                    f"format {FORMAT}. Upgrade tpc-gui to open it."
                )
            # EXTRA also flushes the journal's deletion, which is the moment of commit.
            database.query("PRAGMA synchronous = EXTRA")
            database.query("PRAGMA secure_delete = OFF")
            database.query("PRAGMA trusted_schema = OFF")
        return database

    def verify(self) -> None:
        if self.query("PRAGMA quick_check(1)") != [("ok",)]:
            raise damaged(self._shown)

    def query(self, statement: str, *values: object) -> list[tuple]:
        with self._turn, self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explained(), self._connection:
            self._connection.execute("BEGIN")
            yield self._connection

    @contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._turn:
            self._open = False
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if not self._open:
            raise Closed(f"{self._shown} has been closed. Open it again.")
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            failure = _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if failure is None:
                raise damaged(self._shown) from error
            raise InputError(f"{self._shown} {failure}") from error
