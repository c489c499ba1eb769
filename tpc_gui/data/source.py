"""Everything needed to read the same data again. Plain values, so that a project can keep it."""

from dataclasses import dataclass, field
from typing import Literal

Structure = Literal["table", "similarity", "distance", "edges", "curves"]
ColumnType = str
"""The name of one of the kinds in `kinds/registry.py`."""
Role = Literal["feature", "describing", "id", "truth", "ignored"]
FIRST_EDITION, EDITION = 1, 2


@dataclass(frozen=True)
class Source:
    """A file, folder or sample and the user's choices about it. None means "work it out"."""

    path: str | None = None
    sample: str | None = None
    noise: float | None = None
    """For a generated sample."""
    kind: Structure | None = None
    part: str | None = None
    """The sheet or variable."""
    encoding: str | None = None
    separator: str | None = None
    """A space stands for any run of white space."""
    decimal: str | None = None
    day_first: bool | None = None
    skip_rows: int | None = None
    """Lines above the table."""
    header: bool | None = None
    transpose: bool = False
    """Whether the file has a column for each item."""
    missing: tuple[str, ...] = ()
    """More spellings of a missing cell."""
    types: dict[str, ColumnType] = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)
    attachments: tuple[str, ...] = ()
    """Files that describe the same items: tables joined by id, or arrays in row order."""
    text_model: str | None = None
    """A sentence-embedding model's name or folder; None for TF-IDF."""
    picture_model: str | None = None
    """Likewise for pictures; None for their layout, edges and colours."""
    batches: tuple[str, ...] = ()
    """Files or folders whose rows were added, in turn, below those of `path`."""
    edition: int = EDITION
    """Of the guesses at roles. A project keeps its own, so that its columns keep their roles."""

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.path, *self.attachments, *self.batches) if path]
