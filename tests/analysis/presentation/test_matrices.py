from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.presentation.matrices import matrix_views
from tpc_gui.data.load import from_memory


def whole(view):
    return view.block(np.arange(len(view.rows)), np.arange(len(view.rows)))


def test_each_view_equals_its_dense_matrix():
    factor = np.random.default_rng(0).random((5, 2))
    clustering = clustering_of([1, 0, 1, 0, 0], [0.6, 0.5, 0.9, 1, 0.7], factor, sample=[0, 1, 2])
    table = pd.DataFrame({"x": [1.5, 2, 7, 4, 3], "kind": ["a", "b", "a", None, "b"]})
    analysis = analysis_of(5, [(0, 2, False), (2, 0, True), (1, 2, False), (0, 1, None)])
    analysis = replace(analysis, dataset=from_memory(table).with_role("kind", "truth"))
    views = matrix_views(analysis, clustering)

    order, nan = [3, 4, 1, 2, 0], np.nan
    assert views["extended"].rows.tolist() == order
    assert views["extended"].bounds.tolist() == [0, 3, 5]
    z = (factor @ factor.T)[np.ix_(order, order)]
    assert_allclose(whole(views["extended"]), z, rtol=1e-6)
    true = np.kron(np.eye(2), np.ones((2, 2)))
    assert_allclose(whole(views["error"])[1:, 1:], z[1:, 1:] - true, atol=1e-6)
    assert np.isnan(whole(views["error"])[0]).all()
    assert_array_equal(whole(views["completed"]), [[1, 0, 0], [0, 1, 1], [0, 1, 1]])
    assert_array_equal(whole(views["answers"]), [[nan, 0, nan], [0, nan, 1], [nan, 1, nan]])
    assert_array_equal(views["answers"].block(np.array([1, 1]), np.array([2])), [[1], [1]])


def test_with_no_answers_the_sample_views_are_empty():
    views = matrix_views(analysis_of(3), clustering_of([0, 0, 1]))
    assert views.keys() == {"answers", "completed", "extended"}
    assert whole(views["answers"]).shape == (0, 0)
