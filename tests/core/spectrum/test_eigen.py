import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tpc_gui.core.spectrum import eigen
from tpc_gui.core.spectrum.graphs import graph_eigenpairs


@pytest.fixture
def iterative(monkeypatch):
    monkeypatch.setattr(eigen, "DIRECT_UP_TO", 100)


def from_edges(a, b, n):
    graph = sparse.csr_array((np.ones(len(a)), (a, b)), (n, n))
    return graph + graph.T


def random_graph(n, seed):
    return from_edges(
        np.tile(np.arange(n), 3), np.random.default_rng(seed).integers(n, size=3 * n), n
    )


def exact_values(graph):
    roots = np.sqrt(graph.sum(axis=1))
    return np.linalg.eigvalsh(graph.toarray() / np.outer(roots, roots))[::-1]


def solve(graph, count):
    return graph_eigenpairs(sparse.csr_array(graph), count, np.random.default_rng(0))[0]


LEAVES = np.arange(1, 401)
GRAPHS = {
    "random": random_graph(600, 0),
    "ring": from_edges(np.arange(700), np.roll(np.arange(700), 1), 700),
    "star": from_edges(0 * LEAVES, LEAVES, 401),
    "equal arms": from_edges(np.where(LEAVES > 200, LEAVES - 200, 0), LEAVES, 401),
    "bipartite": from_edges(
        np.arange(900) % 300, 300 + np.random.default_rng(0).integers(200, size=900), 500
    )
    + from_edges(np.arange(200), 300 + np.arange(200), 500),
    "complete": sparse.csr_array(1 - np.eye(200)),
    "small": random_graph(110, 1),
}


@pytest.mark.parametrize("count", [5, 100])
@pytest.mark.parametrize("name", GRAPHS)
def test_the_block_solver_agrees_with_a_dense_solve(iterative, name, count):
    graph = GRAPHS[name]
    values, vectors, converged = solve(graph, count)
    assert converged
    np.testing.assert_allclose(values, exact_values(graph)[:count], atol=1e-3)
    degrees = graph.sum(axis=1)[:, None]
    vectors = vectors / np.sqrt((degrees * vectors**2).sum(axis=0))
    np.testing.assert_allclose(vectors.T @ (degrees * vectors), np.eye(count), atol=5e-3)
    residuals = (graph @ vectors - degrees * vectors * values) / np.sqrt(degrees)
    assert np.linalg.norm(residuals, axis=0).max() < 5e-3


@pytest.mark.parametrize("bridge", [0, 1e-8])
@pytest.mark.parametrize("size", [30, 100], ids=["direct", "block"])
def test_every_copy_of_the_unit_eigenvalue_is_found(size, bridge):
    graph = sparse.block_diag([random_graph(size, seed) for seed in range(12)], "csr")
    firsts = size * np.arange(12)
    graph = graph + bridge * from_edges(firsts[:-1], firsts[1:], 12 * size)
    values = solve(graph, 30).values
    assert (values > 1 - 1e-6).sum() == 12
    assert values[12] < 0.9


def test_running_out_of_products_is_reported(monkeypatch, iterative):
    monkeypatch.setattr(eigen, "MAX_PRODUCTS", 10)
    assert not solve(GRAPHS["ring"], 5).converged


@given(
    st.integers(0, 999),
    st.integers(1, 12),
    st.sampled_from([0, 1e-6, 0.3]),
    st.sampled_from([1e-9, 1, 1e9]),
)
def test_the_krylov_solver_gets_clear_eigenvectors_to_full_precision(seed, rank, bulk, scale):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.standard_normal((170, 170)))[0]
    values = np.concatenate([np.ones(rank), [-5], bulk * rng.uniform(-1, 1, 169 - rank)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(eigen, "DIRECT_UP_TO", 160)
        found = eigen.of_kernel(scale * (axes * values) @ axes.T, 12, rng)
    assert found.converged
    np.testing.assert_allclose(found.values / scale, np.sort(values)[::-1][:12], atol=1e-3)
    leading, true = found.vectors[:, :rank], axes[:, :rank]
    np.testing.assert_allclose(leading @ leading.T, true @ true.T, atol=1e-9)
