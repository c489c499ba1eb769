from unittest.mock import patch

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.evidence import KeptGroup, Placements
from tpc_gui.core.guided.choices import _checks
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.picks import NONE_OF_THESE, Pick
from tpc_gui.core.rowset import RowSet


def test_the_first_question_shows_the_groups_of_the_data(lab):
    points, classes = lab.blobs(150, 3, spread=20)
    choices = guided.next_choices(lab.start(points))
    assert sorted(tuple(classes[list(rows)]) for rows in choices.groups) == [
        (group,) * 3 for group in range(3)
    ]
    assert classes[choices.groups[0][0]] == classes[choices.row]


def test_groups_are_shown_by_distinct_rows_of_their_own_with_the_likeliest_first(lab):
    points, classes = lab.blobs(200, 9, spread=4)
    points, classes, shown = np.tile(points, (2, 1)), np.tile(classes, 2), []
    state = lab.pick(lab.start(points), classes, 50, shown=shown)
    for choices in shown[1:]:
        rows = [choices.row, *choices.peers, *(row for rows in choices.groups for row in rows)]
        assert len({row % 200 for row in rows}) == len(rows)
        assert 1 <= len(choices.groups) <= 6
        assert all(len(rows) <= 3 and len(set(classes[list(rows)])) == 1 for rows in choices.groups)
    late = [x for x in shown[25:] if not x.peers]
    assert np.mean([classes[x.row] == classes[x.groups[0][0]] for x in late]) > 0.9
    assert adjusted_rand_score(classes, guided.cluster(state, None).labels) > 0.98


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_picks_end_and_only_doubts_are_asked_again(lab, wrong):
    points, classes = lab.blobs(40, 3, spread=3)
    shown = []
    state = lab.pick(lab.start(points), classes, 200, wrong, shown)
    assert guided.next_choices(state) is None
    rows = [choices.row for choices in shown if not choices.peers]
    assert len(rows) - len(set(rows)) <= (25 if wrong else 0)
    assert adjusted_rand_score(classes, guided.cluster(state, None).labels) > 0.9


@pytest.mark.parametrize("picked", [0, 10])
def test_not_sure_moves_on_and_ends(lab, picked):
    points, classes = lab.blobs(30, 3, spread=2)
    state, shown = lab.pick(lab.start(points), classes, picked), []
    state = lab.pick(state, np.full(30, -1), 100, shown=shown)
    assert len({choices.row for choices in shown}) == len(shown) > 10
    assert guided.next_choices(state) is None


def test_two_groups_that_may_be_one_are_compared(lab):
    points, classes = lab.blobs(200, 2)
    a, b = (np.flatnonzero(classes == group).tolist() for group in range(2))
    halves = [a[:4], a[4:8], b[:4]]
    picks = [Pick(a[4], ((a[0],),), NONE_OF_THESE), Pick(b[0], ((a[0],), (a[4],)), NONE_OF_THESE)]
    picks += [Pick(row, ((rows[0],),), 0) for rows in halves for row in rows[1:]]
    state, shown = guided.fold(lab.start(points), picks), []
    assert guided.cluster(state, None).count == 3
    result = guided.cluster(lab.pick(state, classes, 12, shown=shown), None)
    assert any(x.peers and {x.row, *x.peers, *x.groups[0]} <= set(a) for x in shown)
    assert (result.count, result.overruled) == (2, (0,))


def test_a_group_that_was_passed_over_may_still_be_the_same(lab):
    points, classes = lab.blobs(100, 2)
    a, b, c = np.flatnonzero(classes == 0)[:3].tolist()
    replies = [Answer(a, b, True), Pick(c, ((a,), (b,)), 1)]
    result = guided.cluster(guided.fold(lab.start(points), replies), None)
    assert result.labels[a] == result.labels[b] == result.labels[c]
    assert not result.overruled


def test_locked_groups_and_rows_set_aside_are_never_shown(lab):
    points, classes = lab.blobs(90, 3, spread=3)
    state, shown = lab.pick(lab.start(points), classes, 12), []
    aside = RowSet.of(
        next(x for x in state.fit.constraints.rows if classes[x] == k) for k in (1, 2)
    )
    placements = Placements((KeptGroup(1, locked=RowSet.of(classes == 0)),), aside)
    lab.pick(guided.fold(state, [placements]), classes, 100, shown=shown)
    rows = [row for x in shown for rows in ((x.row,), x.peers, *x.groups) for row in rows]
    assert len(shown) > 40
    assert not placements.closed.holds(np.array(rows)).any()


def test_the_datas_groups_fill_the_vacant_places_at_first(lab):
    points, classes = lab.blobs(250, 5, spread=20)
    shown = []
    lab.pick(lab.start(points), classes, 3, shown=shown)
    for choices in shown:
        assert sorted(classes[rows[0]] for rows in choices.groups) == list(range(5))


def test_none_of_these_is_followed_by_the_groups_that_were_not_shown(lab):
    points, classes = lab.blobs(270, 9, spread=8)
    rows = [np.flatnonzero(classes == k).tolist() for k in range(9)]
    kept = tuple(KeptGroup(k + 1, placed=RowSet.of(rows[k][:4])) for k in range(9))
    refusal = Pick(rows[8][9], tuple(tuple(group[:3]) for group in rows[:6]), NONE_OF_THESE)
    state = guided.fold(lab.start(points), [Placements(kept), refusal])
    # Sure or not, the row is to be asked about again.
    with patch.object(TUNING, "sure_chance", 2):
        choices = next(x for x in _checks(state) if x.row == refusal.row)
    assert sorted(classes[group[0]] for group in choices.groups) == [6, 7, 8]


def test_a_change_of_mind_joins_no_groups(lab):
    points, classes = lab.blobs(90, 3, spread=20)
    rows = [np.flatnonzero(classes == k).tolist() for k in range(3)]
    heads = tuple((group[0],) for group in rows)
    picks = [Pick(row, heads[k : k + 1], 0) for k in range(3) for row in rows[k][1:5]]
    slip = [Pick(rows[1][9], heads, 0), Pick(rows[1][9], tuple((x[1],) for x in rows), 1)]
    result = guided.cluster(guided.fold(lab.start(points), picks + slip), None)
    assert adjusted_rand_score(classes, result.labels) == 1
    assert result.overruled == (len(picks),)


def test_a_surprising_pick_is_asked_again_and_mended(lab):
    points, classes = lab.blobs(300, 3, spread=8)
    state = lab.pick(lab.start(points), classes, 40)
    choices = guided.next_choices(state)
    slip = next(
        k for k, rows in enumerate(choices.groups) if classes[rows[0]] != classes[choices.row]
    )
    state = lab.pick(guided.fold(state, [Pick(choices.row, choices.groups, slip)]), classes, 3)
    result = guided.cluster(state, None)
    assert (adjusted_rand_score(classes, result.labels), result.overruled) == (1, (40,))


@pytest.mark.parametrize("reply", ["set aside", "not sure"])
def test_junk_is_mostly_left_in_peace(lab, reply):
    points, classes = lab.blobs(600, 6, spread=2, dimensions=20)
    points[:120] = np.random.default_rng(0).uniform(-6, 6, (120, 20))
    state, junk = lab.start(points), []
    for _ in range(60):
        if (choices := guided.next_choices(state)).row >= 120:
            state = lab.pick(state, classes, 1)
            continue
        junk.append(choices.row)
        aside, unsure = Placements(aside=RowSet.of(junk)), Pick(choices.row, choices.groups, None)
        state = guided.fold(state, [aside if reply == "set aside" else unsure])
    assert len(junk) <= 12
    assert adjusted_rand_score(classes[120:], guided.cluster(state, None).labels[120:]) > 0.98
