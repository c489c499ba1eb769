import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.encoding.made import column, dataset, nearest, numbers, purity
from tpc_gui.data.encoding.encoder import encode

TOPICS = [
    "refund money charge payment invoice account balance",
    "parcel courier delivery tracking address arrived lost",
    "password login locked reset email username security",
]


def messages(topics, rng):
    return [" ".join(["please", *rng.choice(TOPICS[topic].split(), 5)]) for topic in topics]


def test_a_table_of_only_text_is_grouped_by_its_words():
    topics = np.arange(90) % 3
    texts = messages(topics, np.random.default_rng(0))
    encoder, features = encode(dataset(column("message", "text", texts)))
    assert purity(features.points, topics) == 1
    assert set(features.origins) == {"message"}
    assert "TF-IDF" in encoder.notes[0]


@pytest.mark.parametrize(
    "texts",
    [
        ["refunded payments", "refund payment", "lost parcels", "lost my parcle"],
        ["我想申请退款谢谢", "我想申请退款", "包裹还没有送到呢", "包裹还没有送到"],
        ["किताब", "किताबें", "बिकता", "बिकता है"],
    ],
)
def test_word_endings_slips_and_unspaced_scripts_still_match(texts):
    _, features = encode(dataset(column("t", "text", texts)))
    assert nearest(features.points).tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("telling", ["text", "numbers"])
def test_neither_text_nor_numbers_swamp_the_other(telling):
    rng = np.random.default_rng(0)
    classes = np.arange(300) % 3
    table = rng.normal(size=(300, 3)) * 1e3
    if telling == "numbers":
        table += np.eye(3)[classes] * 6e3
    texts = messages(classes if telling == "text" else rng.permutation(classes), rng)
    _, features = encode(dataset(*numbers(table), column("t", "text", texts)))
    assert purity(features.points, classes) > 0.9


@given(st.lists(st.none() | st.text(), max_size=8))
def test_any_texts_give_finite_points(texts):
    table = dataset(column("t", "text", [*texts, " ", "?"]))
    encoder, features = encode(table)
    assert np.isfinite(features.points).all()
    np.testing.assert_array_equal(encoder.transform(table).points, features.points)
