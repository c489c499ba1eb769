from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from tpc_gui.analysis.presentation import search as module
from tpc_gui.analysis.presentation.likeness import like_phrase, like_rows
from tpc_gui.analysis.presentation.query import spelled
from tpc_gui.analysis.presentation.search import search
from tpc_gui.core.errors import InputError
from tpc_gui.core.features import Features
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.load import from_memory

TABLE = pd.DataFrame(
    [
        ("T007", "My PIN, at the École", "New York", 12.5, "2024-01-31 09:30"),
        ("T17", "topping up a.*b by 2.5", "York", None, "2024-02-01 00:00"),
        ("pin_3", "Top-up didn’t come at 12:30", 'The "Pins"', 2.5, "2025-02-28 23:59"),
        ("T0071", "我的ATM银行卡, Straße 2.", None, -4000, None),
    ]
    * 20,
    columns=["ref", "message", "home town", "mass", "day"],
)
DATASET = from_memory(TABLE, types={"message": "text", "day": "date"})


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        *[("", [0, 1, 2, 3]), ("pin", [0, 2]), ("nan", []), ("opping", [])],
        *[("éCOLE", [0]), ("ecole", [0]), ("STRASSE", [3]), ("didn't", [2])],
        *[("a.*b", [1]), (".+", []), ("[a-z", []), ("\\", []), ("12:30", [2])],
        *[("pin york", [0]), ("york -pin", [1]), ('"top up"', [2]), ("“up top", [])],
        *[("top", [2]), ("topp", [1]), ("topp ", []), ("top*", [1, 2]), ("*ping", [1])],
        *[("t007", [0]), ("t00", [0, 3]), ("2.5", [1, 2]), ("2", [3]), ("-4,000", [3])],
        *[("银行", [3]), ("atm", [3]), ("message:pin", [0]), ("Message: pin", [0])],
        *[("home town:york", [0, 1]), ('"home town"=york', [1]), ('home town=""', [3])],
        *[
            ("mass:12.50", [0]),
            ("mass > 2.5", [0]),
            ("mass:<=2.5", [2, 3]),
            ("mass>", [0, 1, 2, 3]),
        ],
        *[("mass>=2.5 mass<12.5", [2]), ('-mass=""', [0, 2, 3]), ("mass:heavy", [])],
        *[("day:2024", [0, 1]), ("day>2024-01", [1, 2]), ("day<=31/01/2024", [0])],
        *[("day=2025-02-28", [2]), ('day<"2024-01-31 10:00"', [0])],
        (spelled("home town", "=", 'The "Pins"'), [2]),
    ],
)
def test_a_query_finds_these_rows_in_every_chunk(query, rows, monkeypatch):
    monkeypatch.setattr(module, "CHUNK", 30)
    assert search(DATASET, query).rows.tolist() == [row for row in range(80) if row % 4 in rows]


def test_a_chosen_column_holds_for_conditions_that_name_none():
    assert set(search(DATASET, "pin", "ref").rows % 4) == {2}
    assert set(search(DATASET, "> 0 home town:york", "mass").rows % 4) == {0}


def test_it_says_when_a_word_was_taken_for_the_start_of_one():
    remarks = [search(DATASET, query).remark for query in ("topp", "top", "zebra")]
    assert remarks == ["Words starting “topp”", "", ""]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("mass>heavy", "not a number"), ("day<2024-13", "not a date"), ("ref>3", "no numbers")],
)
def test_a_comparison_that_cannot_be_made_names_its_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        search(DATASET, query)


PIECES = st.sampled_from(
    ["mass", "day", "ref", '"', "a " * 150, "1e999", "0000", *" :=<>*-\\(\u0301"]
)


@settings(max_examples=60, deadline=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=6).map("".join))
def test_any_text_gives_rows_or_a_message(query):
    with suppress(InputError):
        assert len(search(DATASET, query).rows) % 20 == 0


def test_rows_are_ranked_by_the_nearest_example_and_cut_at_the_edge_of_their_blob():
    blob = np.arange(300) % 5
    dataset = from_memory(30 * np.eye(5)[blob] + np.random.default_rng(0).normal(size=(300, 5)))
    _, features = encode(dataset)
    found = like_rows(dataset, features, np.array([0, 1]))
    distances = cdist(features.points, features.points[:2]).min(axis=1)
    assert found.rows.tolist() == np.argsort(distances, kind="stable").tolist()
    assert sorted(found.rows[: found.cut]) == np.flatnonzero(blob < 2).tolist()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_with_a_similarity_the_closest_rows_are_the_linked_ones(form):
    links = form((np.arange(12)[:, None] % 4 == np.arange(12) % 4).astype(float))
    dataset = replace(from_memory(np.ones((12, 1))), similarity=links)
    found = like_rows(dataset, Features(None, links, np.arange(12)), np.array([5]))
    assert found.rows[: found.cut].tolist() == [5, 1, 9]


def test_a_phrase_or_a_text_finds_its_topic_and_no_empty_text():
    topics = ["refund for my order", "forgot the passcode", "exchange rate abroad", "lost card"]
    texts = [f"{topic} {end}" for end in ("today", "please", "again", "now") for topic in topics]
    dataset = from_memory(pd.DataFrame({"m": [*texts, None]}), types={"m": "text"})
    encoder, features = encode(dataset)
    for found in (
        like_phrase(encoder, features, "forgotten pascode"),
        like_rows(dataset, features, np.array([1])),
    ):
        assert sorted(found.rows[: found.cut]) == [1, 5, 9, 13]
    assert not len(like_phrase(encoder, features, "银行").rows)
    with pytest.raises(InputError, match="No column of text"):
        like_phrase(*encode(from_memory(np.eye(3))), "refund")
