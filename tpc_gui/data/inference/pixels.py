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
    """In a picture a value resembles the one a whole line later more than one half a line later.

    That is not so for measurements in any order, nor for a smooth curve such as a spectrum.
    """
    side = square_side(rows.shape[1])
    if side is None or len(rows) < 10 or not (np.abs(rows) <= 65535).all():
        return False
    centred = rows - rows.mean(axis=0)
    energy = float(np.square(centred).sum()) or 1.0

    def likeness(lag: int) -> float:
        return float((centred[:, lag:] * centred[:, :-lag]).sum()) / energy

    return likeness(1) > 0.15 and likeness(side) > max(0.3, likeness(side // 2) + 0.15)
