"""What was read: typed columns with roles, and perhaps vectors or a similarity."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Matrix
from tpc_gui.data.cells import Cells, as_text
from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.expression import Expression
from tpc_gui.data.source import ColumnType, Role, Source
from tpc_gui.data.wording import listing


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """Unique, and never blank."""
    header: str
    """As typed, so perhaps blank or repeated. Exports write this."""
    type: ColumnType
    role: Role
    values: np.ndarray
    """Numbers or epoch seconds (NaN is missing), or else codes into `levels` (−1 is missing)."""
    levels: pa.Array | None = None
    """The distinct strings. For images, absolute paths."""
    missing: int = 0
    original: Cells | None = None
    """The cells in the file; None where `values` and `levels` say it all."""
    reason: str = ""
    """Why it has its role, if that was a guess."""
    names_files: bool = False
    """Whether the cells are known to be paths of files."""
    wording: str = ""
    """What the file says that the column holds, such as the question behind "Q1"."""
    steps: tuple[str, ...] = ()
    """Of an ordered scale, the names of the values 1, 2, 3…"""

    def cells(self, rows: np.ndarray | slice) -> list[str]:
        """As typed, with "" for an empty cell."""
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(len(self.values)))
        return self._text(np.asarray(rows, dtype=np.int64)).to_pylist()

    def typed(self, start: int, stop: int) -> pa.Array:
        """A range of `cells` as an Arrow string array."""
        return self._text(np.arange(start, min(stop, len(self.values))))

    def _text(self, rows: np.ndarray) -> pa.Array:
        if self.original is not None:
            return self.original.take(rows)
        values = self.values[rows]
        if self.levels is not None:
            return as_text(self.levels.take(pa.array(values, mask=values < 0)))
        array = pa.array(values, from_pandas=True)
        if self.type == "date":
            array = array.cast(pa.int64(), safe=False).cast(pa.timestamp("s"))
        return as_text(array)

    @cached_property
    def keys(self) -> pa.Array | None:
        """Every cell without its padding, if the cells tell all the rows apart."""
        keys = pc.utf8_trim_whitespace(self.typed(0, len(self.values)))
        if self.levels is not None and len(self.levels) == len(keys):
            return keys
        # Not by `missing`: among ids, NA may well be Namibia.
        complete = pc.index(keys, "").as_py() < 0
        return keys if complete and pc.count_distinct(keys).as_py() == len(keys) else None

    @cached_property
    def repeats_file_names(self) -> bool:
        """Whether two of its paths differ only in their folders."""
        names = pc.replace_substring_regex(self.typed(0, len(self.values)), r".*[/\\]", "")
        return bool(pc.count_distinct(names).as_py() < len(names))


def id_column(ids: pa.Array) -> Column:
    coded = ids.dictionary_encode()
    return Column("id", "id", "category", "id", coded.indices.to_numpy(), coded.dictionary)


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Where the rows of a subset come from."""

    whole: "Dataset"
    rows: np.ndarray

    @cached_property
    def row_of(self) -> np.ndarray:
        """For each row of the whole, its place in the subset or −1. So is the entry for −1."""
        places = np.full(self.whole.n + 1, -1)
        places[self.rows] = np.arange(len(self.rows))
        return places


@dataclass(frozen=True)
class Batch:
    """Rows that were added from another file."""

    name: str
    rows: range
    columns_before: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    n: int
    columns: tuple[Column, ...]
    source: Source
    """What the user chose: loading it gives this dataset again."""
    understood: Source
    """The same with every guess filled in; None where a choice does not apply to the format."""
    parts: tuple[str, ...] = ()
    """The sheets or variables on offer."""
    vectors: Matrix | None = None
    """Wide or sparse features with no Column each: word counts, the user's own embeddings."""
    similarity: Matrix | None = None
    picture_shape: tuple[int, int] | None = None
    """Set when the number feature columns, or else the vectors, are the pixels of a picture."""
    notes: tuple[str, ...] = ()
    """What was understood and done, in plain sentences."""
    pixel_columns: tuple[str, ...] = ()
    """The columns found to form a square picture, whatever their roles are now."""
    vectors_column: str | None = None
    """The column whose lists of numbers are the vectors."""
    curves: CurveLayout | None = None
    """Set when some number columns, or else the vectors, are the points of a curve."""
    expression: Expression | None = None
    """Set when the rows are single cells."""
    own_map: np.ndarray | None = None
    """The file's own map: two coordinates for each row."""
    reading: object = field(default_factory=object)
    """The same object for datasets that differ only in roles, and so have the same rows."""
    excerpt: Excerpt | None = None
    batches: tuple[Batch, ...] = ()

    def column(self, name: str) -> Column:
        """A gene is one too, made when it is asked for."""
        if name in self._by_name:
            return self._by_name[name]
        if name in self.genes and self.expression:
            return Column(name, name, "number", "describing", self.expression.of_gene(name))
        raise InputError(f"{self.name} has no column “{name}”. Check the spelling.")

    @property
    def genes(self) -> Collection[str]:
        return self.expression.places if self.expression else ()

    @cached_property
    def features(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "feature")

    @property
    def has_arrays(self) -> bool:
        """Whether the rows are compared by anything but their columns."""
        return any(x is not None for x in (self.vectors, self.similarity, self.expression))

    @property
    def has_points(self) -> bool:
        """Whether the rows are compared by anything but a similarity, and so have kernels."""
        return bool(self.features or self.expression) or self.vectors is not None

    @cached_property
    def drawn(self) -> frozenset[str]:
        """The columns that are pixels or points, and so mean little one by one."""
        pixels = self.pixel_columns if self.picture_shape else ()
        return frozenset((*pixels, *(self.curves.columns if self.curves else ())))

    @cached_property
    def feature_key(self) -> Hashable:
        """Equal for datasets whose rows are compared in the same way."""
        return self.reading, tuple(column.name for column in self.features)

    @property
    def classes(self) -> np.ndarray | None:
        """The code of each row's true class, −1 where it is unknown."""
        return self._truth[0]

    @property
    def class_names(self) -> tuple[str, ...]:
        return self._truth[1]

    @property
    def whole(self) -> "Dataset":
        """All the data, even inside a group."""
        return self.excerpt.whole if self.excerpt else self

    def in_whole(self, rows: np.ndarray) -> np.ndarray:
        return self.excerpt.rows[rows] if self.excerpt else rows

    def ids(self, rows: np.ndarray | Sequence[int] | slice) -> list[str]:
        """The id column's cells if it is unique and complete, else row numbers from 1."""
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(self.n))
        rows = np.asarray(rows, dtype=np.int64)
        if self.excerpt:
            return self.excerpt.whole.ids(self.excerpt.rows[rows])
        keys = self._keys()
        return (as_text(pa.array(rows + 1)) if keys is None else keys.take(rows)).to_pylist()

    def positions(self, ids: Sequence[str]) -> np.ndarray:
        """The row that bears each id, −1 for an unknown one."""
        if self.excerpt:
            return self.excerpt.row_of[self.excerpt.whole.positions(ids)]
        keys = self._keys()
        if keys is None:
            keys = as_text(pa.array(np.arange(1, self.n + 1)))
        wanted = pc.utf8_trim_whitespace(pa.array(ids, pa.string()))
        return pc.index_in(wanted, value_set=keys).fill_null(-1).to_numpy().astype(np.int64)

    def pixels(self, row: int) -> np.ndarray:
        """One row as a grey uint8 picture, when `picture_shape` is set."""
        assert self.picture_shape is not None
        if self.pixel_columns:
            values = np.array([self.column(name).values[row] for name in self.pixel_columns])
        else:
            assert self.vectors is not None
            values = sparse.csr_array(self.vectors[[row]].astype(float)).toarray()
        values = np.nan_to_num(values.astype(float)).reshape(self.picture_shape)
        values -= min(values.min(), 0)
        return np.round(values * (255 / (values.max() or 1))).astype(np.uint8)

    def neighbours(self, row: int) -> np.ndarray:
        """The other rows that the similarity links to this one, the most similar first."""
        assert self.similarity is not None
        entries = sparse.csr_array(self.similarity[[row]])
        others = entries.indices[np.argsort(-entries.data.astype(float), kind="stable")]
        return others[others != row]

    def with_role(self, name: str, role: Role) -> "Dataset":
        return self.with_roles({self.column(name).name: role})

    def with_roles(self, roles: Mapping[str, Role]) -> "Dataset":
        """A column that was the id or the true class is ignored once another takes its place."""
        # The column that the vectors came from is compared by those, and never as words.
        roles = {
            x: role for x, role in roles.items() if (x, role) != (self.vectors_column, "feature")
        }
        if not roles:
            return self
        holders: dict[Role, str] = {
            role: name for name, role in roles.items() if role in ("id", "truth")
        }
        wanted = {x.name: x.role for x in self.columns if x.role in holders} | dict(roles)
        changes: dict[str, Role] = {
            name: role if holders.get(role, name) == name else "ignored"
            for name, role in wanted.items()
        }
        columns = tuple(
            replace(column, role=changes[column.name], reason="")
            if column.name in changes
            else column
            for column in self.columns
        )
        shape = self.picture_shape
        if self.pixel_columns:
            numbers = [c.name for c in columns if c.role == "feature" and c.type == "number"]
            side = math.isqrt(len(numbers))
            shape = (side, side) if tuple(numbers) == self.pixel_columns else None
        return replace(
            self.with_columns(columns),
            picture_shape=shape,
            source=replace(self.source, roles=self.source.roles | changes),
            understood=replace(self.understood, roles=self.understood.roles | changes),
        )

    def with_columns(self, columns: Sequence[Column]) -> "Dataset":
        """The notes on guessed roles follow the columns, so that they never go stale."""
        stale = _role_notes(self.columns)
        notes = [note for note in self.notes if note not in stale] + _role_notes(columns)
        return replace(self, columns=tuple(columns), notes=tuple(notes))

    def holder(self, role: Role) -> Column | None:
        """The id column or the true class, if there is one."""
        return next((column for column in self.columns if column.role == role), None)

    def _keys(self) -> pa.Array | None:
        column = self.holder("id")
        return None if column is None else column.keys

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _truth(self) -> tuple[np.ndarray | None, tuple[str, ...]]:
        column = self.holder("truth")
        if column is None:
            return None, ()
        coded = column.levels is not None
        known = np.flatnonzero(column.values >= 0 if coded else ~np.isnan(column.values))
        _, first, codes = np.unique(column.values[known], return_index=True, return_inverse=True)
        classes = np.full(self.n, -1, dtype=np.int32)
        classes[known] = codes
        return classes, tuple(name.strip() for name in column.cells(known[first]))


def _role_notes(columns: Sequence[Column]) -> list[str]:
    names: dict[str, list[str]] = {}
    for column in columns:
        if column.reason:
            names.setdefault(column.reason, []).append(column.name)
    return [f"{reason}: {listing(group)}." for reason, group in names.items()]
