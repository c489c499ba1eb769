import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import close_session, constants

from tests.data.encoding.tiny_models import PICTURE_FILES, TEXT_FILES, written
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.encoding.hub import download
from tpc_gui.data.encoding.pretrained import ENGLISH, OFFERS, PICTURES, files_of, is_cached
from tpc_gui.data.encoding.sentence_model import SentenceModel


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub of our own, which serves `files` for any model, or else its `refusal`."""
    hub = SimpleNamespace(
        files={}, refusal=(404, "EntryNotFound"), revisions=set(), telemetry=set()
    )

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            revision, name = self.path.partition("/resolve/")[2].split("/", 1)
            hub.revisions.add(revision)
            hub.telemetry.add(not constants.HF_HUB_DISABLE_TELEMETRY)
            self.data = hub.files.get(name, b"")
            self.send_response(200 if self.data else hub.refusal[0])
            self.send_header("X-Error-Code", "" if self.data else hub.refusal[1])
            self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
            self.send_header("ETag", f'"{len(self.data)}"')
            self.send_header("Content-Length", str(len(self.data)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.data)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        hub.address = f"127.0.0.1:{server.server_port}"
        template = "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", f"http://{hub.address}")
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", constants.ENDPOINT + template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        close_session()
        yield hub
        close_session()
        server.shutdown()


def test_our_models_come_at_their_pinned_revision(hub):
    hub.files = PICTURE_FILES
    assert not is_cached(PICTURES)
    download(PICTURES, silent)
    assert hub.revisions == {OFFERS[PICTURES].revision}
    assert files_of(PICTURES).sort == "pictures"


def test_the_client_sends_no_telemetry(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    hub.files = PICTURE_FILES
    download(PICTURES, silent)
    assert hub.telemetry == {False}


@pytest.mark.parametrize("code", ["EntryNotFound", ""], ids=["hub", "mirror"])
@pytest.mark.parametrize(("sort", "files"), [("texts", TEXT_FILES), ("pictures", PICTURE_FILES)])
def test_another_model_is_fetched_once(hub, code, sort, files):
    hub.files, hub.refusal = files, (404, code)
    download("example/model", silent)
    hub.files = {}
    download("example/model", silent)
    assert files_of("example/model").sort == sort


def test_a_model_that_the_last_release_downloaded_still_serves(hub, tmp_path):
    files = {f"snapshots/{'b' * 40}/{name}": data for name, data in TEXT_FILES.items()}
    written(tmp_path / f"models--{ENGLISH.replace('/', '--')}", files | {"refs/main": b"b" * 40})
    download(ENGLISH, silent)
    assert SentenceModel(ENGLISH).width == 16 and not hub.revisions


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        ((403, "GatedRepo"), "is gated"),
        ((404, "RepoNotFound"), "no public model"),
        ((404, "EntryNotFound"), "needs tokenizer.json or preprocessor_config.json"),
        ((403, ""), "answered “403 Forbidden”"),
    ],
)
def test_a_refusal_is_called_what_it_is(hub, refusal, said):
    hub.refusal = refusal
    with pytest.raises(InputError, match=said):
        download("example/model", silent)


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks://me:secret@{hub.address}")
    with pytest.raises(InputError, match="SOCKS proxy") as raised:
        download("example/model", silent)
    assert "offline" not in str(raised.value) and "secret" not in str(raised.value)
