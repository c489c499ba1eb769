"""Floors a little under the method's mean ARI on small public sets, so that it cannot slip."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from tpc_gui.core import guided

FLOORS = {
    "picks": 0.94,
    "wrong picks": 0.77,
    "pairs": 0.91,
    "wrong pairs": 0.84,
    "random pairs": 0.84,
}


@pytest.fixture(scope="module")
def starts(lab):
    sets = [
        datasets.load_digits,
        datasets.load_breast_cancer,
        datasets.load_wine,
        datasets.load_iris,
    ]
    starts = []
    for load in sets:
        points, classes = load(return_X_y=True)
        points = points if load is datasets.load_digits else scale(points)
        for seed in range(2):
            order = np.random.default_rng(seed).permutation(len(classes))[:600]
            starts.append((lab.start(points[order]), classes[order]))
    return starts


@pytest.mark.parametrize("way", FLOORS)
def test_the_mean_ari_stays_above_its_floor(lab, starts, way):
    wrong, scores = 0.1 * way.startswith("wrong"), []
    for start, classes in starts:
        if way == "random pairs":
            state = guided.fold(start, lab.random_answers(classes, 100))
        elif way.endswith("picks"):
            state = lab.pick(start, classes, 30, wrong)
        else:
            state = lab.ask(start, classes, 40, wrong)
        scores.append(adjusted_rand_score(classes, guided.cluster(state, None).labels))
    assert np.mean(scores) > FLOORS[way]
