"""Codes for a missing cell, and wild cells."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.inference.missing import blank_matrix
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

RANDOM = np.random.default_rng(0)
AGES, RATINGS = RANDOM.integers(18, 91, 60), RANDOM.integers(1, 6, 60)
INCOMES = RANDOM.lognormal(10, 1, 60).round()


def table(values, cells=(), dtype=float, **choices):
    values = np.array(values, dtype)
    values[: len(cells)] = cells
    other = np.arange(len(values)) % 7 * 1e7
    return from_memory(pd.DataFrame({"v": values, "other": other}), **choices)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [999999]),
        (AGES, [999, -99, 998, 999]),
        (AGES, [999.9]),
        (AGES, [9999] * 25),
        (RATINGS, [99, 98]),
        (RATINGS, [-9]),
        (INCOMES, [-999]),
    ],
)
def test_evident_codes_give_the_result_of_the_clean_table(values, codes, dtype):
    dataset = table(values, codes, dtype)
    encoder, features = encode(dataset)
    clean = encode(table(values, [np.nan] * len(codes), dtype))[1].points
    np.testing.assert_array_equal(features.points, clean)
    assert dataset.column("v").cells(slice(1)) == [str(codes[0])]
    assert f"“{codes[0]}”" in dataset.notes[0]
    assert (" in row 1," if len(codes) == 1 else " in rows 1, 2") in dataset.notes[0]
    new = table(values[:1], codes[:1], dtype, types=encoder.types)
    np.testing.assert_array_equal(encoder.transform(new).points, clean[:1])


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (AGES, [99, 98, 99]),
        (INCOMES, [999, 99999]),
        (RATINGS - 3, [-9]),
        (RATINGS, [88]),
        (RATINGS // 5 * 3, [99]),
    ],
)
def test_a_value_that_may_be_meant_is_kept(values, cells):
    assert table(values, cells).column("v").missing == 0


def test_added_rows_lose_their_codes_too(read, tmp_path):
    first = read("v,w\n" + "".join(f"{x},{y}\n" for x, y in zip(AGES, RATINGS, strict=True)))
    (tmp_path / "more.csv").write_text("v,w\n99,99\n")
    whole = load(replace(first.source, batches=(str(tmp_path / "more.csv"),)))
    assert [column.missing for column in whole.columns] == [0, 1]
    assert whole.column("w").cells(slice(60, 61)) == ["99"]


def test_the_letters_of_stata_and_sas_are_missing_among_numbers_only(read):
    dataset = read("v,suffix\n" + "1.5,.c\n.a,.h\n.Z,.py\n._,.c\n2,.h\n" * 3)
    assert [(x.type, x.missing) for x in dataset.columns] == [("number", 9), ("category", 0)]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_named_codes_are_missing_in_every_kind_of_column(tmp_path, suffix):
    frame = pd.DataFrame(
        {
            "who": range(1, 13),
            "float": [-5.0, 1.5, 2.5] * 4,
            "whole": [7, -8, 9] * 4,
            "word": ["gone", "red", "blue"] * 4,
            "scale": ["-5", "Never", "Often"] * 4,
        }
    )
    path = tmp_path / f"a{suffix}"
    (frame.to_csv if suffix == ".csv" else frame.to_parquet)(path, index=False)
    dataset = load(Source(str(path), missing=("-5", "7.0", "gone")))
    assert [column.missing for column in dataset.columns] == [0, 4, 4, 4, 4]
    assert [column.type for column in dataset.columns[2:]] == ["number", "category", "scale"]
    assert [column.cells(slice(1))[0] for column in dataset.columns[2:]] == ["7", "gone", "-5"]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("dtype", [int, np.float32])
def test_named_codes_are_missing_in_an_array(form, dtype):
    found = blank_matrix(form(np.array([[0, -99], [3, 0]], dtype)), ["-99.0", "gone"])
    np.testing.assert_array_equal(sparse.csr_array(found).toarray(), [[0, np.nan], [3, 0]])


@pytest.mark.parametrize("cells", [[123456], [-5000], [4100, 1e30, -777000]])
def test_wild_cells_do_not_set_the_scale(cells):
    encoder, features = encode(table(AGES, cells))
    tame, points = AGES[len(cells) :], features.points[:, 0]
    np.testing.assert_allclose(points[len(cells) :], (tame - tame.mean()) / tame.std(), atol=1e-5)
    wild = points[: len(cells)] * np.sign(cells)
    assert np.abs(points[len(cells) :]).max() < wild.min() <= wild.max() < 10
    assert f"“{cells[0]}” in row 1" in " ".join(encoder.notes)


@pytest.mark.parametrize("seed", range(10))
def test_a_long_tail_is_scaled_as_it_is(seed):
    values = np.random.default_rng(seed).lognormal(0, 1.5, 500)
    points = encode(table(values))[1].points[:, 0]
    np.testing.assert_allclose(points, (values - values.mean()) / values.std(), atol=1e-5)
