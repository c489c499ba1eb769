"""How the table of true classes against clusters is laid out, on screen and in a file."""

import numpy as np


def diagonal_order(counts: np.ndarray) -> np.ndarray:
    """Each cluster under the class that most of it has, so that a good result is a diagonal."""
    return np.argsort(counts.argmax(axis=0), kind="stable")


def tints(counts: np.ndarray) -> np.ndarray:
    """The opacity of each cell, by its share of the class. Small shares stay visible."""
    return 0.65 * (counts / counts.sum(axis=1, keepdims=True).clip(min=1)) ** 0.6
