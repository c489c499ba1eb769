"""What the rest of the package knows of a method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.clustering import Clustering, Extended
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.features import Features
from tpc_gui.core.picks import Choices, Chooser, Pick
from tpc_gui.core.progress import Progress
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.compute import Spectrum

Oracle = Callable[[int, int], Answer]


@dataclass(frozen=True, eq=False)
class Reliance:
    """How some clusters rely on the eigenvectors."""

    weights: np.ndarray
    """For each eigenvector, its factor in the fit. The largest is 1, and 0 is not used."""
    share: float
    """The spectrum's share of the kernel. The rest compares the columns directly."""
    left_out: Callable[[int | None, Progress], np.ndarray]
    """With another setting of s: each sampled row's row of F, from a fit to the others."""
    hard_cut: bool = False
    """Whether the first s count in full, and nothing else does."""


class Method(ABC):
    """A method made ready for one spectrum. Each result is a function of the evidence alone."""

    title: ClassVar[str]
    uniform: ClassVar[bool]
    """Whether its pairs are a uniform design. Only then do m and the paper's theorems apply."""

    def __init__(self, features: Features, spectrum: Spectrum, settings: Settings) -> None:
        self.features = features
        self.spectrum = spectrum
        self.settings = settings

    @abstractmethod
    def question(self, evidence: Evidence, progress: Progress) -> Pair | None:
        """The pair to ask a person next, or None when nothing is left to ask."""

    def choices(self, evidence: Evidence, progress: Progress) -> Choices | None:
        """The next question as a pick. A uniform design has only its pairs."""
        pair = self.question(evidence, progress)
        return pair and Choices(pair[0], ((pair[1],),))

    def pick(
        self, evidence: Evidence, chooser: Chooser, budget: int, progress: Progress
    ) -> list[Pick]:
        picks: list[Pick] = []
        while len(picks) < budget:
            progress("Answering", len(picks) / budget)
            if (choices := self.choices(evidence.answered(*picks), progress)) is None:
                break
            picks.append(chooser(choices))
        return picks

    @abstractmethod
    def ask(
        self, evidence: Evidence, oracle: Oracle, budget: int | None, progress: Progress
    ) -> list[Answer]:
        """Up to `budget` answers; with no budget, those to the whole of a uniform design."""

    @abstractmethod
    def batch(self, evidence: Evidence, guess: Oracle, progress: Progress) -> Iterator[Pair]:
        """The questions to come. Each depends on the answers before it, so those are guessed."""

    @abstractmethod
    def cluster(self, evidence: Evidence, count: int | None, progress: Progress) -> Clustering:
        """Complete the sample's groups and extend them. No cluster holds two kept groups."""

    @abstractmethod
    def reliance(self, evidence: Evidence, clustering: Clustering, progress: Progress) -> Reliance:
        """For the clusters that this evidence gave, corrected or not."""

    @abstractmethod
    def extend(
        self, evidence: Evidence, rows: np.ndarray, labels: np.ndarray, progress: Progress
    ) -> Extended:
        """The second step alone, from rows whose clusters are given, numbered with no gaps."""
