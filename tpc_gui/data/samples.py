"""Data to try the application on, with nothing to download. Each sample has its true class."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

PLANTED_SIZES = (160, 120, 80, 40)


@dataclass(frozen=True)
class SampleData:
    title: str
    description: str
    noise: float | None = None
    """The usual noise, from 0 to 1, of a sample that has a control for it."""


SAMPLES = {
    "penguins": SampleData("Penguins", "344 penguins of three species, with a few missing cells."),
    "digits": SampleData("Handwritten digits", "1,797 small pictures of the digits 0 to 9."),
    "moons": SampleData("Two moons", "600 points on two curves that no straight line separates."),
    "planted": SampleData(
        "Planted blocks", "A similarity between 400 items in four groups, under noise.", 0.3
    ),
}


def digits() -> tuple["np.ndarray", "np.ndarray", list[str]]:
    from sklearn.datasets import load_digits

    data = load_digits()
    return data.data, data.target, data.feature_names


def moons() -> tuple["np.ndarray", "np.ndarray", list[str]]:
    from sklearn.datasets import make_moons

    points, classes = make_moons(600, noise=0.07, random_state=0)
    return points.round(3), classes + 1, ["x", "y"]


def planted(noise: float) -> tuple["np.ndarray", "np.ndarray"]:
    """1 within a group and 0 between groups, with a share `noise` of the pairs drawn at random."""
    import numpy as np

    random = np.random.default_rng(0)
    classes = random.permutation(np.repeat(np.arange(len(PLANTED_SIZES)), PLANTED_SIZES))
    n = len(classes)
    blocks = classes[:, None] == classes
    upper = np.triu(np.where(random.random((n, n)) < noise, random.random((n, n)), blocks), 1)
    return upper + upper.T + np.eye(n), classes + 1
