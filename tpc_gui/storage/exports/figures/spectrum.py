"""A `PatternView`, as the Spectrum page shows it."""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from tpc_gui.analysis.diagnostics.pattern_view import (
    ACROSS,
    BAR_WIDTH,
    SHADE_OPACITY,
    WEIGHT,
    WEIGHTS,
    PatternView,
)
from tpc_gui.scheme import ACCENT, AXIS, SECOND
from tpc_gui.storage.exports.figures.curve import MARKERS
from tpc_gui.storage.exports.figures.plot import Plot, Table
from tpc_gui.storage.exports.figures.sheet import Sheet


def spectrum_plot(view: PatternView) -> Plot:
    name, about = "carried" if view.carried else "spectrum", "One line for each eigenvector."
    return Plot(name, partial(_draw, view), partial(_numbers, view), about, (6.4, 4.2))


def _draw(view: PatternView, sheet: Sheet) -> None:
    top, bottom = sheet.chart(view.title, "", view.label), sheet.chart("", ACROSS, WEIGHT)
    grid, across = sheet.add_gridspec(2, height_ratios=(3, 1)), view.across
    for axes, cell, up in ((top, grid[0], view.up), (bottom, grid[1], WEIGHTS)):
        axes.set_subplotspec(cell)
        axes.set(xlim=across[:2], ylim=up[:2])
        if view.used:
            axes.axvspan(0, view.used + 0.5, color=ACCENT, alpha=SHADE_OPACITY, lw=0)
        if view.selected:
            axes.axvline(view.selected, color=AXIS, linewidth=0.8, linestyle="--")
    top.tick_params(labelbottom=False)
    sheet.align_ylabels()
    bottom.bar(view.numbers, view.weights, BAR_WIDTH, color=ACCENT)
    colours = np.where(view.numbers <= view.used, ACCENT, AXIS).tolist()
    if view.carried:
        top.bar(view.numbers, view.heights, BAR_WIDTH, color=colours)
    else:
        top.scatter(view.numbers, view.heights, 16, colours, lw=0)
    if view.towering:
        top.scatter(1, view.heights[0], 70, colours[0], marker="^", lw=0)
    for gap in view.gaps:
        top.axvline(gap + 0.5, color=SECOND, linestyle=":")
    if view.cut:
        _mark_cut(view, top)
    sheet.key([(_handle(shape, colour), words) for shape, colour, words in view.key])
    sheet.scale(bottom, across, WEIGHTS)
    sheet.scale(top, across, view.up)


def _mark_cut(view: PatternView, axes: Axes) -> None:
    x, (low, high, _) = view.cut + 0.5, view.across
    side, align = (-4, "right") if x > (low + high) / 2 else (4, "left")
    axes.axvline(x, color=ACCENT, linewidth=1.8)
    place = (x, view.up.high), (side, -2)
    axes.annotate(
        view.caption, *place, textcoords="offset points", ha=align, va="top", color=ACCENT
    )


def _handle(shape: str, colour: str) -> Artist:
    if shape in MARKERS:
        return Line2D([], [], marker=MARKERS[shape], linestyle="", color=colour)
    return Line2D([], [], linestyle=":" if shape == "┊" else "--", linewidth=1, color=colour)


def _numbers(view: PatternView) -> Table:
    table = [("eigenvector", view.numbers), ("eigenvalue", view.values)]
    if view.patterns:
        table.append(("weight", view.weights))
    if view.patterns and view.patterns.carried is not None:
        table.append(("share of the groups", view.patterns.carried))
    return table
