import pytest

from tpc_gui.data.encoding import disk_cache


@pytest.fixture(autouse=True)
def cache_file(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("cache") / "features.sqlite"
    monkeypatch.setattr(disk_cache, "cache_path", lambda: path)
    return path
