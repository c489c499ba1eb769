"""Recognises a file's format by its content, and hands it to its reader."""

import errno
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, Progress, silent
from tpc_gui.data.readers import WORKBOOKS, arrays, foreign, frames, h5ad, learning, matlab
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.delimited import Delimited
from tpc_gui.data.readers.dialect import find_dialect
from tpc_gui.data.readers.json_lines import is_json, read_json
from tpc_gui.data.readers.related import read_related
from tpc_gui.data.readers.statistics import SIGNATURES, read_statistics
from tpc_gui.data.readers.text import NotText, TextFile, unpacked
from tpc_gui.data.readers.workbook import read_workbook
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.wording import quote

Reader = Callable[[Path, Source, Progress], Contents]

_START_BYTES = 512
_READERS: dict[bytes, Reader] = {
    rb"\x93NUMPY": arrays.read_npy,
    rb"MATLAB ": matlab.read_mat,
    rb"%%MatrixMarket": arrays.read_matrix_market,
    rb"\x89HDF": h5ad.read_h5ad,
    rb"PAR1\x15": frames.read_parquet,
    rb"ARROW1\0|\xff{4}..\0\0\x10\0": frames.read_arrow,
    **{start: partial(read_statistics, kind) for kind, start in SIGNATURES.items()},
}
"""By a pattern of their files' first bytes."""
_READ_WHEN_PACKED = (arrays.read_npy, arrays.read_matrix_market)
_ZIP, _OFFICE = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"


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
    with unpacked(path) as (stream, raw):
        start, packed = stream.read(_START_BYTES), stream is not raw
    reader = next((r for magic, r in _READERS.items() if re.match(magic, start, re.DOTALL)), None)
    if packed and (reader or start.startswith(_ZIP)) and reader not in _READ_WHEN_PACKED:
        raise InputError(f"{path.name} is packed. Unpack it, and open what is inside.")
    if reader:
        return reader
    foreign.refuse_binary(path, start)
    if start.startswith(_ZIP):
        return _zip_reader(path)
    if start.startswith(_OFFICE):
        foreign.refuse_by_suffix(path)
        return read_workbook
    # MATLAB's oldest format has no signature.
    return matlab.read_mat if path.suffix == ".mat" and b"\0" in start[:16] else None


def _zip_reader(path: Path) -> Reader:
    with zipfile.ZipFile(path) as archive:
        entries = archive.namelist()
    if all(entry.endswith(".npy") for entry in entries):
        return arrays.read_npz
    if path.suffix.lower() in WORKBOOKS or any(entry.startswith("xl/") for entry in entries):
        return read_workbook
    foreign.refuse_by_suffix(path)
    raise InputError(f"{path.name} is a zip archive. Unpack it, and open what is inside.")


def _open_text(path: Path, source: Source, progress: Progress) -> Contents | Delimited:
    try:
        file = TextFile.open(path, source.encoding, progress)
    except NotText:
        foreign.refuse_by_suffix(path)
        raise
    # Whoever says how the lines divide knows what they hold, and so does a saved project.
    later = source.edition != FIRST_EDITION
    wary = later and not (source.separator or source.skip_rows)
    if is_json(file.head):
        foreign.refuse_text(file)
        return read_json(file, source, progress)
    if learning.is_arff(file.head):
        return learning.read_arff(file, source, progress)
    if learning.is_libsvm(file.head):
        return learning.read_libsvm(file, source, progress)
    if related := read_related(file, source, progress):
        return related
    dialect = find_dialect(file.lines_from(source.skip_rows or 0), source.separator, later)
    if wary:
        foreign.refuse_text(file)
        foreign.require_table_or_lines(file, dialect)
    return Delimited(file, dialect, source, progress)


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
