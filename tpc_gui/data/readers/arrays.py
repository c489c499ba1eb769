"""NumPy and Matrix Market files."""

import math
import zipfile
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.cells import Cells
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.text import TextFile, unpacked
from tpc_gui.data.source import Source
from tpc_gui.data.wording import listing, quote

_CHUNK = 2**23
_DATA_NAMES = ("x", "data", "features", "fea", "embeddings", "images", "x_train")
_CLASS_NAMES = ("y", "labels", "label", "target", "class", "classes", "gnd", "truth", "y_train")
_ID_NAMES = ("ids", "id", "names")


def from_array(name: str, array: Any, understood: Source) -> Contents:
    """Any array or sparse matrix. An array of floats is not copied."""
    contents = Contents(name, understood)
    if array.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Save their parts as separate columns.")
    if not array.ndim or not math.prod(array.shape):
        raise InputError(f"{name} holds no table: its shape is {array.shape}. Give rows × columns.")
    if array.ndim == 1:
        array = array.reshape(-1, 1)
    if sparse.issparse(array):
        limits.require_sparse(name, array.shape[0], array.shape[1], array.nnz)
        contents.matrix = rows = sparse.csr_array(array)
        rows.check_format()
    elif array.dtype.names:
        contents.headers = list(array.dtype.names)
        contents.columns = [column_of(array[field].ravel()) for field in array.dtype.names]
    elif array.dtype.kind in "biuf":
        if array.ndim == 3 or array.shape[3:] == (1,):
            contents.picture_shape = array.shape[1:3]
        native = array.astype(array.dtype.newbyteorder("="), copy=False)
        contents.matrix = native.reshape(len(array), -1)
    else:
        contents.columns = [column_of(column) for column in array.reshape(len(array), -1).T]
    return contents


def column_of(values: np.ndarray) -> Cells:
    if values.dtype.kind in "biufM":
        values = values.astype(values.dtype.newbyteorder("="))
        return Cells(pa.array(values, from_pandas=True))
    if values.dtype.kind == "S":
        values = np.char.decode(values, errors="replace")
    return Cells(pa.array([None if cell is None else str(cell) for cell in values], pa.string()))


def read_npy(path: Path, source: Source, progress: Progress) -> Contents:
    with unpacked(path) as (stream, _):
        return from_array(path.name, _read_array(path.name, stream, progress), source)


def read_npz(path: Path, source: Source, progress: Progress) -> Contents:
    with zipfile.ZipFile(path) as archive:
        limits.require_unpacked(path.name, sum(entry.file_size for entry in archive.infolist()))
        shapes = {}
        for entry in archive.namelist():
            with archive.open(entry) as stream:
                shapes[entry.removesuffix(".npy")] = _read_header(stream)[0]

        def read(variable: str) -> np.ndarray:
            with archive.open(f"{variable}.npy") as stream:
                return _read_array(path.name, stream, progress)

        if {"format", "shape", "data"} <= shapes.keys():
            rows, columns = read("shape")
            limits.require_sparse(path.name, int(rows), int(columns), math.prod(shapes["data"]))
            return from_array(path.name, sparse.load_npz(path), source)
        return from_variables(path.name, shapes, read, source)


def read_matrix_market(path: Path, source: Source, progress: Progress) -> Contents:
    from scipy import io

    # Given an open file that is damaged, SciPy's reader can abort the process; given bytes, not.
    data = BytesIO()
    for block in TextFile.open(path, "latin-1").whole():
        progress(f"Reading {path.name}", block.done)
        data.write(block.text.encode())
    data.write(b"\n")
    data.seek(0)
    rows, columns, entries, layout, _, _ = io.mminfo(data)
    if layout == "array":
        require_shape(path.name, (rows, columns))
    limits.require_sparse(path.name, rows, columns, entries)
    data.seek(0)
    contents = from_array(path.name, io.mmread(data, spmatrix=False), source)
    contents.relates_items = layout == "coordinate"  # This is how directed graphs are passed round.
    return contents


def from_variables(
    name: str, shapes: dict[str, tuple[int, ...]], read: Callable[[str], Any], source: Source
) -> Contents:
    """One variable as the data, with its classes and ids if others are named so."""
    parts = tuple(variable for variable, shape in shapes.items() if math.prod(shape) > 1)
    if not parts:
        raise InputError(f"{name} holds no array. Save the data as a matrix of rows × columns.")
    part = source.part or max(parts, key=lambda v: (v.lower() in _DATA_NAMES, math.prod(shapes[v])))
    if part not in parts:
        raise InputError(f"{name} has no variable {quote(part)}. Choose from {listing(parts)}.")
    contents = from_array(name, read(part), replace(source, part=part))
    contents.parts = parts
    if len(parts) > 1:
        contents.notes.append(f"Read the variable {quote(part)}, out of {listing(parts)}.")
    if contents.matrix is None:
        return contents
    contents.headers = []
    lists = [v for v in parts if v != part and math.prod(shapes[v]) == contents.n in shapes[v]]
    for role, names in (("truth", _CLASS_NAMES), ("id", _ID_NAMES)):
        if variable := next((v for v in lists if v.lower() in names), None):
            contents.roles[len(contents.columns)] = "truth" if role == "truth" else "id"
            contents.headers.append(variable)
            values = read(variable)
            dense = values.toarray() if sparse.issparse(values) else values
            contents.columns.append(column_of(dense.ravel()))
            meaning = "true class" if role == "truth" else "id"
            contents.notes.append(f"Taken as the {meaning}: {quote(variable)}.")
    return contents


def _read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    if np.lib.format.read_magic(stream) == (1, 0):
        return np.lib.format.read_array_header_1_0(stream)
    return np.lib.format.read_array_header_2_0(stream)


def _read_array(name: str, stream: IO[bytes], progress: Progress) -> np.ndarray:
    """Like numpy.load, but checked before anything is allocated, and open to cancelling."""
    shape, fortran, dtype = _read_header(stream)
    if dtype.hasobject:
        raise InputError(
            f"{name} holds pickled Python objects, which are not safe to open. Save an array of "
            "numbers or strings, or a CSV file."
        )
    require_shape(name, shape)
    limits.require_memory(math.prod(shape) * dtype.itemsize, name, "Save fewer rows.")
    array = np.empty(math.prod(shape), dtype)
    data = array.view(np.uint8)
    for part in in_turn(len(data), _CHUNK, progress, f"Reading {name}"):
        chunk = data[part]
        if stream.readinto(chunk) < len(chunk):  # type: ignore[attr-defined]
            raise InputError(f"{name} is cut short. Copy or save it again.")
    return array.reshape(shape, order="F" if fortran else "C")


def require_shape(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) == 2 and shape[0] == shape[1]:
        limits.require_dense_square(name, shape[0])
    elif shape:
        rows, *others = shape[::-1] if shape[0] == 1 else shape
        limits.require_table(name, rows, math.prod(others))
