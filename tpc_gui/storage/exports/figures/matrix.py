"""A matrix between its groups' colour strips, as `HeatMap` shows it."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from tpc_gui.analysis.document.groups import Groups
from tpc_gui.analysis.presentation.colouring import ramp, rgb
from tpc_gui.analysis.presentation.matrices import BAND, GREYED, MatrixView, ink_on
from tpc_gui.data.dataset import Dataset
from tpc_gui.storage.exports.figures.cells import MOST_CELLS, blended, paint
from tpc_gui.storage.exports.figures.plot import Plot, Table
from tpc_gui.storage.exports.figures.sheet import PIXEL, Sheet

SHADES = 65
"""Odd, so that no error at all has a shade of its own."""
GAP = 2 * PIXEL


def matrix_plot(
    view: MatrixView,
    dataset: Dataset,
    groups: Groups,
    window: tuple[int, int, int, int] | None = None,
    selection: np.ndarray | None = None,
    most: int = MOST_CELLS,
) -> Plot:
    """Of the window (left, right, top, bottom) in display indices, at most `most` cells a side."""
    size = len(view.rows)
    left, right, top, bottom = window or (0, size, 0, size)
    xs, ys = _edges(left, right, size, most), _edges(top, bottom, size, most)
    i, j = _middles(ys), _middles(xs)

    def numbers() -> Table:
        rows, headers = view.rows[i], dataset.ids(view.rows[j])
        names = [groups.name_of(label) for label in groups.clustering.labels[rows]]
        entries = zip(headers, view.block(i, j).T, strict=True)
        return [("id", dataset.ids(rows)), ("group", names), *entries]

    drawn, seen = f"{len(i):,} × {len(j):,}", f"{ys[-1] - ys[0]:,} × {xs[-1] - xs[0]:,}"
    about = f"The {seen} entries in sight, under the rows' ids."
    if drawn != seen:
        about = f"Only the {drawn} evenly spaced entries that are drawn, of the {seen} in sight."
    draw = partial(_draw, view, groups, selection, xs, ys)
    return Plot("matrix", draw, numbers, about, (6.4, 4.8))


def _edges(start: int, stop: int, size: int, most: int) -> np.ndarray:
    start = max(min(start, size - 1), 0)
    stop = min(max(stop, start + 1), size)
    return np.linspace(start, stop, min(stop - start, most) + 1).round().astype(int)


def _middles(edges: np.ndarray) -> np.ndarray:
    return (edges[:-1] + edges[1:]) // 2


def _draw(
    view: MatrixView,
    groups: Groups,
    selection: np.ndarray | None,
    xs: np.ndarray,
    ys: np.ndarray,
    sheet: Sheet,
) -> None:
    size, colours = len(view.rows), sheet.colours
    part = f"Rows {ys[0] + 1:,}–{ys[-1]:,} and columns {xs[0] + 1:,}–{xs[-1]:,} of {size:,}"
    whole = xs[-1] - xs[0] == ys[-1] - ys[0] == size
    axes = sheet.chart(view.title, f"{size:,} × {size:,}" if whole else part)
    axes.set(xticks=[], yticks=[], frame_on=False)
    if not size:
        return
    shades = ramp(view.stops(colours), SHADES)
    sheet.colour_bar(axes, ListedColormap(shades / 255), dict(enumerate(view.ends)), "bottom")
    shown = {*_clusters(view, xs), *_clusters(view, ys)}
    key = [(groups.names[c], groups.colours[c]) for c in groups.order if c in shown]
    i, j = _middles(ys), _middles(xs)
    values = view.block(i, j)
    blank = "Class unknown" if view.low < 0 else "Not answered"
    sheet.colour_key(axes, key + [(blank, colours.line)] * bool(np.isnan(values).any()))

    margin = BAND * PIXEL + GAP
    room = np.maximum(np.subtract(sheet.room(axes), margin), 1)
    pitch = min(room / (xs[-1] - xs[0], ys[-1] - ys[0]))
    left, top = xs[0] - margin / pitch, ys[0] - margin / pitch
    axes.set(xlim=(left, xs[-1]), ylim=(ys[-1], top), aspect="equal")
    _strips(axes, view, groups, (left, top), BAND * PIXEL / pitch, xs, ys)

    levels = np.nan_to_num((view.share(values) * (SHADES - 1)).round(), nan=SHADES).astype(int)
    # Light leaks between cells as small as a pixel, so a coat of three shades goes underneath.
    half = SHADES // 2
    for coat in (np.where(levels < SHADES, (levels + half // 2) // half * half, levels), levels):
        pixels = np.vstack([shades, rgb([colours.line])])[coat]
        if selection is not None:
            chosen = selection[view.rows[i], None] | selection[view.rows[j]]
            pixels = blended(pixels, rgb([colours.card]), np.where(chosen, 1, GREYED / 255))
        paint(axes, pixels, xs, ys)
    if pitch > 1.15 * sheet.widest(["-0.00"]):
        for a, b in np.argwhere(~np.isnan(values)):
            text = axes.text(j[b] + 0.5, i[a] + 0.5, f"{values[a, b]:z.2f}", in_layout=False)
            text.set(ha="center", va="center_baseline", color=ink_on(pixels[a, b]))


def _clusters(view: MatrixView, edges: np.ndarray) -> list[int]:
    """Those that have a row between the first edge and the last."""
    return np.flatnonzero(np.diff(view.bounds.clip(edges[0], edges[-1]))).tolist()


def _strips(
    axes: Axes,
    view: MatrixView,
    groups: Groups,
    corner: tuple[float, float],
    band: float,
    xs: np.ndarray,
    ys: np.ndarray,
) -> None:
    (left, top), colours = corner, rgb(groups.colours)
    across, down = (colours[view.bounds.searchsorted(_middles(x), "right") - 1] for x in (xs, ys))
    paint(axes, across[None], xs, np.array([top, top + band]))
    paint(axes, down[:, None], np.array([left, left + band]), ys)
