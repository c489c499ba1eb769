"""Any number of rows as one immutable value, which compares and hashes by its content."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

Row = Annotated[int, "row"]
"""A position in the data. A project finds the rows of a field of this type again if they move."""


@dataclass(frozen=True)
class RowSet:
    packed: bytes = field(default=b"", repr=False)
    """The positions in ascending order, as int32."""

    @classmethod
    def of(cls, rows: Iterable[int] | np.ndarray) -> "RowSet":
        """From positions in any order, or from a mask."""
        array = np.asarray(rows if isinstance(rows, np.ndarray) else list(rows))
        array = np.flatnonzero(array) if array.dtype == bool else np.sort(array, kind="stable")
        return cls(array[np.diff(array, prepend=-1) > 0].astype(np.int32).tobytes())

    @property
    def array(self) -> np.ndarray:
        return np.frombuffer(self.packed, np.int32)

    def holds(self, rows: np.ndarray) -> np.ndarray:
        """For each of these rows, whether it is in the set."""
        if not self:
            return np.zeros(len(rows), bool)
        return self.array.take(np.searchsorted(self.array, rows), mode="clip") == rows

    def spread(self, count: int) -> np.ndarray:
        """At most `count` rows, as if drawn at random. Few of them change when the set does."""
        if len(self) <= count:
            return self.array
        order = self.array.astype(np.uint32) * np.uint32(2_654_435_761)  # Knuth's hash.
        return np.sort(self.array[np.argpartition(order, count)[:count]])

    def __contains__(self, row: int) -> bool:
        return bool(self.holds(np.array([row]))[0])

    def __len__(self) -> int:
        return len(self.array)

    def __or__(self, other: "RowSet") -> "RowSet":
        if not (self and other):
            return self or other
        return RowSet.of(np.concatenate([self.array, other.array]))

    def __sub__(self, other: "RowSet") -> "RowSet":
        shared = other.holds(self.array)
        return RowSet(self.array[~shared].tobytes()) if shared.any() else self
