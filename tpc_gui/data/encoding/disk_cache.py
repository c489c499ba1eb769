"""Slow results for single texts and images, kept between runs. Losing them only costs time."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import platformdirs

MOST_BYTES = 500_000_000


def cache_path() -> Path:
    return platformdirs.user_cache_path("tpc-gui", appauthor=False) / "features.sqlite"


def remembered(keys: Sequence[str], compute: Callable[[list[int]], list[bytes]]) -> list[bytes]:
    """The value under each key. `compute` gives those not yet known, from their positions.

    An empty value stands for a failure, and is tried again next time.
    """
    digests = [
        hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest() for key in keys
    ]
    known: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), closing(_connect()) as database:
        marks = ",".join("?" * len(digests))
        known.update(database.execute(f"SELECT * FROM kept WHERE key IN ({marks})", digests))
    if unknown := [position for position, key in enumerate(digests) if key not in known]:
        fresh = dict(zip((digests[p] for p in unknown), compute(unknown), strict=True))
        with suppress(sqlite3.Error, OSError), closing(_connect()) as database, database:
            _make_room(database)
            rows = [(key, value) for key, value in fresh.items() if value]
            database.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", rows)
        known |= fresh
    return [known[key] for key in digests]


def _connect() -> sqlite3.Connection:
    path = cache_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, timeout=0.1)
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB UNIQUE, value BLOB)")
    return database


def _make_room(database: sqlite3.Connection) -> None:
    (used,) = database.execute(
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    ).fetchone()
    if used > MOST_BYTES:
        database.execute("DELETE FROM kept WHERE rowid < (SELECT min(rowid) FROM kept) + 2000")
