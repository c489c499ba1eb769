import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided


def outcome(lab, state, classes, budget):
    result = guided.cluster(lab.ask(state, classes, budget), None)
    return adjusted_rand_score(classes, result.labels), result


@pytest.mark.parametrize("column", [0, 1])
def test_the_answers_choose_between_two_groupings(lab, column):
    rng = np.random.default_rng(0)
    groupings, points = rng.integers(2, size=(400, 2)), rng.normal(size=(400, 22))
    points[:, :2] = (points[:, :2] + 6 * groupings - 3) / 3.2
    score, result = outcome(lab, lab.start(points), groupings[:, column], 60)
    assert score > 0.95
    assert result.column_weights[f"x{column}"] == 1
    assert result.column_weights[f"x{1 - column}"] < 0.2
    assert f"x{column}" in result.kernel


def test_curved_groups_are_followed(lab):
    points, classes = make_moons(500, noise=0.06, random_state=0)
    assert outcome(lab, lab.start(points), classes, 15)[0] > 0.98


def test_a_given_kernel_and_s_are_respected(lab):
    points, classes = lab.blobs(300, 6, spread=2)
    few, result = outcome(lab, lab.start(points, kernel="gaussian", s=2), classes, 45)
    many, _ = outcome(lab, lab.start(points, kernel="gaussian", s=15), classes, 45)
    assert many > few + 0.15
    assert (result.s, result.kernel) == (2, "the Gaussian kernel alone, with s = 2")


def test_links_and_columns_together_beat_either(lab):
    rng = np.random.default_rng(0)
    points, classes = lab.blobs(500, 3, spread=0.45, dimensions=10)
    chance = np.where(classes[:, None] == classes, 0.018, 0.003)
    links = sparse.csr_array(np.triu(rng.random((500, 500)) < chance, 1).astype(float))
    links = links + links.T
    both, result = outcome(lab, lab.start(points, links), classes, 60)
    assert both > outcome(lab, lab.start(points), classes, 60)[0] + 0.05
    assert both > outcome(lab, lab.start(None, links), classes, 60)[0] + 0.05
    labels, _ = result.predictor.predict(lab.features(points, links))
    np.testing.assert_array_equal(labels, result.labels)
