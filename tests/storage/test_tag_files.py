import pandas as pd
import pytest
import xlsxwriter

from tpc_gui.core.errors import InputError
from tpc_gui.data.load import from_memory
from tpc_gui.storage.exports.tag_files import read_names, read_tags

TABLE = pd.DataFrame({"ticket": ["007", "T2", "T3", "T4"], "x": [1.5, 2.5, 3.5, 4.5]})
DATASET = from_memory(TABLE).with_role("ticket", "id")
TAGS = {0: "Café, crème", 2: "=1+1"}


def written(folder, content, name="tags.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        'ticket,theme\n007,"Café, crème"\nT2,\nT3,=1+1\n',
        "\ufeffNummer;Thema\r\n7;Café, crème\r\n;\r\n T3 ; =1+1 \r\n",
        "id\tname\n007\tCafé, crème\nT3\t=1+1".encode("utf-16"),
        "Tags, December;;\n\nTicket;Theme;\n007;Café, crème;\nTicket;Theme;\nT3;=1+1;\n",
        ',ticket,theme\n0,007,"Café, crème"\n1,T3,=1+1\n',
        'theme,Ticket\n"Café, crème",007\n,T2\n=1+1,T3\n',
        ',theme\n007,"Café, crème"\nT3,=1+1\n',
        '007,"Café, crème"\nT3,=1+1\nT3,=1+1\n',
    ],
)
def test_tags_are_read_however_they_were_saved(tmp_path, content):
    tagged = read_tags(DATASET, written(tmp_path, content))
    assert (tagged.tags, tagged.errors) == (TAGS, ())


def test_a_group_may_be_called_id(tmp_path):
    assert read_tags(DATASET, written(tmp_path, "T2,ID\nT3,A\n")).tags == {1: "ID", 2: "A"}


def test_a_workbook_is_read_from_the_sheet_that_names_the_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "tags.xlsx", {"strings_to_formulas": False}) as book:
        book.add_worksheet().write_row(0, 0, ["Made by", "Ann"])
        sheet = book.add_worksheet()
        for at, cells in enumerate([("id", "theme"), (7, "Café, crème"), ("T3", "=1+1")]):
            sheet.write_row(at + 2, 1, cells)
    assert read_tags(DATASET, tmp_path / "tags.xlsx").tags == TAGS


def test_bad_lines_are_reported_and_the_others_are_kept(tmp_path):
    content = "id,theme\nT9,A\nT2,A\nT2,B\nT2,a\nT3,lost, stolen\nT4;A\n,A\n007,B\n"
    tagged = read_tags(DATASET, written(tmp_path, content))
    assert tagged.tags == {1: "A", 0: "B"}
    assert [error.split(":")[0] for error in tagged.errors] == [
        f"tags.csv, line {number}" for number in (2, 4, 6, 7, 8)
    ]
    assert "no row “T9”" in tagged.errors[0] and "“B” here, but “A” on line 3" in tagged.errors[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,message,theme\nT2,Hello,A\n", "Keep two"),
        ("theme\nA\nB\n", "not a table of two columns"),
        ("id,theme\nT2,\n", "holds no tags"),
        ("", "is empty"),
    ],
)
def test_a_file_of_another_form_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_tags(DATASET, written(tmp_path, content))


def test_names_are_one_a_line(tmp_path):
    content = '\ufeffLost, stolen\r\n\r\n "Fees; all" \r\nlost,  STOLEN\r\n007\r\n5" disks'
    names = read_names(written(tmp_path, content))
    assert names == ["Lost, stolen", "Fees; all", "007", '5" disks']
    with pytest.raises(InputError, match="line 2: it has several cells"):
        read_names(written(tmp_path, "A\nB\tC\n"))


@pytest.mark.parametrize(
    "content",
    [
        '"Lost, stolen",\n#1 fee,\n',
        "Lost, stolen;;\n#1 fee;;\n",
        'sep=,\n"Lost, stolen"\n#1 fee\n',
        "# Exported today\nLost, stolen\n#1 fee\n",
    ],
)
def test_what_a_spreadsheet_adds_is_no_part_of_a_name(tmp_path, content):
    assert read_names(written(tmp_path, content, "names.csv")) == ["Lost, stolen", "#1 fee"]


def test_a_csv_file_of_two_columns_is_no_list_of_names(tmp_path):
    content = "Fees, high\nFees, low\n"
    assert read_names(written(tmp_path, content, "names.txt")) == ["Fees, high", "Fees, low"]
    with pytest.raises(InputError, match="line 1: it has several cells"):
        read_names(written(tmp_path, content, "names.csv"))
