"""Tables whose columns already have types: Parquet and Arrow (Feather) files, and DataFrames."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store, as_text
from tpc_gui.data.readers.arrow_types import plain
from tpc_gui.data.readers.contents import Contents, gather
from tpc_gui.data.readers.lists import with_lists
from tpc_gui.data.source import FIRST_EDITION, Source

_BATCH_CELLS = 2**21
_PANDAS_INDEX = "__index_level_0__"


def from_frame(name: str, frame: Any, source: Source) -> Contents:
    """A pandas DataFrame, whose index is no part of the data, or any other that Arrow can take."""
    if not hasattr(frame, "iloc"):
        table = pa.table(frame)
        kept = list(map(_kept, table.columns, table.schema))
        return _from_schema(name, source, table.schema, kept)
    columns: list[Cells | np.ndarray] = []
    for _, series in frame.items():
        if series.dtype in (np.float32, np.float64):
            columns.append(series.to_numpy())
            continue
        try:
            array = pa.array(series, from_pandas=True)
        except (pa.ArrowException, TypeError, OverflowError):  # Cells of several types.
            array = pa.array(list(map(str, series)), pa.string(), mask=series.isna().to_numpy())
        columns.append(_kept(array))
    return _typed(Contents(name, source, columns, [str(header) for header in frame.columns]))


def read_parquet(path: Path, source: Source, progress: Progress) -> Contents:
    with _open(path) as file:
        schema, n = file.schema_arrow, file.metadata.num_rows
        limits.require_table(path.name, n, len(schema))
        store = Store()
        # Floats go straight to their place, so that the table is never in memory twice.
        columns: list[Cells | np.ndarray] = [
            np.empty(n, field.type.to_pandas_dtype())
            if _is_float(field.type)
            else Cells(store=store)
            for field in schema
        ]
        start = 0
        for batch in _batches(file):
            progress(f"Reading {path.name}", start / n)
            for column, piece, field in zip(columns, batch.columns, schema, strict=True):
                if isinstance(column, Cells):
                    column.append(plain(piece, field))
                else:
                    column[start : start + len(piece)] = piece.to_numpy(zero_copy_only=False)
            start += len(batch)
    return _from_schema(path.name, source, schema, columns)


def stream_parquet(path: Path, source: Source) -> Iterator[tuple[Contents, float]]:
    with _open(path) as file:
        schema, done = file.schema_arrow, 0
        for batch in _batches(file):
            columns = list(map(_kept, batch.columns, schema))
            contents = _from_schema(path.name, source, schema, columns, done)
            done += len(batch)
            yield contents, done / file.metadata.num_rows


def read_arrow(path: Path, source: Source, progress: Progress) -> Contents:
    with path.open("rb") as file:
        if file.peek(6).startswith(b"ARROW1"):
            reader = pa.ipc.open_file(file)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            batches = reader = pa.ipc.open_stream(file)

        def checked() -> Iterator[list[pa.Array]]:
            for batch in batches:
                progress(f"Reading {path.name}", file.tell() / path.stat().st_size)
                batch.validate(full=True)  # Arrow trusts the file, and would crash on damage.
                yield list(map(plain, batch.columns, reader.schema))

        columns = gather(path.name, len(reader.schema), checked())
    return _from_schema(path.name, source, reader.schema, columns)


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    from pyarrow import parquet

    with pa.OSFile(os.fsencode(path)) as file:  # As bytes, since a name need not be UTF-8.
        # Without these settings a whole row group, which may be the whole file, is read at once.
        yield parquet.ParquetFile(file, buffer_size=2**16, pre_buffer=False)


def _batches(file: Any) -> Iterator[pa.RecordBatch]:
    rows = int(np.clip(_BATCH_CELLS // max(1, len(file.schema_arrow)), 1000, 2**16))
    return file.iter_batches(rows, use_threads=False)


def _is_float(kind: pa.DataType) -> bool:
    return kind in (pa.float32(), pa.float64())


def _kept(array: pa.Array | pa.ChunkedArray, field: pa.Field | None = None) -> Cells | np.ndarray:
    if _is_float(array.type):
        return array.to_numpy(zero_copy_only=False)
    chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    return Cells(*(plain(chunk, field) for chunk in chunks))


def _from_schema(
    name: str, source: Source, schema: pa.Schema, columns: list[Cells | np.ndarray], above: int = 0
) -> Contents:
    """The index that pandas saved names the rows. `above` counts the rows of earlier batches."""
    headers = schema.names
    contents = Contents(name, source, columns, headers)
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    for level in levels if source.edition != FIRST_EDITION else ():
        if isinstance(level, dict) and level["name"] not in (None, *headers):
            # Evenly spaced numbers are saved as a range, with no column.
            numbers = level["start"] + level["step"] * (above + np.arange(contents.n))
            contents.roles[len(headers)] = "id"
            headers.append(str(level["name"]))
            columns.append(Cells(pa.array(numbers)))
        elif level in headers and level != _PANDAS_INDEX:
            cells = contents.cells(j := headers.index(level))
            distinct = len(pa.chunked_array(map(as_text, cells), pa.string()).unique())
            contents.roles[j] = (
                "id" if len(levels) == 1 and distinct == len(cells) else "describing"
            )
    if _PANDAS_INDEX in headers:
        j = headers.index(_PANDAS_INDEX)
        headers[j], contents.roles[j] = "", "id"
    return _typed(contents)


def _typed(contents: Contents) -> Contents:
    for j, column in enumerate(contents.columns):
        if isinstance(column, Cells) and pa.types.is_dictionary(column.type):
            contents.types[j] = "category"
            if column.type.ordered:
                steps = (step for piece in column for step in as_text(piece.dictionary).to_pylist())
                contents.scales[j] = tuple(dict.fromkeys(steps))
    return with_lists(contents)
