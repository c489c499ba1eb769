"""How many picks it takes, beside margin sampling: the mean ARI on a folder of data sets.

python -m benchmarks.picks FOLDER

FOLDER is as for `benchmarks.answers`. Margin sampling has the easier task: it is told each row's
class outright, and fits a logistic regression to the same prepared columns.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score

from benchmarks.suite import Score, run_suite, shuffled
from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.settings import Settings

BUDGETS = (25, 50, 100)
RANDOM_ROWS = 10
"""Margin sampling starts with so many, since it cannot tell what it has not seen."""


# A few rows of many classes look to scikit-learn like a regression.
warnings.filterwarnings("ignore", "The number of unique classes")


def margin_sampling(
    points: np.ndarray, classes: np.ndarray, wrong: float, seed: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Every row's label at each budget."""
    random, count = np.random.default_rng(seed), classes.max() + 1
    mistakes = (random.random(len(classes)) < wrong) * random.integers(1, count, len(classes))
    told, order = (classes + mistakes) % count, random.permutation(len(classes)).tolist()
    asked = order[:RANDOM_ROWS]
    while len(set(told[asked])) < 2:
        asked = order[: len(asked) + 1]
    while len(asked) <= BUDGETS[-1]:
        model = LogisticRegression(max_iter=1000).fit(points[asked], told[asked])
        chances = model.predict_proba(points)
        if len(asked) in BUDGETS:
            labels = model.classes_[chances.argmax(axis=1)]
            labels[asked] = told[asked]
            yield len(asked), labels
        margins = np.diff(np.sort(chances, axis=1)[:, -2:])[:, 0]
        margins[asked] = np.inf
        asked.append(int(margins.argmin()))


def measure(path: Path, seed: int) -> Iterator[Score]:
    dataset, pipeline = shuffled(path, seed), Pipeline()
    classes, start = dataset.classes, Analysis(dataset, Settings(seed=seed))
    for wrong, case in ((0.0, ""), (0.1, ", one in ten wrong")):
        analysis, chooser = start, simulated_chooser(classes, wrong, seed)
        for budget in BUDGETS:
            analysis = pipeline.pick(analysis, chooser, budget - len(analysis.replies))
            labels = pipeline.clustering(analysis).labels
            yield f"Picks{case}", budget, adjusted_rand_score(classes, labels)
        points = pipeline.features(start).points
        for budget, labels in margin_sampling(points, classes, wrong, seed):
            yield f"Margin sampling{case}", budget, adjusted_rand_score(classes, labels)


if __name__ == "__main__":
    run_suite(__doc__, measure)
