import pytest

from tpc_gui.data.load import load
from tpc_gui.data.source import Source


@pytest.fixture
def read(tmp_path):
    """Writes text or bytes to a file, and loads it."""

    def write_and_load(content, name="data.csv", **choices):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(Source(str(path), **choices))

    return write_and_load
