"""The figures and the settings, for whoever wants to know how the groups were made."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from tpc_gui.analysis.acts.tally import verdict
from tpc_gui.analysis.diagnostics.pattern_view import PatternView
from tpc_gui.analysis.diagnostics.patterns import Patterns
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.colouring import by_group
from tpc_gui.analysis.presentation.embedding import quick_map
from tpc_gui.analysis.presentation.matrices import matrix_views
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.analysis.report.contents import Report
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import Pick
from tpc_gui.core.progress import Progress
from tpc_gui.data.encoding.pretrained import short_name
from tpc_gui.data.wording import count, first_few

if TYPE_CHECKING:
    from tpc_gui.storage.exports.figures import Plot

MAP_POINTS = 4_000
MATRIX_CELLS = 100
LISTED_COLUMNS = 30
ORIGINS = {
    "person": "given by hand",
    "simulated": "simulated from the true classes",
    "imported": "imported",
    "correction": "from corrections",
}


def figures(
    pipeline: Pipeline,
    report: Report,
    used: Patterns,
    points: np.ndarray | None,
    progress: Progress,
) -> dict[str, str]:
    """As <svg> elements. `points` is the map to show; without it, a quick projection is made."""
    from tpc_gui.storage.exports.figures import inline_svg
    from tpc_gui.storage.exports.figures.confusion import confusion_plot
    from tpc_gui.storage.exports.figures.map import MapScene, map_plot
    from tpc_gui.storage.exports.figures.matrix import matrix_plot
    from tpc_gui.storage.exports.figures.spectrum import spectrum_plot

    analysis, groups, scores = report.analysis, report.tree.groups, report.diagnostics.scores
    drawn: dict[str, str] = {}

    def add(key: str, plot: "Plot") -> None:
        progress("Drawing the figures", len(drawn) / 5)
        drawn[key] = inline_svg(plot)

    spectrum = pipeline.spectrum(analysis, progress)
    if points is None:
        points = quick_map(pipeline.features(analysis, progress), spectrum, progress)
    clustering, names, dataset = groups.clustering, groups.names, analysis.dataset
    lines = (line for line in report.outline.under(None) if line.suggestion)
    suggested = Suggestions({groups.clusters[line.code].id: line.suggestion for line in lines})
    scene = MapScene(points, by_group(groups, suggested), most=MAP_POINTS, names=suggested)
    add("map", map_plot(scene, dataset, groups))
    add("spectrum", spectrum_plot(PatternView(used.values, used, analysis.settings.s)))
    views = matrix_views(analysis, clustering, progress)
    add("extended", matrix_plot(views["extended"], dataset, groups, most=MATRIX_CELLS))
    if scores is not None and scores.confusion.any():
        classes = analysis.dataset.class_names
        add("confusion", confusion_plot(scores.confusion, classes, names))
    return drawn


def settings_in_words(report: Report) -> dict[str, str]:
    analysis, clustering = report.analysis, report.tree.groups.clustering
    settings, dataset = analysis.settings, analysis.dataset
    origins = Counter(answer.origin for answer in analysis.replies)
    used = [column.name for column in dataset.features]
    truth = dataset.holder("truth")
    uniform = analysis.method.uniform
    automatic = "automatic" if uniform else "automatic: all that the guided method may draw on"
    lines = {
        "Method": analysis.method.title,
        "Kernel": clustering.kernel + (" (set by hand)" if settings.kernel else ""),
        "Neighbours in the graph": settings.kernel in (None, "graph")
        and dataset.similarity is None
        and settings.neighbours,
        "Gaussian width": settings.kernel == "gaussian" and f"{settings.width:g}",
        "Eigenvectors, s": f"{clustering.s} ({'set by hand' if settings.s else automatic})",
        "Rows in the sample, m": uniform and f"{len(clustering.sample):,}",
        "Rows asked for": uniform and settings.m != len(clustering.sample) and settings.m,
        "Fraction of its pairs": uniform and settings.pair_fraction,
        "Number of clusters": f"fixed at {settings.clusters}" if settings.clusters else "not fixed",
        "Seed": str(settings.seed),
        **_answers(analysis),
        "Their source": ", ".join(f"{n:,} {ORIGINS[origin]}" for origin, n in origins.items()),
        "Known in advance": analysis.log.names + analysis.log.tags
        and f"{count(analysis.log.tags, 'tag')}, {count(analysis.log.names, 'group name')}",
        "Completion": clustering.completion,
        "Columns used": first_few(used, LISTED_COLUMNS),
        "Text model": short_name(dataset.source.text_model or ""),
        "Picture model": short_name(dataset.source.picture_model or ""),
        "True class": truth and f"{truth.name} (never used as a feature)",
    }
    return {label: str(text) for label, text in lines.items() if text}


def _answers(analysis: Analysis) -> dict[str, str]:
    """What a person did, and not the pairs that it comes to."""
    pairs = Counter(x.same for x in analysis.replies if isinstance(x, Answer))
    picks = Counter(verdict(x) for x in analysis.replies if isinstance(x, Pick))
    on_pairs = f"{pairs[True]:,} same, {pairs[False]:,} different, {pairs[None]:,} not sure"
    if not picks:
        return {"Answers": on_pairs}
    chosen, none, unsure = picks["picked"], picks["none of these"], picks["not sure"]
    return {
        "Answers on pairs": on_pairs if pairs else "",
        "Picks of a group": f"{chosen:,} chosen, {none:,} none of these, {unsure:,} not sure",
    }
