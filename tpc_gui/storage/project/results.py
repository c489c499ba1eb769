"""The project's cache of what is slow to compute. Losing any of it loses only time.

Arrays are cut into pieces, each saved under its own digest, in small transactions. So an answer
never waits long, and a new model writes only what it does not share with the spectrum and with
the model before it.
"""

import hashlib
import json
import time
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from tpc_gui import __version__
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.parallel import in_turn, slices
from tpc_gui.core.progress import Progress
from tpc_gui.storage.database import Database
from tpc_gui.storage.project import codec

PIECE_BYTES = 2**19
DELETED_AT_ONCE = 8
HASHED_BYTES = 2**24


def fingerprint(features: Features, progress: Progress) -> str:
    """Results depend on the data only through its features."""
    digest = hashlib.sha256()
    for matrix in (features.points, features.similarity):
        if matrix is None:
            continue
        digest.update(repr(matrix.shape).encode())
        stored: Any = matrix
        parts = (
            (stored.data, stored.indices, stored.indptr) if sparse.issparse(matrix) else [matrix]
        )
        for array in parts:
            step = HASHED_BYTES // max(1, array[:1].nbytes)
            for part in in_turn(len(array), step, progress, "Checking the data"):
                digest.update(np.ascontiguousarray(array[part]).data)
    return digest.hexdigest()


def saved_for(database: Database, name: str, inputs: str) -> str | None:
    """The fingerprint of the data, if this release saved this result for these inputs."""
    found = database.query(
        "SELECT data FROM results WHERE name = ? AND inputs = ?", name, _stamped(inputs)
    )
    return found[0][0] if found else None


def load(database: Database, name: str, inputs: str, progress: Progress) -> Any:
    """None if it is missing, out of date or spoilt."""

    def get(digests: list[str]) -> bytearray:
        data = bytearray()
        for done, digest in enumerate(digests):
            progress("Reading the project", done / len(digests))
            [(piece,)] = database.query("SELECT bytes FROM pieces WHERE digest = ?", digest)
            if _digest(piece) != digest:
                raise codec.Unfit("A piece has changed since it was saved.")
            data += piece
        return data

    statement = "SELECT json FROM results WHERE name = ? AND inputs = ?"
    with suppress(ValueError, TypeError):
        [(text,)] = database.query(statement, name, _stamped(inputs))
        digest, plain = text.split(" ", 1)
        if digest == _digest(plain.encode()):
            return codec.decode(json.loads(plain), get)
    return None


def save(
    database: Database, name: str, inputs: str, data: str, value: Any, progress: Progress
) -> None:
    if saved_for(database, name, inputs) == data:
        return
    present = {digest for (digest,) in database.query("SELECT digest FROM pieces")}
    used: list[str] = []
    waiting: dict[str, bytes] = {}

    def flush() -> None:
        _write(database, "INSERT INTO pieces VALUES (?, ?)", list(waiting.items()))
        present.update(waiting)
        waiting.clear()

    def put(array: np.ndarray) -> list[str]:
        digests = []
        for part in in_turn(len(array), PIECE_BYTES, progress, "Saving the results"):
            piece = array[part].tobytes()
            digests.append(digest := _digest(piece))
            if digest not in present:
                waiting[digest] = piece
            if sum(map(len, waiting.values())) >= PIECE_BYTES:
                flush()
        used.extend(digests)
        return digests

    try:
        plain = json.dumps(codec.encode(value, put))
        flush()
        record = (
            name,
            _stamped(inputs),
            data,
            f"{_digest(plain.encode())} {plain}",
            " ".join(used),
        )
        _write(database, "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", [record])
    except InputError:
        # On a full disk, the room that half a result takes is better left for answers.
        with suppress(InputError):
            _sweep(database)
        raise
    _sweep(database)


def forget(database: Database) -> None:
    with database.transaction() as connection:
        connection.execute("DELETE FROM results")
        connection.execute("DELETE FROM pieces")


def copy(source: Database, target: Database) -> None:
    """As much as can be read and has room: the old file may be gone, or the new disk small."""
    with suppress(InputError), target.transaction() as connection:
        for record in source.query("SELECT * FROM results WHERE inputs LIKE ?", _stamped("%")):
            for digest in str(record[-1]).split():
                piece = source.query("SELECT * FROM pieces WHERE digest = ?", digest)
                connection.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?)", piece)
            connection.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?)", record)


def _sweep(database: Database) -> None:
    lists = database.query("SELECT pieces FROM results")
    used = {digest for (pieces,) in lists for digest in str(pieces).split()}
    spare = [row for row in database.query("SELECT digest FROM pieces") if row[0] not in used]
    for part in slices(len(spare), DELETED_AT_ONCE):
        _write(database, "DELETE FROM pieces WHERE digest = ?", spare[part])


def _write(database: Database, statement: str, records: list[tuple]) -> None:
    with database.transaction() as connection:
        connection.executemany(statement, records)
    time.sleep(0.001)  # Python's locks are not fair: this gives a waiting answer its turn.


def _stamped(inputs: str) -> str:
    return f"{__version__} {inputs}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
