"""Writing a file whole or not at all, and never over the data."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tpc_gui.core.errors import InputError

if TYPE_CHECKING:
    from tpc_gui.analysis.state import Analysis
    from tpc_gui.data.dataset import Dataset

PROJECT_SUFFIX = ".tpc"


@contextmanager
def written_whole(path: Path | str, analysis: "Analysis | None" = None) -> Iterator[Path]:
    """Yields a temporary path, which takes the place of `path` if the block ends well."""
    path = real(path)
    # Made in the same folder, because only there is the final renaming a single step.
    temporary = path.with_name(f".partial-{secrets.token_hex(6)}{path.suffix}")
    try:
        if analysis is not None:
            refuse_data(path, analysis.dataset)
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Give the name of a file.")
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as file:
            _flush(file.fileno())
        temporary.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error


def unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"{path} could not be written: {error.strerror or error}. Choose a folder that exists, "
        "has room and may be written to, and close the file in other programs."
    )


def refuse_data(path: Path, dataset: "Dataset") -> None:
    """Refuse a path that the dataset was read from."""
    source = dataset.source
    refuse_inputs(path, *source.paths)
    for folder in map(real, filter(None, (source.path, *source.batches))):
        if (file := real(path)).is_relative_to(folder) and dataset.holder("id"):
            # The id of a file in an added folder starts with that folder's name.
            ids = [file.relative_to(start).as_posix() for start in (folder, folder.parent)]
            if (dataset.positions(ids) >= 0).any():
                refuse_inputs(path, path)


def refuse_inputs(path: Path, *inputs: Path | str) -> None:
    if any(same_file(path, source) for source in inputs):
        raise InputError(
            f"{path} is an input, and inputs are never written over. Choose another name or folder."
        )


def real(path: Path | str) -> Path:
    """Absolute, with links followed. Unlike `Path.resolve`, it never raises."""
    return Path(os.path.realpath(path))


def same_file(first: Path | str, second: Path | str) -> bool:
    try:
        return Path(first).samefile(second)
    except OSError:
        return False


def require_suffix(path: Path, *suffixes: str) -> str:
    """The path's suffix in lower case, which must be one of these."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path.name} cannot be written. End its name in {' or '.join(suffixes)}.")
    return path.suffix.lower()


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Not every file system can do more.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make a renaming outlast a power cut, where the system lets a folder be opened."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)
