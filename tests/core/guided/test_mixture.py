import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from tpc_gui.core import guided
from tpc_gui.core.guided import result
from tpc_gui.core.spectrum import compute


@pytest.fixture(autouse=True)
def few_landmarks(monkeypatch):
    monkeypatch.setattr(compute, "LANDMARKS", 2_500)


def test_gaussian_clouds_get_the_chances_of_a_tied_mixture(lab):
    points, classes = lab.blobs(6_000, 6, spread=0.6, dimensions=40)
    state = lab.ask(lab.start(points), classes, 120)
    clustering = guided.cluster(state, None)
    means = [points[clustering.labels == k].mean(axis=0) for k in range(6)]
    reference = GaussianMixture(6, covariance_type="tied", means_init=means, random_state=0)
    chances = reference.fit(points).predict_proba(points)
    assert np.abs(np.delete(clustering.factor - chances, clustering.sample, 0)).mean() < 0.002
    assert np.array_equal(clustering.predictor.predict(state.space.features)[0], clustering.labels)


@pytest.mark.parametrize("case", ["heavy tails", "one cloud", "lumped"])
def test_other_groups_are_left_to_the_kernel(lab, monkeypatch, case):
    points, classes = lab.blobs(4_000, 6, spread=0.9, dimensions=20)
    if case == "heavy tails":
        points *= np.random.default_rng(1).lognormal(0, 0.6, (len(points), 1))
    elif case == "one cloud":
        points = np.random.default_rng(1).standard_normal((4_000, 6))
        classes = points[:, 0] + points[:, 1] > 0.7
    else:
        classes = classes % 2
    state = lab.ask(lab.start(points), classes, 80)
    factor = guided.cluster(state, None).factor
    monkeypatch.setattr(result, "refined", lambda space, extension, progress: extension)
    assert np.array_equal(factor, guided.cluster(state, None).factor)
