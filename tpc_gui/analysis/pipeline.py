"""From an Analysis to its clusters. The window, the command and the estimator all come here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.analysis.state import Analysis
from tpc_gui.core import guided
from tpc_gui.core.answers import Answer, Closure, Pair
from tpc_gui.core.clustering import Clustering, Predictor
from tpc_gui.core.features import Features
from tpc_gui.core.guided.checkpoints import Checkpoints
from tpc_gui.core.paper import result as paper
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.settings import Settings
from tpc_gui.core.spectrum.compute import Kernel, Spectrum, compute_spectrum, default_kernel
from tpc_gui.data.encoding.encoder import Encoder, encode

EIGENPAIRS = 100


@dataclass(frozen=True, eq=False)
class Model:
    """All that it takes to assign new rows."""

    encoder: Encoder
    predictor: Predictor


@dataclass(frozen=True)
class FeaturesKey(Key[tuple[Encoder, Features]]):
    columns: Hashable


@dataclass(frozen=True)
class SpectrumKey(Key[Spectrum]):
    columns: Hashable
    kernel: tuple[str | None, int, float]
    eigenpairs: int
    seed: int


@dataclass(frozen=True)
class DesignKey(Key[paper.Design]):
    columns: Hashable
    settings: Settings
    budget: int | None


@dataclass(frozen=True)
class FoldKey(Key[Checkpoints]):
    spectrum: SpectrumKey
    s: int | None


@dataclass(frozen=True)
class ClusteringKey(Key[Clustering]):
    columns: Hashable
    settings: Settings
    answers: tuple[Answer, ...]


class Pipeline:
    """Each stage is cached under a key of its inputs, and may be asked for from any thread."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()

    def fork(self) -> "Pipeline":
        """For a job on a snapshot: it holds on to its features and spectrum, whatever comes."""
        return Pipeline(self.cache.fork())

    def encoder(self, analysis: Analysis, progress: Progress = silent) -> Encoder:
        return self._encode(analysis, progress)[0]

    def features(self, analysis: Analysis, progress: Progress = silent) -> Features:
        return self._encode(analysis, progress)[1]

    def spectrum(self, analysis: Analysis, progress: Progress = silent) -> Spectrum:
        settings = analysis.settings

        def compute() -> Spectrum:
            features = self.features(analysis, progress)
            name = settings.kernel or default_kernel(features)
            kernel = Kernel(name, settings.neighbours, settings.width)
            return compute_spectrum(
                features, kernel, _eigenpairs(analysis), settings.seed, progress
            )

        return self.cache.get(spectrum_key(analysis), compute, progress)

    def notes(self, analysis: Analysis, progress: Progress = silent) -> tuple[str, ...]:
        """What was guessed and done on the way from the file to the spectrum."""
        encoder, spectrum = self.encoder(analysis, progress), self.spectrum(analysis, progress)
        return (*analysis.dataset.notes, *encoder.notes, *spectrum.notes)

    def restore_spectrum(self, analysis: Analysis, spectrum: Spectrum) -> None:
        """Take a saved spectrum in place of computing it."""
        self.cache.get(spectrum_key(analysis), lambda: spectrum, silent)

    def question(self, analysis: Analysis, progress: Progress = silent) -> Pair | None:
        """The pair to ask a person next, or None when nothing is left to ask."""
        if analysis.plan:
            closure = Closure(analysis.answers)
            for pair in analysis.plan.pairs:
                if pair not in closure.asked and closure.implied(*pair) is None:
                    return pair
        if analysis.settings.method == "guided":
            return guided.next_question(self._guided_state(analysis, progress))
        closure = Closure(analysis.answers)
        return next(paper.unanswered(self.design(analysis, progress), closure), None)

    def design(
        self, analysis: Analysis, progress: Progress = silent, budget: int | None = None
    ) -> paper.Design:
        """The paper's sample and its pairs Σ."""
        settings = analysis.settings

        def compute() -> paper.Design:
            return paper.design(
                self.features(analysis, progress),
                self.spectrum(analysis, progress),
                s=settings.s,
                m=settings.m,
                pair_fraction=settings.pair_fraction,
                budget=budget,
                seed=settings.seed,
            )

        key = DesignKey(analysis.dataset.feature_key, settings, budget)
        return self.cache.get(key, compute, progress)

    def clustering(self, analysis: Analysis, progress: Progress = silent) -> Clustering:
        settings = analysis.settings

        def compute() -> Clustering:
            if settings.method == "guided":
                state = self._guided_state(analysis, progress)
                return guided.cluster(state, settings.clusters, progress)
            return paper.cluster(
                self.features(analysis, progress),
                self.spectrum(analysis, progress),
                analysis.answers,
                s=settings.s,
                clusters=settings.clusters,
                progress=progress,
            )

        return self.cache.get(clustering_key(analysis), compute, progress)

    def model(self, analysis: Analysis, progress: Progress = silent) -> Model:
        predictor = self.clustering(analysis, progress).predictor
        return Model(self.encoder(analysis, progress), predictor)

    def ask(
        self,
        analysis: Analysis,
        oracle: Callable[[int, int], Answer],
        budget: int | None,
        progress: Progress = silent,
    ) -> Analysis:
        """Put up to `budget` questions to an oracle; with no budget, all of the paper's Σ."""
        if analysis.settings.method == "paper":
            return self._ask_paper(analysis, oracle, budget, progress)
        for asked in range(budget or 0):
            progress("Answering", asked / (budget or 1))
            pair = guided.next_question(self._guided_state(analysis, progress))
            if pair is None:
                break
            analysis = analysis.answered(oracle(*pair))
        return analysis

    def _ask_paper(
        self,
        analysis: Analysis,
        oracle: Callable[[int, int], Answer],
        budget: int | None,
        progress: Progress,
    ) -> Analysis:
        design = self.design(analysis, progress, budget)
        closure = Closure(analysis.answers)
        answers: list[Answer] = []
        # Σ in full has redundant pairs, and they are what lets the solver outvote wrong answers.
        for pair in paper.unanswered(design, closure, skip_implied=budget is not None):
            if len(answers) == budget:
                break
            progress("Answering", len(answers) / (budget or len(design.pairs)))
            answers.append(oracle(*pair))
            closure.add(answers[-1])
        return analysis.answered(*answers)

    def _encode(self, analysis: Analysis, progress: Progress) -> tuple[Encoder, Features]:
        dataset = analysis.dataset
        key = FeaturesKey(dataset.feature_key)
        return self.cache.get(key, lambda: encode(dataset, progress), progress)

    def _guided_state(self, analysis: Analysis, progress: Progress) -> guided.State:
        settings = analysis.settings

        def begin() -> Checkpoints:
            start = guided.start(
                self.features(analysis, progress),
                self.spectrum(analysis, progress),
                learn_kernel=settings.kernel is None,
                s=settings.s,
                seed=settings.seed,
                progress=progress,
            )
            return Checkpoints(start)

        key = FoldKey(spectrum_key(analysis), settings.s)
        return self.cache.get(key, begin, progress).after(analysis.answers, progress)


def spectrum_key(analysis: Analysis) -> SpectrumKey:
    settings = analysis.settings
    kernel = (settings.kernel, settings.neighbours, settings.width)
    return SpectrumKey(analysis.dataset.feature_key, kernel, _eigenpairs(analysis), settings.seed)


def clustering_key(analysis: Analysis) -> ClusteringKey:
    return ClusteringKey(analysis.dataset.feature_key, analysis.settings, analysis.answers)


def _eigenpairs(analysis: Analysis) -> int:
    return max(EIGENPAIRS, analysis.settings.s or 0)
