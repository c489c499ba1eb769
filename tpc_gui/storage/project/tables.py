"""The document as it stands in the project's file, and the writing of what changed."""

import hashlib
import json
import sqlite3
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from tpc_gui.analysis.document.forms import Numbers, form
from tpc_gui.analysis.document.roster import Roster
from tpc_gui.analysis.document.statements import Retract
from tpc_gui.analysis.state import Part, Plan, ReportChoices
from tpc_gui.core.settings import Settings
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.storage.project.contents import TOKEN, Layout
from tpc_gui.storage.project.identity import Block, count_items
from tpc_gui.storage.project.inputs import read_input, with_paths
from tpc_gui.storage.project.statements import Stored

NUMBER = np.dtype("<i4")
PASSING: dict[str, Any] = {"roster": Roster, "plan": Plan | None, "parts": tuple[Part, ...]}
"""The inputs that mention rows. Each has items of its own, which go when it is replaced."""
OWNERS = ("log", *PASSING)
EMPTY = {"roster": "{}", "plan": "null", "parts": "[]"}
_FIRST = json.dumps({"edition": FIRST_EDITION})
"""A project that names no edition was saved before there were any."""


@dataclass(frozen=True)
class Tables:
    """Every change makes a copy, which shares all that did not change."""

    inputs: dict[str, str] = field(default_factory=EMPTY.copy)
    statements: tuple[Stored, ...] = ()
    blocks: dict[str, tuple[Block, ...]] = field(default_factory=lambda: dict.fromkeys(OWNERS, ()))

    @property
    def source(self) -> Source:
        return read_input(Source, _FIRST, self.inputs["source"])

    @property
    def understood(self) -> Source:
        """With the guesses that settle how new rows are read, such as what 01/02/2024 means."""
        return read_input(Source, _FIRST, self.inputs["source"], self.inputs["understood"])

    @property
    def settings(self) -> Settings:
        return read_input(Settings, self.inputs["settings"])

    @property
    def report(self) -> ReportChoices:
        return read_input(ReportChoices, self.inputs.get("report", "{}"))

    @property
    def relative_paths(self) -> dict[str, str]:
        relative = form(tuple[str, ...]).read(json.loads(self.inputs["relative_paths"]), None)
        return dict(zip(self.source.paths, relative, strict=True))

    @property
    def answers(self) -> list[Stored]:
        return [stored for stored in self.statements if stored.kind == "pair"]

    def passing(self, owner: str, row_of: Numbers) -> Any:
        return form(PASSING[owner]).read(json.loads(self.inputs[owner]), row_of)

    def digest(self, *, with_roster: bool = False) -> str:
        """Changes with anything that the clusters depend on, but for the data itself.

        With the roster, it also changes with their names and their subgroups.
        """
        source = with_paths(self.source, [""] * len(self.source.paths))
        roster = [self.inputs["roster"], self.inputs["parts"]] if with_roster else None
        plain = [asdict(source), asdict(self.settings), self.statements, roster]
        digest = hashlib.sha256(json.dumps(plain, sort_keys=True).encode())
        for owner in ("log", "roster", "parts") if with_roster else ("log",):
            positions = np.zeros(count_items(self.blocks[owner]), NUMBER)
            for block in self.blocks[owner]:
                positions[block.items] = block.positions
            digest.update(positions.tobytes())
        return digest.hexdigest()

    def check(self) -> None:
        """Raise unless the values make sense: SQLite checks only its own structure."""
        source, *_ = self.source, self.understood, self.settings, self.report, self.relative_paths
        _require(isinstance(json.loads(self.inputs["name"]), str))
        _require(isinstance(source.path or source.sample, str))
        items = {}
        for owner, blocks in self.blocks.items():
            items[owner] = np.unique(np.concatenate([np.empty(0, int), *(b.items for b in blocks)]))
            _require((items[owner] == np.arange(len(items[owner]))).all())
        for owner in PASSING:
            self.passing(owner, items[owner])
        act = mentioned = 0
        for position, stored in enumerate(self.statements):
            _require(type(stored.act) is int and stored.act in (act, position))
            _require(isinstance(stored.kind, str) and isinstance(stored.origin, str))
            _require(stored.items >= mentioned)
            act, mentioned = stored.act, stored.items
            statement = stored.read(items["log"][:mentioned])
            if isinstance(statement, Retract):
                _require(all(0 <= earlier < position for earlier in statement.positions))
        _require(mentioned == len(items["log"]))


def read(connection: sqlite3.Connection) -> Tables:
    inputs = dict(connection.execute("SELECT key, json FROM inputs WHERE key != 'revision'"))
    layouts = {
        key: form(Layout).read(json.loads(text), None)
        for key, text in connection.execute("SELECT key, json FROM layouts")
    }
    _require(all(layout.key == key for key, layout in layouts.items()))
    statements: list[Stored] = []
    for position, *record in connection.execute("SELECT * FROM statements ORDER BY position"):
        _require(position == len(statements))
        statements.append(Stored(*record))
    blocks: dict[str, list[Block]] = {owner: [] for owner in OWNERS}
    for owner, key, layout, *record in connection.execute("SELECT * FROM blocks ORDER BY 1, 2"):
        _require(key == len(blocks[owner]))
        blocks[owner].append(_block(layouts[layout], *record))
    return Tables(
        {"parts": EMPTY["parts"]} | inputs,
        tuple(statements),
        {owner: tuple(x) for owner, x in blocks.items()},
    )


def write(connection: sqlite3.Connection, old: Tables | None, new: Tables) -> None:
    """Only what differs. With no `old`, the file is empty."""
    old = old or Tables(inputs={})
    changed = [entry for entry in new.inputs.items() if entry not in old.inputs.items()]
    connection.executemany("INSERT OR REPLACE INTO inputs VALUES (?, ?)", changed)

    # A stored statement is made for one place after particular others, and is never moved.
    both = range(min(len(old.statements), len(new.statements)))
    kept = bisect_left(both, True, key=lambda at: old.statements[at] is not new.statements[at])
    connection.execute("DELETE FROM statements WHERE position >= ?", [kept])
    connection.executemany(
        "INSERT INTO statements VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((position, *stored) for position, stored in enumerate(new.statements[kept:], kept)),
    )

    layouts: dict[str, str] = {}
    for owner, blocks in new.blocks.items():
        kept = shared_start(old.blocks[owner], blocks)
        connection.execute("DELETE FROM blocks WHERE owner = ? AND key >= ?", [owner, kept])
        for key, block in enumerate(blocks[kept:], kept):
            record = (owner, key, block.layout.key, *_record(block))
            connection.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?)", record)
            layouts[block.layout.key] = block.layout.json
    added = connection.executemany("INSERT OR IGNORE INTO layouts VALUES (?, ?)", layouts.items())
    if added.rowcount > 0:
        connection.execute("DELETE FROM layouts WHERE key NOT IN (SELECT layout FROM blocks)")


def shared_start(first: Sequence, second: Sequence) -> int:
    """How long a start they have in common."""
    length = min(len(first), len(second))
    if first[:length] == second[:length]:  # The usual case, and quick: they hold the same objects.
        return length
    return next(at for at in range(length) if first[at] != second[at])


def _record(block: Block) -> tuple[bytes, bytes, bytes | None, bytes]:
    items, positions = (array.astype(NUMBER).tobytes() for array in (block.items, block.positions))
    return items, positions, block.packed_ids, block.content.astype(TOKEN).tobytes()


def _block(layout: Layout, items: bytes, places: bytes, ids: bytes | None, content: bytes) -> Block:
    numbers, positions = np.frombuffer(items, NUMBER), np.frombuffer(places, NUMBER)
    try:
        labels = None if ids is None else pa.array(json.loads(zlib.decompress(ids)), pa.string())
    except zlib.error as error:
        raise ValueError("The ids cannot be read.") from error
    _require(0 < len(numbers) == len(positions) == len(numbers if labels is None else labels))
    tokens = np.frombuffer(content, TOKEN).reshape(len(numbers), len(layout.bands))
    return Block(layout, numbers, positions, labels, tokens)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("The tables do not agree.")
