import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import euclidean_distances

from tpc_gui.core.guided.kernel import Basis, Blend, Inputs, Term
from tpc_gui.core.guided.ridge import Ridge
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.guided.views import explained, plain_view


def problem(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(12, 7)), rng.uniform(0.05, 1, 12), rng.normal(size=(20, 7))


@given(st.integers(0, 1000), st.sets(st.integers(1, 11)))
def test_updates_equal_the_direct_formula(seed, cuts):
    sample, noise, pool = problem(seed)
    ridge = Ridge.fit(sample[:0], noise[:0], pool, np.full(20, 0.1))
    for part in np.split(np.arange(12), sorted(cuts)):
        ridge = ridge.extended(sample[part], noise[part])

    c = np.linalg.inv(np.eye(7) + sample.T @ np.diag(1 / noise) @ sample)
    g = pool.T @ pool / 20
    np.testing.assert_allclose(ridge.covariance, c, atol=1e-9)
    np.testing.assert_allclose(ridge.leverage, np.diag(sample @ c @ sample.T) / noise, atol=1e-9)
    worth = [row @ c @ g @ c @ row / (row @ c @ row + 0.1) for row in pool]
    np.testing.assert_allclose(ridge.variance_reduction, worth, atol=1e-9)


def test_left_out_scores_equal_refitting():
    sample, noise, pool = problem(0)
    targets = np.eye(3)[np.arange(12) % 3]
    scores = Ridge.fit(sample, noise, pool, np.ones(20)).left_out(targets)
    for member in range(12):
        rest = np.arange(12) != member
        gram = sample[rest] @ sample[rest].T + np.diag(noise[rest])
        expected = sample[member] @ sample[rest].T @ np.linalg.solve(gram, targets[rest])
        np.testing.assert_allclose(scores[member], expected, atol=1e-9)


def test_features_at_the_inducing_points_give_the_centred_sum_of_kernels():
    rng = np.random.default_rng(0)
    rows = Inputs(*rng.normal(size=(2, 30, 4)).astype(np.float32))
    view, gains = plain_view(rows.points), np.float32([0.5, 0.4, 0.3, 0])
    terms = (Term(view, "gaussian", 0.5), Term(view, "laplace", 0.3), Term(view, "linear", 0.2))
    basis = Basis.of(Blend(gains, terms, 0.1, {}), rows.points, rows)
    phi, _ = basis(rows)

    seen, scaled = view(rows.points), rows.vectors * gains
    distances = euclidean_distances(seen)
    kernel = 0.5 * np.exp(-(distances**2)) + 0.3 * np.exp(-distances) + 0.2 * seen @ seen.T
    centring = np.eye(30) - 1 / 30
    expected = centring @ (kernel + scaled @ scaled.T) @ centring + TUNING.intercept**2
    np.testing.assert_allclose(phi @ phi.T, expected, atol=0.02)

    coefficients = rng.normal(size=(phi.shape[1], 2)).astype(np.float32)
    scorer = basis.scorer(coefficients)
    scores = rows.vectors @ scorer.on_vectors + scorer.from_points(rows.points)
    np.testing.assert_allclose(scores, phi @ coefficients, atol=1e-3)


def test_the_levels_of_a_category_do_not_explain_each_other():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 2000))
    columns = np.column_stack([a, a + b, np.eye(3)[rng.integers(3, size=2000)]])
    shares = explained(columns - columns.mean(axis=0), ("a", "b", "c", "c", "c"))
    np.testing.assert_allclose(shares, [0.5, 0.5, 0, 0, 0], atol=0.04)
