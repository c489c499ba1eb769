"""Recognising a row again after its file was re-sorted, edited or added to."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tpc_gui.analysis.document.forms import dumps
from tpc_gui.analysis.document.statements import ABSENT
from tpc_gui.core.parallel import in_parallel, in_turn, slices
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Dataset
from tpc_gui.storage.project import contents
from tpc_gui.storage.project.contents import TOKEN, Band, Layout

STEP = "Matching answers to rows"
BLOCK_CELLS = 2**19
BLOCK_ROWS = 2**14


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows as they were when last seen. The file knows each by a number, as an item."""

    layout: Layout
    items: np.ndarray
    positions: np.ndarray
    ids: pa.Array | None
    content: np.ndarray
    """For each row, a token for each band of the layout."""

    @cached_property
    def packed_ids(self) -> bytes | None:
        """As the file has them."""
        return None if self.ids is None else zlib.compress(dumps(self.ids.to_pylist()).encode(), 1)

    def where(self, kept: np.ndarray) -> "Block":
        if kept.all():
            return self
        ids = None if self.ids is None else self.ids.filter(kept)
        return Block(self.layout, self.items[kept], self.positions[kept], ids, self.content[kept])


def count_items(blocks: Iterable[Block]) -> int:
    return max((int(block.items.max()) + 1 for block in blocks), default=0)


def keeping(blocks: Iterable[Block], kept: np.ndarray) -> tuple[Block, ...]:
    """Only the items that the mask holds."""
    return tuple(part for block in blocks if len((part := block.where(kept[block.items])).items))


def file_stamp(dataset: Dataset) -> tuple | None:
    """Equal for two datasets that were just read, if they have the same rows in the same order.

    That holds even where another encoding, decimal mark or kind changes every cell. It is
    None for a network, whose rows are not the lines of its file.
    """
    source, stamps = dataset.understood, []
    if source.kind == "edges":
        return None
    for path in filter(None, (source.path, *source.batches)):
        with suppress(OSError):
            status = Path(path).stat()
            stamps.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return (source.sample, source.path, tuple(stamps), source.part, dataset.n)


def describe(
    dataset: Dataset, layout: Layout, items: np.ndarray, rows: np.ndarray
) -> tuple[Block, ...]:
    if not len(rows):
        return ()
    column = dataset.holder("id")
    keys = None if column is None else column.keys

    def block(part: slice) -> Block:
        content = contents.tokens(dataset, layout.bands, layout.brief, rows[part])
        ids = None if keys is None else keys.take(rows[part])
        return Block(layout, items[part], rows[part], ids, content)

    return tuple(in_parallel(block, slices(len(rows), _rows_at_once(dataset, layout.bands))))


def locate(
    blocks: Sequence[Block], dataset: Dataset, known: np.ndarray | None, progress: Progress
) -> np.ndarray:
    """The row of each item, or `ABSENT` if none can safely be taken for it."""
    row_of = np.full(count_items(blocks), ABSENT, np.int32) if known is None else known.copy()
    merged = _by_layout(keeping(blocks, row_of == ABSENT))
    by_ids = [_by_id(block, dataset) for block in merged]
    column = dataset.holder("id")
    ids_hold = False
    if column is not None and column.keys is not None:
        # A table's ids that merely count its rows may have been renumbered: the content decides.
        counting = dataset.similarity is None and contents.counts_rows(column)
        ids_hold = not counting and any((rows >= 0).any() for rows in (row_of, *by_ids))
    edited, moved = [], False
    for block, by_id in zip(merged, by_ids, strict=True):
        bands = _comparable(block.layout, dataset)
        if (ids_hold and block.ids is not None) or not bands:
            row_of[block.items] = np.where(by_id >= 0, by_id, row_of[block.items])
            continue
        waiting = row_of[block.items] == ABSENT  # An item may be described more than once.
        block, by_id = block.where(waiting), by_id[waiting]
        expected = np.where(by_id >= 0, by_id, block.positions).clip(0, dataset.n - 1)
        found, likeness = _by_content(block, bands, expected, row_of, dataset, progress)
        row_of[block.items] = found
        moved |= bool((found != expected)[found >= 0].any())
        alike = (by_id >= 0) & (likeness > 0.5)
        edited.append((block.items[alike], by_id[alike]))
    for items, rows in () if moved else edited:  # Nothing moved, so the count still holds.
        row_of[items] = np.where(row_of[items] == ABSENT, rows, row_of[items])
    return row_of


def _by_layout(blocks: Iterable[Block]) -> list[Block]:
    """One block for each layout, those in full first since they tell more."""
    alike: defaultdict[tuple[bool, str, bool], list[Block]] = defaultdict(list)
    for block in blocks:
        alike[block.layout.brief, block.layout.key, block.ids is None].append(block)
    return [
        Block(
            parts[0].layout,
            np.concatenate([part.items for part in parts]),
            np.concatenate([part.positions for part in parts]),
            None if no_ids else pa.concat_arrays([part.ids for part in parts]),
            np.concatenate([part.content for part in parts]),
        )
        for (_, _, no_ids), parts in sorted(alike.items())
    ]


def _by_id(block: Block, dataset: Dataset) -> np.ndarray:
    column = dataset.holder("id")
    if block.ids is None or column is None or column.keys is None:
        return np.full(len(block.items), ABSENT)
    return pc.index_in(block.ids, value_set=column.keys).fill_null(ABSENT).to_numpy()


def _comparable(layout: Layout, dataset: Dataset) -> list[Band]:
    """The bands that both versions have, numbers first because they are quickest to search."""
    present = contents.fields_at_hand(dataset)
    shared = [band for band in layout.bands if present.issuperset(band)]
    if 2 * len(shared) < len(layout.bands):
        return []  # Too little is left to tell one row from another.
    if dataset.similarity is not None and not any(("", "similarity") in band for band in shared):
        return []  # Items with the same cells are not interchangeable if their links differ.
    bands = contents.telling(shared, dataset)
    return sorted(bands, key=lambda band: (band[0][1] != "number", not band[0][0]))


def _by_content(
    block: Block,
    bands: list[Band],
    expected: np.ndarray,
    taken: np.ndarray,
    dataset: Dataset,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's row, and the share of its tokens that its expected row has."""
    layout, index = block.layout, {band: at for at, band in enumerate(block.layout.bands)}
    saved = block.content[:, [index[band] for band in bands]]
    likeness = (_tokens(dataset, bands, layout.brief, expected, progress) == saved).mean(axis=1)
    # Where a band is lost with only some of its columns, rows that seem identical may not be.
    present = contents.fields_at_hand(dataset)
    blurred = any(0 < len(present.intersection(band)) < len(band) for band in layout.bands)
    in_place = (likeness == 1) & ((likeness == 1).all() or not blurred)
    claims = np.flatnonzero(in_place & ~np.isin(expected, taken))
    claims = claims[np.unique(expected[claims], return_index=True)[1]]  # One item a row.
    found = np.full(len(expected), ABSENT)
    found[claims] = expected[claims]
    if not len(wanted := np.flatnonzero(found == ABSENT)):
        return found, likeness

    rows = np.arange(dataset.n)
    for at, band in enumerate(bands):
        seen = _tokens(dataset, [band], layout.brief, rows, progress)[:, 0]
        rows = rows[pc.is_in(seen, pa.array(saved[wanted, at])).to_numpy(zero_copy_only=False)]
    parts = in_turn(len(rows), _rows_at_once(dataset, bands), progress, STEP)
    if digests := [
        contents.combined(contents.tokens(dataset, bands, layout.brief, rows[part]).T)
        for part in parts
    ]:
        used = np.isin(rows, np.concatenate([taken, found]))
        keys = contents.combined(saved[wanted].T)
        found[wanted] = _dealt(keys, rows, np.concatenate(digests), used, twins=not blurred)
    return found, likeness


def _dealt(
    wanted: np.ndarray, rows: np.ndarray, keys: np.ndarray, used: np.ndarray, twins: bool
) -> np.ndarray:
    """Identical rows are interchangeable, but each item gets its own while any is left."""
    order = np.lexsort((used, keys))
    rows, keys = rows[order], keys[order]
    queue = np.argsort(wanted, kind="stable")
    wanted = wanted[queue]
    first, last = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, side="right") - 1
    turn = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
    found = np.empty(len(wanted), np.int64)
    present = last >= first if twins else last == first
    found[queue] = np.where(present, rows[np.minimum(first + turn, last)], ABSENT)
    return found


def _tokens(
    dataset: Dataset, bands: Sequence[Band], brief: bool, rows: np.ndarray, progress: Progress
) -> np.ndarray:
    tokens = np.empty((len(rows), len(bands)), TOKEN)
    for part in in_turn(len(rows), _rows_at_once(dataset, bands), progress, STEP):
        tokens[part] = contents.tokens(dataset, bands, brief, rows[part])
    return tokens


def _rows_at_once(dataset: Dataset, bands: Sequence[Band]) -> int:
    matrices = (dataset.vectors, dataset.similarity)
    cells = sum(map(len, bands)) + sum(m.size // dataset.n for m in matrices if m is not None)
    return min(BLOCK_CELLS // (cells + 1) + 1, BLOCK_ROWS)
