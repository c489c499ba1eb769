import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from tpc_gui.core import guided
from tpc_gui.core.guided.kernel import inverse_root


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
    assert (result.s, result.kernel) == (2, "the Gaussian kernel alone")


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


@pytest.mark.parametrize("code", [999, 999_999, 99_999_999])
@pytest.mark.parametrize("seed", range(3))
def test_codes_far_beyond_the_other_values_crash_nothing(lab, code, seed):
    points, classes = lab.blobs(60, 3, dimensions=4, seed=seed)
    points[np.random.default_rng(seed).random(points.shape) < 0.07] = code
    result = guided.cluster(lab.ask(lab.start(scale(points)), classes, 30), None)
    assert np.isfinite(result.factor).all()
    assert not result.overruled


def test_a_gram_matrix_spoilt_by_rounding_still_has_a_root():
    gram = np.array([[1, 1.1], [1.1, 1]], np.float32)
    for ridge, values in ((0.2, [0.1, 2.3]), (0.01, [0.09, 2.11])):
        root = inverse_root(gram, np.full(2, ridge, np.float32))
        np.testing.assert_allclose(np.linalg.eigvalsh(np.linalg.inv(root @ root.T)), values, 1e-3)
