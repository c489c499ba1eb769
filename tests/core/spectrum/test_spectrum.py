import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import KernelPCA

from tpc_gui.core import parallel
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.progress import Cancelled
from tpc_gui.core.spectrum import compute as module
from tpc_gui.core.spectrum import eigen
from tpc_gui.core.spectrum.compute import Kernel, compute_spectrum, default_kernel
from tpc_gui.core.spectrum.kernels import Averaging
from tpc_gui.core.spectrum.suggestion import suggest

POINT_KERNELS = ("graph", "gaussian", "cosine", "linear")


def table(points):
    points = np.asarray(points, np.float32)
    _, first, copies = np.unique(points, axis=0, return_index=True, return_inverse=True)
    return Features(points, None, first[copies])


def blobs(n, groups, d=8):
    rng = np.random.default_rng(0)
    classes = rng.integers(groups, size=n)
    return rng.normal(size=(n, d)) + 20 * rng.normal(size=(groups, d))[classes], classes


def spectrum_of(features, name="graph", count=30, **options):
    return compute_spectrum(features, Kernel(name), count, 0, **options)


def cancel_after(calls):
    remaining = iter(range(calls))

    def progress(step, done):
        assert 0 <= done <= 1
        if next(remaining, None) is None:
            raise Cancelled

    return progress


@pytest.fixture
def few_landmarks(monkeypatch):
    monkeypatch.setattr(module, "LANDMARKS", 400)
    monkeypatch.setattr(module, "PLACED_AT_ONCE", 300)


def test_the_graph_is_the_one_described():
    features = table(np.random.default_rng(0).normal(size=(150, 3)))
    squares = cdist(features.points, features.points, "sqeuclidean")
    tenth = np.sort(squares)[:, [10]]
    weights = np.exp(-4 * squares / tenth) * (squares <= tenth) * (squares > 0)
    weights = (weights + weights.T) / 2
    roots = np.sqrt(weights.sum(axis=1))
    values, vectors = np.linalg.eigh(weights / np.outer(roots, roots))
    vectors = vectors[:, ::-1][:, :30] / roots[:, None]
    spectrum = spectrum_of(features)
    np.testing.assert_allclose(spectrum.values, values[::-1][:30], atol=1e-6)
    np.testing.assert_allclose(
        abs(spectrum.vectors), abs(vectors / np.linalg.norm(vectors, axis=0)), atol=1e-4
    )


@pytest.mark.parametrize("n, tolerance", [(200, 1e-4), (900, 1e-2)], ids=["exact", "sampled"])
@pytest.mark.parametrize(
    "name, reference", [("gaussian", "rbf"), ("cosine", "cosine"), ("linear", "linear")]
)
def test_dense_kernels_give_the_constant_and_then_kernel_pca(name, reference, n, tolerance):
    features = table(np.random.default_rng(0).normal(size=(n, 5)) * [5, 4, 3, 2, 1])
    points = features.points.astype(float)
    gamma = 1 / (4 * np.median(pdist(points, "sqeuclidean")))
    expected = KernelPCA(4, kernel=reference, gamma=gamma, eigen_solver="dense").fit(points)
    spectrum = compute_spectrum(features, Kernel(name, width=2), 5, 0)
    np.testing.assert_allclose(spectrum.vectors[:, 0], n**-0.5)
    np.testing.assert_allclose(spectrum.values[1:], expected.eigenvalues_, rtol=5 * tolerance)
    np.testing.assert_allclose(
        abs(spectrum.vectors[:, 1:]), abs(expected.eigenvectors_), atol=tolerance
    )


@given(
    arrays(
        np.float32,
        st.tuples(st.integers(1, 30), st.integers(1, 4)),
        elements=st.sampled_from([-3, -0.0, 0, 0.5, 1, 200]),
    ),
    st.sampled_from(POINT_KERNELS),
)
def test_any_table_gives_a_well_formed_spectrum(points, name):
    features = table(points)
    spectrum = spectrum_of(features, name)
    assert (np.diff(spectrum.values) <= 0).all()
    np.testing.assert_allclose(np.linalg.norm(spectrum.vectors, axis=0), 1)
    np.testing.assert_array_equal(spectrum.vectors, spectrum.vectors[features.twins])
    np.testing.assert_allclose(spectrum.embed(features), spectrum.vectors, atol=1e-2)
    assert 1 <= suggest(spectrum).groups <= suggest(spectrum).s <= len(spectrum.values)


@pytest.mark.parametrize("name", POINT_KERNELS)
@pytest.mark.parametrize("n", [1, 50, 900])
def test_all_rows_identical(name, n):
    spectrum = spectrum_of(table(np.full((n, 3), 0.3)), name)
    np.testing.assert_allclose(spectrum.vectors, np.full((n, 1), n**-0.5))


def test_identical_rows_do_not_use_up_each_others_neighbours():
    points = np.random.default_rng(0).normal(size=(60, 2))
    once, often = spectrum_of(table(points)), spectrum_of(table(np.repeat(points, 25, axis=0)))
    np.testing.assert_allclose(often.values, once.values)
    np.testing.assert_allclose(often.vectors[::25] * 5, once.vectors, atol=1e-12)


@pytest.mark.parametrize("name", POINT_KERNELS)
def test_every_way_of_placing_rows_agrees(few_landmarks, name):
    points = blobs(1_000, 3)[0]
    features = table(np.vstack([points, points[:77]]))
    spectrum = spectrum_of(features, name, 8)
    assert len(spectrum.landmarks) == 400
    assert "400 landmark rows" in spectrum.notes[-1]
    placed = spectrum.at(features, np.arange(features.n))
    np.testing.assert_allclose(placed[spectrum.landmarks], spectrum.vectors, atol=1e-4)
    np.testing.assert_allclose(spectrum.embed(features), placed, atol=1e-4)
    coefficients = np.random.default_rng(0).normal(size=(6, 2))
    product = spectrum.times(features, coefficients)
    np.testing.assert_allclose(product, placed[:, :6] @ coefficients, atol=1e-3)
    np.testing.assert_array_equal(product[1_000:], product[:77])
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(spectrum)).times(features, coefficients), product
    )
    assert spectrum.at(features, np.arange(0)).shape == (0, 8)


def test_rows_are_placed_once_even_across_a_cancel(few_landmarks, monkeypatch):
    features = table(blobs(1_000, 3)[0])
    spectrum = spectrum_of(features)
    placed, loadings = [], Averaging.loadings

    def counted(self, rows, progress):
        result = loadings(self, rows, progress)
        placed.append(len(rows))
        return result

    monkeypatch.setattr(Averaging, "loadings", counted)
    with pytest.raises(Cancelled):
        spectrum.times(features, np.eye(3), cancel_after(5))
    assert 0 < sum(placed) < 1_000
    spectrum.times(features, np.eye(3))
    spectrum.times(features, np.eye(2))
    assert sum(placed) == 1_000


def test_a_dense_kernel_on_40_000_rows_builds_nothing_n_by_n():
    features = table(blobs(40_000, 3)[0])
    tracemalloc.start()
    try:
        spectrum = spectrum_of(features, "gaussian")
        assert spectrum.times(features, np.eye(3)).shape == (40_000, 3)
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_a_rare_group_that_lies_apart_survives_the_landmarks():
    points = np.random.default_rng(0).normal(size=(30_000, 8))
    rare = np.arange(30_000) % 500 == 0
    points[rare] += 10
    features = table(points)
    second = spectrum_of(features, count=5).times(features, np.array([[0.0], [1.0]]))
    np.testing.assert_array_equal(second[:, 0] > 0.01, rare)


def test_the_result_depends_on_the_seed_alone(monkeypatch):
    features = table(np.random.default_rng(0).normal(size=(4_500, 5)))
    results = []
    for workers in (1, 3):
        monkeypatch.setattr(parallel, "WORKERS", workers)
        results.append(spectrum_of(features).vectors)
    np.testing.assert_array_equal(*results)
    assert (results[0].max(axis=0) >= -results[0].min(axis=0)).all()


def test_a_long_thin_chain_ends_can_be_cancelled_and_admits_failure(monkeypatch):
    chain = table(np.arange(3_000)[:, None])
    spectrum = spectrum_of(chain)
    assert spectrum.notes == ()
    wave = np.cos(np.pi * (np.arange(3_000) + 0.5) / 3_000)
    assert abs(np.corrcoef(spectrum.vectors[:, 1], wave)[0, 1]) > 0.999
    with pytest.raises(Cancelled):
        spectrum_of(chain, progress=cancel_after(25))
    monkeypatch.setattr(eigen, "MAX_PRODUCTS", 20)
    assert "did not converge" in spectrum_of(chain).notes[0]


@pytest.mark.parametrize(
    "kernel, count, message",
    [
        (Kernel("precomputed"), 5, "needs a similarity"),
        (Kernel("rbf"), 5, "Choose from graph, gaussian"),
        (Kernel("graph", neighbours=0), 5, "neighbours is 0"),
        (Kernel("graph", neighbours=10**6), 5, "from 1 to 200"),
        (Kernel("gaussian", width=0), 5, "width is 0"),
        (Kernel("gaussian", width=np.nan), 5, "width is nan"),
        (Kernel("graph"), 0, "from 1 to 500"),
        (Kernel("graph"), 501, "from 1 to 500"),
    ],
)
def test_bad_settings_are_refused(kernel, count, message):
    with pytest.raises(InputError, match=message):
        compute_spectrum(table(np.arange(600)[:, None]), kernel, count, 0)


def test_kernels_follow_what_the_data_has():
    rows, similarity = table(np.eye(3)), Features(None, np.eye(3), np.arange(3))
    assert (default_kernel(rows), default_kernel(similarity)) == ("graph", "precomputed")
    with pytest.raises(InputError, match="needs feature columns"):
        spectrum_of(similarity)
