"""Scales and tick boxes, wherever a column is used."""

import numpy as np
import pandas as pd
import pytest

from tpc_gui.analysis.acts.given import filled_rows
from tpc_gui.analysis.presentation.colouring import by_column
from tpc_gui.analysis.presentation.search import search
from tpc_gui.analysis.report.columns import levels
from tpc_gui.core.errors import InputError
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source
from tpc_gui.storage.project.contents import tokens

TABLE = pd.DataFrame(
    {
        "often": ["Never", "Always", "Often", "Don't know"] * 5,
        "fair": ["Agree", "Disagree", "Strongly agree", "Agree"] * 5,
        "bus": ["x", "", "", "x"] * 5,
        "class": ["low", "medium", "high", "low"] * 5,
    }
)
DATASET = from_memory(TABLE)


def test_each_scale_is_searched_in_its_own_words():
    assert search(DATASET, "agree").rows[:3].tolist() == [0, 2, 3]
    assert search(DATASET, "never").rows.tolist() == [0, 4, 8, 12, 16]
    assert search(DATASET, "often>sometimes").rows[:2].tolist() == [1, 2]
    with pytest.raises(InputError, match="not one of “Never”, “Rarely”"):
        search(DATASET, "often>agree")


def test_legends_and_counts_name_the_steps_in_order():
    colouring = by_column(DATASET.column("often"))
    assert list(colouring.legend) == ["Never", "Rarely", "Sometimes", "Often", "Always"]
    assert colouring.codes[:4].tolist() == [0, 4, 3, -1]
    assert levels(DATASET.column("often")).labels == ["Never", "Often", "Always", "(blank)"]


def test_a_scale_may_be_the_true_class():
    assert DATASET.class_names == ("low", "medium", "high")


def test_one_name_among_blanks_names_only_its_rows():
    assert filled_rows(DATASET.column("bus"))[:3].tolist() == [0, 3, 4]


@pytest.mark.parametrize("brief", [False, True])
def test_rows_saved_with_categories_are_known_again(brief):
    before = from_memory(TABLE, types=dict.fromkeys(TABLE, "category"))
    bands, rows = [((name, "text"),) for name in TABLE], np.arange(20)
    assert (tokens(before, bands, brief, rows) == tokens(DATASET, bands, brief, rows)).all()


def test_ratings_are_compared_and_the_survey_tools_records_are_not(tmp_path):
    random = np.random.default_rng(0)
    names = ["Duration (in seconds)", "Progress", "Status", "Q1", "Q2", "Q3"]
    table = pd.DataFrame(random.integers(1, 6, (30, 6)), columns=names)
    table["why"] = [f"it took {i} days for anyone at all to answer my letter" for i in range(30)]
    table.to_csv(tmp_path / "a.csv", index=False)
    dataset = load(Source(str(tmp_path / "a.csv")))
    assert [column.name for column in dataset.features] == ["Q1", "Q2", "Q3", "why"]
