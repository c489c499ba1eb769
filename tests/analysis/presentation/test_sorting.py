import numpy as np
import pyarrow as pa
import pytest

from tpc_gui.analysis.presentation import sorting
from tpc_gui.data.dataset import Column


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(sorting, "CHUNK", 30)


def texts(levels, codes):
    return Column("t", "t", "text", "feature", np.array(codes), pa.array(levels, pa.string()))


def test_missing_cells_sort_last_and_digits_by_their_value():
    numbers = Column("x", "x", "number", "feature", np.array([2, np.nan, -1, 2]))
    assert sorting.sort_order(numbers).tolist() == [2, 0, 3, 1]
    column = texts(["B", "a10", "a2"], [-1, 0, 1, 2, 0])
    assert sorting.sort_order(column).tolist() == [3, 2, 1, 4, 0]
    assert sorting.sort_order(texts([], [-1, -1])).tolist() == [0, 1]


def test_a_long_column_sorts_in_pieces_to_the_same_order():
    numbers = np.random.default_rng(0).permutation(1000)
    column = texts([f"item {number}" for number in numbers], range(1000))
    assert sorting.sort_order(column).tolist() == np.argsort(numbers).tolist()
