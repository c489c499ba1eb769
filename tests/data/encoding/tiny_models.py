"""Made-up models in folders. Their ONNX files are written by hand, field by field."""

import json

import numpy as np

WORDS = ["[UNK]", "[CLS]", "[SEP]", *"abcdefgh"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 16)).astype(np.float32)
FLOAT, INT64 = 1, 7


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _message(*fields):
    """Protocol Buffers, from pairs of a field's number and its value."""
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(8 * number), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(8 * number + 2), _varint(len(data)), data]
    return b"".join(parts)


def _network(operation, inputs, kind, table=None):
    """One operation, whose last input is the network's."""

    def port(name, kind):
        return _message((1, name), (2, _message((1, _message((1, kind))))))

    node = _message(*((1, name) for name in inputs), (2, "out"), (4, operation))
    graph = [(1, node), (2, "tiny"), (11, port(inputs[-1], kind)), (12, port("out", FLOAT))]
    if table is not None:
        sides = ((1, side) for side in table.shape)
        graph.append((5, _message(*sides, (2, FLOAT), (8, inputs[0]), (9, table.tobytes()))))
    return _message((1, 8), (7, _message(*graph)), (8, _message((2, 18))))


def tokenizer():
    frame = {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}
    vocabulary = {word: at for at, word in enumerate(WORDS)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}
    split = {"type": "Whitespace"}
    plain = {"version": "1.0", "model": model, "pre_tokenizer": split, "post_processor": frame}
    return json.dumps(plain).encode()


def recipe(shorter, side):
    sizes = {"size": {"shortest_edge": shorter}, "crop_size": {"height": side, "width": side}}
    return json.dumps(sizes | {"image_mean": [0.5] * 3, "image_std": [0.25] * 3}).encode()


TEXT_FILES = {
    "tokenizer.json": tokenizer(),
    "onnx/model.onnx": _network("Gather", ["table", "input_ids"], INT64, TABLE),
}
"""A token's vector is its row of TABLE."""
PICTURE_FILES = {
    "preprocessor_config.json": recipe(8, 6),
    "model.onnx": _network("Flatten", ["pixel_values"], FLOAT),
}
"""A picture's embedding is its prepared pixels."""


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return str(folder)
