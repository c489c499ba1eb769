"""Recognises rows that are small square pictures."""

import math

import numpy as np

ROWS_JUDGED = 300


def square_side(width: int) -> int | None:
    side = math.isqrt(width)
    return side if side >= 8 and side * side == width else None


def judged_rows(n: int) -> np.ndarray:
    return np.arange(0, n, max(1, n // ROWS_JUDGED))


def are_pictures(rows: np.ndarray) -> bool:
    side = square_side(rows.shape[1])
    return side is not None and _have_lines(rows, side)


def could_be_flat(rows: np.ndarray) -> bool:
    """Whether they may be flattened pictures that are oblong or in colour, and so are not shown."""
    width = rows.shape[1]
    planes = [rows, rows[:, : width // 3], rows[:, ::3]] if width % 3 == 0 else [rows]
    return any(
        _have_lines(plane, side)
        for plane in planes
        for side in range(
            max(8, math.isqrt(plane.shape[1] // 2)), math.isqrt(2 * plane.shape[1]) + 1
        )
        if plane.shape[1] % side == 0 and plane.shape[1] >= 8 * side
    )


def _have_lines(rows: np.ndarray, side: int) -> bool:
    """In a picture a value resembles the one a whole line later more than one half a line later.

    That is not so for measurements in any order, nor for a smooth curve such as a spectrum.
    """
    if len(rows) < 10 or not (np.abs(rows) <= 65535).all():
        return False
    centred = rows - rows.mean(axis=0)
    energy = float(np.square(centred).sum()) or 1.0

    def likeness(lag: int) -> float:
        return float((centred[:, lag:] * centred[:, :-lag]).sum()) / energy

    return likeness(1) > 0.15 and likeness(side) > max(0.3, likeness(side // 2) + 0.15)
