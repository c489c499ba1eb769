import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from tpc_gui.analysis.presentation import tsne


def nearest(points, count):
    distances, found = KDTree(points).query(points, count + 1)
    return found[:, 1:], distances[:, 1:] ** 2


def test_the_forces_are_the_papers_gradient():
    random = np.random.default_rng(0)
    affinities = tsne._affinities(*nearest(random.normal(size=(130, 5)), 30))
    layout = random.normal(0, 10, (130, 2)).astype(np.float32)
    kernel = 1 / (1 + cdist(layout, layout, "sqeuclidean")) - np.eye(130)
    pulls = (affinities.toarray() - kernel / kernel.sum()) * kernel
    expected = np.einsum("ij,ijd->id", pulls, layout[:, None] - layout)
    found = tsne._attraction(affinities, layout) - tsne._repulsion(layout)
    assert found == pytest.approx(expected, abs=1e-3 * np.abs(expected).max())


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_perplexity_is_a_third_of_the_neighbours_at_any_scale(scale):
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)  # On a ring, P is symmetric already.
    ring = scale * np.column_stack([np.cos(angles), np.sin(angles)])
    shares = 100 * tsne._affinities(*nearest(ring, 30))[[0]].data
    assert shares.sum() == pytest.approx(1, abs=1e-4)
    assert np.exp(-shares @ np.log(shares)) == pytest.approx(10, abs=0.05)


def test_digits_keep_their_neighbours():
    points = load_digits().data[:300]
    start = np.random.default_rng(0).normal(size=(300, 2))
    layout = tsne.tsne(*nearest(points, 75), start, lambda done: None)
    assert trustworthiness(points, layout) > 0.985
