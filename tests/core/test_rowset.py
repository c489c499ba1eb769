import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tpc_gui.core.rowset import RowSet

rows = st.lists(st.integers(0, 40))


@given(rows, rows)
def test_it_behaves_as_a_set(first, second):
    a, b = RowSet.of(first), RowSet.of(second)
    assert (a | b).array.tolist() == sorted({*first, *second})
    assert a - b == RowSet.of(set(first) - set(second))
    assert a.holds(np.arange(41)).tolist() == [row in first for row in range(41)]
    assert a == RowSet.of(a.holds(np.arange(41)))


def test_a_spread_covers_the_set_and_hardly_changes_with_it():
    some = RowSet.of(range(10_000)).spread(50)
    assert len(some) == 50 and np.diff(some).max() < 1_000
    assert len(np.intersect1d(some, RowSet.of(range(10_200)).spread(50))) >= 48
