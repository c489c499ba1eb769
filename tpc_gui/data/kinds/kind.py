"""What the rest of the application may ask about a sort of item."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tpc_gui.core.features import Matrix
from tpc_gui.core.progress import Progress
from tpc_gui.data.dataset import Column, Dataset
from tpc_gui.data.encoding.blocks import Fitted
from tpc_gui.data.inference.columns import RawColumn
from tpc_gui.data.kinds.traits import DESCRIBING, Aspect, GroupSample, Trait
from tpc_gui.data.source import Role, Source

LISTED = 12


class Kind(ABC):
    rich = False
    """Whether one item is a thing to look at, as a text is, and not one value among many."""
    form: str | None = None
    """What `preview` gives, which picks the window's viewer."""

    @abstractmethod
    def is_in(self, dataset: Dataset) -> bool:
        """Whether the dataset has such items to show."""

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        """What the groups may differ in."""
        yield from ()

    def describe(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Trait]:
        """What sets each group apart."""
        for aspect in self.aspects(dataset, sample, progress):
            for trait in aspect.traits():
                # A group is named for what its rows are, not for what merely goes with it.
                yield trait._replace(terms=None) if aspect.incidental else trait

    def preview(self, dataset: Dataset, row: int, size: int) -> Iterator[Any]:
        """The row's items, for a person to judge. `size` is in pixels."""
        yield from ()

    def summary(self, dataset: Dataset, row: int) -> Iterator[str]:
        """The row in words, for places where its `form` cannot be drawn."""
        yield from self.preview(dataset, row, 0) if self.form == "text" else ()

    def portrait(self, dataset: Dataset, rows: np.ndarray, others: np.ndarray) -> Any:
        """A group as a whole, to be drawn, from some of its rows and some of the others."""
        return None


class ColumnKind(Kind):
    """Items that are the cells of a column."""

    name: str
    """The type of its columns. Projects store it."""
    coded = True
    """Whether its columns hold codes into levels, or else measurements."""
    numeric = False
    """Whether its cells are plain numbers."""
    shown_roles: tuple[Role, ...] = ("feature", "describing", "ignored")

    @property
    def family(self) -> str:
        """The type that `tpc inspect` gives. Programs rely on there being only five."""
        return self.name

    @abstractmethod
    def detect(self, raw: RawColumn) -> Column | None:
        """The column, if it is of this kind. One that is declared to be is never refused."""

    @abstractmethod
    def encode(self, dataset: Dataset, notes: list[str], progress: Progress) -> list[Fitted | None]:
        """Blocks of coordinates for its feature columns; None where nothing tells rows apart."""

    def aspect(
        self, dataset: Dataset, column: Column, sample: GroupSample, tick: Callable[[], None]
    ) -> Aspect | None:
        """`aspects` for one column."""
        return None

    def aspects(
        self, dataset: Dataset, sample: GroupSample, progress: Progress
    ) -> Iterator[Aspect]:
        # With vectors of the user's own, the texts are no features, yet say the most.
        shown = self.rich and dataset.vectors is not None
        roles, drawn = self.shown_roles if shown else ("feature", "describing"), dataset.drawn
        for position, column in enumerate(dataset.columns):
            if column.type == self.name and column.role in roles and column.name not in drawn:
                tick = partial(progress, DESCRIBING, position / len(dataset.columns))
                tick()
                if aspect := self.aspect(dataset, column, sample, tick):
                    aspect.position = position
                    aspect.incidental = column.role == "describing" and not self.rich
                    yield aspect

    def span(self, text: str, source: Source) -> tuple[float, float] | None:
        """The least and the greatest measurement that a typed value stands for, if it is one."""
        return None

    def label(self, value: float) -> str:
        """A measurement as a legend shows it."""
        return f"{value:,.4g}"

    def is_in(self, dataset: Dataset) -> bool:
        return bool(self.shown(dataset))

    def shown(self, dataset: Dataset) -> list[Column]:
        return [c for c in dataset.columns if c.type == self.name and c.role in self.shown_roles]

    def features(self, dataset: Dataset) -> list[Column]:
        return [column for column in dataset.features if column.type == self.name]


class RowKind(Kind):
    """Items that are a whole row of an array."""

    def encode(
        self, dataset: Dataset, variance: float, notes: list[str], progress: Progress
    ) -> list[Fitted]:
        """Blocks of coordinates with a total `variance`, so that their width does not matter."""
        return []

    def relation(self, dataset: Dataset, a: int, b: int) -> Iterator[str]:
        """What the array itself says about the pair."""
        yield from ()


def dense_row(matrix: Matrix | None, row: int) -> np.ndarray:
    assert matrix is not None
    return matrix[row] if isinstance(matrix, np.ndarray) else matrix[[row]].toarray()[0]
