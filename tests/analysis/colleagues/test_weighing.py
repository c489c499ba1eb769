from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.storage.helpers import opened, reopened, trees, true_answers, write_csv
from tpc_gui.analysis import weighing
from tpc_gui.analysis.acts import corrections
from tpc_gui.analysis.acts.review import review
from tpc_gui.analysis.colleagues.authors import author_table, authors, switch
from tpc_gui.analysis.colleagues.dealing import deal
from tpc_gui.analysis.colleagues.disputes import disputes, settle
from tpc_gui.analysis.document.statements import Within
from tpc_gui.analysis.oracle import simulated_chooser, simulated_oracle
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.core.answers import Answer
from tpc_gui.core.errors import InputError
from tpc_gui.core.picks import NONE_OF_THESE, Choices, Pick
from tpc_gui.storage.project import Project

KIND = np.arange(120) % 3
WRONG = {"C": 0.4, "A": 0.02, "B": 0.05}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline()


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return opened(write_csv(tmp_path_factory.mktemp("trees") / "trees.csv", trees(120)))


@pytest.fixture(scope="module")
def own(fresh):
    return fresh.answered(*true_answers())


@pytest.fixture(scope="module")
def shared(pipeline, own):
    """After each of the three has filled a batch."""
    for seed, batch in enumerate(deal(pipeline, own, list(WRONG), 24)):
        choose = simulated_chooser(KIND, WRONG[batch.author], seed)
        groups = tuple(option.examples for option in batch.options)
        picks = (
            batch.pick(x, choose(Choices(x.row, groups)).choice, batch.author) for x in batch.items
        )
        own = own.answered(*picks)
    return own


def people(pipeline, analysis):
    verdicts = pipeline.weighed(analysis, analysis.log.evidence).verdicts
    return {x.name: x for x in authors(analysis.log, verdicts)}


def score(pipeline, analysis):
    return adjusted_rand_score(KIND, pipeline.clustering(analysis).labels)


def test_batches_share_their_first_rows_and_nothing_else(pipeline, own):
    first, second = deal(pipeline, own, ["A", "B"], 30)
    rows = [[item.row for item in batch.items] for batch in (first, second)]
    assert rows[0][:10] == rows[1][:10] and len({*rows[0], *rows[1]}) == 50
    known = {row for x in own.answers for row in x.pair}
    known |= {row for x in first.options for row in x.examples}
    assert known.isdisjoint(rows[0] + rows[1])
    assert sorted(len(set(KIND[list(x.examples)])) for x in first.options) == [1, 1, 1]


def test_batches_shrink_when_the_rows_run_out_and_leave_locked_groups_alone(pipeline, own):
    groups = pipeline.groups(own)
    locked = corrections.lock(own, groups, [int(groups.by_row()[0])])
    first, second = deal(pipeline, locked, ["A", "B"], 500)
    rows = [[item.row for item in batch.items] for batch in (first, second)]
    assert len(first.options) == 2 and set(KIND[rows[0] + rows[1]]) == {1, 2}
    assert abs(len(rows[0]) - len(rows[1])) <= 1 and set(rows[0]) & set(rows[1])
    with pytest.raises(InputError, match="20 people"):
        deal(pipeline, own, list(map(str, range(21))), 5)


def test_one_author_is_heard_word_for_word(pipeline, fresh):
    said = [x._replace(author="A") for x in (*true_answers(), Answer(0, 3, False))]
    analysis = fresh.answered(*said)
    assert pipeline.evidence(analysis) is analysis.log.evidence


def test_the_careless_one_is_found_and_does_no_harm(pipeline, fresh, shared):
    found = people(pipeline, shared)
    assert found["C"].error.low < 0.4 < found["C"].error.high and found["C"].unused >= 5
    assert max(found["A"].error.high, found["B"].error.high) < found["C"].error.rate
    assert (found["A"].answers, found["A"].shared, found[""].error) == (24, 10, None)
    assert author_table(pipeline, shared)[1][-1] == "too few to tell"
    alike = [replace(x, author="") if isinstance(x, Pick) else x for x in shared.replies]
    without = score(pipeline, switch(shared, "C", False))
    assert score(pipeline, shared) >= without > score(pipeline, fresh.answered(*alike)) + 0.1
    verdicts = pipeline.weighed(shared, shared.log.evidence).verdicts
    notes = review(shared, pipeline.clustering(shared), verdicts).notes
    wrong = {at for at, x in enumerate(shared.replies) if x.author == "C" and not is_right(x)}
    assert wrong and wrong <= notes.keys()


def is_right(pick):
    return all(x.same == (KIND[x.a] == KIND[x.b]) for x in pick.firm())


@pytest.mark.parametrize("method", ["guided", "paper"])
def test_shared_pairs_are_weighed_under_either_method(pipeline, fresh, method):
    start = fresh.with_settings(method=method)
    pairs = [(row, row + step) for row in range(12) for step in (1, 3, 6)]
    said = [
        simulated_oracle(KIND, wrong, seed)(*pair)._replace(author=name)
        for seed, (name, wrong) in enumerate(WRONG.items())
        for pair in pairs
    ]
    found = people(pipeline, start.answered(*said))
    assert max(WRONG, key=lambda name: found[name].error.rate) == "C"
    assert score(pipeline, start.answered(*said)) == 1


@pytest.mark.parametrize("weak", range(2))
def test_of_a_contradiction_the_answer_with_least_agreement_gives_way(pipeline, own, weak):
    circle = [Answer(60, 61, True), Answer(61, 62, True), Answer(60, 62, False)]
    said = [
        x._replace(author=name)
        for name in "ABC"
        for x in circle
        if name == "A" or x != circle[weak]
    ]
    analysis = own.answered(*said)
    (overruled,) = pipeline.clustering(analysis).overruled
    assert analysis.replies[overruled].pair == circle[weak].pair


def test_the_owners_further_answers_cost_no_new_weighing(pipeline, shared, monkeypatch):
    before = pipeline.evidence(shared)
    monkeypatch.setattr(weighing, "judge", None)
    assert pipeline.evidence(shared.answered(Answer(0, 9, True))) == before.answered(
        Answer(0, 9, True)
    )


def test_a_switch_is_saved_deletes_nothing_and_reaches_inside_groups(pipeline, shared, tmp_path):
    shared = shared.saying(Within(1, Answer(0, 3, True, author="C")))
    off = switch(shared, "C", False).answered(Answer(1, 4, False, author="C"))
    assert {x.author for x in off.replies} == {"", "A", "B"} and not off.log.inner_replies
    assert (people(pipeline, off)["C"].on, people(pipeline, off)["C"].answers) == (False, 25)
    Project.create(off, tmp_path / "off.tpc").close()
    on = switch(reopened(tmp_path / "off.tpc"), "C", True)
    assert on.replies[:-1] == shared.replies and len(on.log.inner_replies) == 1
    assert corrections.retract(off, [len(shared.log.statements)]).replies == on.replies


def test_the_owners_word_stands_against_everyone_and_against_the_data(pipeline, shared):
    labels = pipeline.clustering(shared).labels
    first, *others = disputes(shared, labels)
    (row,), said = first.rows, {x.author: side for side, x in first.said}
    assert said["A"] == said["B"] != said["C"]
    side = next(at for at, rows in enumerate(first.groups) if KIND[rows[0]] != KIND[row])
    settled = settle(shared, first, side, labels)
    after = pipeline.clustering(settled).labels
    assert after[row] == after[first.groups[side][0]] and (after != labels).sum() == 1
    assert [x.rows for x in disputes(settled, after)] == [x.rows for x in others]


def test_a_pair_is_settled_without_taking_anything_back(pipeline, own):
    split = own.answered(Answer(60, 61, True, author="A"), Answer(61, 60, False, author="B"))
    labels = pipeline.clustering(split).labels
    (dispute,) = disputes(split, labels)
    for settled in (
        settle(split, dispute, True, labels),
        corrections.record(split, Answer(60, 61, True)),
    ):
        after = pipeline.clustering(settled).labels
        assert after[60] == after[61] and not (disputes(settled, after) or settled.log.retracted)


def test_picks_among_other_examples_disagree_only_about_groups(pipeline, own):
    def found(*picks):
        return disputes(own.answered(*picks), KIND)

    mine = Pick(60, ((0,), (1,)), 0)
    assert not found(mine, Pick(60, ((4,), (3,)), 1, author="A"))
    assert not found(mine, Pick(60, ((4,), (5,)), NONE_OF_THESE, author="A"))
    assert found(mine, Pick(60, ((3,), (5,)), NONE_OF_THESE, author="A"))
    both = own.answered(mine, Pick(60, ((4,), (5,)), 0, author="A"))
    (dispute,) = disputes(both, KIND)
    settled = settle(both, dispute, dispute.said[0][0], KIND)
    assert score(pipeline, settled) == 1 and not disputes(settled, KIND)
