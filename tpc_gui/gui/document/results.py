"""What pages can ask for. Each call returns what is known now and starts what is missing."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tpc_gui.analysis.diagnostics.curves import Curve, error_curves
from tpc_gui.analysis.diagnostics.quantities import Diagnostics, diagnose
from tpc_gui.analysis.pipeline import Pipeline, clustering_key, spectrum_key
from tpc_gui.analysis.presentation.descriptions import Description, describe
from tpc_gui.analysis.presentation.embedding import fine_map, quick_map
from tpc_gui.analysis.presentation.matrices import MatrixView, matrix_views
from tpc_gui.analysis.presentation.outcome import Outcome, follow
from tpc_gui.analysis.presentation.profiles import Profile, profiles
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Pair
from tpc_gui.core.paper.result import Design
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.gui.document.derived import Derived
from tpc_gui.gui.jobs import QUESTION, Jobs

T = TypeVar("T")

FEATURES = "Preparing the columns"
SPECTRUM = "Computing the spectrum"
CLUSTERS = "Updating the clusters"
DIAGNOSTICS = "Checking the result"
MATRICES = "Ordering the matrices"


class Results:
    def __init__(
        self,
        jobs: Jobs,
        pipeline: Pipeline,
        analysis: Callable[[], Analysis],
        changed: Callable[[], None],
    ) -> None:
        self._jobs = jobs
        self._pipeline = pipeline
        self._analysis = analysis
        self._changed = changed
        self._derived: dict[str, Derived[Any]] = {}
        self._outcome: Outcome | None = None
        self._fine_map: tuple[object, np.ndarray] | None = None

    def derive(
        self,
        title: str,
        scope: Hashable,
        key: Hashable,
        work: Callable[[Progress], T],
        series: Hashable = None,
    ) -> T | None:
        if title not in self._derived:
            self._derived[title] = Derived(self._jobs, title, self._changed)
        return self._derived[title].get(scope, key, work, series)

    def current(self, title: str) -> bool:
        return title in self._derived and self._derived[title].current

    def problem(self, *titles: str) -> str | None:
        problems = (self._derived[title].problem for title in titles if title in self._derived)
        return next(filter(None, problems), None)

    @property
    def stopped(self) -> bool:
        return any(derived.stopped for derived in self._derived.values())

    def stop(self) -> None:
        for derived in self._derived.values():
            derived.stop()
        self._changed()

    def resume(self) -> None:
        for derived in self._derived.values():
            derived.resume()
        self._changed()

    def feature_notes(self) -> tuple[str, ...] | None:
        analysis = self._analysis()
        encoder = self.derive(FEATURES, analysis.dataset, None, self._now(self._pipeline.encoder))
        return encoder.notes if encoder else None

    def spectrum(self) -> Spectrum | None:
        return self.derive(
            SPECTRUM, spectrum_key(self._analysis()), None, self._now(self._pipeline.spectrum)
        )

    def question(self) -> tuple[Pair | None] | None:
        """None until it is known; then the pair, or (None,) when nothing is left to ask."""
        analysis, ask = self._analysis(), self._now(self._pipeline.question)
        key = (clustering_key(analysis), analysis.plan)
        return self.derive(QUESTION, key, None, lambda progress: (ask(progress),))

    def design(self) -> Design | None:
        analysis = self._analysis()
        scope = (analysis.dataset, analysis.settings)
        return self.derive("Drawing the sample", scope, None, self._now(self._pipeline.design))

    @property
    def last_outcome(self) -> Outcome | None:
        """As `outcome`, but starting nothing."""
        fits = self._outcome and self._outcome.analysis.dataset is self._analysis().dataset
        return self._outcome if fits else None

    def outcome(self) -> Outcome | None:
        """The latest clusters of this data, which may lag the answers for a moment."""
        analysis = self._analysis()
        self._outcome = self.derive(
            CLUSTERS,
            analysis.dataset,
            clustering_key(analysis),
            partial(follow, self.last_outcome, self._pipeline, analysis),
            series=analysis.settings,
        )
        return self._outcome

    def settled_outcome(self) -> Outcome | None:
        """The clusters, only if they take in every answer and setting."""
        outcome = self.outcome()
        return outcome if self.current(CLUSTERS) else None

    def map(self) -> np.ndarray | None:
        """A quick projection, until the map on which clusters look like clusters is ready."""
        analysis, spectrum = self._analysis(), self.spectrum()
        if spectrum is None:
            return None
        features, seed = self._now(self._pipeline.features), analysis.settings.seed
        dataset = analysis.dataset
        quick = self.derive(
            "Projecting the rows", dataset, None, lambda p: quick_map(features(p), spectrum, p)
        )
        if quick is None or self.last_outcome is None:  # The clusters are the more urgent.
            return quick
        fine = self.derive(
            "Refining the map", dataset, None, lambda p: fine_map(features(p), spectrum, seed, p)
        )
        if fine is None:
            return quick
        self._fine_map = dataset, fine
        return fine

    @property
    def last_map(self) -> np.ndarray | None:
        """The fine map of this data, if it has been made."""
        fits = self._fine_map and self._fine_map[0] is self._analysis().dataset
        return self._fine_map[1] if self._fine_map and fits else None

    def profiles(self) -> dict[str, Profile] | None:
        dataset = self._analysis().dataset
        return self.derive("Summarising the columns", dataset, None, partial(profiles, dataset))

    def descriptions(self, outcome: Outcome) -> tuple[Description, ...] | None:
        work = partial(describe, outcome.analysis.dataset, outcome.clustering)
        return self.derive("Describing the clusters", outcome, None, work)

    def matrices(self, outcome: Outcome) -> dict[str, MatrixView] | None:
        work = partial(matrix_views, outcome.analysis, outcome.clustering)
        return self.derive(MATRICES, outcome, None, work)

    def diagnostics(self, outcome: Outcome) -> Diagnostics | None:
        work = partial(diagnose, self._pipeline, outcome.analysis)
        return self.derive(DIAGNOSTICS, outcome, None, work)

    def curves(self, outcome: Outcome) -> tuple[Curve, ...] | None:
        work = partial(error_curves, self._pipeline, outcome.analysis)
        return self.derive("Tracing the error curves", outcome, None, work)

    def _now(self, stage: Callable[[Analysis, Progress], T]) -> Callable[[Progress], T]:
        """A stage of the pipeline, bound to a snapshot of the Analysis."""
        return partial(stage, self._analysis())
