"""report.html: one page with no script and no outside file, to read, print or send on."""

import base64
import io
import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from tpc_gui import __version__
from tpc_gui.analysis.accuracy import words
from tpc_gui.analysis.diagnostics.pattern_words import on_use
from tpc_gui.analysis.diagnostics.patterns import patterns
from tpc_gui.analysis.diagnostics.quantities import as_html
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import cards
from tpc_gui.analysis.report import words as reading
from tpc_gui.analysis.report.contents import Report, report
from tpc_gui.analysis.report.periods import Timeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.bundled import RESOURCES
from tpc_gui.core.parallel import run_all
from tpc_gui.core.progress import Progress, silent
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.traces import LEGEND, Trace
from tpc_gui.data.wording import count, legible, shortened
from tpc_gui.storage.exports.report.appendix import figures, settings_in_words

THUMBNAIL = 160
AXIS_CHARACTERS = 72
"""What fits along a chart in print."""
LISTED_IDS = 5


class Axis(NamedTuple):
    ticks: list[str]
    """One for each period, and blank where there is no room."""
    numbered: bool
    """Whether there is room for a count on every bar."""


def render_report(
    pipeline: Pipeline,
    analysis: Analysis,
    progress: Progress = silent,
    points: np.ndarray | None = None,
) -> str:
    """`points` is the map to show; without it, a quick projection is made."""
    import jinja2

    points = analysis.dataset.own_map if points is None else points
    found, used = report(pipeline, analysis, progress), patterns(pipeline, analysis, progress)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": reading.percent,
        "counted": count,
        "shortened": shortened,
        "as_html": as_html,
    }
    environment.tests["numeric"] = lambda column: kind_of(column).numeric
    environment.globals |= {"words": words, "reading": reading, "axis": _axis, "bars": _bars}
    environment.globals |= {"path": _path, "curve_legend": LEGEND}
    environment.tests["trace"] = lambda portrait: isinstance(portrait, Trace)
    page = environment.get_template("page.html").generate(
        report=found,
        version=__version__,
        thumbnails=_thumbnails(found, progress),
        ids=partial(_ids, analysis.dataset),
        projected=points is None,
        use=on_use(used),
        figures=figures(pipeline, found, used, points, progress),
        settings=settings_in_words(found),
        notes=pipeline.notes(analysis, progress),
    )
    return legible("".join(page))


def _axis(timeline: Timeline, totals: np.ndarray) -> Axis:
    periods = len(timeline)
    labels = timeline.labels(year=timeline.bounds[0].year != timeline.bounds[-2].year)
    step = math.ceil(periods * (max(map(len, labels)) + 2) / AXIS_CHARACTERS)
    ticks = [
        "" if at % step else label + "*" * part
        for at, (label, part) in enumerate(zip(labels, timeline.partial, strict=True))
    ]
    return Axis(ticks, periods * (len(f"{totals[:periods].max():,}") + 1) <= AXIS_CHARACTERS)


def _bars(counts: np.ndarray, partials: list[bool], pale: bool) -> str:
    """A path of upright strokes, in a box one unit wide for each count and 100 high.

    It has either the `pale` bars, of partial periods, or the others.
    """
    heights = np.maximum(100 * counts / max(counts.max(), 1), 4)  # So that one row still shows.
    drawn = np.flatnonzero((counts > 0) & np.equal(partials, pale))
    return "".join(f"M{at + 0.5} 100v-{heights[at]:.0f}" for at in drawn)


def _path(runs: Iterable[np.ndarray]) -> str:
    """Runs of points in the unit square, in a box of 1,000 by 100."""
    return "".join(
        "M" + " ".join(f"{1e3 * x:.0f} {100 * y:.1f}" for x, y in run) for run in runs if len(run)
    )


def _ids(dataset: Dataset, rows: Sequence[int]) -> str:
    return ", ".join(shortened(id_, 60) for id_ in dataset.ids(rows[:LISTED_IDS]))


def _thumbnails(found: Report, progress: Progress) -> dict[int, str]:
    """For each example of a dataset with pictures, a data URL, or "" if it cannot be read."""
    dataset = found.analysis.dataset
    rows = {example.row for each in found.examples.of.values() for example in each}
    chosen = sorted(rows) if cards.has_pictures(dataset) else []
    urls = run_all(partial(_thumbnail, dataset), chosen, progress, "Reading the pictures")
    return dict(zip(chosen, urls, strict=True))


def _thumbnail(dataset: Dataset, row: int) -> str:
    if (pixels := cards.picture(dataset, row, THUMBNAIL)) is None:
        return ""
    picture, packed = Image.fromarray(pixels), io.BytesIO()
    picture.thumbnail((THUMBNAIL, THUMBNAIL))
    # JPEG's blocks show round a line, and when a small picture is enlarged.
    kind = "png" if picture.mode == "RGBA" or max(picture.size) <= THUMBNAIL / 4 else "jpeg"
    picture.save(packed, kind, quality=80)
    return f"data:image/{kind};base64,{base64.b64encode(packed.getvalue()).decode()}"
