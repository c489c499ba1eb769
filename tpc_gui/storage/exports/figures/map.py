"""The rows as dots, as `MapView` shows them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.transforms import Bbox

from tpc_gui.analysis.document.groups import SET_ASIDE, Groups
from tpc_gui.analysis.presentation import dots
from tpc_gui.analysis.presentation.colouring import Colouring, rgb
from tpc_gui.analysis.presentation.map_names import OPACITY, Box, MapName, laid_out, map_names
from tpc_gui.analysis.presentation.suggestions import Suggestions
from tpc_gui.data.dataset import Dataset
from tpc_gui.data.wording import count, shortened
from tpc_gui.palette import NEUTRAL
from tpc_gui.storage.exports.figures.cells import packed
from tpc_gui.storage.exports.figures.plot import Plot, Table
from tpc_gui.storage.exports.figures.sheet import LABEL_LENGTH, PIXEL, Sheet

SPARED = 10
"""Dots of each colour that thinning leaves."""


@dataclass(frozen=True, eq=False)
class MapScene:
    points: np.ndarray
    colouring: Colouring
    window: tuple[float, float, float, float] | None = None
    """The left, right, bottom and top of what is in sight."""
    selection: np.ndarray | None = None
    pair: tuple[int, ...] = ()
    """The rows of the present question."""
    name_of: Callable[[int], str] | None = None
    most: int = dots.MOST_DOTS
    names: Suggestions | None = field(default_factory=Suggestions)
    """For the groups that have no name. With None, no group's name is written on the map."""


def map_plot(scene: MapScene, dataset: Dataset, groups: Groups | None) -> Plot:
    def numbers() -> Table:
        x, y = scene.points.T
        table = [("id", dataset.ids(slice(None))), ("x", x), ("y", y)]
        if groups:
            names = np.array([*groups.names, SET_ASIDE], object)
            table.append(("group", names[groups.clustering.labels]))
        return table

    about = f"The id, x, y and group of all {count(dataset.n, 'row')}, in sight or not."
    return Plot("map", lambda sheet: _draw(scene, groups, sheet), numbers, about, (7.2, 4.8))


def _draw(scene: MapScene, groups: Groups | None, sheet: Sheet) -> None:
    points, chosen = scene.points, scene.selection
    low, high = _corners(scene)
    within = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
    layers = [(within, dots.SOLID)]
    if chosen is not None:
        layers = [(within[~chosen[within]], dots.GREYED), (within[chosen[within]], dots.SOLID)]
    layers = [(_thinned(scene, rows, scene.most // len(layers)), ink) for rows, ink in layers]
    drawn = np.concatenate([rows for rows, _ in layers])

    thinned = f"{len(drawn):,} of {len(within):,} rows" if len(drawn) < len(within) else ""
    axes = sheet.chart(shortened(scene.colouring.title, 3 * LABEL_LENGTH), thinned)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[], frame_on=False)
    _key(scene.colouring, sheet, axes)
    width, height = sheet.room(axes)
    # As on screen, a unit is as long across as up, and what room that leaves stays empty.
    axes.set_aspect("equal")
    radius = PIXEL * dots.dot_radius(width * height / PIXEL**2, len(drawn))
    for rows, opacity in layers:
        # Drawing a collection holds the GIL, so none may be very large.
        for part in np.array_split(rows, len(rows) // 2_000 + 1):
            colours = scene.colouring.of(part) if opacity == dots.SOLID else rgb([NEUTRAL])
            x, y = points[part].T
            marks = axes.scatter(x, y, (2 * radius) ** 2, linewidths=0, clip_on=False)
            marks.set(facecolor=colours / 255, alpha=opacity / 255, in_layout=False)
    if scene.name_of and len(drawn) <= dots.MOST_NAMES:
        _write_names(sheet, axes, points[drawn], list(map(scene.name_of, drawn.tolist())))
    if groups and scene.names:
        names = map_names(groups, scene.names, points, within, chosen)
        _write_group_names(sheet, axes, scene, names)
    if scene.pair:
        ends, ink = points[list(scene.pair)], sheet.colours.text
        axes.plot(*ends.T, "--", color=ink, linewidth=PIXEL)
        for end, fill in zip(ends, (ink, sheet.colours.card), strict=False):
            axes.plot(*end, "o", ms=10 * PIXEL, mew=2 * PIXEL, mec=ink, mfc=fill)


def _corners(scene: MapScene) -> tuple[np.ndarray, np.ndarray]:
    """Of what is in sight, less the empty space around the whole."""
    low, high = scene.points.min(axis=0), scene.points.max(axis=0)
    pad = 0.02 * (high - low).max() or 1
    low, high = low - pad, high + pad
    if scene.window:
        left, right, bottom, top = scene.window
        low, high = np.maximum(low, (left, bottom)), np.minimum(high, (right, top))
    return low, high


def _thinned(scene: MapScene, rows: np.ndarray, most: int) -> np.ndarray:
    """About `most`, sparing the rare colours, and shuffled so that no colour is always on top."""
    rows = np.random.default_rng(0).permutation(rows)
    if len(rows) <= most:
        return rows
    codes = packed(scene.colouring.of(rows))
    order = np.argsort(codes, kind="stable")
    alike = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    kept = [places[: max(SPARED, len(places) * most // len(rows))] for places in alike]
    return rows[np.sort(np.concatenate(kept))]


def _key(colouring: Colouring, sheet: Sheet, axes: Axes) -> None:
    if not colouring.ticks:
        sheet.colour_key(axes, colouring.legend.items())
        return
    ticks = {at: shortened(name, LABEL_LENGTH) for at, name in colouring.ticks.items()}
    sheet.colour_bar(axes, ListedColormap(colouring.table[:-1] / 255), ticks, "right")


def _write_group_names(sheet: Sheet, axes: Axes, scene: MapScene, names: list[MapName]) -> None:
    size, (width, height) = sheet.style.font_size, sheet.room(axes)
    (left, right), top = axes.get_xlim(), axes.get_ylim()[1]
    pitch = width / (right - left)

    def box_of(name: MapName) -> Box:
        x, y = (name.x - left) * pitch, (top - name.y) * pitch
        return Box(x, y, sheet.widest([name.text]) + size, 1.7 * size)

    for name, box in laid_out(names, box_of, width, height):
        x, y = left + (box.x + box.width / 2) / pitch, top - (box.y + box.height / 2) / pitch
        text = axes.text(x, y, name.text, ha="center", va="center_baseline", in_layout=False)
        text.set(color=sheet.colours.text)
        if name.suggested:
            text.set(color=sheet.colours.muted, fontstyle="italic")
        rim = sheet.colours.line if scene.colouring.title else name.colour
        plate = {"fc": (sheet.colours.card, OPACITY), "ec": rim, "lw": PIXEL}
        text.set_bbox({"boxstyle": "round,pad=0.25", **plate})


def _write_names(sheet: Sheet, axes: Axes, points: np.ndarray, names: list[str]) -> None:
    """Beside their dots, leaving out those that would cover a dot or another name."""
    size, (left, right), width = sheet.style.font_size, axes.get_xlim(), sheet.room(axes)[0]
    places = (points - (left, 0)) * width / (right - left)
    taken = [Bbox([place, place]).padded(3 * PIXEL) for place in places]
    for point, (x, y), name in zip(points, places, names, strict=True):
        name = shortened(name, dots.NAME_LENGTH)
        area = Bbox.from_bounds(x + 7 * PIXEL, y - 0.6 * size, sheet.widest([name]), 1.2 * size)
        if area.x1 < width and not area.count_overlaps(taken):
            taken.append(area)
            text = axes.annotate(name, point, (7 * PIXEL, 0), textcoords="offset points")
            text.set(va="center", color=sheet.colours.text, in_layout=False)
