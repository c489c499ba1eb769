"""The paper's method, behind the interface that both methods share. It sees only pairs."""

from collections.abc import Iterator

import numpy as np

from tpc_gui.core.answers import Answer, Closure, Pair
from tpc_gui.core.clustering import Clustering, Extended
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.method import Method, Oracle
from tpc_gui.core.paper import result
from tpc_gui.core.paper.sampling import Design, design, unanswered
from tpc_gui.core.progress import Progress


class PaperMethod(Method):
    title = "The paper's method"
    uniform = True
    _drawn: tuple[int | None, Design] | None = None

    def design(self, budget: int | None = None) -> Design:
        """The sample and its pairs Σ."""
        drawn, settings = self._drawn, self.settings
        if drawn is None or drawn[0] != budget:
            made = design(
                self.features,
                self.spectrum,
                s=settings.s,
                m=settings.m,
                pair_fraction=settings.pair_fraction,
                budget=budget,
                seed=settings.seed,
            )
            drawn = self._drawn = budget, made
        return drawn[1]

    def question(self, evidence: Evidence, progress: Progress) -> Pair | None:
        return next(self._open(evidence, Closure(evidence.pairs)), None)

    def ask(
        self, evidence: Evidence, oracle: Oracle, budget: int | None, progress: Progress
    ) -> list[Answer]:
        closure, most = Closure(evidence.pairs), budget or len(self.design(budget).pairs)
        answers: list[Answer] = []
        # Σ in full has redundant pairs, and they are what lets the solver outvote wrong answers.
        for pair in self._open(evidence, closure, budget, skip_implied=budget is not None):
            if len(answers) == budget:
                break
            progress("Answering", len(answers) / most)
            answers.append(oracle(*pair))
            closure.add(answers[-1])
        return answers

    def batch(self, evidence: Evidence, guess: Oracle, progress: Progress) -> Iterator[Pair]:
        closure = Closure(evidence.pairs)
        for pair in self._open(evidence, closure):
            yield pair
            closure.add(guess(*pair))
        # Then the pairs that only the guesses settled.
        yield from self._open(evidence, Closure(evidence.pairs))

    def cluster(self, evidence: Evidence, count: int | None, progress: Progress) -> Clustering:
        features, spectrum, s = self.features, self.spectrum, self.settings.s
        return result.cluster(features, spectrum, evidence, s=s, clusters=count, progress=progress)

    def extend(
        self, evidence: Evidence, rows: np.ndarray, labels: np.ndarray, progress: Progress
    ) -> Extended:
        features, spectrum, s = self.features, self.spectrum, self.settings.s
        return result.extend_labels(features, spectrum, rows, labels, s, progress)

    def _open(
        self,
        evidence: Evidence,
        closure: Closure,
        budget: int | None = None,
        skip_implied: bool = True,
    ) -> Iterator[Pair]:
        pairs = unanswered(self.design(budget), closure, skip_implied)
        return (pair for pair in pairs if evidence.placements.worth_asking(*pair))
