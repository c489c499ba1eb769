"""The project's SQLite file: its format, and its failures in plain words."""

import hashlib
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from tpc_gui.core.errors import InputError

APPLICATION_ID = int.from_bytes(b"TPCg")
FORMAT = 2

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE inputs (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE statements (position INTEGER PRIMARY KEY, act INTEGER NOT NULL, kind TEXT NOT NULL,
    author TEXT NOT NULL, origin TEXT NOT NULL, json TEXT NOT NULL, items INTEGER NOT NULL);
CREATE TABLE layouts (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE blocks (owner TEXT NOT NULL, key INTEGER NOT NULL,
    layout TEXT NOT NULL REFERENCES layouts, items BLOB NOT NULL, positions BLOB NOT NULL,
    ids BLOB, content BLOB NOT NULL, PRIMARY KEY (owner, key));
CREATE TABLE results (name TEXT PRIMARY KEY, inputs TEXT NOT NULL, data TEXT NOT NULL,
    json TEXT NOT NULL, pieces TEXT NOT NULL);
CREATE TABLE pieces (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
INSERT INTO inputs VALUES ('revision', '""');
"""

# EXTRA also flushes the journal's deletion, which is the moment of commit. Without fullfsync,
# macOS leaves what was flushed in the drive's own cache.
_DURABLE = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
# Nobody sees a new file until it is whole and has been flushed and renamed.
_UNSEEN = "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;"

_MAKE_ROOM = "Make room, or save it somewhere else. What was saved before is safe."
_FAILURES = {
    sqlite3.SQLITE_FULL: "The disk is full, so {} could not be saved. " + _MAKE_ROOM,
    sqlite3.SQLITE_IOERR: "The disk is full or faulty, so {} could not be saved or read. "
    + _MAKE_ROOM,
    sqlite3.SQLITE_READONLY: "{} is read-only, or was moved or deleted while open. "
    "Save or copy the project to a folder that you may write to.",
    sqlite3.SQLITE_CANTOPEN: "{} could not be opened. Check that it was not moved or deleted, "
    "that you may write to it and to its folder, and that the disk has room.",
    sqlite3.SQLITE_BUSY: "{} is in use by another program. Close that program and try again.",
    sqlite3.SQLITE_NOTADB: "{} is not a project, or is damaged. Choose a project file (.tpc).",
}


class Busy(InputError):
    """Another program holds the file. Unlike other failures, this one takes seconds to find."""


class Closed(InputError):
    """The project was closed or saved elsewhere while a worker still held its file."""


class Unusable(InputError):
    """The file is damaged, is not a project, or is of a newer release."""


class Replaced(InputError):
    """The file is no longer the one that was last read or written."""


def damaged(path: Path) -> Unusable:
    return Unusable(
        f"{path} is damaged, and has been left as it is. Open a backup, or open the data again "
        "and import an exported answers.csv."
    )


def newer(path: Path, sign: str) -> Unusable:
    return Unusable(f"{path} was saved by a newer release: {sign}. Upgrade tpc-gui to open it.")


def uri(path: PurePath) -> str:
    """Unlike `as_uri`, it leaves a share's server in the path: SQLite refuses it as the host."""
    text = path.as_posix()
    rooted = text if text.startswith("/") else f"/{text}"
    return f"file://{quote(os.fsencode(rooted), safe='/:')}?mode=rw"


class Database:
    """A project's file, for any thread.

    It keeps a rollback journal rather than a write-ahead log, so that between commits the project
    is a single file that can be copied or sent. Each transaction connects anew: a connection goes
    on using a file that was renamed over, and its cached pages of one that was copied over.
    """

    def __init__(self, path: Path, shown_as: Path | None = None) -> None:
        """With `shown_as`, it is a temporary file that is to take that path."""
        self.path = path
        self.format = FORMAT
        self.revision = '""'
        """Drawn anew at each change of the document. No other is ever written over."""
        self.turn = threading.RLock()
        self._shown = shown_as or path
        self._pragmas = _UNSEEN if shown_as else _DURABLE
        self._open = True

    @classmethod
    def create(cls, empty_file: Path, shown_as: Path) -> "Database":
        database = cls(empty_file, shown_as)
        with database._connected() as connection:
            connection.executescript(SCHEMA)
        return database

    @contextmanager
    def opening(self) -> Iterator[sqlite3.Connection]:
        """A transaction for reading the document, which notes the file's format and revision."""
        with self._connected() as connection:
            connection.execute("BEGIN")
            self.format, self.revision = self._identify(connection)
            yield connection

    def is_replaced(self) -> bool:
        with self._connected() as connection:
            return self._identify(connection)[1] != self.revision

    def query(self, statement: str, *values: object) -> list[tuple]:
        with self._connected() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, *, revising: bool = False) -> Iterator[sqlite3.Connection]:
        """For writing. It is `revising` if it may change the document, and not only the caches."""
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._identify(connection)[1] != self.revision:
                raise Replaced(f"{self._shown} was replaced by another program while it was open.")
            yield connection
            revision = self.revision
            if revising and connection.total_changes:
                revision = f'"{secrets.token_hex(16)}"'
                connection.execute("UPDATE inputs SET json = ? WHERE key = 'revision'", [revision])
            connection.execute("COMMIT")
            self.revision = revision

    def close(self) -> None:
        with self.turn:
            self._open = False

    def _identify(self, connection: sqlite3.Connection) -> tuple[int, str]:
        if connection.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
            raise Unusable(_FAILURES[sqlite3.SQLITE_NOTADB].format(self._shown))
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > FORMAT:
            raise newer(self._shown, f"it has format {version}, and this one reads {FORMAT}")
        if version == 1:  # It has no revision, so its document stands for one.
            tables = ("inputs", "items", "answers", "names", "plan")
            records = [connection.execute(f"SELECT * FROM {name}").fetchall() for name in tables]
            return version, hashlib.sha256(repr(records).encode()).hexdigest()
        found = connection.execute("SELECT json FROM inputs WHERE key = 'revision'").fetchone()
        if version < 1 or not found:
            raise damaged(self._shown)
        return version, found[0]

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(uri(self.path.absolute()), uri=True, isolation_level=None)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Closing it rolls back whatever was not committed."""
        with self.turn:
            if not self._open:
                raise Closed(f"{self._shown} has been closed. Open it again.")
            try:
                with closing(self._connect()) as connection:
                    connection.executescript(
                        f"PRAGMA trusted_schema = OFF; PRAGMA secure_delete = OFF; {self._pragmas}"
                    )
                    yield connection
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code not in _FAILURES:
                    raise damaged(self._shown) from error
                kinds = {sqlite3.SQLITE_NOTADB: Unusable, sqlite3.SQLITE_BUSY: Busy}
                raise kinds.get(code, InputError)(_FAILURES[code].format(self._shown)) from error
