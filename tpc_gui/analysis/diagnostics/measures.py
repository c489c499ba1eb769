"""What the diagnostics measure. The verdict and the table of quantities are both read from it."""

from dataclasses import dataclass

import numpy as np

from tpc_gui.analysis.accuracy.check import Check, last_check
from tpc_gui.analysis.accuracy.conflict import Conflict, latest_conflict
from tpc_gui.analysis.accuracy.halves import Halves, divided
from tpc_gui.analysis.accuracy.shares import Shares, shares
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core import scores
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.paper import extension, theory
from tpc_gui.core.paper.advice import SampleAdvice, advise_sample
from tpc_gui.core.paper.completion import indicator, renumbered
from tpc_gui.core.picks import is_firm
from tpc_gui.core.progress import Progress

STEP = "Measuring the result"


@dataclass(frozen=True)
class HeldOut:
    """The paper's extension at one s, judged on each sampled row by a fit to the others."""

    s: int
    agreement: float
    """The share of sampled rows that it puts in their own group."""
    residual: float
    """Their mean squared residual, which estimates ε/n."""


@dataclass(frozen=True)
class Recovery:
    """Theorems 2 and 3, on the measured rows of known class."""

    residual: theory.Residual
    kappa: float | None
    exact_sample: bool
    """Whether Ẑ is the true Z on the sample."""
    z_error: float


@dataclass(frozen=True, eq=False)
class Measures:
    analysis: Analysis
    groups: Groups
    twins: np.ndarray
    answers: int
    """Those other than "not sure"."""
    rows: int
    """How many rows the theory is measured on."""
    s: int
    """The s of the theory. Unless it is set, the one that the paper's method would choose here."""
    needs: theory.SampleNeeds
    advice: SampleAdvice
    conditioning: theory.Conditioning
    completion: theory.CompletionNeeds | None
    held_out: HeldOut | None
    best_held_out: HeldOut | None
    recovery: Recovery | None
    scores: scores.Scores | None
    check: Check | None
    shares: Shares | None
    conflict: Conflict | None
    halves: Halves | None

    @property
    def clustering(self) -> Clustering:
        return self.groups.clustering

    @property
    def uniform(self) -> bool:
        return self.analysis.method.uniform

    @property
    def m(self) -> int:
        return len(self.clustering.sample)


def measure(pipeline: Pipeline, analysis: Analysis, progress: Progress) -> Measures:
    named = pipeline.groups(analysis, progress)
    clustering, evidence = named.clustering, pipeline.evidence(analysis, progress)
    features = pipeline.features(analysis, progress)
    spectrum = pipeline.spectrum(analysis, progress)
    progress(STEP, 0.0)
    rows, vectors = theory.measured_vectors(features, spectrum, clustering.sample)
    m = len(clustering.sample)
    groups = renumbered(clustering.labels[clustering.sample])

    s = min(clustering.s, vectors.shape[1])
    held_out = best = None
    if m and 0 < groups.max() < m - 1:
        gram, targets = vectors.T @ vectors, indicator(groups).toarray()
        best_s = extension.choose_s(vectors[:m], gram, targets, progress)
        if not analysis.method.uniform and analysis.settings.s is None:
            s = best_s
        held_out, best = (_held_out(vectors[:m], gram, targets, each) for each in (s, best_s))

    progress(STEP, 0.5)
    basis = theory.orthonormal(vectors[:, :s])
    classes = analysis.dataset.classes
    scored = recovery = None
    if classes is not None:
        scored = scores.score(classes, clustering, progress)
        known = np.where(clustering.labels[rows] == ASIDE, -1, classes[rows])
        recovery = _recovery(basis, known, clustering.factor[rows], groups)
    return Measures(
        analysis=analysis,
        groups=named,
        twins=features.twins,
        answers=sum(map(is_firm, analysis.replies)),
        rows=len(rows),
        s=s,
        needs=theory.basis_needs(basis),
        advice=advise_sample(features, spectrum, analysis.settings.s),
        conditioning=theory.conditioning(basis[:m]),
        completion=theory.completion_needs(groups) if m else None,
        held_out=held_out,
        best_held_out=best,
        recovery=recovery,
        scores=scored,
        check=last_check(analysis.log, clustering),
        shares=shares(clustering, analysis.log),
        conflict=latest_conflict(evidence, clustering),
        halves=divided(clustering, evidence, features, spectrum, progress),
    )


def _held_out(sampled: np.ndarray, gram: np.ndarray, targets: np.ndarray, s: int) -> HeldOut:
    guesses = extension.fit(sampled[:, :s], gram[:s, :s], targets).held_out
    agreement = (guesses.argmax(axis=1) == targets.argmax(axis=1)).mean()
    # ε/n is at most 1, but a row that the fit barely reaches can miss by any amount.
    residuals = ((guesses - targets) ** 2).sum(axis=1).clip(max=1)
    return HeldOut(s, float(agreement), float(residuals.mean()))


def _recovery(
    basis: np.ndarray, classes: np.ndarray, factor: np.ndarray, groups: np.ndarray
) -> Recovery | None:
    known = classes >= 0
    if not known.any():
        return None
    sampled = classes[: len(groups)]
    basis = basis if known.all() else theory.orthonormal(basis[known])
    return Recovery(
        residual=theory.residual(basis, classes[known]),
        kappa=theory.conditioning(basis[: np.count_nonzero(sampled >= 0)]).kappa,
        exact_sample=bool(sampled.min(initial=0) >= 0 and (renumbered(sampled) == groups).all()),
        z_error=scores.z_error(classes, factor),
    )
