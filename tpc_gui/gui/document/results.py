"""What pages can ask for. Each call returns what is known now and starts what is missing."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from tpc_gui.analysis.acts.corrections import record
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.diagnostics.curves import error_curves
from tpc_gui.analysis.diagnostics.patterns import Patterns, Trials, eigenvector, patterns, trials
from tpc_gui.analysis.diagnostics.quantities import Diagnostics, diagnose
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.keys import spectrum_key
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.colouring import Colouring, by_pattern
from tpc_gui.analysis.presentation.curve import Curve
from tpc_gui.analysis.presentation.descriptions import Description, describe_groups, suggestions_in
from tpc_gui.analysis.presentation.embedding import fine_map, quick_map
from tpc_gui.analysis.presentation.matrices import MatrixView, matrix_views
from tpc_gui.analysis.presentation.outcome import Outcome, follow
from tpc_gui.analysis.presentation.profiles import Profile, profiles
from tpc_gui.analysis.presentation.sketch import can_sketch, sketch
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.state import Analysis
from tpc_gui.analysis.subgroups.tree import Division, Tree, tree
from tpc_gui.core.answers import Answer, Pair
from tpc_gui.core.paper.sampling import Design
from tpc_gui.core.picks import NONE_OF_THESE, Choices
from tpc_gui.core.progress import Progress
from tpc_gui.core.spectrum.compute import Spectrum
from tpc_gui.gui.document import tasks
from tpc_gui.gui.document.derived import Derivations, Derived
from tpc_gui.gui.jobs import Jobs

T = TypeVar("T")
Stage = Callable[[Pipeline, Analysis, Progress], T]
Described = dict[Groups, tuple[Description, ...]]


class Results(Derivations):
    def __init__(
        self,
        jobs: Jobs,
        pipeline: Pipeline,
        history: History,
        changed: Callable[[], None],
    ) -> None:
        super().__init__(jobs, pipeline.cache, changed)
        self._pipeline = pipeline
        self._history = history
        self.prefers_pairs = False

    @property
    def picking(self) -> bool:
        """Whether the method's own questions are picks. A uniform design has only pairs."""
        return not (self.prefers_pairs or self._analysis().method.uniform)

    def feature_notes(self) -> tuple[str, ...] | None:
        encoder = self._now(Pipeline.encoder)
        return self.derive(tasks.FeatureNotes(self._features), lambda p: encoder(p).notes)

    def spectrum(self) -> Spectrum | None:
        task = tasks.Eigenpairs(spectrum_key(self._analysis()))
        return self.derive(task, self._now(Pipeline.spectrum))

    def question(self) -> tuple[Pair | Choices | None] | None:
        """None until it is known; then the question, or (None,) when nothing is left to ask."""
        ask = self._now(self._asking)
        task = _question_key(self._analysis(), self._asking)
        return self.derive(task, lambda progress: (ask(progress),))

    def look_ahead(self, question: Pair | Choices) -> None:
        """While the person looks at this question, find the one that each reply would lead to."""
        analysis, stage, pipeline = self._analysis(), self._asking, self._pipeline.fork()

        def prepare(after: Analysis, progress: Progress) -> None:
            key = _question_key(after, stage)
            self._cache.get(key, lambda: (stage(pipeline, after, progress),), progress)

        def work(progress: Progress) -> bool:
            for after in _after_each_reply(analysis, question):
                progress("", 0.0)
                prepare(after, progress)
            return True

        self.derive(tasks.NextQuestions(_question_key(analysis, stage)), work)

    def design(self) -> Design | None:
        analysis = self._analysis()
        scope = self._features, analysis.settings
        task = tasks.PaperDesign(scope, analysis.log.evidence, series=analysis.settings)
        return self.derive(task, self._now(Pipeline.design))

    @property
    def last_outcome(self) -> Outcome | None:
        """As `outcome`, but starting nothing."""
        return self.latest(tasks.Clusters, self._features)

    def outcome(self) -> Outcome | None:
        """The latest clusters of these features, which may lag the answers for a moment."""
        analysis = self._analysis()
        version = (analysis.dataset, analysis.settings, analysis.log)
        task = tasks.Clusters(self._features, version, series=analysis.settings)
        work = self._now(partial(follow, self.last_outcome))
        return self.derive(task, lambda p: work(self._jobs.after(tasks.Sketch, p)), self._shown)

    def settled_outcome(self) -> Outcome | None:
        """The clusters, only if they take in every answer and setting."""
        outcome = self.outcome()
        return outcome if self.current(tasks.Clusters) else None

    def sketch(self, shown: Outcome) -> Groups | None:
        """Until the clusters take in a correction, what can be shown of it at once."""
        analysis = self._analysis()
        if not can_sketch(shown, analysis):
            return None

        def land(groups: Groups) -> Groups:
            self._jobs.hush()
            return groups

        task = tasks.Sketch((shown.analysis, analysis.log))
        return self.derive(task, lambda _: sketch(shown, analysis), land)

    def tree(self, outcome: Outcome) -> Tree:
        """The groups with their subgroups, which may lag or be missing for a moment."""
        if not any(group.divided for group in outcome.groups.listed):
            return Tree(outcome.groups)
        analysis = replace(outcome.analysis, parts=self._analysis().parts)
        work = partial(tree, self._pipeline, analysis, groups=outcome.groups)
        found = self.derive(tasks.Subgroups(self._features, (outcome, analysis.parts)), work)
        return found or Tree(outcome.groups)

    def settled_tree(self) -> Tree | None:
        if (outcome := self.settled_outcome()) is None:
            return None
        found, divided = self.tree(outcome), any(x.divided for x in outcome.groups.listed)
        return found if not divided or self.current(tasks.Subgroups) else None

    def map(self) -> np.ndarray | None:
        """A quick projection, until the map on which clusters look like clusters is ready."""
        analysis, spectrum = self._analysis(), self.spectrum()
        if spectrum is None or analysis.dataset.own_map is not None:
            return analysis.dataset.own_map
        features, seed = self._on(analysis, Pipeline.features), analysis.settings.seed
        quick = self.derive(
            tasks.QuickMap(self._features), lambda p: quick_map(features(p), spectrum, p)
        )
        if quick is None or self.last_outcome is None:  # The clusters are the more urgent.
            return quick
        fine = self.derive(
            tasks.FineMap(self._features), lambda p: fine_map(features(p), spectrum, seed, p)
        )
        return quick if fine is None else fine

    @property
    def last_map(self) -> np.ndarray | None:
        """The fine map of these features, if it has been made."""
        own = self._analysis().dataset.own_map
        return self.latest(tasks.FineMap, self._features) if own is None else own

    def patterns(self) -> Patterns | None:
        return self._of_spectrum(tasks.PatternUse, patterns)

    def trials(self) -> tuple[Trials | None] | None:
        """None until it is known; (None,) if the answers are too few."""
        return self._of_spectrum(tasks.TrialsOfS, lambda *given: (trials(*given),))

    def pattern_colours(self, number: int) -> Colouring | None:
        analysis, pipeline = self._analysis(), self._pipeline.fork()
        task = tasks.PatternColours(spectrum_key(analysis), number)
        return self.derive(
            task, lambda p: by_pattern(eigenvector(pipeline, analysis, number, p), number)
        )

    def profiles(self) -> dict[str, Profile] | None:
        dataset = self._analysis().dataset
        return self.derive(tasks.Profiles(dataset), partial(profiles, dataset))

    def descriptions(self, outcome: Outcome) -> tuple[Description, ...] | None:
        level = self._pipeline, outcome.analysis, outcome.groups
        return self._described(tasks.Descriptions, [level]).get(outcome.groups)

    def subgroup_descriptions(self, divisions: tuple[Division, ...]) -> Described:
        levels = [(x.pipeline, x.analysis, x.groups) for x in divisions]
        return self._described(tasks.SubgroupDescriptions, levels) if levels else {}

    @property
    def suggestions(self) -> Suggestions:
        """Of the latest descriptions, for the groups that are still there. This starts nothing."""
        by_id: dict[int, str] = {}
        for kind in (tasks.SubgroupDescriptions, tasks.Descriptions):
            for level in (self.latest(kind, self._analysis().dataset) or {}).items():
                by_id |= suggestions_in(*level).by_id
        return Suggestions(by_id)

    def matrices(self, outcome: Outcome) -> dict[str, MatrixView] | None:
        work = partial(matrix_views, outcome.analysis, outcome.clustering)
        return self.derive(tasks.Matrices(outcome), work)

    def diagnostics(self, outcome: Outcome) -> Diagnostics | None:
        return self.derive(tasks.Diagnosis(outcome), self._on(outcome.analysis, diagnose))

    def curves(self, outcome: Outcome) -> tuple[Curve, ...] | None:
        return self.derive(tasks.Curves(outcome), self._on(outcome.analysis, error_curves))

    def _described(
        self, kind: type[Derived[Described]], levels: list[tuple[Pipeline, Analysis, Groups]]
    ) -> Described:
        def work(progress: Progress) -> Described:
            patient = self._jobs.after(tasks.Question, progress)
            return {x: describe_groups(p.cache, a.dataset, x, patient) for p, a, x in levels}

        dataset, version = self._analysis().dataset, tuple(groups for *_, groups in levels)
        return self.derive(kind(dataset, version, series=dataset), work) or {}

    def _of_spectrum(self, kind: type[Derived[T]], stage: Stage[T]) -> T | None:
        """For the settled clusters. Until then, the last value for these eigenvectors stands in."""
        scope, outcome = spectrum_key(self._analysis()), self.settled_outcome()
        if outcome is None:
            return self.latest(kind, scope)
        return self.derive(kind(scope, outcome), self._on(outcome.analysis, stage))

    def _analysis(self) -> Analysis:
        return self._history.present

    def _shown(self, outcome: Outcome) -> Outcome:
        """Its groups continue those on the screen, which may be newer than when it was begun."""
        groups = self._history.show(outcome.analysis, outcome.clustering)
        analysis = replace(outcome.analysis, roster=groups.roster)
        return replace(outcome, analysis=analysis, groups=groups)

    @property
    def _asking(self) -> Stage[Pair | Choices | None]:
        return Pipeline.choices if self.picking else Pipeline.question

    @property
    def _features(self) -> Hashable:
        return self._analysis().dataset.feature_key

    def _now(self, stage: Stage[T]) -> Callable[[Progress], T]:
        return partial(stage, self._pipeline, self._analysis())

    def _on(self, analysis: Analysis, stage: Stage[T]) -> Callable[[Progress], T]:
        """On a fork: an older Analysis must not displace the values of the present one."""
        return lambda progress: stage(self._pipeline.fork(), analysis, progress)


def _question_key(analysis: Analysis, stage: Stage[Pair | Choices | None]) -> tasks.Question:
    features = analysis.dataset.feature_key
    return tasks.Question(
        (features, analysis.settings, analysis.log.evidence, analysis.plan, stage)
    )


def _after_each_reply(analysis: Analysis, question: Pair | Choices) -> Iterator[Analysis]:
    """The likeliest first."""
    if isinstance(question, Choices):
        first, *others = range(len(question.groups))
        choices = first, *others[:1], NONE_OF_THESE, *others[1:], None
        return (analysis.answered(question.picked(choice)) for choice in choices)
    return (record(analysis, Answer(*question, same)) for same in (True, False, None))
