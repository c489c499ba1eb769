import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.readers.formats import read_file
from tpc_gui.data.source import FIRST_EDITION, Source

rng = np.random.default_rng(0)
CURVES = [rng.random(length).round(3).tolist() for length in [*rng.integers(8, 14, 250), 3, 20]]
FILLED = np.array([curve + [np.nan] * (20 - len(curve)) for curve in CURVES])


@pytest.mark.parametrize("separator", [",", "\t", " ", ";"])
@pytest.mark.parametrize("header", ["", "# sensor 4\n", "class,values\n"])
def test_rows_of_unequal_length_are_filled_up_as_curves(tmp_path, separator, header):
    path = tmp_path / "curves.txt"
    rows = "".join(",".join(["up", *map(str, curve)]) + "\n" for curve in CURVES)
    path.write_text((header + rows).replace(",", separator))
    contents = read_file(path, Source(kind="curves"), silent)
    cells = [column.take(np.arange(contents.n)).to_pylist() for column in contents.columns[1:]]
    assert contents.ragged
    assert np.array_equal([[float(c or "nan") for c in column] for column in cells], FILLED.T, True)


def test_rows_of_unequal_length_are_otherwise_refused_with_the_remedy(read):
    with pytest.raises(InputError, match="--as curves"):
        read("".join(",".join(map(str, curve)) + "\n" for curve in CURVES))


@pytest.mark.parametrize("name", ["c.parquet", "c.jsonl"])
def test_lists_of_unequal_length_are_filled_up(tmp_path, name):
    path = tmp_path / name
    if name == "c.parquet":
        parquet.write_table(pa.table({"curve": CURVES}), path)
    else:
        path.write_text("\n".join(json.dumps({"curve": curve}) for curve in CURVES))
    contents = read_file(path, Source(), silent)
    assert contents.ragged
    assert np.allclose(contents.matrix, FILLED, equal_nan=True)
    assert read_file(path, Source(edition=FIRST_EDITION), silent).matrix is None
