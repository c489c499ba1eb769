"""Recognises rows that are curves, by their headers and by how little neighbours differ."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.data.curve_layout import CurveLayout
from tpc_gui.data.dataset import Column
from tpc_gui.data.inference import numbers, pixels
from tpc_gui.data.inference.axes import find_axis
from tpc_gui.data.kinds.category import CATEGORY
from tpc_gui.data.kinds.number import NUMBER
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.limits import require_memory
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.wording import count, listing, quote, read_as

FEWEST_POINTS = 3
FEWEST_NAMED, FEWEST_UNNAMED = 8, 24
"""For a guess: with headers that speak of time or wavelength, and without."""
MOST_RATINGS = 11
"""Numbers that take no more values than this are ticks, ratings or codes."""
SHORTEST_PICTURE_SIDE = 8
CLASS_BESIDE = "Taken as the true class, as it stands beside the curve and is no part of it"


def in_array(contents: Contents, asked: bool) -> tuple[Contents, CurveLayout | None]:
    """If the matrix holds curves: with one channel after another, and their layout."""
    matrix, shape = contents.matrix, contents.picture_shape
    if matrix is None:
        return contents, None
    if not isinstance(matrix, np.ndarray):
        if not asked:
            return contents, None
        require_memory(8 * matrix.shape[0] * matrix.shape[1], contents.name, "Read it as a table.")
        matrix = matrix.toarray()
    curves = matrix.reshape(len(matrix), *(shape or (1, -1)))
    if curves.shape[1] > curves.shape[2]:  # Time is the longer axis, whichever comes first.
        curves = curves.transpose(0, 2, 1)
    _, channels, length = curves.shape
    if length < FEWEST_POINTS or not (asked or contents.ragged or _look_so(curves, bool(shape))):
        return contents, None
    flat = curves.reshape(len(curves), -1)
    return replace(contents, matrix=flat, picture_shape=None), CurveLayout.numbered(
        channels, length
    )


def in_columns(
    columns: Sequence[Column], named: bool, asked: bool, square: bool
) -> tuple[CurveLayout | None, Column | None]:
    """The curves among columns with guessed roles, and a column of classes at one of their ends.

    `square` is whether the columns pass for a picture, which only the headers can outweigh.
    """
    free = (_as_number(column) for column in columns if column.role not in ("id", "truth"))
    by_name = {column.name: column for column in free if column.type == NUMBER.name}
    axis = find_axis(list(by_name))
    length = len(axis.layout.positions) if axis else 0
    if axis and length >= (min(FEWEST_NAMED, max(len(by_name) / 2, FEWEST_POINTS))):
        layout, evident = axis.layout, axis.evident
    elif asked and len(by_name) >= FEWEST_POINTS:
        return CurveLayout.numbered(1, len(by_name), tuple(by_name)), None
    else:
        return None, None
    rows = pixels.judged_rows(len(columns[0].values))
    classes = None
    if not evident and len(layout.channels) == 1:
        points = [by_name[name] for name in layout.columns]
        if not any(column.role == "truth" for column in columns):
            classes = _classes_beside(points, None if named else columns[0], rows)
        names = tuple(column.name for column in points if column is not classes)
        if not named or len(names) < length:
            layout = CurveLayout.numbered(1, len(names), names)
    if asked:
        return layout, classes
    sample = np.column_stack([by_name[name].values[rows] for name in layout.columns]).astype(float)
    curves = sample.reshape(len(rows), len(layout.channels), -1)
    if evident:
        found = length >= FEWEST_NAMED and _are_measured(curves)
        found = found and (length >= FEWEST_UNNAMED or _likeness_across(curves) > 0.5)
    else:
        found = not (square or axis.listed) and _are_smooth(curves)
        found = found and not pixels.could_be_flat(sample)
    return (layout, classes) if found else (None, None)


def with_roles(
    columns: Sequence[Column], layout: CurveLayout, classes: Column | None, settled: Collection[str]
) -> list[Column]:
    """A point that is empty or the same in every row is still part of the curve."""
    points = set(layout.columns).difference(settled)

    def placed(column: Column) -> Column:
        if classes and column.name == classes.name:
            return replace(column, role="truth", reason=CLASS_BESIDE)
        if column.name in points:
            return replace(_as_number(column), role="feature", reason="")
        return column

    return list(map(placed, columns))


def surplus(name: str, columns: Sequence[Column], known: Collection[str]) -> list[str]:
    """A note, if the curves of new rows go on beyond the `known` columns."""
    axis = find_axis([column.name for column in columns])
    points = set(axis.layout.columns if axis else ())
    more = [x.name for x in columns if x.name in points and x.name not in known]
    if not more or len(more) == len(points):
        return []
    return [f"Points of {name} that the earlier curves lack are not compared: {listing(more)}."]


def has_classes(matrix: np.ndarray) -> bool:
    """Whether an array's first or last column holds classes."""
    rows = pixels.judged_rows(len(matrix))
    return any(_are_classes(end[:, 0], end[rows, :3]) for end in (matrix, matrix[:, ::-1]))


def note(layout: CurveLayout, asked: bool) -> str:
    channels = len(layout.channels)
    text = f"Each row is a curve of {count(len(layout.positions), 'point')}"
    text += f" in each of {channels:,} channels" if channels > 1 else ""
    if layout.columns:
        text += f", from {quote(layout.columns[0])} to {quote(layout.columns[-1])}"
    doubt = f" If that is wrong, read it as a table {read_as('table')}."
    return f"{text}.{'' if asked else doubt}"


def none_found(name: str) -> InputError:
    return InputError(
        f"{name} cannot be read as curves, which takes at least {FEWEST_POINTS} numbers in each "
        "row. Give each curve a row and each point a column, or read it as a table."
    )


def _look_so(curves: np.ndarray, three_axes: bool) -> bool:
    sample = curves[pixels.judged_rows(len(curves))].astype(float)
    if three_axes:
        return sample.shape[2] >= FEWEST_NAMED and not _could_be_pictures(sample)
    return _are_smooth(sample) and not pixels.could_be_flat(sample[:, 0])


def _as_number(column: Column) -> Column:
    """A point that few curves reach, and only with the value 1, has passed for a tick box."""
    if column.type != TICK.name:
        return column
    values = numbers.parse(column.typed(0, len(column.values)), ".")
    missing = int(np.isnan(values).sum())
    if missing == len(values):
        return column
    return replace(column, type=NUMBER.name, values=values, levels=None, missing=missing)


def _classes_beside(points: list[Column], first: Column | None, rows: np.ndarray) -> Column | None:
    """The custom of the archives: the class comes first, or else last."""
    if first and first.type == CATEGORY.name and first.role == "feature":
        return first
    for end in (points[:3], points[:-4:-1]) if len(points) >= FEWEST_NAMED else ():
        if _are_classes(end[0].values, np.column_stack([column.values[rows] for column in end])):
            return end[0]
    return None


def _are_classes(values: np.ndarray, end: np.ndarray) -> bool:
    """`end` has some rows of these values and of the two points next to them."""
    if not np.isfinite(values).all() or (values % 1).any():
        return False
    if not 2 <= len(np.unique(values)) <= max(len(values) / 2, 3):
        return False
    end = end[np.isfinite(end).all(axis=1)].astype(float)
    jump, step = np.abs(np.diff(end.clip(-1e300, 1e300), axis=1)).sum(axis=0)
    return bool(jump > 3 * step or 2 * np.count_nonzero(end[:, 1] % 1) > len(end))


def _could_be_pictures(curves: np.ndarray) -> bool:
    """Channels are few beside the points, or else no more like their neighbours than the rest."""
    _, channels, length = curves.shape
    if channels < SHORTEST_PICTURE_SIDE or length >= 5 * channels:
        return False
    return length < 2 * channels or _likeness_along(curves.transpose(0, 2, 1)) > 0.5


def _are_measured(curves: np.ndarray) -> bool:
    return len(np.unique(curves[np.isfinite(curves)])) > MOST_RATINGS


def _are_smooth(curves: np.ndarray) -> bool:
    """Columns sorted by size pass only the first test, and repeated measures only the second."""
    if curves.shape[2] < FEWEST_UNNAMED or not _are_measured(curves):
        return False
    return _likeness_along(curves) > 0.65 and _likeness_across(curves) > 0.4


def _likeness_along(curves: np.ndarray) -> float:
    """How well a point tells the next within one curve: the typical autocorrelation."""
    return _typical_correlation(curves[..., :-1], curves[..., 1:], axis=2)


def _likeness_across(curves: np.ndarray) -> float:
    """The typical correlation, over the rows, between a point and the next."""
    return _typical_correlation(curves[..., :-1], curves[..., 1:], axis=0)


def _typical_correlation(a: np.ndarray, b: np.ndarray, axis: int) -> float:
    known = np.isfinite(a) & np.isfinite(b)
    with np.errstate(all="ignore"):  # What is empty or constant has no say.
        share = known / known.sum(axis, keepdims=True)
        a, b = (np.where(known, x, 0) for x in (a, b))
        a, b = (x - (x * share).sum(axis, keepdims=True) for x in (a, b))
        each = (a * b * share).sum(axis) / np.sqrt((a * a * share).sum(axis))
        each /= np.sqrt((b * b * share).sum(axis))
    each = each[np.isfinite(each)]
    return float(np.median(each)) if len(each) else 0.0
