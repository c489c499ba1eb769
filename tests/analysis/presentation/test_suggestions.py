from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.analysis.clusterings import clustering_of, shown
from tpc_gui.analysis.cache import Cache
from tpc_gui.analysis.document.groups import Group
from tpc_gui.analysis.presentation.descriptions import describe, describe_groups
from tpc_gui.analysis.presentation.suggestions import Suggestions, suggest
from tpc_gui.analysis.state import Analysis
from tpc_gui.data.kinds.traits import Term
from tpc_gui.data.kinds.vocabulary import words_in
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

LABELS = np.repeat([0, 1], [40, 160])


def names_of(dataset, labels=LABELS):
    return [each.suggestion for each in describe(dataset, clustering_of(labels))]


def terms(text):
    return [Term(word, 1 - 0.15 * at) for at, word in enumerate(text.split())]


def test_penguins_are_named_by_their_columns_and_digits_keep_their_numbers():
    penguins, digits = load(Source(sample="penguins")), load(Source(sample="digits"))
    named = dict(zip(penguins.class_names, names_of(penguins, penguins.classes), strict=True))
    assert named["Gentoo"] == "high flipper_length_mm, Biscoe"
    assert "Torgersen" not in named["Adelie"]  # Only Adelies live there, but most of them do not.
    assert set(names_of(digits, digits.classes)) == {""}


@pytest.mark.parametrize("role", ["truth", "id", "ignored"])
def test_only_features_make_a_name(role):
    noise = np.random.default_rng(0).normal(size=200)
    dataset = from_memory(pd.DataFrame({"x": noise, "kind": np.where(LABELS, "birch", "maple")}))
    assert names_of(dataset.with_role("kind", "feature")) == ["maple", "birch"]
    assert names_of(dataset.with_role("kind", role)) == ["", ""]


def test_a_vague_level_takes_its_column_and_a_nameless_column_says_nothing():
    table = pd.DataFrame({"smoker": np.where(LABELS, "no", "yes")})
    assert names_of(from_memory(table)) == ["smoker: yes", "smoker: no"]
    assert names_of(from_memory(np.outer(LABELS, [1.5, 2.5]))) == ["", ""]


def test_texts_name_the_groups_that_the_users_vectors_made():
    table = pd.DataFrame({"m": np.where(LABELS, "a transfer", "cash at the ATM")})
    dataset = from_memory(table, types={"m": "text"}).with_role("m", "ignored")
    assert names_of(replace(dataset, vectors=np.eye(2)[LABELS])) == ["atm, cash", "transfer"]


def test_names_differ_from_each_other_and_from_given_ones():
    lists = [terms("atm cash fee"), terms("cash atm pin"), terms("top up"), terms("top"), []]
    assert suggest(lists, given=["Top, Up"]) == [("atm", "cash"), ("cash", "pin"), ("top",), (), ()]


def test_a_name_has_no_word_twice_and_is_no_number():
    lists = [terms("charged charge charges fee"), terms("7 pin pink"), terms("car cash")]
    assert suggest(lists) == [("charged", "fee"), ("pin",), ("car", "cash")]


def test_a_name_stays_while_it_is_apt():
    earlier = [("atm", "cash")]
    assert suggest([terms("withdrawal cash fee atm")], earlier) == earlier
    assert suggest([terms("pin code blocked cash atm")], earlier) == [("pin", "code")]
    assert suggest([terms("cash cheque")], earlier) == [("cash", "cheque")]


def test_the_cache_remembers_names_for_the_next_clusters_and_for_an_export():
    texts = ["atm cash fee"] * 30 + ["atm fee"] * 10 + ["transfer"] * 160
    dataset = from_memory(pd.DataFrame({"m": texts}), types={"m": "text"})
    before = shown(Analysis(dataset), clustering_of(np.repeat([0, 1], [30, 170])))
    after, cache = shown(Analysis(dataset), clustering_of(LABELS)), Cache()
    assert describe_groups(cache, dataset, before)[0].suggestion == "cash, atm"
    assert describe_groups(Cache(), dataset, after)[0].suggestion == "atm, fee"
    assert describe_groups(cache.fork(), dataset, after)[0].suggestion == "cash, atm"


def test_a_given_name_hides_the_suggestion():
    group, names = Group(5, 7, "#000000", 1), Suggestions({5: "atm, cash"})
    assert (names.title(group), names.caption(group)) == ("atm, cash", "7 · atm, cash")
    assert names.caption(replace(group, name="Cash")) == "Cash"
    assert names.caption(replace(group, name="Cards › Group 7")) == "Cards › 7 · atm, cash"


def test_the_small_words_of_other_languages_tell_nothing():
    texts = pa.array(["Die Karte wurde nicht geliefert", "Ich habe meine Karte verloren"])
    assert words_in(texts, lambda: None)[1].to_pylist() == ["geliefert", "karte", "verloren"]
    assert "die" in words_in(pa.array(["The plants die"]), lambda: None)[1].to_pylist()
