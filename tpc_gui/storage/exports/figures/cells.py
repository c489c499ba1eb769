"""A grid of coloured cells as a few shapes for each colour: vector, yet far smaller than a mesh."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline

MOST_CELLS = 400
"""On a side."""


def paint(axes: Axes, pixels: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> None:
    """`pixels` holds the RGB of each cell, and `xs` and `ys` the cells' edges."""
    codes = packed(pixels)
    for code in np.unique(codes):
        # Along each row, the places where a run of this colour starts and stops.
        row, turn = np.nonzero(np.diff(codes == code, axis=1, prepend=False, append=False))
        left, right, top, bottom = xs[turn[::2]], xs[turn[1::2]], ys[row[::2]], ys[row[::2] + 1]
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        # Drawing a shape holds the GIL, so none may be very large.
        for boxes in np.array_split(corners.transpose(2, 0, 1), len(left) // 1_000 + 1):
            outline = Outline.make_compound_path_from_polys(boxes)
            # The thin edge hides the seams that anti-aliasing leaves between neighbours.
            shape = PathPatch(outline, color=f"#{code:06x}", linewidth=0.2, in_layout=False)
            axes.add_artist(shape)


def packed(colours: np.ndarray) -> np.ndarray:
    """RGB as one number."""
    return colours.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)


def blended(colours: np.ndarray, behind: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """Made solid, since the edges of see-through shapes would show where they overlap."""
    return (colours * opacity[..., None] + behind * (1 - opacity[..., None])).round()
