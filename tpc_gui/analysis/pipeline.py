"""From an Analysis to its groups. The window, the command and the estimator all come here."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

from tpc_gui.analysis.cache import Cache, Key
from tpc_gui.analysis.document.editing import edited, recognised
from tpc_gui.analysis.document.enforcing import enforced, finished
from tpc_gui.analysis.document.groups import Groups, identify
from tpc_gui.analysis.document.statements import Correction, emptied
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Pair
from tpc_gui.core.clustering import Clustering, Predictor
from tpc_gui.core.evidence import Evidence, Placements
from tpc_gui.core.features import Features
from tpc_gui.core.method import Method, Oracle
from tpc_gui.core.paper.method import PaperMethod
from tpc_gui.core.paper.sampling import Design
from tpc_gui.core.picks import Choices, Chooser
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
class MethodKey(Key[Method]):
    columns: Hashable
    settings: Settings


@dataclass(frozen=True)
class ClusteringKey(Key[Clustering]):
    method: MethodKey
    count: int | None
    evidence: Evidence
    corrections: tuple[tuple[Correction, Placements], ...]

    kept = 2  # So that a correction builds on the one before, and its undoing costs nothing.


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
        key = spectrum_key(analysis)

        def compute() -> Spectrum:
            features, (name, *shape) = self.features(analysis, progress), key.kernel
            kernel = Kernel(name or default_kernel(features), *shape)  # type: ignore[arg-type]
            return compute_spectrum(features, kernel, key.eigenpairs, key.seed, progress)

        return self.cache.get(key, compute, progress)

    def notes(self, analysis: Analysis, progress: Progress = silent) -> tuple[str, ...]:
        """What was guessed and done on the way from the file to the spectrum."""
        encoder, spectrum = self.encoder(analysis, progress), self.spectrum(analysis, progress)
        return (*analysis.dataset.notes, *encoder.notes, *spectrum.notes)

    def restore_spectrum(self, analysis: Analysis, spectrum: Spectrum) -> None:
        """Take a saved spectrum in place of computing it."""
        self.cache.get(spectrum_key(analysis), lambda: spectrum, silent)

    def method(self, analysis: Analysis, progress: Progress = silent) -> Method:
        key = _method_key(analysis)

        def prepare() -> Method:
            features = self.features(analysis, progress)
            return analysis.method(features, self.spectrum(analysis, progress), key.settings)

        return self.cache.get(key, prepare, progress)

    def question(self, analysis: Analysis, progress: Progress = silent) -> Pair | None:
        """The pair to ask a person next, or None when nothing is left to ask."""
        evidence = analysis.log.evidence
        return analysis.planned or self.method(analysis, progress).question(evidence, progress)

    def choices(self, analysis: Analysis, progress: Progress = silent) -> Choices | Pair | None:
        """As `question`, but a pick, unless a pair is planned."""
        evidence = analysis.log.evidence
        return analysis.planned or self.method(analysis, progress).choices(evidence, progress)

    def design(self, analysis: Analysis, progress: Progress = silent) -> Design:
        """The sample and its pairs Σ, for a method that is uniform."""
        method = self.method(analysis, progress)
        assert isinstance(method, PaperMethod)
        return method.design()

    def ask(
        self, analysis: Analysis, oracle: Oracle, budget: int | None, progress: Progress = silent
    ) -> Analysis:
        """Put up to `budget` questions to an oracle; with no budget, all of the paper's Σ."""
        method = self.method(analysis, progress)
        return analysis.answered(*method.ask(analysis.log.evidence, oracle, budget, progress))

    def pick(
        self, analysis: Analysis, chooser: Chooser, budget: int, progress: Progress = silent
    ) -> Analysis:
        """Put up to `budget` picks to a chooser."""
        method = self.method(analysis, progress)
        return analysis.answered(*method.pick(analysis.log.evidence, chooser, budget, progress))

    def clustering(self, analysis: Analysis, progress: Progress = silent) -> Clustering:
        """The method's clusters as of the last answer, then each correction since, in turn."""
        made = len(analysis.log.standing.since)
        keys = (clustering_key(analysis, step) for step in range(made, 0, -1))
        known = next((len(key.corrections) for key in keys if self.cache.peek(key)), 0)
        clustering = None
        for step in range(known, made + 1):
            compute = partial(self._after, analysis, step, clustering, progress)
            clustering = self.cache.get(clustering_key(analysis, step), compute, progress)
        assert clustering is not None
        return clustering

    def groups(self, analysis: Analysis, progress: Progress = silent) -> Groups:
        clustering = self.clustering(analysis, progress)
        return identify(clustering, analysis.log.decisions, analysis.roster)

    def model(self, analysis: Analysis, progress: Progress = silent) -> Model:
        predictor = self.clustering(analysis, progress).predictor
        return Model(self.encoder(analysis, progress), predictor)

    def _encode(self, analysis: Analysis, progress: Progress) -> tuple[Encoder, Features]:
        key = FeaturesKey(analysis.dataset.feature_key)
        return self.cache.get(key, lambda: encode(analysis.dataset, progress), progress)

    def _after(
        self, analysis: Analysis, step: int, before: Clustering | None, progress: Progress
    ) -> Clustering:
        """The clusters after so many of the corrections since the last answer."""
        standing, method = analysis.log.standing, self.method(analysis, progress)
        decisions = standing.decisions_after(step)
        evidence = standing.evidence.placed(decisions.placements)
        count = clustering_key(analysis, step).count
        if step:
            # Another thread may have evicted what was there a moment ago.
            before = before or self._after(analysis, step - 1, None, progress)
            correction = standing.since[step - 1].correction
            if found := recognised(before, correction, standing.decisions_after(step - 1)):
                extend = partial(method.extend, standing.evidence, progress=progress)
                changed = edited(found, correction, decisions, evidence, extend)
                # On other clusters than it was made on, it may upset a fixed number of them.
                lost = (changed.sizes[: found.count] == 0).sum()
                if count is None or lost == emptied(correction):
                    return finished(changed, found, evidence)
        fitted = method.cluster(evidence, count, progress)
        return finished(enforced(fitted, decisions.placements), fitted, evidence)


def spectrum_key(analysis: Analysis) -> SpectrumKey:
    settings = analysis.settings
    kernel = (settings.kernel, settings.neighbours, settings.width)
    eigenpairs = max(EIGENPAIRS, settings.s or 0)
    return SpectrumKey(analysis.dataset.feature_key, kernel, eigenpairs, settings.seed)


def clustering_key(analysis: Analysis, step: int | None = None) -> ClusteringKey:
    """Of the clusters after all the corrections since the last answer, or the first so many."""
    standing, count = analysis.log.standing, analysis.settings.clusters
    since = standing.since[:step]
    if count is not None:
        later = analysis.log.decisions.growth - standing.decisions_after(len(since)).growth
        count = max(count - later, 1)
    corrections = tuple((x.correction, x.after.placements) for x in since)
    return ClusteringKey(_method_key(analysis), count, standing.evidence, corrections)


def _method_key(analysis: Analysis) -> MethodKey:
    return MethodKey(analysis.dataset.feature_key, replace(analysis.settings, clusters=None))
