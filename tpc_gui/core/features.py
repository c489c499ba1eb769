"""What the mathematics knows about the rows."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True, eq=False)
class Features:
    """Prepared points, a similarity that the user brought, or both.

    For new rows, `similarity` has a row for each of them and a column for each fitted row.
    """

    points: np.ndarray | None
    """n × d, float32, finite, centred and scaled."""
    similarity: Matrix | None
    """n × n, finite and symmetric. Sparse for a network."""
    twins: np.ndarray
    """For each row, the first row that is identical to it (itself, for most)."""
    origins: tuple[str, ...] = ()
    """For each of the d dimensions, the column it came from; "" for a mixture of columns."""

    @property
    def n(self) -> int:
        return len(self.twins)
