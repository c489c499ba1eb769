"""Data and people for the tests of the estimate."""

from functools import cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from tpc_gui.analysis.accuracy.check import picks_left, start_check
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.scores import cross_table
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory


@cache
def gaussians(groups, gap, n=600):
    """A pipeline, an analysis with no true classes, and the classes. Centres are `gap` σ apart."""
    classes = np.arange(n) % groups
    points = np.random.default_rng(1).normal(size=(n, 8)) + gap / 2**0.5 * np.eye(8)[classes]
    return Pipeline(), Analysis(from_memory(points), Settings()), classes


def answered(pipeline, analysis, classes, count, form="pairs", wrong=0.0):
    if form == "picks":
        return pipeline.pick(analysis, simulated_chooser(classes, wrong, 0), count)
    return pipeline.ask(analysis, simulated_oracle(classes, wrong, 0), count)


def checked(pipeline, analysis, classes, size=40):
    analysis, chooser = start_check(analysis, size), simulated_chooser(classes, 0, 0)
    while picks_left(analysis) and (choices := pipeline.question(analysis)):
        analysis = analysis.answered(chooser(choices))
    return analysis


def true_share(classes, labels):
    table = cross_table(classes, labels, classes.max() + 1, labels.max() + 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(classes)
