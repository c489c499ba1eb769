import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tpc_gui import PairwiseClustering

POINTS, CLASSES = make_blobs(120, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
X, X_NEW = POINTS[:90], POINTS[90:]


def oracle(i, j):
    return CLASSES[i] == CLASSES[j]


def frame(points):
    side = np.where(points[:, 0] > 4, "east", "west")
    return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "side": side})


@parametrize_with_checks([PairwiseClustering()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", ["guided", "paper"])
@pytest.mark.parametrize(
    ("form", "kernel"),
    [
        (np.asarray, "auto"),
        (np.ndarray.tolist, "gaussian"),
        (sparse.csr_matrix, "auto"),
        (frame, "auto"),
        (lambda points: rbf_kernel(points, X, gamma=0.1), "precomputed"),
    ],
    ids=["array", "lists", "sparse", "frame", "precomputed"],
)
def test_each_form_of_x_is_clustered_pickled_and_extended(method, form, kernel):
    model = PairwiseClustering(method, budget=30, kernel=kernel).fit(form(X), oracle=oracle)
    model = pickle.loads(pickle.dumps(model))
    labels = np.concatenate([model.labels_, model.predict(form(X_NEW))])
    assert adjusted_rand_score(CLASSES, labels) == 1
    assert model.predict(form(X_NEW[:1])).tolist() == [labels[90]]
    assert model.confidence_.shape == (90,) and 0.5 < model.confidence_.mean() <= 1


def test_answers_give_what_the_oracle_gave_and_y_is_ignored():
    answers = []
    asked = PairwiseClustering(budget=12)
    asked.fit(X, oracle=lambda i, j: answers.append((i, j, oracle(i, j))) or oracle(i, j))
    assert len(answers) == 12 and {type(i) for i, _, _ in answers} == {int}
    for given in (answers, np.array(answers), pd.DataFrame(answers), iter(answers)):
        told = clone(asked).fit(X, np.arange(90), answers=given)
        np.testing.assert_array_equal(told.confidence_, asked.confidence_)


def test_a_pair_fraction_asks_all_of_the_design():
    asked = []
    model = PairwiseClustering("paper", m=30, pair_fraction=0.4)
    model.fit(X, oracle=lambda i, j: asked.append((i, j)) or oracle(i, j))
    assert len(set(asked)) == 0.4 * 30 * 29 / 2


def test_z_gives_any_block():
    model = PairwiseClustering(budget=20).fit(X, oracle=oracle)
    whole = model.z(slice(None), slice(None))
    np.testing.assert_array_equal(whole > 0.5, CLASSES[:90, None] == CLASSES[:90])
    np.testing.assert_allclose(model.z([5, 1], range(3)), whole[[5, 1], :3], atol=1e-6)
    assert model.z(4, 7) == pytest.approx(whole[4, 7], abs=1e-6)


def test_in_a_pipeline():
    steps = make_pipeline(StandardScaler(), PairwiseClustering(budget=20))
    labels = steps.fit_predict(X, pairwiseclustering__oracle=oracle)
    assert adjusted_rand_score(CLASSES, [*labels, *steps.predict(X_NEW)]) == 1


def test_an_oracle_that_is_never_sure_gives_provisional_clusters():
    labels = PairwiseClustering(budget=5).fit_predict(X, oracle=lambda i, j: None)
    assert sorted(set(labels)) == list(range(labels.max() + 1))


def test_columns_are_found_by_name_and_missing_ones_are_named():
    model = PairwiseClustering(budget=20).fit(frame(X), oracle=oracle)
    new = frame(X_NEW)
    shuffled = new[["side", "y", "x"]].assign(extra=1)
    np.testing.assert_array_equal(model.predict(shuffled), model.predict(new))
    assert model.predict(new[:0]).shape == (0,)
    with pytest.raises(ValueError, match=r"“y”.*“height”"):
        model.predict(new.rename(columns={"y": "height"}))


@pytest.mark.parametrize(
    "parameters",
    [
        {"method": "best"},
        {"kernel": "rbf"},
        {"budget": -1},
        {"budget": 2.5},
        {"budget": None},
        {"m": 1},
        {"pair_fraction": 0},
        {"pair_fraction": float("nan")},
        {"pair_fraction": "all"},
        {"s": True},
        {"random_state": -1},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(ValueError, match=f"^{next(iter(parameters))} must"):
        PairwiseClustering(**parameters).fit(X)


@pytest.mark.parametrize(
    "arguments",
    [
        {"answers": [(0, 90, True)]},
        {"answers": [(-1, 2, True)]},
        {"answers": [(3, 3, True)]},
        {"answers": [(0, 1, "different")]},
        {"answers": [(0, 1)]},
        {"answers": 7},
        {"oracle": CLASSES},
        {"oracle": lambda i, j: "no"},
    ],
)
def test_bad_answers_are_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        PairwiseClustering().fit(X, **arguments)


def test_z_needs_a_fit():
    with pytest.raises(NotFittedError):
        PairwiseClustering().z([0], [1])


def test_it_imports_no_qt():
    script = (
        "import sys; from tpc_gui import PairwiseClustering as P; P().fit([[0], [1], [5], [6]]);"
        "sys.exit(any(name.startswith(('PySide', 'pyqtgraph')) for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
