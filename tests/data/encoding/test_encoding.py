import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler, normalize

from tests.data.encoding.made import column, dataset, nearest, numbers, purity
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled, silent
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.encoding.projection import fit_projection
from tpc_gui.storage.project import codec


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def points_of(*columns, **others):
    return encode(dataset(*columns, **others))[1].points


def mixed(rows=slice(None)):
    rng = np.random.default_rng(1)
    words = ["red", "green", "blue", "cat", "dog", "bird", "fast", "slow"]
    texts = np.array([" ".join(rng.choice(words, 4)) for _ in range(120)])
    counts = sparse.csr_array(rng.poisson(0.05, (120, 400)))
    return dataset(
        *numbers(rng.normal(size=(120, 310))[rows]),
        column("when", "date", (1.7e9 + rng.uniform(0, 1e6, 120))[rows]),
        column("kind", "category", rng.choice(words, 120)[rows]),
        column("note", "text", texts[rows]),
        vectors=counts[rows],
    )


def test_columns_in_different_units_are_standardised(rng):
    table = rng.normal(size=(200, 4)) * [1, 1e3, 1e-3, 50]
    points = points_of(*numbers(table))
    assert points.dtype == np.float32
    np.testing.assert_allclose(points, StandardScaler().fit_transform(table), atol=1e-5)


def test_columns_with_like_ranges_keep_their_proportions(rng):
    table = rng.uniform(size=(200, 4)) * [1, 2, 1.5, 1]
    ratios = pdist(points_of(*numbers(table))) / pdist(table)
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-4)


@pytest.mark.parametrize("kind", ["number", "date"])
def test_a_time_stamp_keeps_its_seconds(rng, kind):
    table = rng.normal(size=(300, 3)) * [30, 1, 0.1]
    points = points_of(*numbers(table[:, 1:]), column("at", kind, 1.7e9 + table[:, 0]))
    np.testing.assert_array_equal(nearest(points), nearest(StandardScaler().fit_transform(table)))


@pytest.mark.parametrize("levels", [2, 10, 500])
def test_a_category_counts_as_one_column_whatever_its_levels(rng, levels):
    points = points_of(column("kind", "category", rng.integers(levels, size=2000).astype(str)))
    assert 0.45 < points.var(axis=0).sum() <= 1.01
    assert points.shape[1] <= 32


def test_levels_are_equally_far_apart():
    np.testing.assert_allclose(pdist(points_of(column("c", "category", "abcd"))), 2**0.5, 1e-6)


def test_missing_cells_are_filled_and_noted():
    encoder, features = encode(
        dataset(
            column("size", "number", [1, 2, 9, np.nan, np.inf]),
            column("kind", "category", ["a", None, "b", "a", "b"]),
        )
    )
    assert features.points[1, 0] == features.points[3, 0] == features.points[4, 0]
    assert not features.points[1, 1:].any()
    gaps = " ".join(note for note in encoder.notes if note.startswith("Missing"))
    assert "“size”" in gaps and "“kind”" in gaps


def test_constant_and_empty_columns_change_nothing(rng):
    useful = numbers(rng.normal(size=(30, 2)))
    idle = [
        column("same", "number", np.full(30, 0.1)),
        column("blank", "date", np.full(30, np.nan)),
        column("one", "category", ["a"] * 30),
        column("none", "text", [None] * 30),
    ]
    encoder, features = encode(dataset(*useful, *idle))
    np.testing.assert_array_equal(features.points, points_of(*useful))
    assert list(encoder.types) == ["x0", "x1"]
    assert all(f"“{c.name}”" in encoder.notes[-1] for c in idle)


def test_a_column_that_marks_one_row_of_many_is_kept():
    for row in (3, 50_000, 99_999):
        flag = np.zeros(100_000)
        flag[row] = 1
        _, features = encode(dataset(column("flag", "number", flag)))
        assert np.unique(features.twins).tolist() == [0, row]


def test_identical_rows_are_one_group():
    _, features = encode(dataset(*numbers(np.ones((5, 3)))))
    assert not features.points.any() and not features.twins.any()


@pytest.mark.parametrize("rows", [0, 1])
def test_too_few_rows_are_refused(rows):
    with pytest.raises(InputError, match="at least 2"):
        encode(dataset(column("x", "number", np.ones(rows))))


def test_nothing_to_compare_is_refused():
    table = dataset(column("x", "number", [1, 2]), column("y", "number", [np.nan] * 2))
    with pytest.raises(InputError, match="nothing to compare"):
        encode(table.with_role("x", "ignored"))


@given(st.lists(st.tuples(st.floats(), st.floats(), st.sampled_from("ab")), min_size=2))
def test_any_cells_give_finite_points_and_true_twins(rows):
    first, second, kinds = zip(*rows, *rows, strict=True)
    table = dataset(*numbers(np.transpose([first, second])), column("c", "category", kinds))
    _, features = encode(table)
    assert np.isfinite(features.points).all()
    same = (features.points[:, None] == features.points).all(axis=2)
    np.testing.assert_array_equal(features.twins, same.argmax(axis=1))
    assert (features.twins < len(rows)).all()


def test_twins_survive_every_reduction():
    rows = np.r_[np.arange(120), [7, 7, 119]]
    np.testing.assert_array_equal(encode(mixed(rows))[1].twins, rows)


@pytest.mark.parametrize("rows", [slice(None), slice(5, 6), slice(100, 17, -3)])
def test_fitted_rows_get_exactly_their_points_back(rows):
    encoder, features = encode(mixed())
    np.testing.assert_array_equal(encoder.transform(mixed(rows)).points, features.points[rows])


def test_the_encoder_can_be_saved_and_pickled():
    encoder, features = encode(mixed())
    saved = codec.decode(codec.encode(encoder, bytearray), lambda data: data)
    for copy in (saved, pickle.loads(pickle.dumps(encoder))):
        np.testing.assert_array_equal(copy.transform(mixed()).points, features.points)


def test_new_rows_name_their_missing_and_renamed_columns():
    mass, length = column("mass", "number", [1, 2]), column("length", "number", [5, 3])
    encoder, _ = encode(dataset(mass, length))
    with pytest.raises(InputError, match=r"“mass”.*“weight”"):
        encoder.transform(dataset(replace(mass, name="weight"), length))
    with pytest.raises(InputError, match="“mass” of made was read as category"):
        encoder.transform(dataset(column("mass", "category", ["1", "heavy"]), length))


def test_new_rows_may_look_like_another_type():
    encoder, features = encode(
        dataset(column("x", "number", [1, 2, 6]), column("grade", "category", ["1", "2", "none"]))
    )
    new = dataset(column("grade", "number", [2, 7]), column("x", "text", [None, None]))
    points = encoder.transform(new).points
    np.testing.assert_array_equal(points[0], features.points[1])
    assert not points[1, 1:].any()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_components_agree_with_an_exact_svd(rng, form):
    table = (rng.normal(size=(300, 8)) @ rng.normal(size=(8, 400)) + 2).astype(np.float32)
    scores = fit_projection(form(table), 5, silent).apply(form(table))
    exact = PCA(5, svd_solver="full").fit_transform(table)
    np.testing.assert_allclose(np.abs(scores), np.abs(exact), atol=0.05)


def test_sparse_counts_match_dense_tf_idf(rng):
    counts = rng.poisson(0.2, (40, 500))
    used = counts[:, counts.any(axis=0)]
    weighted = TfidfTransformer().fit_transform(np.log1p(used)).toarray()
    expected = pdist(normalize(weighted - weighted.mean(axis=0)))
    found = pdist(points_of(vectors=sparse.csr_array(counts)))
    np.testing.assert_allclose(found / found.mean(), expected / expected.mean(), atol=1e-3)


def test_fifty_million_sparse_columns_are_never_filled_in(rng):
    classes = np.arange(200) % 2
    terms = rng.integers(30, size=(200, 8)) * 800_000 + classes[:, None] * 25_000_000
    entries = (np.ones(terms.size), (np.repeat(np.arange(200), 8), terms.ravel()))
    assert purity(points_of(vectors=sparse.csr_array(entries, (200, 50_000_000))), classes) == 1


def test_a_sparse_file_of_new_rows_may_end_early(rng):
    counts = sparse.csr_array(rng.poisson(0.1, (50, 400)) * (np.arange(400) < 390))
    encoder, features = encode(dataset(vectors=counts))
    new = encoder.transform(dataset(vectors=counts[:, :390], path="new.svm"))
    np.testing.assert_array_equal(new.points, features.points)
    with pytest.raises(InputError, match="390 features"):
        encoder.transform(dataset(vectors=counts[:, :390]))


@pytest.mark.parametrize("width", [20, 600])
def test_vectors_do_not_swamp_columns_by_their_width(rng, width):
    vectors = rng.normal(size=(200, width)) * 1e4
    points = points_of(*numbers(rng.normal(size=(200, 4))), vectors=vectors)
    assert points[:, 4:].var(axis=0).sum() <= 1.01 * points[:, :4].var(axis=0).sum()


def test_links_clean_up_noisy_columns(rng):
    classes = np.arange(300) % 3
    links = np.triu(rng.uniform(size=(300, 300)) < 0.06 * (classes[:, None] == classes), 1)
    columns = numbers(np.eye(3)[classes] + rng.normal(size=(300, 3)))
    network = dataset(*columns, similarity=sparse.csr_array(links + links.T, dtype=float))
    encoder, features = encode(network)
    assert purity(features.points, classes) > purity(points_of(*columns), classes) + 0.25
    np.testing.assert_array_equal(encoder.transform(network).points, features.points)
    with pytest.raises(InputError, match="300 items"):
        encoder.transform(dataset(*columns))


def test_only_true_copies_are_twins_in_a_similarity():
    spots = np.array([0, 1, 0, 3.0])
    _, features = encode(dataset(similarity=np.exp(-abs(spots[:, None] - spots))))
    assert features.points is None and features.twins.tolist() == [0, 1, 0, 3]
    star = np.zeros((5, 5))
    star[0, 1:3] = star[1:3, 0] = 1
    for similarity in (star, sparse.csr_array(star), np.eye(5)):
        assert encode(dataset(similarity=similarity))[1].twins.tolist() == [0, 1, 2, 3, 4]


def test_encoding_can_be_cancelled_in_each_step():
    steps = set()
    encode(mixed(), lambda step, done: steps.add(step))
    assert len(steps) == 4
    for cancelled in steps:

        def progress(step, done, cancelled=cancelled):
            if step == cancelled:
                raise Cancelled

        with pytest.raises(Cancelled):
            encode(mixed(), progress)
