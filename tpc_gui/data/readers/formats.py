"""Recognises a file's format by its content, and failing that by its name."""

from collections.abc import Iterator
from pathlib import Path

from tpc_gui.core.progress import Progress
from tpc_gui.data.readers import arrays
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.delimited import Delimited
from tpc_gui.data.readers.dialect import find_dialect
from tpc_gui.data.readers.text import TextFile, unpacked
from tpc_gui.data.source import Source


def read_file(path: Path, source: Source, progress: Progress) -> Contents:
    with unpacked(path) as (stream, _):
        start = stream.read(16)
    if start.startswith(b"\x93NUMPY"):
        return arrays.read_npy(path, source, progress)
    if start.startswith(b"PK"):
        return arrays.read_npz(path, source, progress)
    if start.startswith(b"MATLAB"):
        return arrays.read_mat(path, source, progress)
    if start.startswith(b"%%MatrixMarket"):
        return arrays.read_matrix_market(path, source, progress)
    file = TextFile.open(path, source.encoding)
    return Delimited(file, find_dialect(file.head, source.separator), source).read(progress)


def stream_file(path: Path, source: Source) -> Iterator[tuple[Contents, float]]:
    file = TextFile.open(path, source.encoding)
    yield from Delimited(file, find_dialect(file.head, source.separator), source).stream()
