"""JSON Lines, and a JSON list of records. A nested record gives columns such as address.city."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.lists import with_lists
from tpc_gui.data.readers.text import TextFile
from tpc_gui.data.source import Source
from tpc_gui.data.wording import encodable, quote

Record = dict[str, Any]
_BLOCK = 2**19
_LIST_BATCH = 2000
_SHORTEST_VECTOR = 8
MAX_DEPTH = 200


def is_json(head: list[str]) -> bool:
    start = "".join("".join(head[:3])[:200].split())
    records = sum(line.startswith('{"') and line.rstrip().endswith("}") for line in head)
    return start.startswith(('{"', '[{"')) or 2 * records > len(head)


def read_json(file: TextFile, source: Source, progress: Progress) -> Contents:
    name, store, n = file.path.name, Store(), 0
    columns: dict[str, Cells] = {}
    listed = "".join(file.head).lstrip().startswith("[")
    for records in _from_list(file, progress) if listed else _from_lines(file, progress):
        for key in dict.fromkeys(key for record in records for key in record):
            if key not in columns:
                first = next(record[key] for record in records if key in record)
                kind = pa.list_(pa.float64()) if _is_vector(first, source) else pa.string()
                columns[key] = Cells(pa.nulls(n, kind), store=store)
        n += len(records)
        limits.require_table(name, n, len(columns))
        for key, column in columns.items():
            cells = [record.get(key) for record in records]
            if column.type == pa.string():
                column.append(pa.array([_text(cell) for cell in cells], column.type))
            elif all(cell is None or _is_numbers(cell) for cell in cells):
                column.append(_vectors(cells))
            else:
                raise InputError(
                    f"{name}: {quote(key)} is a list of numbers in some records and something "
                    "else in others. Make it the same in all."
                )
    understood = replace(source, encoding=file.encoding)
    headers = list(map(encodable, columns))
    return with_lists(Contents(name, understood, list(columns.values()), headers), progress)


def _from_lines(file: TextFile, progress: Progress) -> Iterator[list[Record]]:
    for block in file.whole(size=_BLOCK):
        progress(f"Reading {file.path.name}", block.done)
        lines = enumerate(block.text.split("\n"), block.line)
        yield [
            _record(_parsed(file, line, number), f"{file.path.name}, line {number:,}")
            for number, line in lines
            if line.strip()
        ]


def _from_list(file: TextFile, progress: Progress) -> Iterator[list[Record]]:
    step = f"Reading {file.path.name}"
    text = "".join(block.text for block in file.whole())
    limits.require_memory(10 * len(text), file.path.name, "Save it as JSON Lines.")

    def watched(record: Record) -> Record:
        progress(step, 0)  # Also lets other threads run while the parser works.
        return record

    items = _parsed(file, text, 1, object_hook=watched)
    for part in in_turn(len(items), _LIST_BATCH, progress, step):
        batch = enumerate(items[part], part.start + 1)
        yield [_record(item, f"{file.path.name}, item {number:,}") for number, item in batch]


def _parsed(file: TextFile, text: str, line: int, **options: Any) -> Any:
    try:
        return json.loads(text, **options)
    except RecursionError:
        raise _too_deep(f"{file.path.name}, line {line:,}") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.path.name}, line {line + error.lineno - 1:,}: not valid JSON ({error.msg}). "
            "Write one whole record on each line, or one list of records."
        ) from None
    except ValueError:
        raise InputError(
            f"{file.path.name}, from line {line:,}: a number has thousands of digits. Put it in "
            "quotation marks."
        ) from None


def _too_deep(place: str) -> InputError:
    return InputError(
        f"{place}: records or lists are nested too deeply, and the limit is {MAX_DEPTH} levels. "
        "Save flatter records."
    )


def _record(item: Any, place: str, prefix: str = "", depth: int = 1) -> Record:
    if depth > MAX_DEPTH:
        raise _too_deep(place)
    if not isinstance(item, dict):
        raise InputError(f'{place}: not a record. Write each row as {{"column": value, …}}.')
    flat: Record = {}
    for key, value in item.items():
        if isinstance(value, dict):
            flat |= _record(value, place, f"{prefix}{key}.", depth + 1)
        elif value is not None or not prefix:
            flat[prefix + key] = value
    return flat


def _is_numbers(cell: Any) -> bool:
    return isinstance(cell, list) and set(map(type, cell)) <= {float, int, type(None)}


def _is_vector(cell: Any, source: Source) -> bool:
    if not _is_numbers(cell):
        return False
    return source.kind == "curves" or (len(cell) >= _SHORTEST_VECTOR and float in map(type, cell))


def _vectors(cells: list[Any]) -> pa.Array:
    try:
        return pa.array(cells, pa.list_(pa.float64()))
    except pa.ArrowInvalid:  # Arrow refuses a whole number that a float would round.
        spelled = [cell and list(map(_text, cell)) for cell in cells]
        return pa.array(spelled, pa.list_(pa.string())).cast(pa.list_(pa.float64()))


def _text(cell: Any) -> str | None:
    if cell is None:
        return None
    if type(cell) in (int, float):
        return repr(cell)
    return encodable(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))
