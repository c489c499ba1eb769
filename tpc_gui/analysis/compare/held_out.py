"""Cross-validation on a person's own replies.

It is rows that are held out, not replies. A method is told nothing that mentions a hidden row or a
copy of it, so no chain of answers can give the row away. Nor is it told of tags and corrections:
they name rows, and a kept group's anchors were chosen with all the answers in hand.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tpc_gui.analysis.document.log import Log
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import Pick, Reply, is_firm, stated

FOLDS = 5
FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Fold:
    told: list[Reply]
    held: list[int]
    """The positions of the replies to predict."""


class HeldOut:
    """The replies that still count, each filed under the row that it placed: its subject."""

    def __init__(self, log: Log, twins: np.ndarray) -> None:
        self.replies = [reply for reply in log.evidence.replies if is_firm(reply) and stated(reply)]
        self._twins = twins
        arrival: dict[int, int] = {}
        subjects = []
        for reply in self.replies:
            rows = [row for answer in stated(reply) for row in (answer.b, answer.a)]
            for row in rows:
                arrival.setdefault(twins[row], len(arrival))
            # A pair sets a new row beside one that is known.
            newest = max(rows, key=lambda row: arrival[twins[row]])
            subjects.append(twins[reply.row if isinstance(reply, Pick) else newest])
        self.rows, self._subjects = np.unique(np.array(subjects, np.intp), return_inverse=True)

    def folds(self, seed: int) -> Iterator[Fold]:
        fold_of = np.random.default_rng(seed).permutation(len(self.rows)) % FOLDS
        for fold in range(FOLDS):
            held = fold_of[self._subjects] == fold
            hidden = np.isin(self._twins, self.rows[fold_of == fold])
            others = [reply for reply, out in zip(self.replies, held, strict=True) if not out]
            yield Fold(list(_without(others, hidden)), np.flatnonzero(held).tolist())

    def by_row(self, agreed: np.ndarray) -> np.ndarray:
        """The share for each subject. Replies about one row stand or fall together."""
        return np.bincount(self._subjects, agreed) / np.bincount(self._subjects)


def agrees(reply: Reply, labels: np.ndarray) -> bool:
    passed_over = reply.passed_over() if isinstance(reply, Pick) else []
    return all((labels[x.a] == labels[x.b]) == x.same for x in (*stated(reply), *passed_over))


def _without(replies: list[Reply], hidden: np.ndarray) -> Iterator[Reply]:
    """What replies about other rows say, with no mention of the hidden ones.

    Many rows may have been set beside a hidden one, and their group would fall apart without it.
    So the first that was said to be the same as it takes its place.
    """
    heirs: dict[int, int] = {}
    for answer in (answer for reply in replies for answer in stated(reply) if answer.same):
        for row, other in ((answer.a, answer.b), (answer.b, answer.a)):
            if hidden[row] and not hidden[other]:
                heirs.setdefault(row, other)

    def shown(rows: tuple[int, ...], besides: int | None = None) -> tuple[int, ...]:
        known = dict.fromkeys(heirs.get(row, row) for row in rows)
        return tuple(row for row in known if not hidden[row] and row != besides)

    for reply in replies:
        if isinstance(reply, Answer):
            if len(pair := shown((reply.a, reply.b))) == 2:
                yield reply._replace(a=pair[0], b=pair[1])
        else:
            groups = tuple(shown(rows, reply.row) for rows in reply.groups)
            # As part of a check, it would be kept from the method until another answer came.
            if stated(pick := replace(reply, groups=groups, foretold=None)):
                yield pick
