from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.analysis.clusterings import clustering_of
from tpc_gui.analysis.presentation import differences as module
from tpc_gui.analysis.presentation.differences import differences
from tpc_gui.core.clustering import ASIDE
from tpc_gui.data.load import from_memory

LABELS = np.arange(600) % 3


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    words = np.array(["atm", "cash", "pin", "fee", "card"])
    chances = random.random((3, 5))
    columns = {f"x{k}": random.normal(LABELS * (k - 4) / 10) for k in range(9)}
    columns["x0"][::7] = np.nan
    columns["place"] = np.array(["north", "south", "west"])[(LABELS + random.poisson(1, 600)) % 3]
    columns["m"] = [" ".join(words[random.random(5) < chances[x]]) for x in LABELS]
    return pd.DataFrame(columns)


@pytest.mark.parametrize("against", [None, 2])
def test_the_lines_and_their_figures_agree_with_pandas_and_scipy(table, against):
    found = differences(from_memory(table, types={"m": "text"}), clustering_of(LABELS), 1, against)
    parts = {name: table[name].to_frame("mean") for name in table.filter(like="x")}
    parts |= {"place": pd.get_dummies(table.place), "m": table.m.str.get_dummies(" ")}
    wide, expected = pd.concat(parts, axis=1).astype(float), {}
    for key, values in wide.items():
        sides = (
            values[LABELS == 1].dropna(),
            values[LABELS != 1 if against is None else LABELS == 2].dropna(),
        )
        padding = 0.1 * pd.concat(sides).var(ddof=0) if key[1] == "mean" else 0.025
        here, there = ((x.mean(), np.sqrt(x.var(ddof=0) + padding), len(x)) for x in sides)
        if abs(stats.ttest_ind_from_stats(*here, *there, equal_var=False).statistic) >= 2:
            expected[key] = here[0], there[0], (here[0] - there[0]) / np.hypot(here[1], there[1])
    assert 5 < len(expected) < wide.shape[1]
    assert {line[:2] for line in found.lines} == set(expected)
    for line in found.lines:
        assert line[2:5] == pytest.approx(expected[line[:2]], abs=1e-6)
    scores = sorted(score for *_, score in expected.values())
    order = [x for x in scores[::-1] if x > 0] + [x for x in scores if x < 0]
    assert [line.score for line in found.lines] == pytest.approx(order, abs=1e-6)
    assert found.sizes == (200, 200 if against else 400) and not found.sampled


def test_rows_set_aside_do_not_count_and_a_lone_group_differs_from_nothing():
    dataset = from_memory(pd.DataFrame({"x": np.array([1.0, 2, 900])[LABELS]}))
    two = replace(clustering_of(LABELS % 2), labels=np.where(LABELS == 2, ASIDE, LABELS))
    (line,) = differences(dataset, two, 0).lines
    assert line.figures == ("1.00", "2.00")
    assert differences(dataset, clustering_of(0 * LABELS), 0).lines == ()


def test_large_groups_are_sampled_and_say_so(table, monkeypatch):
    monkeypatch.setattr(module, "SAMPLED_ROWS", 150)
    found = differences(from_memory(table[["x8"]]), clustering_of(LABELS), 2)
    assert found.sampled and found.sizes == (200, 400)
    assert found.lines[0].here == pytest.approx(table.x8[LABELS == 2].mean(), abs=0.15)
