"""Giving rows their numbers as items, in the order in which they are first mentioned."""

from typing import Any

import numpy as np

from tpc_gui.analysis.document.statements import ABSENT

FEW_ROWS = 100


class Numbering:
    """Indexed by a row or an array of distinct rows, it gives their items, making new ones."""

    def __init__(self, item_at: np.ndarray, count: int = 0) -> None:
        self.item_at = item_at.copy()
        self._count = count
        self._new: list[Any] = []
        self._singly: set[int] = set()

    @classmethod
    def afresh(cls, rows: int) -> "Numbering":
        return cls(np.broadcast_to(np.int32(ABSENT), rows))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, np.ndarray):
            new = rows[self.item_at[rows] == ABSENT]
            self.item_at[new] = np.arange(self._count, self._count + len(new))
            self._count += len(new)
            self._new.append(new)
            self._singly.update(rows.tolist() if len(rows) <= FEW_ROWS else ())
        else:
            if self.item_at[rows] == ABSENT:
                self.item_at[rows] = self._count
                self._count += 1
                self._new.append([rows])
            self._singly.add(rows)
        return self.item_at[rows]

    @property
    def new_rows(self) -> np.ndarray:
        """The rows of the items that it made, in their order."""
        return np.concatenate([np.empty(0, np.int32), *self._new], dtype=np.int32)

    @property
    def singled_out(self) -> np.ndarray:
        """The items that were mentioned alone, or with few others."""
        return np.sort(self.item_at[list(self._singly)])
