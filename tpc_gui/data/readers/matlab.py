"""MATLAB's .mat files, up to version 7."""

import struct
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import watched
from tpc_gui.core.progress import Progress
from tpc_gui.data import limits
from tpc_gui.data.readers.arrays import from_variables, require_shape
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import Source

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}


def read_mat(path: Path, source: Source, progress: Progress) -> Contents:
    from scipy import io

    version = io.matlab.matfile_version(path)[0]
    if version == 2:
        raise InputError(f"{path.name} is a MATLAB 7.3 file. Save it again with save(…, '-v7').")
    limits.require_memory(3 * path.stat().st_size, path.name, "Save only the variables needed.")
    listed = {name: (shape, kind) for name, shape, kind in io.whosmat(path)}

    def fetch(variable: str) -> Any:
        if version == 0:
            return io.loadmat(path)[variable]
        with path.open("rb") as file:
            alone = dict(io.matlab.varmats_from_mat(file))[variable].getvalue()
        _check_tags(memoryview(alone)[_HEADER:], "<" if alone[126:128] == b"IM" else ">")
        return io.loadmat(BytesIO(alone))[variable]

    def read(variable: str) -> Any:
        shape, kind = listed[variable]
        if kind != "sparse":
            require_shape(path.name, shape)
        array = watched(lambda: fetch(variable), lambda: progress(f"Reading {path.name}", 0))
        if kind == "cell":
            cells = [str(cell.flat[0]) if cell.size else "" for cell in array.flat]
            array = np.array(cells).reshape(array.shape)
        # MATLAB has no one-dimensional arrays: a list may be a row.
        return array.T if array.ndim == 2 and array.shape[0] == 1 else array

    shapes = {name: shape for name, (shape, kind) in listed.items() if kind != "struct"}
    return from_variables(path.name, shapes, read, source)


def _check_tags(data: memoryview, order: str) -> None:
    """SciPy trusts the type of each element, and crashes the process if one is damaged."""
    while len(data) >= 8:
        kind, size = struct.unpack_from(f"{order}II", data)
        if kind >> 16:  # A small element lies within its tag.
            kind, size = kind & 0xFFFF, 0
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(data[8:], limits.MAX_UNPACKED_BYTES)
            return _check_tags(memoryview(unpacked), order)
        if kind == _MATRIX and size:
            _check_tags(data[8 : 8 + size], order)
        elif kind not in _PLAIN_TYPES and kind != _MATRIX:
            raise ValueError(f"an element has the unknown type {kind}")
        data = data[8 + size + -size % 8 :]
    return None
