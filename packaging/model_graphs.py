"""Writes resources/models/: the networks of the pretrained models, as ONNX graphs with no weights.

python packaging/model_graphs.py        # needs the onnx package

Each weight is a placeholder that bears its name in the makers' safetensors file. ONNX Runtime folds
what is done to weights alone, such as transposing them, when it loads a graph.
"""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(__file__).parent.parent / "resources" / "models"
WIDTH, INNER, LAYERS = 384, 1536, 12
SIZES = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "hidden_act": "gelu"}
RUNTIMES_OWN = "com.microsoft"


class Graph:
    def __init__(self, **config: object) -> None:
        """`config` is what a model's config.json must say for its weights to fit."""
        self.config = SIZES | config
        self.nodes, self.inputs, self.constants, self.weights = [], [], [], []

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def weight(self, name: str, *shape: int) -> str:
        tensor = TensorProto(name=name, dims=shape, data_type=TensorProto.FLOAT)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="none")
        self.weights.append(tensor)
        return name

    def integers(self, values: int | list[int]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        output = str(len(self.nodes))
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def part(self, x: str, axis: int, start: int, stop: int) -> str:
        return self.op("Slice", x, *(self.integers([value]) for value in (start, stop, axis)))

    def reshaped(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.integers(list(shape)))

    def linear(self, x: str, name: str, before: int = WIDTH, after: int = WIDTH) -> str:
        matrix = self.op("Transpose", self.weight(f"{name}.weight", after, before))
        return self.op("Add", self.op("MatMul", x, matrix), self.weight(f"{name}.bias", after))

    def normed(self, x: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.{part}", WIDTH) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=self.config["layer_norm_eps"])

    def attention(self, asking: str, x: str, name: str) -> str:
        query = self.linear(asking, f"{name}.query")
        key, value = (self.linear(x, f"{name}.{part}") for part in ("key", "value"))
        heads = self.config["num_attention_heads"]
        return self.op(
            "MultiHeadAttention", query, key, value, num_heads=heads, domain=RUNTIMES_OWN
        )

    def feed_forward(self, x: str, first: str, second: str) -> str:
        inner = self.op("Gelu", self.linear(x, first, after=INNER), domain=RUNTIMES_OWN)
        return self.linear(inner, second, before=INNER)

    def save(self, name: str) -> dict[str, object]:
        """The last node gives the output. Returns the graph's entry in the index."""
        output = helper.make_tensor_value_info(self.nodes[-1].output[0], TensorProto.FLOAT, None)
        tensors = self.constants + self.weights
        graph = helper.make_graph(self.nodes, name, self.inputs, [output], tensors)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIMES_OWN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        (FOLDER / name).write_bytes(model.SerializeToString())
        return {"config": self.config, "weights": [weight.name for weight in self.weights]}


def bert() -> Graph:
    """Devlin et al. (2019), at the size of MiniLM-L12. For texts of one length, with no padding."""
    g = Graph(
        model_type="bert",
        num_attention_heads=12,
        intermediate_size=INNER,
        max_position_embeddings=512,
        layer_norm_eps=1e-12,
    )
    ids = g.input("input_ids", TensorProto.INT64, "texts", "tokens")
    # As an input, this table may have any length, and its hundreds of megabytes are not copied.
    words = g.input("embeddings.word_embeddings.weight", TensorProto.FLOAT, "words", WIDTH)
    places = g.weight("embeddings.position_embeddings.weight", 512, WIDTH)
    places = g.op("Slice", places, g.integers([0]), g.op("Shape", ids, start=1))
    segment = g.part(g.weight("embeddings.token_type_embeddings.weight", 2, WIDTH), 0, 0, 1)
    x = g.op("Add", g.op("Add", g.op("Gather", words, ids), segment), places)
    x = g.normed(x, "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        heard = g.attention(x, x, f"{layer}.attention.self")
        x = g.op("Add", x, g.linear(heard, f"{layer}.attention.output.dense"))
        x = g.normed(x, f"{layer}.attention.output.LayerNorm")
        change = g.feed_forward(x, f"{layer}.intermediate.dense", f"{layer}.output.dense")
        x = g.normed(g.op("Add", x, change), f"{layer}.output.LayerNorm")
    return g


def dinov2() -> Graph:
    """Oquab et al. (2023), the small one. One picture of 224 pixels gives its class token."""
    patch, grid, trained_grid = 14, 16, 37
    g = Graph(
        model_type="dinov2",
        num_attention_heads=6,
        patch_size=patch,
        image_size=patch * trained_grid,
        layer_norm_eps=1e-6,
    )
    pixels = g.input("pixel_values", TensorProto.FLOAT, 1, 3, patch * grid, patch * grid)
    filters = g.weight("embeddings.patch_embeddings.projection.weight", WIDTH, 3, patch, patch)
    bias = g.weight("embeddings.patch_embeddings.projection.bias", WIDTH)
    patches = g.op("Conv", pixels, filters, bias, strides=[patch, patch])

    def tokens(planes: str) -> str:
        return g.op("Transpose", g.reshaped(planes, 1, WIDTH, -1), perm=[0, 2, 1])

    def plus(x: str, change: str, scale: str) -> str:
        return g.op("Add", x, g.op("Mul", change, g.weight(f"{scale}.lambda1", WIDTH)))

    # The positions were learned on a finer grid.
    places = g.weight("embeddings.position_embeddings", 1, 1 + trained_grid**2, WIDTH)
    fine = g.op("Transpose", g.part(places, 1, 1, 1 + trained_grid**2), perm=[0, 2, 1])
    fine = g.reshaped(fine, 1, WIDTH, trained_grid, trained_grid)
    coarse = g.op("Resize", fine, "", "", g.integers([1, WIDTH, grid, grid]), mode="cubic")
    first = g.op("Add", g.weight("embeddings.cls_token", 1, 1, WIDTH), g.part(places, 1, 0, 1))
    x = g.op("Concat", first, tokens(g.op("Add", patches, coarse)), axis=1)
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        asking = normed = g.normed(x, f"{layer}.norm1")
        if number == LAYERS - 1:  # What the last layer makes of the patches is never read.
            x, asking = g.part(x, 1, 0, 1), g.part(normed, 1, 0, 1)
        heard = g.attention(asking, normed, f"{layer}.attention.attention")
        x = plus(x, g.linear(heard, f"{layer}.attention.output.dense"), f"{layer}.layer_scale1")
        normed = g.normed(x, f"{layer}.norm2")
        change = g.feed_forward(normed, f"{layer}.mlp.fc1", f"{layer}.mlp.fc2")
        x = plus(x, change, f"{layer}.layer_scale2")
    g.normed(x, "layernorm")
    return g


if __name__ == "__main__":
    graphs = {"bert-12x384.onnx": bert(), "dinov2-small.onnx": dinov2()}
    index = {name: graph.save(name) for name, graph in graphs.items()}
    (FOLDER / "index.json").write_text(json.dumps(index) + "\n")
