"""Every kind of statement follows its rows, however many it has, and waits for those that go."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests.storage.helpers import (
    every_kind,
    opened,
    renumbered,
    reopened,
    trees,
    true_answers,
    write_csv,
)
from tpc_gui.analysis.document.statements import ABSENT, Lock, Seen, SetAside
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.source import Source
from tpc_gui.storage.project import numbering
from tpc_gui.storage.project.open import DataMoved, Project

MANY = RowSet.of(range(0, 400, 2))


def wide(n=400, columns=12, ids=False):
    rng = np.random.default_rng(0)
    rows = [[f"x{at}" for at in range(columns)], *rng.normal(size=(n, columns)).round(4).tolist()]
    return [[f"r{at}" if at else "id", *row] for at, row in enumerate(rows)] if ids else rows


def aside_after(data, before, after, rows=MANY):
    """Where the rows of one large statement are once the data has changed."""
    with Project.create(opened(write_csv(data, before)).saying(SetAside(rows))) as project:
        pass
    write_csv(data, after)
    return reopened(project.path).log.statements[0].rows


def turned(table):
    return [table[0], *table[:0:-1]]


@pytest.mark.parametrize("few", [0, 100], ids=["in brief", "in full"])
@pytest.mark.parametrize("ids", [True, False])
@settings(
    max_examples=5, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(order=st.permutations(range(60)), kept=st.integers(40, 60))
def test_every_kind_follows_its_rows_and_gets_them_back(data, monkeypatch, few, ids, order, kept):
    monkeypatch.setattr(numbering, "FEW_ROWS", few)
    header, *rows = table = trees(ids=ids)
    whole = every_kind(opened(write_csv(data, table), true_answers()))
    with Project.create(whole) as project:
        write_csv(data, [header, *(rows[at] for at in order[:kept])])
        partial = project.restore(Pipeline()).analysis
        project.commit(partial.saying(SetAside(RowSet.of([0]))))
    row_of = {old: new for new, old in enumerate(order[:kept])}
    assert partial.log.statements == renumbered(whole.log.statements, row_of)
    assert partial.roster.groups == renumbered(whole.roster.groups, row_of)
    write_csv(data, table)
    assert reopened(project.path).log == whole.log.added(SetAside(RowSet.of([order[0]])))


def test_rows_that_are_gone_outlast_undo_redo_and_a_change_of_roles(data, analysis):
    with Project.create(whole := every_kind(analysis)) as project:
        write_csv(data, [row for row in trees() if row[0] not in ("t0-1", "t0-36")])
        restored = project.restore(Pipeline())
        assert "“t0-1”, “t0-36”." in restored.notes[-1]
        partial = restored.analysis
        other = replace(partial, log=partial.log.until(0)).answered(Answer(50, 51, True))
        recast = replace(partial, dataset=partial.dataset.with_role("class", "ignored"))
        for state in (partial, other, recast):
            project.commit(state)
    write_csv(data, trees())
    assert reopened(project.path).log == whole.log


def test_an_answer_on_rows_that_became_one_waits(data):
    table = trees(ids=False)
    table[2] = table[1]
    Project.create(
        opened(write_csv(data, table), [Answer(0, 1, True)]), data.with_suffix(".tpc")
    ).close()
    write_csv(data, [table[0], *table[2:]])
    with Project.open(data.with_suffix(".tpc")) as project:
        project.commit(analysis := project.restore(Pipeline()).analysis)
    assert analysis.log.statements == (Answer(0, ABSENT, True),)
    write_csv(data, table)
    assert reopened(project.path).answers[0].pair == (0, 1)


def test_rows_are_known_by_a_column_that_became_the_id(data):
    table = [["code", *row] if not at else [f"c{at}", *row] for at, row in enumerate(wide())]
    analysis = opened(write_csv(data, table), roles={"code": "ignored"}).saying(SetAside(MANY))
    with Project.create(analysis) as project:
        project.commit(replace(analysis, dataset=analysis.dataset.with_role("code", "id")))
    write_csv(data, turned([table[0], *([row[0], *[at] * 12] for at, row in enumerate(table[1:]))]))
    assert reopened(project.path).log.statements[0].rows == RowSet.of(399 - MANY.array)


@pytest.mark.parametrize("ids", [True, False])
def test_many_rows_take_tens_of_bytes_each_however_often_they_are_mentioned(data, ids):
    analysis = opened(write_csv(data, wide(5_000, 50, ids)))
    with Project.create(analysis) as project:
        empty = project.path.stat().st_size
        for step in (2, 1, 3, 1):
            analysis = analysis.saying(Lock(Seen(1), RowSet.of(range(0, 5_000, step))))
            project.commit(analysis)
        assert project.path.stat().st_size - empty < 60 * 5_000
        assert reopened(project.path).log == analysis.log


@pytest.mark.parametrize(
    "change",
    [
        lambda row: row,
        lambda row: row[::-1],
        lambda row: row[1:],
        lambda row: row[:-4],
        lambda row: [*row, "notes" if row[0] == "x0" else f"{row[0]}!"],
        lambda row: row if row[0] == "x0" else [f"{row[0] + 1e-13:.15f}", *row[1:]],
    ],
    ids=["sorted", "reordered", "column gone", "columns gone", "column added", "rounded"],
)
def test_many_rows_survive_changes_to_the_columns(data, change):
    after = [change(row) for row in turned(wide())]
    assert aside_after(data, wide(), after) == RowSet.of(399 - MANY.array)


def test_rows_that_only_seem_identical_without_a_column_are_not_mixed_up(data):
    before = [
        [*row[:2], *(f"x{c}" if not at else at // 2 % 7 + c for c in range(2, 8))]
        for at, row in enumerate(wide())
    ]
    assert not aside_after(data, before, [row[1:] for row in turned(before)])


def test_identical_rows_among_many_each_keep_a_row_of_their_own(data):
    header, *rows = wide(100)
    before, first = [header, *(row for row in rows for _ in range(4))], RowSet.of(range(150))
    found = aside_after(data, before, turned(before), first)
    assert len(found) == 150
    assert sorted((399 - found.array) // 4) == sorted(first.array // 4)


def test_many_texts_are_found_whatever_their_white_space(data):
    def table(space):
        texts = (f"{'the long way round ' * (at % 5)}café{space}{at}" for at in range(400))
        return [["text", "size"], *([text, at % 2 or ""] for at, text in enumerate(texts))]

    assert aside_after(data, table(" "), turned(table(" \r\n"))) == RowSet.of(399 - MANY.array)


def test_removed_rows_are_not_mistaken_for_their_twins_with_other_ids(data):
    header, *rows = wide(ids=True)
    rows = [[row[0], *rows[at - at % 2][1:]] for at, row in enumerate(rows)]
    analysis = opened(write_csv(data, [header, *rows]), [Answer(1, 3, True)])
    with Project.create(analysis.saying(SetAside(MANY))) as project:
        write_csv(data, [header, *rows[1::2]])
        restored = project.restore(Pipeline())
    assert restored.analysis.log.statements == (Answer(0, 1, True), SetAside(RowSet()))
    assert "200 rows" in restored.notes[-1] and "190 more" in restored.notes[-1]


@pytest.mark.parametrize("dense", [True, False])
def test_many_vectors(tmp_path, dense):
    matrix = sparse.random_array((400, 3_000), density=0.01, format="csr", rng=0)
    path = tmp_path / ("words.npy" if dense else "words.npz")

    def save(rows):
        np.save(path, rows.toarray()) if dense else sparse.save_npz(path, rows)

    save(matrix)
    with Project.create(opened(path).saying(SetAside(MANY))) as project:
        save(matrix[::-1])
        assert reopened(project.path).log.statements[0].rows == RowSet.of(399 - MANY.array)


def test_other_data_is_refused_for_corrections_too(data, tmp_path):
    other = write_csv(tmp_path / "other.csv", trees(seed=1))
    analysis = opened(data).saying(SetAside(RowSet.of([1, 2])))
    with Project.create(analysis) as project, pytest.raises(DataMoved, match="none of the rows"):
        project.restore(Pipeline(), source=Source(str(other)))
