"""A folder of images or of text files, as a table with a row for each file."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.picture_files import HEIF_SUFFIXES, SUFFIXES, require_legible
from tpc_gui.data.limits import require_memory, size
from tpc_gui.data.readers.text import encoding_of, is_binary
from tpc_gui.data.source import FIRST_EDITION, ColumnType, Role, Source
from tpc_gui.data.wording import count, legible, listing

TEXT_SUFFIXES = frozenset({".md", ".rst", ".text", ".txt"})
MAX_FILES = 1_000_000
MAX_TEXT_BYTES = 5_000_000
MAX_FOLDER_TEXT_BYTES = 1_000_000_000
SUBFOLDERS = "The subfolders are taken as the true classes."


def read_folder(source: Source, progress: Progress = silent) -> Dataset:
    """The images or the text files at any depth, whichever there are more of."""
    assert source.path is not None
    folder = Path(source.path).resolve()
    notes: list[str] = []
    files = _walk(folder, notes, progress)
    # A project from before HEIC was read keeps the rows that it had.
    suffixes = set(SUFFIXES).difference(HEIF_SUFFIXES if source.edition == FIRST_EDITION else ())
    pictures = [file for file in files if PurePosixPath(file).suffix.lower() in suffixes]
    texts = [file for file in files if PurePosixPath(file).suffix.lower() in TEXT_SUFFIXES]
    chosen = max(pictures, texts, key=len)
    if not chosen:
        raise InputError(
            f"The folder {folder} holds no images (such as .jpg or .png) and no text files (.txt, "
            ".md). Choose a folder that does, or open a table as a file."
        )
    noun = "image" if chosen is pictures else "text file"
    notes.append(f"Found {count(len(chosen), noun)}.")
    if others := sorted(set(files) - set(chosen)):
        notes.append(f"Left out {count(len(others), 'other file')}: {listing(others)}.")
    columns = [replace(_column("file", "text", "id", chosen), names_files=True)]
    if chosen is pictures:
        require_legible(folder)
        paths = [str(folder / file) for file in chosen]
        columns.append(replace(_column("image", "image", "feature", paths), names_files=True))
    else:
        contents = _read_texts(folder, chosen, source.encoding, notes, progress)
        columns.append(_column("text", "text", "feature", contents))
    subfolders = [file.rpartition("/")[0] for file in chosen]
    if len(set(subfolders) - {""}) > 1:
        # A folder for each file is a way of storing them, not of classifying them.
        role: Role = "truth" if len(set(subfolders)) < len(chosen) else "ignored"
        columns.append(_column("folder", "category", role, subfolders))
        if role == "truth" and "folder" not in source.roles:
            notes.append(SUBFOLDERS)
    dataset = Dataset(folder.name, len(chosen), tuple(columns), source, source, notes=tuple(notes))
    for name, role in source.roles.items():
        if any(column.name == name for column in columns):
            dataset = dataset.with_role(name, role)
    understood = replace(
        source,
        kind="table",
        types={column.name: column.type for column in dataset.columns},
        roles={column.name: column.role for column in dataset.columns},
    )
    return replace(dataset, source=source, understood=understood)


def _walk(folder: Path, notes: list[str], progress: Progress) -> list[str]:
    """Sorted paths from `folder`, with forward slashes on every system. Hidden ones are skipped."""
    files: list[str] = []
    closed: list[OSError] = []
    for parent, subfolders, names in os.walk(folder, onerror=closed.append):
        progress("Listing the folder", 0.0)
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        files += [prefix + name for name in names if not name.startswith(".")]
        if len(files) > MAX_FILES:
            raise InputError(
                f"The folder {folder} holds more than {MAX_FILES:,} files, which is the limit. "
                "Choose one of its subfolders."
            )
    if closed:
        names = [error.filename for error in closed]
        if not files:
            raise InputError(
                f"{names[0]} could not be opened: {closed[0].strerror}. Check its permissions."
            )
        notes.append(f"Left out folders that could not be opened: {listing(names)}.")
    if garbled := {file for file in files if legible(file) != file}:
        names = sorted(map(legible, garbled))
        notes.append(
            f"Left out files whose names are not valid text; rename them: {listing(names)}."
        )
    return sorted(set(files) - garbled)


def _read_texts(
    folder: Path, files: Sequence[str], encoding: str | None, notes: list[str], progress: Progress
) -> list[str]:
    texts, unreadable, total = [], [], 0
    for position, file in enumerate(files):
        progress("Reading the text files", position / len(files))
        text = _read_text(folder / file, encoding)
        if text is None:
            unreadable.append(file)
        texts.append(text or "")
        total += len(texts[-1])
        if total > MAX_FOLDER_TEXT_BYTES:
            raise InputError(
                f"The folder {folder} holds more than {size(MAX_FOLDER_TEXT_BYTES)} of text, "
                f"which is the limit. About {position:,} of these files would fit."
            )
    require_memory(2 * total, f"The text in {folder}", "Choose a folder with fewer files.")
    if unreadable:
        notes.append(
            f"An empty text stands in for {count(len(unreadable), 'file')} that could not be read "
            f"as text of up to {size(MAX_TEXT_BYTES)}: {listing(unreadable, 50)}."
        )
    return texts


def _read_text(path: Path, encoding: str | None) -> str | None:
    try:
        if not path.is_file() or path.stat().st_size > MAX_TEXT_BYTES:
            return None
        data = path.read_bytes()
    except OSError:
        return None
    text = data.decode(encoding or encoding_of(data), errors="replace")
    return None if is_binary(text) else text.strip()


def _column(name: str, kind: ColumnType, role: Role, cells: Sequence[str]) -> Column:
    coded = pa.array([cell or None for cell in cells], pa.string()).dictionary_encode()
    codes = coded.indices.fill_null(-1).to_numpy().astype(np.int32)
    return Column(name, name, kind, role, codes, coded.dictionary, coded.null_count)
