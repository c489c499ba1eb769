"""The project's inputs as they stand in its file, and the writing of what changed."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Origin
from tpc_gui.core.settings import Settings
from tpc_gui.data.source import Source
from tpc_gui.storage.database import Database, damaged

T = TypeVar("T", Source, Settings)
Table = dict[Any, tuple]

WORDS = {True: "same", False: "different", None: "unsure"}
VERDICTS = {word: same for same, word in WORDS.items()}
SPELLING = ("header", "decimal", "day_first")
COLUMN_TYPES: dict[str, tuple[Any, ...]] = {
    "inputs": (str,),
    "layouts": (str,),
    "items": (int, int, str | None, bytes),
    "answers": (int, int, str, str),
    "names": (int, str),
    "plan": (int, int, str),
}


@dataclass(frozen=True)
class Tables:
    """Each table maps a key to the rest of its record. A copy is made for every change."""

    inputs: Table = field(default_factory=dict)
    layouts: Table = field(default_factory=dict)
    items: Table = field(default_factory=dict)
    answers: Table = field(default_factory=dict)
    names: Table = field(default_factory=dict)
    plan: Table = field(default_factory=dict)

    @property
    def source(self) -> Source:
        return _from_json(Source, self.input("source"))

    @property
    def understood(self) -> Source:
        """With the guesses that settle how new rows are read, such as what 01/02/2024 means."""
        return _from_json(Source, self.input("source") | self.input("understood"))

    @property
    def settings(self) -> Settings:
        return _from_json(Settings, self.input("settings"))

    def input(self, key: str) -> Any:
        return json.loads(self.inputs[key][0])

    def fields_of(self, layout: int) -> list[tuple[str, str]]:
        return [(name, kind) for name, kind in json.loads(self.layouts[layout][0])]

    def digest(self, *, with_names: bool = False) -> str:
        """Changes with anything that the clusters depend on, but for the data itself."""
        source = replace(self.source, path=None, attachments=("",) * len(self.source.attachments))
        answers = [
            (self.items[a][1], self.items[b][1], word) for a, b, word, _ in self.ordered("answers")
        ]
        names = [(self.items[item][1], name) for item, name in self.ordered("names")]
        plain = [asdict(source), asdict(self.settings), answers, names if with_names else None]
        return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()

    def work(self) -> set[tuple]:
        """What a person put in: the names, and every answer that was not simulated."""
        rows = {key: (id_, content) for key, (_, _, id_, content) in self.items.items()}
        return {(rows[item], name) for item, name in self.names.values()} | {
            (rows[a], rows[b], word)
            for a, b, word, origin in self.answers.values()
            if origin != "simulated"
        }

    def ordered(self, name: str) -> list[tuple]:
        return [record for _, record in sorted(getattr(self, name).items())]


def inputs_of(analysis: Analysis, project: Path) -> Table:
    source = analysis.dataset.source
    paths = [os.path.abspath(path) for path in paths_of(source)]  # noqa: PTH100
    source = with_paths(source, paths)
    values = {
        "name": analysis.dataset.name,
        "source": asdict(source),
        "understood": {name: getattr(analysis.dataset.understood, name) for name in SPELLING},
        "relative_paths": [_relative(path, project.parent) for path in paths],
        "settings": asdict(analysis.settings),
    }
    # `item` turns NumPy's numbers, which widgets and suggestions hand out, into Python's.
    return {k: (json.dumps(v, default=lambda number: number.item()),) for k, v in values.items()}


def paths_of(source: Source) -> list[str]:
    return [path for path in (source.path, *source.attachments) if path]


def with_paths(source: Source, paths: list[str]) -> Source:
    if source.path is None:
        return replace(source, attachments=tuple(paths))
    return replace(source, path=paths[0], attachments=tuple(paths[1:]))


def read(database: Database) -> Tables:
    with database.transaction() as connection:
        tables = Tables(
            **{
                name: {row[0]: row[1:] for row in connection.execute(f"SELECT * FROM {name}")}
                for name in COLUMN_TYPES
            }
        )
    try:
        sound = _is_sound(tables)
    except (AttributeError, LookupError, TypeError, ValueError):
        sound = False
    if not sound:
        raise damaged(database.path)
    return tables


def write(database: Database, old: Tables, new: Tables) -> None:
    """One transaction, so that the file holds either all of the change or none of it."""
    with database.transaction() as connection:
        for name, types in COLUMN_TYPES.items():
            before, after = getattr(old, name), getattr(new, name)
            connection.executemany(
                f"DELETE FROM {name} WHERE key = ?", [(key,) for key in before.keys() - after]
            )
            connection.executemany(
                f"INSERT OR REPLACE INTO {name} VALUES (?{', ?' * len(types)})",
                [(key, *record) for key, record in after.items() if before.get(key) != record],
            )


def _is_sound(tables: Tables) -> bool:
    """SQLite checks its own structure, but not that the values make sense."""
    for name, types in COLUMN_TYPES.items():
        for record in getattr(tables, name).values():
            if not all(isinstance(*pair) for pair in zip(record, types, strict=True)):
                return False
    source, items = tables.source, tables.items
    widths = {key: 8 * len(tables.fields_of(key)) for key in tables.layouts}
    return (
        isinstance(tables.input("name"), str)
        and isinstance(source.path or source.sample, str)
        and len(tables.input("relative_paths")) == len(paths_of(source))
        and _fits(source, Source)
        and _fits(tables.understood, Source)
        and _fits(tables.settings, Settings)
        and all(len(content) == widths[layout] for layout, _, _, content in items.values())
        and all(
            a in items and b in items and word in VERDICTS and origin in get_args(Origin)
            for a, b, word, origin in tables.answers.values()
        )
        and all(item in items for item, _ in tables.names.values())
        and all(a in items and b in items for a, b, _ in tables.plan.values())
    )


def _fits(value: Any, hint: Any) -> bool:
    form, parts = get_origin(hint), get_args(hint)
    if hint in (Source, Settings):
        return all(_fits(getattr(value, k), v) for k, v in get_type_hints(hint).items())
    if form is Literal:
        return value in parts
    if form is dict:
        return all(_fits(part, parts[1]) for part in value.values())
    if form is tuple:
        return all(_fits(part, parts[0]) for part in value)
    if parts:
        return any(_fits(value, part) for part in parts)
    return isinstance(value, int | float if hint is float else hint)


def _from_json(kind: type[T], values: dict[str, Any]) -> T:
    """Keys that this release does not know are passed over, and missing ones take the default."""
    known = {each.name: values[each.name] for each in fields(kind) if each.name in values}
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in known.items()})  # type: ignore[arg-type]


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(path), folder)).as_posix()
    except ValueError:  # On another drive.
        return path
