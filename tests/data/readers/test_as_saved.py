"""Files as their programs really save them."""

import datetime
import io
import re
import zipfile

import numpy as np
import pyarrow as pa
import pytest
import scipy.io
import xlsxwriter
from scipy import sparse

from tpc_gui.core.errors import InputError
from tpc_gui.data.cells import Cells
from tpc_gui.data.readers import text


def workbook(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


def zipped(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = f'<office:spreadsheet><table:table table:name="s">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(*cells):
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


def ods_cell(value, more=""):
    opening = f'<table:table-cell office:value-type="string" {more}>'
    return f"{opening}<text:p>{value}</text:p></table:table-cell>"


@pytest.mark.parametrize("left", [0, 2])
def test_merged_cells_and_durations(read, left):
    def fill(book, sheet):
        sheet.merge_range(0, left, 0, left + 2, "Waiting times")
        sheet.write_row(2, left, ["site", "x", "wait"])
        sheet.merge_range(3, left, 5, left, "North")
        sheet.merge_range(6, left, 8, left, "South")
        hours = book.add_format({"num_format": "[h]:mm:ss"})
        for row in range(3, 9):
            sheet.write(row, left + 1, row * 1.5)
            sheet.write(row, left + 2, datetime.timedelta(hours=7 * row, seconds=5), hours)

    dataset = read(workbook(fill), "d.xlsx")
    assert dataset.column("site").cells(slice(None)) == ["North"] * 3 + ["South"] * 3
    assert dataset.column("wait").cells(slice(2)) == ["21:00:05", "28:00:05"]


def test_merged_cells_of_an_open_document(read):
    rows = ods_row(ods_cell("x"), ods_cell("site"))
    for x, site in ((1, "North"), (5, "South")):
        rows += ods_row(ods_cell(x), ods_cell(site, 'table:number-rows-spanned="2"'))
        rows += ods_row(ods_cell(x + 1), "<table:covered-table-cell/>")
    cells = read(ods(rows), "d.ods").column("site").cells(slice(None))
    assert cells == ["North", "North", "South", "South"]


@pytest.mark.parametrize("stated", [rb"\g<0>", b"", b'<dimension ref="A1:A3"/>'])
def test_a_stray_cell_is_named_with_the_limit(read, stated):
    def fill(book, sheet):
        sheet.write_column(0, 0, ["x", 1, 2])
        sheet.write("XFD1048576", "oops")

    with zipfile.ZipFile(io.BytesIO(workbook(fill))) as book:
        entries = {n: re.sub(b"<dimension.*?>", stated, book.read(n)) for n in book.namelist()}
    with pytest.raises(InputError, match=r"XFD1048576.*the limit is 100,000,000"):
        read(zipped(entries), "d.xlsx")


def test_so_is_one_in_an_open_document(read):
    below = '<table:table-row table:number-rows-repeated="1048570"><table:table-cell/>'
    far = ods_row('<table:table-cell table:number-columns-repeated="16380"/>', ods_cell("oops"))
    with pytest.raises(InputError, match="the limit is 100,000,000"):
        read(ods(ods_row(ods_cell("x")) + below + "</table:table-row>" + far), "d.ods")


def test_a_stray_format_does_no_harm(read):
    def fill(book, sheet):
        sheet.write_column(0, 0, ["x", 1, 2])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert read(workbook(fill), "d.xlsx").n == 2


@pytest.mark.parametrize("depth", [201, 990, 5000])
def test_deep_json_names_the_limit(read, depth):
    with pytest.raises(InputError, match=r"line 1: .* the limit is 200 levels"):
        read(('{"a":' * depth + "1" + "}" * depth + "\n") * 2, "d.jsonl")


ARFF = """@relation my data
@attribute a integer [0,10] % a comment
@attribute 'b c' REAL
@attribute class{x, 'y z'}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "0.2,1,x\n1.7,?,'y z'\n",
        "0.2,1,x,\n1.7,?,'y z',\n",
        "0.2 1 x\n1.7\t?\t'y z'\n",
        "0.2, 1, x % first\n1.7, ?, 'y z'\n",
        "0.2,1,x,{5}\n1.7,?,'y z', {0.5}\n",
        "0.2,1,x\n1.7,,'y z'\n",
    ],
)
def test_arff_is_read_as_weka_reads_it(read, rows):
    dataset = read(ARFF + rows, "d.arff")
    assert [c.cells(slice(None)) for c in dataset.columns] == [
        ["0.2", "1.7"],
        ["1", ""],
        ["x", "y z"],
    ]
    assert any("weights" in note for note in dataset.notes) == ("{" in rows)


def test_sparse_arff_may_have_weights(read):
    dataset = read(ARFF + "{0 0.2, 1 1}, {5}\n{0 1.7, 2 'y z'}\n{}\n", "d.arff")
    assert dataset.vectors.toarray().tolist() == [[0.2, 1], [1.7, 0], [0, 0]]


@pytest.mark.parametrize("shape", [(6, 1), (1, 6)])
def test_matlabs_classes_may_be_sparse(read, shape):
    y = sparse.csc_array(np.array([0.0, 1, 0, 1, 2, 2]).reshape(shape))
    scipy.io.savemat(file := io.BytesIO(), {"X": np.arange(12.0).reshape(6, 2), "y": y})
    assert read(file.getvalue(), "d.mat").classes.tolist() == [0, 1, 0, 1, 2, 2]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("word", ["Zürich", "café", "São Paulo", "Málaga", "Besançon"])
def test_the_first_accent_may_come_late(read, monkeypatch, encoding, word):
    monkeypatch.setattr(text, "_HEAD_BYTES", 500)
    content = "town,x\n" + "London,1.5\nParis,2.5\n" * 40 + f"{word},3.5\n"
    assert read(content.encode(encoding)).column("town").cells(slice(-1, None)) == [word]


def test_any_rows_can_be_taken_from_a_column_in_pieces():
    rng, cells = np.random.default_rng(0), np.array([*map(str, range(30)), ""])
    column = Cells(*(pa.array(piece) for piece in np.split(cells[:-1], [7, 8, 20])))
    runs = [np.arange(*sorted(rng.integers(-1, 31, 2))) for _ in range(50)]
    for rows in [*runs, *map(rng.permutation, runs), np.array([9, 9, 11])]:
        assert column.take(rows).to_pylist() == cells[rows].tolist()


@pytest.mark.parametrize("word", ["Malmö café", "£5", "Größe", "Conceição", "naïve – “so”"])
def test_a_few_late_accents_are_western(read, monkeypatch, word):
    monkeypatch.setattr(text, "_HEAD_BYTES", 500)
    content = "x,y\n" + "1,1.5\n2,2.5\n" * 50 + f"{word},3.5\n"
    assert read(content.encode("cp1252")).column("x").cells(slice(-1, None)) == [word]
