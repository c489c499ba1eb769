import io
import json
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tpc_gui.core.errors import InputError
from tpc_gui.data.batches import batches
from tpc_gui.data.load import from_memory
from tpc_gui.data.readers.arrow_types import plain
from tpc_gui.data.readers.frames import from_frame
from tpc_gui.data.source import FIRST_EDITION, Source

VECTORS = np.random.default_rng(0).standard_normal((6, 12)).round(4)
KEYS = [uuid.UUID(int=7**i) for i in range(6)]
X = [0.5, 1.5, 4.0, 2.5, 9.0, 3.5]


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def saved(table, name):
    def write(file):
        opening = {"parquet": parquet.ParquetWriter, "feather": pa.ipc.new_file}
        with opening.get(name, pa.ipc.new_stream)(file, table.schema) as writer:
            writer.write_table(table)

    return written(write)


@pytest.mark.parametrize("name", ["parquet", "feather", "stream"])
def test_arrows_rarer_types(read, name):
    table = pa.table(
        {
            "key": pa.array([key.bytes for key in KEYS], pa.uuid()),
            "half": pa.array(np.array(X, np.float16)),
            "kind": pa.array(list("ababab"), pa.string_view()),
            "flag": pa.array([1, 0] * 3, pa.int8()).cast(pa.bool8()),
            "vector": pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS.reshape(6, 3, 4)),
        }
    )
    dataset = read(saved(table, name), name)
    assert dataset.ids(slice(None)) == list(map(str, KEYS))
    assert dataset.column("half").values.tolist() == X
    assert dataset.column("kind").cells(slice(2)) == ["a", "b"]
    assert dataset.column("flag").cells(slice(2)) == ["true", "false"]
    assert np.allclose(dataset.vectors, VECTORS)


@pytest.mark.parametrize("name", ["feather", "stream"])
def test_a_damaged_arrow_file_gives_a_dataset_or_a_message(read, name):
    content = saved(pa.table({"x": X, "s": list("abcdef"), "v": list(VECTORS)}), name)
    rng = np.random.default_rng(0)
    for place in rng.integers(8, len(content), 25):
        try:
            assert read(content[:place] + b"\x7f" + content[place + 1 :], name).n == 6
        except InputError as error:
            assert name in str(error)
    with pytest.raises(InputError, match="damaged"):
        read(content[:-100], name)


def test_pandas_own_types():
    months = pd.period_range("2024-01", periods=6, freq="M")
    frame = pd.DataFrame({"band": pd.cut(X, [0, 2, 10, 20]), "key": KEYS, "month": months})
    dataset = from_memory(frame)
    assert dataset.column("band").cells(slice(3)) == ["(0, 2]", "(0, 2]", "(2, 10]"]
    assert dataset.column("key").cells(slice(None)) == list(map(str, KEYS))
    assert dataset.column("month").values.tolist() == [m.start_time.timestamp() for m in months]
    assert from_frame("X", frame, Source()).scales == {0: ("(0, 2]", "(2, 10]", "(10, 20]")}


def test_a_period_is_known_even_if_pandas_has_not_told_arrow():
    about = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": '{"freq": "M"}'}
    moments = plain(pa.array([13, None]), pa.field("month", pa.int64(), metadata=about))
    assert moments.to_pylist() == [pd.Timestamp("1971-02-01"), None]


@pytest.mark.parametrize("numbers", [[5, 270, 31, 8, 99, 12], range(100, 160, 10)])
def test_a_named_index_is_the_id(read, numbers):
    frame = pd.DataFrame({"x": X}, pd.Index(numbers, name="customer"))
    dataset = read(written(frame.to_parquet), "d.parquet")
    assert dataset.ids(slice(None)) == list(map(str, numbers))
    assert [column.name for column in dataset.features] == ["x"]
    assert [column.name for column in from_memory(frame).columns] == ["x"]
    assert read(written(frame.to_parquet), "d.parquet", edition=FIRST_EDITION).holder("id") is None


def test_an_index_of_several_levels_only_describes(read):
    frame = pd.DataFrame({"x": X, "site": list("aabbcc"), "visit": [1, 2] * 3})
    dataset = read(written(frame.set_index(["site", "visit"]).to_parquet), "d.parquet")
    assert [column.role for column in dataset.columns] == ["feature", "describing", "describing"]


SPELLINGS = {
    "json": lambda vector: json.dumps(vector.tolist()),
    "printed": str,
    "repr": lambda vector: repr(vector.astype(np.float32)),
    "scalars": lambda vector: str(list(vector)),
    "postgres": lambda vector: "{" + ",".join(map(str, vector)) + "}",
    "quoted": lambda vector: json.dumps(list(map(str, vector))),
    "commas alone": lambda vector: ",".join(map(str, vector)),
    "spaces alone": lambda vector: " ".join(map(str, vector)),
    "semicolons alone": lambda vector: ";".join(map(str, vector)),
    "nested": lambda vector: str([vector.tolist()]),
}


def spelled(cells, name="d.csv"):
    frame = pd.DataFrame({"text": [f"this is message {i}" for i in range(6)], "e": cells})
    if name == "d.xlsx":
        return written(lambda file: frame.to_excel(file, index=False, engine="xlsxwriter"))
    return frame.to_csv(index=False) if name == "d.csv" else written(frame.to_parquet)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        *(("d.csv", spelling) for spelling in SPELLINGS),
        ("d.xlsx", "printed"),
        ("d.parquet", "json"),
    ],
)
def test_lists_in_cells_are_vectors(read, tmp_path, name, spelling):
    cells = list(map(SPELLINGS[spelling], VECTORS))
    dataset = read(spelled(cells, name), name)
    assert np.allclose(dataset.vectors, VECTORS)
    assert not dataset.features
    assert dataset.column("e").cells(slice(None)) == cells
    ((batch, _),) = batches(tmp_path / name, {}, dataset.understood)
    assert np.array_equal(batch.vectors, dataset.vectors)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("spell", [str, SPELLINGS["json"]])
def test_long_lists_do_not_hide_the_separator(read, separator, spell):
    vectors = np.tile(VECTORS, 70) / 7
    frame = pd.DataFrame({"id": range(6), "e": map(spell, vectors), "class": list("aabbcc")})
    assert np.allclose(read(frame.to_csv(index=False, sep=separator)).vectors, vectors)


def test_lists_with_gaps_and_slips(read):
    dataset = read(spelled(["", "failed", *map(str, VECTORS[2:])]))
    assert np.isnan(dataset.vectors[:2]).all()
    assert np.allclose(dataset.vectors[2:], VECTORS[2:])
    assert any("first “failed”" in note for note in dataset.notes)


def test_lists_that_were_shortened_are_left_out_with_the_cause(read):
    dataset = read(spelled([str(np.tile(vector, 100)) for vector in VECTORS]))
    assert (dataset.vectors, dataset.column("e").role) == (None, "ignored")
    assert any("shortened" in note for note in dataset.notes)


@pytest.mark.parametrize(
    "cell", ["(0.5, 1.5]", "[3, 17]", "[a, b, c]", "[1] see (2)", "1.5 2.5 3.5"]
)
def test_other_brackets_are_left_alone(read, cell):
    assert read(spelled([cell, "x"] + [cell] * 4)).vectors is None


def test_lists_stay_text_if_so_chosen_or_saved(read):
    content = spelled(list(map(str, VECTORS)))
    assert read(content, types={"e": "text"}).vectors is None
    assert read(content, edition=FIRST_EDITION).vectors is None
