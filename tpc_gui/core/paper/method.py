"""The paper's method, behind the interface that both methods share. It sees only pairs."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tpc_gui.core.answers import Answer, Closure, Pair
from tpc_gui.core.clustering import Clustering, Extended
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.method import Method, Oracle, Reliance
from tpc_gui.core.paper import extension, result
from tpc_gui.core.paper.advice import advise_sample
from tpc_gui.core.paper.completion import indicator, renumbered
from tpc_gui.core.paper.sampling import MOST_ROWS, Design, design, sampling_order, unanswered
from tpc_gui.core.progress import Progress


class PaperMethod(Method):
    title = "The paper's method"
    uniform = True
    _drawn: tuple[tuple[int | None, int], Design] | None = None

    def design(self, evidence: Evidence, budget: int | None = None) -> Design:
        """The sample and its pairs Σ. Left unset, m covers what an earlier budget has reached."""
        drawn, settings = self._drawn, self.settings
        least_m = 0 if settings.m else max(self._advised_m, self._reached(evidence))
        if drawn is None or drawn[0] != (budget, least_m):
            made = design(
                self.features,
                self.spectrum,
                s=settings.s,
                m=settings.m,
                pair_fraction=settings.pair_fraction,
                budget=budget,
                seed=settings.seed,
                least_m=least_m,
            )
            drawn = self._drawn = (budget, least_m), made
        return drawn[1]

    def question(self, evidence: Evidence, progress: Progress) -> Pair | None:
        return next(self._open(evidence, Closure(evidence.pairs)), None)

    def ask(
        self, evidence: Evidence, oracle: Oracle, budget: int | None, progress: Progress
    ) -> list[Answer]:
        closure, most = Closure(evidence.pairs), budget or len(self.design(evidence).pairs)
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

    def reliance(self, evidence: Evidence, clustering: Clustering, progress: Progress) -> Reliance:
        vectors = self.spectrum.at(self.features, clustering.sample).astype(float)
        groups = renumbered(clustering.labels[clustering.sample])

        def left_out(s: int | None, progress: Progress) -> np.ndarray:
            gram, targets = self._gram, indicator(groups).toarray()
            s = s or extension.choose_s(vectors, gram, targets, progress)
            return extension.fit(vectors[:, :s], gram[:s, :s], targets).held_out

        used = np.arange(len(self.spectrum.values)) < clustering.s
        return Reliance(used.astype(float), 1.0, left_out, hard_cut=True)

    def extend(
        self, evidence: Evidence, rows: np.ndarray, labels: np.ndarray, progress: Progress
    ) -> Extended:
        features, spectrum, s = self.features, self.spectrum, self.settings.s
        return result.extend_labels(features, spectrum, rows, labels, s, progress)

    @cached_property
    def _gram(self) -> np.ndarray:
        basis = self.spectrum.vectors.astype(float, copy=False)
        return basis.T @ basis

    @cached_property
    def _advised_m(self) -> int:
        return advise_sample(self.features, self.spectrum, self.settings.s).m

    @cached_property
    def _order(self) -> np.ndarray:
        return sampling_order(self.features, self.spectrum, self.settings.seed)[:MOST_ROWS]

    def _reached(self, evidence: Evidence) -> int:
        """The size of the largest sample whose rows have all been asked about."""
        mentioned = {row for answer in evidence.answers for row in answer[:2]}
        return int(np.isin(self._order, list(mentioned)).cumprod().sum())

    def _open(
        self,
        evidence: Evidence,
        closure: Closure,
        budget: int | None = None,
        skip_implied: bool = True,
    ) -> Iterator[Pair]:
        pairs = unanswered(self.design(evidence, budget), closure, skip_implied)
        return (pair for pair in pairs if evidence.placements.worth_asking(*pair))
