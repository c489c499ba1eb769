"""What each eigenvector does for the present clusters, and what the answers say about s."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.method import Reliance
from tpc_gui.core.paper import extension
from tpc_gui.core.paper.advice import SampleAdvice, advise_sample
from tpc_gui.core.paper.completion import indicator, renumbered
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.spectrum.suggestion import Suggestion, suggest

STEP = "Trying each s"
OUTER_VALUES_OF_S = 10


@dataclass(frozen=True, eq=False)
class Patterns:
    values: np.ndarray
    suggestion: Suggestion
    notes: tuple[str, ...]
    s: int
    """How many the clusters draw on."""
    automatic: bool
    reliance: Reliance
    m: int
    carried: np.ndarray | None
    """The share of the answered rows' groups that each adds to those before it."""
    advice: SampleAdvice


@dataclass(frozen=True, eq=False)
class Trials:
    """The method at several s, judged on each answered row by a fit to the others."""

    s: np.ndarray
    errors: np.ndarray
    """Squared, with a line for each s and a column for each row."""
    misplaced: np.ndarray
    automatic: np.ndarray
    """The errors with s unset."""
    present: int | None
    """None where the fit in use is that with s unset, and equals no set s."""
    setting: int | None
    """The same, or None if the user has left s unset."""
    uniform: bool

    @property
    def mixed(self) -> bool:
        """Whether the fit with s unset is none of those with s set."""
        return not np.isclose(self.errors, self.automatic).all(axis=1).any()

    @property
    def best(self) -> int:
        return int(self.s[self.errors.sum(axis=1).round(6).argmin()])

    @property
    def advised(self) -> int | None:
        """The least of many noisy errors flatters its s, so automatic has the benefit of doubt."""
        chosen_anyway = np.allclose(self.at(self.best), self.automatic)
        return self.best if chosen_anyway or self.clearly_better(self.best, None) else None

    @property
    def followed(self) -> bool:
        return self.advised in (self.setting, self.present)

    def at(self, s: int | None) -> np.ndarray:
        return self.automatic if s is None else self.errors[np.searchsorted(self.s, s)]

    def clearly_better(self, s: int | None, than: int | None) -> bool:
        """By more than two standard errors of the difference, row by row."""
        gains = self.at(than) - self.at(s)
        return bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-3)


def patterns(pipeline: Pipeline, analysis: Analysis, progress: Progress = silent) -> Patterns:
    clustering = pipeline.clustering(analysis, progress)
    method = pipeline.method(analysis, progress)
    features, spectrum = method.features, method.spectrum
    learned = pipeline.weighed(analysis, analysis.log.standing.evidence, progress).evidence
    reliance = method.reliance(learned, clustering, progress)
    targets, shares = _targets(clustering), None
    if targets is not None:
        shares = carried(spectrum.at(features, clustering.sample), targets)
    return Patterns(
        values=spectrum.values,
        suggestion=suggest(spectrum),
        notes=spectrum.notes,
        s=clustering.s,
        automatic=analysis.settings.s is None,
        reliance=reliance,
        m=len(clustering.sample),
        carried=shares,
        advice=advise_sample(features, spectrum, analysis.settings.s),
    )


def trials(pipeline: Pipeline, analysis: Analysis, progress: Progress = silent) -> Trials | None:
    clustering = pipeline.clustering(analysis, progress)
    if (targets := _targets(clustering)) is None:
        return None
    method = pipeline.method(analysis, progress)
    learned = pipeline.weighed(analysis, analysis.log.standing.evidence, progress).evidence
    reliance = method.reliance(learned, clustering, progress)
    # Those that an automatic s is chosen among, so that the two agree, and a few beyond them.
    inner = extension.candidates_for_s(targets, len(reliance.weights))
    outer = np.geomspace(1, len(reliance.weights), OUTER_VALUES_OF_S).round().astype(int)
    values = np.unique([*inner, *outer[(outer < inner[0]) | (outer > inner[-1])], clustering.s])
    errors, misplaced = [], []
    for done, s in enumerate([*values.tolist(), None]):
        progress(STEP, done / (len(values) + 1))
        guesses = reliance.left_out(s, steady(progress, done / (len(values) + 1), STEP))
        errors.append(extension.squared_errors(guesses, targets))
        misplaced.append(np.mean(guesses.argmax(axis=1) != targets.argmax(axis=1)))
    return Trials(
        s=values,
        errors=np.array(errors[:-1]),
        misplaced=np.array(misplaced[:-1]),
        automatic=errors[-1],
        present=clustering.s if np.isclose(reliance.share, 1) else None,
        setting=clustering.s if analysis.settings.s else None,
        uniform=method.uniform,
    )


def eigenvector(
    pipeline: Pipeline, analysis: Analysis, number: int, progress: Progress
) -> np.ndarray:
    """At every row. They are numbered from 1."""
    features, spectrum = (
        pipeline.features(analysis, progress),
        pipeline.spectrum(analysis, progress),
    )
    return spectrum.times(features, np.eye(number, dtype=np.float32)[:, -1:], progress)[:, 0]


def carried(vectors: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The rise in R² as each vector in turn joins a least-squares fit of the targets."""
    floor = extension.RANK_TOLERANCE**2 * np.square(vectors, dtype=float).sum(axis=0).max()
    vectors, targets = vectors - vectors.mean(axis=0, dtype=float), targets - targets.mean(axis=0)
    gram, cross, gains = vectors.T @ vectors, vectors.T @ targets, np.zeros(vectors.shape[1])
    for j in range(len(gains)):
        if gram[j, j] > floor:  # Or else it adds nothing on these rows.
            gains[j], overlap = cross[j] @ cross[j] / gram[j, j], gram[j] / gram[j, j]
            gram, cross = gram - np.outer(overlap, gram[j]), cross - np.outer(overlap, cross[j])
    return gains / np.square(targets).sum()


def _targets(clustering: Clustering) -> np.ndarray | None:
    """Ĝ. None until the answered rows are in two groups, and two of them share one."""
    groups = renumbered(clustering.labels[clustering.sample])
    return indicator(groups).toarray() if 0 < groups.max(initial=0) < len(groups) - 1 else None
