"""Sentence embeddings through ONNX Runtime. Only `download` touches the network."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui.core.errors import InputError
from tpc_gui.core.parallel import in_turn, slices
from tpc_gui.core.progress import Cancelled, Progress
from tpc_gui.data.encoding.disk_cache import remembered

STEP = "Embedding the texts"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
NETWORK = "onnx/model.onnx"
MOST_TOKENS = 256
BATCH_TOKENS = 256
BATCH_TEXTS = 512


def installed() -> bool:
    """Whether the `text` extra is there."""
    return all(find_spec(name) for name in ("huggingface_hub", "onnxruntime", "tokenizers"))


def is_cached(model: str) -> bool:
    """Whether this model, a name or a folder, can be used with no download."""
    return installed() and _files(model) is not None


def download(model: str, progress: Progress) -> None:
    """Fetch a model from the Hugging Face Hub into its usual cache, unless it is there."""
    _require_installed()
    if is_cached(model):
        return
    if Path(model).is_absolute():
        raise _not_here(model)
    # The transfer reports rarely, and not at all while it waits for the network. It has a thread
    # of its own so that Cancel need not wait for it, nor quitting.
    transfer = _Transfer(model)
    threading.Thread(target=transfer.run, daemon=True).start()
    try:
        while not wait([transfer.result], timeout=0.1).done:
            progress("Downloading the sentence model", transfer.share)
    finally:
        transfer.abandoned = True
    transfer.result.result()


class _Transfer:
    def __init__(self, model: str) -> None:
        self.model = model
        self.share = 0.0
        self.abandoned = False
        self.result: Future[None] = Future()

    def run(self) -> None:
        try:
            self._fetch()
        except Exception as error:
            self.result.set_exception(self._explained(error))
        else:
            self.result.set_result(None)

    def _fetch(self) -> None:
        from huggingface_hub import constants, hf_hub_download
        from tqdm import tqdm

        transfer = self

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: Any = 1) -> None:
                if transfer.abandoned:
                    raise Cancelled
                self.n += n
                if name == NETWORK and self.total:
                    transfer.share = self.n / self.total

        constants.HF_HUB_DISABLE_XET = True  # That transport cannot be stopped from its bar.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        for name in (TOKENIZER, NETWORK):
            hf_hub_download(self.model, name, tqdm_class=Bar)

    def _explained(self, error: Exception) -> InputError:
        from huggingface_hub import errors

        absent = (errors.RepositoryNotFoundError, errors.RemoteEntryNotFoundError)
        if isinstance(error, (*absent, errors.HFValidationError)):
            return InputError(
                f"The Hugging Face Hub has no model “{self.model}” with {TOKENIZER} and "
                f"{NETWORK}. Check the name, or use {DEFAULT_MODEL}."
            )
        if isinstance(error, OSError) and error.strerror:
            return InputError(
                f"{self.model} could not be saved: {error.strerror}. Make room in your home "
                "folder, or set HF_HOME to another one."
            )
        return InputError(
            f"{self.model} could not be downloaded: this computer seems to be offline, or the "
            "Hugging Face Hub is out of reach. Try again, or choose a folder that holds the model."
        )


class SentenceModel:
    """A loaded model. A text's embedding is the mean over its tokens, at unit length."""

    def __init__(self, model: str) -> None:
        _require_installed()
        # By default it reports to its makers from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()  # Some Windows builds ignore the variable.
        files = _files(model)
        if files is None:
            raise _not_here(model)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Idle threads that spin would take a core from the window.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(str(files[0]))
            tokenizer.truncation, tokenizer.padding = Truncation(max_length=MOST_TOKENS), None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                str(files[1]), options, providers=["CPUExecutionProvider"]
            )
            self.width: int = self._run(np.array([self._tokenizer.encode("a").ids])).shape[1]
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(
                f"{model} is damaged, or is not a sentence-embedding model ({error}). Choose "
                "another model, or the built-in word counts."
            ) from error
        self._identity = repr([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files])

    def embed(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        """A float16 row for each text: precise enough, and half the size to keep."""

        def compute(positions: list[int]) -> list[bytes]:
            return self._compute([batch[position] for position in positions], tick)

        embeddings = np.empty((len(texts), self.width), np.float16)
        for part in in_turn(len(texts), BATCH_TEXTS, progress, STEP):
            batch, tick = texts[part], partial(progress, STEP, part.start / len(texts))
            found = remembered([self._identity + text for text in batch], compute)
            embeddings[part] = [np.frombuffer(b, np.float16) for b in found]
        return embeddings

    def _compute(self, texts: list[str], tick: Callable[[], None]) -> list[bytes]:
        # Texts of one length go together: no padding to pay for, or to colour the result.
        by_length: defaultdict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for position, text in enumerate(texts):
            tick()
            ids = self._tokenizer.encode(text).ids
            by_length[len(ids)].append((position, ids))
        found: dict[int, np.ndarray] = {}
        for length, group in by_length.items():
            for part in slices(len(group), BATCH_TOKENS // length):
                tick()
                positions, tokens = zip(*group[part], strict=True)
                found.update(zip(positions, self._run(np.array(tokens)), strict=True))
        return [found[position].astype(np.float16).tobytes() for position in range(len(texts))]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {item.name: offered[item.name] for item in self._session.get_inputs()}
        pooled = self._session.run(None, wanted)[0].mean(axis=1)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True)


def _files(model: str) -> tuple[Path, Path] | None:
    """The tokeniser and the network, if both are on this computer."""
    if Path(model).is_dir():
        tokenizer = Path(model, TOKENIZER)
        networks = [
            path for path in (Path(model, NETWORK), Path(model, "model.onnx")) if path.is_file()
        ]
        return (tokenizer, networks[0]) if tokenizer.is_file() and networks else None
    from huggingface_hub import errors, try_to_load_from_cache

    try:
        first, second = (try_to_load_from_cache(model, name) for name in (TOKENIZER, NETWORK))
    except errors.HFValidationError:
        return None
    return (
        (Path(first), Path(second)) if isinstance(first, str) and isinstance(second, str) else None
    )


def _not_here(model: str) -> InputError:
    if Path(model).is_absolute() or Path(model).is_dir():
        return InputError(
            f"The folder {model} holds no sentence model. Choose one with {TOKENIZER} and "
            f"model.onnx (or {NETWORK})."
        )
    return InputError(
        f"The sentence model {model} has not been downloaded on this computer. Download it on "
        "the Data page, or use the built-in word counts."
    )


def _require_installed() -> None:
    if not installed():
        raise InputError(
            "Sentence embeddings need the “text” extra, which is not installed. In the folder of "
            'tpc-gui\'s source, run: pip install ".[text]"'
        )
