"""Kinds of plant that lie far apart. The earlier rows lack the last ones."""

import numpy as np

from tests.storage.helpers import opened, write_csv
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline

WIDTH = 12
HEADER = ["id", *(f"x{at}" for at in range(WIDTH)), "class"]


def write_week(path, kinds):
    """The ids start with the file's name, which also seeds the noise."""
    noise = np.random.default_rng(list(path.stem.encode())).normal(size=(len(kinds), WIDTH))
    points = (12 * np.eye(WIDTH)[kinds] + noise).round(3)
    rows = ([f"{path.stem}{at}", *x, f"kind {kinds[at]}"] for at, x in enumerate(points))
    return write_csv(path, [HEADER, *rows])


def first_week(folder, kinds=3, each=30, picks=20, **settings):
    pipeline, classes = Pipeline(), np.arange(kinds * each) % kinds
    analysis = opened(write_week(folder / "first.csv", classes)).with_settings(**settings)
    return pipeline, pipeline.pick(analysis, simulated_chooser(classes, 0, 0), picks)
