import math

import numpy as np
import pandas as pd
import pytest

from tpc_gui.analysis.presentation.profiles import profiles
from tpc_gui.data.load import from_memory


def profile_of(values):
    return profiles(from_memory(pd.DataFrame({"x": values})).with_role("x", "feature"))["x"]


def test_an_outlier_does_not_squeeze_the_others():
    profile = profile_of([*np.linspace(0, 1, 500), 1e9, np.nan])
    assert profile.place(1) - profile.place(0) > 0.7 and profile.place(1e9) == 1
    assert profile.counts.sum() == 501 and profile.histogram.max() == 1
    assert math.isnan(profile.place(math.nan))


def test_few_values_get_a_bar_each():
    profile = profile_of([1.0, 1, 2, 4])
    assert profile.counts.tolist() == [2, 1, 0, 1] and profile.place(2) == pytest.approx(3 / 8)
    assert profile_of([7e20] * 4).place(7e20) == pytest.approx(0.5)


def test_categories_come_commonest_first_and_the_true_class_is_hidden():
    table = pd.DataFrame({"x": ["a", "b", "b", None] * 5, "kind": ["u", "v"] * 10})
    dataset = from_memory(table).with_role("kind", "truth")
    ((name, profile),) = profiles(dataset).items()
    assert name == "x" and profile.histogram.tolist() == [1, 0.5]
    places = [profile.place(code) for code in dataset.column("x").values[:4]]
    assert places == pytest.approx([0.75, 0.25, 0.25, math.nan], nan_ok=True)
