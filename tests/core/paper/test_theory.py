"""The extension and the theorems, against their formulas written out densely."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tpc_gui.core.paper import extension, theory
from tpc_gui.core.scores import z_error

SEEDS = st.integers(0, 10_000)


def problem(seed, noise, n=90, r=3, s=7):
    """Classes, their indicators, and s skewed vectors whose span nearly holds the indicators."""
    rng = np.random.default_rng(seed)
    classes = rng.permutation(n) % r
    g = np.eye(r)[classes]
    vectors = np.hstack([g + noise * rng.normal(size=(n, r)), rng.normal(size=(n, s - r))])
    return classes, g, vectors * rng.uniform(0.5, 2, s)


def extended(vectors, g, m):
    return vectors @ extension.fit(vectors[:m], vectors.T @ vectors, g[:m]).coefficients


@given(SEEDS, st.sampled_from([3, 5, 20, 60]))
def test_the_factor_gives_the_papers_formula(seed, m):
    _, g, vectors = problem(seed, 0.3)
    u = np.linalg.qr(vectors).Q
    inverse = np.linalg.pinv(u[:m])
    factor = extended(vectors, g, m)
    expected = u @ inverse @ (g[:m] @ g[:m].T) @ inverse.T @ u.T
    np.testing.assert_allclose(factor @ factor.T, expected, atol=1e-8)


@given(SEEDS)
def test_theorem_2_recovery_is_exact_when_the_span_holds_z(seed):
    classes, g, vectors = problem(seed, 0)
    factor = extended(vectors, g, 30)
    assert np.linalg.norm(factor @ factor.T - g @ g.T) < 1e-8
    assert z_error(classes, factor) < 1e-8
    assert theory.residual(theory.orthonormal(vectors), classes).epsilon < 1e-8


@given(SEEDS, st.floats(0.001, 2), st.integers(12, 90))
def test_theorem_3_the_corrected_bound_holds(seed, noise, m):
    classes, g, vectors = problem(seed, noise)
    u = theory.orthonormal(vectors)
    residual, kappa = theory.residual(u, classes), theory.conditioning(u[:m]).kappa
    factor, z = extended(vectors, g, m), g @ g.T
    best = u @ u.T @ z @ u @ u.T
    assert kappa == pytest.approx(np.linalg.norm(np.linalg.pinv(u[:m]), 2) ** 2)
    assert residual.epsilon == pytest.approx(np.trace(z - best))
    assert residual.kernel_error == pytest.approx(np.linalg.norm(z - best))
    assert residual.z_norm == pytest.approx(np.linalg.norm(z))
    assert np.linalg.norm(factor @ factor.T - best) <= residual.sampling_error(kappa)
    assert np.linalg.norm(factor @ factor.T - z) <= residual.bound(kappa)


def test_the_supplements_last_step_is_false():
    classes, _, vectors = problem(0, 0.05)
    residual = theory.residual(theory.orthonormal(vectors), classes)
    assert residual.kernel_error > 5 * residual.epsilon


@pytest.mark.parametrize("m", [4, 7, 25])
def test_held_out_rows_equal_refitting_without_them(m):
    _, g, vectors = problem(1, 0.3)
    u = np.linalg.qr(vectors).Q
    others = [np.delete(np.arange(m), row) for row in range(m)]
    expected = [u[row] @ np.linalg.pinv(u[rest]) @ g[rest] for row, rest in enumerate(others)]
    held_out = extension.fit(vectors[:m], vectors.T @ vectors, g[:m]).held_out
    np.testing.assert_allclose(held_out, expected, atol=1e-7)


def test_a_part_that_the_sample_misses_lowers_the_rank_and_is_not_blown_up():
    parts = np.repeat(np.eye(3), 20, axis=0)
    u = theory.orthonormal(parts + 1e-6 * np.random.default_rng(0).normal(size=parts.shape))
    assert theory.conditioning(u[:40]) == theory.Conditioning(rank=2, kappa=None)
    assert np.abs(extended(u, np.eye(2)[np.arange(60) % 2], 40)[40:]).max() < 1e-3


def test_s_is_chosen_to_reach_the_last_useful_vector():
    _, g, vectors = problem(0, 0, n=200, s=40)
    vectors[:, [2, 7]] = vectors[:, [7, 2]]
    assert 8 <= extension.choose_s(vectors[:60], vectors.T @ vectors, g[:60], lambda *_: None) <= 9


def test_coherence_runs_from_one_to_n_over_s():
    even = theory.basis_needs(np.repeat(np.eye(4), 250, axis=0) / np.sqrt(250))
    assert even.coherence == pytest.approx(1)
    assert even.guaranteed == np.ceil(8 * 4 * np.log(4 / 0.05))
    assert even.practical == 16
    assert theory.basis_needs(np.eye(1000, 4)).coherence == pytest.approx(250)


def test_corollary_2_holds_at_its_sample_size():
    rng = np.random.default_rng(0)
    u = theory.orthonormal(rng.normal(size=(5000, 3)))
    m = theory.basis_needs(u).guaranteed
    kappas = [theory.conditioning(u[rng.choice(5000, m, replace=False)]).kappa for _ in range(20)]
    assert m < 5000
    assert max(kappas) <= 2 * 5000 / m


def test_the_coherence_of_the_sample_matches_its_definition():
    labels = np.repeat([0, 1, 2], [30, 15, 5])
    u = np.linalg.eigh(labels[:, None] == labels)[1][:, -3:]
    needs = theory.completion_needs(labels)
    assert needs.mu_0 == pytest.approx(50 / 3 * (u**2).sum(axis=1).max())
    assert needs.mu_1_squared == pytest.approx(np.abs(u @ u.T).max() ** 2 * 50**2 / 3)
    assert needs.answers == np.ceil(128 * needs.mu_1_squared * 3 * 50 * np.log(100) ** 2)
