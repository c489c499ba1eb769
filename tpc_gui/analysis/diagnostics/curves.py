"""How the error against the true classes depends on s and on the number of answers."""

import numpy as np

from tpc_gui.analysis.document.statements import Retract
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.curve import Curve, Mark
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.clustering import ASIDE, Clustering
from tpc_gui.core.paper import extension, theory
from tpc_gui.core.paper.completion import indicator
from tpc_gui.core.progress import Progress, silent, steady
from tpc_gui.core.scores import Scores, score_labels
from tpc_gui.data import wording

STEP = "Tracing the error curves"
VALUES_OF_S = 24
ANSWER_COUNTS = 10
ERROR = "Error (lower is better)"


def error_curves(
    pipeline: Pipeline, analysis: Analysis, progress: Progress = silent
) -> tuple[Curve, ...]:
    """Empty without true classes, or before the first "same" or "different"."""
    classes = analysis.dataset.classes
    if classes is None or np.count_nonzero(classes >= 0) < 2:
        return ()
    clustering = pipeline.clustering(analysis, progress)
    if not (len(clustering.sample) and analysis.replies):
        return ()
    return (
        _against_s(pipeline, analysis, clustering, classes, progress),
        _against_answers(pipeline, analysis, clustering, classes, progress),
    )


def _against_s(
    pipeline: Pipeline,
    analysis: Analysis,
    clustering: Clustering,
    classes: np.ndarray,
    progress: Progress,
) -> Curve:
    """The paper's extension of the present Ẑ, at each s."""
    features = pipeline.features(analysis, progress)
    spectrum = pipeline.spectrum(analysis, progress)
    rows, vectors = theory.measured_vectors(features, spectrum, clustering.sample)
    groups = clustering.labels[clustering.sample]
    m, most = len(groups), vectors.shape[1]
    gram, targets = vectors.T @ vectors, indicator(groups).toarray()
    is_paper = analysis.method.uniform
    values = np.union1d(_spread(1, most, VALUES_OF_S), [min(clustering.s, most)])
    scored, known = [], np.where(clustering.labels[rows] == ASIDE, -1, classes[rows])
    for done, s in enumerate(values):
        progress(STEP, 0.3 * done / len(values))
        fit = extension.fit(vectors[:m, :s], gram[:s, :s], targets)
        labels = (vectors[:, :s] @ fit.coefficients).argmax(axis=1)
        labels[:m] = groups
        scored.append(score_labels(known, labels))

    title = "Error against s" if is_paper else "Error of the paper's extension against s"
    if len(rows) < features.n:
        title += f", on {len(rows):,} of the rows"
    mark = Mark(clustering.s, f"s = {clustering.s}") if is_paper else None
    return Curve(title, "Eigenvectors (s)", ERROR, values, _lines(scored), mark)


def _against_answers(
    pipeline: Pipeline,
    analysis: Analysis,
    clustering: Clustering,
    classes: np.ndarray,
    progress: Progress,
) -> Curve:
    """The result as it was, or would have been, after the first so many answers."""
    total = len(analysis.replies)
    counts = _spread(max(1, total // 30), total, ANSWER_COUNTS)
    scored = []
    for done, count in enumerate(counts[:-1]):
        later = range(analysis.log.standing.positions[count], len(analysis.log.statements))
        said = (at for at in later if not isinstance(analysis.log.statements[at], Retract))
        earlier = analysis.saying(Retract(tuple(said)))
        report = steady(progress, 0.3 + 0.7 * done / (len(counts) - 1))
        scored.append(score_labels(classes, pipeline.fork().clustering(earlier, report).labels))
    lines = _lines([*scored, score_labels(classes, clustering.labels)])
    return Curve(
        "Error against answers",
        "Answers",
        ERROR,
        counts,
        lines,
        Mark(total, wording.count(total, "answer")),
    )


def _spread(low: int, high: int, count: int) -> np.ndarray:
    return np.unique(np.geomspace(low, high, count).round().astype(int))


def _lines(scored: list[Scores]) -> dict[str, np.ndarray]:
    return {
        "1 − ARI": 1 - np.array([scores.ari for scores in scored], dtype=float),
        "Pair error": np.array([scores.pair_error for scores in scored], dtype=float),
    }
