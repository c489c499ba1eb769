"""How strongly each cell expresses each gene."""

from dataclasses import dataclass

from scipy import sparse


@dataclass(frozen=True, eq=False)
class Expression:
    genes: tuple[str, ...]
    levels: sparse.csr_array
    """A row for each cell, on a logarithmic scale."""
