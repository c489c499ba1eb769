import datetime
import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import Cancelled
from tpc_gui.data import limits
from tpc_gui.data.load import load
from tpc_gui.data.source import Source

X = np.array([[1.5, 2], [3, 4.25], [5, 7], [0.5, 1], [2, 2], [9, 8]])
Y = np.array([1, 2, 1, 2, 1, 2])
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": Y})


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


ARFF = "% note\n@RELATION r\n@attribute a real\n@attribute b real\n@attribute class {1,2}\n@data\n"
FILES = {
    "d.csv": FRAME.to_csv(index=False).encode(),
    "d.xlsx": workbook(data=[list(FRAME), *FRAME.to_numpy().tolist()]),
    "d.parquet": written(FRAME.to_parquet),
    "d.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "d.json": FRAME.to_json(orient="records", indent=2).encode(),
    "d.arff": (ARFF + FRAME.to_csv(index=False, header=False)).encode(),
    "libsvm": "".join(f"{y} 1:{a} 2:{b}\n" for (a, b), y in zip(X, Y, strict=True)).encode(),
    "d.npz": written(lambda file: np.savez_compressed(file, y=Y, X=X)),
    "d.mat": written(lambda file: scipy.io.savemat(file, {"fea": X, "gnd": Y})),
    "records.npy": written(lambda file: np.save(file, np.array(FRAME.to_records(index=False)))),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_features_and_classes(read, name):
    dataset = read(FILES[name], name)
    assert np.array_equal(np.column_stack([column.values for column in dataset.features]), X)
    assert dataset.classes.tolist() == (Y - 1).tolist()
    assert dataset.class_names == ("1", "2")


@pytest.mark.parametrize("name", FILES)
def test_reading_can_be_cancelled(tmp_path, name):
    def cancel(step, done):
        raise Cancelled

    (tmp_path / name).write_bytes(FILES[name])
    with pytest.raises(Cancelled):
        load(Source(str(tmp_path / name)), cancel)


DAMAGEABLE = FILES | {
    "messy.csv": b'Title\n\nid;when;x;note\n007;01/02/2024;1,5;"a;b"\n8;13/02/2024;NA;c\n9;;2;d\n',
    "links.csv": b"source,target,weight\na,b,1\nb,c,2\nc,a,0.5\nd,a,1\n",
    "square.csv": b",a,b,c\na,0,1.5,2\nb,1.5,0,3\nc,2,3,0\n",
    "phylip": b"4\nAnn\nBob 1.5\nCy 2 4\nDi 3 5 6\n",
    "triangle": b"0\n1.5 0\n2 4 0\n3 5 6 0\n1 2 3 4 0\n",
    "d.mtx": b"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 1.5\n2 3 1\n3 1 2\n",
}
JUNK = st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b",", b";", b" ", b"-", b"1e999"])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(sorted(DAMAGEABLE)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), JUNK), min_size=1, max_size=4),
    st.sampled_from([None, None, None, "table", "similarity", "distance", "edges"]),
)
def test_a_damaged_file_gives_a_dataset_or_a_message(read, name, edits, kind):
    content = DAMAGEABLE[name]
    for place, lost, junk in edits:
        at = int(place * len(content))
        content = content[:at] + junk + content[at + lost :]
    try:
        dataset = read(content, name, kind=kind)
    except InputError as error:
        assert name in str(error)
    else:
        assert len(dataset.ids(slice(None))) == dataset.n >= 2
        assert all(len(column.cells(slice(None))) == dataset.n for column in dataset.columns)


def test_sheets_are_offered_and_a_cover_is_passed_over(read):
    rows = [["Report"], [], ["id", "day", "ok", "price"]]
    rows += [[f"00{i}", datetime.date(2024, 1, i), i > 1, f"1.{i}00,5"] for i in (1, 2, 3)]
    content = workbook(cover=[["About"], ["Made in May"]], data=rows, more=[["x"], [1], [2]])
    dataset = read(content, "book.xlsx")
    assert (dataset.parts, dataset.understood.part) == (("cover", "data", "more"), "data")
    assert [c.cells(slice(1))[0] for c in dataset.columns] == [
        "001",
        "2024-01-01",
        "FALSE",
        "1.100,5",
    ]
    assert dataset.column("day").type == "date"
    assert dataset.column("price").values.tolist() == [1100.5, 1200.5, 1300.5]
    assert read(content, "book.xlsx", part="more").n == 2
    with pytest.raises(InputError, match="no sheet “gone”"):
        read(content, "book.xlsx", part="gone")


def test_a_stored_number_is_never_respelled(read):
    rows = [["stored", "typed", "grouped"], [1.234, "1,5", "1.234"], [2.345, "2,5", "2.345"]]
    dataset = read(workbook(data=rows), "book.xlsx")
    assert [column.values[0] for column in dataset.columns] == [1.234, 1.5, 1234]


def test_a_variable_can_be_chosen(read):
    content = written(lambda file: np.savez(file, big=np.ones((9, 4)), small=X))
    assert read(content, "d.npz").n == 9
    assert read(content, "d.npz", part="small").n == 6
    assert read(content, "d.npz").parts == ("big", "small")


@pytest.mark.parametrize("name", ["s.npz", "s.mat", "s.mtx", "s.svm", "s.arff"])
def test_sparse_stays_sparse(read, name):
    matrix = sparse.csr_array(([1.0, 2, 3, 4], ([0, 1, 2, 2], [0, 5, 7, 399])), shape=(3, 400))
    attributes = "".join(f"@attribute w{j} numeric\n" for j in range(400))
    content = {
        "s.npz": written(lambda file: sparse.save_npz(file, matrix)),
        "s.mat": written(lambda file: scipy.io.savemat(file, {"X": matrix}, do_compression=True)),
        "s.mtx": written(lambda file: scipy.io.mmwrite(file, matrix)),
        "s.svm": "1 1:1\n0 6:2\n1 8:3 400:4\n",
        "s.arff": f"@relation r\n{attributes}@data\n{{0 1}}\n{{5 2}}\n{{7 3,399 4}}\n",
    }[name]
    vectors = read(content, name).vectors
    assert sparse.issparse(vectors)
    assert np.array_equal(vectors.toarray(), matrix.toarray())


def test_arff_strings_dates_and_gaps(read):
    head = "@relation r\n@attribute 'the day' date \"yyyy-MM-dd\"\n@attribute note string\n@data\n"
    dataset = read(head + "1970-01-02,'so, it is'\n?,plain\n", "d.arff")
    assert dataset.column("the day").values[0] == 86400
    assert dataset.column("the day").missing == 1
    assert dataset.column("note").cells(slice(None)) == ["so, it is", "plain"]


@pytest.mark.parametrize("name", ["e.jsonl", "e.parquet"])
def test_a_column_of_embeddings_stands_for_the_text(read, name):
    vectors = np.random.default_rng(0).random((5, 8)).round(3)
    frame = pd.DataFrame({"text": [f"this is message {i}" for i in range(5)], "e": list(vectors)})
    lines = frame.to_json(orient="records", lines=True)
    dataset = read(lines if name == "e.jsonl" else written(frame.to_parquet), name)
    assert np.allclose(dataset.vectors, vectors)
    assert not dataset.features


def test_json_records_may_nest_and_differ(read):
    records = [{"a": 1, "b": {"c": "x"}}, {"a": "2.5", "d": True}, {"a": None, "b": {"c": "y"}}]
    dataset = read("\n".join(map(json.dumps, records)), "d.jsonl")
    assert {column.name: column.cells(slice(None)) for column in dataset.columns} == {
        "a": ["1", "2.5", ""],
        "b.c": ["x", "", "y"],
        "d": ["", "true", ""],
    }


def test_a_stack_of_pictures_keeps_its_shape(read):
    stack = np.arange(4 * 6, dtype=np.uint8).reshape(4, 2, 3)
    dataset = read(written(lambda file: np.save(file, stack)), "d.npy")
    assert dataset.pixels(0).tolist() == [[0, 51, 102], [153, 204, 255]]


def announced(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(lambda file: np.lib.format.write_array_header_1_0(file, header))


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data.csv", "a,b")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps(X), "pickle"),
        (written(lambda file: np.save(file, np.array([{}, {}]))), "pickled"),
        (written(lambda file: np.savez(file, X=np.array([{}, {}]))), "pickled"),
        (written(lambda file: np.save(file, X * 1j)), "complex"),
        (written(zipped), "zip archive"),
        (announced((100, 3)), "cut short"),
        (announced((10**9, 50)), "rows of this width would fit"),
        (announced((10, 10**6)), "limit is 50,000"),
        (announced((10**5, 10**5)), "edge list"),
        (b"%%MatrixMarket matrix coordinate real general\n9999999999 5 1\n1 1 1\n", "limits"),
        (b"%%MatrixMarket matrix coordinate real general\n3 x\n1 1 1\n", "damaged"),
        (FILES["d.mat"][:176] + b"\xee" + FILES["d.mat"][177:], "damaged"),
        (b'{"a": 1}\n{"a": 2}\n{"a": \n', "line 3: not valid JSON"),
        (ARFF.encode() + b"1,2,1\n1,2\n", "line 8: not valid ARFF"),
        (b"1 1:2\n1 1:3\n0 2:1\n0 1:x\n", "line 4: “0 1:x”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "file")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file .*gone\.csv"):
        load(Source(str(tmp_path / "gone.csv")))


def test_text_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 12)
    with pytest.raises(InputError, match="About 4 rows of this width would fit"):
        read(FILES["d.csv"])


def test_more_than_the_free_memory_is_refused():
    with pytest.raises(InputError, match=r"It needs about 1,000,000\.0 GB .* is free\. Use less\."):
        limits.require_memory(10**15, "It", "Use less.")
