"""The plots as vector figures, for export and for the report. No pyplot, so any thread will do."""

import io
import math
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.ticker import MaxNLocator

from tpc_gui.data.wording import shortened
from tpc_gui.palette import colour
from tpc_gui.storage.files import require_suffix, written_whole

if TYPE_CHECKING:
    from tpc_gui.analysis.diagnostics.curves import Curve
    from tpc_gui.analysis.presentation.matrices import MatrixView
    from tpc_gui.analysis.state import Analysis

MOST_POINTS = 20_000
MOST_CELLS = 400
MOST_LABELS = 24
LABEL_LENGTH = 24
SHADES = 33
BLUES = LinearSegmentedColormap.from_list("blues", ["#ffffff", "#123a8c"])
INK, FAINT = "#30343b", "#d5d9df"

# Set once and for all: a temporary change would be seen by figures in other threads.
matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A cluster may be called "$5 to $10".
        "svg.fonttype": "none",  # Text stays text, in whatever script the viewer can show.
        "svg.hashsalt": "tpc",
        "pdf.fonttype": 42,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": INK,
        "legend.frameon": False,
    }
)
warnings.filterwarnings("ignore", "Glyph .* missing from font")


def spectrum_figure(values: np.ndarray, s: int, gaps: Iterable[int]) -> Figure:
    figure, axes = _blank("Spectrum", "Eigenvalue number", "Eigenvalue")
    numbers = np.arange(1, len(values) + 1)
    for index, gap in enumerate(gaps):
        axes.axvline(gap + 0.5, color=colour(1), linestyle=":", label=None if index else "gap")
    axes.plot(numbers[:s], values[:s], "o", ms=3.5, color=colour(0), label=f"used, s = {s}")
    if s < len(values):
        axes.plot(numbers[s:], values[s:], "o", ms=3.5, color="#a9afb8", label="not used")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(loc="upper right")
    return figure


def map_figure(
    points: np.ndarray, colours: np.ndarray, legend: dict[str, str], most: int = MOST_POINTS
) -> Figure:
    """A scatter plot of about `most` rows at most. Thinning spares the rare colours."""
    figure, axes = _blank("", "", "", size=(7.2, 4.8))
    codes = colours.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    order = np.argsort(codes, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    size = float(np.clip(110 / math.sqrt(min(len(points), most)), 1.8, 6))
    random, drawn = np.random.default_rng(0), 0
    for rows in sorted(groups, key=len, reverse=True):
        kept = min(len(rows), max(10, len(rows) * most // len(points)))
        x, y = points[random.choice(rows, kept, replace=False)].T
        axes.plot(x, y, "o", ms=size, mew=0, alpha=0.85, color=f"#{codes[rows[0]]:06x}")
        drawn += kept
    axes.set_axis_off()
    if drawn < len(points):
        axes.set_title(f"{drawn:,} of {len(points):,} rows", loc="left", fontsize=8)
    if legend:
        entries = list(legend.items())[:MOST_LABELS]
        if len(legend) > len(entries):
            entries[-1] = (f"and {len(legend) - len(entries) + 1} more", "none")
        dots = [Line2D([], [], marker="o", linestyle="", color=code) for _, code in entries]
        labels = [shortened(name, LABEL_LENGTH) for name, _ in entries]
        figure.legend(dots, labels, loc="outside right center", handletextpad=0, labelspacing=0.35)
    return figure


def matrix_figure(
    view: "MatrixView",
    window: tuple[float, float, float, float] | None = None,
    most: int = MOST_CELLS,
) -> Figure:
    """A heat map of the window (x0, x1, y0, y1) in display indices, at most `most` cells a side."""
    figure, axes = _blank(view.title, "Rows, ordered by cluster", "", size=(5.6, 4.8))
    count = len(view.rows)
    x0, x1, y0, y1 = window or (0, count, 0, count)
    shades = (matplotlib.colormaps["RdBu_r"] if view.low < 0 else BLUES).resampled(SHADES)
    scale = Normalize(view.low, view.high, clip=True)
    if count:
        xs, ys = _cell_edges(x0, x1, count, most), _cell_edges(y0, y1, count, most)
        values = view.block((ys[:-1] + ys[1:]) // 2, (xs[:-1] + xs[1:]) // 2)
        _paint(axes, (values - view.low) / (view.high - view.low), xs, ys, shades)
        if len(view.bounds) <= 2 * MOST_LABELS:
            axes.vlines(view.bounds[1:-1], 0, count, color="#9aa0a8", linewidth=0.4)
            axes.hlines(view.bounds[1:-1], 0, count, color="#9aa0a8", linewidth=0.4)
        axes.set(xlim=(xs[0], xs[-1]), ylim=(ys[-1], ys[0]))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))
        axis.set_major_formatter("{x:,.0f}")
    axes.set_box_aspect(1)
    axes.set_facecolor(FAINT)  # So that a pair with no value differs from a 0, which is white.
    axes.spines[:].set_visible(True)
    bar = figure.colorbar(ScalarMappable(scale, shades), ax=axes, shrink=0.7, drawedges=False)
    if bar.solids:
        bar.solids.set_edgecolor("face")
    return figure


def curve_figure(curve: "Curve") -> Figure:
    figure, axes = _blank(curve.title, curve.x_label, curve.y_label)
    for index, (name, y) in enumerate(curve.lines.items()):
        axes.plot(curve.x, y, "o-", ms=3, color=colour(index), label=name)
    if curve.mark is not None:
        axes.axvline(curve.mark, color=INK, linestyle=":", label="now")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color=FAINT, linewidth=0.5)
    axes.legend()
    return figure


def confusion_figure(
    confusion: np.ndarray, class_names: Sequence[str], cluster_names: Sequence[str]
) -> Figure:
    """Classes down and clusters across, each cluster under the class that most of it has."""
    figure, axes = _blank("True classes against clusters", "Cluster", "True class", (5.6, 4.8))
    down = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[:MOST_CELLS])
    across = np.argsort(-confusion.sum(axis=0), kind="stable")[:MOST_CELLS]
    across = across[np.argsort(confusion[np.ix_(down, across)].argmax(axis=0), kind="stable")]
    counts = confusion[np.ix_(down, across)]
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    xs, ys = np.arange(len(across) + 1) - 0.5, np.arange(len(down) + 1) - 0.5
    _paint(axes, np.where(counts, shares, np.nan), xs, ys, BLUES)
    axes.set(xlim=(xs[0], xs[-1]), ylim=(ys[-1], ys[0]), xticks=[], yticks=[])
    if len(down) <= MOST_LABELS:
        axes.set_yticks(range(len(down)), [shortened(class_names[i], LABEL_LENGTH) for i in down])
    if len(across) <= MOST_LABELS:
        labels = [shortened(cluster_names[j], LABEL_LENGTH) for j in across]
        axes.set_xticks(range(len(across)), labels, rotation=45, ha="right", rotation_mode="anchor")
    if max(counts.shape) * len(str(counts.max())) <= 50:
        for i, j in np.argwhere(counts):
            ink = "white" if shares[i, j] > 0.55 else INK
            axes.text(j, i, str(counts[i, j]), ha="center", va="center", color=ink, fontsize=8)
    return figure


def save_figure(figure: Figure, path: Path | str, analysis: "Analysis | None" = None) -> None:
    suffix = require_suffix(Path(path), ".png", ".svg", ".pdf")
    with written_whole(path, analysis) as temporary:
        figure.savefig(temporary, format=suffix[1:], dpi=200)


def inline_svg(figure: Figure) -> str:
    """The figure as an <svg> element, the same on every run."""
    buffer = io.StringIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    text = buffer.getvalue()
    return text[text.index("<svg") :]


def _blank(
    title: str, x_label: str, y_label: str, size: tuple[float, float] = (6.4, 3.6)
) -> tuple[Figure, Axes]:
    figure = Figure(size, layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label)
    axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
    return figure, axes


def _cell_edges(start: float, stop: float, count: int, most: int) -> np.ndarray:
    first = int(np.clip(min(start, stop), 0, count - 1))
    last = int(np.clip(math.ceil(max(start, stop)), first + 1, count))
    return np.linspace(first, last, min(last - first, most) + 1).round().astype(int)


def _paint(
    axes: Axes, values: np.ndarray, xs: np.ndarray, ys: np.ndarray, shades: Colormap
) -> None:
    """Cells valued 0 to 1 as a few shapes for each shade: vector, yet far smaller than a mesh."""
    levels = np.nan_to_num(np.round(values.clip(0, 1) * (SHADES - 1)), nan=-1)
    for level in np.unique(levels[levels >= 0]):
        # Along each row, the places where a run of this shade starts and stops.
        row, turn = np.nonzero(np.diff(levels == level, axis=1, prepend=False, append=False))
        left, right, top, bottom = xs[turn[::2]], xs[turn[1::2]], ys[row[::2]], ys[row[::2] + 1]
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        shade = shades(float(level) / (SHADES - 1))
        # Drawing a shape holds the GIL, so none may be very large.
        for boxes in np.array_split(corners.transpose(2, 0, 1), len(left) // 1_000 + 1):
            outline = Outline.make_compound_path_from_polys(boxes)
            # The thin edge hides the seams that anti-aliasing leaves between neighbours.
            axes.add_artist(PathPatch(outline, color=shade, linewidth=0.2, in_layout=False))
