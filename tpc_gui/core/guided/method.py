"""The guided method, behind the interface that both methods share."""

from collections.abc import Iterator

import numpy as np

from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.clustering import Clustering, Extended
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.guided import result
from tpc_gui.core.guided.checkpoints import Checkpoints
from tpc_gui.core.guided.choices import next_choices
from tpc_gui.core.guided.questions import next_question
from tpc_gui.core.guided.reliance import reliance
from tpc_gui.core.guided.state import State, start
from tpc_gui.core.method import Method, Oracle, Reliance
from tpc_gui.core.picks import Choices
from tpc_gui.core.progress import Progress


class GuidedMethod(Method):
    title = "Guided questions"
    uniform = False
    _checkpoints: Checkpoints | None = None

    def question(self, evidence: Evidence, progress: Progress) -> Pair | None:
        return next_question(self._state(evidence, progress))

    def choices(self, evidence: Evidence, progress: Progress) -> Choices | None:
        return next_choices(self._state(evidence, progress))

    def ask(
        self, evidence: Evidence, oracle: Oracle, budget: int | None, progress: Progress
    ) -> list[Answer]:
        answers: list[Answer] = []
        while budget and len(answers) < budget:
            progress("Answering", len(answers) / budget)
            if (pair := self.question(evidence.answered(*answers), progress)) is None:
                break
            answers.append(oracle(*pair))
        return answers

    def batch(self, evidence: Evidence, guess: Oracle, progress: Progress) -> Iterator[Pair]:
        while pair := self.question(evidence, progress):
            yield pair
            evidence = evidence.answered(guess(*pair))

    def cluster(self, evidence: Evidence, count: int | None, progress: Progress) -> Clustering:
        return result.cluster(self._state(evidence, progress), count, progress)

    def reliance(self, evidence: Evidence, clustering: Clustering, progress: Progress) -> Reliance:
        return reliance(self._state(evidence, progress), clustering, self.settings.kernel is None)

    def extend(
        self, evidence: Evidence, rows: np.ndarray, labels: np.ndarray, progress: Progress
    ) -> Extended:
        return result.extend_labels(self._state(evidence, progress), rows, labels, progress)

    def _state(self, evidence: Evidence, progress: Progress) -> State:
        if self._checkpoints is None:  # Two threads may both do this, with the same outcome.
            settings = self.settings
            first = start(
                self.features,
                self.spectrum,
                learn_kernel=settings.kernel is None,
                s=settings.s,
                seed=settings.seed,
                progress=progress,
            )
            self._checkpoints = self._checkpoints or Checkpoints(first)
        return self._checkpoints.after(evidence.events, progress)
