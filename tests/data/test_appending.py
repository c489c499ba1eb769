from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tpc_gui.core.errors import InputError
from tpc_gui.data import load as loading
from tpc_gui.data.appending import without_last_batch
from tpc_gui.data.encoding import disk_cache
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.files import refuse_data

FIRST = "id;when;mass;soil\n1;25/01/2024;1,5;clay\n2;26/01/2024;2,25;sand\n3;27/01/2024;3;clay\n"


def loaded(first, *batches, **choices):
    return load(Source(str(first), batches=tuple(map(str, batches)), **choices))


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def cells(dataset):
    return {column.name: column.cells(slice(None)) for column in dataset.columns}


def test_columns_are_found_by_name_and_read_as_the_first_file_was(tmp_path):
    first = written(tmp_path / "a.csv", FIRST)
    more = 'soil,note,mass,when,id\npeat,late,"1,250",01/02/2024,B7\nNA,,,02/02/2024,B8\n'
    pd.DataFrame({"id": [9], "mass": [0.5], "soil": ["sand"]}).to_parquet(tmp_path / "c.parquet")
    dataset = loaded(first, written(tmp_path / "b.csv", more), tmp_path / "c.parquet")
    assert cells(dataset) == {
        "id": ["1", "2", "3", "B7", "B8", "9"],
        "when": ["25/01/2024", "26/01/2024", "27/01/2024", "01/02/2024", "02/02/2024", ""],
        "mass": ["1,5", "2,25", "3", "1,250", "", "0.5"],
        "soil": ["clay", "sand", "clay", "peat", "NA", "sand"],
        "note": ["", "", "", "late", "", ""],
    }
    when, mass, soil, note = map(dataset.column, ("when", "mass", "soil", "note"))
    assert np.array_equal(mass.values, [1.5, 2.25, 3, 1.25, np.nan, 0.5], equal_nan=True)
    assert when.values[3] - when.values[2] == 5 * 86_400
    assert (soil.levels.to_pylist(), soil.values.tolist()) == (
        ["clay", "sand", "peat"],
        [0, 1, 0, 2, -1, 1],
    )
    assert (mass.missing, soil.missing, note.missing, note.role) == (1, 1, 5, "ignored")
    assert dataset.positions(["B8", "2"]).tolist() == [4, 1]
    assert [(x.name, x.rows) for x in dataset.batches] == [
        ("b.csv", range(3, 5)),
        ("c.parquet", range(5, 6)),
    ]
    assert "c.parquet has no “when” and “note”, so those cells are empty." in dataset.notes
    assert load(replace(dataset.source, roles={"note": "feature"})).column("note").role == "feature"

    undone, plain = without_last_batch(without_last_batch(dataset)), loaded(first)
    assert (cells(undone), undone.notes, undone.source) == (cells(plain), plain.notes, plain.source)
    assert np.array_equal(encode(undone)[1].points, encode(plain)[1].points)


def test_a_row_of_totals_is_left_out(tmp_path):
    more = written(tmp_path / "b.csv", "id,mass\n7,1\n8,2\nTotal,3\n")
    dataset = loaded(written(tmp_path / "a.csv", FIRST), more)
    assert dataset.ids(slice(3, None)) == ["7", "8"]
    assert "b.csv: The last row, “Total”, adds up the others and is left out." in dataset.notes


def test_a_file_that_is_read_in_parts_is_one_batch(tmp_path, monkeypatch):
    first, more = written(tmp_path / "a.csv", FIRST), written(tmp_path / "b.csv", FIRST)
    read = loading.batches
    monkeypatch.setattr(loading, "batches", lambda *given: [*read(*given)] * 3)
    dataset = loaded(first, more)
    assert cells(dataset) == {name: 4 * own for name, own in cells(loaded(first)).items()}
    assert [batch.rows for batch in dataset.batches] == [range(3, 12)]


def test_arrays_need_the_same_width_unless_they_are_sparse(tmp_path):
    arrays = np.split(np.random.default_rng(0).normal(size=(9, 310)), [5, 8])
    for name, array in zip("abc", (*arrays[:2], arrays[2][:, 1:]), strict=True):
        np.save(tmp_path / name, array)
    assert np.allclose(
        loaded(tmp_path / "a.npy", tmp_path / "b.npy").vectors, np.vstack(arrays[:2])
    )
    with pytest.raises(InputError, match=r"c\.npy has 309 features, and each earlier row has 310"):
        loaded(tmp_path / "a.npy", tmp_path / "c.npy")
    first = written(tmp_path / "a.svm", "1 1:1 500:2\n2 2:1 7:1\n1 1:3 9:1\n")
    vectors = loaded(first, written(tmp_path / "b.svm", "2 2:5 400:1\n1 1:1 3:1\n")).vectors
    assert vectors.shape == (5, 500) and vectors[3, 399] == 1 and vectors[0, 499] == 2


def test_an_attached_table_describes_the_new_ids_too(tmp_path):
    first = written(tmp_path / "a.csv", "id,mass\np,1\nq,2\nr,4\n")
    ages = str(written(tmp_path / "ages.csv", "id,age\nt,50\np,10\nq,20\nr,30\n"))
    for text, expected in (
        ("id,mass\ns,3\nt,5\n", ["", "50"]),
        ("id,mass,age\ns,3,7\nt,5,8\n", ["7", "8"]),
    ):
        dataset = loaded(first, written(tmp_path / "b.csv", text), attachments=(ages,))
        assert list(cells(dataset)) == ["id", "mass", "age"]
        assert cells(dataset)["age"] == ["10", "20", "30", *expected]
        assert dataset.source.attachments == (ages,)


@pytest.mark.parametrize("suffix", [".txt", ".png"])
def test_two_folders_may_use_the_same_names(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(disk_cache, "cache_path", lambda: tmp_path / "cache.sqlite")
    for folder, colours in (("may", ("red", "blue")), ("june", ("green", "red"))):
        for at, colour in enumerate(colours):
            path = written(tmp_path / folder / f"{at}{suffix}", f"a {colour} thing")
            if suffix == ".png":
                Image.new("RGB", (8, 8), colour).save(path)
    dataset = loaded(tmp_path / "may", tmp_path / "june")
    assert dataset.ids(slice(None)) == [x + suffix for x in ("0", "1", "june/0", "june/1")]
    assert encode(dataset)[1].twins[[0, 1, 3]].tolist() == [0, 1, 0]
    for folder in ("may", "june"):
        with pytest.raises(InputError, match="is an input"):
            refuse_data(tmp_path / folder / f"1{suffix}", dataset)
        refuse_data(tmp_path / folder / "clusters.csv", dataset)
