"""A pretrained network, run by ONNX Runtime."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import slices
from tpc_gui.data.encoding.pretrained import Files, graphs

ROWS_AT_ONCE = 4096


class Network:
    """Each run keeps to one core. Callers spread their runs over the others."""

    def __init__(self, files: Files) -> None:
        # By default it reports to its makers from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Some Windows builds ignore the variable.
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        weights = dict(_tensors(files.weights)) if files.weights else {}
        if files.weights:
            names = graphs()[files.network.name]["weights"]
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in names]
            options.add_external_initializers(names, values)
        self._session = onnxruntime.InferenceSession(
            str(files.network), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._tables = {name: weights[name] for name in self._inputs if name in weights}

    def run(self, **offered: np.ndarray) -> np.ndarray:
        """The first output, from those of the inputs that the network takes."""
        offered |= self._tables
        return self._session.run(None, {name: offered[name] for name in self._inputs})[0]


def _tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """A few rows at a time: the library holds the interpreter, and so the window, as it reads."""
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        for name in file.keys():  # noqa: SIM118 - it is no dict
            stored = file.get_slice(name)
            tensor = np.empty(stored.get_shape(), np.float32)
            for rows in slices(len(tensor), ROWS_AT_ONCE):
                tensor[rows] = stored[rows]
            yield name, tensor


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise InputError(
            f"{model} is damaged, or is not a model that gives embeddings ({error}). Choose "
            "another model, or none."
        ) from error


def require_width(model: str, width: int, expected: int) -> None:
    if width != expected:
        raise InputError(
            f"{model} is no longer the model that the clusters were learned with. Put that one "
            "back, or open the project and let it learn again."
        )


def packed(vectors: np.ndarray) -> list[bytes]:
    """Each row at unit length, in float16: precise enough, and half the size to keep."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return [row.tobytes() for row in units.astype(np.float16)]
