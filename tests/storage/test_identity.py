"""Answers follow their rows through changes to the data file, and never land on another row."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import sparse

from tests.storage.helpers import (
    opened,
    trees,
    true_answers,
    write_csv,
)
from tpc_gui.analysis.document.statements import Rename
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Plan
from tpc_gui.core.answers import Answer
from tpc_gui.data.source import Source
from tpc_gui.storage.project.open import Project

ANSWERS = true_answers()


def followed(order, answers=ANSWERS):
    """The answers as they should be once the file holds the old rows `order`."""
    now = {old: new for new, old in enumerate(order)}
    return tuple(x._replace(a=now[x.a], b=now[x.b]) for x in answers if x.a in now and x.b in now)


def names(analysis):
    return {x.name: x.group.members for x in analysis.log.statements if isinstance(x, Rename)}


def numbered(rows):
    return [["index", *rows[0]], *([at, *row] for at, row in enumerate(rows[1:]))]


def rematch(data, before, after):
    analysis = opened(write_csv(data, before), ANSWERS)
    with Project.create(analysis) as project:
        write_csv(data, after)
        return project.restore(Pipeline())


@pytest.mark.parametrize("naming", ["ids", "none", "renumbered"])
@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(order=st.permutations(range(40)), kept=st.integers(25, 40))
def test_rows_may_be_sorted_removed_and_added(data, naming, order, kept):
    header, *rows = trees(40, ids=naming == "ids")
    form = numbered if naming == "renumbered" else list
    after = form([header, *(rows[at] for at in order[:kept])])
    restored = rematch(data, form([header, *rows[:30]]), after)
    assert restored.analysis.answers == followed(order[:kept])


@pytest.mark.parametrize("form", [lambda: trees(), lambda: numbered(trees(ids=False))])
def test_an_id_holds_an_edited_row(data, form):
    after = form()
    after[1][1] = "99"
    restored = rematch(data, form(), after)
    assert (restored.analysis.answers, restored.notes) == (ANSWERS, ())


@pytest.mark.parametrize("accent", ["\u00e9", "e\u0301"])
def test_rows_with_accents_keep_their_answers(data, accent):
    def spelt(letter):
        rows = trees(ids=False)
        return [[f"sabl{letter}" if cell == "sand" else cell for cell in row] for row in rows]

    restored = rematch(data, spelt("\u00e9"), spelt(accent))
    assert (restored.analysis.answers, restored.notes) == (ANSWERS, ())


def test_without_ids_an_edited_row_is_reported_and_its_answers_wait_for_it(data):
    before, after = trees(ids=False), trees(ids=False)
    after[2][0] = "99"
    analysis = replace(
        opened(write_csv(data, before), ANSWERS),
        names=((1, "Birch"), (0, "Ash")),
        plan=Plan("check", ((20, 0), (20, 1))),
    )
    with Project.create(analysis) as project:
        write_csv(data, after)
        restored = project.restore(Pipeline())
        assert restored.analysis.answers == tuple(x for x in ANSWERS if 1 not in x.pair)
        assert (names(restored.analysis), restored.analysis.plan) == (
            {"Birch": (), "Ash": (0,)},
            None,
        )
        assert "3 of 12 answers" in restored.notes[0] and "row 2." in restored.notes[0]
        assert "Birch" in restored.notes[1]
        project.commit(later := restored.analysis.answered(Answer(30, 31, False)))
        project.save_as(data.with_suffix(".tpc"), later)
    write_csv(data, before)
    with Project.open(project.path) as project:
        back = project.restore(Pipeline())
    assert back.analysis.answers == (*ANSWERS, Answer(30, 31, False))
    assert (names(back.analysis), back.notes) == (names(analysis), ())


def test_a_removed_row_is_not_mistaken_for_its_twin_with_another_id(data):
    before = trees()
    before[40][1:] = before[1][1:]
    restored = rematch(data, before, [before[0], *before[2:]])
    assert restored.analysis.answers == followed(range(1, 60))
    assert "“t0-0”" in restored.notes[-1]


def test_identical_rows_each_keep_a_row_of_their_own(data):
    header, *rows = trees(ids=False)
    rows[3] = rows[0]
    answers = rematch(data, [header, *rows], [header, *rows[::-1]]).analysis.answers
    assert len(answers) == 12
    assert {answers[1].a, answers[1].b} == {59, 56}


@pytest.mark.parametrize(
    "change",
    [
        lambda row: [*row[:-1], row[-1].upper() if row[-1] != "class" else "class"],
        lambda row: row[:-1],
        lambda row: [*row, "notes" if row[0] == "height" else row[0] + "!"],
        lambda row: [*row[:1], *row[2:]],
        lambda row: row[::-1],
        lambda row: row if row[0] == "height" else [f"{float(row[0]) + 1e-13:.15f}", *row[1:]],
    ],
    ids=["class edited", "class gone", "column added", "column gone", "reordered", "rounded"],
)
def test_the_content_survives_changes_to_the_columns(data, change):
    header, *rows = before = trees(ids=False)
    restored = rematch(data, before, [change(row) for row in (header, *rows[::-1])])
    assert restored.analysis.answers == followed(range(59, -1, -1))


def test_other_data_of_the_same_shape_matches_nothing(data):
    for form in (list, numbered):
        before, after = (form(trees(seed=seed, ids=False)) for seed in (0, 1))
        assert rematch(data, before, after).analysis.answers == ()


def test_ids_that_were_all_replaced_give_way_to_the_content(data):
    header, *rows = trees()
    after = [header, *([f"new {row[0]}", *row[1:]] for row in rows[::-1])]
    assert rematch(data, trees(), after).analysis.answers == followed(range(59, -1, -1))


def test_reading_the_same_file_in_another_way_keeps_every_answer(tmp_path):
    points = np.arange(20.0) ** 2
    np.save(path := tmp_path / "square.npy", abs(points[:, None] - points))
    with Project.create(opened(path, ANSWERS, kind="table")) as project:
        for kind in ("similarity", "distance"):
            restored = project.restore(Pipeline(), source=Source(str(path), kind=kind))
            assert (restored.analysis.answers, restored.notes) == (ANSWERS, ())
            project.commit(restored.analysis)
    with Project.open(project.path) as project:
        assert project.restore(Pipeline()).analysis.answers == ANSWERS
        np.save(path, abs(points[:, None] - points)[::-1, ::-1])
        assert project.restore(Pipeline()).analysis.answers == ()


def test_sparse_rows(tmp_path):
    matrix = sparse.random_array((30, 400), density=0.05, format="csr", rng=0)
    sparse.save_npz(path := tmp_path / "words.npz", matrix)
    with Project.create(opened(path, ANSWERS)) as project:
        sparse.save_npz(path, matrix[::-1])
        assert project.restore(Pipeline()).analysis.answers == followed(range(29, -1, -1))


def test_nodes_of_a_network_that_grew(tmp_path):
    edges = [["source", "target"], *([f"n{at}", f"n{(at + 1) % 20}"] for at in range(20))]
    before = opened(write_csv(path := tmp_path / "links.csv", edges), ANSWERS, kind="edges")
    with Project.create(before) as project:
        write_csv(path, [edges[0], ["a", "n7"], *edges[:0:-1]])
        after = project.restore(Pipeline()).analysis
    named = [[x.dataset.ids(answer[:2]) for answer in x.answers] for x in (before, after)]
    assert named[0] == named[1]


def test_numbered_nodes_are_not_mistaken_for_others_with_the_same_cells(tmp_path):
    ring = [["source", "target"], *([at + 1, (at + 1) % 20 + 1] for at in range(20))]
    nodes = [["id", "colour"], *([at + 1, "red" if at % 2 else "blue"] for at in range(20))]
    links, table = write_csv(tmp_path / "links.csv", ring), write_csv(tmp_path / "nodes.csv", nodes)
    with Project.create(opened(links, ANSWERS, kind="edges", attachments=(str(table),))) as project:
        nodes[1][1] = "red"
        write_csv(table, nodes)
    with Project.open(project.path) as project:
        assert project.restore(Pipeline()).analysis.answers == ANSWERS


def test_a_folder_of_pictures_that_moved_and_grew(tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    for at in range(1, 11):
        Image.fromarray(np.full((4, 4), at, np.uint8)).save(folder / f"{at:02}.png")
    with Project.create(opened(folder, ANSWERS)) as project:
        moved = folder.rename(tmp_path / "moved")
        Image.new("L", (4, 4)).save(moved / "00.png")
        restored = project.restore(Pipeline(), source=Source(str(moved)))
    assert restored.analysis.answers == followed(range(-1, 10))
