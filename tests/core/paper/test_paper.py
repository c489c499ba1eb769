import pickle
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.errors import InputError
from tpc_gui.core.evidence import Evidence
from tpc_gui.core.features import Features
from tpc_gui.core.paper import result as paper
from tpc_gui.core.paper import sampling
from tpc_gui.core.paper.completion import renumbered
from tpc_gui.core.spectrum import compute as spectra
from tpc_gui.core.spectrum.compute import Kernel, compute_spectrum


class Problem:
    def __init__(self, points, classes, kernel="graph"):
        points = (points - points.mean(axis=0)).astype(np.float32)
        _, firsts, kinds = np.unique(points, axis=0, return_index=True, return_inverse=True)
        self.features, self.classes = Features(points, None, firsts[kinds]), classes
        self.spectrum = compute_spectrum(self.features, Kernel(kernel), 40, 0)

    def design(self, **given):
        unset = {"s": None, "m": None, "pair_fraction": None, "budget": None, "seed": 0}
        return sampling.design(self.features, self.spectrum, **unset | given)

    def ask(self, wrong=0.0, skip_implied=True, **given):
        closure, answers, rng = Closure(), [], np.random.default_rng(0)
        for a, b in sampling.unanswered(self.design(**given), closure, skip_implied):
            same = (self.classes[a] == self.classes[b]) != (rng.random() < wrong)
            answers.append(Answer(a, b, bool(same)))
            closure.add(answers[-1])
        return answers

    def cluster(self, answers, s=None, clusters=None):
        return paper.cluster(
            self.features, self.spectrum, Evidence(tuple(answers)), s=s, clusters=clusters
        )

    def ari(self, clustering):
        return adjusted_rand_score(self.classes, clustering.labels)

    def rows(self, group):
        return np.flatnonzero(self.classes == group).tolist()


@cache
def blobs(spread=1.0):
    centres = [[0, 0], [9, 0], [0, 9], [9, 9]]
    return Problem(*make_blobs(400, centers=centres, cluster_std=spread, random_state=0))


@cache
def digits():
    return Problem(*load_digits(return_X_y=True))


@cache
def repeated():
    """Ten distinct rows, three times over."""
    points = np.random.default_rng(0).normal(size=(10, 2))
    return Problem(np.tile(points, (3, 1)), np.arange(30) % 2)


def broken(answers, labels):
    return tuple(
        position
        for position, (a, b, same, *_) in enumerate(answers)
        if same is not None and (labels[a] == labels[b]) != same
    )


def chain(rows):
    return [Answer(rows[0], row, True) for row in rows[1:]]


@pytest.mark.parametrize(("wrong", "least"), [(0, 0.94), (0.05, 0.92)])
def test_the_published_setting_on_digits(wrong, least):
    answers = digits().ask(wrong, skip_implied=False, m=360, pair_fraction=0.1)
    clustering = digits().cluster(answers, s=20)
    assert (len(answers), len(clustering.sample), clustering.s) == (6462, 360, 20)
    assert digits().ari(clustering) >= least
    assert 10 <= clustering.count <= (11 if wrong else 10)
    assert clustering.error_rate == pytest.approx(wrong, abs=0.01)
    assert ("solver" in clustering.completion) == bool(wrong)


def test_a_person_is_done_in_the_low_hundreds_and_may_stop_early():
    answers = digits().ask()
    assert len(answers) < 250
    assert digits().ari(digits().cluster(answers)) > 0.9
    assert digits().ari(digits().cluster(answers[:100])) > 0.75
    for position, answer in enumerate(answers):
        assert Closure(answers[:position]).implied(answer.a, answer.b) is None


def test_a_budget_reaches_nearly_a_row_an_answer_and_runs_out_first():
    assert 600 <= len(digits().ask(budget=600)) < 700


def test_confidence_is_calibrated():
    problem = blobs(3.0)
    clustering = problem.cluster(problem.ask(m=120))
    majority = [np.bincount(problem.classes[clustering.labels == c]).argmax() for c in range(4)]
    right = np.array(majority)[clustering.labels] == problem.classes
    for rows in np.array_split(np.argsort(clustering.confidence), 3):
        assert clustering.confidence[rows].mean() == pytest.approx(right[rows].mean(), abs=0.1)


def test_pairs_are_distinct_uniform_and_seeded():
    counts = np.zeros((8, 8))
    for seed in range(150):
        design = blobs().design(m=8, pair_fraction=0.25, seed=seed)
        places = np.sort((design.pairs[..., None] == design.sample).argmax(axis=2))
        assert len(np.unique(places, axis=0)) == len(places) == 7
        counts[*places.T] += 1
    assert chisquare(counts[np.triu_indices(8, 1)]).pvalue > 0.01
    assert (design.pairs == blobs().design(m=8, pair_fraction=0.25, seed=149).pairs).all()


def test_raising_m_keeps_the_rows_already_sampled():
    assert (blobs().design(m=90).sample[:40] == blobs().design(m=40).sample).all()


def test_unanswered_pairs_match_a_plain_scan(monkeypatch):
    monkeypatch.setattr(sampling, "PAIRS_AT_ONCE", 37)
    design = blobs().design(m=30)
    closure = Closure([*blobs().ask(m=30)[:15], Answer(*design.pairs[-1].tolist(), None)])
    fresh = [
        (a, b) for a, b in design.pairs.tolist() if Answer(a, b, None).pair not in closure.asked
    ]
    assert list(sampling.unanswered(design, closure, skip_implied=False)) == fresh
    assert list(sampling.unanswered(design, closure)) == [
        pair for pair in fresh if closure.implied(*pair) is None
    ]


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"m": 401}, "m from 2 to 400"),
        ({"m": 1}, "m from 2 to 400"),
        ({"s": 401}, "s from 1 to 400"),
        ({"s": 0}, "s from 1 to 400"),
        ({"pair_fraction": 0}, "above 0"),
        ({"pair_fraction": 1.5}, "at most 1"),
        ({"pair_fraction": float("nan")}, "at most 1"),
        ({"m": 400, "pair_fraction": 1}, "Lower m"),
    ],
)
def test_impossible_settings_name_their_cure(given, cure, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_PAIRS", 50_000)
    with pytest.raises(InputError, match=cure):
        blobs().design(**given)


def test_more_clusters_than_rows_are_refused():
    with pytest.raises(InputError, match="from 1 to 400"):
        blobs().cluster([], clusters=401)


PAIRS = st.sampled_from(list(combinations(range(16), 2)))


@given(st.lists(st.integers(0, 4), min_size=16, max_size=16), st.lists(PAIRS, max_size=30))
@settings(max_examples=60)
def test_consistent_answers_are_all_honoured(groups, pairs):
    answers = [Answer(a, b, groups[a] == groups[b]) for a, b in pairs]
    for problem in blobs(), repeated():
        clustering = problem.cluster(answers)
        assert broken(answers, clustering.labels) == clustering.overruled == ()


@given(
    st.lists(st.tuples(PAIRS, st.sampled_from([True, False, None])), max_size=25),
    st.none() | st.integers(1, 10),
    st.none() | st.integers(1, 30),
)
@settings(max_examples=60)
def test_any_answers_give_a_well_formed_result(said, clusters, s):
    answers = [Answer(*pair, same) for pair, same in said]
    for problem in blobs(), repeated():
        clustering = problem.cluster(answers, s, clusters)
        labels, sampled = clustering.labels, clustering.labels[clustering.sample]
        assert np.unique(labels).tolist() == list(range(clusters or clustering.count))
        assert (sampled == renumbered(sampled)).all()
        assert clustering.overruled == broken(answers, labels)
        assert np.isfinite(clustering.factor).all()
        assert ((clustering.confidence >= 0) & (clustering.confidence <= 1)).all()
        apart = {tuple(sorted(labels[list(pair)])) for pair, same in said if same is False}
        assert set(clustering.open_pairs) == set(combinations(range(clustering.count), 2)) - apart


def test_rows_said_to_differ_from_all_others_are_surely_placed():
    three = Problem(np.array([[1.0, 2], [5, 3], [9, 9]]), np.arange(3))
    assert three.cluster(three.ask()).confidence.min() > 0.9


def test_not_sure_adds_nothing():
    answers = blobs().ask(m=20)
    plain, padded = blobs().cluster(answers), blobs().cluster([Answer(398, 399, None), *answers])
    assert (plain.sample == padded.sample).all()
    assert (plain.factor == padded.factor).all()


def test_rows_left_open_do_not_each_become_a_cluster():
    clustering = blobs().cluster(blobs().ask(skip_implied=False, m=120, pair_fraction=0.04))
    assert clustering.count == 4
    assert blobs().ari(clustering) > 0.95
    assert "open" in clustering.completion


def test_two_rows_apart_from_a_third_may_share_a_group():
    (a, b, *_), (c, *_) = blobs().rows(0), blobs().rows(1)
    labels = blobs().cluster([Answer(a, c, False), Answer(b, c, False)]).labels
    assert labels[a] == labels[b] != labels[c]


def test_unlike_groups_that_were_never_compared_stay_apart_and_are_reported():
    clustering = blobs().cluster(chain(blobs().rows(0)[:6]) + chain(blobs().rows(1)[:6]))
    assert (clustering.count, clustering.open_pairs) == (2, ((0, 1),))


def test_a_lone_row_that_differs_from_every_group_is_a_cluster():
    *rows, lone = blobs().rows(0)[:30]
    labels = blobs().cluster([*chain(rows), Answer(rows[0], lone, False)]).labels
    assert labels[lone] != labels[rows[0]]


def test_a_fixed_count_overrules_answers_only_when_it_must():
    groups = [blobs().rows(group)[:8] for group in range(4)]
    answers = [answer for rows in groups for answer in chain(rows)]
    answers += [Answer(groups[0][0], groups[other][0], False) for other in (1, 2, 3)]
    overruled = {k: len(blobs().cluster(answers, clusters=k).overruled) for k in (1, 2, 4, 5)}
    assert overruled[1] == 3
    assert overruled[2] == overruled[4] == 0
    assert overruled[5] > 0


def test_without_answers_the_clusters_are_a_modest_guess():
    clustering = blobs().cluster([], clusters=4)
    assert clustering.provisional
    assert not len(clustering.sample)
    assert blobs().ari(clustering) > 0.95
    assert clustering.confidence.max() <= 0.5


def test_identical_rows_are_never_paired_and_share_a_cluster_unless_answered_otherwise():
    assert len(repeated().design().sample) == 10
    a, b = repeated().design(m=30).pairs.T
    assert len(a) == 30 * 29 // 2 - 30
    assert (a % 10 != b % 10).all()
    answers = [Answer(10, 1, False), Answer(20, 2, False), Answer(1, 12, False)]
    labels = repeated().cluster(answers).labels.reshape(3, 10)
    assert (labels == labels[0]).all()
    labels = repeated().cluster([Answer(0, 10, False)]).labels
    assert labels[0] != labels[10]


@pytest.mark.parametrize("kernel", ["graph", "gaussian", "cosine", "linear"])
def test_all_rows_identical(kernel):
    problem = Problem(np.ones((12, 3)), np.zeros(12), kernel)
    assert problem.ask() == []
    clustering = problem.cluster([])
    assert clustering.count == 1
    assert np.isfinite(clustering.confidence).all()


def test_a_pickled_predictor_gives_fitted_rows_their_clusters():
    problem = blobs(3.0)
    clustering = problem.cluster(problem.ask(m=60))
    assert (clustering.factor.argmax(axis=1) != clustering.labels).any()
    labels, confidence = pickle.loads(pickle.dumps(clustering.predictor)).predict(problem.features)
    assert (labels == clustering.labels).all()
    np.testing.assert_allclose(confidence, clustering.confidence, atol=1e-3)


def test_beyond_the_landmarks_the_factor_is_single_precision(monkeypatch):
    assert blobs().cluster([]).factor.dtype == np.float64
    monkeypatch.setattr(spectra, "LANDMARKS", 200)
    monkeypatch.setattr(paper, "DOUBLE_PRECISION_ROWS", 200)
    problem = Problem(blobs().features.points, blobs().classes)
    clustering = problem.cluster(blobs().ask(m=50))
    assert clustering.factor.dtype == np.float32
    assert problem.ari(clustering) > 0.98
