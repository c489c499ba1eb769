"""How the choices of reading bear on each other, on new rows and on older projects."""

import json

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from tpc_gui.cli import main
from tpc_gui.core.errors import InputError
from tpc_gui.core.progress import silent
from tpc_gui.data.inference.cells import as_cells
from tpc_gui.data.load import load
from tpc_gui.data.readers.h5ad import CellContents
from tpc_gui.data.source import FIRST_EDITION, Source
from tpc_gui.data.transposing import turned


def test_an_older_project_reads_a_sheet_as_it_did(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet, hours = book.add_worksheet(), book.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_row(0, 0, ["site", "x", "wait"])
        for i in range(4):
            sheet.write(i + 1, 1, i)
            sheet.write(i + 1, 2, (30 + i) / 24, hours)
        sheet.merge_range("A2:A3", "North")
        sheet.merge_range("A4:A5", "South")

    def second_row(**choices):
        return [x.cells(slice(1, 2))[0] for x in load(Source(str(path), **choices)).columns]

    assert second_row() == ["North", "1", "31:00:00"]
    assert second_row(edition=FIRST_EDITION) == ["", "1", "1 day, 7:00:00"]


@pytest.mark.parametrize(("sheets", "added"), [(["Draft", "Final"], 1.5), (["Other"], 0.5)])
def test_new_rows_come_from_the_sheet_of_the_same_name(tmp_path, sheets, added):
    for name, titles in (("a.xlsx", ["Draft", "Final"]), ("new.xlsx", sheets)):
        with pd.ExcelWriter(tmp_path / name) as book:
            for at, title in enumerate(titles):
                table = pd.DataFrame({"x": np.arange(12) + at + 0.5, "y": np.arange(12) % 5})
                table.to_excel(book, sheet_name=title, index=False)
    source = Source(str(tmp_path / "a.xlsx"), part="Final", batches=(str(tmp_path / "new.xlsx"),))
    assert load(source).column("x").values[12] == added


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize(("used", "width"), [("x", None), ("embedding", 4)])
def test_use_decides_on_a_column_of_vectors(tmp_path, capsys, suffix, used, width):
    values = np.random.default_rng(0).normal(size=(12, 5))
    table = pd.DataFrame({"x": values[:, 0], "embedding": values[:, 1:].tolist()})
    path = tmp_path / f"a{suffix}"
    (table.to_csv if suffix == ".csv" else table.to_parquet)(path, index=False)
    assert main(["inspect", str(path), "--use", used]) == 0
    found = json.loads(capsys.readouterr().out)
    features = [column["name"] for column in found["columns"] if column["role"] == "feature"]
    assert (found["vectors"], features) == (width, [] if width else ["x"])


def test_single_cells_are_read_in_no_other_way():
    cells = CellContents("a.h5ad", Source(), [np.arange(3.0)], ["n"])
    with pytest.raises(InputError, match="Do not transpose"):
        turned(cells, silent)
    with pytest.raises(InputError, match="holds single cells"):
        as_cells(cells, Source(kind="curves"), silent)


def test_an_older_project_keeps_its_whole_integers(tmp_path):
    (path := tmp_path / "a.arff").write_text("@relation r\n@attribute a integer\n@data\n1.5\n2.5\n")
    assert load(Source(str(path), edition=FIRST_EDITION)).column("a").values.tolist() == [1, 2]


def test_a_separator_at_the_end_adds_no_transposed_item(read):
    dataset = read("gene,a,b,c,\nx,1,2,3,\ny,4,6,5,\nz,0,2,7,\n", transpose=True)
    assert (dataset.n, dataset.column("y").values.tolist()) == (3, [4, 6, 5])


@pytest.mark.parametrize("gap", [1, 2])
def test_an_empty_row_may_part_the_rows_of_a_header(read, gap):
    lines = [
        "Q1,Q2",
        "How old?,How tall?",
        '{"ImportId":"1"},{"ImportId":"2"}',
        "1,2",
        "3,4",
        "5,7",
    ]
    lines.insert(gap, ",")
    dataset = read("\n".join(lines))
    assert (dataset.n, dataset.column("Q2").wording) == (3, "How tall?")
