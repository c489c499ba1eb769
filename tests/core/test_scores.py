from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from tpc_gui.core import scores
from tpc_gui.core.scores import score, score_labels, z_error


@given(st.integers(0, 10_000))
def test_scores_match_all_pairs_and_leave_unknown_classes_out(seed):
    rng = np.random.default_rng(seed)
    classes, factor = rng.integers(-1, 3, 60), rng.normal(size=(60, 4))
    labels = factor.argmax(axis=1)
    result = score(classes, SimpleNamespace(labels=labels, factor=factor))

    classes, labels, factor = (each[classes >= 0] for each in (classes, labels, factor))
    z, upper = classes[:, None] == classes, np.triu_indices(len(classes), 1)
    true, found = z[upper], (labels[:, None] == labels)[upper]
    assert result.ari == pytest.approx(metrics.adjusted_rand_score(classes, labels))
    assert result.nmi == pytest.approx(metrics.normalized_mutual_info_score(classes, labels))
    assert result.pair_error == pytest.approx((true != found).mean())
    assert result.precision == pytest.approx(metrics.precision_score(true, found))
    assert result.recall == pytest.approx(metrics.recall_score(true, found))
    assert result.z_error == pytest.approx(np.linalg.norm(factor @ factor.T - z))
    assert (result.confusion == metrics.confusion_matrix(classes, labels)[:3]).all()


@pytest.mark.parametrize("count", [3, 1100])
def test_the_error_of_z_in_chunks_and_with_very_many_classes(count, monkeypatch):
    monkeypatch.setattr(scores, "ROWS_AT_ONCE", 100)
    classes = np.sort(np.arange(1200) % count)
    classes[:150] = -1
    factor = np.random.default_rng(0).random((1200, 2), dtype=np.float32)
    expected = (factor @ factor.T - (classes[:, None] == classes))[150:, 150:]
    assert z_error(classes, factor) == pytest.approx(np.linalg.norm(expected), rel=1e-5)


def test_scores_that_are_not_defined_are_none():
    together, alone = np.zeros(4, dtype=int), np.arange(4)
    one_group = score_labels(together, together)
    assert (one_group.ari, one_group.nmi, one_group.pair_error) == (None, None, 0)
    no_pairs = score_labels(alone, alone)
    assert (no_pairs.ari, no_pairs.precision, no_pairs.recall) == (None, None, None)
    unknown = score(together - 1, SimpleNamespace(labels=together, factor=np.ones((4, 1))))
    assert (unknown.ari, unknown.pair_error, unknown.z_error) == (None, None, None)


def test_a_million_rows_do_not_overflow():
    rows = np.arange(1_000_000)
    assert score_labels(rows % 2, rows % 4).ari == pytest.approx(0.5, abs=1e-5)
