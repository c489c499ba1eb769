"""True classes against clusters, as the shaded table of the Diagnostics page."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tpc_gui.analysis.presentation.colouring import rgb
from tpc_gui.analysis.presentation.confusion import diagonal_order, tints
from tpc_gui.data.wording import shortened
from tpc_gui.scheme import ACCENT
from tpc_gui.storage.exports.figures.cells import MOST_CELLS, blended, paint
from tpc_gui.storage.exports.figures.plot import Plot, Table
from tpc_gui.storage.exports.figures.sheet import LABEL_LENGTH, PIXEL, Sheet

TITLE = "True classes (down) against clusters (across)"


def confusion_plot(counts: np.ndarray, classes: Sequence[str], clusters: Sequence[str]) -> Plot:
    def numbers() -> Table:
        columns = ((clusters[j], counts[:, j]) for j in diagonal_order(counts))
        return [("true class", classes), *columns]

    about = "How many rows of each true class are in each cluster."
    header = 0.07 * min(max(map(len, clusters), default=0), LABEL_LENGTH)
    size = 6.4, min(0.7 + header + 0.28 * len(classes), 6.4)
    return Plot("confusion", partial(_draw, counts, classes, clusters), numbers, about, size)


def _draw(
    counts: np.ndarray, classes: Sequence[str], clusters: Sequence[str], sheet: Sheet
) -> None:
    down, across = _largest(counts.sum(axis=1)), _largest(counts.sum(axis=0))
    across = across[diagonal_order(counts[:, across])]
    cells = np.ix_(down, across)
    cut = counts[cells].shape != counts.shape
    sheet.heading(TITLE)
    axes = sheet.chart("", f"The largest {len(down)} classes and {len(across)} clusters" * cut)
    xs, ys = np.arange(len(across) + 1) - 0.5, np.arange(len(down) + 1) - 0.5
    axes.set(xlim=(xs[0], xs[-1]), ylim=(ys[-1], ys[0]), xticks=[], yticks=[], frame_on=False)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)

    size = sheet.style.font_size
    width, height = sheet.room(axes)
    if height / len(down) > 1.2 * size:
        axes.set_yticks(range(len(down)), [shortened(classes[i], LABEL_LENGTH) for i in down])
    if width / len(across) > 1.2 * size:
        sheet.name_ticks(
            axes, dict(enumerate(shortened(clusters[j], LABEL_LENGTH) for j in across))
        )
    width, height = sheet.room(axes)
    lined = height / len(down) > size
    sheet.cramped = not lined or width / len(across) <= sheet.widest([f"{counts.max():,}"])

    opacity = np.ceil(100 * tints(counts)[cells]) / 100  # Few colours make few shapes.
    paint(axes, blended(rgb([ACCENT]), rgb([sheet.colours.card]), opacity), xs, ys)
    if lined:
        axes.hlines(ys, xs[0], xs[-1], sheet.colours.raised, linewidth=PIXEL)
        axes.vlines(xs, ys[0], ys[-1], sheet.colours.raised, linewidth=PIXEL)
    if not sheet.cramped:
        for i, j in np.argwhere(counts[cells]):
            text = axes.text(j, i, f"{counts[down[i], across[j]]:,}", in_layout=False)
            text.set(ha="center", va="center_baseline", color=sheet.colours.text)


def _largest(sizes: np.ndarray) -> np.ndarray:
    return np.sort(np.argsort(-sizes, kind="stable")[:MOST_CELLS])
