"""report.html: one page with no script and no outside file, to read, print or send on."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from tpc_gui import __version__
from tpc_gui.analysis.diagnostics.check import check_result
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.presentation.colouring import by_group
from tpc_gui.analysis.presentation.descriptions import describe
from tpc_gui.analysis.presentation.embedding import quick_map
from tpc_gui.analysis.presentation.matrices import matrix_views
from tpc_gui.analysis.state import Analysis
from tpc_gui.bundled import RESOURCES
from tpc_gui.core.answers import Answer
from tpc_gui.core.clustering import Clustering
from tpc_gui.core.picks import NONE_OF_THESE, Pick
from tpc_gui.core.progress import Progress, silent
from tpc_gui.core.scores import Scores
from tpc_gui.core.spectrum.suggestion import suggest
from tpc_gui.data.wording import count, first_few

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAP_POINTS = 4_000
MATRIX_CELLS = 100
LISTED_COLUMNS = 30
EXAMPLES = 2
ORIGINS = {
    "person": "given by hand",
    "simulated": "simulated from the true classes",
    "imported": "imported",
    "correction": "from corrections",
}


def render_report(
    pipeline: Pipeline,
    analysis: Analysis,
    progress: Progress = silent,
    points: np.ndarray | None = None,
) -> str:
    """`points` is the map to show; without it, a quick projection is made."""
    import jinja2

    dataset = analysis.dataset
    groups = pipeline.groups(analysis, progress)
    clustering = groups.clustering
    diagnostics = diagnose(pipeline, analysis, progress)
    descriptions = describe(dataset, clustering, progress)
    clusters = [
        {
            "name": groups.names[cluster],
            "colour": groups.colours[cluster],
            "size": description.size,
            "traits": description.traits,
            "examples": cards.examples(dataset, description.typical[:EXAMPLES]),
            "typical": dataset.ids(description.typical[:5]),
            "doubtful": dataset.ids(description.doubtful[:5]),
        }
        for cluster, description in ((each, descriptions[each]) for each in groups.order)
    ]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": _percent}
    return environment.get_template("report.html").render(
        version=__version__,
        dataset=dataset,
        answers=len(analysis.replies),
        tags=analysis.log.tags,
        corrections=analysis.log.corrections,
        aside=groups.aside,
        confidence=clustering.mean_confidence,
        provisional=clustering.provisional,
        diagnostics=diagnostics,
        check=check_result(analysis),
        clusters=clusters,
        empty=[group.name for group in groups.empty],
        projected=points is None,
        figures=_figures(pipeline, analysis, groups, diagnostics.scores, points, progress),
        settings=_settings(analysis, clustering),
        notes=pipeline.notes(analysis, progress),
    )


def _figures(
    pipeline: Pipeline,
    analysis: Analysis,
    groups: Groups,
    scores: Scores | None,
    points: np.ndarray | None,
    progress: Progress,
) -> dict[str, str]:
    from tpc_gui.storage.exports import figures

    drawn: dict[str, str] = {}

    def add(key: str, figure: "Figure") -> None:
        progress("Drawing the figures", len(drawn) / 5)
        drawn[key] = figures.inline_svg(figure)

    spectrum = pipeline.spectrum(analysis, progress)
    if points is None:
        points = quick_map(pipeline.features(analysis, progress), spectrum, progress)
    clustering, names, colouring = groups.clustering, groups.names, by_group(groups)
    add("map", figures.map_figure(points, colouring.of(slice(None)), colouring.legend, MAP_POINTS))
    add("spectrum", figures.spectrum_figure(spectrum.values, clustering.s, suggest(spectrum).gaps))
    views = matrix_views(analysis, clustering, progress)
    add("extended", figures.matrix_figure(views["extended"], most=MATRIX_CELLS))
    if scores is not None and scores.confusion.any():
        classes = analysis.dataset.class_names
        add("confusion", figures.confusion_figure(scores.confusion, classes, names))
    return drawn


def _settings(analysis: Analysis, clustering: Clustering) -> dict[str, str]:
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
        "Sample asked for, m": uniform and settings.m,
        "Fraction of its pairs": uniform and settings.pair_fraction,
        "Number of clusters": f"fixed at {settings.clusters}" if settings.clusters else "not fixed",
        "Seed": str(settings.seed),
        **_answers(analysis),
        "Their source": ", ".join(f"{n:,} {ORIGINS[origin]}" for origin, n in origins.items()),
        "Known in advance": analysis.log.names + analysis.log.tags
        and f"{count(analysis.log.tags, 'tag')}, {count(analysis.log.names, 'group name')}",
        "Completion": clustering.completion,
        "Columns used": first_few(used, LISTED_COLUMNS),
        "Text model": dataset.source.text_model,
        "True class": truth and f"{truth.name} (never used as a feature)",
    }
    return {label: str(text) for label, text in lines.items() if text}


def _answers(analysis: Analysis) -> dict[str, str]:
    """What a person did, and not the pairs that it comes to."""
    pairs = Counter(x.same for x in analysis.replies if isinstance(x, Answer))
    picks = Counter(x.choice for x in analysis.replies if isinstance(x, Pick))
    on_pairs = f"{pairs[True]:,} same, {pairs[False]:,} different, {pairs[None]:,} not sure"
    if not picks:
        return {"Answers": on_pairs}
    none, unsure = picks[NONE_OF_THESE], picks[None]
    chosen = picks.total() - none - unsure
    return {
        "Answers on pairs": on_pairs if pairs else "",
        "Picks of a group": f"{chosen:,} chosen, {none:,} none of these, {unsure:,} not sure",
    }


def _percent(share: float) -> str:
    """Never rounded to a false 0% or 100%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
