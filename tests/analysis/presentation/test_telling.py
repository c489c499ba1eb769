from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal

from tpc_gui.analysis.presentation.telling import separations
from tpc_gui.data.load import from_memory


def test_a_column_counts_for_the_share_of_its_spread_between_the_groups():
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    table = pd.DataFrame(
        {
            "shifted": (random.normal(size=300) + labels).round(1),
            "noise": random.normal(size=300),
            "exact": np.array(list("xyz"))[labels],
            "chance": random.choice(list("abcdefgh"), 300),
        }
    )
    found = separations(from_memory(table), SimpleNamespace(labels=labels, count=3))
    statistic = kruskal(*(table.shifted[labels == group] for group in range(3))).statistic
    assert found["shifted"] == pytest.approx((statistic - 2) / (300 - 3))
    assert found["exact"] == pytest.approx(1) and max(found["noise"], found["chance"]) < 0.02
