import pytest

from tests.data.made_cells import write_cells, write_old_cells
from tests.storage.helpers import files_limited_to, opened
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.errors import InputError
from tpc_gui.storage.exports.bundle import write_assignments


@pytest.mark.parametrize("write", [write_cells, write_old_cells])
def test_a_disk_with_room_for_the_cells_but_not_the_groups(write, tmp_path):
    analysis, pipeline = opened(data := write(tmp_path / "cells.h5ad")), Pipeline()
    size, copy = data.stat().st_size, tmp_path / "copy.h5ad"
    with files_limited_to(size + 100), pytest.raises(InputError, match="File too large\\. Choose"):
        write_assignments(pipeline, analysis, copy)
    assert list(tmp_path.iterdir()) == [data]
    write_assignments(pipeline, analysis, copy)
    assert size < copy.stat().st_size < size + 30_000
    assert opened(copy).dataset.column("cluster")
