"""All is copied aside first, so that Cancel or a full disk leaves an earlier export as it was."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.tree import Tree, tree
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.wording import count, listing
from tpc_gui.storage.exports.folders.originals import originals, refuse_place
from tpc_gui.storage.exports.folders.record import Copy, digest_of, read_record, write_record
from tpc_gui.storage.exports.safe_names import Names, file_name, folder_name
from tpc_gui.storage.files import unwritable

GROUPS_FOLDER = "groups"
STEP = "Copying the files"
BLOCK_BYTES = 2**22


class Copied(NamedTuple):
    outcome: str
    notes: list[str]


class _Staged(NamedTuple):
    path: Path
    folder: str
    original: Path
    digest: str


def copy_files(
    pipeline: Pipeline,
    analysis: Analysis,
    folder: Path,
    progress: Progress = silent,
    selection: np.ndarray | None = None,
) -> Copied:
    """Into `folder`/groups. An earlier export is replaced, or added to by a `selection`."""
    root = folder / GROUPS_FOLDER
    refuse_place(root, analysis.dataset)
    places = _places(tree(pipeline, analysis, progress))
    files = (x for x in originals(analysis.dataset) if selection is None or selection[x[0]])
    wanted = list(dict.fromkeys((places[row], path) for row, path in files))
    for place in {place for place, _ in wanted}:
        _require_plain(root, place)
    try:
        root.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=root) as scratch:
            staged, missing = list[_Staged](), list[str]()
            for done, (place, original) in enumerate(wanted):
                tick, path = partial(progress, STEP, done / len(wanted)), Path(scratch, str(done))
                if digest := _copy(original, path, tick):
                    staged.append(_Staged(path, place, original, digest))
                else:
                    missing.append(original.name)
            spare, kept = _earlier(root, staged, selection is None, progress)
            made = _put_in_place(root, staged, spare, kept)
    except OSError as error:
        raise unwritable(root, error) from error
    finally:
        with suppress(OSError):
            root.rmdir()  # If nothing arrived.
    folders = count(len({each.folder for each in staged}), "folder")
    outcome = f"Copied {count(len(staged), 'file')} into {folders} in {root}."
    expected = {*made, *(each.place for each in kept if selection is not None)}
    return Copied(outcome, list(_notes(root, missing, expected)))


def _places(found: Tree) -> np.ndarray:
    """For each row, its folder."""

    def names(groups: Groups, taken: Names) -> list[str]:
        # By number, so that of two names that clash it is always the same one that gives way.
        safe = {at: taken.claim(folder_name(groups.export_names[at])) for at in groups.order}
        return [safe[at] for at in range(len(safe))]

    outer = [*names(found.groups, Names([SET_ASIDE])), SET_ASIDE]
    places = np.array(outer, object)[found.groups.clustering.labels]
    for division in found.divisions:
        parent = places[division.rows[0]]
        inner = [*(f"{parent}/{name}" for name in names(division.groups, Names())), parent]
        places[division.rows] = np.array(inner, object)[division.groups.clustering.labels]
    return places


def _require_plain(root: Path, place: str) -> None:
    for path in (root / place, root / place.partition("/")[0]):
        if os.path.islink(path) or os.path.isfile(path):  # noqa: PTH113, PTH114 - they never raise
            raise InputError(
                f"{path} is a file or a link, where a group's folder would go. Move it."
            )


def _copy(original: Path, copy: Path, tick: Callable[[], None]) -> str | None:
    """The digest of its bytes, or None if the original cannot be read."""
    tick()
    try:
        if not original.is_file():  # Opening a pipe would wait for ever.
            return None
        status, source = original.stat(), original.open("rb")
    except (OSError, ValueError):
        return None
    digest = hashlib.sha256()
    with source, copy.open("xb") as target:
        while True:
            try:
                block = source.read(BLOCK_BYTES)
            except OSError:
                return None
            if not block:
                break
            digest.update(block)
            target.write(block)
            tick()
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    return digest.hexdigest()


def _earlier(
    root: Path, staged: list[_Staged], replacing: bool, progress: Progress
) -> tuple[list[Copy], list[Copy]]:
    """The copies that may go, and those that stay. One that was edited is no longer a copy."""
    digests, sources = {x.digest for x in staged}, {str(x.original) for x in staged}
    record, spare, kept = read_record(root), list[Copy](), list[Copy]()
    for done, copy in enumerate(record):
        progress("Checking the earlier copies", done / len(record))
        if digest_of(root / copy.place) == copy.digest:
            again = copy.original in sources or (replacing and copy.digest in digests)
            # If its original has gone, it may be all that is left.
            unwanted = replacing and os.path.isfile(copy.original)  # noqa: PTH113
            (spare if again or unwanted else kept).append(copy)
    return spare, kept


def _put_in_place(
    root: Path, staged: list[_Staged], spare: list[Copy], kept: list[Copy]
) -> list[str]:
    """Returns where each now lies."""
    for copy in spare:
        (root / copy.place).unlink(missing_ok=True)
    above = {folder for copy in spare for folder in Path(copy.place).parents[:-1]}
    for folder in sorted(above, reverse=True):
        with suppress(OSError):  # It goes only if it is empty.
            (root / folder).rmdir()
    by_folder = defaultdict[str, list[_Staged]](list)
    for each in staged:
        by_folder[each.folder].append(each)
    moves, present = dict[Path, Copy](), list[str]()
    recorded = {root / copy.place for copy in kept}
    for place, arriving in by_folder.items():
        there = list((root / place).glob("*"))
        names = Names(path.name for path in there)
        # If the record was lost, its copies are no longer ours to remove, nor to make twice.
        unknown = {digest_of(path): path.name for path in there if path not in recorded}
        for each in arriving:
            if name := unknown.pop(each.digest, None):
                present.append(f"{place}/{name}")
            else:
                name = names.claim(*file_name(each.original.name))
                moves[each.path] = Copy(f"{place}/{name}", str(each.original), each.digest)
    # Listed before they are moved, so that no crash leaves a copy that is not known as one.
    write_record(root, [*kept, *moves.values()])
    for place in by_folder:
        (root / place).mkdir(parents=True, exist_ok=True)
    for path, copy in moves.items():
        path.rename(root / copy.place)
    return [*present, *(copy.place for copy in moves.values())]


def _notes(root: Path, missing: list[str], expected: set[str]) -> Iterator[str]:
    if missing:
        yield f"{count(len(missing), 'file')} could not be found or read: {listing(missing, 8)}."
    files = (path for path in root.rglob("[!.]*") if not path.is_dir())
    if others := sorted({path.relative_to(root).as_posix() for path in files} - expected):
        yield (
            f"Left alone, and perhaps in the wrong group: {listing(others)}. Only an unchanged "
            "copy whose original is still there is ever removed."
        )
