import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

from tpc_gui.core.spectrum.neighbours import EXACT_UP_TO, build_index

MANY = EXACT_UP_TO + 2_000


def search(points, queries, count):
    return build_index(points, count, np.random.default_rng(0)).nearest(queries, count)


def recall(points, count=10):
    found = search(points, points, count)[0][:500]
    true = cKDTree(points).query(points[:500], count)[1]
    return np.mean([len(set(a) & set(b)) for a, b in zip(found, true, strict=True)]) / count


@given(st.integers(1, 120), st.integers(1, 9), st.integers(1, 40), st.integers(0, 99))
def test_few_points_are_searched_exactly(n, d, count, seed):
    rng = np.random.default_rng(seed)
    points, queries = (
        rng.standard_normal((n, d), np.float32),
        rng.standard_normal((7, d), np.float32),
    )
    count = min(count, n)
    found, squares = search(points, queries, count)
    distances, true = cKDTree(points).query(queries, list(range(1, count + 1)))
    np.testing.assert_array_equal(found, true)
    np.testing.assert_allclose(squares, distances**2, rtol=1e-4)


@pytest.mark.parametrize("count", [10, 60])
def test_the_inverted_file_finds_nearly_every_neighbour(count):
    assert recall(np.random.default_rng(0).standard_normal((MANY, 6), np.float32), count) > 0.95


def test_every_point_finds_itself_at_distance_zero():
    points = np.random.default_rng(0).standard_normal((MANY, 30), np.float32)
    found, squares = search(points, points, 5)
    np.testing.assert_array_equal(found[:, 0], np.arange(MANY))
    assert not squares[:, 0].any()


@pytest.mark.parametrize("n", [500, MANY])
def test_a_column_of_time_stamps_does_not_drown_the_others(n):
    points = np.random.default_rng(0).standard_normal((n, 4))
    points[:, 0] += 1.7e9
    assert recall(points) > 0.99


@pytest.mark.parametrize("n", [500, MANY])
def test_tight_groups_far_from_each_other_keep_their_neighbours(n):
    rng = np.random.default_rng(0)
    points = rng.standard_normal((n, 3)) + 1e4 * rng.integers(-1, 2, (n, 1))
    assert recall(points.astype(np.float32)) > 0.98


def test_remote_points_get_distinct_neighbours():
    rng = np.random.default_rng(0)
    points = rng.standard_cauchy((MANY, 3)).astype(np.float32)
    found, _ = search(points, points, 11)
    assert (np.diff(np.sort(found, axis=1)) > 0).all()


def test_no_queries():
    points = np.eye(3, dtype=np.float32)
    assert search(points, points[:0], 2)[0].shape == (0, 2)
