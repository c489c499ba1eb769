"""Rewriting the answers so that they say what a merge or a move says, and nothing against it."""

from dataclasses import replace

import numpy as np

from tpc_gui.analysis.document.members import Members
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure, ordered
from tpc_gui.core.clustering import Clustering

# Once any answers conflict, the methods weigh answers against each other and against the data.
# A correction is therefore stated against several rows, so that it outvotes both.
VOTES = 3
SPREAD = 6


class Regrouping:
    """Takes the rows of the mask `moving` to cluster `target`; with None, just out of theirs."""

    def __init__(
        self, analysis: Analysis, clustering: Clustering, moving: np.ndarray, target: int | None
    ) -> None:
        self._analysis, self._clustering = analysis, clustering
        self._moving, self._target = moving, target
        self._members = Members(analysis.answers, clustering)
        self._staying_cache: dict[int, list[int]] = {}
        self._answers: list[Answer] = []
        flipped = []
        for answer in analysis.answers:
            wanted = self._wanted(answer.a) == self._wanted(answer.b)
            if answer.same is None or answer.same == wanted:
                self._answers.append(answer)
            elif moving[answer.a] or moving[answer.b]:
                flipped.append((answer.a, answer.b, wanted))
            elif wanted or target not in (self._wanted(answer.a), self._wanted(answer.b)):
                self._answers.append(answer)
            # What is left is an overruled "same" that leads out of the target. It is withdrawn,
            # since it would chain the newcomers to rows that they are said to differ from.
        self._closure = Closure(x for x in self._answers if x.same is not None)
        self._mend()
        for a, b, same in flipped:
            self._state(a, b, same)
        self._hold_together()

    def join_clusters(self, a: int, b: int) -> None:
        firm_a, firm_b = self._members.firm(a, VOTES), self._members.firm(b, VOTES)
        for row in firm_b:
            for partner in firm_a:
                self._state(row, partner, True)
        for cluster in (a, b):
            # No answer marks out a guessed cluster, so rows from across it have to.
            for row in self._members.answered(cluster) or self._members.spread(cluster, SPREAD):
                self._state(row, firm_a[0], True, if_open=True)

    def join_rows(self, rows: list[int]) -> None:
        assert self._target is not None
        new = self._target == self._clustering.count
        partners = self._staying(self._target) or rows[:VOTES]
        for row in rows:
            for partner in partners:
                self._state(row, partner, True)
        self.part_rows([row for row in rows if self._clustering.labels[row] != self._target])
        if new and rows:
            for cluster in range(self._clustering.count):
                for other in self._staying(cluster)[:1]:
                    self._state(rows[0], other, False)

    def part_rows(self, rows: list[int]) -> None:
        for row in rows:
            for other in self._staying(int(self._clustering.labels[row])):
                self._state(row, other, False)

    def result(self) -> Analysis:
        analysis = replace(self._analysis, answers=tuple(self._answers), names=self._names())
        if analysis.settings.clusters is None or (count := self._count()) == self._clustering.count:
            return analysis
        # A fixed number of clusters would split a merger again, or swallow a new cluster.
        return analysis.with_settings(clusters=count)

    def _count(self) -> int:
        """The number of clusters afterwards."""
        left = np.flatnonzero(np.bincount(self._clustering.labels[~self._moving])).tolist()
        if self._target is not None:
            return len({*left, self._target})
        anchors = [self._staying(cluster)[0] for cluster in left]
        answered = {row for pair in self._closure.asked for row in pair if self._moving[row]}
        homeless = (
            all(self._closure.implied(row, x) is False for x in anchors) for row in answered
        )
        return len(left) + any(homeless)

    def _wanted(self, row: int) -> int:
        label = int(self._clustering.labels[row])
        if not self._moving[row]:
            return label
        return -1 - label if self._target is None else self._target

    def _staying(self, cluster: int) -> list[int]:
        """Firm members of a cluster, among those that do not move."""
        if cluster not in self._staying_cache:
            self._staying_cache[cluster] = self._members.firm(cluster, VOTES, self._moving)
        return self._staying_cache[cluster]

    def _state(self, a: int, b: int, same: bool, if_open: bool = False) -> None:
        implied = self._closure.implied(a, b)
        if a == b or ordered(a, b) in self._closure.asked:
            return
        if implied is None or (implied == same and not if_open):
            self._answers.append(Answer(a, b, same, "correction"))
            self._closure.add(self._answers[-1])

    def _mend(self) -> None:
        """Hand what was known through a moving row to a row of its chain that stays behind."""
        labels, chain = self._clustering.labels, self._members.closure.chain
        heirs: dict[int, int] = {}
        for cluster in range(self._clustering.count):
            for row in self._members.answered(cluster):
                if not self._moving[row]:
                    heirs.setdefault(chain(row), row)
        for verdict in (True, False):
            for a, b, same, *_ in self._analysis.answers:
                upheld = same == verdict == (labels[a] == labels[b])
                if upheld and (self._moving[a] or self._moving[b]):
                    a, b = (heirs.get(chain(x), x) if self._moving[x] else x for x in (a, b))
                    if not (self._moving[a] or self._moving[b]):
                        self._state(a, b, verdict, if_open=True)

    def _hold_together(self) -> None:
        """Chain a few firm rows of each cluster that the correction could otherwise sweep away.

        Those are the clusters that it takes rows from, and those that are only a guess as yet.
        """
        losing = np.bincount(
            self._clustering.labels[self._moving], minlength=self._clustering.count
        )
        for cluster, lost in enumerate(losing):
            if lost or not self._members.answered(cluster):
                staying = self._staying(cluster)
                for row in staying[1:]:
                    self._state(row, staying[0], True, if_open=True)

    def _names(self) -> tuple[tuple[int, str], ...]:
        """A name stays with its cluster, and goes along only if the whole cluster does."""
        carried, kept = [], []
        for row, name in self._analysis.names:
            if not self._moving[row]:
                kept.append((row, name))
            elif staying := self._staying(int(self._clustering.labels[row])):
                kept.append((staying[0], name))
            else:
                carried.append((row, name))
        return (*carried, *kept)  # Later names win, so the target keeps its own.
