import bz2
import csv
import gzip
import io
import lzma

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tpc_gui.core.errors import InputError
from tpc_gui.data import cells
from tpc_gui.data.readers import delimited

HEADER = ["name", "height", "weight", "town"]
ROWS = [
    ["Jürgen", "1.5", "60", "Malmö"],
    ["José", "1.75", "72", "Orléans"],
    ["Zoë", "1.25", "55", "Malmö"],
    ["Björn", "2.5", "90", "Orléans"],
    ["René", "1.6", "64", "Orléans"],
]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def lines(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def table(dataset):
    return [list(row) for row in zip(*(c.cells(slice(None)) for c in dataset.columns), strict=True)]


FORMS = {
    "plain": lines(),
    "semicolons": lines(";"),
    "tabs": lines("\t"),
    "bars": lines("|"),
    "aligned": "".join("".join(f"{cell:>9}" for cell in row) + "\n" for row in [HEADER, *ROWS]),
    "padded": lines(", "),
    "quoted": lines(rows=[[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]]),
    "windows": lines(end="\r\n"),
    "old mac": lines(end="\r"),
    "no last line end": lines().rstrip(),
    "decimal commas": lines(";").replace(".", ","),
    "title": "Survey of heights, weights\n\n" + lines(),
    "padded title": "Survey,,,\nExported,2024-01-31,,\n,,,\n" + lines(),
    "group names": ",body,,place\n" + lines(),
    "comments": "# made by a script\n# twice\n" + lines(),
    "told separator": "sep=;\n" + lines(";"),
    "units": lines(rows=[HEADER, ["", "m", "kg", ""], *ROWS]),
    "spelled-out units": lines(rows=[HEADER, ["text", "metres", "10^3 g", "n/a"], *ROWS]),
    "units apart": lines(rows=[HEADER, [], ["-", "m", "kg", "-"], ["--"] * 4, *ROWS]),
    "dashes": lines(rows=[HEADER, ["", "-", "-", ""], *ROWS]),
    "markdown": lines("|", [["", *row, ""] for row in [HEADER, [":--"] * 4, *ROWS]]),
    "one rule": lines("|", [HEADER, ["---+---+---+---"], *ROWS]),
    "empty rows": lines(rows=[HEADER, ROWS[0], [], ["", "", "", ""], [" "], *ROWS[1:], []]),
    "empty columns": lines(rows=[["", *row, ""] for row in [HEADER, *ROWS]]),
    "separator after each row": lines(rows=[HEADER, *([*row, ""] for row in ROWS)]),
    "totals": lines() + "Total,8.6,341,\n",
    "byte-order mark": lines().encode("utf-8-sig"),
    "utf-16": lines("\t").encode("utf-16"),
    "windows-1252": lines().encode("cp1252"),
    "gzip": gzip.compress(lines().encode()),
    "bzip2": bz2.compress(lines().encode()),
    "xz": lzma.compress(lines().encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(read, form):
    dataset = read(FORMS[form])
    assert [column.name for column in dataset.columns] == HEADER
    assert dataset.ids(slice(None)) == [row[0] for row in ROWS]
    assert dataset.column("height").values.tolist() == [1.5, 1.75, 1.25, 2.5, 1.6]
    assert dataset.column("town").levels.to_pylist() == ["Malmö", "Orléans"]


@pytest.mark.parametrize("form", ["title", "units", "empty rows", "empty columns", "totals"])
def test_whatever_is_left_out_is_mentioned(read, form):
    assert any("Skipped" in note or "left out" in note for note in read(FORMS[form]).notes)


@pytest.mark.parametrize("first", ["<5,<0.1", "about 5,about 7", "NA,NA"])
def test_odd_measurements_in_the_first_row_are_no_units(read, first):
    assert read(f"a,b\n{first}\n" + "".join(f"{x}.5,{x % 4}\n" for x in range(9))).n == 10


def test_dashes_that_are_answers_are_no_rule(read):
    assert read("gram,motile,spores\n-,-,-\n+,-,+\n-,+,-\n+,+,-\n").n == 4


@pytest.mark.parametrize("form", FORMS)
def test_choosing_what_was_understood_changes_nothing(read, form):
    guessed = read(FORMS[form])
    fields = ("encoding", "separator", "decimal", "skip_rows", "header")
    chosen = read(FORMS[form], **{field: getattr(guessed.understood, field) for field in fields})
    assert table(chosen) == table(guessed)


def test_each_guess_can_be_overruled(read):
    assert read(lines(), header=False).n == 6
    assert read(lines(rows=ROWS), header=True).columns[1].name == "1.5"
    assert table(read(lines(), skip_rows=3, header=False)) == ROWS[2:]
    assert len(read(lines(), separator=";").columns) == 1
    assert read(lines(), encoding="latin-1").ids([0]) == ["JÃ¼rgen"]


@pytest.mark.parametrize(
    ("text", "names", "n"),
    [
        ("1,2,3\n4,5,6\n7,8,10\n2,2,2\n", ["Column 1", "Column 2", "Column 3"], 4),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n"c" 5 6\n', ["Column 1", "x", "y"], 3),
        ("land,2019,2020\nPeru,5,6\nChad,7,9\nFiji,1,2\n", ["land", "2019", "2020"], 3),
        ("0,1\n0.5,1.5\n2.5,3.5\n1.5,0.1\n", ["0", "1"], 3),
        ("# x y\n1 2\n3 4\n5 7\n", ["x", "y"], 3),
        ("a,x,u\nb,x,v\na,y,u\nb,y,u\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("size,colour\nbig,red\nsmall,red\nbig,blue\n", ["size", "colour"], 3),
        ("value\n1,5\n2,25\n3,5\n", ["value"], 3),
        ("name\nAnn Lee\nBo Ek\nCy Young\n", ["name"], 3),
        ("text\nI like cats\nWe, too, like them\nSo, do they\nNot me\n", ["text"], 4),
        ("town      x  y\nNew York  1  2\nRome      3  4\nLa Paz    5  7\n", ["town", "x", "y"], 3),
        ("1,5 2,5\n3,5 4,25\n5,5 1,0\n", ["Column 1", "Column 2"], 3),
        ("when,x\n2024-01-01 10:00,5\n2024-01-02 11:00,6\n", ["when", "x"], 2),
        ("#,x\n1,5.5\n2,6.5\n3,1\n", ["#", "x"], 3),
        ("#f00,1,2\n#0f0,3,4\n#00f,5,7\n#000,1,1\n", ["Column 1", "Column 2", "Column 3"], 4),
    ],
)
def test_header_and_separator(read, text, names, n):
    dataset = read(text)
    assert ([column.name for column in dataset.columns], dataset.n) == (names, n)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (bytes(range(256)) * 8, "binary"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n", "only one row"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3: 2 cells where the table has 3"),
        ("a,b,c\n1,2,3\n\n4,5,6,7\n6,7,8\n", "line 4: 4 cells"),
        ("a,b\n1,2\n" + "3,4,5,6\n" * 30, "line 3: 4 cells"),
        ("1,2\n3,4\n" + "3,4,5,6\n" * 30, "line 3: 4 cells"),
        ("a,b,c\n1,2\n3,4\n5,6\n", "line 2: 2 cells"),
        ("a,b,c\nx,y,z\nx,y\nx,y,z,w\nu,v,w\n", "line 3: 2 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n4,w\n', "line 3: a quotation mark"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "line 2: a quotation mark"),
        (gzip.compress(lines().encode() * 50)[:-30], "cut short"),
    ],
)
def test_bad_files_get_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message) as raised:
        read(content)
    assert "data.csv" in str(raised.value)


def test_headers_and_cells_stay_as_typed(read):
    header = ["abc #1", "a<b", "<none>", "x", "x", ""]
    rows = [["007", "=1+1", "NA", "1,50", " 2 ", "u"], ["010", "<b>", "EU", "2,00", "3", "u"]] * 2
    dataset = read(lines(";", [header, *rows]))
    assert [column.header for column in dataset.columns] == header
    assert [column.name for column in dataset.columns][3:] == ["x", "x (2)", "Column 6"]
    assert table(dataset) == rows
    assert sum(column.missing for column in dataset.columns) == 0


def test_quotes_in_tab_separated_text_are_text(read):
    rows = [['"Hello" she said', "1"], ['a 5" disk', "2"], ['"unclosed', "3"], ["end", "4"]]
    assert table(read(lines("\t", [["text", "n"], *rows]))) == rows


def test_orange_headers_give_types_and_roles(read):
    text = "age\tkind\tnote\tsick\nc\t0 1\ts\td\n\t\tignore\tclass\n"
    dataset = read(text + "50\t0\tx\t1\n?\t1\ty\t0\n61\t1\tx\t1\n", "heart.tab")
    assert [(c.type, c.role, c.missing) for c in dataset.columns] == [
        ("number", "feature", 1),
        ("category", "feature", 0),
        ("category", "ignored", 0),
        ("category", "truth", 0),
    ]


def test_a_file_of_many_blocks_kept_on_disk(read, monkeypatch):
    monkeypatch.setattr(delimited.Delimited, "_blocking", lambda self: (1, 300, True))
    monkeypatch.setattr(cells, "KEPT_IN_MEMORY", 1000)
    rows = [[f"{i}.50", f'line one\nline "{i}", two'] for i in range(300)]
    text = io.StringIO()
    csv.writer(text).writerows([["x", "text"], *rows])
    dataset = read(text.getvalue())
    assert table(dataset) == rows
    assert dataset.columns[0].cells(np.array([299, 0, 150])) == ["299.50", "0.50", "150.50"]
    with pytest.raises(InputError, match="line 602: 3 cells"):
        read(text.getvalue() + "1,2,3\n")


@with_files
@given(
    st.lists(st.text(' ,;"\n\t=é字ab', max_size=8), min_size=3, max_size=12),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_wrote_is_read_back(read, texts, separator):
    rows = [[str(i * 1.5), text, str(i % 2)] for i, text in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["x", "text", "k"], *rows])
    assert table(read(file.getvalue(), encoding="utf-8")) == rows


@pytest.mark.parametrize("cell", ["\x1b[31mfailed\x1b[0m", "bell\a", "zurück\x1b[0m"])
def test_a_few_control_codes_do_not_make_a_small_file_binary(read, cell):
    dataset = read(f"seconds,status\n1.5,{cell}\n2.5,passed\n0.5,passed\n")
    assert dataset.column("status").cells(slice(None)) == [cell, "passed", "passed"]


def test_messages_hold_no_control_codes(read):
    with pytest.raises(InputError, match="line 4") as refusal:
        read("a,b\n1,2\n3,4\n\x1b[31m5\n6,7\n")
    assert str(refusal.value).isprintable()
