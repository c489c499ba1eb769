"""Running each setting with each seed, on one spectrum for each kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby

import numpy as np

from tpc_gui.analysis.compare.grid import Grid, Setting
from tpc_gui.analysis.compare.held_out import FEWEST_ROWS, FOLDS, HeldOut, agrees
from tpc_gui.analysis.keys import spectrum_key
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.paper.sampling import MOST_PAIRS, MOST_ROWS
from tpc_gui.core.picks import Reply
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.scores import score_labels
from tpc_gui.core.spectrum.compute import Kernel, Spectrum, check_kernel, default_kernel
from tpc_gui.data.wording import count


@dataclass(frozen=True, eq=False)
class Run:
    """None where a score is not defined."""

    setting: Setting
    seed: int
    answers: int
    clusters: int
    ari: float | None
    nmi: float | None
    pair_error: float | None
    """Over all pairs, or else over the held-out answers."""
    agreement: np.ndarray | None = None
    """For each held-out row, the share of its answers that were predicted."""


class _Prepared(Pipeline):
    """Its methods are its own, so that a run never displaces the states of a person's questions."""

    def __init__(self, features: Features, spectrum: Spectrum) -> None:
        super().__init__()
        self._features, self._leading = features, cache(partial(_leading, spectrum))

    def features(self, analysis: Analysis, progress: Progress = silent) -> Features:
        return self._features

    def spectrum(self, analysis: Analysis, progress: Progress = silent) -> Spectrum:
        """No more eigenpairs than a run on its own would have, since a method may use them all."""
        return self._leading(spectrum_key(analysis).eigenpairs)


class Study:
    """A grid on an analysis, whose other settings and whose log hold for every run."""

    def __init__(self, analysis: Analysis, grid: Grid) -> None:
        self.analysis, self.grid = analysis, grid
        self.settings = grid.settings(analysis.settings.pair_fraction)
        self.seeds = [(analysis.settings.seed + step) % 2**32 for step in range(grid.seeds)]
        self.size = len(self.settings) * grid.seeds
        self.simulated = grid.simulation is not None
        self._largest_s = max(setting.s or 0 for setting in self.settings) or None
        self._check_sizes()
        if not self.simulated:
            _check_answers(len(analysis.replies))
        elif analysis.dataset.classes is not None:
            _check_classes(analysis.dataset.classes)

    def runs(self, pipeline: Pipeline, progress: Progress = silent) -> Iterator[Run]:
        """Each as it ends. `pipeline` lends the features, and any spectrum that it has."""
        if self.simulated:
            for setting, own, answered, report in self.trials(pipeline, progress):
                yield _scored(setting, own, answered, report)
            return
        held_out = HeldOut(self.analysis.log, pipeline.features(self.analysis, progress).twins)
        _check_answers(len(held_out.rows))
        for setting, own, analysis, report in self._starts(pipeline, progress):
            yield _validated(setting, own, analysis, held_out, report)

    def trials(
        self, pipeline: Pipeline, progress: Progress = silent
    ) -> Iterator[tuple[Setting, Pipeline, Analysis, Progress]]:
        """Each run's analysis with its simulated answers, and the pipeline that has its results."""
        classes = self.analysis.dataset.classes
        if classes is None:
            raise InputError("Simulation needs true classes. Mark a column on the Data page.")
        replies: list[Reply] = []
        last = None
        for setting, own, analysis, report in self._starts(pipeline, progress):
            # Chosen questions do not depend on the budget, but a uniform design is made to fit it.
            line = replace(setting, budget=None), analysis.settings.seed
            replies, last = replies if line == last and not setting.uniform else [], line
            method, evidence = (
                own.method(analysis, report),
                own.evidence(analysis, report).answered(*replies),
            )
            person = classes, setting.wrong or 0.0, analysis.settings.seed
            more = None if setting.budget is None else setting.budget - len(replies)
            if setting.picks:
                replies += method.pick(evidence, simulated_chooser(*person), more or 0, report)
            else:
                replies += method.ask(evidence, simulated_oracle(*person), more, report)
            yield setting, own, analysis.answered(*replies), report

    def _starts(
        self, pipeline: Pipeline, progress: Progress
    ) -> Iterator[tuple[Setting, Pipeline, Analysis, Progress]]:
        """Kernel by kernel, then seed by seed: whoever stops early has a little of each setting."""
        base, pipeline, done = self.analysis, pipeline.fork(), 0
        features = pipeline.features(base, progress)

        def kernel_of(setting: Setting) -> str:
            return setting.kernel or default_kernel(features)

        present = base.settings.kernel or default_kernel(features)
        order = sorted(self.settings, key=lambda x: (kernel_of(x) != present, kernel_of(x)))
        kernels = {name: list(settings) for name, settings in groupby(order, kernel_of)}
        widest = base.with_settings(s=self._largest_s)
        for name in kernels:
            check_kernel(features, Kernel(name), spectrum_key(widest).eigenpairs)
        for name, settings in kernels.items():
            wanted = widest if name == present else widest.with_settings(kernel=name)
            own = _Prepared(features, pipeline.spectrum(wanted, steady(progress, done / self.size)))
            for seed in self.seeds:
                for setting in settings:
                    report = steady(progress, done / self.size, f"Run {done + 1} of {self.size}")
                    report("", 0.0)
                    yield setting, own, setting.applied(base).with_settings(seed=seed), report
                    done += 1

    def _check_sizes(self) -> None:
        dataset, fraction = self.analysis.dataset, self.analysis.settings.pair_fraction
        m = max(setting.m or 0 for setting in self.settings)
        for name, value in (("s", self._largest_s or 0), ("m", m)):
            if value > dataset.n:
                rows = count(dataset.n, "row")
                raise InputError(f"{name} is {value:,}, but {dataset.name} has {rows}. Lower it.")
        if m > MOST_ROWS or (fraction or 0) * m * (m - 1) / 2 > MOST_PAIRS:
            raise InputError(
                f"m is {m:,}, and a sample is limited to {MOST_ROWS:,} rows and {MOST_PAIRS:,} "
                "pairs. Lower it."
            )


def _check_answers(rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise InputError(
            f"Your answers must cover {FEWEST_ROWS} rows at least to judge settings by. "
            "Answer more questions first, or use a column of true classes."
        )


def _check_classes(classes: np.ndarray) -> None:
    sizes = np.bincount(classes[classes >= 0])
    if np.count_nonzero(sizes) < 2 or sizes.max() < 2:
        raise InputError(
            "The true classes cannot score a setting: there must be two at least, and two rows "
            "that share one. Choose another column."
        )


def _leading(spectrum: Spectrum, count: int) -> Spectrum:
    if len(spectrum.values) < count or (len(spectrum.values) == count and not spectrum.exhausted):
        return spectrum
    parts = ("values", "vectors", "basis", "offset")
    cut = {name: getattr(spectrum, name)[..., :count] for name in parts}
    return replace(spectrum, exhausted=False, **cut)


def _scored(setting: Setting, pipeline: Pipeline, analysis: Analysis, progress: Progress) -> Run:
    classes, clustering = analysis.dataset.classes, pipeline.clustering(analysis, progress)
    assert classes is not None
    scores = score_labels(classes, clustering.labels)
    counts = analysis.settings.seed, len(analysis.replies), clustering.count
    return Run(setting, *counts, scores.ari, scores.nmi, scores.pair_error)


def _validated(
    setting: Setting, pipeline: Pipeline, analysis: Analysis, held_out: HeldOut, progress: Progress
) -> Run:
    settings, agreed, clusters = analysis.settings, np.zeros(len(held_out.replies)), []
    for fold in held_out.folds(settings.seed):
        told = Analysis(analysis.dataset, settings).answered(*fold.told)
        clustering = pipeline.clustering(told, progress)
        agreed[fold.held] = [agrees(held_out.replies[at], clustering.labels) for at in fold.held]
        clusters.append(clustering.count)
    by_row, median = held_out.by_row(agreed), sorted(clusters)[FOLDS // 2]
    return Run(setting, settings.seed, len(agreed), median, None, None, 1 - by_row.mean(), by_row)
