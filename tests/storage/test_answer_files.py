import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from tests.storage.colleague import workbook
from tests.storage.helpers import KINDS, opened, read_csv, trees, write_csv
from tpc_gui.analysis.acts.given import tag
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis, Plan
from tpc_gui.core.answers import Answer, Closure, ordered
from tpc_gui.core.errors import InputError
from tpc_gui.data.load import load
from tpc_gui.data.source import Source
from tpc_gui.storage.exports.answer_files import read_answers, write_answers
from tpc_gui.storage.exports.questions import write_questions

EXPECTED = (
    Answer(0, 3, True, "imported"),
    Answer(0, 1, False, "imported"),
    Answer(2, 4, None, "imported"),
)
IDS = ["007", "Zoë", "=1+1", "'=1+1", "'quoted", "-5", "a,b", '5" disk', "two words", "1e3"]


@pytest.fixture
def fresh(tmp_path):
    rows = trees(10)
    for row, id_ in zip(rows[1:], IDS, strict=True):
        row[0] = id_
    return opened(write_csv(tmp_path / "named.csv", rows))


@pytest.fixture
def numbered(tmp_path):
    return opened(write_csv(tmp_path / "plain.csv", trees(10, ids=False)))


def read(analysis, tmp_path, content):
    (tmp_path / "answers.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return read_answers(analysis, tmp_path / "answers.csv")


def test_any_id_and_any_list_of_answers_comes_back(fresh, tmp_path):
    answers = [Answer(at, at + 1, (True, False, None)[at % 3], "imported") for at in range(9)]
    answers += [Answer(1, 0, False, "simulated"), answers[0]]
    write_answers(fresh.answered(*answers), path := tmp_path / "answers.csv")
    assert read_answers(fresh, path).answers == tuple(answers)
    header, *rows = read_csv(path)
    assert header == ["a", "b", "answer", "simulated"]
    assert rows[1] == ["Zoë", "'=1+1", "different", "no"]
    assert read_answers(fresh.answered(*answers), path).answers == ()


def test_no_answers_make_a_file_that_reads_as_none(fresh, tmp_path):
    write_answers(fresh, tmp_path / "answers.csv")
    assert read_answers(fresh, tmp_path / "answers.csv").answers == ()


@pytest.mark.parametrize(
    "content",
    [
        "a,b,answer\n1,4,same\n1,2,different\n3,5,unsure",
        "\ufeffA;B;Answer\r\n1;4;Yes\r\n1;2;NO\r\n3;5;Not sure\r\n;;\r\n",
        "a\tb\tanswer\r1\t4\tTRUE\r1\t2\tFALSE\r3\t5\t?\r".encode("utf-16"),
        'sep=,\nBatch 2\n\n,note,answer,b,a\n,"x\ny",s,4,1\n,,,9,1\n,,d,2,1\n,,u,5,3\n',
        'a, b, answer\n1.0, 4.0, "same"\n# checked\na,b,answer\n01, 2, 0\n3, 5, unsure\n',
        "a  b  answer\n1  4  same\n1  2  different\n3  5  unsure\n",
    ],
)
def test_the_ways_that_people_save_answers(numbered, tmp_path, content):
    imported = read(numbered, tmp_path, content)
    assert (imported.answers, imported.problems) == (EXPECTED, ())


def test_ids_as_a_spreadsheet_leaves_them(fresh, tmp_path):
    imported = read(fresh, tmp_path, "a;b;answer;note\n7;Zoë;no;trop éloignés\n".encode("cp1252"))
    assert imported.answers == (Answer(0, 1, False, "imported"),)
    assert read(fresh, tmp_path, "a,b,answer\n7.0,Zoe\u0308,No.\n") == imported


def test_a_workbook_with_the_answers_on_its_second_sheet(numbered, tmp_path):
    rows = [[], ["a", "b", "answer"], [1, 4, True], [1, 2, "no"], [3, 5, "?"], [3, 11, "same"]]
    imported = read_answers(numbered, workbook(tmp_path / "a.xlsx", [["Read me"]], rows))
    assert imported.answers == EXPECTED
    assert "line 6" in imported.errors[0]


def test_problems_are_reported_by_line(numbered, tmp_path):
    lines = ["a,b,answer", "1,2,same", "", "2,99,same", "3,3,same", "3,4,perhaps", "5;6;same"]
    lines += ["2,3,same", "1,3,different", "8,7,same"]
    imported = read(numbered.answered(Answer(6, 7, False)), tmp_path, "\n".join(lines))
    expected = {
        4: "no row “99”",
        5: "itself",
        6: "“perhaps”",
        7: "one cell",
        9: "conflicts",
        10: "conflicts",
    }
    for problem, (line, words) in zip(imported.problems, expected.items(), strict=True):
        assert problem.startswith(f"answers.csv, line {line}: ") and words in problem
    assert (imported.errors, len(imported.answers)) == (imported.problems[:4], 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"1,2,same\n", "no header"),
        (bytes(range(256)), "binary|no header|not a table"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (b'a,b,answer,note\n1,2,same,"open\n3,4,same,\n', "line 2: a quotation mark"),
    ],
)
def test_a_file_that_is_not_answers(numbered, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(numbered, tmp_path, content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("12 ,;\"'\n\r\0=sé", max_size=30))
def test_damaged_lines_give_sound_answers_or_a_message(numbered, tmp_path, text):
    try:
        imported = read(numbered, tmp_path, f"a,b,answer\n1,4,same\n{text}")
    except InputError as error:
        assert "answers.csv" in str(error)
    else:
        assert imported.answers[0] == EXPECTED[0]
        assert all(0 <= a < 10 and 0 <= b < 10 and a != b for a, b, *_ in imported.answers)


class TestQuestions:
    @pytest.mark.parametrize("method", ["guided", "paper"])
    @pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
    def test_a_filled_batch_comes_back_and_finds_the_groups(self, data, tmp_path, method, suffix):
        analysis = opened(data, [Answer(0, 3, True), Answer(0, 1, False)])
        analysis = replace(analysis, plan=Plan("check", ((1, 3), (9, 9), (9, 0), (0, 9))))
        analysis, path = analysis.with_settings(method=method, m=15), tmp_path / f"batch{suffix}"
        pipeline = Pipeline()
        assert write_questions(pipeline, analysis, 30, path) == 30
        if suffix == ".csv":
            header, *rows = read_csv(path)
        else:
            header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        assert read_answers(analysis, path).answers == ()
        assert not {cell for row in rows for cell in row} & set(KINDS)
        pairs = [tuple(analysis.dataset.positions(row[:2])) for row in rows]
        assert pairs[0] == (9, 0) and len({ordered(*pair) for pair in pairs}) == 30
        assert all(Closure(analysis.answers).implied(*pair) is None for pair in pairs)
        for row, (a, b) in zip(rows, pairs, strict=True):
            assert row[header.index("b: girth")] == trees()[b + 1][2]
            row[2] = "yes" if a % 3 == b % 3 else "no"
        workbook(path, [header, *rows]) if suffix == ".xlsx" else write_csv(path, [header, *rows])
        labels = pipeline.clustering(
            analysis.answered(*read_answers(analysis, path).answers)
        ).labels
        assert len(set(zip(labels, [0, 1, 2] * 20, strict=True))) == len(set(labels)) == 3

    def test_a_batch_is_cut_to_what_is_left_to_ask(self, tmp_path):
        three = opened(write_csv(tmp_path / "three.csv", trees(3)))
        assert 1 <= write_questions(Pipeline(), three, 50, tmp_path / "batch.csv") <= 3
        done = three.answered(Answer(0, 1, False), Answer(0, 2, False), Answer(1, 2, False))
        with pytest.raises(InputError, match="No questions"):
            write_questions(Pipeline(), done, 50, tmp_path / "batch.csv")

    def test_pictures_are_drawn_in_a_workbook(self, tmp_path):
        write_questions(Pipeline(), Analysis(load(Source(sample="digits"))), 2, tmp_path / "q.xlsx")
        with zipfile.ZipFile(tmp_path / "q.xlsx") as book:
            assert book.read("xl/drawings/drawing1.xml").count(b"<xdr:pic>") == 4

    def test_nodes_are_shown_with_their_neighbours(self, tmp_path):
        ring = [["source", "target"], *([f"n{at}", f"n{(at + 1) % 9}"] for at in range(9))]
        analysis = opened(write_csv(tmp_path / "ring.csv", ring), kind="edges")
        write_questions(Pipeline(), analysis, 1, tmp_path / "q.csv")
        question = dict(zip(*read_csv(tmp_path / "q.csv"), strict=True))
        node = int(question["a"][1:])
        assert set(question["a: closest to"].split(", ")) == {f"n{(node + d) % 9}" for d in (1, -1)}


def test_answers_that_go_against_tags_are_reported_by_line_and_kept(numbered, tmp_path):
    tagged = tag(numbered, {0: "A", 1: "A", 2: "B"}, "tags")
    lines = ["a,b,answer", "1,3,same", "1,2,different", "2,3,different", "1,2,unsure", "3,4,same"]
    imported = read(tagged, tmp_path, "\n".join(lines))
    assert [x.split(":")[0] for x in imported.problems] == [
        f"answers.csv, line {n}" for n in (2, 3)
    ]
    assert all("tagged" in problem for problem in imported.problems)
    assert (imported.errors, len(imported.answers)) == ((), 5)
