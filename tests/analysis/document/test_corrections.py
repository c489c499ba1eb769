from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.analysis.clusterings import analysis_of, blobs, clustering_of
from tpc_gui.analysis.document import corrections
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure, contradictions
from tpc_gui.core.errors import InputError
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory

LABELS = np.arange(15) % 3
THREE = clustering_of(LABELS)
PAIRS = list(combinations(range(15), 2))
pair_lists = st.lists(st.sampled_from(PAIRS), unique=True, max_size=30)
row_sets = st.sets(st.integers(0, 14), min_size=1, max_size=4).map(sorted)


def answered(pairs, wrong=0):
    right = [(a, b, bool(LABELS[a] == LABELS[b])) for a, b in pairs]
    return analysis_of(15, [(a, b, not same) for a, b, same in right[:wrong]] + right[wrong:])


def contradicted(analysis):
    return {analysis.answers[chain[-1]].pair for chain in contradictions(analysis.answers)}


def test_answers_are_replaced_flipped_retracted_and_cleared():
    analysis = analysis_of(5, [(0, 1, True, "simulated"), (1, 2, None), (2, 3, False, "simulated")])
    replaced = corrections.record(analysis, Answer(1, 0, False))
    assert replaced.answers == (*analysis.answers[1:], Answer(1, 0, False))
    assert corrections.retract(analysis, [0, 2]).answers == analysis.answers[1:2]
    flipped = corrections.clear_simulated(corrections.flip(analysis, [0, 1]))
    assert flipped.answers == (Answer(0, 1, False, "correction"), Answer(1, 2, None))


@settings(max_examples=80)
@given(pair_lists, row_sets, st.sampled_from([0, 1, 2, None]))
def test_a_move_says_what_was_meant_and_loses_nothing_about_other_rows(pairs, rows, target):
    before = answered(pairs)
    after = corrections.move(before, THREE, rows, target)
    wanted = LABELS.copy()
    wanted[rows] = 3 if target is None else target
    assert all(x.same == (wanted[x.a] == wanted[x.b]) for x in after.answers)
    assert len({x.pair for x in after.answers}) == len(after.answers)
    old, new = Closure(before.answers), Closure(after.answers)
    for a, b in PAIRS:
        if a in rows and b in rows:
            assert new.implied(a, b) is True
        elif a not in rows and b not in rows and old.implied(a, b) is not None:
            assert new.implied(a, b) == old.implied(a, b)


@settings(max_examples=80)
@given(pair_lists, st.integers(0, 4), row_sets)
def test_no_correction_adds_a_contradiction(pairs, wrong, rows):
    before = answered(pairs, wrong)
    for after in (
        corrections.merge(before, THREE, 0, 1),
        corrections.move(before, THREE, rows, 0),
        corrections.move(before, THREE, rows, None),
        corrections.remove(before, THREE, rows),
    ):
        assert contradicted(after) <= contradicted(before)


@pytest.mark.parametrize("method", ["guided", "paper"])
@pytest.mark.parametrize("state", ["provisional", "consistent", "conflicting", "fixed count"])
def test_corrections_take_effect(method, state):
    points, classes = blobs(3, 30)
    count = 3 if state == "fixed count" else None
    pipeline = Pipeline()
    analysis = Analysis(from_memory(points), Settings(method=method, clusters=count))
    if state != "provisional":
        analysis = pipeline.ask(analysis, simulated_oracle(classes, 0, 0), 25)
    if state == "conflicting":
        triangle = Answer(80, 83, True), Answer(83, 86, True), Answer(80, 86, False)
        analysis = analysis.answered(*triangle)
    before = pipeline.clustering(analysis)
    a, b, c = (np.bincount(before.labels[classes == k]).argmax() for k in range(3))
    assert len({a, b, c}) == 3

    def outcome(corrected):
        labels = pipeline.clustering(corrected).labels
        return labels, [np.bincount(labels[classes == k]).argmax() for k in range(3)]

    _, homes = outcome(corrections.merge(analysis, before, a, b))
    assert homes[0] == homes[1] != homes[2]
    row = next((row for row in before.sample if classes[row] == 0), 0)
    labels, homes = outcome(corrections.move(analysis, before, [row], b))
    assert labels[row] == homes[1] and len(set(homes)) == 3
    labels, homes = outcome(corrections.move(analysis, before, [row], None))
    assert labels[row] not in homes and len(set(homes)) == 3
    labels, homes = outcome(corrections.remove(analysis, before, [row]))
    assert labels[row] != homes[0]


def test_identical_rows_move_together():
    twins = np.arange(15)
    twins[3] = 0
    after = corrections.move(answered([(0, 3), (0, 6)]), THREE, [3], 1, twins)
    closure = Closure(after.answers)
    assert closure.implied(0, 3) and closure.implied(3, 1) and closure.implied(3, 6) is False


def test_too_many_rows_or_a_whole_cluster_are_refused_with_advice():
    with pytest.raises(InputError, match=r"501 rows.*few typical"):
        corrections.move(analysis_of(600), clustering_of(np.arange(600) % 2), np.arange(501), 0)
    with pytest.raises(InputError, match="Merge the cluster"):
        corrections.remove(answered([]), THREE, np.flatnonzero(LABELS == 0))


def test_asking_more_plans_open_pairs_on_doubtful_members_and_the_nearest_cluster():
    labels = np.arange(90) % 3
    factor = np.eye(3)[labels] + 0.3 * np.outer(labels == 0, [0, 0, 1])
    analysis = analysis_of(90, [(0, 87, None)])
    pairs = corrections.ask_more(analysis, clustering_of(labels, factor=factor), 0).plan.pairs
    assert len(set(pairs)) == 10 and pairs[0] == (0, 84)
    assert {tuple(labels[list(pair)]) for pair in pairs} == {(0, 0), (0, 2)}


def test_asking_more_says_when_nothing_is_open():
    with pytest.raises(InputError, match="already settle"):
        corrections.ask_more(answered(PAIRS), THREE, 0)
