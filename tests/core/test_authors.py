from itertools import product

import numpy as np
import pytest

from tpc_gui.core.answers import Answer
from tpc_gui.core.authors import rates, weighing
from tpc_gui.core.authors.ballots import ballots
from tpc_gui.core.authors.rates import ErrorRate, Votes, estimate
from tpc_gui.core.authors.weighing import Outlook, Weighed, judge
from tpc_gui.core.evidence import Evidence, Placements
from tpc_gui.core.paper.completion import complete
from tpc_gui.core.picks import Pick
from tpc_gui.core.progress import silent


def votes_of(table, options, foretold=None):
    """`table` has a line for each question and a column for each author. −1 is no vote."""
    questions, authors = np.nonzero(table >= 0)
    foretold = np.full((len(table), options), 1 / options) if foretold is None else foretold
    chosen = questions * options + table[questions, authors]
    nothing = np.zeros(foretold.size, bool)
    return Votes(np.full(len(table), options), foretold.ravel(), nothing, authors, chosen)


def said(truth, wrong, options, seed):
    random, shape = np.random.default_rng(seed), (len(truth), len(wrong))
    slips = (random.random(shape) < wrong) * random.integers(1, options, shape)
    return (truth[:, None] + slips) % options


def verdicts(*replies):
    """With clusters that foretell nothing."""
    options = [ballot.options for ballot in ballots(replies)]
    outlook = Outlook([np.full(k, 1 / k) for k in options], [np.arange(k) for k in options])
    return judge(replies, outlook, silent)


def test_the_sampler_agrees_with_the_posterior_summed_over_the_whole_grid():
    table = said(np.zeros(24, int), [0.05, 0.1, 0.4], 3, seed=1)
    table[:6, 0] = -1
    rate = np.minimum(rates.RATES, 2 / 3)
    grids = np.meshgrid(rate, rate, rate, indexing="ij", sparse=True)
    posterior = np.einsum("i,j,k->ijk", *[rates.PRIOR] * 3)
    for line in table:
        chances = np.zeros_like(posterior)
        for truth in range(3):
            a, b, c = (
                1 if x < 0 else 1 - e if x == truth else e / 2
                for x, e in zip(line, grids, strict=True)
            )
            chances += a * b * c
        posterior *= chances
    for author, found in enumerate(estimate(votes_of(table, 3), silent)[0]):
        exact = ErrorRate.of(posterior.sum(axis=tuple({0, 1, 2} - {author})))
        assert vars(found) == pytest.approx(vars(exact), abs=0.015)


def test_two_who_disagree_share_the_blame_until_the_clusters_take_a_side():
    truth = np.arange(60) % 4
    table = said(truth, [0.0, 0.4], 4, seed=0)
    alone = estimate(votes_of(table, 4), silent)[0]
    assert all(x.low < 0.05 and x.high > 0.3 for x in alone)
    hunch = np.eye(4)[said(truth, [0.3], 4, seed=5)[:, 0]]
    (good, bad), blind = estimate(votes_of(table, 4, hunch), silent)
    assert good.high < bad.low < 0.4 < bad.high and 0.2 < blind < 0.6


def test_clusters_that_foretell_nothing_blame_nobody():
    random = np.random.default_rng(0)
    table, hunch = random.integers(4, size=(80, 1)), np.eye(4)[random.integers(4, size=80)]
    ((alone,), _) = estimate(votes_of(table, 4, hunch), silent)
    assert alone.low < 0.01 and alone.rate < weighing.MOST_DOUBT and alone.high > 0.4


def test_a_long_list_is_judged_by_its_shared_questions(monkeypatch):
    monkeypatch.setattr(rates, "MOST_VOTES", 50)
    table = said(np.zeros(400, int), [0.0, 0.0, 0.4], 2, seed=0)
    table[:350][np.arange(350)[:, None] % 3 != np.arange(3)] = -1
    votes = votes_of(table, 2)
    assert len(votes.sample().chosen) == 150
    assert [x.low > 0.2 for x in estimate(votes, silent)[0]] == [False, False, True]


@pytest.fixture(scope="module")
def team():
    """A and B agree on 30 pairs, and C goes against them on 12."""
    return [
        Answer(row, row + 100, name != "C" or row >= 12, author=name)
        for name, row in product("ABC", range(30))
    ]


def test_a_verdict_weighs_the_log_odds_of_those_for_it_less_those_against(team):
    alone = [Answer(50, 51, True, author="A"), Answer(52, 53, True, author="C")]
    found = verdicts(*team, *alone)
    a, b, c = (np.log(1 / found.rates[name].rate - 1) / np.log(19) for name in "ABC")
    weights = {x.a: x.weight for _, x in found.verdicts.values()}
    assert [weights[0], weights[20], weights[50]] == pytest.approx(
        [a + b - c, a + b + c, a], abs=0.07
    )
    assert (found.outvoted, found.doubted) == (set(range(60, 72)), {91})


def test_the_owner_has_the_last_word_only_after_the_others(team):
    early, late = Answer(20, 120, False), Answer(21, 121, False)
    found = {x.a: x for _, x in verdicts(early, *team, late).verdicts.values()}
    assert (found[20].same, found[21]) == (True, late._replace(weight=weighing.RULING))


def test_rulings_show_which_of_two_is_wrong(team):
    rulings = [Answer(row, row + 100, False) for row in range(10)]
    found = verdicts(*team[30:], *rulings).rates
    assert found["C"].high < found["B"].low


def test_picks_are_one_question_in_any_order_and_only_a_persons_last_counts():
    groups = ((1, 2), (3,), (4, 5))
    first, changed = Pick(0, groups, 0, author="A"), Pick(0, groups, 2, author="A")
    other = Pick(0, ((5, 4), (1, 2), (3,)), 0, author="B")
    (ballot,) = ballots([first, other, changed, Pick(0, groups, None, author="C")])
    assert ballot.votes == {"A": 2, "B": 1} and ballot.option(other) == ballot.option(changed)


def test_a_correction_still_supersedes_the_reply_that_it_meant(team):
    own, placements = Answer(60, 61, True), Placements(superseded=frozenset({5, 35, 65, 90}))
    heard = Weighed(Evidence((*team, own, placements), placements), verdicts(*team, own))
    replies = heard.evidence.replies
    assert [x.a for x in replies if x.same is None] == [5, 60] and len(replies) == 31
    assert heard.positions([30, 2]) == (2, 90)


@pytest.mark.parametrize("weak", range(3))
def test_the_papers_completion_breaks_the_lightest_answer(weak):
    first, second, same = np.array([[0, 1, 0], [1, 2, 2], [1, 1, 0]])
    groups = complete(3, first, second, same, weights=np.where(np.arange(3) == weak, 1, 3.0)).groups
    assert np.flatnonzero((groups[first] == groups[second]) != same).tolist() == [weak]


@pytest.mark.parametrize(("slips", "used"), [(12, True), (27, False)])
def test_a_lone_colleague_is_heard_unless_they_are_very_careless(slips, used):
    theirs = [Answer(row, row + 100, row >= slips, author="A") for row in range(61)]
    found = verdicts(*theirs, *(Answer(row, row + 100, True) for row in range(60)))
    assert (60 in found.verdicts) == used
