"""New rows for a fitted model, a batch at a time, so that a file may be larger than memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.inference.table import as_new_rows
from tpc_gui.data.readers import WORKBOOKS
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.readers.folders import read_folder
from tpc_gui.data.readers.formats import read_file, stream_file
from tpc_gui.data.readers.h5ad import CellContents
from tpc_gui.data.source import FIRST_EDITION, ColumnType, Role, Source
from tpc_gui.data.transposing import turned


def batches(
    path: str | Path,
    types: dict[str, ColumnType],
    like: Source | None = None,
    roles: dict[str, Role] | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[Dataset, float]]:
    """Each batch, with the share of the file that it completes.

    CSV and Parquet are streamed; any other format is one batch. The columns named in `types` are
    read as those types. `like` is how the fitted data was read: it settles what this file's cells
    leave open, such as the meaning of 01/02/2024. `roles` tells which of them are not needed.
    """
    path = Path(path)
    like = like or Source()
    same_format = Path(like.path or "").suffixes == path.suffixes
    header = like.header if same_format else None
    source = Source(
        str(path),
        kind="curves" if like.kind == "curves" else "table",
        header=header,
        transpose=like.transpose,
        missing=like.missing,
        types=types,
        edition=like.edition,
    )
    if path.is_dir():
        yield read_folder(source, progress), 1.0
        return
    source = replace(source, roles=roles or {})
    rows = 0
    for contents, done in _parts(path, source, like, progress):
        if contents.n:
            batch = as_new_rows(contents, source, like, rows)
            if isinstance(contents, CellContents) and contents.expression:
                # Another file's embedding has other axes, even under the same name.
                batch = replace(batch, expression=replace(contents.expression, embedding=None))
            rows += batch.n
            like = batch.understood  # Later batches are read as this one was.
            yield batch, done
    if not rows:
        raise InputError(f"{path.name} has no rows of data. Choose a file that has some.")


def _parts(
    path: Path, source: Source, like: Source, progress: Progress
) -> Iterable[tuple[Contents, float]]:
    if not source.transpose and not (like.part and path.suffix.lower() in WORKBOOKS):
        return stream_file(path, source)
    contents = read_file(path, source, progress)
    # The sheet of the same name, though an older project's batches keep the sheet that they had.
    named = like.part in contents.parts and like.edition != FIRST_EDITION
    if named and contents.understood.part != like.part:
        contents = read_file(path, replace(source, part=like.part), progress)
    return [(turned(contents, progress) if source.transpose else contents, 1.0)]
