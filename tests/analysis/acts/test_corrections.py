from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.analysis.clusterings import analysis_of, blobs, clustering_of, shown
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.given import add_names
from tpc_gui.analysis.acts.history import History
from tpc_gui.analysis.acts.narration import effect
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.document.statements import Exclude, Seen, SetAside
from tpc_gui.analysis.oracle import simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.answers import Answer, Closure, contradictions
from tpc_gui.core.errors import InputError
from tpc_gui.core.rowset import RowSet
from tpc_gui.core.settings import Settings
from tpc_gui.data.load import from_memory

LABELS = np.arange(15) % 3
THREE = clustering_of(LABELS)
PAIRS = list(combinations(range(15), 2))
METHODS = ["guided", "paper"]
pair_lists = st.lists(st.sampled_from(PAIRS), unique=True, max_size=30)
row_sets = st.sets(st.integers(0, 14), min_size=1, max_size=4).map(sorted)


def answered(pairs, wrong=0):
    right = [(a, b, bool(LABELS[a] == LABELS[b])) for a, b in pairs]
    return analysis_of(15, [(a, b, not same) for a, b, same in right[:wrong]] + right[wrong:])


def contradicted(analysis):
    answers = analysis.log.evidence.answers
    return {answers[chain[-1]].pair for chain in contradictions(answers)}


class Session:
    """Blobs, some right answers about them, and the groups on the screen."""

    def __init__(self, method, count=3, size=30, answers=25, classes=None, clusters=None):
        self.points, self.blobs = blobs(count, size)
        self.pipeline = Pipeline()
        self.oracle = simulated_oracle(self.blobs if classes is None else classes(self.blobs), 0, 0)
        self.analysis = Analysis(from_memory(self.points), Settings(method, clusters=clusters))
        self.ask(answers)

    @property
    def groups(self):
        return self.pipeline.groups(self.analysis)

    @property
    def homes(self):
        """The id of the group that holds most of each blob."""
        ids = self.groups.by_row()
        return [int(np.bincount(ids[self.blobs == k]).argmax()) for k in np.unique(self.blobs)]

    def ask(self, budget):
        self.analysis = self.pipeline.ask(self.analysis, self.oracle, budget)

    def do(self, correct, *arguments):
        before = self.groups
        self.analysis = correct(self.analysis, before, *arguments)
        return effect(self.analysis.log, before, self.groups)


def test_answers_are_replaced_flipped_retracted_and_cleared_and_the_log_keeps_them():
    analysis = analysis_of(5, [(0, 1, True, "simulated"), (1, 2, None), (2, 3, False, "simulated")])
    replaced = corrections.record(analysis, Answer(1, 0, False))
    assert replaced.answers == (*analysis.answers[1:], Answer(1, 0, False))
    assert corrections.retract(analysis, [0, 2]).answers == analysis.answers[1:2]
    flipped = corrections.clear_simulated(corrections.flip(analysis, [0, 1]))
    assert flipped.answers == (Answer(1, 2, None), Answer(0, 1, False))
    assert flipped.log.statements[:3] == analysis.answers


@settings(max_examples=80)
@given(pair_lists, row_sets, st.sampled_from([1, 2, 3, ""]))
def test_a_move_says_what_was_meant_and_invents_no_answer(pairs, rows, target):
    before = answered(pairs)
    after = corrections.move(before, shown(before, THREE), rows, target)
    wanted = LABELS + 1
    wanted[rows] = target or 4
    assert (after.answers, after.log.corrections) == (before.answers, 1)
    evidence = after.log.evidence
    assert all(x.same in (None, wanted[x.a] == wanted[x.b]) for x in evidence.pairs)
    assert all(Closure(evidence.pairs).implied(rows[0], row) for row in rows)
    untouched = [x for x in before.answers if x.a not in rows and x.b not in rows]
    assert set(untouched) <= set(evidence.answers)


@settings(max_examples=80)
@given(pair_lists, st.integers(0, 4), row_sets)
def test_no_correction_adds_a_contradiction(pairs, wrong, rows):
    before = answered(pairs, wrong)
    groups = shown(before, THREE)
    for after in (
        corrections.merge(before, groups, [1, 2]),
        corrections.move(before, groups, rows, 1),
        corrections.move(before, groups, rows, ""),
        corrections.remove(before, groups, rows),
        corrections.set_aside(before, groups, rows),
    ):
        assert contradicted(after) <= contradicted(before)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("state", ["provisional", "consistent", "conflicting", "fixed count"])
def test_corrections_take_effect_and_outlast_the_next_answer(method, state):
    session = Session(method, answers=25 * (state != "provisional"))
    if state == "fixed count":
        session.analysis = session.analysis.with_settings(clusters=3)
    if state == "conflicting":
        triangle = Answer(80, 83, True), Answer(83, 86, True), Answer(80, 86, False)
        session.analysis = session.analysis.answered(*triangle)
    start, (a, b, c) = session.analysis, session.homes
    row = next((row for row in session.groups.clustering.sample if session.blobs[row] == 0), 0)
    assert len({a, b, c}) == 3

    def outcome(*correction):
        """The row's group and each blob's, and the same after one more answer."""
        session.analysis = start
        session.do(*correction)
        now = session.groups.by_row()[row], session.homes
        session.analysis = session.analysis.answered(Answer(2, 5, True))
        later = session.groups.by_row()[row], session.homes
        if state in ("consistent", "conflicting"):  # Else a tentative group may have to give way.
            assert later[1] == now[1]
        return *now, later[0]

    assert outcome(corrections.merge, [a, b]) == (a, [a, a, c], a)
    assert session.homes[:2] == [a, a]
    assert outcome(corrections.move, [row], b) == (b, [a, b, c], b)
    home, homes, later = outcome(corrections.move, [row], "")
    assert home not in homes and (homes, later) == ([a, b, c], home)
    home, homes, later = outcome(corrections.remove, [row])
    assert a not in (home, later) and homes == [a, b, c]


def test_a_removed_row_goes_to_no_group_that_it_was_said_to_differ_from():
    session = Session("guided")
    session.analysis = session.analysis.answered(Answer(87, 1, False), Answer(87, 2, False))
    homes = session.homes
    session.do(corrections.remove, [87])
    assert session.groups.by_row()[87] not in homes


@pytest.mark.parametrize("method", METHODS)
def test_a_removal_holds_though_no_row_is_left_to_fit_to(method):
    """As inside a group that all the other rows have since left."""
    session = Session(method, answers=0)
    removal = Exclude(Seen(7, number=1, colour="#0072b2"), RowSet.of(np.arange(90)))
    session.analysis = session.analysis.saying(removal)
    assert 7 not in session.groups.by_row() and session.groups.aside == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("answers", [0, 5])
def test_a_message_comes_when_only_rows_set_aside_are_left(method, answers):
    session = Session(method, answers=0)
    session.analysis = session.analysis.saying(SetAside(RowSet.of(np.arange(90))))
    session.analysis = session.analysis.answered(*(Answer(0, k + 1, True) for k in range(answers)))
    with pytest.raises(InputError, match="Every row here is set aside"):
        session.pipeline.groups(session.analysis)


@pytest.mark.parametrize("method", METHODS)
def test_every_merge_gives_the_union_and_moves_no_other_row(method):
    session = Session(method, count=5, answers=30)
    start, before = session.analysis, session.groups
    for first, second in combinations(before.listed, 2):
        session.analysis = start
        told = session.do(corrections.merge, [first.id, second.id])
        wanted = np.where(before.by_row() == second.id, first.id, before.by_row())
        assert np.array_equal(session.groups.by_row(), wanted)
        assert (
            told.text == f"Merged {second.title} into {first.title}: {second.size} rows joined it."
        )


@pytest.mark.parametrize("method", METHODS)
def test_rows_like_the_moved_ones_follow_and_no_others(method):
    session = Session(method, count=4, size=100, answers=40, classes=lambda k: k.clip(max=2))
    a, b, c, d = session.homes
    assert c == d
    told = session.do(corrections.move, np.flatnonzero(session.blobs == 3)[:60], "Elm")
    assert len(told.moved) == 60 and len(told.followed) > 20
    assert set(session.blobs[told.followed.array]) == {3}
    assert session.homes[:3] == [a, b, c] and session.groups.get(session.homes[3]).name == "Elm"
    model = session.pipeline.model(session.analysis)
    new = model.encoder.transform(from_memory(10 * np.eye(5)[:4] + 0.01))
    assert [session.groups.clusters[k].id for k in model.predictor.predict(new)[0]] == session.homes


def test_any_number_of_rows_is_one_correction():
    session = Session("guided", size=400)
    session.do(corrections.move, np.arange(900), "Most")
    assert (len(session.analysis.answers), session.analysis.log.corrections) == (25, 1)
    assert len(set(session.groups.by_row()[:900])) == 1


def test_nothing_derived_from_the_true_classes_outlives_clearing():
    session = Session("guided")
    session.do(corrections.merge, session.homes[:2])
    cleared = corrections.clear_simulated(session.analysis)
    assert (cleared.answers, cleared.log.corrections) == ((), 1)


def test_a_retracted_merge_gives_back_both_groups_and_the_answers_that_it_superseded():
    session = Session("guided")
    before = session.groups
    session.do(corrections.merge, session.homes[:2])
    assert session.analysis.log.evidence.answers != list(session.analysis.answers)
    history = History(session.analysis)
    history.show(session.analysis, session.groups.clustering)
    session.analysis = corrections.retract(history.present, [25])
    assert session.groups.listed == before.listed
    assert session.analysis.log.evidence.answers == list(session.analysis.answers)


def test_a_fixed_number_of_clusters_follows_merging_founding_and_undoing():
    session = Session("guided", clusters=3)
    session.do(corrections.merge, session.homes[:2])
    assert session.analysis.settings.clusters == 2
    session.do(corrections.move, [0], "")
    assert session.analysis.settings.clusters == 3
    assert session.analysis.with_log(session.analysis.log.undone()).settings.clusters == 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("to", "count"), [("other", 2), ("new", 3), ("aside", 2)])
def test_a_fixed_number_of_clusters_follows_the_emptying_of_a_group(method, to, count):
    session = Session(method, clusters=3)
    first, second, _ = session.homes
    rows = session.groups.by_row() == first
    if to == "aside":
        session.do(corrections.set_aside, rows)
    else:
        session.do(corrections.move, rows, second if to == "other" else "")
    assert session.analysis.settings.clusters == session.groups.clustering.count == count
    session.ask(1)
    assert session.groups.clustering.count == count


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_a_number_of_clusters_that_is_fixed_after_a_move_is_met(method, count):
    session = Session(method, count=4, answers=0, clusters=1)
    session.do(corrections.move, session.blobs == 0, "Ash")
    session.analysis = session.analysis.with_settings(clusters=count)
    assert session.groups.clustering.count == count
    assert session.groups.get(session.homes[0]).name == "Ash"


@pytest.mark.parametrize("made_with", [1, 3])
@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("method", METHODS)
def test_no_cluster_is_spent_on_rows_that_are_set_aside(method, made_with, count):
    session = Session(method, count=4, answers=0, clusters=made_with)
    rows = session.blobs == 0 if made_with == 1 else session.groups.by_row() == session.homes[0]
    session.do(corrections.set_aside, rows)
    session.analysis = session.analysis.with_settings(clusters=count)
    assert session.groups.clustering.count == count
    assert session.groups.aside == rows.sum()


def test_a_name_stays_behind_when_the_rows_that_stood_for_it_are_moved():
    session = Session("guided")
    a, b, c = session.homes
    session.do(corrections.rename, a, "Ash")
    session.do(corrections.move, session.analysis.log.decisions.kept[a].anchors, b)
    assert session.homes == [a, b, c]
    session.ask(1)
    ash = session.groups.by_row() == a
    assert session.groups.get(a).name == "Ash" and set(session.blobs[ash]) == {0}


def test_an_answer_outweighs_a_rows_having_stood_for_its_group():
    session = Session("guided")
    a, b, _ = session.homes
    session.do(corrections.rename, a, "Ash")
    session.do(corrections.rename, b, "Birch")
    kept = session.analysis.log.decisions.kept
    stray, firm = kept[a].anchors[-1], kept[b].anchors[0]
    assert (
        stray
        not in session.analysis.answered(Answer(stray, firm, True)).log.decisions.kept[a].anchors
    )


def test_a_merger_bears_the_first_name_or_else_the_second():
    session = Session("guided")
    a, b, c = session.homes
    session.do(corrections.rename, a, "A")
    session.do(corrections.rename, b, "B")
    named = session.analysis
    for ids, name in (([a, b], "A"), ([b, a], "B"), ([c, b], "B")):
        session.analysis = named
        session.do(corrections.merge, ids)
        assert session.groups.get(ids[0]).name == name


@pytest.mark.parametrize("method", METHODS)
def test_two_names_of_format_1_in_one_cluster_each_hold_their_row(method):
    session = Session(method)
    session.analysis = Analysis(**vars(session.analysis), names=[(60, "Ash"), (63, "Elm")])
    groups = session.groups
    assert [groups.name_of(label) for label in groups.clustering.labels[[60, 63]]] == ["Ash", "Elm"]


def test_the_diagnostics_use_the_names():
    session = Session("guided", answers=0)
    session.analysis = session.analysis.answered(*(Answer(k, k + 3, True) for k in range(30)))
    session.do(corrections.rename, session.homes[0], "Ash")
    findings = diagnose(session.pipeline, session.analysis).findings
    assert any("never been compared: Ash and" in finding.headline for finding in findings)


def test_identical_rows_move_together():
    twins, before = np.arange(15), answered([(0, 3), (0, 6)])
    twins[3] = 0
    after = corrections.move(before, shown(before, THREE), [3], 2, twins)
    assert after.log.statements[-1].rows.array.tolist() == [0, 3]


def test_emptying_a_group_by_removal_or_all_of_them_by_setting_aside_is_refused_with_advice():
    analysis = answered([])
    with pytest.raises(InputError, match="Merge it with another"):
        corrections.remove(analysis, shown(analysis, THREE), LABELS == 0)
    with pytest.raises(InputError, match="every row aside"):
        corrections.set_aside(analysis, shown(analysis, THREE), range(15))


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("empty_first", [False, True])
def test_merging_with_an_empty_group_leaves_a_fixed_number_and_every_row(count, empty_first):
    session = Session("guided", answers=0, clusters=count)
    session.analysis = add_names(session.analysis, {"Oak": ()})
    before = session.groups
    ids = [before.clusters[0].id, before.empty[0].id][:: -1 if empty_first else 1]
    session.analysis = corrections.merge(session.analysis, before, ids)
    assert session.analysis.settings.clusters == count
    wanted = np.where(np.isin(before.by_row(), ids), ids[0], before.by_row())
    assert np.array_equal(session.groups.by_row(), wanted)
