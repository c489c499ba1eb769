import pytest

from tests.storage.helpers import opened, trees, true_answers, write_csv
from tpc_gui.storage import drafts


@pytest.fixture(autouse=True)
def drafts_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "folder", lambda: tmp_path / "drafts")
    return tmp_path / "drafts"


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "trees.csv", trees())


@pytest.fixture
def analysis(data):
    return opened(data, true_answers())
