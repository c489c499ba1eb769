"""What a row holds, as a few tokens of eight bytes. Every formula here is part of the format."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.analysis.document.forms import dumps, form
from tpc_gui.core.features import Matrix
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.inference.numbers import MISSING_MARKS
from tpc_gui.data.kinds.image import IMAGE
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.tick import TICK, UNTICKED

Field = tuple[str, str]
"""A column's name and its kind: "number" or "text". Unnamed: "vectors" or "similarity"."""
Band = tuple[Field, ...]
"""The fields that share a token."""

TOKEN = np.dtype("<u8")
BRIEF_BANDS = 4


@dataclass(frozen=True)
class Layout:
    """In full, each field has a token of its own. In brief, there are four tokens at most."""

    bands: tuple[Band, ...]
    brief: bool = False
    id: str | None = None
    """The name of the id column."""

    @cached_property
    def json(self) -> str:
        return dumps(form(Layout).write(self, None))

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.json.encode()).hexdigest()[:16]


def layouts(dataset: Dataset) -> tuple[Layout, Layout]:
    """In full and in brief."""
    every = [(field,) for field in fields_of(dataset)]
    id_ = column.name if (column := dataset.holder("id")) else None
    fields = [field for (field,) in telling(every, dataset)]
    edges = [len(fields) * band // BRIEF_BANDS for band in range(BRIEF_BANDS + 1)]
    bands = (tuple(fields[edges[band] : edges[band + 1]]) for band in range(BRIEF_BANDS))
    return Layout(tuple(every), False, id_), Layout(tuple(filter(None, bands)), True, id_)


def fields_of(dataset: Dataset) -> list[Field]:
    fields = [(c.name, "number" if c.levels is None else "text") for c in dataset.columns]
    if dataset.vectors is not None:
        fields.append(("", "vectors"))
    if dataset.similarity is not None:
        fields.append(("", "similarity"))
    return fields


def fields_at_hand(dataset: Dataset) -> set[Field]:
    """A measured column can still be given as text, as it was before a scale was recognised."""
    return {*fields_of(dataset), *((column.name, "text") for column in dataset.columns)}


def telling(bands: Sequence[Band], dataset: Dataset) -> list[Band]:
    """Not the true class. Ids can be replaced, so they count only where there is nothing else."""
    cells: list[Band] = []
    labels: list[Band] = []
    for band in bands:
        if len(band) > 1 or not band[0][0]:
            cells.append(band)
        elif (column := dataset.column(band[0][0])).role != "truth":
            (labels if column.role == "id" or counts_rows(column) else cells).append(band)
    return cells or labels


def counts_rows(column: Column) -> bool:
    values = column.values
    if column.levels is not None or values[-1] - values[0] != len(values) - 1:
        return False
    return bool((np.diff(values) == 1).all())


def tokens(dataset: Dataset, bands: Sequence[Band], brief: bool, rows: np.ndarray) -> np.ndarray:
    """For each row, one for each band."""
    if not brief:
        return _field_tokens(dataset, [field for (field,) in bands], False, rows).T
    digests = [combined(_field_tokens(dataset, band, True, rows)) for band in bands]
    return np.array(digests, TOKEN).reshape(len(bands), len(rows)).T


def combined(words: np.ndarray) -> np.ndarray:
    """The digest of each column. It guards against chance, not against forgery."""
    return np.einsum("i,ij->j", _weights(len(words)), _folded(words))


def _field_tokens(
    dataset: Dataset, fields: Sequence[Field], brief: bool, rows: np.ndarray
) -> np.ndarray:
    words = np.empty((len(fields), len(rows)), TOKEN)
    numbers = [at for at, (_, kind) in enumerate(fields) if kind == "number"]
    if numbers:  # All at once: a picture has hundreds, and this runs after every answer.
        values = [dataset.column(fields[at][0]).values[rows] for at in numbers]
        words[numbers] = _number_tokens(np.array(values, dtype=float))
    for at, (name, kind) in enumerate(fields):
        if kind == "text":
            cells, codes = _texts(dataset.column(name), rows)
            words[at] = (_quick_texts(cells) if brief else _hashed_texts(cells))[codes]
        elif kind != "number":
            matrix = dataset.vectors if kind == "vectors" else dataset.similarity
            assert matrix is not None
            words[at] = _quick_entries(matrix, rows) if brief else _hashed_entries(matrix, rows)
    return words


def _number_tokens(values: np.ndarray) -> np.ndarray:
    """Fractions keep 24 bits, because programs that save a table again round the last digits."""
    values = values + 0.0  # −0 becomes 0.
    bits = values.view(np.uint64)
    # Rounding half to even on the bits themselves is several times quicker than `frexp`.
    rounded = (bits + (2**28 - 1) + (bits >> 29 & 1)) >> 29 << 29
    np.copyto(bits, rounded, where=values != np.rint(values))
    np.copyto(values, np.nan, where=np.isnan(values))
    return bits


def _texts(column: Column, rows: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """Some cells, and the place of each row's among them."""
    levels, codes = column.levels, column.values[rows]
    # The levels of pictures are absolute paths, which change if the folder moves.
    if levels is None or kind_of(column) is IMAGE:
        cells = pa.array(column.cells(rows), pa.string())
        blank = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(list(MISSING_MARKS)))
        return (cells if levels else pc.if_else(blank, "", cells)), np.arange(len(rows))
    if kind_of(column) is TICK:
        levels = pc.if_else(pc.equal(levels, UNTICKED), "", levels)
    if len(levels) < len(rows):
        return pa.concat_arrays([levels, pa.array([""], levels.type)]), codes
    return levels.take(pa.array(codes, mask=codes < 0)).fill_null(""), np.arange(len(rows))


def _hashed_texts(cells: pa.Array) -> np.ndarray:
    return _hashed([" ".join(cell.split()).encode() for cell in cells.to_pylist()])


def _hashed_entries(matrix: Matrix, rows: np.ndarray) -> np.ndarray:
    def entries(row: int) -> bytes:
        if isinstance(matrix, np.ndarray):
            places = np.flatnonzero(matrix[row])
            values = matrix[row, places]
        else:
            span = slice(matrix.indptr[row], matrix.indptr[row + 1])
            order = np.argsort(matrix.indices[span])
            places, values = matrix.indices[span][order], matrix.data[span][order]
        return places.astype("<i8").tobytes() + values.astype("<f4").tobytes()

    return _hashed([entries(row) for row in rows])


def _hashed(contents: Sequence[bytes]) -> np.ndarray:
    digests = (hashlib.blake2b(content, digest_size=8).digest() for content in contents)
    return np.frombuffer(b"".join(digests), TOKEN)


def _quick_texts(cells: pa.Array) -> np.ndarray:
    """Like `combined`, over the eight-byte words of each cell: BLAKE2 would take a call a cell."""
    cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), r"\s\s+|[\t\n\f\r]", " ")
    _, offsets, data = cells.cast(pa.large_binary()).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1)
    padded = b"".join([data or b"", bytes(8)])
    word_at = np.ndarray(len(padded) - 7, TOKEN, padded, strides=(1,))
    lengths = np.diff(bounds)
    counts = lengths // 8 + 1
    firsts = np.cumsum(counts) - counts
    places = np.arange(counts.sum()) - np.repeat(firsts, counts)
    words = word_at[np.repeat(bounds[:-1], counts) + 8 * places]
    words[firsts + counts - 1] &= (1 << (lengths % 8 * 8).astype(np.uint64)) - 1
    return np.add.reduceat(_folded(words) * _weights(counts.max())[places], firsts)


def _quick_entries(matrix: Matrix, rows: np.ndarray) -> np.ndarray:
    def bits(values: np.ndarray) -> np.ndarray:
        return (values.astype(np.float32) + np.float32(0)).view(np.uint32).astype(np.uint64)

    part = matrix[rows]
    if isinstance(part, np.ndarray):
        return np.einsum("ij,j->i", bits(part), _weights(part.shape[1]))
    part = sparse.csr_array(part)
    sums = np.cumsum(bits(part.data) * _weight(part.indices), dtype=np.uint64)
    return np.diff(np.append(np.uint64(0), sums)[part.indptr])


def _folded(words: np.ndarray) -> np.ndarray:
    """A product forgets high bits, and those are the ones in which round numbers differ."""
    return words ^ words >> 32


def _weights(count: int) -> np.ndarray:
    return _weight(np.arange(count))


def _weight(places: np.ndarray) -> np.ndarray:
    """SplitMix64's outputs from the seed 0, made odd."""
    mixed = (places.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
    return mixed ^ mixed >> 31 | 1
