import datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tpc_gui.core.errors import InputError
from tpc_gui.data.cells import Cells
from tpc_gui.data.inference import dates, numbers
from tpc_gui.data.inference.columns import Habits, RawColumn
from tpc_gui.data.kinds.image import SUFFIXES
from tpc_gui.data.kinds.registry import read_column

NAN = float("nan")


@pytest.fixture
def column(read):
    """Loads cells as the second column of a table. Gives it, and the notes as one text."""

    def load_cells(cells, header="v", separator=",", **choices):
        rows = "".join(f'{i % 3 + 5}{separator}"{cell}"\n' for i, cell in enumerate(cells))
        dataset = read(f"k{separator}{header}\n{rows}", **choices)
        return dataset.columns[1], " ".join(dataset.notes)

    return load_cells


def moment(*parts):
    return datetime.datetime(*parts, tzinfo=datetime.UTC).timestamp()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "-1e3"], [1234.5, 12, -1000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1\u00a0234,5", "1'000", "0,5"], [1234.5, 1000, 0.5]),
        (["1,23,456", "1,000,000", "5"], [123456, 1e6, 5]),
        (["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12]),
        (["$1,200.50", "-$3", "€ 4"], [1200.5, -3, 4]),
        (["12%", "7.5 %", "0%"], [12, 7.5, 0]),
        (["3 kg", "4.5 kg", "6kg"], [3, 4.5, 6]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["1", "NA", "?", "-", "n/a", "#DIV/0!", "", " 2 "], [1, *[NAN] * 6, 2]),
    ],
)
def test_spellings_of_numbers(column, cells, values):
    found, _ = column(cells)
    np.testing.assert_array_equal(found.values, values)
    assert found.cells(slice(None)) == cells


@given(st.lists(st.floats(-1e9, 1e9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_are_read_back(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    expected = [float(f"{value:.2f}") for value in values]
    assert numbers.parse(pa.array(cells), marks[1]).tolist() == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "300"],
        ["1-105", "1-41", "18-429"],
        ["3 kg", "400 g", "2 lb"],
        ["1", "2", "3", "other"] * 10,
        ["1.2.10", "1.3.11", "2.0.12"],
        ["12345678901234567890", "12345678901234567891", "12345678901234567892"],
    ],
)
def test_what_only_resembles_a_number_or_a_date_is_a_category(column, cells):
    found, _ = column(cells)
    assert (found.type, len(found.levels), found.missing) == ("category", len(set(cells)), 0)


@pytest.mark.parametrize("slip", ["about 5", "inf"])
def test_a_slip_among_measurements_is_missing_and_named(column, slip):
    found, notes = column(["1.5", "2.5", slip, "4", "8", "9.5"])
    assert (found.type, found.missing, found.cells(slice(2, 3))) == ("number", 1, [slip])
    assert "row 3" in notes


@pytest.mark.parametrize(
    ("cell", "separator", "value"),
    [("1,234", ",", 1234), ("1,234", ";", 1.234), ("1.234", ";", 1.234)],
)
def test_an_ambiguous_number_is_never_guessed_silently(column, cell, separator, value):
    found, notes = column([cell, "7", "8"], separator=separator)
    assert found.values[0] == value
    assert f"“{cell}” the mark could set off decimals or thousands" in notes
    chosen, notes = column([cell, "7", "8"], separator=separator, decimal=cell[1])
    assert chosen.values[0] == 1.234
    assert "thousands" not in notes


def test_an_ambiguous_date_is_never_guessed_silently(column):
    cells = ["01/02/2024", "03/04/2024", "03/04/2024"]
    assert "day or the month first" in column(cells)[1]
    assert column(cells, day_first=False)[0].values[0] == moment(2024, 1, 2)
    found, notes = column([*cells, "12/31/2024"])
    assert found.values[0] == moment(2024, 1, 2)
    assert "month first" not in notes


@given(
    st.datetimes(datetime.datetime(1970, 1, 1), datetime.datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%y", "%d %b %Y", "%B %d, %Y"]),
    st.sampled_from(["", " %H:%M", " %H:%M:%S", " %I:%M %p"]),
)
def test_dates_agree_with_the_standard_library(when, day, time):
    text = when.strftime(day + time)
    expected = datetime.datetime.strptime(text, day + time).replace(tzinfo=datetime.UTC)
    assert dates.parse(pa.array([text]), day_first=True)[0] == expected.timestamp()


def test_time_zones_and_impossible_days():
    cells = ["2024-03-01T12:00:00Z", "2024-03-01T08:30:00-03:30", "2023-02-29"]
    noon = moment(2024, 3, 1, 12)
    np.testing.assert_array_equal(dates.parse(pa.array(cells), True), [noon, noon, NAN])


@pytest.mark.parametrize("cell", ["45306", "20240115", "1705276800", "1705276800000"])
def test_a_number_that_the_user_calls_a_date(column, cell):
    assert column([cell] * 3, types={"v": "date"})[0].values[0] == moment(2024, 1, 15)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["NA", "EU", "APAC", "NA"], ["APAC", "EU", "NA"]),
        (["NA", "male", "female", "male"], ["female", "male"]),
        (["none", "some", "?", "-"], ["-", "none", "some"]),
        (["Orléans", "Orle\u0301ans", " Orléans", "La\u00a0Paz"], ["La Paz", "Orléans"]),
    ],
)
def test_levels(column, cells, levels):
    assert column(cells, encoding="utf-8")[0].levels.to_pylist() == levels


def test_levels_that_look_alike_are_pointed_out(column):
    assert "“Male.” and “male” count as different" in column(["male", "Male.", "male"])[1]


def test_sentences_are_text_and_repeated_phrases_are_not(column):
    assert column([f"where is my card {i}" for i in range(9)])[0].type == "text"
    assert column([f"我的银行卡在哪里呢{i}" for i in range(9)])[0].type == "text"
    assert column(["neither agree nor disagree", "agree to some extent"] * 9)[0].type == "category"


def test_paths_of_pictures_start_from_the_file(column, tmp_path):
    (tmp_path / "shots").mkdir()
    (tmp_path / "shots" / "a.png").touch()
    found, _ = column(["shots\\a.png", "shots/b.JPG", "shots/b.JPG"])
    assert found.type == "image"
    assert found.levels[found.values[0]].as_py() == (tmp_path / "shots" / "a.png").as_posix()
    assert "not found" in column(["c.png", "d.png", "c.png"])[1]


def test_a_type_can_be_chosen(column):
    assert column(["1", "2", "1"], types={"v": "category"})[0].levels.to_pylist() == ["1", "2"]
    assert column(["007", "010", "x"], types={"v": "number"})[0].values[:2].tolist() == [7, 10]


@pytest.mark.parametrize("cell", ["01/02/2024", "$1.50", ""])
def test_a_long_column_is_parsed_in_short_runs(cell):
    ticks = []
    habits = Habits(Path(), lambda: ticks.append(None))
    read_column(RawColumn("x", "x", Cells(pa.repeat(cell, 100_000)), None, habits))
    assert len(ticks) > 5


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_column_may_name_any_picture_that_a_folder_may_hold(read, tmp_path, suffix):
    (tmp_path / f"a{suffix}").touch()
    assert read(f"photo,x\na{suffix},1\nb{suffix},2\n").column("photo").type == "image"


@pytest.mark.parametrize("unit", ["kg", "km/h", "°C", "℃", "m²", "µm"])
def test_a_shared_unit_may_be_any_symbol(read, unit):
    dataset = read(f"size,x\n3 {unit},1\n4.5 {unit},2\n12{unit},3\n")
    assert dataset.column("size").values.tolist() == [3, 4.5, 12]


def test_a_spelling_that_first_comes_far_down_is_still_settled_or_noted(read):
    top = "n;day\n" + "3;2024-01-31\n5;2024-03-01\n" * 800
    dataset = read(top + "1,234;01/02/1970\n")
    assert [column.values[-1] for column in dataset.columns] == [1.234, 31 * 86400]
    assert sum("“1,234”" in note or "“01/02/1970”" in note for note in dataset.notes) == 2
    settled = read(top + "1,234;01/02/1970\n0.5;01/31/1970\n")
    assert [column.values[-2] for column in settled.columns] == [1234, 86400]


def test_an_unknown_type_is_refused_by_name(column):
    with pytest.raises(InputError, match="“sound” is not a type"):
        column(["1", "2", "1"], types={"v": "sound"})
