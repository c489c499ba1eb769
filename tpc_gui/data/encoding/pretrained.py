"""Which pretrained models there are, and where their files lie. Nothing here uses the network."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from tpc_gui.bundled import RESOURCES
from tpc_gui.core.errors import InputError

Sort = Literal["texts", "pictures"]

GRAPHS = RESOURCES / "models"
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
NETWORKS = ("onnx/model.onnx", "model.onnx")
PREPARATION: dict[Sort, str] = {"texts": "tokenizer.json", "pictures": "preprocessor_config.json"}
"""The file that says how an item becomes the network's input, and so what a model is for."""
EXTRA = ("huggingface_hub", "onnxruntime", "safetensors", "tokenizers")
HOW_TO_INSTALL = 'In the folder of tpc-gui\'s source, run: pip install ".[models]"'


@dataclass(frozen=True)
class Offer:
    sort: Sort
    revision: str
    megabytes: int


ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PICTURES = "facebook/dinov2-small"
OFFERS = {
    ENGLISH: Offer("texts", "751bff37182d3f1213fa05d7196b954e230abad9", 91),
    MULTILINGUAL: Offer("texts", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 480),
    PICTURES: Offer("pictures", "ed25f3a31f01632728cabb09d1542f84ab7b0056", 88),
}


@dataclass(frozen=True)
class Files:
    sort: Sort
    preparation: Path
    network: Path
    weights: Path | None = None
    """Set when the network is one of our graphs, which have none of their own."""

    @property
    def identity(self) -> str:
        """Changes whenever the model does."""
        paths = filter(None, (self.preparation, self.weights or self.network))
        return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths])


def installed() -> bool:
    """Whether the `models` extra is there."""
    return all(map(find_spec, EXTRA))


def require_installed() -> None:
    if not installed():
        raise InputError(
            f"Pretrained models need the “models” extra, which is not installed. {HOW_TO_INSTALL}"
        )


def is_folder(model: str) -> bool:
    """Rather than a name on the Hub. The folder need not exist."""
    return Path(model).is_absolute() or os.path.isdir(model)  # noqa: PTH112 - it never raises


def short_name(model: str) -> str:
    """For notes and reports, which are passed on: the path to a folder is private."""
    # A project may come from another system, and this class knows the paths of all.
    path = PureWindowsPath(model)
    return path.name if path.root or is_folder(model) else model


def is_cached(model: str) -> bool:
    """Whether this model, a name or a folder, can be used with no download."""
    return installed() and _find(model) is not None


def files_of(model: str, sort: Sort | None = None) -> Files:
    """The model must be on this computer, and be for that sort of item."""
    require_installed()
    files = _find(model)
    if files is None and is_folder(model):
        raise InputError(
            f"The folder {model} holds no pretrained model that can be run. {requirements(sort)}"
        )
    if files is None:
        raise InputError(
            f"The model {model} has not been downloaded on this computer. Choose it again on the "
            f"Data page, or give “tpc run” the option --model {model}."
        )
    if sort not in (None, files.sort):
        raise InputError(f"{model} is a model for {files.sort}. Choose one for {sort}.")
    return files


def requirements(sort: Sort | None = None) -> str:
    needed = " or ".join(name for each, name in PREPARATION.items() if sort in (None, each))
    return (
        f"A model needs {needed}, and also {' or '.join(NETWORKS)}, or else the {CONFIG} and "
        f"{WEIGHTS} of a network built like those that the Data page offers."
    )


def graphs() -> dict[str, dict[str, Any]]:
    """For each of our graphs, the `config` that it implements and the `weights` that it takes."""
    return json.loads((GRAPHS / "index.json").read_bytes())


def graph_for(config: Path) -> Path | None:
    """Ours for the network that this file describes."""
    try:
        stated = json.loads(config.read_bytes()).items()
    except (OSError, ValueError, AttributeError):
        return None
    fitting = (name for name, graph in graphs().items() if graph["config"].items() <= stated)
    return next((GRAPHS / name for name in fitting), None)


def _find(model: str) -> Files | None:
    if is_folder(model):
        return _among(lambda name: path if os.path.isfile(path := Path(model, name)) else None)  # noqa: PTH113
    files = _among(partial(_in_cache, model, OFFERS[model].revision if model in OFFERS else "main"))
    if files is None and model == ENGLISH:  # Release 0.2 took whichever revision was the latest.
        return _among(partial(_in_cache, model, "main"))
    return files


def _among(file: Callable[[str], Path | None]) -> Files | None:
    for sort, name in PREPARATION.items():
        if preparation := file(name):
            if network := next(filter(None, map(file, NETWORKS)), None):
                return Files(sort, preparation, network)
            config, weights = file(CONFIG), file(WEIGHTS)
            if config and weights and (graph := graph_for(config)):
                return Files(sort, preparation, graph, weights)
    return None


def _in_cache(model: str, revision: str, name: str) -> Path | None:
    from huggingface_hub import errors, try_to_load_from_cache

    try:
        found = try_to_load_from_cache(model, name, revision=revision)
    except errors.HFValidationError:
        return None
    return Path(found) if isinstance(found, str) else None
