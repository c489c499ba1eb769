"""Derived values, each under a key of its inputs, so that nothing is ever invalidated."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakValueDictionary

from tpc_gui.core.parallel import holding
from tpc_gui.core.progress import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class Key(Generic[T]):
    """A subclass stands for one sort of value, and its fields are all that the value depends on."""

    kept: ClassVar[int] = 1
    """How many values of this sort a cache holds on to: those asked for last."""


@dataclass(eq=False)
class _Cell:
    key: Key[Any]
    value: list[Any] = field(default_factory=list)
    """Empty until it has been computed."""
    computing: "threading.Lock" = field(default_factory=threading.Lock)


class Cache:
    """For any thread. A second one waits for a value rather than computing it too."""

    def __init__(self) -> None:
        self._cells: WeakValueDictionary[Key[Any], _Cell] = WeakValueDictionary()
        self._turn = threading.Lock()
        self._held: dict[type, list[_Cell]] = {}

    def fork(self) -> "Cache":
        """For a job on a snapshot. The two share every value, but neither evicts the other's."""
        fork = self.beside()
        with self._turn:
            fork._held = dict(self._held)
        return fork

    def beside(self) -> "Cache":
        """As a fork, but it holds on to nothing yet."""
        other = Cache()
        other._cells, other._turn = self._cells, self._turn
        return other

    def get(self, key: Key[T], compute: Callable[[], T], progress: Progress) -> T:
        with self._turn:
            cell = self._cells.setdefault(key, _Cell(key))
            # An old value goes before the new one is made: it may be most of memory.
            others = [other for other in self._held.get(type(key), ()) if other is not cell]
            self._held[type(key)] = [cell, *others][: key.kept]
            del others
        if not cell.value:
            with holding(cell.computing, progress):
                if not cell.value:
                    cell.value.append(compute())
        return cell.value[0]

    def peek(self, key: Key[T]) -> T | None:
        """The value, if it is there already."""
        with self._turn:
            cell = self._cells.get(key)
        return cell.value[0] if cell and cell.value else None

    def latest(self, sort: type[Key[T]]) -> tuple[Key[T], T] | None:
        """Of the finished values of one sort, that which was asked for last."""
        cells = self._held.get(sort, ())
        return next(((cell.key, cell.value[0]) for cell in cells if cell.value), None)
