import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.core.spectrum.compute import Kernel, compute_spectrum
from tpc_gui.core.spectrum.suggestion import suggest


def given_matrix(matrix):
    return Features(None, matrix, np.arange(matrix.shape[0]))


def spectrum_of(matrix, count=30):
    return compute_spectrum(given_matrix(matrix), Kernel("precomputed"), count, 0)


def indicators(n):
    return np.eye(4)[np.random.default_rng(0).choice(4, n, p=[0.5, 0.3, 0.15, 0.05])]


def misfit(vectors, groups):
    vectors = vectors.astype(float)
    return abs(vectors @ np.linalg.lstsq(vectors, groups)[0] - groups).max()


def with_weaker_noise(groups):
    noise = np.random.default_rng(1).normal(size=(len(groups), 150))
    noise -= groups @ np.linalg.lstsq(groups, noise)[0]
    return groups @ groups.T + noise @ noise.T / 600


@pytest.mark.parametrize("n", [200, 900], ids=["direct", "iterative"])
@pytest.mark.parametrize(
    "similarity",
    [
        lambda g: g @ g.T,
        lambda g: (g @ g.T).astype(np.float32),
        lambda g: sparse.csr_array(g @ g.T),
        lambda g: 2 * g @ g.T - 1,
        lambda g: (g - g.mean(axis=0)) @ (g - g.mean(axis=0)).T,
        with_weaker_noise,
    ],
    ids=["Z", "float32", "sparse", "signed", "centred", "noisy"],
)
def test_the_leading_vectors_span_planted_groups_exactly(similarity, n):
    groups = indicators(n)
    spectrum = spectrum_of(similarity(groups))
    assert misfit(spectrum.vectors[:, :4], groups) < 1e-9


def test_a_kernel_matrix_keeps_its_own_eigenvalues():
    points = np.random.default_rng(0).normal(size=900)
    kernel = np.exp(-abs(points[:, None] - points))
    spectrum = spectrum_of(kernel)
    assert not spectrum.normalised
    assert spectrum.notes == ()
    np.testing.assert_allclose(spectrum.values, np.linalg.eigvalsh(kernel)[::-1][:30], rtol=1e-6)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n", [5, 900])
def test_an_identity_reports_its_components_and_repeats_itself(form, n):
    first, second = spectrum_of(form(np.eye(n))), spectrum_of(form(np.eye(n)))
    assert f"{n} separate pieces" in first.notes[0]
    np.testing.assert_array_equal(first.vectors, second.vectors)
    np.testing.assert_allclose(first.values, 1)


def fragmented_network():
    """Two linked communities of 450, then 300 linked pairs, then 40 isolated nodes."""
    rng = np.random.default_rng(0)
    side = np.arange(900) // 450
    core = np.triu(rng.random((900, 900)) < np.where(side[:, None] == side, 0.04, 0.002), 1)
    parts = [core + core.T, *[np.array([[0, 1], [1, 0]])] * 300, np.zeros((40, 40))]
    return sparse.block_diag([sparse.csr_array(part) for part in parts], "csr", float), side


def test_fragments_do_not_crowd_out_the_main_component():
    network, side = fragmented_network()
    spectrum = spectrum_of(network)
    assert spectrum.normalised
    assert "341 separate pieces" in spectrum.notes[0]
    assert "40 rows are isolated" in spectrum.notes[1]
    # The main component, the isolated nodes and the pairs take one vector each.
    assert abs(np.corrcoef(spectrum.vectors[:900, 3], side)[0, 1]) > 0.95
    assert misfit(spectrum.vectors[:, :3], np.ones(1_540)) < 1e-6
    np.testing.assert_allclose(spectrum.embed(given_matrix(network)), spectrum.vectors, atol=1e-6)
    np.testing.assert_array_equal(spectrum_of(network.toarray()).vectors, spectrum.vectors)


def test_negative_entries_are_noted():
    signed = 2 * indicators(40) @ indicators(40).T - 1
    assert "negative entries" in spectrum_of(signed).notes[0]
    assert "negative weight" in spectrum_of(sparse.csr_array(signed)).notes[-1]


@given(
    st.integers(1, 12).flatmap(
        lambda n: arrays(float, (n, n), elements=st.sampled_from([0, 0, 1, -1, 1e-8, 1e6]))
    ),
    st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_any_symmetric_matrix_gives_a_well_formed_spectrum(half, form):
    matrix = form(half + half.T)
    spectrum = spectrum_of(matrix)
    assert (np.diff(spectrum.values) <= 0).all()
    np.testing.assert_allclose(np.linalg.norm(spectrum.vectors, axis=0), 1, rtol=1e-5)
    np.testing.assert_allclose(spectrum.embed(given_matrix(matrix)), spectrum.vectors, atol=1e-5)
    assert 1 <= suggest(spectrum).groups <= suggest(spectrum).s <= len(spectrum.values)


def test_new_rows_need_a_column_for_each_fitted_row():
    with pytest.raises(InputError, match="one column for each of the 5 rows"):
        spectrum_of(np.eye(5)).embed(given_matrix(np.ones((2, 4))))
