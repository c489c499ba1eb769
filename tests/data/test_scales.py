from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tpc_gui.analysis.presentation.search import search
from tpc_gui.core.progress import silent
from tpc_gui.data.cells import Cells
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.inference import ladders, scales
from tpc_gui.data.inference.table import as_table
from tpc_gui.data.kinds.registry import kind_of
from tpc_gui.data.kinds.traits import GroupSample
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.readers.contents import Contents
from tpc_gui.data.source import Source

NAN = float("nan")
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def table(cells, **choices):
    return from_memory(pd.DataFrame({"q": cells}), **choices)


def declared(cells, steps):
    contents = Contents("a", Source(), [Cells(pa.array(cells))], ["q"])
    contents.scales, contents.types, contents.wordings = {0: steps}, {0: "category"}, {0: "Rank?"}
    return as_table(contents, Source(), silent)


@pytest.mark.parametrize(
    "scale",
    [
        "STRONGLY DISAGREE|disagree|Neither agree nor disagree|Agree|Strongly Agree",
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Never|Rarely|Sometimes|Often|Always",
        "Very dissatisfied|Somewhat dissatisfied|Neutral|Somewhat satisfied|Very satisfied",
        "Poor|Fair|Good|Very good|Excellent",
        "Very poor|Poor|Average|Good|Very good",
        "Extremely unlikely|Unlikely|Neither likely nor unlikely|Likely|Extremely likely",
        "Not at all important|Slightly important|Moderately important|Very important",
        "Not at all crunchy|Not so crunchy|Somewhat crunchy|Very crunchy|Extremely crunchy",
        "None|Mild|Moderate|Severe",
        "Low|Medium|High",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll zu",
        "trifft gar nicht zu|trifft nicht zu|weder noch|trifft zu|trifft völlig zu",
        "Pas du tout d’accord|Plutôt pas d'accord|Neutre|Plutôt d'accord|Tout à fait d'accord",
        "Très insatisfait(e)|Insatisfaite|Neutre|Satisfait|Tres satisfait",
        "Muy en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
        "Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente",
        "Mai|Raramente|A volte|Spesso|Sempre",
        "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
        "非常不同意|不同意|一般|同意|非常同意",
        "1 - Poor|2|3|4|5 = Excellent",
        "0 - Not at all likely|1|2|3|4|5|6|7|8|9|10 - Extremely likely",
        "Very bad (1)|Bad (2)|So-so (3)|Good (4)",
        "Under 18|18-24|25–34|35 to 49|50-64|65+",
        "Less than $25,000|$25,000 - $49,999|$50,000 - $99,999|$100,000 or more",
        "<10k|10-20k|20k-50k|>50k",
        "Less than 1 year|1-2 years|3-5 years|More than 5 years",
        "(-5, 0]|(0, 2.5]|(2.5, 10]",
        "(-0.011, 3.667]|(3.667, 7.333]|(7.333, 11.0]",
        "[-Inf,100)|[100,500)|[500,1e+03)|[1e+03,Inf)",
        "1|2|3|4+",
    ],
)
def test_a_scale_is_put_in_order(scale):
    steps = scale.split("|")
    order = np.random.default_rng(0).permutation(4 * len(steps)) % len(steps)
    cells = [steps[i] for i in order]
    column = table(cells).column("q")
    assert (column.type, column.steps) == ("scale", tuple(steps))
    assert column.values.tolist() == (order + 1).tolist()
    assert column.cells(slice(None)) == cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Strongly disagree", "Agree", "Strongly agree"], [1, 4, 5]),
        (["Agree", "agree", "Neutral"], [4, 4, 3]),
        (["Never", "Often", "Always"], [1, 4, 5]),
        (["2 - Poor", "5 - Excellent", "99 - Don't know"], [2, 5, NAN]),
        (["18-24", "25-34", "45-54", "55+"], [1, 2, 4, 5]),
        (["Agree", "Don’t know / Not sure", "Disagree", "N/A", ".a"], [4, NAN, 2, NAN, NAN]),
        (["nie", "weiß nicht", "immer"], [1, NAN, 5]),
    ],
)
def test_unused_steps_keep_their_places_and_no_answer_is_missing(cells, values):
    np.testing.assert_array_equal(table(cells * 3).column("q").values, values * 3)


@pytest.mark.parametrize(
    "cells",
    [
        ["1 - North", "2 - South", "3 - East"],
        ["good", "bad"],
        ["Agree", "Disagree", "Banana"],
        ["1-2 years", "3-6 months", "7-9 days"],
        ["2-1", "0-3", "1-1"],
        ["10-20", "15-30", "40-50"],
        ["Room 1", "Room 2", "Room 3"],
    ],
)
def test_what_has_no_evident_order_is_a_category(cells):
    assert table(cells * 4).column("q").type == "category"


def test_a_slip_is_named_and_does_not_spoil_the_scale():
    dataset = table([*AGREEMENT * 20, "Agreed"])
    assert (dataset.column("q").steps, dataset.column("q").missing) == (tuple(AGREEMENT), 1)
    assert "“Agreed”" in " ".join(dataset.notes)


def test_numbers_stay_numbers_beside_those_who_do_not_know():
    column = table(["1", "2", "Don't know", "5", "Prefer not to say"] * 4).column("q")
    assert (column.type, column.missing) == ("number", 8)
    dataset = table([*map(str, range(0, 900, 3)), *["Refused"] * 200])
    assert (dataset.column("q").type, dataset.column("q").missing) == ("number", 200)


def test_every_ladder_knows_its_own_names_in_order():
    for ladder in ladders._ladders():
        assert [ladder.rank(name) for name in ladder.names] == list(range(len(ladder.names)))


def test_a_file_may_declare_the_order():
    steps = ("Private", "Corporal", "Major", "General", "Refused")
    column = declared(["Major", "Private", "Refused", None], steps).column("q")
    assert (column.steps, column.wording) == (steps[:4], "Rank?")
    np.testing.assert_array_equal(column.values, [3, 1, NAN, NAN])


def test_the_user_may_call_anything_a_scale_or_a_category(read):
    text = "q,x\nTier 10,1\nTier 2,2\nTier 1,4\n"
    dataset = read(text, types={"q": "scale"})
    assert dataset.column("q").values.tolist() == [3, 2, 1]
    assert "“Tier 1”, “Tier 2” and “Tier 10”" in " ".join(dataset.notes)
    assert read("q,x\nAgree,1\nDisagree,2\n", types={"q": "category"}).column("q").levels


@pytest.mark.parametrize(
    "steps",
    [
        ("Private", "Corporal", "Major", "General"),
        ("Strongly disagree", "Disagree", "Somewhat disagree", "Somewhat agree", "Agree"),
        ("0 - Never", "1", "2", "3 - Always"),
        ("18-24", "25-34", "35-64", "65+"),
    ],
)
def test_new_rows_lie_where_the_fitted_ones_did(steps):
    cells = [*steps, "Don't know"]
    encoder, features = encode(declared(cells, steps))
    for rows in ([0], [1], [3], [1, 3], [3, 0, 2], [-1, 1]):
        new = table([cells[i] for i in rows], types=encoder.types)
        np.testing.assert_array_equal(encoder.transform(new).points, features.points[rows])


@pytest.mark.parametrize(
    ("steps", "names", "values"),
    [
        (AGREEMENT, ["Neither agree nor disagree", "Somewhat agree", "Pear"], [3, 3.5, NAN]),
        (["1 - Poor", "2 - Fair", "3 - Good"], ["5 - Excellent", "2"], [5, 2]),
        (["18-24", "25-34", "35-44"], ["Under 18", "45+"], [0, 4]),
    ],
)
def test_an_answer_first_seen_in_new_rows_finds_its_place(steps, names, values):
    np.testing.assert_array_equal(scales.positions(names, steps), values)


def test_added_rows_take_the_steps_of_the_first(read, tmp_path):
    first = read("q,x\nSomewhat agree,1\nAgree,2\nStrongly disagree,4\n")
    (tmp_path / "more.csv").write_text("q,x\nagree,1\nStrongly agree,5\n")
    column = load(replace(first.source, batches=(str(tmp_path / "more.csv"),))).column("q")
    assert column.values.tolist() == [5, 6, 1, 6, 7]
    assert column.cells(slice(3, 4)) == ["agree"]


def test_descriptions_and_searches_speak_in_steps():
    dataset = table(["Strongly agree"] * 20 + ["Disagree", "Neutral"] * 10)
    kind = kind_of(dataset.column("q"))
    sample = GroupSample(np.arange(40), np.repeat([0, 1], 20), np.ones(2))
    trait = next(kind.describe(dataset, sample, silent))
    assert trait.words() == "“q” averages Strongly agree against Disagree / Neutral"
    assert trait.terms()[0].text == "Strongly agree: q"
    assert [kind.label(x) for x in (1, 3.9, 7)] == [AGREEMENT[0], "Agree", "above Strongly agree"]
    assert len(search(dataset, "q>=neutral").rows) == 30
