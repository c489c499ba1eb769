"""Texts on a few topics, and a sentence model for them that needs no download."""

import zlib

import numpy as np

from tpc_gui.data.encoding import pretrained
from tpc_gui.data.encoding.sentence_model import SentenceModel

TOPICS = {
    "Pets": "pets dog cat puppy kitten leash",
    "Weather": "weather rain snow storm cloud wind",
    "Money": "money price cost bank coin loan",
}
WIDTH = 128


def write_messages(path, each=30):
    """Returns each row's topic."""
    random, topics = np.random.default_rng(0), list(TOPICS) * each
    texts = (" ".join(random.choice(TOPICS[topic].split()[1:], 4)) for topic in topics)
    path.write_text("message\n" + "".join(f"{text} no{at}\n" for at, text in enumerate(texts)))
    return np.array(topics)


def fake_model(monkeypatch):
    """Words of one topic point much the same way, and any other word a way of its own."""

    def direction(word):
        return np.random.default_rng(zlib.crc32(word.encode())).normal(size=WIDTH)

    def meaning(word):
        topics = (topic for topic, words in TOPICS.items() if word in words.split())
        return direction(word) + 2 * sum(map(direction, topics))

    def embed(self, texts, progress):
        sums = np.array([sum(map(meaning, text.lower().split())) for text in texts])
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)

    monkeypatch.setattr(SentenceModel, "__init__", lambda self, _: setattr(self, "width", WIDTH))
    monkeypatch.setattr(SentenceModel, "embed", embed)
    monkeypatch.setattr(pretrained, "is_cached", lambda model: True)
    return "fake"
