"""Levels, periods and marks, against pandas and SciPy."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from tpc_gui.analysis.report import columns
from tpc_gui.analysis.report.breakdowns import marked
from tpc_gui.analysis.report.periods import MOST_PERIODS, over_time
from tpc_gui.data.inference.dates import from_numbers
from tpc_gui.data.load import from_memory

RANDOM = np.random.default_rng(0)


def levels_of(values):
    column = from_memory(pd.DataFrame({"x": values, "y": np.arange(len(values)) / 7})).column("x")
    codes, labels = columns.levels(column)
    return np.array(labels)[codes], labels


def seconds(dates):
    moments = pd.to_datetime(pd.Series(dates), format="ISO8601")
    return ((moments - pd.Timestamp(0)) / pd.Timedelta(seconds=1)).to_numpy()


def test_rare_categories_go_together_and_blanks_are_counted():
    values = [name for at, name in enumerate("abcdefghijkl") for _ in range(20 - at)] + [None] * 3
    of_rows, labels = levels_of(values)
    assert labels == [*"abcdefgh", "(4 others)", "(blank)"]
    assert pd.Series(of_rows).value_counts()[labels[-3:]].tolist() == [13, 12 + 11 + 10 + 9, 3]
    assert levels_of([*"abcdefghi"] * 3)[1] == [*"abcdefghi"]


@pytest.mark.parametrize(
    "values",
    [
        RANDOM.normal(4200, 800, 300).round(),
        RANDOM.normal(0, 1e-3, 300),
        RANDOM.lognormal(10, 3, 300),
        np.append(RANDOM.uniform(0, 1, 300), 987_654),
        np.append(np.zeros(2000), RANDOM.exponential(50, 60)),
        np.repeat(np.arange(1995.0, 2025), 4),
        np.repeat(np.arange(10.0), 4),
        1.7e9 + RANDOM.uniform(0, 10, 300),
    ],
)
def test_each_number_is_in_the_bin_that_its_label_names(values):
    of_rows, labels = levels_of(values)
    assert 4 <= len(labels) <= columns.BINS and set(of_rows) == set(labels)
    for value, label in zip(values, of_rows, strict=True):
        match label.replace(",", "").split():
            case ["under", high]:
                assert value < float(high)
            case [low, "or", "more"]:
                assert value >= float(low)
            case [low, "to", "under", high]:
                assert float(low) <= value < float(high)
            case [low, "to", high]:
                assert float(low) <= value <= float(high)
            case words:
                assert [value] == list(map(float, words))


def test_bins_have_round_ends_and_a_few_numbers_need_none():
    assert levels_of(np.repeat(np.arange(100), 2))[1] == [
        *("under 20", "20 to 39", "40 to 59", "60 to 79", "80 or more")
    ]
    assert levels_of([2009, 2007, None, 2007] * 3)[1] == ["2007", "2009", "(blank)"]


def test_the_evident_columns_describe_the_rows_and_free_text_is_refused():
    rows = np.arange(60)
    table = {
        "id": [f"r{row}" for row in rows],
        "code": [f"c{row}" for row in rows],
        "day": [f"2026-03-{row % 28 + 1:02}" for row in rows],
        "channel": np.where(rows % 2, "chat", "phone"),
        "colour": np.where(rows % 3, "red", "blue"),
        "site": "north",
        "note": [f"this is remark number {row} about the order" for row in rows],
    }
    dataset = from_memory(pd.DataFrame(table)).with_role("channel", "ignored")
    assert [column.name for column in columns.evident(dataset)] == ["day", "channel"]
    refused = {column.name: columns.refusal(column) for column in dataset.columns}
    assert "free text" in refused.pop("note") and not any(refused.values())


@pytest.mark.parametrize(
    ("period", "code"),
    [("day", "D"), ("week", "W-SUN"), ("month", "M"), ("quarter", "Q"), ("year", "Y")],
)
def test_periods_are_those_of_pandas_with_the_empty_ones(period, code):
    moments = pd.Timestamp("1969-08-14") + pd.to_timedelta(RANDOM.uniform(0, 380, 60), "D")
    moments = moments[(moments < "1969-12-20") | (moments > "1970-04-10")]
    timeline, (codes, labels) = over_time(seconds(moments), period)
    own = moments.to_period(code)
    every = pd.period_range(own.min(), own.max())
    assert list(timeline.bounds[:-1]) == [each.start_time.date() for each in every]
    assert codes.tolist() == every.get_indexer(own).tolist() and len(labels) == len(every)


@pytest.mark.parametrize(
    ("first", "last", "period", "partial"),
    [
        ("2026-12-07", "2026-12-27", "week", [False, False, False]),
        ("2026-12-08", "2026-12-27T23:59", "week", [True, False, False]),
        ("2026-12-07", "2026-12-26", "week", [False, False, True]),
        ("2026-12-08", "2026-12-09", "week", [True]),
        ("2026-01-01", "2026-03-01", "month", [False, False, False]),  # They name months.
        ("2026-02-01", "2026-06-01", "quarter", [True, False]),
    ],
)
def test_a_period_that_the_data_only_touches_is_partial(first, last, period, partial):
    assert over_time(seconds([first, last]), period)[0].partial == partial


@pytest.mark.parametrize(
    ("days", "period"),
    [(20, "day"), (90, "week"), (700, "month"), (2000, "quarter"), (9000, "year")],
)
def test_the_period_suits_the_span(days, period):
    assert over_time(86400.0 * (20_000 + np.arange(days)), None)[0].period == period


def test_strays_and_blanks_are_counted_apart_from_the_axis():
    dates = [*pd.date_range("2026-01-05", periods=200).astype(str), "1900-01-01", None, None]
    timeline, (codes, labels) = over_time(np.append(seconds(dates), 1e18), None)
    assert (timeline.period, timeline.first) == ("week", date(2026, 1, 5))
    assert labels[len(timeline) :] == ["Earlier", "Later", "No date"]
    assert np.bincount(codes)[len(timeline) :].tolist() == [1, 1, 2]


def test_the_axis_is_bounded_and_bare_years_are_themselves():
    assert over_time(86400.0 * np.arange(1000), "day")[0].period == "week"
    assert len(over_time(from_numbers(np.arange(1000.0, 2020)), "day")[0]) == MOST_PERIODS
    timeline, (codes, labels) = over_time(from_numbers(np.array([2007.0, 2008, 2011])), None)
    assert [labels[code] for code in codes] == ["2007", "2008", "2011"]
    assert not any(timeline.partial)


def test_marks_need_a_real_difference_and_seldom_come_by_chance():
    chances = RANDOM.dirichlet(np.ones(5))
    tables = (RANDOM.multinomial([400, 200, 60, 9, 1] * 3, chances) for _ in range(300))
    assert np.mean([marked(table, table.sum(axis=0)).any() for table in tables]) <= 0.05
    for own in range(41):
        mark = marked(np.array([[own, 40 - own]]), np.array([3000, 7000]))[0, 0]
        bar = 0.05 / 4
        assert mark == int(binom.sf(own - 1, 40, 0.3) < bar) - int(binom.cdf(own, 40, 0.3) < bar)
    slight = np.array([[510_000, 490_000], [490_000, 510_000]])
    assert not marked(slight, slight.sum(axis=0)).any()


def test_durations_are_binned_in_a_unit_that_the_labels_name():
    minutes = np.repeat(np.arange(100), 2)
    of_rows, labels = levels_of([f"{x // 60}:{x % 60:02}:30" for x in minutes])
    assert labels[:2] == ["under 20 min", "20 to under 40 min"] and labels[-1] == "80 min or more"
    assert (of_rows == np.array(labels)[minutes // 20]).all()
