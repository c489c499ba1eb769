import numpy as np
import pandas as pd
import pytest

from tpc_gui.core.errors import InputError
from tpc_gui.data.batches import batches
from tpc_gui.data.readers import delimited, frames
from tpc_gui.data.source import Source


@pytest.mark.parametrize("name", ["new.csv", "new.parquet"])
def test_batches_cover_the_file_in_order(tmp_path, monkeypatch, name):
    monkeypatch.setattr(delimited.Delimited, "_blocking", lambda self: (1, 9000, True))
    monkeypatch.setattr(frames, "_BATCH_CELLS", 1)
    frame = pd.DataFrame({"x": np.arange(3000) / 4, "code": np.arange(3000) % 3, "": np.nan})
    frame.loc[2900:, ""] = 1
    path = tmp_path / name
    frame.to_csv(path, index=False) if name == "new.csv" else frame.to_parquet(path)
    parts, shares = zip(*batches(path, {"x": "number", "code": "category"}), strict=True)
    assert len(parts) > 2
    assert list(shares) == sorted(shares)
    assert shares[-1] == 1
    assert np.array_equal(np.concatenate([part.column("x").values for part in parts]), frame["x"])
    assert all(part.column("code").levels.to_pylist() == ["0", "1", "2"] for part in parts)
    assert {len(part.columns) for part in parts} == {3}


def test_one_new_row_is_read_as_the_fitted_rows_were(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("x;day;region\n1.234;01/02/1970;NA\n")
    types = {"x": "number", "day": "date", "region": "category"}
    [(batch, _)] = batches(path, types, Source(decimal=",", day_first=False))
    assert [column.values[0] for column in batch.columns] == [1234, 86400, 0]


def test_words_where_the_model_had_numbers_are_refused(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("x,y\n1,tall\n2,short\n")
    with pytest.raises(InputError, match=r"“y” of new\.csv holds “tall”"):
        list(batches(path, {"x": "number", "y": "number"}))


def test_a_note_on_a_later_batch_names_the_row_of_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited.Delimited, "_blocking", lambda self: (1, 400, True))
    path = tmp_path / "new.csv"
    path.write_text("x,y\n" + "1,2\n" * 450 + "tall,2\n")
    [note] = [note for batch, _ in batches(path, {"x": "number"}) for note in batch.notes]
    assert "“tall” in row 451" in note
