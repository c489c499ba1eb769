"""Recognises a file's format by its content, and hands it to its reader."""

import errno
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, Progress, silent
from tpc_gui.data.readers import WORKBOOKS, arrays, frames, h5ad, learning, matlab
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.delimited import Delimited
from tpc_gui.data.readers.dialect import find_dialect
from tpc_gui.data.readers.json_lines import is_json, read_json
from tpc_gui.data.readers.related import read_related
from tpc_gui.data.readers.text import TextFile, unpacked
from tpc_gui.data.readers.workbook import read_workbook
from tpc_gui.data.source import Source
from tpc_gui.data.wording import quote

Reader = Callable[[Path, Source, Progress], Contents]

_READERS: dict[bytes, Reader] = {
    b"\x93NUMPY": arrays.read_npy,
    b"MATLAB ": matlab.read_mat,
    b"%%MatrixMarket": arrays.read_matrix_market,
    b"\x89HDF": h5ad.read_h5ad,
    b"PAR1\x15": frames.read_parquet,
    b"\xd0\xcf\x11\xe0": read_workbook,
}
_PICKLE = "a Python pickle, which is not safe to open"
_REFUSED = {
    **{bytes([0x80, protocol]): _PICKLE for protocol in range(2, 6)},
    b"SQLite format": "an SQLite database",
    b"%PDF": "a PDF document",
    b"\x89PNG": "one picture (to cluster pictures, open their folder)",
    b"\xff\xd8\xff": "one picture (to cluster pictures, open their folder)",
}
_REFUSED_TEXTS = {
    "<?xml": "an XML document",
    "<!DOCTYPE": "a web page",
    "<!doctype": "a web page",
    "<html": "a web page",
}


def read_file(path: Path, source: Source, progress: Progress) -> Contents:
    with _explained(path):
        if reader := _binary_reader(path):
            return reader(path, source, progress)
        opened = _open_text(path, source, progress)
        return opened.read(progress) if isinstance(opened, Delimited) else opened


def stream_file(path: Path, source: Source) -> Iterator[tuple[Contents, float]]:
    """Parts of the file, each with the share that it completes."""
    with _explained(path):
        reader = _binary_reader(path)
        if reader is frames.read_parquet:
            yield from frames.stream_parquet(path, source)
            return
        opened = reader(path, source, silent) if reader else _open_text(path, source, silent)
        yield from opened.stream() if isinstance(opened, Delimited) else [(opened, 1.0)]


def _binary_reader(path: Path) -> Reader | None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a pipe or a device. Save the data as a file, and open that.")
    with unpacked(path) as (stream, _):
        start = stream.read(16)
    for magic, what in _REFUSED.items():
        if start.startswith(magic):
            raise InputError(f"{path.name} is {what}. Save the data as CSV, XLSX or Parquet.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with zipfile.ZipFile(path) as archive:
            entries = archive.namelist()
        if all(entry.endswith(".npy") for entry in entries):
            return arrays.read_npz
        if path.suffix.lower() in WORKBOOKS or any(entry.startswith("xl/") for entry in entries):
            return read_workbook
        raise InputError(f"{path.name} is a zip archive. Unpack it, and open what is inside.")
    found = next((reader for magic, reader in _READERS.items() if start.startswith(magic)), None)
    # MATLAB's oldest format has no signature.
    return found or (matlab.read_mat if path.suffix == ".mat" and b"\0" in start else None)


def _open_text(path: Path, source: Source, progress: Progress) -> Contents | Delimited:
    file = TextFile.open(path, source.encoding)
    if is_json(file.head):
        return read_json(file, source, progress)
    if learning.is_arff(file.head):
        return learning.read_arff(file, source, progress)
    if learning.is_libsvm(file.head):
        return learning.read_libsvm(file, source, progress)
    if related := read_related(file, source, progress):
        return related
    for start, what in _REFUSED_TEXTS.items():
        if file.head[0].startswith(start):
            raise InputError(f"{path.name} is {what}. Save the data as CSV, XLSX or Parquet.")
    lines = file.lines_from(source.skip_rows or 0)
    return Delimited(file, find_dialect(lines, source.separator), source, progress)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turns a failure into a message. Given a damaged file, the libraries raise almost anything."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and its folder.") from None
    except MemoryError:
        raise InputError(f"{path.name} does not fit in the free memory. Keep fewer rows.") from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise InputError(
                f"{path} could not be read: {error.strerror}. Check that you may read it, that no "
                "other program has locked it, and that the disk has room for temporary files."
            ) from error
        raise InputError(
            f"{path.name} is damaged, cut short or protected by a password "
            f"({quote(str(error) or type(error).__name__, 120)}). Save or copy it again."
        ) from error
