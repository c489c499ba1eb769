"""Tick boxes, durations, and the headers and records of survey tools."""

import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.spatial.distance import pdist

from tpc_gui.core.progress import silent
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.inference import durations
from tpc_gui.data.inference.bookkeeping import without_bookkeeping
from tpc_gui.data.kinds.registry import blanks
from tpc_gui.data.kinds.tick import TICK
from tpc_gui.data.kinds.traits import GroupSample
from tpc_gui.data.load import from_memory
from tpc_gui.data.readers.layout import find_layout
from tpc_gui.data.source import FIRST_EDITION, Source

OPTIONS = ["Bus", "Tram", "Own car", "Bike"]
TICKED = np.random.default_rng(0).random((40, 4)) < 0.4


def table(cells, **choices):
    return from_memory(pd.DataFrame({"q": cells}), **choices)


def lists(separator, end=""):
    return [separator.join(np.compress(row, OPTIONS)) + end * any(row) for row in TICKED]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(np.where(TICKED, OPTIONS, ""), columns=OPTIONS),
        pd.DataFrame(np.where(TICKED, np.resize(["x", "X", "x"], (40, 1)), ""), columns=OPTIONS),
        pd.DataFrame(np.where(TICKED, [1, 2, 3, 4], np.nan), columns=OPTIONS),
        pd.DataFrame(np.where(TICKED, "Yes", None), columns=OPTIONS).astype("category"),
        pd.DataFrame({"q": lists(", ")}),
        pd.DataFrame({"q": [x.upper() if i % 3 else x for i, x in enumerate(lists(","))]}),
        pd.DataFrame(np.where(TICKED, "None", ""), columns=OPTIONS),
        pd.DataFrame({"q": lists(";", ";")}),
    ],
)
def test_rows_are_as_far_apart_as_their_ticks_differ_however_they_are_written(frame):
    dataset = from_memory(frame)
    assert {(x.type, x.role, x.missing) for x in dataset.columns} == {("tick", "feature", 0)}
    encoder, features = encode(dataset)
    expected = 2 * pdist(TICKED, "cityblock")
    np.testing.assert_allclose(pdist(features.points, "sqeuclidean"), expected, atol=1e-5)
    for row in range(5):
        new = from_memory(frame[row : row + 1], types=encoder.types)
        np.testing.assert_array_equal(encoder.transform(new).points[0], features.points[row])


@pytest.mark.parametrize(
    "cells",
    [
        ["Lyon, France", "Paris, France", "Paris, Texas", "Austin, Texas", "France"],
        ["Yes, often", "Yes, once", "No, never", "No, once", "No"],
        ["Yes", "No", ""],
    ],
)
def test_what_only_resembles_ticks_is_a_category(cells):
    assert table(cells * 4).column("q").type == "category"


def test_a_header_is_found_although_the_ticks_repeat_it(read):
    dataset = read(pd.DataFrame(np.where(TICKED, OPTIONS, ""), columns=OPTIONS).to_csv(index=False))
    assert [column.name for column in dataset.features] == OPTIONS


@pytest.mark.parametrize("alike", ["Cafe\u0301 bar", "Café\u00a0bar"])
def test_a_box_may_be_spelled_in_ways_that_look_the_same(alike):
    column = table(["Café bar", "", alike, ""] * 4).column("q")
    assert (column.type, column.role) == ("tick", "feature")


def test_a_box_that_is_not_ticked_is_still_blank():
    assert blanks(table(["x", "", "x", None]).column("q")).tolist() == [False, True, False, True]


def test_a_group_is_described_by_its_ticks():
    dataset = from_memory(pd.DataFrame({"q": lists("; "), "Bus": np.where(TICKED[:, 0], "x", "")}))
    sample = GroupSample(np.arange(40), TICKED[:, 0].astype(int), np.ones(2))
    said = {trait.words() for trait in TICK.describe(dataset, sample, silent) if trait.cluster}
    assert said == {"“q” includes Bus: 100% against 0%", "“Bus” is ticked: 100% against 0%"}


def test_durations_agree_with_pandas_and_the_standard_library():
    seconds = np.random.default_rng(0).integers(0, 10 ** np.arange(1, 8).repeat(10)).tolist()
    for spell in (
        lambda x: str(datetime.timedelta(seconds=x)),
        lambda x: str(pd.Timedelta(seconds=x)),
        lambda x: pd.Timedelta(seconds=x).isoformat(),
        lambda x: f"{x // 3600}h {x // 60 % 60}m {x % 60}s",
        lambda x: f"{x // 60}:{x % 60:02}",
        durations.spell,
    ):
        assert durations.parse(pa.array(map(spell, seconds))).tolist() == seconds


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1:07:53", "26:28", "0:00:01.5"], "duration", [4073, 1588, 1.5]),
        (["45m", "50m", "1h 5m", "55m", "20m"], "duration", [2700, 3000, 3900, 3300, 1200]),
        (["2 hours", "1h30", "90 min"], "duration", [7200, 5400, 5400]),
        (["45m", "50m", "7m"], "number", [45, 50, 7]),
    ],
)
def test_a_column_of_durations_is_measured_in_seconds(cells, kind, values):
    column = table(cells).column("q")
    assert (column.type, column.role, column.values.tolist()) == (kind, "feature", values)
    assert column.cells(slice(None)) == cells
    assert table(cells[:1], types={"q": kind}).column("q").values[0] == values[0]


def test_an_older_project_keeps_the_roles_of_its_columns(read):
    text = "took,box,x\n" + "".join(f"1:0{i}:00,{'1' * (i % 2)},{i % 3}\n" for i in range(9))
    assert [x.role for x in read(text).columns] == ["feature"] * 3
    older = read(text, edition=FIRST_EDITION)
    assert [x.role for x in older.columns] == ["id", "ignored", "feature"]


def layout_of(*head, body, **choices):
    rows = [line.split(",") for line in (*head, *(body.format(i, i % 3) for i in range(100, 112)))]
    return find_layout("a", rows, Source(**choices))


@pytest.mark.parametrize("title", [[], ["Staff survey,,", ",,"]])
@pytest.mark.parametrize("ids", [[], [",".join(['{"ImportId":"x"}'] * 3)]])
@pytest.mark.parametrize("body", ["R{},{},4", "R{},Agree,Disagree"])
def test_a_row_of_wording_under_the_names(title, ids, body):
    head = [*title, "Who,Q1,Q2", "Who,Is it good?,Would you come again?", *ids]
    for choices in ({}, {"skip_rows": len(title), "header": True}):
        layout = layout_of(*head, body=body, **choices)
        assert (layout.start, layout.headers) == (len(head), ["Who", "Q1", "Q2"])
        assert layout.wordings == {1: "Is it good?", 2: "Would you come again?"}


@pytest.mark.parametrize(
    "head",
    [
        ["ID,Your age?,You go by?,,", ",Open-Ended Response,Bus,Tram,Car"],
        ["ID,Your age?,You go by?,,", ",,Bus,Tram,Car"],
        ["ID,Your age?,You go by?,You go by?,You go by?", "ID,Your age?,Bus,Tram,Car"],
        ["Staff survey,,,,", ",,,,", "ID,Your age?,You go by?,,", ",Response,Bus,Tram,Car"],
    ],
)
def test_questions_above_their_options(head):
    for choices in ({}, {"skip_rows": len(head) - 2, "header": True}):
        layout = layout_of(*head, body="{},3{},Bus,Tram,", **choices)
        assert layout.headers == ["ID", "Your age?", "Bus", "Tram", "Car"]
        assert (layout.start, layout.wordings) == (
            len(head),
            dict.fromkeys((2, 3, 4), "You go by?"),
        )


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (["name,size,", "Ann,,red"], "n{},{},red"),
        (["text,topic,mood", "Where is it?,lost in the post,a bit cross"], "t{},a{},calm"),
        (["kind,note", "Response,late"], "Response,n{}"),
        (["who,a,b", "Ann,Don't know,Don't know"], "n{},{},4"),
    ],
)
def test_an_odd_first_row_is_still_data(head, body):
    assert layout_of(*head, body=body).start == 1


@pytest.mark.parametrize(
    ("records", "others"),
    [
        ("StartDate,Status,IPAddress,Progress,Duration (in seconds),LocationLatitude", "Q1,Age"),
        ("Respondent ID,Collector ID,Start Date,End Date,Custom Data 1", "Age"),
        ("Start time,Completion time,Email,Name", "Age"),
        ("Timestamp", "How old are you?,How tall?"),
        ("", "Timestamp,Pressure,Heat"),
        ("", "Start Date,End Date,Status,Progress,Duration"),
    ],
)
def test_only_a_survey_tool_has_bookkeeping(records, others):
    names = f"{records},{others}".strip(",").split(",")
    dataset = without_bookkeeping(from_memory(pd.DataFrame(np.eye(len(names)), columns=names)))
    assert ",".join(column.name for column in dataset.features) == others
