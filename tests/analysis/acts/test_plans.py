from itertools import combinations

import numpy as np
import pytest

from tests.analysis.clusterings import analysis_of, clustering_of
from tpc_gui.analysis.acts import plans
from tpc_gui.core.errors import InputError


def test_asking_more_plans_open_pairs_on_doubtful_members_and_the_nearest_cluster():
    labels = np.arange(90) % 3
    factor = np.eye(3)[labels] + 0.3 * np.outer(labels == 0, [0, 0, 1])
    analysis = analysis_of(90, [(0, 87, None)])
    pairs = plans.ask_more(analysis, clustering_of(labels, factor=factor), 0).plan.pairs
    assert len(set(pairs)) == 10 and pairs[0] == (0, 84)
    assert {tuple(labels[list(pair)]) for pair in pairs} == {(0, 0), (0, 2)}


def test_asking_more_says_when_nothing_is_open():
    answers = [(a, b, a % 3 == b % 3) for a, b in combinations(range(15), 2)]
    with pytest.raises(InputError, match="already settle"):
        plans.ask_more(analysis_of(15, answers), clustering_of(np.arange(15) % 3), 0)
