import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer
from tpc_gui.core.spectrum import compute as spectrum


@pytest.mark.parametrize("groups", [2, 3, 12])
def test_separate_blobs_show_before_any_answer(lab, groups):
    points, classes = lab.blobs(50 * groups, groups, spread=20)
    result = guided.cluster(lab.start(points), None)
    assert result.provisional
    assert adjusted_rand_score(classes, result.labels) == 1


def test_small_tables_get_a_few_guesses(lab):
    state = lab.start(np.random.default_rng(0).normal(size=(36, 20)))
    assert guided.cluster(state, None).count <= 7
    assert guided.cluster(lab.ask(state, np.arange(36) % 2, 5), None).provisional


def test_answers_replace_the_guess(lab):
    points, classes = lab.blobs(300, 6, spread=20)
    result = guided.cluster(lab.ask(lab.start(points), classes % 2, 40), None)
    assert not result.provisional
    assert adjusted_rand_score(classes % 2, result.labels) == 1
    assert result.open_pairs == ()


@pytest.mark.parametrize("budget", [0, 40, 400])
def test_the_number_of_clusters_can_be_fixed(lab, budget):
    points, classes = lab.blobs(60, 4)
    state = lab.ask(lab.start(points), classes, budget)
    for count in (1, 2, 4, 7, 60):
        result = guided.cluster(state, count)
        assert set(result.labels) == set(range(count)) == set(range(result.count))
        labels = result.labels
        against = [
            k
            for k, x in enumerate(state.evidence.answers)
            if (labels[x.a] == labels[x.b]) != x.same
        ]
        assert list(result.overruled) == against
    assert adjusted_rand_score(classes, guided.cluster(state, 4).labels) == 1


def test_fewer_clusters_merge_what_no_answer_parts(lab):
    points, classes = lab.blobs(90, 3)
    members = [np.flatnonzero(classes == group)[:10].tolist() for group in range(3)]
    answers = [Answer(rows[0], row, True) for rows in members for row in rows[1:]]
    answers += [Answer(members[0][0], members[other][0], False) for other in (1, 2)]
    result = guided.cluster(guided.fold(lab.start(points), answers), 2)
    assert adjusted_rand_score(classes == 0, result.labels) == 1


def test_identical_rows_share_a_cluster_unless_answered_otherwise(lab):
    points, classes = lab.blobs(40, 2)
    start = lab.start(np.tile(points, (3, 1)))
    a, b = np.flatnonzero(classes == 0)[:2].tolist()
    stranger = int(np.flatnonzero(classes == 1)[0])
    answers = [Answer(a + 40, stranger, True), Answer(b, stranger, False), Answer(a, b + 40, False)]
    labels = guided.cluster(guided.fold(start, answers), None).labels.reshape(3, 40)
    assert (labels == labels[0]).all()
    labels = guided.cluster(guided.fold(start, [Answer(a, a + 40, False)]), None).labels
    assert labels[a] != labels[a + 40]


@pytest.mark.parametrize(
    "data",
    [
        {"points": np.zeros((30, 2))},
        {"points": [[0.0], [1.0]]},
        {"points": [[0.0], [1.0], [3.0]]},
        {"points": np.eye(40)[:, :1]},
        {"similarity": np.eye(8)},
        {"similarity": np.ones((5, 5))},
    ],
)
@pytest.mark.parametrize("reply", [True, False, None])
def test_degenerate_data_ends_cleanly(lab, data, reply):
    state = lab.start(**data)
    for _ in range(60):
        if pair := guided.next_question(state):
            state = guided.fold(state, [Answer(*pair, reply)])
    assert pair is None
    result = guided.cluster(state, None)
    assert not result.overruled
    assert set(result.labels) == set(range(result.count))
    assert np.isfinite(result.factor).all()
    assert ((result.confidence > 0) & (result.confidence <= 1)).all()


@pytest.mark.parametrize("kernel", [None, "gaussian", "linear"])
@pytest.mark.parametrize("budget", [0, 40])
def test_prediction_gives_fitted_rows_their_labels(lab, monkeypatch, kernel, budget):
    monkeypatch.setattr(spectrum, "LANDMARKS", 200)
    points, classes = lab.blobs(300, 3, spread=1)
    state = lab.ask(lab.start(points, kernel=kernel), classes, budget, wrong=0.1)
    if budget:
        state = guided.fold(state, lab.random_answers(classes, 10))
    result = guided.cluster(state, None)
    predictor = pickle.loads(pickle.dumps(result.predictor))
    labels, confidence = predictor.predict(lab.features(points[::-1]))
    np.testing.assert_array_equal(labels[::-1], result.labels)
    np.testing.assert_allclose(confidence[::-1], result.confidence, atol=0.01)


@pytest.mark.parametrize("spread", [1.2, 3])
def test_confidence_matches_the_share_rightly_placed(lab, spread):
    points, classes = lab.blobs(1000, 3, spread)
    result = guided.cluster(lab.ask(lab.start(points), classes, 100), None)
    majority = [np.bincount(classes[result.labels == k]).argmax() for k in range(result.count)]
    right = np.array(majority)[result.labels] == classes
    assert result.confidence.mean() == pytest.approx(right.mean(), abs=0.08)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_a_fixed_number_is_met_among_nodes_that_look_alike(lab, count):
    one_link = np.zeros((5, 5), np.float32)
    one_link[0, 1] = one_link[1, 0] = 1
    start = lab.start(similarity=sparse.csr_array(one_link))
    state = guided.fold(start, [Answer(0, row, True) for row in range(1, 5)])
    assert set(guided.cluster(state, count).labels) == set(range(count))


def test_one_wrong_tie_between_two_groups_is_overruled_rather_than_three_denials(lab):
    points, classes = lab.blobs(300, 2, spread=8)
    first, second = (np.flatnonzero(classes == kind)[:8].tolist() for kind in (0, 1))
    said = [Answer(first[0], second[0], True)]
    said += [Answer(*rows[at : at + 2], True) for at in range(7) for rows in (first, second)]
    said += [Answer(a, b, False) for a, b in zip(first[2:5], second[2:5], strict=True)]
    result = guided.cluster(guided.fold(lab.start(points), said), None)
    assert (adjusted_rand_score(classes, result.labels), result.overruled) == (1, (0,))
