from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tpc_gui.analysis.presentation.movement import moved


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_the_share_moved_is_the_least_over_all_renumberings(rows):
    before, after = np.array(rows).T
    least = min(np.mean(np.array(order)[before] != after) for order in permutations(range(4)))
    assert moved(before, after) == pytest.approx(least)
