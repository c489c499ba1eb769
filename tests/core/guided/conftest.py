import numpy as np
import pytest

from tpc_gui.analysis.oracle import simulated_chooser
from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.features import Features
from tpc_gui.core.spectrum.compute import Kernel, compute_spectrum, default_kernel


class Lab:
    """Makes data, starts the method on it and answers its questions."""

    @staticmethod
    def blobs(n, groups, spread=6.0, dimensions=5, seed=0):
        rng = np.random.default_rng(seed)
        classes = rng.permutation(n) % groups
        centres = spread * rng.standard_normal((groups, dimensions))
        return centres[classes] + rng.standard_normal((n, dimensions)), classes

    @staticmethod
    def features(points=None, similarity=None):
        if points is None:
            return Features(None, similarity, np.arange(similarity.shape[0]))
        points = np.asarray(points, np.float32)
        _, firsts, copies = np.unique(points, axis=0, return_index=True, return_inverse=True)
        twins = firsts[copies] if similarity is None else np.arange(len(points))
        return Features(points, similarity, twins, tuple(f"x{j}" for j in range(points.shape[1])))

    def start(self, points=None, similarity=None, kernel=None, s=None):
        features = self.features(points, similarity)
        spectrum = compute_spectrum(features, Kernel(kernel or default_kernel(features)), 40, 0)
        return guided.start(features, spectrum, learn_kernel=kernel is None, s=s, seed=0)

    @staticmethod
    def ask(state, classes, budget, wrong=0.0):
        rng = np.random.default_rng(1)
        for _ in range(budget):
            if (pair := guided.next_question(state)) is None:
                break
            same = (classes[pair[0]] == classes[pair[1]]) != (rng.random() < wrong)
            state = guided.fold(state, [Answer(*pair, bool(same))])
        return state

    @staticmethod
    def pick(state, classes, budget, wrong=0.0, shown=None):
        """`shown` is a list that takes each question."""
        chooser = simulated_chooser(classes, wrong, 1)
        for _ in range(budget):
            if (choices := guided.next_choices(state)) is None:
                break
            if shown is not None:
                shown.append(choices)
            state = guided.fold(state, [chooser(choices)])
        return state

    @staticmethod
    def random_answers(classes, count, wrong=0.0, among=None):
        rng = np.random.default_rng(2)
        pairs = [rng.choice(among or len(classes), 2, replace=False).tolist() for _ in range(count)]
        return [
            Answer(a, b, bool((classes[a] == classes[b]) != (rng.random() < wrong)))
            for a, b in pairs
        ]


@pytest.fixture(scope="session")
def lab():
    return Lab()


@pytest.fixture(scope="session")
def overlapping(lab):
    """The start on four groups that the features only partly tell apart, and the classes."""
    points, classes = lab.blobs(120, 4, spread=1.2)
    return lab.start(points), classes
