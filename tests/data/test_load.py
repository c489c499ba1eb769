import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.limits import size
from tpc_gui.data.load import find_column, from_memory, load
from tpc_gui.data.samples import SAMPLES
from tpc_gui.data.source import Source

N = 40
NOISE = np.random.default_rng(0).normal(size=N).round(3)


def roles(dataset):
    return {column.name: column.role for column in dataset.columns}


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("id", np.arange(N)[::-1] * 7, "id"),
        ("customerID", np.arange(N) // 4 * 4 + np.arange(N) % 3, "ignored"),
        ("", np.arange(N), "id"),
        ("n", np.arange(1, N + 1), "id"),
        ("name", [f"item{i}" for i in range(N)], "id"),
        ("code", ["NA", *(f"k{i}" for i in range(1, N))], "id"),
        ("year", np.arange(1980, 1980 + N), "feature"),
        ("mass", np.arange(N) ** 2, "feature"),
        ("acid", NOISE * 2, "feature"),
        ("index", NOISE * 2, "feature"),
        ("shop_id", np.arange(N) % 3, "feature"),
        ("ticked", ["x", ""] * (N // 2), "feature"),
        ("same", [3] * N, "ignored"),
        ("empty", [""] * N, "ignored"),
        ("Species", ["a", "b"] * (N // 2), "truth"),
        ("true_label", np.arange(N) % 3, "truth"),
        ("target", NOISE * 2, "feature"),
        ("category", ["a", "b"] * (N // 2), "feature"),
    ],
)
def test_guessed_roles(read, header, cells, role):
    dataset = read(pd.DataFrame({header: cells, "x": NOISE}).to_csv(index=False))
    assert [column.role for column in dataset.columns] == [role, "feature"]
    assert role == "feature" or f"“{dataset.columns[0].name}”" in " ".join(dataset.notes)


def test_a_copy_of_the_class_is_no_feature(read):
    dataset = read("x,label,label_name\n" + "1.5,0,cat\n2.5,1,dog\n" * 6)
    assert roles(dataset) == {"x": "feature", "label": "truth", "label_name": "ignored"}


def test_a_list_of_names_and_identical_rows_still_have_features(read):
    names = read("product\n" + "".join(f"bolt M{i}\n" for i in range(9)))
    assert [(c.type, c.role) for c in names.columns] == [("text", "feature")]
    assert len(read("a,b\n" + "1,2\n" * 5).features) == 2


def test_changing_a_role_is_the_same_as_loading_with_it():
    changed = (
        load(Source(sample="penguins")).with_role("island", "truth").with_role("year", "ignored")
    )
    again = load(changed.source)
    assert roles(again) == roles(changed) == changed.understood.roles
    assert roles(changed)["species"] == "ignored"
    assert changed.class_names == ("Biscoe", "Dream", "Torgersen")
    assert again.notes == changed.notes
    assert "species" not in " ".join(changed.notes)


def test_ids_and_positions(read):
    dataset = read("id,x,class\n007,1,a\n7,2,\n 8 ,4,b\n9,3,a\n")
    assert dataset.ids(np.array([2, 0])) == ["8", "007"]
    assert dataset.positions(["7", "007", "8", "1"]).tolist() == [1, 0, 2, -1]
    assert dataset.classes.tolist() == [0, -1, 1, 0]
    repeated = dataset.with_role("class", "id")
    assert repeated.ids([0, 3]) == ["1", "4"]
    assert repeated.positions(["4", "5", "a"]).tolist() == [3, -1, -1]


def test_finding_a_column(read):
    dataset = read("x,1,Size\n1,2,3\n4,5,7\n")
    assert [find_column(dataset, key).name for key in ("1", "3", "size")] == ["1", "Size", "Size"]
    with pytest.raises(InputError, match=r"no column “4”.*“Size”"):
        find_column(dataset, "4")


def test_a_data_frame_is_typed_like_its_file(read):
    frame = pd.DataFrame(
        {
            "id": np.arange(N) * 3,
            "x": np.where(NOISE > 1, np.nan, NOISE),
            "day": pd.date_range("2024-01-01", periods=N),
            "ok": NOISE > 0,
            "mixed": [1, "b", None, "d"] * (N // 4),
            "class": pd.Categorical(["u", "v"] * (N // 2)),
        }
    )
    pairs = zip(from_memory(frame).columns, read(frame.to_csv(index=False)).columns, strict=True)
    for ours, theirs in pairs:
        assert (ours.name, ours.type, ours.role) == (theirs.name, theirs.type, theirs.role)
        np.testing.assert_array_equal(ours.values, theirs.values)
    assert from_memory(frame).column("day").cells(slice(1)) == ["2024-01-01"]


def test_a_bare_array_is_neither_copied_nor_second_guessed():
    array = np.column_stack([np.arange(N), NOISE, np.ones(N)])
    dataset = from_memory(array)
    assert len(dataset.features) == 3
    assert all(np.shares_memory(column.values, array) for column in dataset.columns)
    assert from_memory(np.eye(5)).similarity is None
    assert sparse.issparse(from_memory(sparse.coo_matrix(array)).vectors)


def test_a_precomputed_similarity_is_mended_only_when_fitting():
    lopsided = np.array([[1, 0.2, 0.1], [0.4, 1, 0.3], [0.1, 0.3, 1]])
    assert from_memory(lopsided, precomputed=True).similarity[0, 1] == pytest.approx(0.3)
    assert from_memory(lopsided, precomputed=True, types={}).similarity[0, 1] == 0.2
    with pytest.raises(InputError, match="square"):
        from_memory(lopsided[:2], precomputed=True)


@pytest.mark.parametrize(
    ("key", "n", "groups"),
    [("penguins", 344, 3), ("digits", 1797, 10), ("moons", 600, 2), ("planted", 400, 4)],
)
def test_samples(key, n, groups):
    dataset = load(Source(sample=key))
    assert (dataset.name, dataset.n, len(dataset.class_names)) == (SAMPLES[key].title, n, groups)


def test_planted_blocks_without_noise_are_the_true_z():
    dataset = load(Source(sample="planted", noise=0))
    assert np.array_equal(dataset.similarity, dataset.classes[:, None] == dataset.classes)


def test_pixels_are_told_from_other_square_counts_of_columns():
    digits = load(Source(sample="digits"))
    assert (digits.picture_shape, len(digits.features)) == ((8, 8), 64)
    assert digits.pixels(0)[0].tolist() == [0, 0, 85, 221, 153, 17, 0, 0]
    fewer = digits.with_role("pixel_0_0", "ignored")
    assert fewer.picture_shape is None
    assert fewer.with_role("pixel_0_0", "feature").picture_shape == (8, 8)
    noise = np.random.default_rng(0).random((200, 64))
    assert from_memory(noise).picture_shape is None
    assert from_memory(noise.cumsum(axis=1)).picture_shape is None


def test_the_start_page_imports_nothing_heavy():
    code = "import sys, tpc_gui.data.samples, tpc_gui.data.readers; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_gap_in_a_wide_array_is_filled_alike_whatever_rows_come_with_it(form):
    array = np.random.default_rng(0).exponential(size=(30, 400))
    array[0, :200] = np.nan
    encoder, features = encode(from_memory(form(array)))
    assert "200 missing" in " ".join(encoder.notes)
    for rows in (1, 5):
        points = encoder.transform(from_memory(form(array[:rows]), types={})).points
        np.testing.assert_array_equal(points, features.points[:rows])


@pytest.mark.parametrize(("n_bytes", "text"), [(700, "1 kB"), (4.2e6, "4 MB"), (12.8e9, "12.8 GB")])
def test_a_size_is_never_rounded_to_nothing(n_bytes, text):
    assert size(n_bytes) == text
