"""The files that a dataset's rows stand for, and the places where no copy may go."""

import os
from pathlib import Path, PurePosixPath

from tpc_gui.core.errors import InputError
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.readers.folders import TEXT_SUFFIXES
from tpc_gui.data.source import Source
from tpc_gui.storage.files import real, same_file


def require_files(dataset: Dataset) -> list[Column]:
    """The columns of pictures, or else that which names the text files."""
    naming = [column for column in dataset.columns if column.names_files]
    if not naming:
        raise InputError(
            f"The rows of {dataset.name} are not files, so there is nothing to copy into folders. "
            "That needs a folder of pictures or text files, or a table with paths of pictures."
        )
    return [column for column in naming if kind_of(column) is IMAGE] or naming[:1]


def originals(dataset: Dataset) -> list[tuple[int, Path]]:
    """Each row with each of its files, whether or not that is still there."""
    found = []
    for column in require_files(dataset):
        if kind_of(column) is not IMAGE:
            return list(enumerate(_text_files(dataset, column.cells(slice(None)))))
        assert column.levels is not None
        paths, codes = column.levels.to_pylist(), column.values.tolist()
        found += [(row, Path(paths[code])) for row, code in enumerate(codes) if code >= 0]
    return found


def refuse_place(root: Path, dataset: Dataset) -> None:
    """Copies among the originals would be read as more data, or taken for originals."""
    inputs = dataset.source.paths
    pictures = (x.levels for x in require_files(dataset) if kind_of(x) is IMAGE)
    holders = {Path(path).parent for paths in pictures if paths for path in paths.to_pylist()}
    # Pictures that lie loose beside their table are in a working folder, not in one of their own.
    own = (x for x in holders if _lies_in(root, x) and not _lies_in(Path(inputs[0]), x))
    for folder in (*_folders(inputs), *own):
        if _lies_in(root, folder):
            raise InputError(
                f"{root} lies inside {folder}, which holds the originals. Choose a folder outside "
                "it for the copies."
            )
    if os.path.lexists(root) and not os.path.isdir(root):  # noqa: PTH112 - it never raises
        raise InputError(f"{root} is a file, where the groups' folders would go. Move it.")
    if any(_lies_in(place, root) for place in (*map(Path, inputs), *holders)):
        raise InputError(f"{root} holds some of the originals. Choose another folder for copies.")


def _lies_in(path: Path, folder: Path) -> bool:
    """Under any spelling of either."""
    path = real(path)
    return any(same_file(above, folder) for above in (path, *path.parents))


def _folders(paths: list[str]) -> list[Path]:
    return [real(path) for path in paths if os.path.isdir(path)]  # noqa: PTH112


def _text_files(dataset: Dataset, ids: list[str]) -> list[Path]:
    source = dataset.source
    own = _folders([source.path or ""])
    paths = [own[0] / id_ for id_ in ids] if own else _attached(source, ids)
    for batch, folder in zip(dataset.batches, source.batches, strict=True):
        for added in _folders([folder]):  # Its ids start with its own name.
            rows = slice(batch.rows.start, batch.rows.stop)
            paths[rows] = [added / id_.removeprefix(f"{batch.name}/") for id_ in ids[rows]]
    return paths


def _attached(source: Source, ids: list[str]) -> list[Path]:
    """A table's ids may name the files of an attached folder without their folders or suffixes."""
    by_spelling: dict[str, Path] = {}
    for folder in _folders(list(source.attachments)):
        for path in sorted(folder.rglob("*")):
            if path.suffix.lower() in TEXT_SUFFIXES:
                by_spelling[path.relative_to(folder).as_posix()] = path
                by_spelling.setdefault(path.name, path)
                by_spelling.setdefault(path.stem.lstrip("0"), path)

    def find(id_: str) -> Path:
        name = PurePosixPath(id_.strip().replace("\\", "/"))
        spellings = str(name), name.name, name.name.lstrip("0"), name.stem.lstrip("0")
        nowhere = real(source.attachments[0] if source.attachments else "") / name.name
        return next((by_spelling[x] for x in spellings if x in by_spelling), nowhere)

    return list(map(find, ids))
