"""From an Analysis to its groups. The window, the command and the estimator all come here."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import or_

import numpy as np

from tpc_gui.analysis import newcomers
from tpc_gui.analysis.accuracy import check
from tpc_gui.analysis.accuracy.estimate import judged
from tpc_gui.analysis.cache import Cache
from tpc_gui.analysis.document.editing import edited, keeps_count, proposing, recognised
from tpc_gui.analysis.document.enforcing import enforced, finished
from tpc_gui.analysis.document.groups import Groups, identify
from tpc_gui.analysis.keys import FeaturesKey, JudgedKey, clustering_key, method_key, spectrum_key
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.weighing import weighed
from tpc_gui.core.answers import Pair
from tpc_gui.core.authors.weighing import Weighed
from tpc_gui.core.clustering import ASIDE, Clustering, Predictor
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.features import Features
from tpc_gui.core.method import Method, Oracle
from tpc_gui.core.paper.method import PaperMethod
from tpc_gui.core.paper.sampling import Design
from tpc_gui.core.picks import Choices, Chooser, Pick
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.spectrum.compute import Kernel, Spectrum, compute_spectrum, default_kernel
from tpc_gui.data.encoding.encoder import Encoder, encode

Question = Pair | Choices


@dataclass(frozen=True, eq=False)
class Model:
    """All that it takes to assign new rows."""

    encoder: Encoder
    predictor: Predictor


class Pipeline:
    """Each stage is cached under a key of its inputs, and may be asked for from any thread."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()
        self._within: dict[int, Pipeline] = {}

    def fork(self) -> "Pipeline":
        """For a job on a snapshot: it holds on to its features and spectrum, whatever comes."""
        fork = Pipeline(self.cache.fork())
        fork._within = {id_: inner.fork() for id_, inner in list(self._within.items())}
        return fork

    def within(self, id_: int) -> "Pipeline":
        """For the inside of a group. Its values displace none of another level or group."""
        if id_ not in self._within:
            self._within.setdefault(id_, Pipeline(self.cache.beside()))
        return self._within[id_]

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
        key = method_key(analysis)

        def prepare() -> Method:
            features = self.features(analysis, progress)
            return analysis.method(features, self.spectrum(analysis, progress), key.settings)

        return self.cache.get(key, prepare, progress)

    def weighed(self, analysis: Analysis, said: Evidence, progress: Progress = silent) -> Weighed:
        method = self.method(analysis, progress)
        return weighed(self.cache, method_key(analysis), method, said, progress)

    def evidence(self, analysis: Analysis, progress: Progress = silent) -> Evidence:
        """What the method is told: with several authors, one verdict on each question."""
        return self.weighed(analysis, analysis.log.evidence, progress).evidence

    def question(self, analysis: Analysis, progress: Progress = silent) -> Question | None:
        """What is planned, or else the method's next pair. None when nothing is left to ask."""
        if choices := self._on_unfamiliar(analysis, progress):
            return newcomers.as_pair(choices)
        if planned := self._planned(analysis, progress):
            return planned
        return self.method(analysis, progress).question(self.evidence(analysis, progress), progress)

    def choices(self, analysis: Analysis, progress: Progress = silent) -> Question | None:
        """As `question`, but the method's own is a pick."""
        if choices := self._on_unfamiliar(analysis, progress):
            return choices
        if planned := self._planned(analysis, progress):
            return planned
        return self.method(analysis, progress).choices(self.evidence(analysis, progress), progress)

    def design(self, analysis: Analysis, progress: Progress = silent) -> Design:
        """The sample and its pairs Σ, for a method that is uniform."""
        method = self.method(analysis, progress)
        assert isinstance(method, PaperMethod)
        return method.design(self.evidence(analysis, progress))

    def ask(
        self, analysis: Analysis, oracle: Oracle, budget: int | None, progress: Progress = silent
    ) -> Analysis:
        """Put up to `budget` questions to an oracle; with no budget, all of the paper's Σ."""
        ask = partial(self._on_unfamiliar, progress=progress)
        first = newcomers.replies(analysis, ask, lambda x: oracle(*newcomers.as_pair(x)), budget)
        method = self.method(analysis, progress)
        evidence = self.evidence(analysis.answered(*first), progress)
        rest = method.ask(evidence, oracle, budget and budget - len(first), progress)
        return analysis.answered(*first, *rest)

    def pick(
        self, analysis: Analysis, chooser: Chooser, budget: int, progress: Progress = silent
    ) -> Analysis:
        """Put up to `budget` picks to a chooser."""
        ask = partial(self._on_unfamiliar, progress=progress)
        first = newcomers.replies(analysis, ask, chooser, budget)
        method = self.method(analysis, progress)
        evidence = self.evidence(analysis.answered(*first), progress)
        rest = method.pick(evidence, chooser, budget - len(first), progress)
        return analysis.answered(*first, *rest)

    def corrected(self, analysis: Analysis, progress: Progress = silent) -> Clustering:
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

    def clustering(self, analysis: Analysis, progress: Progress = silent) -> Clustering:
        """With the estimate of their accuracy, and a confidence that agrees with it."""
        log, corrected = analysis.log, self.corrected(analysis, progress)
        key = JudgedKey(clustering_key(analysis), log.standing.held, log.tags)

        def judge() -> Clustering:
            if (corrected.labels == ASIDE).all():  # The others have left this group, or the file.
                raise InputError("Every row here is set aside. Bring some back to get clusters.")
            heard = self.weighed(analysis, log.standing.evidence, progress)
            return judged(replace(corrected, overruled=heard.positions(corrected.overruled)), log)

        return self.cache.get(key, judge, progress)

    def groups(self, analysis: Analysis, progress: Progress = silent) -> Groups:
        clustering = self.clustering(analysis, progress)
        return identify(clustering, analysis.log.decisions, analysis.roster)

    def model(self, analysis: Analysis, progress: Progress = silent) -> Model:
        predictor = self.clustering(analysis, progress).predictor
        return Model(self.encoder(analysis, progress), predictor)

    def _encode(self, analysis: Analysis, progress: Progress) -> tuple[Encoder, Features]:
        key = FeaturesKey(analysis.dataset.feature_key)
        return self.cache.get(key, lambda: encode(analysis.dataset, progress), progress)

    def _planned(self, analysis: Analysis, progress: Progress) -> Question | None:
        if not check.picks_left(analysis):
            return analysis.planned
        twins = self.features(analysis, progress).twins
        return check.next_choices(analysis, self.corrected(analysis, progress), twins)

    def _on_unfamiliar(self, analysis: Analysis, progress: Progress) -> Choices | None:
        if not newcomers.is_asking(analysis):
            return None
        method, evidence = self.method(analysis, progress), self.evidence(analysis, progress)
        fitted = method.cluster(evidence, analysis.settings.clusters, progress)
        fitted = enforced(fitted, evidence.placements)
        return newcomers.next_choices(analysis, fitted, method.features.twins)

    def _after(
        self, analysis: Analysis, step: int, before: Clustering | None, progress: Progress
    ) -> Clustering:
        """The clusters after so many of the corrections since the last answer."""
        standing, method = analysis.log.standing, self.method(analysis, progress)
        decisions = standing.decisions_after(step)
        said = standing.evidence, standing.evidence.placed(decisions.placements)
        learned, evidence = (self.weighed(analysis, x, progress).evidence for x in said)
        key = clustering_key(analysis, step)
        extend, count = partial(method.extend, learned, progress=progress), key.count
        if step:
            # Another thread may have evicted what was there a moment ago.
            before = before or self._after(analysis, step - 1, None, progress)
            correction = standing.since[step - 1].correction
            if isinstance(correction, Pick):
                twins = self.features(analysis, progress).twins
                moved = check.followed(before, correction, decisions.placements, twins)
                return replace(finished(moved, before, evidence), edition=before.edition)
            if found := recognised(before, correction, standing.decisions_after(step - 1)):
                changed = edited(found, correction, decisions, evidence, extend)
                if count is None or keeps_count(correction, found, changed, count):
                    changed = finished(changed, found, evidence)
                    unmoved = np.array_equal(changed.labels, before.labels)
                    return replace(changed, edition=before.edition) if unmoved else changed
        fitted = method.cluster(evidence, count, progress)
        if analysis.dataset.excerpt and fitted.count == 1 and not (count or evidence.events):
            fitted = method.cluster(evidence, 2, progress)  # Whoever splits a group wants two.
        changed = enforced(fitted, decisions.placements)
        if key.proposed:
            changed = proposing(changed, key.proposed, reduce(or_, key.proposed), extend)
        return finished(changed, fitted, evidence)
