import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.data.encoding.made import column, dataset, nearest
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding import pretrained
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH, files_of, is_cached
from tpc_gui.data.encoding.sentence_model import SentenceModel

PARAPHRASES = [
    "How much does it cost?",
    "Tell me the price.",
    "My puppy keeps barking",
    "That dog is noisy",
    "It will rain tomorrow",
    "Wet weather ahead",
]


@pytest.fixture(scope="module")
def model():
    try:
        download(ENGLISH, silent)
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return ENGLISH


def texts(model):
    return dataset(column("t", "text", PARAPHRASES), text_model=model)


def test_the_real_model_pairs_paraphrases_that_share_no_word(model):
    encoder, features = encode(texts(model))
    assert nearest(features.points).tolist() == [1, 0, 3, 2, 5, 4]
    new = encoder.transform(dataset(column("t", "text", [PARAPHRASES[3], "long " * 9000, None])))
    np.testing.assert_array_equal(new.points[0], features.points[3])
    assert np.isfinite(new.points).all() and not new.points[2].any()


def test_embeddings_are_computed_once(model, monkeypatch):
    first = encode(texts(model))[1].points
    monkeypatch.delattr(SentenceModel, "_compute")
    np.testing.assert_array_equal(encode(texts(model))[1].points, first)


def test_a_folder_serves_as_the_model(model, tmp_path):
    assert not is_cached(str(tmp_path))
    with pytest.raises(InputError, match="holds no pretrained model"):
        encode(texts(str(tmp_path)))
    for file in (files_of(model).preparation, files_of(model).network):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    np.testing.assert_array_equal(
        encode(texts(str(tmp_path)))[1].points, encode(texts(model))[1].points
    )
    (tmp_path / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        encode(texts(str(tmp_path)))


def test_the_runtime_keeps_no_telemetry(model, tmp_path):
    """With it on, a device id and a queue of events are written to the user's cache."""
    folder = files_of(model).preparation.parent
    code = f"from {SentenceModel.__module__} import SentenceModel; SentenceModel({str(folder)!r})"
    others = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path))
    subprocess.run([sys.executable, "-c", code], env=others | home, check=True, timeout=120)
    assert not list(tmp_path.iterdir())


def test_encoding_never_downloads():
    with pytest.raises(InputError, match="has not been downloaded"):
        encode(texts("example/not-here"))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    assert not is_cached(ENGLISH)
    for attempt in (lambda: download(ENGLISH, silent), lambda: encode(texts(ENGLISH))):
        with pytest.raises(InputError, match="“models” extra"):
            attempt()


DOWNLOAD = """
from tpc_gui.core.progress import Cancelled
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import is_cached

def progress(step, done):
    if done:
        print("reached", done)
        raise Cancelled

try:
    download("example/model", progress)
except Exception as error:
    print(type(error).__name__, error)
print("cached", is_cached("example/model"))
"""


@pytest.fixture
def heard():
    """The path and the user agent of each request to the hub."""
    return []


@pytest.fixture
def hub(heard):
    """A hub whose network file stalls half way."""
    finished, half = threading.Event(), 10 * 2**20

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            heard.append((self.path, self.headers["User-Agent"]))
            self.stalls = self.path.endswith(".onnx")
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{len(self.path)}"')
            self.send_header("Content-Length", str(2 * half if self.stalls else 2))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(bytes(half) if self.stalls else b"{}")
            if self.stalls:
                finished.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        finished.set()
        server.shutdown()


def downloading(hub, home, **variables):
    others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    ours = {"HF_HOME": str(home), "HF_ENDPOINT": hub, "no_proxy": "127.0.0.1", **variables}
    command = [sys.executable, "-c", DOWNLOAD]
    return subprocess.check_output(command, env=others | ours, text=True, timeout=120)


def test_a_stalled_download_shows_progress_and_can_be_cancelled(hub, tmp_path):
    assert downloading(hub, tmp_path).split() == ["reached", "0.5", "Cancelled", "cached", "False"]


def test_a_download_asks_for_the_model_and_tells_nothing_else(hub, heard, tmp_path):
    downloading(hub, tmp_path, AI_AGENT="example")
    paths, agents = zip(*heard, strict=True)
    assert all(path.startswith("/example/model/") for path in paths)
    assert not any("agent/" in agent or "torch/" in agent for agent in agents)


def test_being_offline_is_said(hub, tmp_path):
    output = downloading(hub, tmp_path, HF_HUB_OFFLINE="1")
    assert output.startswith("InputError") and "offline" in output
