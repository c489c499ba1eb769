"""Pairs that the method did not choose."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.evidence import KeptGroup, Placements
from tpc_gui.core.guided.likelihood import Pairs, propagate, settled
from tpc_gui.core.guided.tuning import TUNING
from tpc_gui.core.progress import silent
from tpc_gui.core.rowset import RowSet


@pytest.fixture(scope="module")
def ten_blobs(lab):
    points, classes = lab.blobs(1000, 10, spread=4, dimensions=10)
    return lab.start(points), classes


def test_the_gain_is_the_likelihood_and_its_slope_is_the_gradient():
    links = np.array([[0, 1, 2, 0], [1, 2, 3, 3], [1, 1, -1, 1]])
    logits = np.random.default_rng(0).normal(size=(7, 3))
    pairs = Pairs(links, np.empty((7, 0)), np.array([-1, 2, -1, -1]))
    shares = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    shares[1], e = [0, 0, 1], TUNING.loose_error_rate
    expected = -2 * np.log((shares[4:].mean(axis=0) ** 2).sum())
    for a, b, sign in links.T:
        same = e + (1 - 2 * e) * shares[a] @ shares[b]
        expected += np.log(same if sign > 0 else 1 - same)
    gain, slope = pairs.gain(logits)
    assert gain == pytest.approx(expected)
    numeric = approx_fprime(logits.ravel(), lambda x: pairs.gain(x.reshape(7, 3))[0])
    np.testing.assert_allclose(slope.ravel(), numeric, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_beliefs_on_a_tree_equal_those_from_every_labelling(seed):
    random = np.random.default_rng(seed)
    priors = random.dirichlet(np.ones(3), 6)
    links = np.array([[k, random.integers(k), random.choice([-1, 1])] for k in range(1, 6)])
    exact = np.zeros((6, 3))
    for labels in product(range(3), repeat=6):
        heard = [0.9 if (labels[a] == labels[b]) == (sign > 0) else 0.1 for a, b, sign in links]
        exact[range(6), labels] += priors[range(6), labels].prod() * np.prod(heard)
    beliefs = propagate(np.log(priors), links.T, 0.1, silent)
    np.testing.assert_allclose(beliefs, exact / exact.sum(axis=1, keepdims=True), atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_no_single_move_makes_settled_clusters_likelier(seed):
    random = np.random.default_rng(seed)
    log_priors, rates = np.log(random.dirichlet(np.ones(3), 8)), random.uniform(0.001, 0.2, 20)
    links = np.array([[*random.choice(8, 2, replace=False), (-1) ** k] for k in range(20)]).T

    def log_chance(clusters):
        agreed = (clusters[links[0]] == clusters[links[1]]) == (links[2] > 0)
        heard = np.where(agreed, 1 - rates, rates)
        return log_priors[range(8), clusters].sum() + np.log(heard).sum()

    start = random.integers(3, size=8)
    found = settled(log_priors, links, rates, start)
    moves = [np.where(np.arange(8) == row, to, found) for row in range(8) for to in range(3)]
    assert max(map(log_chance, [start, *moves])) == pytest.approx(log_chance(found))


def test_two_answers_that_agree_with_the_data_change_nothing(lab):
    points, classes = lab.blobs(60, 3, spread=20, dimensions=2)
    (a, b), c = np.flatnonzero(classes == 0)[:2].tolist(), int(np.argmax(classes == 1))
    state = guided.fold(lab.start(points), [Answer(a, c, False), Answer(b, c, False)])
    assert adjusted_rand_score(classes, guided.cluster(state, None).labels) == 1


LISTS = {
    "as drawn": lambda answers: answers,
    "sorted": lambda answers: sorted(answers, key=lambda x: x.pair),
    "only same": lambda answers: [x for x in answers if x.same],
    "only different": lambda answers: [x for x in answers if not x.same],
}


@pytest.mark.parametrize("count", [30, 5000])
@pytest.mark.parametrize("form", LISTS)
def test_ten_blobs_stay_ten_under_true_pairs(lab, ten_blobs, form, count):
    start, classes = ten_blobs
    answers = LISTS[form](lab.random_answers(classes, count))
    state = guided.fold(start, answers)
    result = guided.cluster(state, None)
    assert (result.count, adjusted_rand_score(classes, result.labels)) == (10, 1)
    assert set(result.sample) == {row for x in answers for row in x.pair}
    assert Closure(answers).implied(*guided.next_question(state)) is None


def test_more_true_pairs_give_better_clusters(lab):
    scores = []
    for seed in range(3):
        points, classes = lab.blobs(400, 4, spread=1.2, seed=seed)
        start, answers = lab.start(points), lab.random_answers(classes, 400)
        results = (guided.cluster(guided.fold(start, answers[:k]), None) for k in (0, 60, 400))
        scores.append([adjusted_rand_score(classes, result.labels) for result in results])
    assert (np.diff(np.mean(scores, axis=0)) > 0.02).all()


@pytest.mark.parametrize(("groups", "leaders"), [(0, [0, 0, 0, 3]), (2, [0, 1, 0, 3])])
def test_clusters_that_most_pairs_call_one_are_united_unless_known_to_differ(groups, leaders):
    same, different = [(0, 2)] * 3 + [(1, 0)] * 2 + [(3, 2)], [(0, 3), (1, 2), (0, 2)]
    links = np.array([(*x, 1) for x in same] + [(*x, -1) for x in different]).T
    pairs = Pairs(links, np.eye(4), np.full(4, -1))
    assert pairs.leaders(np.eye(4), groups).tolist() == leaders


@pytest.mark.parametrize("seed", range(3))
def test_true_pairs_find_groups_that_cut_across_the_clusters_of_the_data(lab, seed):
    points, blobs = lab.blobs(1500, 9, spread=20, seed=seed)
    state = guided.fold(lab.start(points), lab.random_answers(blobs % 3, 200))
    assert adjusted_rand_score(blobs % 3, guided.cluster(state, None).labels) == 1


def test_many_pairs_outvote_their_wrong_ones(lab, ten_blobs):
    start, classes = ten_blobs
    result = guided.cluster(guided.fold(start, lab.random_answers(classes, 8000, 0.05)), None)
    assert adjusted_rand_score(classes, result.labels) > 0.98
    assert result.error_rate == pytest.approx(0.05, abs=0.015)


def test_loose_pairs_leave_the_grouping_that_questions_taught(lab):
    points, classes = lab.blobs(600, 6, spread=20)
    state = lab.ask(lab.start(points), classes % 2, 40)
    for count in (1, 100):
        result = guided.cluster(guided.fold(state, lab.random_answers(classes % 2, count)), None)
        assert adjusted_rand_score(classes % 2, result.labels) == 1


@pytest.mark.parametrize("way", ["ask", "pick"])
def test_questions_go_on_after_an_import(lab, way):
    points, classes = lab.blobs(600, 6, spread=20)
    state = guided.fold(lab.start(points), lab.random_answers(classes % 2, 5))
    result = guided.cluster(getattr(lab, way)(state, classes % 2, 50), None)
    assert adjusted_rand_score(classes % 2, result.labels) == 1


@pytest.mark.parametrize("count", [1, 2, 4, 9])
@pytest.mark.parametrize("pairs", [5, 120])
def test_a_fixed_number_holds_and_prediction_agrees(lab, count, pairs):
    points, classes = lab.blobs(60, 4, spread=2)
    state = guided.fold(lab.start(points), lab.random_answers(classes, pairs))
    result = guided.cluster(state, count)
    assert set(result.labels) == set(range(count)) == set(range(result.count))
    np.testing.assert_array_equal(result.predictor.predict(lab.features(points))[0], result.labels)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 150), st.integers(1, 7), st.booleans())
def test_consistent_pairs_and_kept_groups_are_honoured(overlapping, seed, count, groups, first):
    random = np.random.default_rng(seed)
    wishes = random.integers(groups, size=120)
    pairs = [random.choice(120, 2, replace=False).tolist() for _ in range(count)]
    answers = [Answer(a, b, bool(wishes[a] == wishes[b])) for a, b in pairs]
    rows = np.flatnonzero(wishes == wishes[0])[:3]
    kept = [Placements((KeptGroup(7, placed=RowSet.of(rows)),))]
    state = guided.fold(overlapping[0], kept + answers if first else answers + kept)
    result = guided.cluster(state, None)
    assert result.overruled == ()
    assert (result.ids[result.labels[rows]] == 7).all()
    assert set(result.labels) == set(range(result.count))


@pytest.mark.parametrize("seed", range(12))
def test_identical_rows_stay_together_when_the_pairs_defy_the_data(lab, seed):
    points, _ = lab.blobs(25, 3, seed=seed)
    wishes = np.tile(np.random.default_rng(seed).integers(5, size=25), 3)
    state = guided.fold(lab.start(np.tile(points, (3, 1))), lab.random_answers(wishes, 90))
    result = guided.cluster(state, None)
    assert not result.overruled
    assert (result.labels.reshape(3, 25) == result.labels[:25]).all()
