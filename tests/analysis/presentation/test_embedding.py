import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.decomposition import PCA

from tests.analysis.clusterings import blobs
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation import embedding
from tpc_gui.analysis.presentation.embedding import fine_map, quick_map
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.progress import Cancelled
from tpc_gui.data.load import from_memory


def prepared(data, **options):
    pipeline, analysis = Pipeline(), Analysis(from_memory(data, **options))
    return pipeline.features(analysis), pipeline.spectrum(analysis)


def purity(flat, classes):
    return np.mean(classes[KDTree(flat).query(flat, 6)[1][:, 1:]] == classes[:, None])


def test_the_quick_map_is_the_principal_components():
    features, spectrum = prepared(blobs(3, 30)[0])
    expected = PCA(2).fit_transform(features.points)
    assert np.abs(quick_map(features, spectrum)) == pytest.approx(np.abs(expected), abs=1e-3)


def test_two_dimensions_are_their_own_map():
    features, spectrum = prepared(blobs(2, 20, dimensions=2)[0])
    assert np.array_equal(fine_map(features, spectrum, 0), features.points)


def test_rows_beyond_the_landmarks_join_their_group_without_piling_up(monkeypatch):
    monkeypatch.setattr(embedding, "LANDMARKS", 150)
    monkeypatch.setattr(embedding, "PATCHES", 30)
    points, classes = blobs(5, 120)
    points[-50:] = points[:50]
    features, spectrum = prepared(points)
    flat = fine_map(features, spectrum, 0)
    assert purity(flat, classes) > 0.99 and len(np.unique(flat, axis=0)) == 600
    assert np.array_equal(flat, fine_map(features, spectrum, 0))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_similarity_alone_is_mapped(form):
    classes = np.arange(120) % 3
    chance = np.where(classes[:, None] == classes, 0.5, 0.02)
    links = np.triu(np.random.default_rng(0).random((120, 120)) < chance, 1)
    features, spectrum = prepared(form(1.0 * (links | links.T)), precomputed=True)
    assert purity(quick_map(features, spectrum), classes) > 0.9
    assert purity(fine_map(features, spectrum, 0), classes) > 0.95


@pytest.mark.parametrize(
    ("data", "precomputed"),
    [
        (np.eye(2, 4), False),
        (np.eye(3, 4), False),
        (np.random.default_rng(0).random((10, 4)), False),
        (np.ones((30, 4)), False),
        (np.linspace(0, 1, 30)[:, None], False),
        (np.eye(2), True),
        (np.eye(40), True),
        (np.ones((20, 20)), True),
    ],
)
def test_tiny_or_degenerate_data_gets_a_finite_map(data, precomputed):
    features, spectrum = prepared(data, precomputed=precomputed)
    for flat in (quick_map(features, spectrum), fine_map(features, spectrum, 0)):
        assert flat.shape == (len(data), 2) and flat.dtype == np.float32 and np.isfinite(flat).all()


def test_the_fine_map_can_be_cancelled_midway():
    def cancel(step, done):
        if 0.1 < done < 0.8:
            raise Cancelled

    with pytest.raises(Cancelled):
        fine_map(*prepared(blobs(3, 20)[0]), 0, cancel)
