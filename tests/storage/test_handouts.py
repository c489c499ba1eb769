import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.storage.colleague import by_examples, fill, sheets
from tests.storage.helpers import KINDS, opened, trees, true_answers, write_csv
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.colleagues.authors import switch
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.presentation.descriptions import describe_groups
from tpc_gui.analysis.subgroups.acts import divide
from tpc_gui.analysis.subgroups.tree import tree
from tpc_gui.core.errors import InputError
from tpc_gui.storage.exports.answer_files import read_answers
from tpc_gui.storage.exports.handouts.writing import file_names, write_handouts

PIPELINE = Pipeline()
NAMES = ("=Zoë", "not sure", "007")


def kind(title):
    return int(title.split("-")[1]) % 3


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    analysis = opened(
        write_csv(tmp_path_factory.mktemp("data") / "trees.csv", trees()), true_answers()
    )
    for row, name in enumerate(NAMES):
        groups = PIPELINE.groups(analysis)
        analysis = corrections.rename(analysis, groups, int(groups.by_row()[row]), name)
    return analysis


@pytest.fixture(scope="module")
def sent(owner, tmp_path_factory):
    (path,) = write_handouts(PIPELINE, owner, ["A"], 12, tmp_path_factory.mktemp("sent"))
    return path


@pytest.fixture
def back(sent, tmp_path):
    """Fills a copy rightly, and then edits it."""
    return lambda edit=lambda book: None: fill(
        sent, by_examples(sent, kind), tmp_path / "back.xlsx", edit
    )


def ties(imported):
    return [
        (x.a % 3 == x.b % 3, x.same, x.author) for pick in imported.answers for x in pick.firm()
    ]


def test_the_workbook_has_a_list_of_the_groups_and_never_the_class(owner, sent):
    book = sheets(sent)
    assert list(book) == ["Start here", "Rows", "Groups", "Key"] and len(book["Rows"]) == 13
    listed = {"=Zoë", "not sure (group)", "007", "None of these", "Not sure"}
    assert {line[1] for line in book["Key"]} - {""} == listed
    assert not {cell for lines in book.values() for line in lines for cell in line} & set(KINDS)
    with zipfile.ZipFile(sent) as parts:
        rows = parts.read("xl/worksheets/sheet2.xml")
        assert b'sqref="B2:B13"><formula1>Key!$B$1:$B$5<' in rows
        assert b"<f>" not in parts.read("xl/worksheets/sheet3.xml")
    assert read_answers(owner, sent).answers == ()


def test_sorting_retyping_and_moving_columns_change_nothing(owner, back):
    def retype(book):
        header, *lines = book["Rows"]
        for line in lines:
            line[:2] = f"{line[0]:.0f}", 7 if line[1] == "007" else f" {line[1].upper()} "
        book["Rows"] = [["Done!"], *(x[::-1] for x in [header, *lines[::-1]])]

    clean = read_answers(owner, back())
    assert ties(clean) == [(True, True, "A")] * 12 and not clean.problems
    assert read_answers(owner, back(retype)) == clean


def test_a_fuller_copy_adds_only_what_is_new_and_another_person_adds_it_all(owner, back):
    def half(book):
        del book["Rows"][6:]

    def sign(book):
        book["Start here"][3][1] = "B"

    first = owner.answered(*read_answers(owner, back(half)).answers)
    rest = read_answers(first, back()).answers
    assert (len(first.replies), len(rest)) == (17, 7)
    whole = first.answered(*rest)
    assert not read_answers(switch(whole, "A", False), back()).answers
    assert ties(read_answers(whole, back(sign))) == [(True, True, "B")] * 12


def test_choices_keep_their_meaning_when_the_groups_change(owner, back):
    groups = PIPELINE.groups(owner)
    first, second, third = groups.by_row()[:3].tolist()
    head = next(x.firm()[0].b for x in read_answers(owner, back()).answers if x.row % 3 == 2)
    later = corrections.merge(owner, groups, [first, second])
    later = corrections.rename(later, PIPELINE.groups(later), third, "Swapped")
    later = corrections.rename(later, PIPELINE.groups(later), first, "007")
    later = corrections.move(later, PIPELINE.groups(later), [head], first)
    picks = read_answers(later, back()).answers
    ids = PIPELINE.groups(later.answered(*picks)).by_row()
    assert [ids[x.row] for x in picks] == [third if x.row % 3 == 2 else first for x in picks]


def test_rows_without_ids_are_found_after_the_data_was_sorted_and_cut(tmp_path):
    header, *rows = trees(ids=False)
    before = opened(write_csv(tmp_path / "a.csv", [header, *rows]), true_answers())
    ((path, batch),) = write_handouts(PIPELINE, before, ["A"], 6, tmp_path).items()
    fill(path, by_examples(path, lambda title: int(title.split()[1]) % 3))
    order = [row for row in range(59, -1, -1) if row != batch.items[0].row]
    after = opened(write_csv(tmp_path / "b.csv", [header, *(rows[at] for at in order)]))
    imported = read_answers(after, path)
    assert [order[x.row] for x in imported.answers] == [x.row for x in batch.items[1:]]
    assert all(order[x.a] % 3 == order[x.b] % 3 for pick in imported.answers for x in pick.firm())
    assert "1 answer had to be left out" in imported.problems[0] and not imported.errors


def test_each_sort_of_answer_and_of_fault(owner, back):
    def spoil(book):
        lines = book["Rows"]
        lines[1][1], lines[2][1], lines[3][1], lines[4][0] = "none", "NOT SURE.", "Elm", 99

    imported = read_answers(owner, back(spoil))
    assert [x.choice for x in imported.answers[:2]] == [-1, None] and len(imported.answers) == 10
    assert [x.split(": ")[:2] for x in imported.errors] == [
        ["back.xlsx, line 4", "“Elm” is not in the list. Choose from it."],
        ["back.xlsx, line 5", "“99” is not the number of a row of this batch."],
    ]


def test_a_workbook_that_cannot_be_understood_says_why(owner, back, tmp_path):
    def cut(book):
        book["Key"][1][0] = book["Key"][1][0][:400]

    with pytest.raises(InputError, match=r"hidden sheet of back\.xlsx was changed"):
        read_answers(owner, back(cut))
    with pytest.raises(InputError, match="lost the hidden sheet"):
        read_answers(owner, write_csv(tmp_path / "rows.csv", sheets(back())["Rows"]))
    with pytest.raises(InputError, match=r"made from trees\.csv"):
        read_answers(opened(write_csv(tmp_path / "other.csv", trees(seed=1))), back())


def test_a_batch_from_inside_a_group_goes_back_only_there(owner, back, tmp_path):
    whole = owner
    for id_ in PIPELINE.groups(owner).by_row()[[0, 2]].tolist():
        whole = divide(whole, PIPELINE.groups(whole), id_)
    own, other = sorted(tree(PIPELINE, whole).divisions, key=lambda x: x.rows[0])
    (path,) = write_handouts(own.pipeline, own.analysis, ["A"], 4, tmp_path)
    asked = [line[-1] for line in sheets(fill(path, lambda _: "1"))["Rows"][1:]]
    picks = read_answers(own.analysis, path).answers
    assert [f"t0-{own.rows[x.row]}" for x in picks] == asked and path.name == "trees-Zoë-for-A.xlsx"
    for elsewhere in (whole, other.analysis):
        with pytest.raises(InputError, match=r"subgroups of =Zoë in trees\.csv\. Open that group"):
            read_answers(elsewhere, path)
    with pytest.raises(InputError, match="main groups"):
        read_answers(own.analysis, back())


def test_pictures_are_drawn_and_their_folders_kept_back(tmp_path):
    for at in range(24):
        (folder := tmp_path / "pets" / ("cats", "dogs")[at % 2]).mkdir(parents=True, exist_ok=True)
        pixels = np.random.default_rng(at).integers(50, size=(8, 8)) + 200 * (at % 2)
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{at}.png")
    (path,) = write_handouts(
        Pipeline(), opened(tmp_path / "pets").with_settings(clusters=2), ["A"], 3, tmp_path
    )
    assert not {"cats", "dogs"} & set(str(sheets(path)).replace("/", "'").split("'"))
    with zipfile.ZipFile(path) as parts:
        assert parts.read("xl/drawings/drawing1.xml").count(b"<xdr:pic>") == 3


def test_any_name_gives_a_file_of_its_own(owner):
    files = file_names(owner.dataset, ["../A", "a?", "*"])
    assert files == ["trees-for-A.xlsx", "trees-for-a-2.xlsx", "trees-for.xlsx"]


def test_an_unnamed_group_is_offered_with_its_suggestion_and_may_be_typed_by_number(tmp_path):
    analysis = opened(write_csv(tmp_path / "trees.csv", trees()), true_answers())
    pipeline = Pipeline()
    groups = pipeline.groups(analysis)
    described = describe_groups(pipeline.cache, analysis.dataset, groups)
    (path,) = write_handouts(pipeline, analysis, ["A"], 3, tmp_path)
    book = sheets(path)
    titles = [f"Group {at} ({x.suggestion})" for at, x in enumerate(described, 1)]
    assert [line[0] for line in book["Groups"][1:] if line[0]] == titles
    assert "a guess by software" in book["Start here"][-1][0]
    typed = iter([titles[0], "group 2", 3])
    picks = read_answers(analysis, fill(path, lambda _: next(typed))).answers
    assert [groups.clustering.labels[pick.firm()[0].b] for pick in picks] == [0, 1, 2]
