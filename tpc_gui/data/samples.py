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
    "signals": SampleData("Signals", "800 made-up curves of eight shapes, early or late."),
    "moons": SampleData("Two moons", "600 points on two arcs that no line separates."),
    "planted": SampleData(
        "Planted blocks", "A similarity between 400 items in four groups, under noise.", 0.3
    ),
}


def digits() -> tuple["np.ndarray", "np.ndarray", list[str]]:
    from sklearn.datasets import load_digits

    data = load_digits()
    return data.data, data.target, data.feature_names


def signals() -> tuple["np.ndarray", "np.ndarray", list[str]]:
    """Shapes that are told apart at a glance, though no point of the curve tells them apart."""
    import numpy as np

    random = np.random.default_rng(0)
    centres, widths = random.uniform(40, 88, (800, 1)), random.uniform(14, 24, (800, 1))
    t = (np.arange(128) - centres) / widths
    inside, bell = np.abs(t) < 1, np.exp(-4 * t**2)
    shapes = {
        "peak": bell,
        "dip": -bell,
        "plateau": inside,
        "rise": inside * (t + 1) / 2,
        "fall": inside * (1 - t) / 2,
        "twin peaks": np.exp(-30 * (np.abs(t) - 0.6) ** 2),
        "ripple": np.sin(12 * t) * np.exp(-2 * t**2) / 2,
        "step": t > 0,
    }
    classes = random.integers(len(shapes), size=len(t))
    curves = np.choose(classes[:, None], list(shapes.values())) * random.uniform(
        0.8, 1.2, centres.shape
    )
    curves += random.normal(0, 0.04, t.shape)
    return curves.round(3), np.array(list(shapes))[classes], [f"t{at}" for at in range(128)]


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
