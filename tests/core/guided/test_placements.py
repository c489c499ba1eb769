"""Kept groups and rows that are set aside, where they leave the method little room."""

import numpy as np
import pytest

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import KeptGroup, Placements
from tpc_gui.core.rowset import RowSet


def locked(id_, rows):
    return KeptGroup(id_, tuple(rows[:2].tolist()), locked=RowSet.of(rows))


@pytest.mark.parametrize("count", [None, 2])
def test_a_table_with_every_row_set_aside_is_still_clustered(lab, count):
    points, classes = lab.blobs(40, 2, spread=20)
    state = guided.fold(lab.start(points), [Placements(aside=RowSet.of(np.arange(40)))])
    labels = guided.cluster(state, count).labels
    np.testing.assert_array_equal(labels == labels[0], classes == classes[0])


@pytest.mark.parametrize("pairs", [0, 4])
def test_a_fixed_number_is_met_outside_a_locked_group(lab, pairs):
    points, classes = lab.blobs(60, 6, spread=20)
    inside, outside = np.flatnonzero(classes < 5), np.flatnonzero(classes == 5)
    answers = [Answer(*pair, True) for pair in outside.reshape(-1, 2)[:pairs].tolist()]
    state = guided.fold(lab.start(points), [Placements((locked(1, inside),)), *answers])
    result = guided.cluster(state, 4)
    assert result.count == 4
    assert set(result.labels[outside]) >= set(np.flatnonzero(result.ids != 1))


def test_a_fixed_number_is_met_by_cutting_what_no_person_placed(lab):
    points, classes = lab.blobs(12, 3, spread=20)
    placed, others = np.flatnonzero(classes < 2), np.flatnonzero(classes == 2).tolist()
    events = [Answer(others[0], row, True) for row in others[1:]]
    events.append(Placements((KeptGroup(1, placed=RowSet.of(placed)),)))
    result = guided.cluster(guided.fold(lab.start(points), events), 3)
    assert result.count == 3
    assert set(result.ids[result.labels[placed]]) == {1}


@pytest.mark.parametrize("seed", range(3))
def test_an_answered_row_stays_out_of_a_locked_group(lab, seed):
    points, classes = lab.blobs(40, 2, spread=20, seed=seed)
    (*inside, stray), (*others, partner) = (np.flatnonzero(classes == k).tolist() for k in (0, 1))
    groups = (locked(1, np.array(inside)), KeptGroup(2, (others[0],), barred=RowSet.of([stray])))
    events = [Placements(groups), Answer(*others[1:3], True), Answer(stray, partner, False)]
    result = guided.cluster(guided.fold(lab.start(points), events), None)
    assert result.ids[result.labels[[inside[0], others[0], stray]]].tolist() == [1, 2, 0]


def test_a_row_whose_only_pair_was_superseded_can_enter_the_sample(lab):
    line = [Answer(0, row, True) for row in (1, 2, 3)]
    moved = Placements(aside=RowSet.of([5]), superseded=frozenset({3}))
    events = [*line, Answer(4, 5, True), moved, *[Answer(6, 7, None)] * 12]
    state = guided.fold(lab.start(lab.blobs(20, 2)[0]), events)
    assert state.fit.constraints.rows.tolist() == [0, 1, 2, 3, 4]
    assert len(state.fit.groups) == 5
    assert guided.cluster(state, None).overruled == ()


def test_a_pair_that_defies_a_correction_leaves_the_kept_group_its_rows(lab):
    points, classes = lab.blobs(90, 3, spread=20)
    ours, theirs = np.flatnonzero(classes == 0).tolist(), np.flatnonzero(classes == 1).tolist()
    kept = KeptGroup(1, tuple(ours[:3]), barred=RowSet.of(ours[-1:]))
    loose = [Answer(*theirs[:2], True), Answer(*theirs[2:4], True)]
    events = [Placements((kept,)), *loose, Answer(ours[0], ours[-1], True)]
    result = guided.cluster(guided.fold(lab.start(points), events), None)
    assert set(result.ids[result.labels[ours[:-1]]]) == {1}
