"""The graphs in resources/models, with random weights, against the papers' formulas in NumPy."""

import json

import numpy as np
from PIL import Image
from safetensors.numpy import save
from scipy.special import erf, softmax

from tests.data.encoding.tiny_models import WORDS, recipe, tokenizer, written
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding.picture_model import PictureModel
from tpc_gui.data.encoding.pretrained import graphs
from tpc_gui.data.encoding.sentence_model import SentenceModel

NOISE = np.random.default_rng(0).standard_normal(700_000, np.float32)


class Reference(dict):
    """Makes up each weight when it is first used."""

    def __init__(self, graph):
        self.config = graphs()[graph]["config"]

    def weight(self, name, *shape, size=0.05):
        start = 101 * len(self)
        return self.setdefault(name, size * NOISE[start : start + np.prod(shape)].reshape(shape))

    def linear(self, x, name, width=384):
        matrix = self.weight(f"{name}.weight", width, x.shape[1])
        return x @ matrix.T + self.weight(f"{name}.bias", width)

    def norm(self, x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * self.weight(f"{name}.weight", 384, size=1) + self.weight(f"{name}.bias", 384)

    def attend(self, x, name, output):
        q, k, v = (
            np.array(
                np.hsplit(self.linear(x, f"{name}.{part}"), self.config["num_attention_heads"])
            )
            for part in ("query", "key", "value")
        )
        return self.linear(np.hstack(softmax(q @ k.mT / q.shape[2] ** 0.5, axis=2) @ v), output)

    def feed(self, x, first, second):
        x = self.linear(x, first, 1536)
        return self.linear(x * (1 + erf(x / 2**0.5)) / 2, second)

    def saved(self, folder, files):
        config = json.dumps(self.config | {"more": 1}).encode()
        return written(folder, files | {"config.json": config, "model.safetensors": save(self)})


def assert_same_direction(found, expected):
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=3e-4)


def test_the_graph_for_texts_is_bert(tmp_path):
    r, ids = Reference("bert-12x384.onnx"), [1, 5, 3, 0, 9, 2]
    x = r.weight("embeddings.word_embeddings.weight", len(WORDS), 384)[ids]
    x = x + r.weight("embeddings.position_embeddings.weight", 512, 384)[: len(ids)]
    x = x + r.weight("embeddings.token_type_embeddings.weight", 2, 384)[0]
    x = r.norm(x, "embeddings.LayerNorm")
    for at in (f"encoder.layer.{number}" for number in range(12)):
        x = x + r.attend(x, f"{at}.attention.self", f"{at}.attention.output.dense")
        x = r.norm(x, f"{at}.attention.output.LayerNorm")
        x = x + r.feed(x, f"{at}.intermediate.dense", f"{at}.output.dense")
        x = r.norm(x, f"{at}.output.LayerNorm")
    model = SentenceModel(r.saved(tmp_path, {"tokenizer.json": tokenizer()}))
    assert_same_direction(model.embed(["a b c d", "c a zzz g"], silent)[1], x.mean(axis=0))


def bicubic(fine, coarse):
    """The matrix of Keys's kernel with a = −0.75, as PyTorch has it."""
    gaps = np.abs(
        (np.arange(coarse)[:, None] + 0.5) * fine / coarse - 0.5 - np.arange(-2, fine + 2)
    )
    near, far = np.polyval([1.25, -2.25, 0, 1], gaps), np.polyval([-0.75, 3.75, -6, 3], gaps)
    edges_repeated = np.eye(fine)[np.arange(-2, fine + 2).clip(0, fine - 1)]
    return (np.select([gaps <= 1, gaps < 2], [near, far]) @ edges_repeated).astype(np.float32)


def test_the_graph_for_pictures_is_dinov2(tmp_path):
    r = Reference("dinov2-small.onnx")
    pixels = np.random.default_rng(0).integers(256, size=(224, 224, 3), dtype=np.uint8)
    patches = (pixels / np.float32(255) - 0.5).reshape(16, 14, 16, 14, 3) / 0.25
    filters = r.weight("embeddings.patch_embeddings.projection.weight", 384, 3, 14, 14)
    x = np.einsum("yixjc,dcij->yxd", patches, filters, optimize=True)
    x += r.weight("embeddings.patch_embeddings.projection.bias", 384)
    (places,), shrink = (
        r.weight("embeddings.position_embeddings", 1, 1370, 384, size=1),
        bicubic(37, 16),
    )
    x += np.einsum("yi,xj,ijd->yxd", shrink, shrink, places[1:].reshape(37, 37, -1), optimize=True)
    x = np.vstack([r.weight("embeddings.cls_token", 1, 1, 384)[0] + places[0], *x])
    for at in (f"encoder.layer.{number}" for number in range(12)):
        scales = [r.weight(f"{at}.layer_scale{k}.lambda1", 384, size=0.5) for k in (1, 2)]
        names = f"{at}.attention.attention", f"{at}.attention.output.dense"
        x = x + scales[0] * r.attend(r.norm(x, f"{at}.norm1"), *names)
        x = x + scales[1] * r.feed(r.norm(x, f"{at}.norm2"), f"{at}.mlp.fc1", f"{at}.mlp.fc2")
    expected = r.norm(x, "layernorm")[0]
    Image.fromarray(pixels).save(path := tmp_path / "noise.bmp")
    model = PictureModel(r.saved(tmp_path, {"preprocessor_config.json": recipe(224, 224)}))
    assert_same_direction(np.frombuffer(model.summary(str(path), None), np.float16), expected)
