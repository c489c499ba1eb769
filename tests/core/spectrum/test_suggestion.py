import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core.features import Features
from tpc_gui.core.spectrum.compute import Kernel, compute_spectrum
from tpc_gui.core.spectrum.suggestion import suggest


def spectrum_of(points=None, similarity=None):
    n = len(points) if similarity is None else similarity.shape[0]
    points = None if points is None else points.astype(np.float32)
    kernel = Kernel("graph" if similarity is None else "precomputed")
    return compute_spectrum(Features(points, similarity, np.arange(n)), kernel, 100, 0)


def blobs(groups, size, d):
    rng = np.random.default_rng(0)
    return rng.normal(size=(groups * size, d)) + 50 * np.repeat(np.arange(groups), size)[:, None]


@pytest.mark.parametrize("d", [2, 20])
@pytest.mark.parametrize("size", [30, 100])
def test_twelve_blobs_are_twelve_groups(size, d):
    suggestion = suggest(spectrum_of(blobs(12, size, d)))
    assert suggestion.groups == 12
    assert 12 in suggestion.gaps
    assert suggestion.s >= 12


def test_a_clean_gap_needs_one_vector_a_group():
    suggestion = suggest(spectrum_of(blobs(12, 100, 5)))
    assert suggestion.s == 12
    assert "clean gap" in suggestion.reason


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_twelve_blobs_joined_by_faint_links_are_still_twelve(form):
    points = blobs(12, 70, 5)
    similarity = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 20)
    similarity[::70, ::70] += 1e-8
    assert suggest(spectrum_of(similarity=form(similarity))).groups == 12


def test_a_matrix_of_low_rank_has_its_gap_at_the_end():
    groups = np.repeat(np.arange(4), [100, 60, 20, 10])
    suggestion = suggest(spectrum_of(similarity=1.0 * (groups[:, None] == groups)))
    assert (suggestion.s, suggestion.groups) == (4, 4)


def test_long_groups_that_lie_apart_are_counted():
    assert suggest(spectrum_of(make_moons(600, noise=0.05, random_state=0)[0])).groups == 2


def test_a_few_outliers_do_not_make_the_rest_one_group():
    rng = np.random.default_rng(0)
    touching = rng.normal(size=(750, 10)) + 4 * np.eye(10)[np.arange(750) % 5]
    suggestion = suggest(spectrum_of(np.vstack([touching, 100 + rng.normal(size=(12, 10))])))
    assert suggestion.groups == 6


def test_without_a_clean_gap_the_suggested_s_still_fits_the_groups():
    points, classes = load_digits(return_X_y=True)
    spectrum = spectrum_of(points)
    suggestion = suggest(spectrum)
    assert suggestion.s > suggestion.groups
    vectors = spectrum.vectors[:, : suggestion.s]
    sample = np.random.default_rng(0).choice(len(points), 200, replace=False)
    scores = vectors @ np.linalg.lstsq(vectors[sample], np.eye(10)[classes[sample]])[0]
    assert adjusted_rand_score(classes, scores.argmax(axis=1)) > 0.9


def test_more_groups_than_eigenvalues():
    suggestion = suggest(spectrum_of(blobs(110, 12, 2)))
    assert (suggestion.s, suggestion.gaps) == (100, ())
    assert "or more" in suggestion.reason


def test_a_gap_above_a_flat_bed_of_noise_is_clean():
    groups = np.repeat(np.arange(4), [150, 90, 60, 30])
    noise = np.random.default_rng(0).normal(scale=0.22, size=(330, 330))
    suggestion = suggest(spectrum_of(similarity=(groups[:, None] == groups) + noise + noise.T))
    assert (suggestion.s, suggestion.groups) == (4, 4)


def test_a_small_table_gets_a_small_s():
    points = np.random.default_rng(0).normal(size=(40, 3))
    suggestion = suggest(spectrum_of(points))
    assert suggestion.s <= max(8, suggestion.groups)
