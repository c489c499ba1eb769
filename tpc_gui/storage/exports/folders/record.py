"""The list of the copies that were made, by which a later export knows what it may remove."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tpc_gui.storage.files import real, written_whole

RECORD_FILE = ".tpc-copies.json"


class Copy(NamedTuple):
    place: str
    """From the folder of all the groups, with forward slashes."""
    original: str
    digest: str


def digest_of(path: Path) -> str | None:
    """None for a link, or anything else but a file that can be read."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def read_record(root: Path) -> list[Copy]:
    """Without any that would lie elsewhere, through ".." or a link. A damaged list is empty."""
    try:
        entries = json.loads((root.parent / RECORD_FILE).read_bytes())
        copies, inside = [Copy(*map(os.fspath, entry)) for entry in entries], real(root)
        direct = (x for x in copies if real(root / x.place) == inside / x.place)
        return [x for x in direct if inside in (inside / x.place).parents]
    except (OSError, RecursionError, TypeError, ValueError):
        return []


def write_record(root: Path, copies: Iterable[Copy]) -> None:
    with written_whole(root.parent / RECORD_FILE) as temporary:
        temporary.write_text(json.dumps(list(copies), indent=0), encoding="ascii")
