"""Redoes the pictures of the samples on the start page: python -m docs.sample_pictures"""

from itertools import islice

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from tpc_gui.bundled import RESOURCES
from tpc_gui.data import samples
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.palette import colours

COLOURS = np.array([to_rgb(code) for code in islice(colours(), 5)])


def inked(strength, colour):
    """Transparent where it is weak, to suit both light and dark."""
    return np.dstack([np.broadcast_to(colour, (*strength.shape, 3)), strength])


def penguins(axes):
    data = load(Source(sample="penguins"))
    x, y = (data.column(name).values for name in ("flipper_length_mm", "bill_length_mm"))
    axes.scatter(x, y, 5, COLOURS[data.classes], linewidths=0)


def digits(axes):
    pictures = samples.digits()[0].reshape(-1, 8, 8) / 16
    shown = [inked(pictures[row], COLOURS[at]) for at, row in enumerate((0, 12, 3, 14))]
    axes.imshow(np.hstack(shown), interpolation="bilinear")


def signals(axes):
    curves, classes, _ = samples.signals()
    for at, name in enumerate(("peak", "ripple", "step")):
        axes.plot(np.arange(128) + 140 * at, curves[classes == name][0], c=COLOURS[at], lw=0.9)


def moons(axes):
    points, classes, _ = samples.moons()
    axes.scatter(*points.T, 4, COLOURS[classes - 1], linewidths=0)


def planted(axes):
    similarity, classes = samples.planted(0.3)
    rows = np.argsort(classes)[::16]
    picture = inked(similarity[np.ix_(rows, rows)], COLOURS[classes[rows, None] - 1])
    axes.imshow(picture, aspect="auto", interpolation="nearest")


if __name__ == "__main__":
    for key in samples.SAMPLES:
        figure = Figure((1.44, 0.56), dpi=200)
        globals()[key](axes := figure.add_axes((0, 0, 1, 1)))
        axes.set_axis_off()
        figure.savefig(
            RESOURCES / "samples" / f"{key}.png", transparent=True, metadata={"Software": None}
        )
