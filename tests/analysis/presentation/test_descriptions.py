from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.analysis.clusterings import clustering_of
from tpc_gui.analysis.presentation import descriptions
from tpc_gui.analysis.presentation.descriptions import describe
from tpc_gui.data.load import from_memory, load
from tpc_gui.data.source import Source

LABELS = np.repeat([0, 1], [40, 160])
TWO = clustering_of(LABELS)


def traits_of(types=None, **columns):
    return describe(from_memory(pd.DataFrame(columns), types=types), TWO)[0].traits


def test_penguins_are_described_in_plain_words_without_the_true_class():
    dataset = load(Source(sample="penguins"))
    found = describe(dataset, clustering_of(dataset.classes))
    gentoo = found[dataset.class_names.index("Gentoo")]
    assert gentoo.size == 124
    assert "“body_mass_g” is high: 5,080 against 3,710" in gentoo.traits
    assert "“island” is Biscoe: 100% against 20%" in gentoo.traits
    assert not any("species" in trait for each in found for trait in each.traits)


@pytest.mark.parametrize(
    ("inside", "outside", "text"),
    [
        (0.012, 0.5, "“x” is low: 0.012 against 0.500"),
        (1_000_002, 1_000_001, "“x” is high: 1,000,002 against 1,000,001"),
        (3e-30, 1e-30, "“x” is high: 3e-30 against 1e-30"),
    ],
)
def test_figures_have_the_digits_that_tell_them_apart(inside, outside, text):
    assert traits_of(x=np.where(LABELS, outside, inside)) == (text,)


def test_noise_constants_and_columns_missing_on_one_side_say_nothing():
    noise = np.random.default_rng(0).normal(size=200)
    assert traits_of(a=noise, b=np.ones(200), c=np.where(LABELS, noise, np.nan)) == ()


def test_dates_and_words():
    day = pd.to_datetime(np.where(LABELS, "2024-06-01", "2020-01-15"))
    assert traits_of(day=day) == ("“day” is early: 2020-01-15 against 2024-06-01",)
    message = np.where(LABELS, "my card was declined", "my card is lost")
    assert traits_of({"m": "text"}, m=message) == ("telling words: lost",)
    assert traits_of({"m": "text"}, m=["?", None] * 100) == ()


def test_pictures_are_described_by_region():
    pictures = np.zeros((200, 9, 9))
    pictures[LABELS == 0, :3, 6:] = 200
    dataset = from_memory(sparse.csr_array(pictures.reshape(200, -1)))
    found = describe(replace(dataset, picture_shape=(9, 9)), TWO)
    assert found[0].traits == ("pixels at the top right are high: 200 against 0",)


def test_features_without_names_go_by_their_number():
    vectors = np.outer(LABELS == 0, [0, 0, 2.0])
    dataset = replace(from_memory(np.ones((200, 1))), vectors=vectors)
    assert describe(dataset, TWO)[0].traits == ("feature no. 3 is high: 2.00 against 0.00",)
    counted = replace(dataset, vectors=sparse.csr_array(vectors))
    assert describe(counted, TWO)[0].traits == ("telling features: no. 3",)


def test_similarities_and_networks():
    blocks = np.where(LABELS[:, None] == LABELS, 0.8, 0.1) + 0.2 * np.eye(200)
    dataset = replace(from_memory(np.ones((200, 1))), similarity=blocks)
    expected = "mean similarity 0.800 among its rows, against 0.100 to the others"
    assert describe(dataset, TWO)[0].traits == (expected,)
    links = sparse.csr_array(np.ones((200, 200)) - np.eye(200))
    found = describe(replace(dataset, similarity=links), TWO)
    assert found[0].traits == ("20% of its links stay within it",)


def test_a_sample_is_weighted_back_to_the_clusters_sizes(monkeypatch):
    monkeypatch.setattr(descriptions, "SAMPLED_ROWS", 100)
    labels = np.repeat([0, 1, 2], [100, 100, 900])
    found = describe(from_memory(np.array([[900.0], [200], [100]])[labels]), clustering_of(labels))
    assert found[0].traits[0].endswith("900 against 110")


def test_members_are_typical_or_doubtful_but_not_both():
    clustering = clustering_of([0, 0, 0, 0, 1], [0.6, 0.99, 0.95, 0.8, 0.4])
    first, lone = describe(from_memory(np.eye(5)), clustering)
    assert (first.typical.tolist(), first.doubtful.tolist()) == ([1, 2], [0, 3])
    assert (lone.typical.tolist(), lone.doubtful.tolist()) == ([4], [])


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("It didn't come, isn’t here and wont top up my card's PIN", "come, pin, top"),
        ("मेरा पैसा", "पैसा, मेरा"),
        ("银行卡のカード", "カード, 行卡, 银行"),
    ],
)
def test_telling_words_are_whole_words_in_any_script(message, words):
    texts = np.where(LABELS, "my card", message)
    assert traits_of({"m": "text"}, m=texts) == (f"telling words: {words}",)


def test_an_empty_text_is_not_typical_unless_all_are_empty():
    table = pd.DataFrame({"m": [None, " ", "lost card", "card lost", None, None]})
    first, second = describe(
        from_memory(table, types={"m": "text"}), clustering_of([0, 0, 0, 0, 1, 1])
    )
    assert (first.typical.tolist(), second.typical.tolist()) == ([2, 3], [4])
