"""Tables whose columns already have types: Parquet files and DataFrames."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells, Store
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.lists import with_lists
from tpc_gui.data.source import Source

_BATCH_CELLS = 2**21
_PANDAS_INDEX = "__index_level_0__"


def from_frame(name: str, frame: Any, source: Source) -> Contents:
    """A pandas DataFrame, or any other that Arrow can take."""
    if not hasattr(frame, "iloc"):
        table = pa.table(frame)
        return _from_columns(name, source, table.column_names, [_kept(c) for c in table.columns])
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
    return _from_columns(name, source, [str(header) for header in frame.columns], columns)


def read_parquet(path: Path, source: Source, progress: Progress) -> Contents:
    with _open(path) as file:
        fields, n = list(file.schema_arrow), file.metadata.num_rows
        limits.require_table(path.name, n, len(fields))
        store = Store()
        # Floats go straight to their place, so that the table is never in memory twice.
        columns: list[Cells | np.ndarray] = [
            np.empty(n, field.type.to_pandas_dtype())
            if _is_float(field.type)
            else Cells(store=store)
            for field in fields
        ]
        start = 0
        for batch in _batches(file):
            progress(f"Reading {path.name}", start / n)
            for column, piece in zip(columns, batch.columns, strict=True):
                if isinstance(column, Cells):
                    column.append(piece)
                else:
                    column[start : start + len(piece)] = piece.to_numpy(zero_copy_only=False)
            start += len(batch)
    return _from_columns(path.name, source, [field.name for field in fields], columns)


def stream_parquet(path: Path, source: Source) -> Iterator[tuple[Contents, float]]:
    with _open(path) as file:
        done = 0
        for batch in _batches(file):
            done += len(batch)
            columns = [_kept(column) for column in batch.columns]
            contents = _from_columns(path.name, source, batch.schema.names, columns)
            yield contents, done / file.metadata.num_rows


def _open(path: Path) -> Any:
    from pyarrow import parquet

    # Without these settings a whole row group, which may be the whole file, is read at once.
    return parquet.ParquetFile(path, buffer_size=2**16, pre_buffer=False)


def _batches(file: Any) -> Iterator[pa.RecordBatch]:
    rows = int(np.clip(_BATCH_CELLS // max(1, len(file.schema_arrow)), 1000, 2**16))
    return file.iter_batches(rows, use_threads=False)


def _is_float(kind: pa.DataType) -> bool:
    return kind in (pa.float32(), pa.float64())


def _kept(array: pa.Array | pa.ChunkedArray) -> Cells | np.ndarray:
    if _is_float(array.type):
        return array.to_numpy(zero_copy_only=False)
    return Cells(*array.chunks) if isinstance(array, pa.ChunkedArray) else Cells(array)


def _from_columns(
    name: str, source: Source, headers: list[str], columns: list[Cells | np.ndarray]
) -> Contents:
    contents = Contents(name, source, columns, ["" if h == _PANDAS_INDEX else h for h in headers])
    for j, column in enumerate(columns):
        if headers[j] == _PANDAS_INDEX:
            contents.roles[j] = "id"
        elif isinstance(column, Cells) and pa.types.is_dictionary(column.type):
            contents.types[j] = "category"
    return with_lists(contents)
