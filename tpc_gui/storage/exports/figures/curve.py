"""A `Curve`, as `CurveChart` shows it."""

from functools import partial

import numpy as np

from tpc_gui.analysis.presentation.curve import BAND_OPACITY, SHAPES, Curve
from tpc_gui.scheme import AXIS
from tpc_gui.storage.exports.figures.plot import Plot, Table
from tpc_gui.storage.exports.figures.sheet import Sheet, dot

MARKERS = dict(zip(SHAPES, "os^Dv", strict=True))


def curve_plot(curve: Curve) -> Plot:
    about = f"One line for each value of “{curve.x_label}”."
    return Plot("curve", partial(draw_curve, curve), partial(_numbers, curve), about)


def draw_curve(curve: Curve, sheet: Sheet) -> None:
    axes = sheet.chart(curve.title, curve.x_label, curve.y_label)
    entries = []
    for trace in curve.traces():
        for x, low, high in trace.bands:
            if len(x) == 1:
                axes.vlines(x, low, high, color=trace.colour)
            else:
                axes.fill_between(x, low, high, color=trace.colour, alpha=BAND_OPACITY, lw=0)
        marker, style = MARKERS[trace.shape], "-" if trace.joined else ""
        [line] = axes.plot(trace.x, trace.y, marker + style, ms=4.5, mew=0, color=trace.colour)
        line.set(markevery=trace.dotted.tolist(), clip_on=False, in_layout=False)
        entries.append((dot(trace.colour, marker), trace.name))
    across, up = curve.across, curve.up
    axes.set(xlim=across[:2], ylim=up[:2], axisbelow=True)
    axes.grid(axis="y", color=AXIS, alpha=BAND_OPACITY)
    if curve.mark and np.isfinite(at := float(curve.place(curve.mark.x))):
        side = -1 if at > (across.low + across.high) / 2 else 1
        axes.axvline(at, color=AXIS, linestyle="--", linewidth=0.8)
        axes.annotate(
            curve.mark.words,
            (at, up.high),
            (3 * side, -2),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="top",
            color=sheet.colours.muted,
        )
    sheet.key(entries)
    sheet.scale(axes, across, up)


def _numbers(curve: Curve) -> Table:
    table = [(curve.x_label, curve.x_names or curve.x)]
    for name, values in curve.lines.items():
        table.append((name, values))
        table += zip((f"{name}, low", f"{name}, high"), curve.bands.get(name, ()), strict=False)
    return table
